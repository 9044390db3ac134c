"""From the sheets' PDFs, through simulated scanners, to the gradebook."""

import shutil
import subprocess
import sys
import time
import zipfile
from functools import partial

import numpy as np
import pikepdf
import pillow_heif
import pytest
from PIL import Image

from generator.scanning import run as scanning
from generator.scanning import sources
from generator.scanning.pictures import clippings
from handwriting import papers
from tests.course import run
from tests.scanning.classroom import Classroom

ANN, BO = "00001", "00002"
pillow_heif.register_heif_opener()


def assert_read(rows, student, written):
    """Nothing settled is misread, and most is settled."""
    settled = {
        b: rows[student, b]["answer"] for b in written if rows[student, b]["status"] == "read"
    }
    assert settled.items() <= written.items()
    assert len(settled) >= 0.8 * len(written)


@pytest.mark.parametrize(
    ("ending", "device", "options"),
    [
        ("pdf", partial(papers.scanned, dpi=150), {}),
        ("png", partial(papers.scanned, shrunk=0.9), {}),
        ("tif", lambda *given: papers.dithered(*given) > 0, {"compression": "group4"}),
        ("png", lambda *given: papers.scanned(*given) > 128, {}),
        ("jpg", papers.photographed, {}),
    ],
)
def test_scanners_and_phones(room, ending, device, options):
    for n, page in enumerate(reversed(room.pages(ANN))):
        room.save(f"in/{n}.{ending}", [device(page, room.random)], **options)
    assert_read(room.scan(room.folder / "in"), ANN, room.answers(ANN))


def test_heic_transparency_and_sixteen_bits_load_alike(tmp_path):
    grey = np.tile(np.arange(0, 256, 4, dtype=np.uint8), (64, 1))
    clear = np.dstack([np.zeros_like(grey), 255 - grey])
    for name, array in {"a.heic": grey, "b.png": clear, "c.tif": grey.astype("u2") * 257}.items():
        Image.fromarray(array).save(tmp_path / name)
    found = sources.find_pages([tmp_path], tmp_path)
    assert [abs(sources.load(one) - grey.astype(int)).mean() < 4 for one in found] == [True] * 3


def test_a_pdf_written_on_with_a_tablet(room):
    box, height = room.box(ANN, "4a"), room.layout(ANN).height
    x, y = box.x + 10, height - box.y - 5
    with pikepdf.open(room.pdf(ANN)) as pdf:
        seven = [[x, y, x + 10, y, x + 4, y - 15]]
        ink = pikepdf.Dictionary(
            Subtype=pikepdf.Name.Ink, Rect=[x, y - 15, x + 10, y], InkList=seven, C=[0, 0, 1], F=4
        )
        pdf.pages[box.page - 1].Annots = [pdf.make_indirect(ink)]
        pdf.save(room.folder / "tablet.pdf")
    assert room.scan(room.folder / "tablet.pdf")[ANN, "4a"]["answer"] == "7"


def test_a_missing_page_is_no_zero_and_can_be_added(room):
    *rest, last = room.pages(ANN)
    first = room.save("first.tif", rest)
    before = first.read_bytes()
    room.scan(first)
    missing = [(p["student"], p["sheet_page"]) for p in room.page_list if p["status"] == "missing"]
    assert missing == [(ANN, str(len(rest) + 1))]
    grades = room.grade(room.scans)
    assert (grades[ANN]["status"], grades[BO]["status"]) == ("incomplete", "no submission")
    assert float(grades[ANN]["unmarked"]) > 0

    with zipfile.ZipFile(room.folder / "more.zip", "w") as archive:
        archive.write(room.save("last.png", [last]), "../late/last.png")
    rows = room.scan(room.folder / "more.zip")
    assert_read(rows, ANN, room.answers(ANN))
    grade = room.grade(room.scans)[ANN]
    assert float(grade["score"]) + float(grade["unmarked"] or 0) == pytest.approx(3)
    assert first.read_bytes() == before
    assert clippings(room.scans)[ANN]["4a"].png().startswith(b"\x89PNG")


