"""A decision counts for the work that the marker saw, and for no other."""

import shutil

import numpy as np
import pytest
from PIL import Image

from generator import grade
from tests.course import read_csv, run, write_csv
from tests.review.test_decisions import ANN, BO, Marker
from tests.scanning.classroom import Classroom

LONG = ["student", "blank", "answer"]


def result(room, student, *answers):
    grade = room.grade(*(answers or [room.scans]))[student]
    return grade["status"], grade["score"]


def page_ids(marker, file):
    return [one.page.id for one in marker.desk.scans()[0].pile.pages if file in one.page.file]


def rescanned(page):
    """Askew, paler and speckled."""
    turned = np.asarray(Image.fromarray(page).rotate(1.5, Image.BICUBIC, True, fillcolor=255))
    noise = np.random.default_rng(1).normal(0, 4, turned.shape)
    return (25 + 0.85 * turned + noise).clip(0, 255).astype(np.uint8)


def merge(room, decide_there, decide_here):
    ours, theirs = room.key_path.parent / "decisions.json", room.folder / "theirs.json"
    decide_there()
    shutil.move(ours, theirs)
    decide_here()
    assert run("review", room.key_path, "--merge", theirs) == 0


@pytest.fixture
def open_room(tmp_path, tmp_path_factory):
    return Classroom(tmp_path, tmp_path_factory, roster=False)


def test_a_page_that_turns_up_is_marked(room):
    *first, last = room.pages(ANN)
    room.scan(room.save("first.tif", first))
    marker = Marker(room)
    for topic in next(iter(marker.desk.queue().missing.values())):
        marker.decide(*topic, answer="-")
    assert result(room, ANN) == ("graded", "2")
    room.scan(room.save("last.png", [last]))
    assert result(room, ANN) == ("graded", "3")
    assert "Nothing has been decided" in marker.see("/decided")


def test_a_reading_does_not_outlive_its_picture(open_room):
    room, right = open_room, open_room.right("A")
    room.save("in/first.tif", room.pages("A", id="2356"))
    room.scan(room.folder / "in")
    marker = Marker(room)
    marker.decide("blank", "2356", "2a", answer=right["2a"])
    room.save("in/second.tif", room.pages("A", room.answers("A") | {"2a": "75"}, id="2356"))
    room.scan(room.folder / "in")
    assert "copy=1" in marker.see("/boxes")
    assert marker.client.get("/box.png?student=2356&blank=2a&copy=1").status_code == 200
    marker.decide("blank", "2356", "2a", answer=right["2a"])
    for number, page in enumerate(page_ids(marker, "first"), 1):
        marker.decide("page", page, student="777", code="A", page=str(number))
    assert (result(room, "777"), result(room, "2356")[0]) == (("graded", "3"), "incomplete")
    assert "has changed" in marker.see("/boxes")


def test_two_right_papers_with_one_id_are_not_taken_for_one(open_room):
    papers = [page for _ in range(2) for page in open_room.pages("A", id="2356")]
    open_room.scan(open_room.save("all.tif", papers))
    assert Marker(open_room).see("/pages").count("A different copy") == len(papers)


@pytest.mark.parametrize(("version", "id"), [("B", "2356"), ("A", "02356")])
def test_one_id_on_two_versions_or_but_for_a_zero_is_noticed(open_room, version, id):
    room = open_room
    room.save("in/first.tif", room.pages("A", id="2356"))
    room.save("in/second.tif", room.pages(version, id=id))
    assert {row["status"] for row in room.scan(room.folder / "in").values()} == {"check"}
    marker = Marker(room)
    assert marker.see("/pages").count("has the same id") == len(room.page_list)
    for number, page in enumerate(page_ids(marker, "second"), 1):
        marker.decide("page", page, student="777", code=version, page=str(number))
    assert {page["status"] for page in room.page_list} == {"read"}
    assert result(room, "2356") == ("graded", "3")


def test_a_page_under_a_misread_id_can_be_moved(open_room):
    room = open_room
    room.scan(room.save("all.tif", room.pages("A", id="2356")[:-1] + room.pages("A", id="42")[-1:]))
    marker = Marker(room)
    for view in ("/pages", "/student?student=42"):
        assert 'href="/pages?student=42"' in marker.see(view)
    assert marker.see("/pages?student=42").count("Place it") == 1
    marker.decide("page", page_ids(marker, "all.tif")[-1], student="2356", code="A", page="3")
    assert result(room, "2356") == ("graded", "3")


