"""Time a command, and the two commands that serve as units. Needs Linux or macOS, and pdflatex."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import psutil

HERE = Path(__file__).resolve().parent


class Cost(NamedTuple):
    elapsed: float
    cpu: float
    megabytes: float  # the peak of all its processes together


def timed(*command: object, folder: Path | str = HERE.parent, watch_memory: bool = False) -> Cost:
    before, start, peak = os.times(), time.perf_counter(), 0
    process = subprocess.Popen(list(map(str, command)), cwd=folder, stdout=subprocess.DEVNULL)
    while watch_memory and process.poll() is None:
        peak = max(peak, _resident(process.pid))
        with suppress(subprocess.TimeoutExpired):
            process.wait(0.5)
    if process.wait():
        raise SystemExit(f"This failed: {command}")
    after = os.times()
    cpu = (
        after.children_user + after.children_system - before.children_user - before.children_system
    )
    return Cost(time.perf_counter() - start, cpu, peak / 1e6)


def _resident(pid: int) -> int:
    try:
        process = psutil.Process(pid)
        return sum(one.memory_info().rss for one in [process, *process.children(recursive=True)])
    except psutil.NoSuchProcess:
        return 0


def ours(*arguments: object, watch_memory: bool = True) -> Cost:
    return timed(sys.executable, "-m", "generator", *arguments, watch_memory=watch_memory)


def typical(*command: object, folder: Path | str = HERE.parent, runs: int = 7) -> Cost:
    costs = [timed(*command, folder=folder) for _ in range(runs + 1)][1:]
    return Cost(*map(statistics.median, zip(*costs, strict=True)))


def import_sympy() -> float:
    return typical(sys.executable, "-c", "import sympy").elapsed


def pdflatex() -> float:
    with TemporaryDirectory() as folder:
        command = ("pdflatex", "-interaction=batchmode", HERE / "baseline.tex")
        return typical(*command, folder=folder, runs=15).elapsed


def in_units(unit: Callable[[], float], work: Callable[[], Cost], runs: int = 1) -> Cost:
    """The median cost in units, each timed just before and after, since machines drift."""
    units, ratios = [unit()], []
    for _ in range(runs):
        cost = work()
        units.append(unit())
        seconds = statistics.mean(units[-2:])
        ratios.append(Cost(cost.elapsed / seconds, cost.cpu / seconds, cost.megabytes))
    return Cost(*map(statistics.median, zip(*ratios, strict=True)))
