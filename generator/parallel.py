"""Spread a long job over the processor's cores, and show how far it has got."""

import atexit
import gc
import sys
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import Any, Self, TypeVar

from generator.errors import blaming_plugins

Job = TypeVar("Job")
Result = TypeVar("Result")

FEWEST_SHEETS = 24  # for fewer, starting workers costs more than it saves
MOST_WORKERS = 8
CHUNK = 10  # jobs sent to a worker at a time
IDLE_SECONDS = 10  # after which a worker ends, as it must if the main process was killed


def collect_rarely() -> None:
    """Our objects seldom form cycles. Not searching for them saves a quarter of a quick command."""
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)  # nor is there any need to search as the process ends


class Workers:
    """Fresh processes on every system, which do not run the caller's script again."""

    def __init__(self, progress: bool = False) -> None:
        self.progress = progress and sys.stderr.isatty()
        self._count = 0
        self._pool: Any = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.stop()

    def stop(self) -> None:
        """Free the workers' memory. Later jobs run in this process."""
        if self._pool:
            self._pool.shutdown(kill_workers=True)
            self._pool = None

    def expect(self, sheets: int) -> None:
        """Start the workers, if this many sheets are worth it."""
        if sheets < FEWEST_SHEETS or self._pool:
            return
        from loky import ProcessPoolExecutor, cpu_count

        self._count = min(MOST_WORKERS, cpu_count())  # within a container's share, too
        if self._count > 1:
            self._pool = ProcessPoolExecutor(
                self._count, timeout=IDLE_SECONDS, initializer=collect_rarely
            )

    def map(
        self, function: Callable[[Job], Result], jobs: Sequence[Job], label: str = ""
    ) -> Iterator[Result]:
        """The result of each job, in order. The workers start on them at once."""
        results = self._in_workers(function, jobs) if self._pool else map(function, jobs)
        if not (self.progress and label and (self._pool or len(jobs) >= FEWEST_SHEETS)):
            return results
        from rich.console import Console
        from rich.progress import track

        return iter(track(results, label, len(jobs), console=Console(stderr=True), transient=True))

    def _in_workers(
        self, function: Callable[[Job], Result], jobs: Sequence[Job]
    ) -> Iterator[Result]:
        """Only a few chunks are under way at once, so results never pile up in memory."""
        size = max(1, min(CHUNK, len(jobs) // (4 * self._count)))
        chunks = (jobs[start : start + size] for start in range(0, len(jobs), size))
        submitted = (self._pool.submit(_run, function, chunk) for chunk in chunks)
        under_way = deque(islice(submitted, 4 * self._count))

        def results() -> Iterator[Result]:
            while under_way:
                under_way.extend(islice(submitted, 1))
                yield from under_way.popleft().result()

        return results()


@blaming_plugins()  # the frames, and a plugin's own classes, cannot leave this process
def _run(function: Callable[[Job], Result], jobs: Sequence[Job]) -> list[Result]:
    return list(map(function, jobs))
