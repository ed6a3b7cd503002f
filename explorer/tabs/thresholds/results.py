"""A link and its data, resolved into thresholds and results. An awaited result is None."""

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING, TypeVar

from explorer.core.curve.planning import Plan, plan_thresholds
from explorer.core.curve.thresholds import Thresholds, least_count, tests_up_to
from explorer.core.errors import InputError
from explorer.core.lazy import lazy
from explorer.data.mining.kept_and_missed import PairCriteria
from explorer.data.mining.miners import MINERS
from explorer.tabs.fields import SMALLEST
from explorer.tabs.files.reading import FileReading, read_file
from explorer.tabs.thresholds import jobs
from explorer.tabs.thresholds.state import ThresholdsState
from explorer.tabs.work import DataFile, Work

if TYPE_CHECKING:
    from explorer.data.mining.forecast import Forecast
    from explorer.data.mining.pairs import Survey
    from explorer.data.mining.run_forecasts import Outlook
    from explorer.data.transactions.data_set import Transactions

T = TypeVar("T")
_LARGE = 200_000  # items in all baskets, from which a sweep takes more than a few seconds


class PlannedRun:
    def __init__(
        self, state: ThresholdsState, file: DataFile | None, work: Work, may_ask: bool
    ) -> None:
        """Unless it ``may_ask`` how the file is meant, it takes the likeliest reading."""
        self.state, self.file, self._work = state, file, work
        self.miner = MINERS[state.miner]
        self.problems: dict[str, str] = {}  # why a result cannot be had, by its job's name
        self.reading: FileReading | None = None
        self.data: Transactions | None = None
        if file:
            self.reading = self._result("Reading the file", read_file)
        if self.reading and (self.reading.settled or not may_ask):
            self.data = self.reading.transactions

    def _result(
        self, label: str, job: Callable[..., T], *arguments: object, long: bool = False
    ) -> T | None:
        try:
            choices = self.state.choices()
            return self._work.result(label, job, self.file, choices, *arguments, long=long)
        except InputError as error:
            self.problems[job.__name__] = str(error)
            return None

    @property
    def n(self) -> int:
        return self.data.n if self.data else self.state.n

    @lazy
    def possible_tests(self) -> int:
        if not self.data:
            return 1
        return tests_up_to(len(self.data.items), self.state.max_length, self.miner.all_splits)

    @property
    def tests(self) -> int:
        return self.state.tests or self.possible_tests

    @property
    def plan_arguments(self) -> dict[str, float]:
        given = {
            name: getattr(self.state, name) for name in ("alpha", "min_lift", "min_confidence")
        }
        return {"n": self.n, **given, "tests": self.tests}

    @lazy
    def _plan_or_problem(self) -> Plan | str:
        if self.state.alpha / self.tests < SMALLEST:
            return "α divided by the number of tests is below 10⁻³⁰⁰. Raise α, or use fewer tests."
        try:
            return plan_thresholds(**self.plan_arguments)  # type: ignore[arg-type]
        except InputError as error:
            return str(error)

    @property
    def plan(self) -> Plan | None:
        return self._plan_or_problem if isinstance(self._plan_or_problem, Plan) else None

    @property
    def plan_problem(self) -> str:
        return self._plan_or_problem if isinstance(self._plan_or_problem, str) else ""

    @property
    def _at_any_support(self) -> Thresholds:
        return Thresholds(1, self.state.min_confidence, self.state.min_lift, self.state.max_length)

    @property
    def _counted(self) -> tuple[Thresholds, bool]:
        """What the miner's rules meet but for the support, and whether it lists every split."""
        return self.miner.returned(self._at_any_support), self.miner.all_splits

    @lazy
    def thresholds(self) -> Thresholds | None:
        """The support is the user's, or gives the rules asked for, or is the guarantee."""
        state = self.state
        count: int | None = self.plan.count if self.plan else 1
        if state.min_support is not None:
            count = least_count(state.min_support, self.n)
        elif state.about and self.data:
            label = f"Finding the support for {state.about:,} rules"
            count = self._result(label, jobs.count_giving, *self._counted, state.about)
        return None if count is None else replace(self._at_any_support, min_count=count)

    @lazy
    def outlook(self) -> "Outlook | None":
        if not (self.data and self.thresholds):
            return None
        return self._result("Counting the rules", jobs.outlook_of, self.thresholds, self.miner)

    @lazy
    def shuffled(self) -> "Forecast | None":
        if not (self.data and self.thresholds):
            return None
        counted = self.miner.returned(self.thresholds), self.miner.all_splits
        return self._result("Counting in shuffled data", jobs.shuffled_forecast, *counted)

    def sweep(self, shuffled: bool) -> "dict[int, Forecast]":
        if not self.data:
            return {}
        label = f"Drawing the {'shuffled' if shuffled else 'real'} curve"
        long = self.data.matrix.nnz > _LARGE
        return self._result(label, jobs.sweep_of, *self._counted, shuffled, long=long) or {}

    @property
    def pair_criteria(self) -> PairCriteria | None:
        state, level = self.state, max(self.state.alpha / self.tests, SMALLEST)
        if not (self.data and self.thresholds):
            return None
        thresholds = replace(self.thresholds, max_length=2)
        return PairCriteria(thresholds, level, state.test == "auto", state.only_wanted)

    @lazy
    def pairs(self) -> jobs.PairSummary | None:
        if not self.pair_criteria:
            return None
        return self._result("Testing every pair", jobs.summarize_pairs, self.pair_criteria)

    @lazy
    def survey(self) -> "Survey | None":
        """Every pair, which only an export needs."""
        return self._result("Testing every pair", jobs.survey_of) if self.data else None
