"""What is read in a box, and who has to look at it."""

import cv2
import numpy as np
import pypdfium2
import pytest

from generator.scanning.pictures import clippings
from generator.scanning.reader import MODEL, spellings
from generator.scanning.records import NEAR, Reading, read_pages
from generator.scanning.strikes import STRUCK, allow_slashed_zeros, is_struck
from generator.scanning.trust import REPEATED, settle
from handwriting import papers
from tests.scanning.classroom import pen

ANN = "00001"
PIXELS = papers.DPI / 72


def pixels(box, across, down):
    return round((box.x + across * box.width) * PIXELS), round((box.y + down * box.height) * PIXELS)


def stroke(pages, box, *points, grey=30):
    line = np.array([pixels(box, *point) for point in points])
    cv2.polylines(pages[box.page - 1], [line], False, grey, 4)


def put(pages, box, text, left, top, height):
    ink = pen(text)
    area = (box.x + left, box.y + top, height * ink.shape[1] / ink.shape[0], height)
    papers.press(pages[box.page - 1], ink, area, 0.9)


def test_the_model_is_small():
    assert MODEL.stat().st_size < 5_000_000


def test_the_chance_of_a_text_sums_every_way_to_spell_it():
    columns = np.zeros((3, 16))
    columns[:, 0], columns[:, 2] = 0.4, 0.6  # the gap, and "1"
    assert spellings(columns)[""] == pytest.approx(0.4**3)
    assert spellings(columns)["11"] == pytest.approx(0.6 * 0.4 * 0.6)
    assert spellings(columns)["1"] == pytest.approx(1 - 0.4**3 - 0.6 * 0.4 * 0.6)


def test_wrong_answers_are_read_as_written(room):
    written = {"4a": "-3.25", "4b": "7/8", "4c": "0,5", "4d": "146"}
    pages = room.pages(ANN, written)
    stacked = room.box(ANN, "2a")
    put(pages, stacked, "3", 16, 2.5, 8)
    stroke(pages, stacked, (13 / stacked.width, 0.5), (26 / stacked.width, 0.5))
    put(pages, stacked, "4", 16, 14.5, 8)
    rows = room.scan(room.save("ann.tif", pages))
    read = [rows[ANN, blank]["answer"] for blank in (*written, "2a")]
    assert read == ["-3.25", "7/8", "0.5", "146", "3/4"]
    assert (rows[ANN, "2b"]["answer"], rows[ANN, "2b"]["status"]) == ("", "read")


def test_the_key_decides_who_looks_and_never_the_text():
    def blank(expected):
        return {"kind": "number", "expected": expected, "decimals": None}

    doubtful = [Reading(text="-1.5", confidence=0.9, area=(0, 0, 1, 1), clear=NEAR)]
    assert settle(doubtful, blank("-1.5")) == ("-1.5", "")
    for expected in ("-7.5", "1.5", "-15", "42"):
        answer, reason = settle(doubtful, blank(expected))
        assert answer == "-1.5" and reason


def test_what_a_reader_should_not_settle_goes_to_a_person(room):
    right = room.right(ANN)
    pages = room.pages(ANN, {"1a": "A", "3a": "No line", "4a": right["4a"]})
    box = {blank: room.box(ANN, blank) for blank in right if blank != "1a"}
    papers.tick(pages[0], room.box(ANN, "1a", "B"), 0.9, room.random)
    stroke(pages, box["4a"], (0.02, 0.45), (0.98, 0.6), (0.02, 0.6))  # crossed out
    put(pages, box["4b"], "125", box["4b"].width - 16, 5, 14)  # running over
    stroke(pages, box["4c"], (0.5, 0.5), (0.51, 0.5))  # a dot
    put(pages, box["4d"], "x+y", 5, 5, 14)
    rows = room.scan(room.save("ann.tif", pages))
    doubtful = {blank for (_, blank), row in rows.items() if row["status"] == "check"}
    assert doubtful >= {"1a", "3a", "4a", "4b", "4c", "4d"}
    assert not any(blank.startswith("2") for blank in doubtful)


