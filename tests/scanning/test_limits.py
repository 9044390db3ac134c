"""Each stated limit from just below and just above, and pages that would never finish."""

import os
import struct
import zipfile
from functools import partial

import pikepdf
import pytest
from PIL import Image

from generator import InputError
from generator.files import archives
from generator.scanning import isolation, sources
from generator.scanning.run import TOO_HARD


def many_pages(path, count):
    """A TIFF whose pages are all one white pixel."""
    tags = {256: 1, 257: 1, 258: 8, 262: 1, 273: 8, 278: 1, 279: 1}
    page = struct.pack("<H", len(tags)) + b"".join(
        struct.pack("<HHII", tag, 4, 1, value) for tag, value in tags.items()
    )
    starts = [10 + n * (len(page) + 4) for n in range(1, count)]
    pages = b"".join(page + struct.pack("<I", start) for start in [*starts, 0])
    path.write_bytes(b"II*\0" + struct.pack("<I", 10) + b"\xff\xff" + pages)
    return path


def faults(path):
    found = []
    for source in sources.find_pages([path], path.parent):
        try:
            sources.load(source)
            found.append("")
        except InputError as error:
            found.append(str(error))
    return found


@pytest.mark.parametrize("rows", [10_000, 10_001])
@pytest.mark.parametrize("ending", ["tif", "pdf"])
def test_pixels_in_a_picture(tmp_path, rows, ending):
    Image.new("1", (11_000, rows), 1).save(path := tmp_path / f"a.{ending}", compression="group4")
    (fault,) = faults(path)
    assert fault == "" if rows == 10_000 else "over 110 million pixels" in fault


def test_pages_in_a_run(tmp_path, monkeypatch):
    monkeypatch.setattr(sources, "MOST_PAGES", 200)
    assert len(sources.find_pages([many_pages(tmp_path / "a.tif", 200)], tmp_path)) == 200
    for count in (201, 200_000):
        with pytest.raises(InputError, match="at most 200 pages"):
            sources.find_pages([many_pages(tmp_path / "a.tif", count)], tmp_path)


@pytest.mark.parametrize(
    ("module", "limit", "files"),
    [(archives, "MAX_MEMBERS", 0), (archives, "MAX_UNPACKED_BYTES", 3),
     (sources, "MOST_ZIPPED_BYTES", 1)],
)  # fmt: skip
def test_zips(tmp_path, monkeypatch, module, limit, files):
    page = many_pages(tmp_path / "page.tif", 1)
    with zipfile.ZipFile(path := tmp_path / "a.zip", "w") as archive:
        for name in "abc":
            archive.write(page, f"{name}.tif")
    needed = files * page.stat().st_size or 3
    monkeypatch.setattr(module, limit, needed)
    assert faults(path) == [""] * 3
    monkeypatch.setattr(module, limit, needed - 1)
    assert "over the limit" in faults(path)[-1]


@pytest.mark.parametrize("size", [(1, 1), (1, 60_000), (60_000, 2), (7, 9)])
def test_pictures_of_no_sensible_shape(room, size):
    Image.new("L", size, 128).save(path := room.folder / "a.png")
    assert room.scan(path) == {}


def crash_on_b(job):
    return os._exit(1) if job == "b" else job.upper()


def test_a_job_that_crashes_is_lost_alone():
    assert list(isolation.isolated(crash_on_b, "abc", "no {}".format)) == ["A", "no b", "C"]


def test_a_page_that_draws_without_end_is_lost_alone(room, monkeypatch):
    pdf = pikepdf.open(room.pdf("00001"))
    drawing = partial(pdf.make_stream, Subtype=pikepdf.Name.Form, BBox=[0, 0, 99, 99])
    form = drawing(b"0 0 9 9 re f")
    for _ in range(12):  # each draws the one before it ten times
        form = drawing(b"/F Do " * 10, Resources=pikepdf.Dictionary(XObject={"/F": form}))
    del pdf.pages[1:]
    page = pdf.add_blank_page()
    page.add_resource(form, pikepdf.Name.XObject, pikepdf.Name.F)
    page.contents_add(b"/F Do")
    pdf.save(path := room.folder / "endless.pdf")
    monkeypatch.setattr(isolation, "MOST_SECONDS", 15)
    monkeypatch.setattr(isolation, "MOST_BYTES", 10**9)
    room.scan(path)
    listed = [(page["status"], page["cause"]) for page in room.page_list if page["file"]]
    assert listed == [("read", ""), ("unreadable", TOO_HARD)]