def test_a_second_scan_of_the_same_paper_needs_no_click(room):
    pages = room.pages(ANN, room.answers(ANN) | {"3a": "No line"})
    room.scan(room.save("first.tif", pages))
    marker = Marker(room)
    marker.decide("blank", ANN, "3a", points="2")
    room.scan(room.save("again.tif", map(rescanned, pages)))
    assert {page["status"] for page in room.page_list} == {"doubled"}
    assert "Nothing is left to decide" in marker.see("/")
    assert result(room, ANN) == ("graded", "5")


@pytest.mark.parametrize("essay", ["No line", ""])
def test_an_extra_sheet_is_marked_with_its_essay(room, essay):
    pages = room.pages(ANN, room.answers(ANN) | {"3a": essay})
    extra = room.pages(BO, {"3a": "will do"})[room.box(BO, "3a").page - 1]
    extra[:400] = extra[-400:] = 255  # which leaves no code
    room.scan(room.save("all.tif", [*pages, extra]))
    marker = Marker(room)
    marker.decide("blank", ANN, "3a", points="1")
    page = page_ids(marker, "all.tif")[-1]
    assert marker.decide("page", page, student=ANN, page="9z").status_code == 400
    marker.decide("page", page, student=ANN, page="3a")
    assert result(room, ANN) == ("incomplete", "3")
    assert f'src="/page/{page}.jpg"' in marker.see("/written")
    marker.decide("blank", ANN, "3a", points="2")
    assert result(room, ANN) == ("graded", "5")
    assert "Extra sheet for 3a" in marker.see("/decided")
    assert run("grade", room.key_path, room.scans, "--format", "md") == 0
    feedback = min(room.out.glob("grades/feedback/*.md")).read_text("utf-8")
    assert "![Your extra sheet." in feedback


def test_an_unmatched_page_is_placed_only_under_pages(open_room):
    open_room.scan(
        open_room.save("all.tif", open_room.pages("A", id="2356") + open_room.pages("B"))
    )
    marker = Marker(open_room)
    assert "Nothing is held" in marker.see("/held") and "unmatched" in marker.see("/pages")


def test_an_owner_does_not_pass_to_the_row_that_takes_its_place(open_room):
    room, right = open_room, open_room.right("A") | {"3a": "-"}
    code = room.sheets["A"]["code"]
    good, bad = ["", code, *right.values()], ["", code, *["75"] * len(right)]
    header, other = ["student", "code", *right], ["1", *good[1:]]
    path = write_csv(room.folder / "form.csv", [header, good, bad, other])
    marker = Marker(room, path)
    queue = marker.desk.queue()
    marker.decide(*queue.topic_of(queue.notes[0]), student="777")
    assert result(room, "777", path) == ("graded", "3")
    write_csv(path, [header, bad, good, other])
    assert "777" not in room.grade(path)
    assert marker.see("/held").count("Whose it is") == 2


def test_points_wait_when_the_essay_changes_even_behind_an_open_page(room):
    def hand_in(essay):
        answers = room.right(ANN) | {"3a": essay}
        return write_csv(room.folder / "a.csv", [LONG, *([ANN, *one] for one in answers.items())])

    marker = Marker(room, path := hand_in("No line will do."))
    (seen,) = marker.desk.queue().grounds.of(("blank", ANN, "3a"))
    assert f'data-on="{seen}"' in marker.see("/written")
    hand_in("Two lines will.")
    marker.decide("blank", ANN, "3a", points="2", on=seen)
    assert result(room, ANN, path) == ("incomplete", "3")
    hand_in("No line will do.")
    assert result(room, ANN, path) == ("graded", "5")


