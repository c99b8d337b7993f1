"""Defer SIGINT during a storage call, where KeyboardInterrupt would corrupt eventsourcing's connection pool."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def defer_interrupts() -> Iterator[None]:
    caught: list[int] = []
    try:
        handler = signal.signal(signal.SIGINT, lambda number, _: caught.append(number))
    except ValueError:  # only the main thread gets signals
        yield
        return
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)
        if caught:
            # Raising the signal again would also write to asyncio's wakeup descriptor again.
            handler(signal.SIGINT, None) if callable(handler) else signal.raise_signal(signal.SIGINT)
