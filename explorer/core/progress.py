"""Long computations say that they start, and how far they are. Only a server listens."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_listener: ContextVar[Callable[[float], None]] = ContextVar("listener", default=lambda _: None)
_before_delay: ContextVar[Callable[[], None]] = ContextVar("before_delay", default=lambda: None)


def announce_delay() -> None:
    """Say that work starts which is too short for a job, but takes several times a page's time."""
    _before_delay.get()()


@contextmanager
def announcing_to(listener: Callable[[], None]) -> Iterator[None]:
    token = _before_delay.set(listener)
    try:
        yield
    finally:
        _before_delay.reset(token)


def report(share: float) -> None:
    """Say which share of the current stage is done, from 0 to 1."""
    _listener.get()(min(max(share, 0.0), 1.0))


@contextmanager
def reporting_to(listener: Callable[[float], None]) -> Iterator[None]:
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


@contextmanager
def stage(start: float, end: float) -> Iterator[None]:
    """Map the shares reported inside the block onto this part of the enclosing stage."""
    outer = _listener.get()
    with reporting_to(lambda share: outer(start + share * (end - start))):
        yield
    outer(end)
