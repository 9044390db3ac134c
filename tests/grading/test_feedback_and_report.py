"""What a student and an instructor read after grading."""

import re
from fractions import Fraction
from io import BytesIO
from random import Random
from types import SimpleNamespace

import pytest
from PIL import Image
from scipy import stats

from generator.documents import typeset
from generator.grading import analysis
from generator.grading.attempts import mark_attempts
from generator.grading.feedback import draft_feedback
from generator.grading.scoring import Grade, Policy, Score
from generator.grading.submission import Submission
from generator.sheets.key import Context, Sheet, read_key
from tests.course import Course, write_csv
from tests.grading.students import adaline

SHEET = """
[[exercise]]
type = "concept"
chapters = ["xor"]
[[exercise]]
type = "adaline-step"
points = 11
[[exercise]]
type = "neuron-output"
[[exercise]]
type = "written"
question = "Why?"
"""


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("class"), SHEET)
    rows = [[f"{n:05}", f"Sample {n}", "Early" if n <= 6 else "Late"] for n in range(1, 13)]
    write_csv(course.roster, [["id", "name", "section"], *rows])
    assert course.build("--seed", "2", "--variants", "3") == 0
    return course


def feedback(course, typed, format="md", scans=None, marks_only=False, **more):
    key = read_key(course.key_path)
    submission = Submission(key.sheets[0], key.sheets[0], typed, is_timed=True, **more)
    context, policy = Context.of(key, course.key_path), Policy({}, frozenset(), False)
    (work,) = mark_attempts(context, policy, submission)
    files = typeset(draft_feedback(context, policy, [format], marks_only, "a", work, scans or {}))
    return files if scans else re.sub(r"[\\`*]", "", files["feedback/a.md"].decode())


def test_a_loss_is_told_by_its_quantity_with_the_cause_and_the_cost(course):
    sheet, right = course.sheets["00001"], course.right("00001")
    typed = right | adaline(sheet["exercises"][1], "bias-not-updated") | {"4a": "One.\nTwo."}
    text = feedback(course, typed)
    assert "For Sample 1 (00001)" in text and "Exercise 2: 9 of 11" in text
    (loss,) = re.findall(r"^- .*cost.*", text, re.MULTILINE)
    assert re.match(rf"- new \$b\$: You wrote .*it should be \${right['2f']}\$", loss)
    assert "bias was not updated" in loss and loss.endswith("This cost 2 points.")
    assert "2f" not in text and "One.<br>Two." in text
    kept_back = feedback(course, typed, marks_only=True)
    assert not re.search("wrong|should be|Solution", kept_back)


def test_points_by_hand_leave_the_rest_of_an_exercise_explained(course):
    typed = course.right("00001") | {"2h": "777"}
    text = feedback(course, typed, given={"2a": (Fraction(1, 2), "Untidy.")})
    assert "Exercise 2: 9.5 of 11" in text and "gave 0.5 of 1 for $z$" in text
    assert "Untidy." in text and "You wrote $777$" in text
    assert "–" not in feedback(course, {}, given={"2": (Fraction(3), "")}).split("Exercise 3")[0]


def test_a_late_penalty_is_stated(course):
    text = feedback(course, course.right("00001"), days_late=2, penalty=Fraction(1, 5))
    assert "Your score: 10.4 of 14" in text and "2.6 were taken off for being 2 days late" in text


@pytest.mark.parametrize("format", ["md", "tex", "pdf", "html"])
def test_handwriting_is_shown_in_every_format(course, format):
    file = BytesIO()
    Image.new("L", (90, 40), 128).save(file, "PNG")
    clipping = SimpleNamespace(width=90, height=40, png=file.getvalue)
    scans = dict.fromkeys(["1a", "2a", "3.1a", "4a"], clipping)
    files = feedback(course, course.right("00001"), format, scans)
    content = files[f"feedback/a.{format}"]
    if format == "pdf":
        assert b"/Image" in content
    elif format == "html":
        assert content.count(b"<img") == 4
    else:
        assert len(files) == 5 and all(name[9:].encode() in content for name in list(files)[:4])


def test_the_report_says_what_to_teach_and_compares_groups(course):
    rows = [["student", "blank", "answer"]]
    for id, sheet in course.sheets.items():
        typed = course.right(id)
        if sheet["section"] == "Late":
            typed |= adaline(sheet["exercises"][1], "rate-left-out")
        rows += [[id, *pair] for pair in typed.items()]
    course.grade(write_csv(course.folder / "answers.csv", rows))
    text = re.sub(r"[\\`*]", "", (course.out / "grades/report.md").read_text(encoding="utf-8"))
    assert re.search(r"6 of 12 students made the same mistake \(exercise 2\). The rate", text)
    assert "rate-left-out" not in text
    questions = {sheet["exercises"][0]["problem"]["question"] for sheet in course.sheets.values()}
    assert len(re.findall(r"\| 0\sof\s\d+ \|", text)) == len(questions) > 1
    versions, sections = text.split("Versions")[1].split("Sections")
    assert "could well be chance" in versions and "more than chance" in sections


def test_the_statistics_agree_with_scipy():
    rng, one = Random(1), Fraction(1)
    table = [[Fraction(rng.randint(0, 8), 8) for _ in range(3)] for _ in range(40)]
    grades = [
        Grade(Sheet(student="", section="AB"[n % 2]), "graded", [Score(p, one, 0) for p in row])
        for n, row in enumerate(table)
    ]
    first, rest = [float(row[0]) for row in table], [float(sum(row[1:])) for row in table]
    found = analysis.difficulty(grades, 0)
    assert found.separation == pytest.approx(stats.pearsonr(first, rest).statistic)
    totals = [float(sum(row)) for row in table]
    chance = analysis.compare(grades, lambda grade: grade.student.section).chance
    assert chance == pytest.approx(stats.ttest_ind(totals[::2], totals[1::2]).pvalue, abs=0.06)
