"""The χ² distribution with one degree of freedom, and corrections for many tests."""

from typing import Any

import numpy as np
import scipy  # its submodules load on first use, which keeps start-up fast

from explorer.core.errors import require_number
from explorer.core.formulas.floating import Floats

MIN_EXPECTED = 5  # χ² is trusted only where every expected count is above this
TABLE_3_LEVELS = (0.1, 0.05, 0.025, 0.01)  # of Alvarez
TESTS = {
    "auto": "χ² or Fisher",
    "chi2": "χ² always",
    "fisher": "Fisher always",
    "fisher_greater": "Fisher, one-sided",
}
CORRECTIONS = {
    "none": "no correction",
    "bonferroni": "Bonferroni",
    "holm": "Holm",
    "bh": "Benjamini-Hochberg",
}


def chi2_p_value(chi2: Any) -> Any:
    return scipy.special.erfc(np.sqrt(chi2 / 2))


def critical_value(alpha: float) -> float:
    """The χ² whose p-value is ``alpha``.

    >>> round(critical_value(0.05), 3)
    3.841
    """
    alpha = require_number("alpha", alpha, "above 0 and below 1", lambda x: 0 < x < 1)
    return float(2 * scipy.special.erfcinv(alpha) ** 2)


def p_cutoff(p_values: Floats, alpha: float, correction: str, tests: int) -> float:
    """The p-value at or below which a rule is significant.

    ``tests`` may exceed the number of p-values. The unseen tests then count as p = 1, which can
    only make Holm and Benjamini-Hochberg stricter.
    """
    if correction == "none":
        return alpha
    strictest = alpha / tests
    if correction == "bonferroni":
        return strictest
    ordered = np.sort(p_values[~np.isnan(p_values)])
    rank = np.arange(1, len(ordered) + 1)
    if correction == "holm":
        passed = ordered[np.logical_and.accumulate(ordered <= alpha / (float(tests) - rank + 1))]
    else:
        passed = ordered[ordered <= alpha * rank / float(tests)]
    return float(passed.max(initial=strictest))
