"""Try a new file before it replaces anything, so that the wrong one costs the user nothing."""

from dataclasses import dataclass

from explorer.core.errors import InputError
from explorer.data.files.source import ChoiceError
from explorer.data.rules.unknown_columns import MissingMeasures
from explorer.data.transactions.reading import Choices
from explorer.tabs.files.reading import read_file
from explorer.tabs.rules.loading import rules_in_file
from explorer.tabs.work import DataFile


@dataclass(frozen=True)
class Trial:
    refusal: str = ""
    other_tab: str = ""  # where the file belongs instead


def try_as_transactions(file: DataFile) -> Trial:
    reading = file.derived(read_file, Choices())
    if not reading.unusable:
        return Trial()
    return Trial(reading.problem, "rules" if reading.is_rule_list else "")


def try_as_rules(file: DataFile) -> Trial:
    try:
        file.derived(rules_in_file, None, None)
    except ChoiceError:  # another sheet or encoding may do, and the page offers them
        return Trial()
    except InputError as refusal:
        if isinstance(refusal, MissingMeasures) and refusal.args[1]:  # the page asks which is which
            return Trial()
        baskets = file.derived(read_file, Choices()).transactions
        return Trial(str(refusal), "thresholds" if baskets and baskets.sizes.max() > 1 else "")
    return Trial()
