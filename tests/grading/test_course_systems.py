"""The round trip through Moodle and Canvas. The layouts are those that Moodle 4.5 gave."""

import os
import zipfile
from io import BytesIO
from random import Random

import pikepdf
import pytest

from generator import grade
from generator.errors import InputError
from generator.files import archives
from generator.files.archives import write_zip
from generator.grading.collecting import collect
from generator.grading.overrides import Overrides
from generator.sheets.hand_out import hand_out
from generator.sheets.key import read_key
from tests.course import SHORT, Course, read_csv, run, write_csv

ANN, BO, TWIN = "1", "2", "3"
ROSTER = [
    ["Student", "ID", "SIS User ID", "SIS Login ID"],
    ["O'Example, Ann", "5101", ANN, "ann@example.edu"],
    ["Sample, Bo", "5102", BO, "bo@example.edu"],
    ["Sample, Bo", "5103", TWIN, "bo2@example.edu"],
]
ENGLISH = (
    "Identifier,Full name,Email address,Status,Grade,Maximum grade,Grade can be changed,"
    "Last modified (submission),Online text,Last modified (grade),Feedback comments",
    *("Participant ", "100.00", "Saturday, 27 February 2027, 10:34 AM"),
    "Tuesday, 2 March 2027, 9:00 AM",
)
GERMAN = (
    "ID,Vollständiger Name,E-Mail-Adresse,Status,Bewertung,Bestwertung,Kann geändert werden,"
    "Zuletzt geändert (Abgabe),Texteingabe,Zuletzt geändert (Bewertung),Kommentar",
    *("Teilnehmer/in", "100,00", "Samstag, 27. Februar 2027, 10:34"),
    "Dienstag, 2. März 2027, 09:00",
)


@pytest.fixture
def course(tmp_path):
    course = Course(tmp_path, "due = 2027-03-01 17:00:00\n" + SHORT)
    write_csv(course.roster, ROSTER)
    course.build("--seed", 1)
    return course


def saved(course, student, time="2027-02-01T09:00:00"):
    code = course.sheets[student]["code"]
    rows = (f'{student},{code},{time},{q},"{a}"' for q, a in course.right(student).items())
    return "\n".join(["student,code,time,blank,answer", *rows]).encode()


def typed(course, student):
    lines = "".join(f"<p>{q}:&nbsp;<b>{a}</b></p>" for q, a in course.right(student).items())
    return f"<!DOCTYPE html><html><body><h1>Week 1: Bo</h1>{lines}</body></html>".encode()


def zipped(course, files):
    (course.folder / "submissions.zip").write_bytes(write_zip(files.items()))
    return course.folder / "submissions.zip"


def worksheet(course, language=ENGLISH):
    header, word, maximum, on_time, late = language
    people = [
        (7, "Ann O'Example", "ann@example.edu", late),
        (1, "Bo Sample", "bo@example.edu", on_time),
        (2, "Bo Sample", "bo2@example.edu", "-"),
    ]
    rows = [
        [
            f"{word}{number}",
            name,
            email,
            "Submitted",
            "",
            maximum,
            "Yes",
            time,
            "1a: 2",
            "-",
            "See 2a",
        ]
        for number, name, email, time in people
    ]
    return write_csv(course.folder / "worksheet.csv", [header.split(","), *rows])


def outcomes(grades):
    return [(row["score"], row["status"]) for row in grades.values()]