@pytest.mark.parametrize(("theirs", "status"), [("-1,83", "graded"), ("-1.88", "incomplete")])
def test_a_settled_box_waits_only_if_markers_really_differ(room, theirs, status):
    room.scan(room.save("all.tif", room.pages(ANN)))
    marker = Marker(room)
    merge(
        room,
        lambda: marker.decide("blank", ANN, "2a", answer=theirs),
        lambda: marker.decide("blank", ANN, "2a", answer="-1.83"),
    )
    assert result(room, ANN) == (status, "2.8333")  # one of six steps is not earned


def test_a_student_is_held_while_markers_differ_on_their_time(room):
    rows = [[who, *one] for who in (ANN, BO) for one in (room.right(who) | {"3a": "-"}).items()]
    marker = Marker(room, path := write_csv(room.folder / "a.csv", [LONG, *rows]))
    merge(
        room,
        lambda: marker.decide("extension", ANN, due="2027-03-01T09:00"),
        lambda: marker.decide("extension", ANN, due="2027-03-05T09:00"),
    )
    assert [result(room, who, path)[0] for who in (ANN, BO)] == ["review", "graded"]


def test_markers_who_ignore_a_copy_each_lose_neither(room, capsys):
    room.save("in/right.tif", room.pages(ANN))
    room.save("in/wrong.png", room.pages(ANN, room.answers(ANN) | {"2a": "75"})[:1])
    room.scan(room.folder / "in")
    marker = Marker(room)
    right, wrong = (page_ids(marker, name)[0] for name in ("right.tif", "wrong.png"))
    merge(room, lambda: marker.decide("page", right), lambda: marker.decide("page", wrong))
    assert "Markers differ on 1" in capsys.readouterr().out
    assert marker.see("/pages").count("Ignore this copy") == 2
    assert result(room, ANN)[0] == "incomplete"
    marker.decide("page", wrong)
    assert result(room, ANN) == ("graded", "3")


def test_a_copy_of_the_folder_leaves_the_original_alone(room):
    room.scan(room.save("all.tif", [*room.pages(ANN), np.eye(900, 600, dtype=np.uint8) * 255]))
    assert run("grade", room.key_path, room.scans, "--feedback", "none", "--format", "md") == 0
    before, original = room.page_list, room.scans
    room.out = shutil.copytree(room.out, room.folder / "second/exam")
    room.key_path = room.out / "instructor/key.json"
    marker = Marker(room)
    assert len(marker.desk.scans()) == 1
    marker.decide("page", page_ids(marker, "all.tif")[-1])
    assert read_csv(room.out / "scans/pages.csv")[-1]["status"] == "ignored"
    assert read_csv(original / "pages.csv") == before


def test_a_time_is_not_lent_to_a_later_hand_in(room):
    answers = room.right(ANN) | {"3a": "-"}
    header, first = ["time", "student", *answers], ["some day", ANN, *answers.values()]
    room.override("due = 2027-03-01 12:00:00")
    marker = Marker(room, path := write_csv(room.folder / "form.csv", [header, first]))
    assert result(room, ANN, path)[0] == "review"
    marker.decide("received", ANN, time="2027-03-01T09:00")
    assert result(room, ANN, path) == ("graded", "3")
    write_csv(path, [header, ["2027-03-15 09:00", *first[1:]]])
    assert result(room, ANN, path)[0] == "late"


def test_equal_points_keep_both_comments(room):
    marker = Marker(room, write_csv(room.folder / "a.csv", [LONG, [ANN, "3a", "No line"]]))
    merge(
        room,
        lambda: marker.decide("blank", ANN, "3a", points="1,5", reason="Say why."),
        lambda: marker.decide("blank", ANN, "3a", points="1.5", reason="Draw it."),
    )
    marker.desk.merge([room.folder / "theirs.json"])
    assert marker.desk.decisions().values["blank", ANN, "3a"]["reason"] == "Draw it. Say why."


def test_a_page_that_was_not_handed_in_leaves_nothing_to_review(room):
    room.scan(room.save("two.tif", room.pages(ANN)[:2]))
    marker, scanned = Marker(room), room.key_path.parents[1] / "scans"
    assert grade(room.key_path, scanned, feedback="none").reviews
    for topics in marker.desk.queue().missing.values():
        for topic in topics:
            marker.decide(*topic, answer="-")
    assert not [
        one for one in grade(room.key_path, scanned, feedback="none").reviews if "page" in one.cause
    ]
