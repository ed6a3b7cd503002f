"""Read, list, judge and sort the rules of a link, as far as its background jobs have got."""

import math
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace

from explorer.core.curve.thresholds import Thresholds, least_count
from explorer.core.errors import InputError
from explorer.data.mining.sieve import Sieve
from explorer.data.rules.recovered import RecoveredRules
from explorer.data.rules.rule_list import RuleList
from explorer.tabs.files.examples import EXAMPLES
from explorer.tabs.files.reading import FileReading, read_file
from explorer.tabs.files.source import data_file
from explorer.tabs.rules import loading
from explorer.tabs.rules.loading import RuleOrigin
from explorer.tabs.rules.selection import JudgedRules, Selection, select_rules
from explorer.tabs.rules.state import RulesState
from explorer.tabs.work import AtOnce, DataFile, Work

DEFAULT_LENGTH = 3
DEFAULT_SUPPORT = 0.01
_QUICK_TO_SORT = 50_000


class RuleResults:
    """Each result is None until its job has finished, and the jobs that it needs before it."""

    def __init__(self, state: RulesState, files: Mapping[str, DataFile], work: Work) -> None:
        self._state, self._work = state, work
        self.list_file = files.get("upload")
        self.data_file = files.get("transactions")
        if not (state.upload or state.transactions):
            self.data_file = data_file(state, None)
        self.reading: FileReading | None = None
        self.listed: RuleList | None = None
        self.sheets: tuple[str, ...] = ()
        self.origin: RuleOrigin | None = None
        self.judged: JudgedRules | None = None
        self.selection: Selection | None = None
        self.shuffled: Sieve | None = None
        self.problem = ""
        self.mismatch = ""  # why the added transactions were not used
        self.not_shuffled = ""
        self.is_missing = (state.upload and not self.list_file) or (
            state.transactions and not self.data_file
        )
        if (file := self.list_file or self.data_file) and not self.is_missing:
            self.file = file
            try:
                self._load()
            except InputError as error:
                self.problem = str(error)

    def _load(self) -> None:
        state, work = self._state, self._work
        if self.data_file:
            self.reading = work.result(
                "Reading the file", read_file, self.data_file, state.choices()
            )
        self.origin = self._list_origin() if self.list_file else self._mined_origin()
        if not self.origin or (self.data_file and not self.reading):
            return
        label = "Listing the rules" if self.origin.thresholds else "Recovering the tables"
        rules = work.result(label, loading.recovered_rules, self.file, self.origin)
        if rules is None:
            return
        if state.sieves:
            self._sieve(rules)
        elif p := work.result(
            "Testing the rules", loading.p_values, self.file, self.origin, state.test_in_use
        ):
            self.judged = JudgedRules(rules, state, p)
        if self.judged and len(rules) <= _QUICK_TO_SORT:
            self.selection = self.judged.select()
        elif self.judged:
            settings = replace(state, page=None, rule=None, nearest=False)
            self.selection = work.result(
                "Sorting the rules", select_rules, self.file, self.origin, settings, self.added
            )

    @property
    def baskets(self) -> int | None:
        """The number of baskets, once the page has no question about how to read their file."""
        reading = self.reading
        if reading and reading.transactions and (reading.settled or isinstance(self._work, AtOnce)):
            return reading.transactions.n
        return None

    @property
    def added(self) -> DataFile | None:
        """The file of transactions that was added to a miner's list, if it fits that list."""
        return self.data_file if self.list_file and self.baskets and not self.mismatch else None

    def _list_origin(self) -> RuleOrigin | None:
        state = self._state
        sheet = state.rules_sheet - 1 if state.rules_sheet else None
        encoding = state.rules_encoding or None
        try:
            self.listed = self._work.result(
                "Reading the rules", loading.rules_in_file, self.file, sheet, encoding
            )
        except InputError:
            with suppress(InputError):
                self.sheets = (
                    self._work.result("Opening it", loading.sheets_in_file, self.file) or ()
                )
            raise
        self.sheets = self.listed.sheets if self.listed else ()
        if not self.listed or not (n := state.n or self.baskets):
            return None
        return RuleOrigin(n, None, state.choices(), sheet, encoding)

    def _mined_origin(self) -> RuleOrigin | None:
        state = self._state
        if not (n := self.baskets):
            return None
        if state.min_support is not None and state.mines:
            usual = least_count(state.min_support, n)
        elif state.transactions:
            usual = max(2, math.ceil(DEFAULT_SUPPORT * n))
        else:
            usual = EXAMPLES[state.example].least_count
        thresholds = Thresholds(usual, max_length=2)
        if state.mines:
            least = state.min_confidence or 0.0, state.min_lift or 0.0
            thresholds = Thresholds(
                state.min_count or usual, *least, state.max_length or DEFAULT_LENGTH
            )
        return RuleOrigin(n, thresholds, state.choices())

    def _sieve(self, rules: RecoveredRules) -> None:
        state, work = self._state, self._work
        job = "Sieving the rules", loading.sieved_rules, self.file, self.origin, state.alpha
        try:
            sieved = work.result(*job, state.items, self.added)
        except InputError as error:
            if not self.added:
                raise
            self.mismatch = str(error)
            sieved = work.result(*job, state.items, None)
        if not sieved:
            return
        self.judged = JudgedRules(rules, state, sieved.p, sieved)
        if sieved.thresholds:
            settings = self.data_file, state.choices(), sieved.thresholds, state.alpha
            try:
                self.shuffled = work.result(
                    "Shuffling the baskets", loading.shuffled_sieve, *settings
                )
            except InputError as error:
                self.not_shuffled = str(error)
