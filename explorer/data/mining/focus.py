"""The question that a user brings to a data set."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Focus:
    conclusion: str | None = None  # the one item that rules may conclude
    exclude: tuple[str, ...] = ()  # items that are taken out of every basket
