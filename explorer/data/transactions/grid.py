"""Read the columns of a table into an array of codes, one code for each different text."""

import io
import re
from collections.abc import Collection
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from explorer.core import progress
from explorer.core.errors import InputError
from explorer.core.formulas.floating import Ints, Mask
from explorer.core.limits import MAX_CELLS, MAX_ENTRIES, MAX_N, MAX_WORDS
from explorer.core.numerals import read_number
from explorer.data.files.names import item_name
from explorer.data.files.source import Source
from explorer.data.transactions.cells import sign
from explorer.data.transactions.guessing.layout import too_many_cells
from explorer.data.transactions.reading import NO_COLUMN, Reading

Codes = NDArray[np.integer[Any]]
_CELLS_A_CHUNK = 1_000_000


class Vocabulary(dict[str, int]):
    """Gives each new word the next code. The empty cell has the code 0."""

    def __init__(self) -> None:
        super().__init__({"": 0})

    def __missing__(self, word: str) -> int:
        self.check(len(self))
        self[word] = code = len(self)
        return code

    @staticmethod
    def check(size: int) -> None:
        if size > MAX_WORDS:
            raise InputError(
                f"The columns in use hold more than {MAX_WORDS:,} different values. Leave out "
                "those that hold no items, or use a sample of the rows."
            )


def check_entries(size: int) -> None:
    if size > MAX_ENTRIES:
        raise InputError(
            f"The baskets hold more than {MAX_ENTRIES:,} items in all. Use a sample of the rows."
        )


class Grid:
    """The columns in use, each cell as an index into ``words``, without the empty rows."""

    def __init__(self, source: Source, reading: Reading) -> None:
        self.reading = reading
        self.used = list(reading.columns)
        if reading.layout == "long":
            self.used = [*reading.basket_column, reading.item_column]
        if not self.used and not reading.side_columns:
            raise InputError("No column is left to read items from. Choose at least one.")
        wanted = [*self.used, *reading.side_columns]
        counts_start = len(wanted)
        if reading.count_column != NO_COLUMN:
            wanted.append(reading.count_column)
        if source.text.count(b"\n") * reading.width > MAX_CELLS:
            raise InputError(
                f"The table has more than {MAX_CELLS:,} cells. Save it as one basket a line, or as "
                "order-and-item lines, which leave out the empty cells."
            )
        vocabulary = Vocabulary()
        cells, kept = self._read(source, wanted, vocabulary)
        heading = [vocabulary.get(reading.names[column], -1) for column in wanted]
        self.repeated_headers = 0
        if reading.header and min(heading) >= 0:
            repeats = (cells == heading).all(axis=1)  # files joined end to end repeat their header
            self.repeated_headers, kept = int(repeats.sum()), kept & ~repeats
        self._kept = kept
        cells = cells if kept.all() else cells[kept]
        self.cells, self.sides = cells[:, : len(self.used)], cells[:, len(self.used) : counts_start]
        self.counts = cells[:, counts_start:].ravel()
        self.words = list(vocabulary)

    def _read(
        self, source: Source, wanted: list[int], vocabulary: Vocabulary
    ) -> tuple[Codes, Mask]:
        """The cells, and which rows hold anything in any column."""
        reading, stream = self.reading, io.BytesIO(source.text)
        for _ in range(reading.lines_above_data):
            stream.readline()
        width = max(reading.width, len(reading.names))
        blocks, filled_rows = [], []
        try:
            for chunk in pd.read_csv(
                stream,
                sep=reading.separator,
                names=range(width),
                index_col=False,
                dtype=object,
                na_filter=False,
                skip_blank_lines=False,
                skipinitialspace=True,
                low_memory=False,
                chunksize=max(1, _CELLS_A_CHUNK // width),
            ):
                table = chunk.to_numpy()
                local, words = pd.factorize(table[:, wanted].ravel("F"))
                codes = np.array([vocabulary[item_name(word)] for word in words])
                codes = codes.astype(np.min_scalar_type(len(vocabulary)))
                blocks.append(codes[local].reshape((len(table), len(wanted)), order="F"))
                filled = np.asarray(blocks[-1].any(axis=1))
                filled[~filled] = (table[~filled, : reading.margin] != "").any(axis=1)
                filled_rows.append(filled)
                progress.report(stream.tell() / len(source.text))
        except pd.errors.ParserError as error:
            if ragged := re.search(r"in line (\d+), saw (\d+)", str(error)):
                line = int(ragged[1]) + reading.lines_above_data
                raise too_many_cells(line, int(ragged[2]), width) from None
            raise InputError('An opening quote (") is never closed. Close or remove it.') from None
        return np.concatenate(blocks), np.concatenate(filled_rows)

    def holds(self, words: Collection[str], cells: Codes) -> Mask:
        among = np.fromiter(map(words.__contains__, self.words), bool, len(self.words))
        return among[cells]

    def weights(self) -> Ints:
        if not self.counts.size:
            return np.ones(len(self.cells), np.int64)
        values = np.zeros(len(self.words), np.int64)
        for code, row in zip(*np.unique(self.counts, return_index=True), strict=True):
            value = read_number(self.words[code], counting=True)
            if value is None or not 0 <= value <= MAX_N or value.denominator != 1:
                raise self._refuse(row, self.reading.count_column, code, "a whole count, 0 or more")
            values[code] = int(value)
        return values[self.counts]

    def signs(self, cells: Codes, columns: list[int]) -> NDArray[np.int8]:
        """Whether each quantity is above, at or below 0."""
        signs = np.zeros(len(self.words), np.int8)
        for code in pd.unique(cells.ravel("K")):
            value = sign(self.words[code])
            if value is None:
                row, column = np.unravel_index(np.argmax(cells == code), cells.shape)
                raise self._refuse(
                    int(row), columns[column], int(code), "a quantity, true or false"
                )
            signs[code] = value
        return signs[cells]

    def _refuse(self, row: int, column: int, code: int, rule: str) -> InputError:
        line = np.flatnonzero(self._kept)[row] + self.reading.lines_above_data + 1
        return InputError(
            f"Line {line}, column “{self.reading.names[column]}”: “{self.words[code]:.40}” is not "
            f"{rule}. Correct it, or change the layout or columns."
        )
