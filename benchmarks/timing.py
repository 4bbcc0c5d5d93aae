"""Timing two things side by side."""

import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass


@dataclass
class Row:
    work: str
    baseline: float
    ours: float
    faster: float | None = None
    """The target, as how many times faster."""
    at_most: float | None = None
    """Or as a multiple of the baseline."""
    unit: str = "s"

    def __str__(self) -> str:
        if self.at_most:
            ratio = self.ours / self.baseline
            result, target, met = (
                f"{ratio:.2f}× as much",
                f"≤ {self.at_most:g}×",
                ratio <= self.at_most,
            )
        else:
            ratio = self.baseline / self.ours
            met = ratio >= (self.faster or 0)
            result, target = f"{ratio:.1f}× faster", f"{self.faster:g}×" if self.faster else ""
        cells = (self.work, self._amount(self.baseline), self._amount(self.ours), result, target)
        return f"| {' | '.join(cells)}{'' if met else ', missed'} |"

    def _amount(self, value: float) -> str:
        if self.unit != "s":
            return f"{value:,.0f} {self.unit}"
        return f"{value * 1000:.3g} ms" if value < 0.9995 else f"{value:.3g} s"


def side_by_side(
    baseline: Callable[[], object], ours: Callable[[], object], rounds: int = 7
) -> tuple[float, float]:
    """The median seconds of each. They take turns, so that noise falls on both."""
    times: tuple[list[float], list[float]] = ([], [])
    for _ in range(rounds):
        for work, taken in zip((baseline, ours), times, strict=True):
            start = time.perf_counter()
            work()
            taken.append(time.perf_counter() - start)
    return statistics.median(times[0]), statistics.median(times[1])


def in_new_processes(
    baseline: Callable[..., float], ours: Callable[..., float], *arguments: object, rounds: int
) -> tuple[float, float]:
    """Likewise for functions that time themselves, each call being the first of its process."""

    def seconds(work: Callable[..., float]) -> float:
        # Not by multiprocessing, in whose children gigatoken keeps to one core.
        script = f"from {work.__module__} import {work.__name__} as f; print(f(*{arguments!r}))"
        return float(subprocess.check_output([sys.executable, "-c", script]))

    theirs, own = zip(*[(seconds(baseline), seconds(ours)) for _ in range(rounds)], strict=True)
    return statistics.median(theirs), statistics.median(own)
