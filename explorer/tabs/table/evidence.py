"""The table's tests and intervals, and the rule's negated variants."""

from dataclasses import dataclass

from explorer.charts.numbers import between
from explorer.core.negation import negated
from explorer.core.tables.intervals import (
    CONFIDENCE_METHOD,
    LIFT_METHOD,
    confidence_interval,
    lift_interval,
)
from explorer.core.tables.table import Table, needs_fisher
from explorer.core.tables.variants import Variant, negated_variants


@dataclass(frozen=True)
class Evidence:
    confidence_interval: str
    lift_interval: str
    phi: float
    chi2_bound: float
    needs_fisher: bool
    expected: Table
    side: str
    two_sided_p: float
    one_sided_p: float
    methods: tuple[str, str] = CONFIDENCE_METHOD, LIFT_METHOD


def evidence(table: Table) -> Evidence:
    side = "less" if table.phi < 0 else "greater"
    return Evidence(
        between(*confidence_interval(table)),
        between(*lift_interval(table)),
        table.phi,
        table.chi2_bound,
        needs_fisher(table),
        table.expected,
        side,
        table.fisher_p(),
        table.fisher_p(side),
    )


def named_variants(table: Table, premise: str, conclusion: str) -> list[tuple[str, Variant]]:
    return [
        (f"{negated(premise, v.negates_premise)} ⇒ {negated(conclusion, v.negates_conclusion)}", v)
        for v in negated_variants(table)
    ]
