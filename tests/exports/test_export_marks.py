"""Right answers score full marks in both systems, and wrong ones do not. VARIANTS=50 runs long."""

import os
from copy import copy
from fractions import Fraction
from random import Random

import pytest

from derivations import PRESETS
from generator import export
from generator.authoring.students import Rounder
from generator.exercises.registry import Registry
from generator.grading.marking import mark_exercise
from generator.resources import SHIPPED
from tests.course import with_mistakes
from tests.exports import student
from tests.exports.student import Rounding, canvas_response, moodle_responses

VARIANTS = int(os.environ.get("VARIANTS", "2"))
REGISTRY = Registry()
TYPES = [name for name in REGISTRY.names if name != "written"]
VARIATIONS = [
    *((name, 'difficulty = "hard"') for name in TYPES),
    *((name, 'form = "choice"') for name in with_mistakes(2, as_choice=True)),
    *((name, 'form = "find-error"') for name in TYPES if REGISTRY[name].is_trace),
    *(("activation-derivative", f'activation = "{f}"') for f in ("relu", "leaky-relu", "elu")),
    ("adaline-step", 'decimals = 2\ninputs = 3\nrate = "1/30"'),
    *((name, "decimals = 1") for name in ("adaline-epoch", "backprop-step", "logistic-step")),
    ("derive-rule", 'rule = "perceptron"'),
    ("design-gate", "inputs = 2"),
    ("neuron-output", "truth_table = true"),
    ("perceptron-trace", 'rows = "epochs"'),
    ("perceptron-trace", 'rows = "result"'),
    ("separability", "truth_table = 2"),
    ("xor-network", 'task = "complete"'),
]
STYLES = [f'[convention]\npreset = "{name}"' for name in PRESETS] + [
    '[convention]\norder = "restart"\nsignal = "output"\nloss = "half-mean"',
    '[convention]\noutputs = [-1, 1]\nsignal = "net"\nloss = "mean"\nbias = "fixed"',
    '[convention]\ntie = "mistake"\nupdate = "label"\n[notation]\noffset = "threshold"',
]


def sheet(name, options=""):
    return f'[[exercise]]\ntype = "{name}"\n{options}\n'


def rounding_runs(exercise, count):
    """Round every blank, then random mixes of rounded and exact ones."""
    rng, blanks = Random(0), exercise.blanks
    for attempt in range(count if exercise.decimals else 1):
        work = Rounding(
            [blank for blank in blanks if not attempt or rng.random() < 0.6], exercise.kept
        )
        exercise.run_on(work)
        yield work.values


def check_moodle(exercise, question):
    right = exercise.run().values
    responses = moodle_responses(exercise, question, right)
    assert question.score(responses) == 1
    assert "exact fractions" not in question.text
    assert question.points == exercise.options.points
    for values in rounding_runs(exercise, 8):
        assert question.score(moodle_responses(exercise, question, values, rounded=True)) == 1
    for gap, response in zip(question.gaps, responses, strict=True):
        if gap.is_number:
            off = max(abs(float(response)) / 20, 0.1)
            wrong = [f"{float(response) + sign * off:f}" for sign in (-1, 1)]
        else:
            wrong = set(range(len(gap.alternatives))) - {response}
        assert not any(gap.match(one).percent for one in wrong)
    for mistake in filter(exercise.reveals, exercise.mistakes):
        made = moodle_responses(exercise, question, exercise.run(mistake).values, rounded=True)
        assert question.score(made) < 1, mistake
        assert any(one.feedback for gap in question.gaps for one in gap.alternatives)


def check_canvas(exercise, item):
    response = canvas_response(exercise, item, exercise.run().values)
    assert item.is_right(response)
    for values in rounding_runs(exercise, 8):
        assert item.is_right(canvas_response(exercise, item, values, rounded=True))
    if item.options:
        assert item.right == [response] and len(item.options) >= 3
    else:
        off = max(abs(float(response)) / 20, 0.1)
        assert not any(item.is_right(f"{float(response) + sign * off:f}") for sign in (-1, 1))
        for mistake in filter(exercise.reveals, exercise.mistakes):
            made = canvas_response(exercise, item, exercise.run(mistake).values, rounded=True)
            assert not item.is_right(made), mistake


def check(dealt):
    for exercise, question in dealt.in_moodle():
        if question.type != "essay":
            check_moodle(exercise, question)
    for exercise, item in dealt.in_canvas():
        if item.type != "essay_question":
            check_canvas(exercise, item)


