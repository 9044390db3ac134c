"""Marks, follow-through and diagnosis. CLASS=1000 measures them on a larger class."""

import math
import os
from fractions import Fraction
from functools import cache
from random import Random
from statistics import mean

import pytest

from generator.exercises.registry import Registry
from generator.grading.marking import mark_exercise
from generator.grading.marks import Status
from tests.exercises.test_contract import dealer_for
from tests.grading.students import STUDENTS

CLASS = int(os.environ.get("CLASS", "25"))
REGISTRY = Registry()


def dealer(name, convention=None, **options):
    return dealer_for(name, options, convention)


@cache
def benchmark_class(name):
    source = dealer(name, **{"epochs": 3} if name == "perceptron-trace" else {})
    return [source.deal(Random(seed)) for seed in range(CLASS)]


def fixed_exercise(name, **problem):
    return dealer(name, problem=problem).deal(Random(0))


def points(exercise, *answers):
    return mark_exercise(
        exercise, dict(zip((b.id for b in exercise.blanks), answers, strict=True))
    ).points


ADALINE = {
    "inputs": [[2, 3]],
    "targets": [1],
    "weights": ["0.5", "-0.3"],
    "bias": "0.1",
    "rate": "0.1",
}


@pytest.mark.parametrize("name", STUDENTS)
def test_one_slip_costs_that_step_alone(name):
    student, rng = STUDENTS[name][0], Random(0)
    for exercise in benchmark_class(name):
        assert mark_exercise(exercise, student(exercise.record())).points == 1
        slip = rng.randrange(len(exercise.blanks))
        marked = mark_exercise(exercise, student(exercise.record(), slip=slip))
        (group,) = (group for group in marked.groups if any(m is marked.marks[slip] for m in group))
        assert marked.points == 1 - marked.worth(group)
        assert marked.diagnosis.first_wrong is marked.marks[slip]


def test_rows_that_update_carry_most_of_a_trace():
    exercise = benchmark_class("perceptron-trace")[0]
    key = {blank.id: blank.expected for blank in exercise.blanks}
    updating = {id_: text for id_, text in key.items() if key[f"{id_[:-1]}c"] != "0"}
    assert mark_exercise(exercise, updating).points == Fraction(4, 5)


def start_values(record):
    problem = record["problem"]
    start = {f"w{j}": w for j, w in enumerate(problem["weights"], 1)} | {"b": problem["bias"]}
    return {b["id"]: start.get(b["step"].split("_")[0], "0") for b in record["blanks"]}


@pytest.mark.parametrize(
    ("farm", "limit"),
    [
        pytest.param(lambda record: {b["id"]: "0" for b in record["blanks"]}, 0.2, id="zeros"),
        pytest.param(lambda record: {b["id"]: "1" for b in record["blanks"]}, 0.2, id="ones"),
        pytest.param(start_values, 0.2, id="start"),
        pytest.param(lambda r: STUDENTS[r["type"]][0](r, "never-updates"), 0.3, id="never"),
    ],
)
def test_follow_through_cannot_be_farmed(farm, limit):
    exercises = [exercise for name in STUDENTS for exercise in benchmark_class(name)]
    average = mean(mark_exercise(one, farm(one.record())).points for one in exercises)
    print(f"average {float(average):.3f}")
    assert average <= limit


@pytest.mark.parametrize("name", STUDENTS)
def test_the_true_mistake_is_named(name):
    student, mistakes = STUDENTS[name]
    hits = [
        mistake in mark_exercise(exercise, student(exercise.record(), mistake)).diagnosis.mistakes
        for exercise in benchmark_class(name)
        for mistake in mistakes
    ]
    print(f"named {sum(hits)} of {len(hits)}")
    assert mean(hits) >= 0.95


def test_a_plain_slip_gets_no_name_and_two_fits_get_both():
    exercise = fixed_exercise("adaline-step", **ADALINE)
    assert mark_exercise(exercise, {"1a": "0.9"}).diagnosis.mistakes == ()
    # With a rate of 0.5, leaving it out and doubling the gradient give the same weight.
    exercise = fixed_exercise("adaline-step", **ADALINE | {"rate": "0.5"})
    named = mark_exercise(exercise, {"1d": "2.1"}).diagnosis.mistakes
    assert set(named) == {"rate-left-out", "loss-factor"}


def test_retyping_the_question_earns_nothing():
    exercise = fixed_exercise("adaline-step", **ADALINE)
    assert mark_exercise(exercise, {"1a": "0.5*2 - 0.3*3 + 0.1"}).points == 0
    assert mark_exercise(exercise, {"1a": "z = 0.5*2 - 0.3*3 + 0.1 = 0,2"}).points == Fraction(
        1, 11
    )
    exercise = fixed_exercise("activation-derivative", activation="tanh", scale=2, point="0.5")
    assert points(exercise, "d/dz tanh(2z)", "", "tanh(1)", "") == 0
    assert points(exercise, "2/cosh(2z)^2", "1", f"{math.tanh(1):.3f}", "0.840") == 1


