"""Timing primitives and the result row that every benchmark yields."""

import time
from collections.abc import Callable, Hashable, Mapping
from typing import NamedTuple


class Result(NamedTuple):
    measure: str
    value: float | None  # None if the benchmark was skipped, for the reason in `detail`
    target: float
    detail: str
    unit: str = "×"
    at_least: bool = False

    @property
    def outcome(self) -> str:
        if self.value is None:
            return "skipped"
        return "met" if (self.value >= self.target if self.at_least else self.value <= self.target) else "MISSED"


def time_call(function: Callable[..., object], *arguments: object) -> float:
    start_time = time.perf_counter()
    function(*arguments)
    return time.perf_counter() - start_time


def find_best_times[K: Hashable](round_count: int, timers: Mapping[K, Callable[[], float]]) -> dict[K, float]:
    """Return the minimum of each timer. The timers are interleaved, so that machine load affects all of them."""
    rounds = [{name: timer() for name, timer in timers.items()} for _ in range(round_count)]
    return {name: min(times[name] for times in rounds) for name in timers}


def build_ratio(measure: str, seconds: float, baseline_seconds: float, target: float) -> Result:
    """Return a result that is met if `seconds` is at most `target` times `baseline_seconds`."""
    return Result(measure, seconds / baseline_seconds, target, _format_pair(seconds, baseline_seconds))


def build_speedup(measure: str, seconds: float, baseline_seconds: float, target: float) -> Result:
    """Return a result that is met if `baseline_seconds` is at least `target` times `seconds`."""
    return Result(measure, baseline_seconds / seconds, target, _format_pair(seconds, baseline_seconds), at_least=True)


def format_milliseconds(seconds: float) -> str:
    return f"{seconds * 1000:,.{2 if seconds < 0.01 else 0}f} ms"


def _format_pair(seconds: float, baseline_seconds: float) -> str:
    return f"{format_milliseconds(seconds)} against {format_milliseconds(baseline_seconds)}"
