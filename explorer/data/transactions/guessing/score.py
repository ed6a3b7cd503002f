"""The one score by which the possible readings of a file are compared.

Each reading expects a few things of the file, such as that no item comes twice in a basket. Its
score is the product of the shares of the sample that meet them. A mere sign, such as a familiar
heading, changes the score by a factor of at most ``HINT``. The best reading is taken, and the user
is asked if another is ``CLOSE``. docs/methods/layouts.md lists what each layout expects.
"""

import math
from dataclasses import dataclass, replace

# One sign against a reading is enough to drop it, and half a sign leads to a question.
HINT = 4
CLOSE = 1 / 3  # of the best score; between 1/HINT and its square root, for the reason above
MOST = 0.9  # a column is of one kind if this share of its cells is, which allows for typing errors
MANY = 30  # more different values than an attribute has: the days of a month are a measurement

Fits = dict[str, float]  # for each expectation, how well the sample meets it


@dataclass(frozen=True)
class Candidate:
    """One way to read a file. Columns count from 0."""

    layout: str
    fits: Fits
    items: tuple[int, ...]  # the columns that hold the items
    key: int | None = None  # in order lines, the column of the order
    split: str = ""
    header: bool = False

    @property
    def score(self) -> float:
        return math.prod(self.fits.values())

    def with_fits(self, fits: Fits) -> "Candidate":
        return replace(self, fits=self.fits | fits)


def share(hits: float, total: float) -> float:
    """A share that is never 0, and is the further from 0 the fewer cases there are."""
    return (hits + 1 / HINT) / (total + 1 / HINT)


def often(fit: float) -> float:
    """For an expectation that half of the cases are enough to meet."""
    return min(1, 2 * fit)


def hint(sign: float) -> float:
    """The factor for a sign that is present (1), absent (0) or between."""
    return float(HINT ** (min(max(sign, 0), 1) - 1))


def close_to_best(candidates: list[Candidate]) -> list[Candidate]:
    """The best candidate, and then its close rivals. Of equal ones, the earlier comes first."""
    ranked = sorted(candidates, key=lambda candidate: -round(candidate.score, 9))
    close = [candidate for candidate in ranked if candidate.score >= CLOSE * ranked[0].score]
    # To merge the rows of a table by mistake does the most harm, so a poor fit is never enough.
    if all(x.layout == "long" and x.header and x.score <= hint(0.5) for x in close):
        close += [x for x in ranked if x.layout == "attributes" and x.header][:1]
    return close