def test_a_wrong_formula_is_followed_through():
    exercise = fixed_exercise("activation-derivative", activation="tanh", scale=2, point="0.5")
    marked = mark_exercise(exercise, {"1a": "1 - tanh(2z)^2", "1d": f"{1 - math.tanh(1) ** 2:.3f}"})
    assert [mark.status for mark in marked.marks] == ["wrong", "empty", "empty", "follows"]
    assert marked.diagnosis.mistakes == ("inner-factor-dropped",)


TABLE = [[0, 0], [0, 1], [1, 0], [1, 1]]


@pytest.mark.parametrize(
    ("answer", "status"),
    [
        ("(1, 1, -1.5)", Status.RIGHT),
        ("10 20 -30", Status.RIGHT),
        ("b = -2.5, w2 = 2, w1 = 1", Status.RIGHT),
        ("b = -2; w = (1, 1)", Status.RIGHT),
        ("w=(1,1), b=-1.5", Status.RIGHT),
        ("b=-1.5, w=(1,1)", Status.RIGHT),
        ("[1,1];-2", Status.RIGHT),
        ("b=-1,5; w1=0,9; w2=0,9", Status.RIGHT),
        ("w₂ = 1 and w₁ = 1 and b = −2", Status.RIGHT),
        ("b = 1, w1 = 1, w2 = -2", Status.WRONG),
        ("(1, 2, -1)", Status.WRONG),
        ("(1, 1)", Status.WRONG),
        ("w1 = 1, w2 = 1, θ = 2", Status.RIGHT),
    ],
)
def test_any_weights_that_work_are_right(answer, status):
    exercise = fixed_exercise("design-gate", inputs=TABLE, targets=[0, 0, 0, 1])
    assert mark_exercise(exercise, {"1a": answer}).marks[0].status is status


@pytest.mark.parametrize(
    ("rows", "right"),
    [
        ("rows 1, 2 and 3", True),
        ("3,2,1", True),
        ("1-3", True),
        ("1, 2", False),
        ("1, 2, 3, 4", False),
        ("1, 1, 2, 3", False),
    ],
)
def test_a_smallest_set_of_contradicting_rows(rows, right):
    inputs = [[0, 0], [1, 1], [2, 2], [0, 3]]
    exercise = fixed_exercise("separability", inputs=inputs, targets=[0, 1, 0, 1])
    marks = mark_exercise(exercise, {"1b": "-b <= w2 + w1", "1e": "No.", "1f": rows}).marks
    assert [mark.status is Status.RIGHT for mark in marks] == [
        False,
        True,
        False,
        False,
        True,
        right,
    ]


def test_a_boundary_may_have_any_scale():
    exercise = fixed_exercise("decision-boundary", weights=[3, 4], bias=-6, point=[1, 2])
    assert points(exercise, "x2 = 1.5 - 0.75 x1", "5", "1", "5", "1") == 1


@pytest.mark.parametrize(
    ("answer", "status"),
    [
        *((text, Status.RIGHT) for text in ("b", "(B)", "Option B", "xor.", "B) XOR")),
        *((text, Status.WRONG) for text in ("A", "and")),
        *((text, Status.UNDECIDED) for text in ("B) or A)", "B. A.", "A, B", "B) AND", "C", "2")),
    ],
)
def test_a_choice_is_one_option(answer, status):
    options = [["AND", "No."], ["XOR", "Yes."]]
    exercise = fixed_exercise("concept", question="Which?", options=options, right=2)
    assert mark_exercise(exercise, {"1a": answer}).marks[0].status is status


def test_other_letters_wait_for_a_person_but_an_extra_one_is_wrong():
    exercise = fixed_exercise("activation-derivative", activation="tanh", scale=2, point="0.5")
    marks = mark_exercise(exercise, {"1a": "2(1 - tanh(q)^2)", "1b": "q < 2"}).marks
    assert [mark.status for mark in marks[:2]] == [Status.UNDECIDED] * 2
    assert "depend on q" in str(marks[0].answer.reason)
    assert mark_exercise(exercise, {"1a": "2q(1 - tanh(2z)^2)"}).marks[0].status is Status.WRONG


def test_a_threshold_that_moves_like_a_bias_is_named():
    problem = {name: value for name, value in ADALINE.items() if name != "bias"}
    exercise = fixed_exercise("adaline-step", **problem, threshold="-0.1")
    marked = mark_exercise(exercise, {"1d": "0.66", "1e": "-0.06", "1f": "-0.02"})
    assert marked.diagnosis.mistakes == ("threshold-moved-as-bias",)


