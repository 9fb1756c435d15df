"""Progress reports from long work, sent to the listener that its caller has set, if any."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Listener = Callable[[float], None]
_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


def report(fraction: float) -> None:
    if listener := _listener.get():
        listener(fraction)


@contextmanager
def reporting_to(listener: Listener) -> Iterator[None]:
    earlier = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(earlier)