@pytest.mark.parametrize("black", [0.2, 0.08])
def test_faint_pencil_is_not_an_empty_box(room, black):
    pages, box = room.pages(ANN, {}), room.box(ANN, "4a")
    papers.write(pages[box.page - 1], box, pen("25"), black, room.random)
    rows = room.scan(room.save("ann.jpg", [papers.scanned(pages[box.page - 1], room.random)]))
    assert rows[ANN, "4a"]["answer"] == "25" or rows[ANN, "4a"]["status"] == "check"


def test_a_pale_minus_beside_dark_digits_is_read_and_shown_to_a_person(room):
    pages, greys = room.pages(ANN, {}), {"4a": 190, "4b": 210, "4c": 230}
    for blank, grey in greys.items():
        box = room.box(ANN, blank)
        put(pages, box, "2.5", 20, 6, 14)
        stroke(pages, box, (7 / box.width, 0.5), (15 / box.width, 0.5), grey=grey)
    rows = room.scan(room.save("ann.tif", pages))
    assert {(rows[ANN, b]["answer"], rows[ANN, b]["status"]) for b in greys} == {("-2.5", "check")}


@pytest.mark.parametrize(
    ("texts", "expected", "decimals"),
    [(["1.5"], "-1.5", None), (["-0.33"], "0.3333", 2), (["1", "1/2"], "(1, -0.5)", None)],
)
def test_the_keys_negative_is_not_settled_by_the_network_alone(texts, expected, decimals):
    readings = [Reading(text=text, area=(0, 0, 1, 1), clear=NEAR) for text in texts]
    kind = "vector" if texts[1:] else "number"
    answer, reason = settle(readings, {"kind": kind, "expected": expected, "decimals": decimals})
    assert answer.strip("()").split(", ") == texts and "sign" in reason


@pytest.mark.parametrize(
    ("grey", "right", "is_plain"), [(30, 15, True), (150, 15, False), (30, 27, False)]
)
def test_a_minus_is_plain_only_if_it_is_dark_and_stands_apart(room, grey, right, is_plain):
    pages, box = room.pages(ANN, {}), room.box(ANN, "4a")
    put(pages, box, "8", 20, 6, 14)
    stroke(pages, box, (7 / box.width, 0.5), (right / box.width, 0.5), grey=grey)
    room.scan(room.save("ann.png", [pages[box.page - 1]]))
    assert read_pages(room.scans)[0].blanks["4a"][0].has_plain_minus == is_plain


@pytest.mark.parametrize("has_pdf", [True, False])
def test_answers_outside_their_boxes_are_shown_to_a_person(room, has_pdf):
    pages, box = room.pages(ANN, {}), room.box(ANN, "4a")
    put(pages, box, "25", 8, box.height + 6, 13)
    essay = room.box(ANN, "3a")
    put(pages, essay, "No line", 8, essay.height + 60, 13)
    if not has_pdf:
        room.pdf(ANN).unlink()
    rows = room.scan(room.save("ann.tif", [papers.scanned(page, room.random) for page in pages]))
    assert rows[ANN, "3a"]["status"] == rows[ANN, "4a"]["status"] == "check"
    untouched = {rows[ANN, blank]["status"] for blank in ("1a", "2a")}
    assert untouched == {"read" if has_pdf else "check"}
    shown = clippings(room.scans)[ANN]["4a"]
    assert shown.y + shown.height > box.y + box.height + 19


def test_a_right_digit_with_another_beside_it_is_not_settled():
    def reason(text, clear):
        reading = Reading(text=text, area=(0, 0, 1, 1), clear=clear)
        return settle([reading], {"kind": "number", "expected": text, "decimals": None})[1]

    assert reason("0", 20) and reason("0.25", 4)  # a rewrite, and a minus outside the box
    assert not reason("0", NEAR) and not reason("0.25", 20)


