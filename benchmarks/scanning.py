"""Time `scan` and `review` on a class that fills in the sample exam with drawn digits."""

import json
import threading
import time
from collections.abc import Iterator
from functools import partial
from http.client import HTTPConnection
from io import BytesIO
from pathlib import Path
from statistics import median

import numpy as np
import pikepdf
from PIL import Image

from benchmarks.commands import roster
from benchmarks.timing import Cost, import_sympy, in_units, ours
from generator.local_page import listen
from generator.review.app import create_app
from generator.review.desk import Desk
from generator.scanning.run import scan
from handwriting import measure, papers, unipen
from handwriting.drawn import drawn

PAGES_EACH = 5  # of the sample exam, at least
DECISIONS = 60  # that are timed
PEN_SIGNS = {"-": (0.6, 0), ".": (0.03, 0.03), ",": (-0.1, 0.3), "/": (-0.5, 1.2)}  # right and down


def pen(random: np.random.Generator) -> papers.Pen:
    line = np.linspace(-0.5, 0.5, 60)[:, None]
    signs = {sign: [line * way + (0, 0.45 * (sign in ".,"))] for sign, way in PEN_SIGNS.items()}
    writer = drawn(random, each=1) | signs
    return unipen.pen_of(writer, [writer], random)


def prepared(work: Path, pages: int) -> tuple[Path, Path]:
    """A key, and one PDF of that many grey pages at 200 dpi, as an office scanner makes."""
    ours("new", work / "exam.toml", "--like", "exam")
    students = roster(work, -(-pages // PAGES_EACH))
    ours("build", work / "exam.toml", "--roster", students, "--out", work / "class",
         "--format=pdf", "--seed=1")  # fmt: skip
    key = work / "class/instructor/key.json"
    pens = [pen(np.random.default_rng(0))]
    measure.simulate(key, pens, work / "papers", {"grey": papers.scanned})
    pdf = pikepdf.new()
    for path in sorted((work / "papers").iterdir())[:pages]:
        width, height = Image.open(BytesIO(jpeg := path.read_bytes())).size
        image = pdf.make_stream(
            jpeg,
            Subtype=pikepdf.Name.Image,
            Filter=pikepdf.Name.DCTDecode,
            ColorSpace=pikepdf.Name.DeviceGray,
            BitsPerComponent=8,
            Width=width,
            Height=height,
        )
        page = pdf.add_blank_page(page_size=(width * 72 / 200, height * 72 / 200))
        page.add_resource(image, pikepdf.Name.XObject, pikepdf.Name.Scan)
        page.contents_add(f"{width * 72 / 200} 0 0 {height * 72 / 200} 0 0 cm /Scan Do".encode())
    if len(pdf.pages) < pages:
        raise SystemExit(f"The sample exam no longer has {PAGES_EACH} pages.")
    pdf.save(work / "scans.pdf")
    return key, work / "scans.pdf"


def from_python(key: Path, pdf: Path, out: Path) -> Cost:
    start = time.perf_counter()
    scan(key, [pdf], out)
    return Cost(time.perf_counter() - start, 0, 0)


def deciding(key: Path) -> str:
    """Over loopback, once all but the last of the doubtful boxes have been decided."""
    desk = Desk(key)
    server = listen(create_app(desk), 0)
    threading.Thread(target=server.serve_forever, daemon=True).start()

    def milliseconds(path: str, changes: object = None) -> float:
        start, connection = time.perf_counter(), HTTPConnection(server.host, server.port)
        body, headers = changes and json.dumps(changes), {"Content-Type": "application/json"}
        connection.request("POST" if changes else "GET", path, body, headers)
        with connection.getresponse() as reply:
            if reply.status != 200 or not reply.read():
                raise RuntimeError(f"{path} gave the status {reply.status}")
        return 1000 * (time.perf_counter() - start)

    def decide(topic: object, **fields: str) -> float:
        return milliseconds("/decide", [{"topic": topic, "fields": fields}])

    queue = desk.queue()
    doubtful = [topic for topic, item in queue.items.items() if item.cause and item.is_short]
    grid = median(milliseconds("/boxes") for _ in range(5))
    earlier = {topic: {"answer": "", "on": queue.grounds.of(topic)[0]} for topic in doubtful}
    desk.decide(dict(list(earlier.items())[DECISIONS:]))
    box = median(decide(topic, answer="-") for topic in doubtful[:DECISIONS])
    pages = [one for one in desk.scans()[0].pile.pages if one.slot][:3]
    page = median(
        decide(("page", one.page.id), student=one.slot.student, page=str(one.slot.page))
        + milliseconds("/pages")
        for one in pages
    )
    server.shutdown()
    return (
        f"{len(doubtful)} doubtful boxes: the grid {grid:.0f} ms, a decision on one {box:.0f} ms, "
        f"placing a page and seeing the rest {page:.0f} ms"
    )


def scanning(work: Path, sizes: tuple[int, ...] = (200, 2000)) -> Iterator[str]:
    for pages in sizes:
        (folder := work / str(pages)).mkdir()
        key, pdf = prepared(folder, pages)
        cost = in_units(import_sympy, partial(ours, "scan", key, pdf))
        yield (
            f"scan {pages} pages: each {cost.elapsed / pages:.2f} imports elapsed, "
            f"{cost.cpu / pages:.2f} in CPU; {cost.megabytes:.0f} MB"
        )
        cost = in_units(import_sympy, partial(from_python, key, pdf, folder / "again"))
        yield f"scan {pages} pages, from Python: each {cost.elapsed / pages:.2f} imports elapsed"
        yield f"review {pages} pages, {deciding(key)}"
