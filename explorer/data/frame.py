"""The columns that every DataFrame of rules has, in order."""

from typing import Any

import pandas as pd

COLUMNS = (
    *("antecedent", "consequent", "support", "confidence", "lift"),
    *("a", "b", "c", "d", "chi2", "chi2_low", "chi2_high", "p_value"),
)


def rule_frame(columns: dict[str, Any]) -> pd.DataFrame:
    return pd.DataFrame({name: columns[name] for name in COLUMNS}, copy=False)
