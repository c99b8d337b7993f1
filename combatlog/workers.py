"""Worker processes, for computations that are worth a second core."""

import gc
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any
lazy from concurrent.futures import Future, ProcessPoolExecutor
lazy from multiprocessing import get_context

lazy import loky

from combatlog.i18n import language
from combatlog.progress import progress_listener

MIN_WORKER_BYTES = 10_000_000  # for a smaller log, starting a worker takes longer than its share of the work
MAX_WORKER_COUNT = 60  # the limit of a process pool on Windows

_task: Callable[..., Any]  # set in each worker


def count_spare_cores() -> int:
    return min((os.process_cpu_count() or 1) - 1, MAX_WORKER_COUNT)


def can_fork() -> bool:
    """A fork is safe only on Linux, and only in a process that has one thread."""
    return sys.platform == "linux" and os.path.isdir("/proc/self/task") and len(os.listdir("/proc/self/task")) == 1


def is_worth_forking(log: str) -> bool:
    """Return whether a forked worker can take a share of a pass over the whole file `log`."""
    return os.path.isfile(log) and os.path.getsize(log) >= MIN_WORKER_BYTES and count_spare_cores() > 0 and can_fork()


@contextmanager
def start_workers[T](task: Callable[..., T], worker_count: int = 1) -> Iterator[Callable[..., Future[T]]]:
    """Yield a function that runs `task` in a worker. The workers are killed on exit, so that Ctrl-C stops at once.

    A forked worker inherits `task`, and any other receives it once, pickled. It must use no open database connection.
    """
    arguments = task, language.get(), gc.get_threshold()
    if can_fork():
        executor = ProcessPoolExecutor(worker_count, get_context("fork"), _initialize_worker, arguments)
        kill_workers = executor.kill_workers
    else:
        # loky, unlike the standard pool, does not run the main script of a program that uses the API again.
        executor = loky.ProcessPoolExecutor(worker_count, initializer=_initialize_worker, initargs=arguments)
        kill_workers = partial(executor.shutdown, kill_workers=True)
    try:
        yield partial(executor.submit, _run_task)
    finally:
        kill_workers()


def _initialize_worker(task: Callable[..., object], code: str, gc_threshold: tuple[int, int, int]) -> None:
    global _task
    _task = task
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    language.set(code)
    progress_listener.set(None)
    gc.set_threshold(*gc_threshold)
    threading.Thread(target=_exit_with_parent, args=(os.getppid(),), daemon=True).start()


def _exit_with_parent(parent_id: int) -> None:
    """End this worker once its parent has been killed. It would otherwise wait for a task forever."""
    while os.getppid() == parent_id:
        time.sleep(1)
    os._exit(1)


def _run_task(*arguments: object) -> Any:
    return _task(*arguments)
