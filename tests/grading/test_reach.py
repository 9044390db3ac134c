"""Where rounding to two places really leads, and the marks that depend on it."""

from fractions import Fraction
from random import Random

import pytest
import sympy as sp

from generator.authoring.students import Careful, Rounder
from generator.grading.marking import mark_exercise
from generator.grading.reach import reach
from tests.grading.test_marking import dealer


@pytest.mark.parametrize(
    ("formula", "givens", "ends"),
    [
        ("a*b", "0.3 0.09", "0.027 0.03"),
        ("a*b", "0.5 0.05", "0.02 0.03"),  # a tie
        ("a*b*c", "0.3 0.09 -2", "-0.06 -0.05"),
        ("a + b**2", "1 0.11", "1.01 1.0121"),
        ("a/3", "6", "1.98 2"),
        ("a**5", "2", "32 32"),
        ("a**6", "2", ""),
        ("2*a*b*c*(a + b)", "1 2 3", "36 36"),
        ("exp(a)", "1", ""),
        ("a/b", "1 3", ""),
    ],
)
def test_ends_worked_out_by_hand(formula, givens, ends):
    inputs = {n: (Fraction(v),) * 2 for n, v in zip("abc", givens.split(), strict=False)}
    assert reach(sp.sympify(formula), inputs, 2) == (tuple(map(Fraction, ends.split())) or None)


def test_a_mistake_as_small_as_rounding_is_told_from_it():
    source = dealer("adaline-step", decimals=2, inputs=3, rate="1/30")
    for seed in range(10):
        exercise = source.deal(Random(seed))
        mistaken = Careful(exercise)
        mistaken.mistake = "target-for-error"
        marked = mark_exercise(exercise, mistaken.answers())
        assert marked.points < 1
        for share in (1, 0.7, 0.4):
            honest = Rounder(exercise, Random(seed), share)
            assert mark_exercise(exercise, honest.answers()).points == 1
