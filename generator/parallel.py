"""Spread a long job over the processor's cores, and show how far it has got."""

import atexit
import gc
import sys
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from importlib import import_module
from itertools import islice
from typing import Any, Self, TypeVar

from generator.errors import blaming_plugins

Job = TypeVar("Job")
Half = TypeVar("Half")
Result = TypeVar("Result")

FEWEST_SHEETS = 24  # for fewer, starting workers costs more than it saves
MOST_WORKERS = 8
CHUNK = 10  # jobs sent to a worker at a time
IDLE_SECONDS = 10  # after which a worker ends, as it must if the main process was killed
_WORKER_ENVIRONMENT = {
    "RAYON_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    # On Linux, one heap in large pages speeds up Typst's many small allocations.
    "GLIBC_TUNABLES": ":".join(
        f"glibc.malloc.{one}" for one in ("arena_max=1", "hugetlb=1", "tcache_count=32")
    ),
}


def collect_rarely() -> None:
    """Our objects seldom form cycles, so Python's frequent search for them is wasted."""
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)  # nor is there any need to search as the process ends


def _unchanged(result: Result) -> Result:
    return result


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
                self._count,
                timeout=IDLE_SECONDS,
                env=_WORKER_ENVIRONMENT,
                initializer=collect_rarely,
            )

    def preload(self, module: str) -> None:
        """Let the workers import a module while this process gets their jobs ready."""
        for _ in range(self._count if self._pool else 0):
            self._pool.submit(_load, module)

    def map(
        self, function: Callable[[Job], Result], jobs: Sequence[Job], label: str = ""
    ) -> Iterator[Result]:
        """The result of each job, in order. The workers start on them at once."""
        return self.map_in_halves(function, _unchanged, jobs, label)

    def map_in_halves(
        self,
        begin: Callable[[Job], Half],
        finish: Callable[[Half], Result],
        jobs: Sequence[Job],
        label: str,
    ) -> Iterator[Result]:
        """Beginning several jobs and then finishing them is quicker than taking turns."""
        if self._pool:
            results = self._in_workers(partial(_run, begin, finish), jobs)
        else:
            results = map(finish, map(begin, jobs))
        if not (self.progress and label and len(jobs) >= FEWEST_SHEETS):
            return results
        from rich.console import Console
        from rich.progress import track

        return iter(track(results, label, len(jobs), console=Console(stderr=True), transient=True))

    def _in_workers(
        self, run: Callable[[Sequence[Job]], list[Result]], jobs: Sequence[Job]
    ) -> Iterator[Result]:
        """Only a few chunks are under way at once, so results never pile up in memory."""
        size = max(1, min(CHUNK, len(jobs) // (4 * self._count)))
        chunks = (jobs[start : start + size] for start in range(0, len(jobs), size))
        submitted = (self._pool.submit(run, chunk) for chunk in chunks)
        under_way = deque(islice(submitted, 4 * self._count))

        def results() -> Iterator[Result]:
            while under_way:
                under_way.extend(islice(submitted, 1))
                yield from under_way.popleft().result()

        return results()


def _load(module: str) -> None:
    import_module(module)


@blaming_plugins()  # the frames, and a plugin's own classes, cannot leave this process
def _run(
    begin: Callable[[Job], Half], finish: Callable[[Half], Result], jobs: Sequence[Job]
) -> list[Result]:
    # Python's collector, which loky also runs every second, skips what is frozen: first the
    # modules that the job loaded, then whatever the job leaves in caches.
    gc.freeze()
    results = [finish(half) for half in list(map(begin, jobs))]
    gc.collect()
    gc.freeze()
    return results