def test_bad_pages_are_listed_and_stop_nothing(room, tmp_path_factory, monkeypatch, capsys):
    monkeypatch.setattr(sources, "MOST_PIXELS", 10_000_000)
    page, other = room.pages(ANN)[0], room.pages(ANN, {"2a": "77"})[0]
    torn = page.copy()
    torn[:400] = torn[-400:] = 255
    foreign = Classroom(tmp_path_factory.mktemp("other"), tmp_path_factory, roster=False)
    white = np.full((900, 600), 250, np.uint8)
    room.save("in/all.tif", [page, white, foreign.pages("A", {})[0], torn, other])
    room.save("in/huge.png", [np.ones((4000, 4000), bool)])
    (room.folder / "in/cut.pdf").write_bytes(room.pdf(BO).read_bytes()[:2000])
    (room.folder / "in/notes.txt").write_text("Room 4")
    (room.folder / "in/some.zip").write_text("")
    rows = room.scan(room.folder / "in")
    listed = [(p["file"].rpartition("/")[2], p["page"], p["status"]) for p in room.page_list]
    assert [one for one in listed if one[0]] == [
        ("all.tif", "1", "doubled"),
        ("all.tif", "2", "blank"),
        ("all.tif", "3", "foreign"),
        ("all.tif", "4", "unreadable"),
        ("all.tif", "5", "doubled"),
        ("cut.pdf", "", "unreadable"),
        ("huge.png", "1", "unreadable"),
        ("notes.txt", "", "unreadable"),
        ("some.zip", "", "unreadable"),
    ]
    assert rows[ANN, "2a"]["status"] == "check"
    assert "all.tif, page 3: foreign" in capsys.readouterr().out


def test_a_page_whose_boxes_have_moved_is_refused(room):
    page = room.pages(ANN)[0]
    page[400:-400] = np.roll(page[400:-400], 70, axis=0)
    assert room.scan(room.save("moved.png", [page])) == {}
    assert room.page_list[0]["status"] == "unreadable"


def test_a_page_with_one_code_torn_off_is_read(room):
    pages = room.pages(ANN)
    for page in pages:
        page[-400:, :600] = 255
    path = room.save("torn.tif", [papers.scanned(page, room.random) for page in pages])
    assert_read(room.scan(path), ANN, room.answers(ANN))


def test_with_no_roster_pages_go_by_the_written_id(tmp_path, tmp_path_factory):
    room = Classroom(tmp_path, tmp_path_factory, roster=False)
    rows = room.scan(room.save("all.tif", [*room.pages("A", id="2356"), room.pages("A")[0]]))
    assert_read(rows, "2356", room.answers("A"))
    assert [p["status"] for p in room.page_list if p["status"] != "read"] == ["unmatched"]
    assert {row["status"] for (student, _), row in rows.items() if not student} == {"check"}


def test_an_id_that_slips_on_one_page_makes_no_new_student(tmp_path, tmp_path_factory):
    room = Classroom(tmp_path, tmp_path_factory, roster=False)
    pages = room.pages("A", id="2356")[:-1] + room.pages("A", id="2336")[-1:]
    assert {student for student, _ in room.scan(room.save("all.tif", pages))} == {"2356", ""}
    assert "2356 lacks this page" in room.page_list[len(pages) - 1]["cause"]


def test_an_id_that_is_written_differently_on_each_page_goes_to_a_person(
    tmp_path, tmp_path_factory
):
    room = Classroom(tmp_path, tmp_path_factory, roster=False)
    pages = [room.pages("A", id="2356")[0], room.pages("A", id="2335")[1]]
    assert {student for student, _ in room.scan(room.save("two.tif", pages))} == {""}


def test_another_keys_folder_is_left_alone(room, tmp_path_factory):
    before = room.scan(room.save("ann.png", room.pages(ANN)[:1]))
    other = Classroom(tmp_path_factory.mktemp("other"), tmp_path_factory, roster=False)
    assert run("scan", other.key_path, other.pdf("A"), "--out", room.scans) == 2
    assert run("review", other.key_path, room.scans) == 2
    assert room.readings == before


def test_a_killed_run_is_finished_by_the_next(room):
    path = room.save("all.tif", room.pages(ANN) + room.pages(BO))
    whole = room.scan(path)
    shutil.rmtree(room.scans)
    command = [sys.executable, "-m", "generator", "scan", room.key_path, path]
    with subprocess.Popen(command) as process:
        while not list(room.scans.glob("pages/*.json")):
            assert process.poll() is None
            time.sleep(0.005)
        process.kill()
    assert process.returncode == -9
    assert room.scan(path) == whole


def test_without_the_extra_it_says_how_to_install_it(room, monkeypatch, capsys):
    monkeypatch.setattr(scanning, "find_spec", lambda name: None)
    assert run("scan", room.key_path, room.pdf(ANN)) == 2
    assert "neuron-workbook[scan]" in capsys.readouterr().err


def test_a_large_print_sheet_is_read(room):
    assert room.build("--large-print", ANN, format="pdf") == 0
    assert room.box(ANN, "4a").height > 1.5 * room.box(BO, "4a").height
    path = room.save("large.tif", [papers.scanned(page, room.random) for page in room.pages(ANN)])
    assert_read(room.scan(path), ANN, room.answers(ANN))
