"""Thresholds as code: for each miner, safe against its rounding, and for this library."""

from explorer.core.curve.thresholds import Thresholds
from explorer.tabs.thresholds.plan import MiningPlan


def _decimal(value: float) -> str:
    return f"{value:.15g}"


def _just_below(value: float) -> str:
    """For a miner that divides shares, and may compute a ratio just below its true value."""
    return f"{_decimal(value)} - 1e-9" if value > 1e-9 else "0"


def miner_snippets(n: int, thresholds: Thresholds, is_attribute_table: bool) -> dict[str, str]:
    """The code for each miner, by its key in MINERS."""
    count, length = thresholds.min_count, thresholds.max_length or 2
    support, note = f"{count - 1}.5 / {n}", f"at least {count} of {n} baskets"
    confidence, lift = _just_below(thresholds.min_confidence), _just_below(thresholds.min_lift)
    # Weka rounds to the nearest count, so it gets three quarters.
    weka_support = f"{(count - 0.25) / n:.{len(str(count)) + 3}g}"
    weka_flag, weka_note = (
        " -Z",
        "# -Z (not in Weka 3.6) skips each column's first value: declare absence first,\n"
        "# as in {0,1}. Leave -Z out if your file writes absence as ?.\n",
    )
    if is_attribute_table:
        weka_flag = weka_note = ""
    return {
        "mlxtend": (
            "import pandas as pd\n"
            "from mlxtend.frequent_patterns import association_rules, fpgrowth\n\n"
            f"# onehot: a row a basket, a True/False column an item\n"
            f"support = {support}  # {note}\n"
            f"itemsets = fpgrowth(onehot, min_support=support, max_len={length},\n"
            "                    use_colnames=True)\n"
            "rules = pd.DataFrame()\n"
            "if len(itemsets):  # mlxtend refuses an empty list\n"
            "    rules = association_rules(itemsets, num_itemsets=len(onehot),\n"
            f'                              metric="confidence", min_threshold={confidence})\n'
            f'    rules = rules[rules["lift"] >= {lift}]\n'
        ),
        "arules": (
            f"library(arules)  # {note}\n"
            f"rules <- apriori(transactions, parameter = list(support = {support},\n"
            f"  confidence = {confidence}, minlen = 2, maxlen = {length}, maxtime = 0))\n"
            f"if (length(rules)) rules <- subset(rules, lift >= {lift})\n"
        ),
        "weka": (
            f"# Support: {note}.\n"
            "# Weka has no limit on a rule's length, and takes one metric. In its output,\n"
            f"# keep the rules of up to {length} items and of lift "
            f"{_decimal(thresholds.min_lift)} or more.\n{weka_note}"
            f"java -cp weka.jar weka.associations.Apriori -t data.arff{weka_flag} \\\n"
            f"  -N 1000000000 -D 1 -M {weka_support} -T 0 "
            f"-C {_decimal(thresholds.min_confidence)}\n"
        ),
        "spark": (
            "from pyspark.ml.fpm import FPGrowth\n\n"
            f"# Support: {note}. Spark mines rules of every length first.\n"
            f'miner = FPGrowth(itemsCol="items", minSupport={support}, '
            f"minConfidence={_decimal(thresholds.min_confidence)})\n"
            "rules = miner.fit(baskets).associationRules\n"
            f'rules = rules.where("size(antecedent) <= {length - 1} AND lift >= {lift}")\n'
        ),
    }


def library_snippet(plan: MiningPlan, reading_code: str = "", is_shuffled: bool = False) -> str:
    """Python that prints the page's numbers. ``reading_code`` defines ``data``, if there is any."""
    imports, blocks = "", [reading_code] if reading_code else []
    if plan.guarantee:
        imports = "from explorer import plan_thresholds\n"
        arguments = ", ".join(f"{name}={value}" for name, value in plan.guarantee_arguments.items())
        blocks.append(
            f"plan = plan_thresholds({arguments})\n"
            "print(plan.support, plan.count, plan.floor_support, plan.floor_count)\n"
        )
    if reading_code:
        blocks.append(_forecast_lines(plan, is_shuffled))
    if reading_code and plan.state.view == "plane":
        imports += "from explorer.data import judge\n"
        blocks.append(_pair_lines(plan))
    return imports + "\n".join(blocks)


def _forecast_lines(plan: MiningPlan, is_shuffled: bool) -> str:
    miner = plan.state.chosen_miner
    thresholds = miner.returned(plan.thresholds)
    lines = (
        f"limits = dict(min_support={thresholds.min_count}, "
        f"min_confidence={thresholds.min_confidence}, min_lift={thresholds.min_lift},\n"
        f"              max_length={thresholds.max_length}, all_splits={miner.all_splits})\n"
        "print(data.forecast(**limits))\n"
    )
    return lines + ("print(data.shuffled(seed=0).forecast(**limits))\n" if is_shuffled else "")


def _pair_lines(plan: MiningPlan) -> str:
    state = plan.state
    missed = "significant & wanted & ~kept" if state.only_wanted else "significant & ~kept"
    return (
        f'pairs = judge(data.pair_rules(), {state.alpha}, "bonferroni", {plan.tests}, '
        f'test="{state.test}")\n'
        'significant = pairs.verdict.str.startswith("significant")\n'
        f"wanted = (pairs.confidence >= {_just_below(state.min_confidence)}) "
        f"& (pairs.lift >= {_just_below(state.min_lift)})\n"
        f"kept = wanted & (pairs.a >= {plan.count})\n"
        f"print((kept & significant).sum(), (kept & ~significant).sum(), ({missed}).sum())\n"
    )
