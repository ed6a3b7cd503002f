"""Four steps from mined rules to a shortlist. docs/methods/findings.md defines them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np

from explorer.core import progress
from explorer.core.formulas.floating import Floats, Ints, Mask
from explorer.core.lazy import lazy
from explorer.core.tables.recovery import Bounds
from explorer.data.mining.basket_matrix import BasketMatrix
from explorer.data.mining.bitmap import Codes, names_of
from explorer.data.mining.comparison import compare_with_shorter
from explorer.data.mining.like_with_like import compare_like_with_like
from explorer.data.mining.listing import CodedRules, Rivals, number_rows

STEPS = ("improves", "significant", "productive", "beyond_size")
SIEVE_CORRECTIONS = ("layered", "bh")


@dataclass(frozen=True)
class Sieve:
    """Every step's outcome for every rule. No step depends on another.

    Where a list's own counts cannot settle a step for a rule, the rule passes it, as unsettled.
    """

    items: list[str]
    sides: Codes
    premise: Ints | Codes  # a row of sides
    conclusion: Ints | Codes
    alpha: float
    level: Floats
    may_improve: Mask
    improves: Mask  # for certain
    p: dict[str, Bounds]  # by step; "beyond_size" is absent where all baskets are alike
    rivals: dict[str, Rivals]  # by step, the shorter rule that is hardest to beat

    @property
    def size_applies(self) -> bool:
        return "beyond_size" in self.p

    @lazy
    def passes(self) -> dict[str, Mask]:
        tested = {step: p.low <= self.level for step, p in self.p.items()}
        return dict.fromkeys(STEPS, self.level >= 0) | tested | {"improves": self.may_improve}

    @lazy
    def unsettled(self) -> dict[str, Mask]:
        certain = {step: p.high <= self.level for step, p in self.p.items()}
        certain = self.passes | certain | {"improves": self.improves}
        return {step: passes & ~certain[step] for step, passes in self.passes.items()}

    def rival(self, row: int, step: str) -> tuple[tuple[str, ...], float]:
        """The premise and confidence of the shorter rule that is hardest to beat at this step."""
        rivals = self.rivals[step]
        return names_of(rivals.premise[[row]], self.items)[0], float(rivals.confidence[row])

    def baseline(self, steps: Sequence[str]) -> Rivals:
        """What each rule's confidence is held against: like baskets, or else a shorter rule."""
        alike = "beyond_size" in steps and "beyond_size" in self.rivals
        return self.rivals["beyond_size" if alike else "productive"]

    def deciding_p(self, steps: Sequence[str]) -> Floats:
        """The largest p among the tests of these steps."""
        lows = [self.p[step].low for step in steps if step in self.p]
        return np.asarray(np.max(lows or [self.p["significant"].low], axis=0))

    def itemsets(self, rows: Ints) -> tuple[Ints, Codes]:
        """A number for the set of each rule's items, and the set that each number stands for."""
        both = np.hstack([self.sides[self.premise[rows]], self.sides[self.conclusion[rows]]])
        return number_rows(np.sort(both, axis=1))

    def kept(self, steps: Sequence[str] = STEPS) -> Ints:
        return np.flatnonzero(self.first_failures(steps) < 0)

    def first_failures(self, steps: Sequence[str]) -> Ints:
        """The position among these steps of the one that drops each rule, or −1 if none does."""
        failures = np.full(len(self.level), -1)
        for position, step in reversed(list(enumerate(steps))):
            failures[~self.passes[step]] = position
        return failures

    def funnel(self, steps: Sequence[str] = STEPS, correction: str = "layered") -> list[int]:
        """How many rules there are, and how many are left after each step."""
        failures = self.under(correction, steps).first_failures(steps)
        dropped = np.bincount(failures[failures >= 0] + 1, minlength=len(steps) + 1)
        return list((len(failures) - dropped.cumsum()).tolist())

    def under(self, correction: str, steps: Sequence[str] = STEPS) -> "Sieve":
        """With "bh", the levels are multiplied by the largest k that lets k sets of items pass.

        That is Benjamini and Hochberg's rule, with the layered levels as weights.
        """
        if correction == "layered":
            return self
        p = self.deciding_p(steps)
        hopeful = (p <= self.alpha) & (self.may_improve | ("improves" not in steps))
        rows = np.flatnonzero(hopeful & (self.level > 0))
        sets, itemsets = self.itemsets(rows)
        needed = np.full(len(itemsets), np.inf)
        with np.errstate(over="ignore"):
            np.minimum.at(needed, sets, p[rows] / self.level[rows])
        ranks = np.arange(1, len(needed) + 1)
        factor = ranks[np.sort(needed) <= ranks].max(initial=1)
        return replace(self, level=np.minimum(factor * self.level, self.alpha))


def could_pass(p: Floats, level: Floats, correction: str) -> Ints:
    """The rules that one test's p does not rule out, whatever the other tests give."""
    factor = len(p) if correction == "bh" else 1
    while len(rows := np.flatnonzero(p <= factor * level)) < factor and correction == "bh":
        factor = len(rows)
    return rows


def layered_levels(
    lengths: Ints, max_length: int, alpha: float, tests: Callable[[int], int]
) -> Floats:
    """Each length gets an equal share of α, to divide among its possible ``tests`` (Webb 2008)."""
    share, longest = Fraction(alpha) / max(1, max_length - 1), int(lengths.max(initial=0))
    levels = [float(share / max(1, tests(max(2, length)))) for length in range(longest + 1)]
    return np.array(levels)[lengths]


def levels_of(
    data: BasketMatrix, rules: CodedRules, alpha: float, max_length: int | None
) -> Floats:
    """``max_length`` is the limit that the rules were mined with; None takes the longest's."""
    lengths, all_splits = rules.lengths, bool((rules.side_lengths[rules.conclusion] > 1).any())
    longest = max(max_length or 2, int(lengths.max(initial=2)))
    return layered_levels(lengths, longest, alpha, lambda k: data.possible_tests(k, all_splits))


def sift(
    data: BasketMatrix,
    rules: CodedRules,
    alpha: float,
    max_length: int | None = None,
    negative: bool = False,
) -> Sieve:
    """Put rules through every step. ``negative`` tests pairs for avoiding each other."""
    with progress.stage(0, 0.5):
        improves, productive_p, rivals = compare_with_shorter(data, rules)
    p = {"significant": np.asarray(rules.table.fisher_p("less" if negative else "greater"))}
    if not negative:
        p["productive"] = productive_p
    with progress.stage(0.5, 1):
        if data.sizes_vary or data.groups is not None:
            p["beyond_size"], rivals["beyond_size"] = compare_like_with_like(data, rules, negative)
    return Sieve(
        *(data.items, rules.sides, rules.premise, rules.conclusion),
        *(alpha, levels_of(data, rules, alpha, max_length), improves, improves),
        {step: Bounds(values, values) for step, values in p.items()},
        rivals,
    )
