"""The slow work of the Thresholds tab, which runs in background jobs."""

from dataclasses import dataclass

from explorer.core.curve.thresholds import Thresholds
from explorer.core.errors import InputError
from explorer.data.mining.forecast import Forecast, forecast_rules
from explorer.data.mining.kept_and_missed import KeptAndMissed, NamedPair, PairCriteria
from explorer.data.mining.miners import Miner
from explorer.data.mining.pairs import AllPairs, all_pairs
from explorer.data.mining.run_forecasts import RunForecast, count_for, forecast_run, sweep
from explorer.data.transactions.reading import Choices
from explorer.tabs.files.baskets import shuffled_baskets
from explorer.tabs.files.reading import transactions_of
from explorer.tabs.scatter import RuleSample, thinned
from explorer.tabs.work import DataFile


@dataclass(frozen=True)
class PairSummary:
    """All that the page shows of the pairs. It stays small however many there are."""

    sizes: list[int]  # of each group
    samples: list[RuleSample]
    too_rare: int
    too_rare_count: int  # the least count among those
    undefined: int
    top_pair: NamedPair | None
    best_missed: list[NamedPair]
    best_negated: list[NamedPair]


@dataclass
class RuleCounts:
    """What one set of thresholds gives. A part that passes a limit is None, with the reason."""

    forecasts: RunForecast
    pairs: PairSummary | None = None
    why_no_pairs: str = ""
    shuffled: Forecast | None = None
    why_not_shuffled: str = ""


def count_rules(
    file: DataFile, choices: Choices, criteria: PairCriteria, miner: Miner, shuffle: bool
) -> RuleCounts:
    """Everything that changes with the support, so that moving it starts a single job."""
    thresholds = criteria.thresholds
    counts = RuleCounts(forecast_run(transactions_of(file, choices), thresholds, miner))
    try:
        counts.pairs = _summary(KeptAndMissed(file.derived(pairs_of, choices), criteria))
    except InputError as error:
        counts.why_no_pairs = str(error)
    try:
        if shuffle:
            shuffled = shuffled_baskets(file, choices)
            counts.shuffled = forecast_rules(shuffled, miner.returned(thresholds), miner.all_splits)
    except InputError as error:
        counts.why_not_shuffled = str(error)
    return counts


def curves_of(
    file: DataFile, choices: Choices, thresholds: Thresholds, all_splits: bool
) -> tuple[dict[int, Forecast], dict[int, Forecast]]:
    """The forecast at each minimum count, in the real baskets and in the shuffled ones."""
    real = sweep(transactions_of(file, choices), thresholds, all_splits)
    try:
        return real, sweep(shuffled_baskets(file, choices), thresholds, all_splits)
    except InputError:  # count_rules reports why there is no shuffle
        return real, {}


def count_giving(
    file: DataFile, choices: Choices, thresholds: Thresholds, all_splits: bool, rules: int
) -> int:
    return count_for(transactions_of(file, choices), thresholds, all_splits, rules)


def pairs_of(file: DataFile, choices: Choices) -> AllPairs:
    return all_pairs(transactions_of(file, choices))


def _summary(found: KeptAndMissed) -> PairSummary:
    plotted = map(thinned, found.groups)
    too_rare = found.pairs.both[found.too_rare.nonzero()[0] // 2]
    return PairSummary(
        [len(group) for group in found.groups],
        [RuleSample(*found.names(rules), found.tables(rules)) for rules in plotted],
        len(too_rare),
        int(too_rare.min(initial=found.criteria.thresholds.min_count)),
        found.undefined,
        found.top_pair,
        found.best_missed,
        found.best_negated,
    )
