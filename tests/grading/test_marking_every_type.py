"""What marking must do for every type, whatever its steps."""

import os
from fractions import Fraction
from random import Random
from statistics import mean

import pytest

from generator.exercises.kinds import as_typed
from generator.grading import comments
from generator.grading.marking import mark_exercise
from generator.printing.numbers import fixed
from generator.wording import templates
from tests.grading.test_marking import REGISTRY, dealer, points

PAPERS = int(os.environ.get("FUZZ", "6"))
COMPUTED = sorted(set(REGISTRY.names) - {"written"})


@pytest.mark.parametrize("name", COMPUTED)
def test_the_key_earns_full_marks_and_nothing_earns_none(name):
    exercise = dealer(name).deal(Random(0))
    marked = mark_exercise(exercise, {blank.id: blank.expected for blank in exercise.blanks})
    assert (marked.points, marked.diagnosis) == (1, None)
    assert mark_exercise(exercise, {}).points == 0


@pytest.mark.parametrize("name", COMPUTED)
def test_any_mixture_of_right_absurd_and_missing_answers_is_marked(name):
    """Such values divide by zero, overflow and leave later steps with nothing to go on."""
    source, absurd = (
        dealer(name),
        ["0", "0", "1", "-1", "", "", "-", "1e300", "1e-300", "x", "(0, 0)"],
    )
    for seed in range(PAPERS):
        rng = Random(seed)
        exercise, share = source.deal(rng), rng.random()
        pool = rng.sample(absurd, rng.choice([2, len(absurd)]))
        typed = {
            blank.id: rng.choice(pool) if rng.random() < share else blank.expected
            for blank in exercise.blanks
        }
        marked = mark_exercise(exercise, typed)
        assert 0 <= marked.points <= 1
        assert all(
            m.status != "wrong" for m in marked.marks if m.answer.typed == m.answer.blank.expected
        )
        assert all(comments.line(marked, mark) for mark in marked.marks)
        if marked.diagnosis:
            assert all(comments.causes(marked, marked.diagnosis, templates()))


def test_a_metric_that_rests_on_an_undefined_one_is_undefined():
    exercise = dealer("classifier-metrics").deal(Random(0))
    none_found = dict.fromkeys(["TP", "FP"], Fraction(0))
    assert exercise.run("plain-mean-for-f1", none_found).values["f1"] is None


@pytest.mark.parametrize("constant", ["0", "1"])
@pytest.mark.parametrize("name", sorted(set(COMPUTED) - {"concept"}))
def test_no_type_pays_for_a_constant(name, constant):
    source = dealer(name)
    exercises = [source.deal(Random(seed)) for seed in range(6)]
    assert mean(points(one, *[constant] * len(one.blanks)) for one in exercises) <= 0.2


@pytest.mark.parametrize("name", COMPUTED)
def test_every_type_follows_through_and_diagnoses(name):
    exercise = dealer(name).deal(Random(2))

    def answers(values):
        found = (blank for blank in exercise.blanks if values.get(blank.step) is not None)
        return {blank.id: as_typed(blank, values[blank.step]) for blank in found}

    for mistake in exercise.mistakes:
        marked = mark_exercise(exercise, answers(exercise.run(mistake).values))
        assert marked.points < 1 and mistake in marked.diagnosis.mistakes
    for blank in (blank for blank in exercise.blanks[:8] if blank.kind == "number"):
        slip = {blank.step: -exercise.answers[blank.step] or Fraction(1)}
        marked = mark_exercise(exercise, answers(exercise.run(written=slip).values | slip))
        lost = [m.answer.blank.id for m in marked.marks if m.status in ("wrong", "unearned")]
        assert lost == [blank.id]


@pytest.mark.parametrize("name", COMPUTED)
def test_working_on_from_rounded_values_costs_nothing(name):
    source = dealer(name, decimals=2)
    for exercise in (source.deal(Random(seed)) for seed in range(3)):
        given, typed = {}, {}
        for blank in exercise.blanks:
            typed[blank.id] = blank.expected
            if blank.kind == "number":
                typed[blank.id] = fixed(exercise.run(written=given).values[blank.step], 2)
                given[blank.step] = Fraction(typed[blank.id])
        assert mark_exercise(exercise, typed).points == 1


@pytest.mark.parametrize("absurd", ["0", "-1", "1e90", "1/3"])
@pytest.mark.parametrize("name", COMPUTED)
def test_absurd_values_are_marked_without_a_crash(name, absurd):
    exercise = dealer(name).deal(Random(0))
    marked = mark_exercise(exercise, {blank.id: absurd for blank in exercise.blanks})
    assert marked.points < 1 and (marked.diagnosis or marked.points == 0)
