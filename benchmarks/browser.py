"""What a student waits for in Chromium: an HTML sheet, and a new practice problem of each type."""

import shutil
import threading
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import median

from playwright.sync_api import Page, sync_playwright

from benchmarks.commands import SHEET
from benchmarks.timing import ours
from generator.local_page import listen
from generator.practice.app import create_app

TRIES = 7


def _milliseconds(action: Callable[[], object]) -> float:
    spent = []
    for _ in range(TRIES):
        start = time.perf_counter()
        action()
        spent.append(time.perf_counter() - start)
    return 1000 * median(spent)


def _sheet(page: Page, work: Path, copies: int) -> str:
    (sheet := work / f"{copies}.toml").write_text(
        SHEET.read_text() + SHEET.read_text().partition("\n")[2] * (copies - 1)
    )
    ours("build", sheet, "--format=html", "--out", work / sheet.stem)
    (path,) = (work / sheet.stem / "students").glob("*.html")
    opening = _milliseconds(partial(page.goto, path.as_uri()))
    boxes = page.get_by_role("textbox")
    boxes.last.focus()
    typing = _milliseconds(partial(page.keyboard.press, "1"))
    return f"a sheet of {boxes.count()} boxes: opens in {opening:.0f} ms, a key in {typing:.0f} ms"


def _practice(page: Page) -> str:
    app = create_app()
    server = listen(app, 0)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    times = {
        topic: _milliseconds(partial(page.goto, f"{address}/new?topic={topic}"))
        for address in [f"http://{server.host}:{server.port}"]
        for topic in app.course.topics
    }
    server.shutdown()
    slowest = max(times, key=times.__getitem__)
    return (
        f"a new practice problem, loaded: {median(times.values()):.0f} ms for the median type, "
        f"{times[slowest]:.0f} ms for the slowest, {slowest}"
    )


def in_chromium(work: Path) -> Iterator[str]:
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        yield from (_sheet(page, work, copies) for copies in (1, 10))
        yield _practice(page)
