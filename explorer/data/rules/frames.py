"""Between recovered rules and the DataFrames that the library hands out and takes back."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Self

import numpy as np
import pandas as pd

from explorer.core.errors import InputError
from explorer.core.formulas.floating import Floats, Ints
from explorer.core.tables.recovery import Bounds, Fit
from explorer.core.tables.significance import chi2_p_value
from explorer.core.tables.table import table_of
from explorer.data.rules.itemsets import Side, side_names
from explorer.data.rules.recovered import BASIC_MEASURES, RecoveredRules

COLUMNS = (
    *("antecedent", "consequent", *BASIC_MEASURES),
    *("a", "b", "c", "d", "chi2", "chi2_low", "chi2_high", "p_value"),
)
_ROUNDED, _SIDES = "explorer", "explorer_sides"  # keys in DataFrame.attrs
_NUMBERS = [*BASIC_MEASURES, "chi2", "chi2_low", "chi2_high"]
_NAMING = list(COLUMNS[:4])


class _Attached(dict[str, int]):
    """What travels with a frame in ``DataFrame.attrs``.

    pandas copies those at every step and may write them as JSON, so this looks like a small dict.
    """

    def __deepcopy__(self, memo: object) -> Self:
        return self


class _RoundedRows(_Attached):
    """What the printed digits allow for the rows that have no cells."""

    keys_of_rows: Any
    fit: Fit


class _Sides(_Attached):
    """The items behind the frame's names, since "a & b" may be one item or two."""

    rows: pd.DataFrame  # the naming columns, as handed out
    itemsets: Sequence[Side]
    codes: tuple[Any, Any]  # of each row's antecedent and consequent


def rule_frame(
    itemsets: Sequence[Side], antecedent: Any, consequent: Any, numbers: dict[str, Any]
) -> pd.DataFrame:
    """The released columns. ``antecedent`` and ``consequent`` index ``itemsets``."""
    names = pd.array(side_names(itemsets), dtype="str")
    columns = numbers | {"antecedent": names[antecedent], "consequent": names[consequent]}
    frame, sides = pd.DataFrame({name: columns[name] for name in COLUMNS}, copy=False), _Sides()
    sides.rows, sides.itemsets, sides.codes = frame[_NAMING], itemsets, (antecedent, consequent)
    frame.attrs[_SIDES] = sides
    return frame


def frame_of(rules: RecoveredRules) -> pd.DataFrame:
    fit, rounded = rules.fit, np.flatnonzero(rules.fit.tables > 1)
    chi2 = fit.chi2.low.copy()
    typical = np.nan_to_num(table_of(fit.cells[:, rounded]).chi2)
    chi2[rounded] = np.clip(typical, *fit.chi2.take(rounded))
    numbers = dict(zip("abcd", np.where(rules.exact, fit.cells, np.nan), strict=True))
    numbers |= {name: values.copy() for name, values in rules.stated.items()}
    numbers |= {"chi2_low": fit.chi2.low.copy(), "chi2_high": fit.chi2.high.copy()}
    numbers |= {"chi2": chi2, "p_value": chi2_p_value(chi2)}
    frame = rule_frame(rules.itemsets, rules.antecedent, rules.consequent, numbers)
    if (rows := np.flatnonzero(~rules.exact)).size:
        keys, first = np.unique(_keys(frame, rows), return_index=True)
        kept = frame.attrs[_ROUNDED] = _RoundedRows(n=rules.n)
        kept.keys_of_rows, kept.fit = keys, fit.take(rows[first])
    return frame


def _keys(frame: pd.DataFrame, rows: Ints) -> Any:
    """A hash of each row's numbers, which identifies it after sorting and filtering too."""
    return pd.util.hash_pandas_object(frame[_NUMBERS].iloc[rows], index=False).to_numpy()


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
        fit, n = _with_rounded(fit, frame, unknown), frame.attrs[_ROUNDED]["n"]
        for name, values in stated.items():
            values[unknown] = frame[name].to_numpy()[unknown]
    sides = pd.concat([frame["antecedent"], frame["consequent"]]).astype(str).fillna("")
    codes, names = pd.factorize(sides)
    antecedent, consequent = np.split(codes, 2)
    return RecoveredRules(n, [name or () for name in names], antecedent, consequent, stated, fit)


def with_items(rules: RecoveredRules, frame: pd.DataFrame) -> RecoveredRules:
    """The rules of a frame, with tuples of items for the rows that are still as handed out."""
    sides = frame.attrs.get(_SIDES)
    if not isinstance(sides, _Sides) or not set(_NAMING) <= set(frame.columns):
        return rules
    places = _row_names(sides.rows).get_indexer(_row_names(frame[_NAMING]))
    as_text = np.stack([rules.antecedent, rules.consequent]) + len(sides.itemsets)
    as_text[:, places >= 0] = np.stack(sides.codes)[:, places[places >= 0]]
    used, codes = np.unique(as_text.ravel(), return_inverse=True)
    every, (antecedent, consequent) = [*sides.itemsets, *rules.itemsets], np.split(codes, 2)
    itemsets = [every[side] for side in used.tolist()]
    return replace(rules, itemsets=itemsets, antecedent=antecedent, consequent=consequent)


def _row_names(rows: pd.DataFrame) -> Any:
    """A unique index of the rows. Rows that look alike are told apart by their order."""
    hashes = pd.util.hash_pandas_object(rows, index=False).reset_index(drop=True)
    return pd.MultiIndex.from_arrays([hashes, hashes.groupby(hashes).cumcount()])


def _with_rounded(fit: Fit, frame: pd.DataFrame, rows: Ints) -> Fit:
    kept = frame.attrs.get(_ROUNDED)
    places = np.array([-1])
    if isinstance(kept, _RoundedRows) and set(_NUMBERS) <= set(frame.columns):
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
