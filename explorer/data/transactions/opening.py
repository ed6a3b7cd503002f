"""Open a file as transactions: refuse a rule list, and ask which of several sheets is meant."""

from explorer.core.errors import InputError
from explorer.data.files.source import Source
from explorer.data.rules.formats import is_rule_list
from explorer.data.transactions.reading import Answer, Question

_FEWEST_ROWS = 4  # a sheet with fewer is a cover or a note
_OFFERED_SHEETS = 6


class RuleListError(InputError):
    """Rules were given where transactions are due."""


def refuse_rule_list(source: Source) -> None:
    if is_rule_list(source):
        others = _other_tables(source)
        raise RuleListError(
            "This is a list of rules, not of transactions. Open it in the Rules tab, or with "
            f"read_rules{f', or choose the sheet “{others[0]}”' if others else ''}."
        )


def sheet_question(source: Source) -> Question | None:
    names = _other_tables(source)
    if not names:
        return None
    if not is_rule_list(source):
        names.insert(0, source.sheet)
    answers = (Answer(f"The sheet {name}", {"sheet": name}) for name in names[:_OFFERED_SHEETS])
    return Question("Which sheet holds the transactions?", tuple(answers))


def _other_tables(source: Source) -> list[str]:
    others = {name: top for name, top in source.sheets.items() if name != source.sheet}
    return [name for name, top in others.items() if _holds_table(top) and not is_rule_list(top)]


def _holds_table(top: Source) -> bool:
    widths = [sum(map(bool, row)) for _, row in top.rows(",")]
    return sum(width > 1 for width in widths) >= _FEWEST_ROWS or len(widths) > 20
