"""Read pages in processes of their own, so that one which hangs or crashes is lost alone."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, ThreadPoolExecutor
from contextlib import suppress
from threading import local
from typing import Any, TypeVar

from generator.parallel import IDLE_SECONDS, MOST_WORKERS

Job = TypeVar("Job")
Result = TypeVar("Result")

MOST_SECONDS = 60  # for one page
MOST_BYTES = 3 * 10**9  # for one process, where the system can limit it


def isolated(
    function: Callable[[Job], Result], jobs: Sequence[Job], instead: Callable[[Job], Result]
) -> Iterator[Result]:
    """Each job's result, in order, or `instead(job)` if its process ended or took too long."""
    from loky import ProcessPoolExecutor, cpu_count

    started: list[Any] = []
    own = local()  # each thread waits on one process

    def start() -> None:
        own.worker = ProcessPoolExecutor(
            1,
            timeout=IDLE_SECONDS,
            initializer=_limit,
            initargs=(MOST_BYTES,),
            env={"OPENBLAS_NUM_THREADS": "1"},
        )
        started.append(own.worker)

    def run(job: Job) -> Result:
        try:
            result: Result = own.worker.submit(function, job).result(MOST_SECONDS)
        except (BrokenExecutor, TimeoutError, MemoryError):
            own.worker.shutdown(kill_workers=True)
            start()
            return instead(job)
        return result

    waiters = ThreadPoolExecutor(min(MOST_WORKERS, cpu_count()), initializer=start)
    try:
        yield from waiters.map(run, jobs)
    finally:
        waiters.shutdown(wait=False, cancel_futures=True)
        for worker in started:
            worker.shutdown(kill_workers=True)


def _limit(most_bytes: int) -> None:
    with suppress(ImportError, ValueError):  # on Windows, or under a lower limit
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (most_bytes, most_bytes))