def members(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


@pytest.mark.parametrize(("language", "slash"), [(ENGLISH, "/"), (GERMAN, "_")])
def test_moodles_own_identities_and_times(course, language, slash):
    files = {
        f"Ann OExample_7_assignsubmission_file{slash}week 2.csv": saved(course, ANN),
        f"Ann OExample_7_assignsubmission_file{slash}working.jpg": b"\xff\xd8",
        f"Bo Sample_1_assignsubmission_onlinetext{slash}onlinetext.html": typed(course, BO),
    }
    downloads, out = (zipped(course, files), worksheet(course, language)), course.out / "grades"
    grades = course.grade(*downloads)
    assert outcomes(grades) == [("", "late"), ("3", "graded"), ("", "no submission")]
    assert grades[ANN]["late score"] == "3"
    course.override("late = { per_day = 0.25, days = 2 }")
    assert course.grade(*downloads, feedback="full")[ANN]["penalty"] == "0.75"
    filled, headings = read_csv(out / "moodle-worksheet.csv"), language[0].split(",")
    assert list(filled[0]) == [headings[n] for n in (0, 1, 4, 9)]
    found = {row[headings[0]]: row[headings[4]] for row in filled}
    assert found == {f"{language[1]}7": "75", f"{language[1]}1": "100"}
    assert members(out / "moodle-feedback.zip") == {
        f"{folder}_assignsubmission_file/feedback.md": (out / f"feedback/{stem}.md").read_bytes()
        for folder, stem in (("Ann OExample_7", "1-Ann-O-Example"), ("Bo Sample_1", "2-Bo-Sample"))
    }


def test_without_the_worksheet_namesakes_wait(course):
    files = {"Bo Sample_1_assignsubmission_onlinetext/onlinetext.html": typed(course, BO)}
    assert [s for _, s in outcomes(course.grade(zipped(course, files)))][1:] == ["review"] * 2


def test_a_classmates_file_in_ones_own_folder_holds_both(course):
    files = {"Bo Sample_1_assignsubmission_file/a.csv": saved(course, ANN)}
    grades = course.grade(zipped(course, files), worksheet(course))
    assert [status for _, status in outcomes(grades)] == ["review", "review", "no submission"]
    assert read_csv(course.out / "grades/moodle-worksheet.csv") == []


def test_two_accounts_for_one_student_are_named_as_the_cause_of_waiting(course):
    files = {
        "Ann OExample_7_assignsubmission_file/a.csv": saved(course, ANN),
        "Ann OExample_8_assignsubmission_file/scan.pdf": b"%PDF",
    }
    assert course.grade(zipped(course, files))[ANN]["status"] == "review"
    assert any("do not pair off" in row["cause"] for row in course.reviews)


def test_canvas_user_ids_and_its_late_marker(course):
    files = {
        "oexampleann_LATE_5101_901_a.csv": saved(course, ANN),
        "samplebo_5102_text.html": typed(course, BO),
        "samplebo_5103_903_mine.zip": write_zip(
            [("a.csv", saved(course, TWIN, "2027-04-01T09:00"))]
        ),
    }
    path, out = zipped(course, files), course.out / "grades"
    grades = course.grade(path, feedback="full", format="pdf")
    assert outcomes(grades) == [("", "late"), ("3", "graded"), ("3", "graded")]
    assert list(members(out / "canvas-feedback.zip")) == [
        "oexampleann_LATE_5101_901_feedback.pdf",
        "samplebo_5103_903_feedback.pdf",
    ]
    listed = read_csv(out / "mail-merge.csv")
    pages = [len(pikepdf.open(BytesIO((out / row["file"]).read_bytes())).pages) for row in listed]
    with pikepdf.open(out / "all-feedback.pdf") as joined:
        assert len(listed) == 3 and len(joined.pages) == sum(n + n % 2 for n in pages)
    course.override("late = { per_day = 0.1, days = 2 }")
    assert course.grade(path)[ANN]["status"] == "review"
    assert not (out / "canvas-feedback.zip").exists()
    course.override(
        "late = { per_day = 0.1, days = 2 }\n[[received]]\nstudent = 1\ntime = 2027-03-02"
    )
    assert course.grade(path)[ANN]["score"] == "2.4"


def test_canvas_gets_its_own_column_and_maximum_back(course):
    def gradebook(path, *columns):
        headings, maxima = zip(*columns, strict=True)
        points = ["    Points Possible", "", "", "", *maxima]
        return write_csv(path, [[*ROSTER[0], *headings], points, *ROSTER[1:]])

    def column(*more):
        graded = grade(course.key_path, [path, *more], feedback="none")
        rows = read_csv(graded.folder / "canvas.csv")
        heading = list(rows[0])[-1]
        return heading, [row[heading] for row in rows], " ".join(graded.notes)

    path = zipped(course, {"samplebo_5102_text.html": typed(course, BO)})
    title = read_key(course.key_path).heading.title
    assert column()[:2] == (title, ["3", "3"]) and "a new column" in column()[2]
    gradebook(course.roster, (f"{title} 2 (87)", "5.00"), (f"{title.upper()} (88)", "20.00"))
    course.build()
    assert column()[:2] == (f"{title.upper()} (88)", ["20", "20"]) and "scaled" in column()[2]
    newer = gradebook(course.folder / "newer.csv", (f"{title} (99)", "7,50"))
    assert column(newer)[:2] == (f"{title} (99)", ["7.5", "7.5"])


def test_a_date_in_a_files_name_is_no_canvas_account(course):
    path = course.folder / "answers_2027_03_01.csv"
    path.write_bytes(saved(course, ANN, "2027-04-01T09:00") + b"\n" + saved(course, BO))
    assert outcomes(course.grade(path))[:2] == [("", "late"), ("3", "graded")]


def test_a_paper_exam_goes_back_through_the_worksheet_rounded(course):
    course.edit("due =", "round_to = 5\ndue =")
    course.build()
    path = write_csv(course.folder / "m.csv", [["student", "1 points", "2 points"], [TWIN, 1, 1]])
    course.grade(worksheet(course), "--marks", path)
    (row,) = read_csv(course.out / "grades/moodle-worksheet.csv")
    assert (row["Identifier"], row["Grade"]) == ("Participant 2", "65")


def test_the_zip_that_hands_out_sheets(course):
    course.build(format="pdf")
    path, notes = hand_out(course.key_path, worksheet(course))
    sheets = course.files()
    assert not notes and members(path) == {
        "Ann O Example_7_assignsubmission_file/sheet.pdf": sheets["1-Ann-O-Example.pdf"],
        "Bo Sample_1_assignsubmission_file/sheet.pdf": sheets["2-Bo-Sample.pdf"],
        "Bo Sample_2_assignsubmission_file/sheet.pdf": sheets["3-Bo-Sample.pdf"],
    }


def test_a_labs_data_goes_out_with_the_sheet(tmp_path):
    course = Course(tmp_path, SHORT + '\n[[exercise]]\ntype = "lab"\nrows = 20\nepochs = 1')
    write_csv(course.roster, ROSTER)
    course.build(format="html")
    sent = members(hand_out(course.key_path, worksheet(course))[0])
    data = course.files()["3-Bo-Sample-exercise-3.csv"]
    assert sent["Bo Sample_2_assignsubmission_file/sheet-exercise-3.csv"] == data
    listed = read_csv(course.out / "instructor/mail-merge.csv")
    assert len(sent) == 6 and (course.out / listed[2]["data file 1"]).read_bytes() == data


def test_zips_are_read_within_limits_and_nothing_is_unpacked(course, capsys, monkeypatch):
    files = {
        "../../Ann OExample_7_assignsubmission_file/../a.csv": saved(course, ANN),
        "samplebo_5102_902_big.csv": b"0" * 21_000_000,
    }
    path, before = zipped(course, files), set(course.folder.parent.rglob("a.csv"))
    assert outcomes(course.grade(path))[:2] == [("3", "graded"), ("", "review")]
    assert "over the limit of 20 MB" in course.reviews[0]["cause"]
    assert set(course.folder.parent.rglob("a.csv")) == before
    monkeypatch.setattr(archives, "MAX_MEMBERS", 1)
    assert run("grade", course.key_path, path) == 2
    path.write_bytes(path.read_bytes()[:99])
    assert run("grade", course.key_path, path) == 2
    errors = capsys.readouterr().err
    assert "limit of 1 files" in errors and "not a whole zip" in errors


def test_damaged_downloads_are_read_or_refused(course):
    files = {
        "Ann OExample_7_assignsubmission_file/a.zip": write_zip([("a.csv", saved(course, ANN))]),
        "Bo Sample_1_assignsubmission_onlinetext/onlinetext.html": typed(course, BO),
    }
    paths, key, rng = (
        [zipped(course, files), worksheet(course)],
        read_key(course.key_path),
        Random(0),
    )
    refused = 0
    for path in paths * int(os.environ.get("FUZZ", "60")):
        whole = path.read_bytes()
        content = bytearray(whole)
        for at in rng.choices(range(len(whole)), k=rng.randint(1, 3)):
            content[at : at + 1] = rng.choice([b"", b",", b"-", b"0", b"\n", rng.randbytes(1)])
        path.write_bytes(content)
        try:
            collect(key, paths, Overrides(), path)
        except InputError as error:
            refused += 1
            assert str(course.folder) in str(error)
        path.write_bytes(whole)
    assert refused


def test_only_changed_feedback_is_made_again(course, monkeypatch):
    from generator.grading import run as grading

    drafted, draft = [], grading.draft_feedback
    monkeypatch.setattr(
        grading, "draft_feedback", lambda *a, **k: drafted.append(a[-3]) or draft(*a, **k)
    )
    path = zipped(course, {f"{who}.csv": saved(course, who) for who in (ANN, BO, TWIN)})
    course.grade(path, feedback="full")
    first = course.files("grades/feedback")
    course.override('[[mark]]\nstudent = 2\nquestion = 1\npoints = 0\nreason = "Oral"')
    (course.out / "grades/feedback/3-Bo-Sample.md").unlink()
    course.grade(path, feedback="full")
    assert drafted[3:] == ["2-Bo-Sample", "3-Bo-Sample"]
    changed = dict(course.files("grades/feedback").items() - first.items())
    assert list(changed) == ["2-Bo-Sample.md"] and b"Oral" in changed["2-Bo-Sample.md"]
    course.grade(path, feedback="marks")
    assert len(drafted) == 8


MARK_ANN = '[[mark]]\nstudent = 1\nquestion = 1\npoints = 0\nreason = "Oral"'


def test_a_refused_run_changes_no_feedback(course):
    path = zipped(course, {f"{who}.csv": saved(course, who) for who in (ANN, BO)})
    course.grade(path, feedback="full")
    first = course.files("grades/feedback")
    course.override(MARK_ANN)
    (course.out / "grades/canvas.csv").write_text("my own")
    with pytest.raises(InputError, match=r"canvas\.csv"):
        grade(course.key_path, path, formats=["md"], feedback="full")
    assert course.files("grades/feedback") == first


def test_annotated_feedback_is_kept_and_holds_up_no_marks(course):
    path = zipped(course, {f"{who}.csv": saved(course, who) for who in (ANN, BO)})
    course.grade(path, feedback="full")
    own, marks = (
        course.out / "grades/feedback" / min(course.files("grades/feedback")),
        course.out / "grades/grades.csv",
    )
    own.write_text("Well done")
    before = marks.read_bytes()
    course.override(MARK_ANN)
    with pytest.raises(InputError, match=own.name):
        grade(course.key_path, path, formats=["md"], feedback="full")
    assert own.read_text() == "Well done" and marks.read_bytes() != before
    assert not (course.out / "grades/mail-merge.csv").exists()


def test_grading_without_feedback_keeps_only_what_still_holds(course):
    path = zipped(course, {f"{who}.csv": saved(course, who) for who in (ANN, BO)})
    course.grade(path, feedback="full")
    first, merge = course.files("grades/feedback"), course.out / "grades/mail-merge.csv"
    course.grade(path, feedback="none")
    assert course.files("grades/feedback") == first and merge.exists()
    course.override(MARK_ANN)
    (course.out / "grades/grades.csv").unlink()  # so that no change can be seen
    course.grade(path, feedback="none")
    assert list(course.files("grades/feedback")) == ["2-Bo-Sample.md"] and not merge.exists()


def test_a_report_in_another_format_is_removed(course):
    path = zipped(course, {f"{ANN}.csv": saved(course, ANN)})
    for format in ("md", "html"):
        grade(course.key_path, path, formats=[format])
    assert [one.name for one in (course.out / "grades").rglob("report*")] == ["report.html"]
