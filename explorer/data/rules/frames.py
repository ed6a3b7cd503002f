"""Between recovered rules and the DataFrames that the library hands out and takes back."""

from typing import Any

import numpy as np
import pandas as pd

from explorer.core.errors import InputError
from explorer.core.formulas.floating import Floats, Ints
from explorer.core.tables.recovery import Bounds, Fit
from explorer.core.tables.significance import chi2_p_value
from explorer.core.tables.table import table_of
from explorer.data.frame import COLUMNS, rule_frame
from explorer.data.rules.recovered import BASIC_MEASURES, RecoveredRules

_ATTRIBUTE = "explorer"
_IDENTIFYING = [*BASIC_MEASURES, "chi2", "chi2_low", "chi2_high"]


class _RoundedRows(dict[str, int]):
    """What the digits allow for the rows that have no cells. It travels in ``DataFrame.attrs``.

    pandas copies those at every step and may write them as JSON, so this looks like a small dict.
    """

    keys_of_rows: Any
    fit: Fit

    def __deepcopy__(self, memo: object) -> "_RoundedRows":
        return self


def frame_of(rules: RecoveredRules) -> pd.DataFrame:
    fit, rounded = rules.fit, np.flatnonzero(rules.fit.tables > 1)
    chi2 = fit.chi2.low.copy()
    typical = np.nan_to_num(table_of(fit.cells[:, rounded]).chi2)
    chi2[rounded] = np.clip(typical, *fit.chi2.take(rounded))
    names = pd.array(rules.names, dtype="str")
    frame = rule_frame(
        dict(zip("abcd", np.where(rules.exact, fit.cells, np.nan), strict=True))
        | {name: values.copy() for name, values in rules.stated.items()}
        | {
            "antecedent": names[rules.antecedent],
            "consequent": names[rules.consequent],
            "chi2": chi2,
            "chi2_low": fit.chi2.low.copy(),
            "chi2_high": fit.chi2.high.copy(),
            "p_value": chi2_p_value(chi2),
        }
    )
    if (rows := np.flatnonzero(~rules.exact)).size:
        keys, first = np.unique(_keys(frame, rows), return_index=True)
        kept = frame.attrs[_ATTRIBUTE] = _RoundedRows(n=rules.n)
        kept.keys_of_rows, kept.fit = keys, fit.take(rows[first])
    return frame


def _keys(frame: pd.DataFrame, rows: Ints) -> Any:
    """Rows are known by their numbers, since sorting and filtering may renumber them."""
    return pd.util.hash_pandas_object(frame[_IDENTIFYING].iloc[rows], index=False).to_numpy()


def rules_of_frame(frame: object) -> RecoveredRules:
    if not isinstance(frame, pd.DataFrame) or not {*COLUMNS[:2], *"abcd"} <= set(frame.columns):
        raise InputError(
            "rules must be a DataFrame from read_rules, pair_rules or rules, with its columns "
            "antecedent, consequent and a to d. Pass a miner's own through read_rules first."
        )
    cells: Floats = frame[list("abcd")].to_numpy(float, na_value=np.nan).T
    unknown = np.flatnonzero(np.isnan(cells).any(axis=0))
    if (np.nan_to_num(cells) % 1).any():
        raise InputError("rules must have whole counts in a to d.")
    table = table_of(np.nan_to_num(cells).astype(np.int64))
    fit = Fit.of(table)
    stated = {name: getattr(table, name) for name in BASIC_MEASURES}
    n = int(table.n.max(initial=0))
    if unknown.size:
        fit, n = _with_rounded(fit, frame, unknown), frame.attrs[_ATTRIBUTE]["n"]
        for name, values in stated.items():
            values[unknown] = frame[name].to_numpy()[unknown]
    sides = pd.concat([frame["antecedent"], frame["consequent"]]).astype(str).fillna("")
    codes, names = pd.factorize(sides)
    antecedent, consequent = np.split(codes, 2)
    return RecoveredRules(n, list(names), antecedent, consequent, stated, fit)


def _with_rounded(fit: Fit, frame: pd.DataFrame, rows: Ints) -> Fit:
    kept = frame.attrs.get(_ATTRIBUTE)
    places = np.array([-1])
    if isinstance(kept, _RoundedRows) and set(_IDENTIFYING) <= set(frame.columns):
        places = pd.Index(kept.keys_of_rows).get_indexer(_keys(frame, rows))
    if not isinstance(kept, _RoundedRows) or (places < 0).any():
        raise InputError(
            "Some rules have no cells, as their numbers were rounded, and this DataFrame no longer "
            "says how. Filter and sort that of read_rules as you like, but judge it before you "
            "change its numbers, merge it or save it."
        )
    # Exact rows borrow the printed bounds of some rounded one, and never use them.
    everywhere = np.zeros(len(frame), np.int64)
    everywhere[rows] = places
    rounded = kept.fit.take(everywhere)
    is_rounded = np.isin(np.arange(len(frame)), rows)
    return Fit(
        np.where(is_rounded, rounded.tables, fit.tables),
        np.where(is_rounded, rounded.cells, fit.cells),
        Bounds(*np.where(is_rounded, rounded.chi2, fit.chi2)),
        np.where(is_rounded, rounded.small, fit.small),
        rounded.printed,
    )