@pytest.mark.parametrize(
    "change", ["none", "crossed out", "struck", "another ringed", "only ringed"]
)
def test_a_tick_that_was_taken_back_is_not_settled(room, change):
    ticked = room.right(ANN)["1a"]
    pages, box = room.pages(ANN, {}), room.box(ANN, "1a", ticked)
    if change == "only ringed":
        ticked = ""
    else:
        stroke(pages, box, (0.2, 0.5), (0.4, 0.8), (1.1, -0.1))
    if change == "crossed out":
        stroke(pages, box, (-0.2, -0.2), (1.2, 1.2))
        stroke(pages, box, (1.2, -0.2), (-0.2, 1.2))
    elif change == "struck":
        cv2.circle(pages[0], pixels(box, 0.5, 0.5), round(box.width / 2 * PIXELS), 30, cv2.FILLED)
        stroke(pages, box, (-0.3, 1.3), (1.3, -0.3), grey=140)
    elif "ringed" in change:
        other = room.box(ANN, "1a", "B" if ticked == "A" else "A")
        cv2.circle(pages[0], pixels(other, 2.1, 0.5), round(8 * PIXELS), 30, 4)
    row = room.scan(room.save("ann.png", pages[:1]))[ANN, "1a"]
    assert (row["answer"], row["status"]) == (ticked, "read" if change == "none" else "check")


def test_one_slanting_stroke_through_a_lone_digit_is_noticed():
    def struck(digit, *lines):
        ink = np.pad(cv2.resize(pen(digit), (20, 32), interpolation=cv2.INTER_AREA), 10)
        cv2.polylines(ink, [np.array(line) for line in lines], False, 255, 3)
        return is_struck(ink > 80)

    for digit in "023689":
        assert not struck(digit)
        assert struck(digit, [(3, 45), (37, 7)]) and struck(digit, [(3, 7), (37, 45)])


@pytest.mark.parametrize(("slashed", "plain", "asked"), [(4, 1, 0), (2, 0, 2), (3, 5, 3)])
def test_slashed_zeros_pass_only_as_a_habit(slashed, plain, asked):
    doubts = [STRUCK] * slashed + [""] * plain
    zeros = [Reading(text="0", doubt=doubt, area=(0, 0, 1, 1)) for doubt in doubts]
    allow_slashed_zeros(zeros)
    assert sum(bool(one.doubt) for one in zeros) == asked


def test_a_sheet_that_is_no_exam_says_that_only_the_boxes_are_marked(room):
    text = pypdfium2.PdfDocument(room.pdf(ANN))[0].get_textpage().get_text_bounded()
    assert "Only what is in the boxes is marked" in text


@pytest.mark.parametrize("device", [papers.scanned, papers.dithered, papers.photographed])
def test_an_empty_box_waits_if_anything_is_written_in_its_exercise(room, device):
    pages, box = room.pages(ANN, {"3a": "No line"}), room.box(ANN, "2a")
    lowest = max(b.y + b.height for b in room.layout(ANN).boxes if b.blank.startswith("2"))
    put(pages, box, "25", 60, lowest - box.y + NEAR + 6, 13)
    rows = room.scan(room.save("ann.tif", [device(page, room.random) for page in pages]))
    statuses = {n: {r["status"] for (_, b), r in rows.items() if b[0] == n} for n in "24"}
    assert statuses == {"2": {"check"}, "4": {"read"}}
    showing = [
        c for c in clippings(room.scans)[ANN].values() if c.y < lowest < c.y + c.height - NEAR
    ]
    assert len([one for one in showing if one.picture.name.endswith(f"-{box.page}.jpg")]) == 1


@pytest.mark.parametrize(
    ("text", "rivals", "is_settled"),
    [("7", {"9": 0.002}, True), ("7", {"1": 0.002}, False), ("7", {"1.0": 0.002}, False),
     ("7", {}, False), ("1", {"7": 0.4}, True), ("1", {"?": 0.4}, False)],
)  # fmt: skip
def test_what_else_it_may_be_decides_who_looks(text, rivals, is_settled):
    confidence = 1 - (sum(rivals.values()) or 0.002)
    reading = Reading(
        text=text, confidence=confidence, rivals=rivals, area=(0, 0, 1, 1), clear=NEAR
    )
    answer, reason = settle([reading], {"kind": "number", "expected": "1", "decimals": None})
    assert (answer, not reason) == (text, is_settled)


def test_a_slip_that_a_student_repeats_goes_to_a_person(room):
    right = room.answers(ANN)
    written = {b: text.replace("1", "3") for b, text in right.items() if text.count("1") == 1}
    rows = room.scan(room.save("ann.tif", room.pages(ANN, written)))
    assert len(written) >= 3 and {rows[ANN, blank]["status"] for blank in written} == {"check"}
    assert REPEATED in {rows[ANN, blank]["reason"] for blank in written}