def test_a_minus_that_a_spreadsheet_wrote_as_brackets_waits():
    marks = mark_exercise(
        fixed_exercise("adaline-step", **ADALINE), {"1d": "(0.66)", "1e": "(0.06)"}
    ).marks
    assert [mark.status for mark in marks[3:5]] == [Status.RIGHT, Status.UNDECIDED]


def test_a_constant_for_a_formula_and_its_value_shows_no_work():
    exercise = fixed_exercise("activation-derivative", activation="tanh", scale=2, point="0.5")
    assert points(exercise, "7", "", "", "7") == 0


TRACE = {"inputs": [[1, 0], [1, 1]], "targets": [1, 0], "weights": [2, 3], "bias": 1, "rate": 1}


@pytest.mark.parametrize(
    ("answers", "statuses"),
    [
        ("3 1 0 - - - 6 1 -1 1 2 0", "rrrrrr rrrrrr"),
        ('3 1 0 " 〃 same 6 1 -1 1 2 0', "rrrrrr rrrrrr"),
        ("3 1 0 - - - 6 1 -1 - 2 0", "rrrrrr rrrwrr"),  # w1 does change
        ("- - - - - - - - - - - -", "eeeeee eeeeee"),
        ("9 - - - - - - - - - - -", "weeeee eeewww"),
    ],
)
def test_a_dash_or_a_ditto_says_that_a_weight_is_unchanged(answers, statuses):
    exercise = fixed_exercise("perceptron-trace", **TRACE, epochs=1)
    marked = mark_exercise(
        exercise, dict(zip((b.id for b in exercise.blanks), answers.split(), strict=True))
    )
    assert " ".join("".join(m.status[0] for m in group) for group in marked.groups) == statuses


def test_a_tie_that_floats_miss_costs_nothing():
    problem = {"inputs": [[1, 1]], "targets": [1], "weights": ["-0.1", "-0.2"], "bias": "0.3"}
    exercise = fixed_exercise("perceptron-step", **problem, rate="0.1")
    net = -0.1 - 0.2 + 0.3
    assert net < 0
    assert points(exercise, *map(repr, (net, 0, 1, -0.1 + 0.1, -0.2 + 0.1, 0.3 + 0.1))) == 1
    assert points(exercise, "0", "0", "1", "0", "-0.1", "0.4") < 1


@pytest.mark.parametrize(
    ("typed", "sentence"),
    [
        ({"1a": "-0.2"}, "The sign of $z$ was reversed."),
        ({"1a": "1.1"}, "The term $w_{2} x_{2}$ was left out of $z$."),
        ({"1c": "0.23"}, "A digit of $J$ is wrong or out of place."),
        ({"1d": "0.34"}, r"The term $\alpha e x_{1}$ in new $w_{1}$ was given the wrong sign."),
        (
            {"1d": "0.66", "1e": "-0.06", "1f": "0.18", "1g": "1"},
            "An old value of $w_{1}$ was used for new $z$.",
        ),
    ],
)
def test_a_one_off_slip_is_named_in_the_feedback(typed, sentence):
    marked = mark_exercise(fixed_exercise("adaline-step", **ADALINE), typed)
    found = marked.diagnosis
    assert sentence in [
        str(slip.sentence(found.first_wrong.answer.blank.label)) for slip in found.slips
    ]


def test_rounding_reaches_only_so_far():
    """σ(0.4) is 0.5987, and 1/(1 + 0.670) is 0.5988: no rounding to three places gives 0.602."""
    exercise = fixed_exercise(
        "logistic-step", inputs=[[2]], targets=[1], weights=["0.1"], bias="0.2", rate=1
    )
    statuses = [
        mark_exercise(exercise, {"1b": text}).marks[1].status for text in ("0.599", "0.602")
    ]
    assert statuses == [Status.RIGHT, Status.WRONG]


def test_two_plain_slips_cost_their_own_steps():
    """The signs of z = 0.2 and then of e = 1.2 are lost, and all the rest follows."""
    exercise = fixed_exercise("adaline-step", **ADALINE)
    typed = ["-0.2", "-1.2", "0.72", "0.26", "-0.66", "-0.02", "-1.48", "3.0752"]
    assert points(exercise, *typed) == Fraction(9, 11)


def test_a_made_up_zero_and_a_copied_given_earn_nothing():
    given, steps = {"w": 7, "g": "1.5", "d": "0.2"}, {"total": "g + d*w", "new": "w - total/10"}
    exercise = dealer("formulas", given=given, steps=steps).deal(Random(0))
    assert [points(exercise, "0", "7"), points(exercise, "-2.9", "7.29")] == [0, Fraction(1, 2)]


def test_an_empty_box_gets_no_leeway_for_rounding():
    exercise = dealer("backprop-step", decimals=2).deal(Random(0))
    typed = {blank.id: blank.expected for blank in exercise.blanks[:8]}
    assert {mark.status for mark in mark_exercise(exercise, typed).marks[8:]} == {Status.EMPTY}
