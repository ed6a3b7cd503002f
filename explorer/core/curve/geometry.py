"""The support-confidence curve of Alvarez's Section 6, and the part of it where tables exist.

assets/math/curve_math.js repeats this module, so that a drag needs no server.
A test keeps the two equal.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from explorer.core.errors import InputError, require_number
from explorer.core.formulas.floating import Floats
from explorer.core.tables.significance import MIN_EXPECTED
from explorer.core.tables.table import Numbers

_SLACK = 1 + 1e-12  # 100 × (1 − 0.8) falls just short of 20 in floats
_SAMPLES = 90


class Point(NamedTuple):
    confidence: float
    support: float


@dataclass(frozen=True, kw_only=True)
class Curve:
    """The rules that have the given χ² and lift among n cases.

    Parameters
    ----------
    n : float
        The number of cases.
    chi2 : float
        Above 0, and at most n, or n(1 − lift) for a lift below 1.
    lift : float
        Neither 0 nor 1.

    Raises
    ------
    InputError
        If no table has these values.

    References
    ----------
    Alvarez (2003), Section 6, Eq. 20 and 21.

    Examples
    --------
    Fig. 1 of that paper:

    >>> curve = Curve(n=100, chi2=6, lift=2.5)
    >>> round(curve.peak.confidence, 3), round(curve.support(0.6), 4)
    (0.351, 0.0467)
    """

    n: float
    chi2: float
    lift: float

    def __post_init__(self) -> None:
        n = require_number("n", self.n, "a number above 0", lambda x: x > 0)
        chi2 = require_number("chi2", self.chi2, "a number, 0 or more", lambda x: x >= 0)
        lift = require_number("lift", self.lift, "from 0 to 10^15", lambda x: 0 <= x <= 1e15)
        if reason := _why_no_curve(n, chi2, lift):
            raise InputError(reason)

    @property
    def peak(self) -> Point:
        """Eq. 21. There P(premise) = P(conclusion), so the support is conf*²/lift."""
        confidence = self.lift / (1 + math.sqrt(self._odds_against))
        return Point(confidence, confidence**2 / self.lift)

    @property
    def feasible(self) -> tuple[float, float]:
        """The confidences at which tables exist. Below lift 1, both ends are excluded."""
        if self.lift < 1:
            return 0.0, float(self.lift)
        phi2 = self.chi2 / self.n
        return min(1.0, self.lift * phi2 / (self.lift - 1 + phi2)), 1.0

    def support(self, confidence: Numbers) -> Numbers:
        """Eq. 20, also where no table exists: see ``feasible``."""
        values = np.asarray(confidence)
        if values.dtype.kind not in "iuf" or np.any((values < 0) | (values > 1)):
            raise InputError(f"confidence must be from 0 to 1; got {confidence!r:.60}.")
        rest = self.lift - values
        with np.errstate(all="ignore"):
            support = values * rest / (self._odds_against * values + rest)
        return support if support.ndim else float(support)

    @property
    def _odds_against(self) -> float:
        """K = (lift − 1)²/φ², the product of the odds against premise and conclusion (Eq. 11)."""
        return self.n * (self.lift - 1) ** 2 / self.chi2


def _why_no_curve(n: float, chi2: float, lift: float) -> str:
    if lift == 1:
        return (
            "At lift 1, premise and conclusion are independent, so χ² can only be 0 and there is "
            "no curve. Choose a lift above or below 1."
        )
    if lift == 0:
        return (
            "At lift 0, premise and conclusion never occur together, so support and confidence "
            "can only be 0 and there is no curve. Choose a lift above 0."
        )
    if chi2 == 0:
        return "χ² can be 0 only at lift 1, where there is no curve. Choose a χ² above 0."
    limit = n * min(1, 1 - lift) if lift < 1 else n
    if chi2 > limit * _SLACK:
        bound = f"n(1 − lift) = {limit:.12g}" if lift < 1 else f"n = {limit:.12g}"
        return (
            f"No table has χ² = {chi2:.12g} here: at lift {lift:.12g}, χ² can be at most {bound}. "
            "Lower χ² or raise n."
        )
    return ""


def smallest_expected(curve: Curve, confidence: Numbers) -> Numbers:
    """The smallest expected count of the table at this confidence."""
    conclusion = confidence / curve.lift
    premise = (1 - conclusion) / (curve._odds_against * conclusion + 1 - conclusion)
    return curve.n * np.minimum(premise, 1 - premise) * np.minimum(conclusion, 1 - conclusion)


def reliable_range(curve: Curve) -> tuple[float, float] | None:
    """The confidences at which every expected count is above 5: an interval around the peak."""
    peak = curve.peak.confidence
    if smallest_expected(curve, peak) <= MIN_EXPECTED:
        return None

    def edge(outside: float) -> float:
        inside = peak
        for _ in range(100):
            middle = (inside + outside) / 2
            if smallest_expected(curve, middle) > MIN_EXPECTED:
                inside = middle
            else:
                outside = middle
        return inside

    low, high = curve.feasible
    return edge(low), edge(high)


def largest_support(curve: Curve, confidence: Floats) -> Floats:
    """The support above which no table has this confidence and the curve's lift."""
    conclusion = confidence / curve.lift
    if curve.lift > 1:
        return conclusion
    return confidence * (1 - conclusion) / (1 - confidence)


def sample_confidences(curve: Curve) -> Floats:
    """Evenly spaced points, more where a large n bends the curve sharply, and every landmark."""
    low, high = curve.feasible
    steps = np.arange(_SAMPLES + 1) / _SAMPLES
    log_odds = -math.log(curve._odds_against) / 2 + (2 * steps - 1) * 9
    crowded = curve.lift / (1 + np.exp(-log_odds))
    landmarks = [low, curve.peak.confidence, *(reliable_range(curve) or ())]
    points = np.concatenate([steps * high, crowded, low * steps[::6], landmarks])
    return np.unique(points[points <= high])
