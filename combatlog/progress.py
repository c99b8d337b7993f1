"""Progress of long computations. Any layer may report it, and a front end may install a listener that displays it."""

from collections.abc import Callable, Iterable, Iterator, Sized
from contextlib import contextmanager
from contextvars import ContextVar

type ProgressListener = Callable[[str, int, int | None], None]  # an untranslated label, the count done, the total

BATCH_SIZE = 256  # items between two reports
progress_listener: ContextVar[ProgressListener | None] = ContextVar("progress_listener", default=None)


def report_progress(label: str, done: int, total: int | None) -> None:
    """Report that `done` of `total` items are complete. A `done` that equals `total` ends the display."""
    if listener := progress_listener.get():
        listener(label, done, total)


@contextmanager
def poll_cancellation(raise_if_cancelled: Callable[[], None]) -> Iterator[None]:
    """Call `raise_if_cancelled` at each report of unfinished work in the block."""
    display = progress_listener.get()

    def check_and_display(label: str, done: int, total: int | None) -> None:
        if done != total:
            raise_if_cancelled()
        if display:
            display(label, done, total)

    with progress_listener.set(check_and_display):
        yield


def track_progress[T](items: Iterable[T], label: str, total: int | None = None) -> Iterable[T]:
    """Return `items`, reporting progress as they are consumed. `total` defaults to their length, if they have one."""
    if progress_listener.get() is None:
        return items
    return _iter_with_progress(items, label, len(items) if isinstance(items, Sized) else total)


def _iter_with_progress[T](items: Iterable[T], label: str, total: int | None) -> Iterator[T]:
    done = 0
    try:
        for done, item in enumerate(items, 1):
            if not done % BATCH_SIZE:
                report_progress(label, done - 1, total)
            yield item
    finally:
        if done >= BATCH_SIZE:
            report_progress(label, done, done)
