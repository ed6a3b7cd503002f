"""What a link's settings give without any data: the guarantee, and the thresholds in use."""

from dataclasses import dataclass
from typing import Any

from explorer.core.curve.planning import Plan, plan_thresholds
from explorer.core.curve.thresholds import Thresholds, least_count
from explorer.core.errors import InputError
from explorer.core.lazy import lazy
from explorer.tabs.fields import SMALLEST
from explorer.tabs.thresholds.state import ThresholdsState


@dataclass(frozen=True)
class MiningPlan:
    state: ThresholdsState
    n: int
    possible_tests: int = 1  # the rules that the data's items could make
    found_count: int | None = None  # the minimum count that a search in the data chose

    @property
    def tests(self) -> int:
        return self.state.tests or self.possible_tests

    @property
    def guarantee_arguments(self) -> dict[str, Any]:
        names = "alpha", "min_lift", "min_confidence"
        return {"n": self.n, **{x: getattr(self.state, x) for x in names}, "tests": self.tests}

    @lazy
    def _guarantee_and_problem(self) -> tuple[Plan | None, str]:
        try:
            if self.state.alpha / self.tests < SMALLEST:
                raise InputError(
                    "α divided by the number of tests is below 10⁻³⁰⁰. Raise α, or use fewer tests."
                )
            return plan_thresholds(**self.guarantee_arguments), ""
        except InputError as error:
            return None, str(error)

    @property
    def guarantee(self) -> Plan | None:
        return self._guarantee_and_problem[0]

    @property
    def problem(self) -> str:
        """Why there is no guarantee."""
        return self._guarantee_and_problem[1]

    @property
    def count(self) -> int:
        """The minimum count: the user's, or the one that a search chose, or the guarantee."""
        if self.state.min_support is not None:
            return least_count(self.state.min_support, self.n)
        return self.found_count or (self.guarantee.count if self.guarantee else 1)

    @property
    def thresholds(self) -> Thresholds:
        state = self.state
        return Thresholds(self.count, state.min_confidence, state.min_lift, state.max_length)
