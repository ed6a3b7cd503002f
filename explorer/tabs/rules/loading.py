"""The slow work of the Rules tab, which runs in background jobs."""

from dataclasses import dataclass, field

import numpy as np

from explorer.core.curve.thresholds import Thresholds
from explorer.core.measures.agreement import Agreement, nearest_measures
from explorer.core.measures.normalization import MeasureForm
from explorer.core.tables.recovery import Bounds, p_range
from explorer.data.files.source import open_source
from explorer.data.mining import sieving
from explorer.data.mining.listing import CodedRules, list_rules
from explorer.data.mining.sieve import Sieve, sift
from explorer.data.rules.recovered import RecoveredRules
from explorer.data.rules.rule_list import RuleList, open_rule_list
from explorer.data.transactions.reading import Choices
from explorer.tabs.files.baskets import shuffled_baskets
from explorer.tabs.files.reading import transactions_of
from explorer.tabs.work import DataFile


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
) -> RuleList:
    return open_rule_list(file.path, sheet, encoding)


def sheets_in_file(file: DataFile) -> tuple[str, ...]:
    return tuple(open_source(file.path).sheets)


def _mined(file: DataFile, choices: Choices, thresholds: Thresholds) -> CodedRules:
    return list_rules(transactions_of(file, choices), thresholds)


def recovered_rules(file: DataFile, origin: RuleOrigin) -> RecoveredRules:
    if origin.thresholds:
        rules = sieving.rules_of_coded(file.derived(_mined, origin.choices, origin.thresholds))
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
) -> sieving.SievedRules:
    if origin.thresholds:
        coded = file.derived(_mined, origin.choices, origin.thresholds)
        data = transactions_of(file, origin.choices)
        return sieving.sieve_coded(coded, data, alpha, origin.thresholds)
    rules = file.derived(recovered_rules, origin)
    if transactions:
        data = transactions_of(transactions, origin.choices)
        return sieving.sieve_with_transactions(rules, data, alpha)
    return sieving.sieve_by_own_counts(rules, alpha, items)


def shuffled_sieve(file: DataFile, choices: Choices, thresholds: Thresholds, alpha: float) -> Sieve:
    data = shuffled_baskets(file, choices)
    return sift(data, list_rules(data, thresholds), alpha, thresholds.max_length)
