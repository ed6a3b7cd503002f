"""The sieve for any list of rules: in full with its transactions, else as far as its counts go."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from explorer.core import progress
from explorer.core.curve.thresholds import Thresholds
from explorer.core.errors import InputError
from explorer.core.formulas.floating import Ints, Mask
from explorer.core.tables.recovery import Bounds, Fit, p_range
from explorer.core.tables.table import cells_of
from explorer.data.mining.basket_matrix import BasketMatrix
from explorer.data.mining.listing import CodedRules, code_rules
from explorer.data.mining.shorter_rules import KeyedSides, improvement, productivity
from explorer.data.mining.sieve import STEPS, Sieve, layered_levels, sift
from explorer.data.rules.itemsets import items_of
from explorer.data.rules.recovered import BASIC_MEASURES, RecoveredRules


@dataclass(frozen=True)
class SievedRules:
    """A sieved list. Where its counts cannot settle a step for a rule, the rule passes it."""

    sieve: Sieve
    unsettled: dict[str, Mask]
    p: Bounds  # of Fisher's one-sided test
    item_count: int
    thresholds: Thresholds | None = None  # that give these rules; None without the transactions

    def first_failures(self, steps: Sequence[str]) -> Ints:
        """The position among these steps of the one that drops each rule, or −1 if none does."""
        failures = np.full(len(self.p.low), -1)
        for position, step in reversed(list(enumerate(steps))):
            failures[~self.sieve.passes[step]] = position
        return failures


def rules_of_coded(coded: CodedRules) -> RecoveredRules:
    table = coded.table
    stated = {name: getattr(table, name) for name in BASIC_MEASURES}
    premise, conclusion = (side.astype(np.int64) for side in (coded.premise, coded.conclusion))
    return RecoveredRules(coded.n, coded.itemsets(), premise, conclusion, stated, Fit.of(table))


def sieve_coded(
    coded: CodedRules, data: BasketMatrix, alpha: float, thresholds: Thresholds
) -> SievedRules:
    sieve = sift(data, coded, alpha, thresholds.max_length)
    settled = {step: np.zeros(len(coded), bool) for step in STEPS}
    return SievedRules(sieve, settled, Bounds(sieve.p, sieve.p), len(data.items), thresholds)


def sieve_with_transactions(rules: RecoveredRules, data: BasketMatrix, alpha: float) -> SievedRules:
    fit, items = rules.fit, items_of(rules.itemsets, set(data.items))
    fits = fit.tables > 0
    premises, conclusions = (
        [items[side] if ok else () for side, ok in zip(sides.tolist(), fits.tolist(), strict=True)]
        for sides in (rules.antecedent, rules.consequent)
    )
    coded = code_rules(data, premises, conclusions)
    counted = coded.table
    in_range = ~(counted.chi2 < fit.chi2.low * (1 - 1e-9)) & ~(
        counted.chi2 > fit.chi2.high * (1 + 1e-9)
    )
    agrees = np.where(rules.exact, (fit.cells == cells_of(counted)).all(axis=0), in_range)
    if (differing := np.flatnonzero(fits & ~agrees)).size:
        row = differing[0]
        raise InputError(
            f"These transactions do not give the numbers of {len(differing):,} of the rules. Rule "
            f"{row + 1} has support {rules.stated['support'][row]:.4g} and confidence "
            f"{rules.stated['confidence'][row]:.4g} with n = {rules.n:,}, but there "
            f"{counted.a[row]:,} of {data.n:,} baskets hold it, and "
            f"{counted.a[row] + counted.c[row]:,} its premise. Give the data that the rules were "
            "mined from, and check how it is read."
        )
    sieved = sieve_coded(coded, data, alpha, coded.implied_thresholds())
    for passes in sieved.sieve.passes.values():
        passes &= fits
    return sieved


def sieve_by_own_counts(rules: RecoveredRules, alpha: float, item_count: int | None) -> SievedRules:
    sides = KeyedSides(rules)
    items, sizes = sides.items, sides.sizes
    lengths = sizes[rules.antecedent] + sizes[rules.consequent]
    item_count = max(item_count or 0, len(items))
    long_conclusions = bool((sizes[rules.consequent] > 1).any())
    longest = int(lengths.max(initial=2))
    level = layered_levels(lengths, item_count, longest, alpha, long_conclusions)
    with progress.stage(0, 0.2):
        p = Bounds(*np.nan_to_num(p_range(rules.fit, "fisher_greater"), nan=1))
    with progress.stage(0.2, 0.6):
        may_improve, improves, best = improvement(rules, sides)
    with progress.stage(0.6, 1):
        worst, closest = productivity(rules, sides, p)
    fits = rules.fit.tables > 0
    maybe_and_surely = {
        "improves": (may_improve, improves),
        "significant": (p.low <= level, p.high <= level),
        "productive": (worst.low <= level, worst.high <= level),
        "beyond_size": (fits, ~fits),
    }
    passes = {step: fits & maybe for step, (maybe, _) in maybe_and_surely.items()}
    unsettled = {step: passes[step] & ~surely for step, (_, surely) in maybe_and_surely.items()}
    rivals = {"improves": best, "productive": closest}
    sieve = Sieve(items, passes, level, p.low, worst.low, np.full(len(rules), np.nan), True, rivals)
    return SievedRules(sieve, unsettled, p, item_count)
