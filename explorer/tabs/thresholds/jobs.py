"""The tab's slow work. Each job loads pandas only once it runs."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from explorer.core.curve.thresholds import Thresholds
from explorer.core.tables.table import Table
from explorer.data.mining.kept_and_missed import KeptAndMissed, NamedPair, PairCriteria
from explorer.data.mining.miners import Miner
from explorer.tabs.files.reading import transactions_of
from explorer.tabs.scatter import thinned
from explorer.tabs.work import DataFile

if TYPE_CHECKING:
    from explorer.data.mining.forecast import Forecast
    from explorer.data.mining.pairs import Survey
    from explorer.data.mining.run_forecasts import Outlook
    from explorer.data.transactions.data_set import Transactions
    from explorer.data.transactions.reading import Choices


@dataclass(frozen=True)
class PairSample:
    """Some rules of one group, to plot."""

    premises: list[str]
    conclusions: list[str]
    table: Table


@dataclass(frozen=True)
class PairSummary:
    """All that the page shows of the pairs. It stays small however many there are."""

    sizes: list[int]  # of each group
    samples: list[PairSample]
    too_rare: int
    too_rare_count: int  # the least count among those
    undefined: int
    top_pair: NamedPair | None
    best_missed: list[NamedPair]
    best_negated: list[NamedPair]


def _shuffled(file: DataFile, choices: "Choices") -> "Transactions":
    return transactions_of(file, choices).shuffled(seed=0)


def outlook_of(
    file: DataFile, choices: "Choices", thresholds: Thresholds, miner: Miner
) -> "Outlook":
    from explorer.data.mining.run_forecasts import outlook

    return outlook(transactions_of(file, choices), thresholds, miner)


def shuffled_forecast(
    file: DataFile, choices: "Choices", thresholds: Thresholds, all_splits: bool
) -> "Forecast":
    from explorer.data.mining.forecast import forecast_rules

    return forecast_rules(file.derived(_shuffled, choices), thresholds, all_splits)


def sweep_of(
    file: DataFile, choices: "Choices", thresholds: Thresholds, all_splits: bool, shuffled: bool
) -> "dict[int, Forecast]":
    from explorer.data.mining.run_forecasts import sweep

    data = file.derived(_shuffled, choices) if shuffled else transactions_of(file, choices)
    return sweep(data, thresholds, all_splits)


def count_giving(
    file: DataFile, choices: "Choices", thresholds: Thresholds, all_splits: bool, rules: int
) -> int:
    from explorer.data.mining.run_forecasts import count_for

    return count_for(transactions_of(file, choices), thresholds, all_splits, rules)


def survey_of(file: DataFile, choices: "Choices") -> "Survey":
    from explorer.data.mining.pairs import survey

    return survey(transactions_of(file, choices))


def summarize_pairs(file: DataFile, choices: "Choices", criteria: PairCriteria) -> PairSummary:
    found = KeptAndMissed(file.derived(survey_of, choices), criteria)
    plotted = map(thinned, found.groups)
    too_rare = found.pairs.both[found.too_rare.nonzero()[0] // 2]
    return PairSummary(
        [len(group) for group in found.groups],
        [PairSample(*found.names(rules), found.tables(rules)) for rules in plotted],
        len(too_rare),
        int(too_rare.min(initial=criteria.thresholds.min_count)),
        found.undefined,
        found.top_pair,
        found.best_missed,
        found.best_negated,
    )