@pytest.mark.parametrize("style", STYLES, ids=lambda style: style.split("\n")[1])
def test_every_type_under_every_convention(course, style):
    check(course(f"{style}\n{''.join(map(sheet, TYPES))}", VARIANTS // 2))


@pytest.mark.parametrize(("name", "options"), VARIATIONS)
def test_options_and_forms(course, name, options):
    check(course(sheet(name, options), VARIANTS))


@pytest.mark.parametrize("name", ["quiz", "homework", "exam"])
def test_ready_sheets(course, name):
    check(course((SHIPPED / "sheets" / f"{name}.toml").read_text(encoding="utf-8"), VARIANTS))


@pytest.mark.parametrize("name", ["mistake-bound", "backprop-step", "adaline-optimum"])
def test_what_grade_accepts_after_rounding_is_accepted(course, name):
    followed = 0
    for exercise, question in course(sheet(name), 6).in_moodle():
        for values in rounding_runs(exercise, 30):
            responses = moodle_responses(exercise, question, values, rounded=True)
            answers = {b.id: one for b, one in zip(exercise.blanks, responses, strict=True)}
            marked = mark_exercise(exercise, answers)
            followed += responses != moodle_responses(exercise, question, exercise.results, True)
            assert marked.points < 1 or question.score(responses) == 1
    assert followed or name == "adaline-optimum"


@pytest.mark.parametrize("name", ["backprop-step", "logistic-step", "mistake-bound"])
def test_rounding_values_that_have_no_box_is_accepted(course, name):
    for exercise, question in course(sheet(name), 4).in_moodle():
        for share in (1, 0.7, 0.4):
            working = copy(exercise)
            working.decimals = exercise.kept
            answers = Rounder(working, Random(0), share).answers()
            typed = [student.typed(Fraction(answers[b.id]), b.decimals) for b in exercise.blanks]
            assert question.score(typed) == 1


@pytest.mark.parametrize("system", ["moodle", "canvas"])
def test_all_variants_keep_more_places_or_none_and_the_instructor_is_told(course, system):
    loose = sheet("adaline-step", 'decimals = 2\ninputs = 3\nrate = "1/30"')
    dealt = course(loose + sheet("classifier-metrics"), 6)
    pairs = dealt.in_moodle() if system == "moodle" else dealt.in_canvas()
    assert {(one.number, one.decimals, one.kept) for one, _ in pairs} == {(1, 2, 5), (2, 3, 3)}
    (note,) = export(dealt.key, system).notes
    assert note.startswith("Exercise 1 tells students to keep 3 more")


def test_rounding_that_tips_a_tie_is_accepted_without_the_numbers_between(course):
    problem = """[exercise.problem]
inputs = [[1, 0], [2, 0]]
targets = [1, 1]
weights = [0, 0]
bias = -1
rate = "1/3"
"""
    ((exercise, question),) = course(
        sheet("perceptron-trace", f"epochs = 1\n{problem}")
    ).in_moodle()
    (rounded,) = rounding_runs(exercise, 1)
    assert exercise.work.values["z2"] == 0
    for values in (exercise.work.values, rounded):
        assert question.score(moodle_responses(exercise, question, values, rounded=True)) == 1
    assert rounded["out2"] != exercise.work.values["out2"]
    assert "Work with exact fractions" in question.text
    assert not any(gap.match("0.5").percent for gap in question.gaps)


def test_weights_keep_the_proportions_of_grade(course):
    source = "".join(
        map(sheet, ["perceptron-trace", "hebb-table", "separability", "adaline-optimum"])
    )
    for exercise, question in course(source, 1).in_moodle():
        right = moodle_responses(exercise, question, exercise.work.values)
        for group in {blank.group or blank.id for blank in exercise.blanks}:
            kept = [(blank.group or blank.id) == group for blank in exercise.blanks]
            answers = {
                b.id: b.expected if keep else "987"
                for b, keep in zip(exercise.blanks, kept, strict=True)
            }
            responses = [
                one if keep else "987" if gap.is_number else one - 1
                for one, keep, gap in zip(right, kept, question.gaps, strict=True)
            ]
            assert question.score(responses) == pytest.approx(
                mark_exercise(exercise, answers).points
            )


def test_a_known_mistake_is_named_at_its_first_wrong_gap(course):
    for exercise, question in course(sheet("adaline-step")).in_moodle():
        made = moodle_responses(exercise, question, exercise.run("rate-left-out").values)
        matches = [gap.match(one) for gap, one in zip(question.gaps, made, strict=True)]
        first = next(match for match in matches if not match.percent)
        assert r"The rate \( \alpha \) was left out" in first.feedback


@pytest.mark.parametrize(
    "name",
    ["adaline-step", "adaline-epoch", "derive-rule", "logistic-step", "perceptron-trace"],
)
def test_canvas_rejects_known_mistakes(course, name):
    for exercise, item in course(sheet(name), 10).in_canvas():
        for mistake in filter(exercise.reveals, exercise.mistakes):
            values = exercise.run(mistake).values
            assert not item.is_right(canvas_response(exercise, item, values, True)), mistake


@pytest.mark.parametrize("name", ["adaline-step", "adaline-optimum", "neuron-output"])
def test_a_slip_in_any_blank_changes_the_canvas_answer(course, name):
    for exercise, item in course(sheet(name)).in_canvas():
        for blank in exercise.blanks:
            slips = [{blank.step: exercise.answers[blank.step] + off} for off in (-7, 7)]
            runs = [exercise.run(written=slip).values | slip for slip in slips]
            # One slip may cancel out in a total by chance, but not two.
            assert not all(item.is_right(canvas_response(exercise, item, run)) for run in runs)


def test_the_options_do_not_tell_whether_the_classes_are_separable(course):
    verdicts = set()
    for exercise, question in course(sheet("separability"), 8).in_moodle():
        verdicts.add(str(exercise.answers["separable"]))
        texts = [student.words(one.text) for one in question.gaps[-1].alternatives]
        assert 2 * sum(text.startswith("rows") for text in texts) == len(texts)
    assert verdicts == {"yes", "no"}
