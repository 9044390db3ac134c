"""What every type promises the simulated students. CLASS=300 makes a long run of it."""

import os
from fractions import Fraction
from functools import cache
from random import Random
from statistics import mean

import pytest

from generator import solve
from generator.authoring.students import Careful, Misreader
from generator.authoring.trials import run_trials
from generator.grading.marking import mark_exercise
from tests.exercises.test_contract import REGISTRY, dealer_for

CLASS = int(os.environ.get("CLASS", "12"))
COMPUTED = [name for name in REGISTRY.names if name not in ("written", "concept")]


@cache
def outcome(name, size=CLASS, preset="default", **options):
    dealer = dealer_for(name, options, {"preset": preset})
    return run_trials([dealer.deal(Random(seed)) for seed in range(size)], Random(0))


@pytest.mark.parametrize("name", COMPUTED)
def test_right_work_gets_full_marks_however_it_is_rounded_or_written(name):
    small = max(3, CLASS // 4)
    hard = outcome(name, small, "negnevitsky", difficulty="hard")
    assert outcome(name).wronged + hard.wronged + outcome(name, small, decimals=2).wronged == []


@pytest.mark.parametrize("name", COMPUTED)
def test_one_slip_keeps_most_marks_and_no_work_earns_few(name):
    found = outcome(name)
    steps = len(dealer_for(name).deal_alone(Random(0)).blanks)
    assert (found.mean("slip") or 1) >= (0.7 if steps > 3 else 0.99 - 1 / steps)
    assert min(found.shares["slip"], default=1) > found.mean("fixed")
    assert max(found.mean("fixed"), found.mean("copy") or 0) <= 0.3


def test_a_mistake_that_a_problem_is_drawn_to_show_never_passes_for_rounding():
    """The plain mean of precision and recall often lies within a few thousandths of F₁."""
    dealer = dealer_for("classifier-metrics")
    for exercise in (dealer.deal(Random(seed)) for seed in range(25)):
        student = Careful(exercise)
        student.mistake = "plain-mean-for-f1"
        assert mark_exercise(exercise, student.answers()).share < 1


def test_over_all_types_copies_earn_little_and_slips_are_named():
    found = list(map(outcome, COMPUTED))
    assert mean(share for one in found for share in one.shares["copy"]) <= 0.2
    named = [verdict for one in found for verdict in one.named]
    assert named.count(True) >= 0.9 * len(named) > 0
    assert named.count(False) <= 0.02 * len(named)


def test_solving_weights_with_no_update_earn_little():
    dealer, shares = dealer_for("perceptron-trace"), []
    for exercise in (dealer.deal(Random(seed)) for seed in range(3 * CLASS)):
        problem = exercise.problem
        solving = solve(problem.model_dump(mode="json") | {"epochs": None})
        unit, cells = (*problem.weights, problem.bias), []
        for x, y in 2 * list(zip(problem.inputs, problem.targets, strict=True)):
            z = unit[0] * x[0] + unit[1] * x[1] + unit[2]
            unit = (*solving.weights, solving.bias)
            cells += [z, int(z >= 0), y - (z >= 0), *unit]
        ids = (blank.id for blank in exercise.blanks)
        shares.append(mark_exercise(exercise, dict(zip(ids, map(str, cells), strict=True))).points)
    print(float(mean(shares)))
    assert mean(shares) <= Fraction(1, 5)


@pytest.mark.parametrize("name", [name for name in REGISTRY.names if REGISTRY[name].has_levels])
def test_each_difficulty_draws_other_problems(name):
    def drawn(level):
        dealer = dealer_for(name, {"difficulty": level})
        return tuple(dealer.deal_alone(Random(seed)).problem.model_dump_json() for seed in range(4))

    assert len({drawn(level) for level in ("easy", "medium", "hard")}) == 3


@pytest.mark.parametrize("name", ["adaline-step", "backprop-step", "logistic-step", "softmax"])
def test_one_misread_number_costs_only_the_steps_that_read_it(name):
    """Unless those all come to 0, which a student who does no work would write too."""
    dealer, lost = dealer_for(name), []
    for seed in range(CLASS):
        exercise = dealer.deal(Random(seed))
        marks = mark_exercise(exercise, Misreader(exercise, Random(seed)).answers()).marks
        if {mark.answer.typed for mark in marks if mark.status == "wrong"} != {"0"}:
            lost += [mark.step for mark in marks if mark.status == "unearned"]
    assert lost == []


@pytest.mark.parametrize("mistake", ["bias-left-out", "uphill"])
@pytest.mark.parametrize("name", ["backprop-step", "logistic-trace", "perceptron-trace"])
def test_a_misconception_costs_only_the_steps_that_show_it(name, mistake):
    exercise = dealer_for(name).deal(Random(1))
    student = Careful(exercise)
    student.mistake = mistake
    marked = mark_exercise(exercise, student.answers())
    assert mistake in marked.diagnosis.mistakes
    assert "unearned" not in {mark.status for mark in marked.marks}


def test_steering_round_the_update_earns_little():
    dealer, shares = dealer_for("perceptron-step"), []
    for exercise in (dealer.deal(Random(seed)) for seed in range(3 * CLASS)):
        (y,) = exercise.problem.targets
        cells = [2 * y - 1, y, 0, "-", "-", "-", "-"]
        ids = (blank.id for blank in exercise.blanks)
        shares.append(mark_exercise(exercise, dict(zip(ids, map(str, cells), strict=True))).points)
    print(float(mean(shares)))
    assert mean(shares) <= 0.3
