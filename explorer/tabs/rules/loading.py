"""The jobs of the rules tab. pandas loads only when one of them runs."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np

from explorer.core.curve.thresholds import Thresholds
from explorer.core.measures.agreement import Agreement, nearest_measures
from explorer.core.measures.normalization import MeasureForm
from explorer.core.tables.recovery import Bounds, p_range
from explorer.data.rules.recovered import RecoveredRules
from explorer.data.transactions.reading import Choices
from explorer.tabs.files.reading import transactions_of
from explorer.tabs.work import DataFile

if TYPE_CHECKING:
    from explorer.data.mining.listing import CodedRules
    from explorer.data.mining.sieve import Sieve
    from explorer.data.mining.sieving import SievedRules
    from explorer.data.rules.rule_list import RuleList
    from explorer.data.transactions.data_set import Transactions


@dataclass(frozen=True)
class RuleOrigin:
    """How a job's file gives rules: mined at ``thresholds``, or else read as a miner's list."""

    n: int
    thresholds: Thresholds | None = None
    choices: Choices = field(default_factory=Choices)  # for the transactions
    sheet: int | None = None
    encoding: str | None = None


def rules_in_file(
    file: DataFile, sheet: int | None = None, encoding: str | None = None
) -> "RuleList":
    from explorer.data.rules.rule_list import open_rule_list

    return open_rule_list(file.path, sheet, encoding)


def sheets_in_file(file: DataFile) -> tuple[str, ...]:
    from explorer.data.files.source import open_source

    return tuple(open_source(file.path).sheets)


def _mined(file: DataFile, choices: Choices, thresholds: Thresholds) -> "CodedRules":
    from explorer.data.mining.listing import list_rules

    return list_rules(transactions_of(file, choices), thresholds)


def recovered_rules(file: DataFile, origin: RuleOrigin) -> RecoveredRules:
    from explorer.data.mining.sieving import rules_of_coded

    if origin.thresholds:
        rules = rules_of_coded(file.derived(_mined, origin.choices, origin.thresholds))
    else:
        rules = file.derived(rules_in_file, origin.sheet, origin.encoding).recover(origin.n)
    _ = rules.has_variant  # computed here, so that no request waits for it
    return rules


def p_values(file: DataFile, origin: RuleOrigin, test: str) -> Bounds:
    return p_range(file.derived(recovered_rules, origin).fit, test)


def nearest_on_rules(
    file: DataFile, origin: RuleOrigin, measure_form: MeasureForm
) -> list[Agreement]:
    rules = file.derived(recovered_rules, origin)
    return nearest_measures(measure_form, rules.table(np.flatnonzero(rules.fit.tables)))


def sieved_rules(
    file: DataFile,
    origin: RuleOrigin,
    alpha: float,
    items: int | None,
    transactions: DataFile | None,
) -> "SievedRules":
    from explorer.data.mining import sieving

    if origin.thresholds:
        coded = file.derived(_mined, origin.choices, origin.thresholds)
        data = transactions_of(file, origin.choices)
        return sieving.sieve_coded(coded, data, alpha, origin.thresholds)
    rules = file.derived(recovered_rules, origin)
    if transactions:
        data = transactions_of(transactions, origin.choices)
        return sieving.sieve_with_transactions(rules, data, alpha)
    return sieving.sieve_by_own_counts(rules, alpha, items)


def _shuffled(file: DataFile, choices: Choices) -> "Transactions":
    return transactions_of(file, choices).shuffled(seed=0)


def shuffled_sieve(
    file: DataFile, choices: Choices, thresholds: Thresholds, alpha: float
) -> "Sieve":
    from explorer.data.mining.listing import list_rules
    from explorer.data.mining.sieve import sift

    data = file.derived(_shuffled, choices)
    return sift(data, list_rules(data, thresholds), alpha, thresholds.max_length)
