"""Where the thresholds and rules tabs get their data. pandas loads only when one of these runs."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from explorer.core.errors import InputError
from explorer.uploads import DataFile, LocalFile
from explorer.views.fields import Choice, Number, State, Text, param

if TYPE_CHECKING:
    from explorer.data.layout import Choices, Reading
    from explorer.data.pairs import Survey
    from explorer.data.rules import RuleList


@dataclass(frozen=True)
class Example:
    title: str
    credit: str
    least_count: int  # the minimum support at which the rules tab lists its pair rules


EXAMPLES = {
    "weather": Example("Weather", "14 days from Quinlan (1986), as in Alvarez's Example 5.2", 3),
    "nationalities": Example(
        "Nationalities", "900 people from Greco, Słowiński and Szczęch (2010)", 45
    ),
    "titanic": Example("Titanic", "2,201 people from Dawson (1995)", 22),
}
TESTS = {"auto": "χ² or Fisher", "chi2": "χ² always"}
MISSING_FILE = (
    "This link was made with an uploaded file, which a link does not carry, or the file has "
    "expired. Choose the file again; the settings are kept."
)


@dataclass(frozen=True)
class DataState(State):
    example: str = param(
        Choice("Example", {"": "none"} | {key: value.title for key, value in EXAMPLES.items()}), ""
    )
    upload: str = param(Text("Upload", 40), "")
    alpha: float = param(Number("α", 0, 1, exclusive=True), 0.05)
    test: str = param(Choice("Test", TESTS), "auto")


def data_file(state: DataState, upload: DataFile | None) -> DataFile | None:
    if upload or not state.example:
        return upload
    return LocalFile(Path(__file__).parents[1] / "data" / "examples" / f"{state.example}.csv")


@dataclass(frozen=True)
class Surveyed:
    """The reading stays available when the data is refused, so that the user can change it."""

    reading: "Reading | None" = None
    survey: "Survey | None" = None
    problem: str = ""


def survey_file(file: DataFile, choices: "Choices") -> Surveyed:
    from explorer.data.layout import plan_reading
    from explorer.data.pairs import survey
    from explorer.data.source import open_source
    from explorer.data.transactions import Transactions

    reading = None
    try:
        source = open_source(file.path)
        reading = plan_reading(source, choices)
        return Surveyed(reading, survey(Transactions(source, reading, choices)))
    except InputError as error:
        return Surveyed(reading, problem=str(error))


def rules_of(file: DataFile, is_example: bool) -> "RuleList":
    return file.derived(_rules_of_example if is_example else _rules_in_file)


def _rules_in_file(file: DataFile) -> "RuleList":
    from explorer.data.rules import parse_rules
    from explorer.data.source import open_source

    return parse_rules(open_source(file.path))


def _rules_of_example(file: DataFile) -> "RuleList":
    """What a miner would export for an example's pairs."""
    from explorer.data.layout import Choices, plan_reading
    from explorer.data.rules import parse_rules
    from explorer.data.source import Source, open_source
    from explorer.data.transactions import Transactions

    source = open_source(file.path)
    rules = Transactions(source, plan_reading(source, Choices()), Choices()).pair_rules()
    rules = rules[rules.a >= EXAMPLES[file.path.stem].least_count].rename(columns={"a": "count"})
    text = rules.sort_values(["antecedent", "consequent"]).to_csv(index=False, float_format="%.17g")
    return parse_rules(Source(text.encode()))
