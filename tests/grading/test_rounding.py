"""How far rounding to three places can move a result, on formulas that are worked out by hand."""

from fractions import Fraction
from types import SimpleNamespace

import pytest
import sympy as sp

from derivations.algebra.formula import Formula
from derivations.algebra.steps import given
from generator.grading import rounding
from generator.grading.rounding import Leeway, is_near
from generator.training.work import Work

HALF = 0.0005


def reach(givens, written=None, decimals=3, **formulas):
    """The last formula's radius, in halves of the third place."""
    rounding._roundable.cache_clear()
    work = Work(written={name: Fraction(text) for name, text in (written or {}).items()})
    known = {
        name: given(name, Fraction(text))
        for name, text in zip("abcdef", givens.split(), strict=False)
    }
    for name, text in formulas.items():
        formula = Formula(sp.sympify(text))
        known[name] = work.compute(name, name, formula, {n: known[n] for n in formula.arguments})
    (radius,) = Leeway(SimpleNamespace(decimals=decimals), work.steps).radii(known[name])
    return pytest.approx(radius / HALF, abs=1e-3)


@pytest.mark.parametrize(
    ("formula", "givens", "halves"),
    [
        pytest.param("a*b", "0.11 0.13", 0, id="nothing lies on the way"),
        pytest.param("a*b*c", "0.1 0.13 7", 0, id="every product is short"),
        pytest.param("a*b*c", "0.11 0.13 7", 7, id="ab is rounded, then multiplied by c"),
        pytest.param("a*b*c", "0.11 0.13 -0.17", 0.17, id="only one of three products is made"),
        pytest.param("-a*b*c", "0.11 0.13 0.17", 0.17, id="a sign is no factor"),
        pytest.param("a*b*c*d", "0.11 0.13 0.17 0.19", 0.36, id="two products of four factors"),
        pytest.param("a*b*c*d*e", "0.11 0.13 1 1 1", 3, id="three of five"),
        pytest.param("a*b*c*d*e*f", "0.11 0.13 1 1 1 1", 0, id="too many to look at"),
        pytest.param("c*a/b", "1 3 6", 6, id="a quotient, but no reciprocal"),
        pytest.param("c*(a + b)", "0.0001 1 10", 0, id="a sum is no longer than its terms"),
        pytest.param("b*a**2", "0.11 10", 10, id="a square"),
        pytest.param("b/a**2", "3.33 123", 1.0003, id="a square that is divided by"),
        pytest.param("b/a**2", "3 1", 0, id="a short one"),
        pytest.param("b/a**2", "0.05 0.001", 200, id="a small one, at its worse end"),
        pytest.param("b*exp(a)", "1 7", 7, id="a function"),
        pytest.param("a*b + c*d", "0.11 0.13 0.17 0.19", 2, id="each term of a sum"),
    ],
)
def test_what_is_rounded_within_a_formula(formula, givens, halves):
    assert reach(givens, y=formula) == halves


def test_a_rounded_step_is_carried_into_the_next():
    assert reach("1 3 6", s="a/b", y="s*c") == 6
    assert reach("1 4 6", s="a/b", y="s*c") == 0
    assert reach("1 3 2 3", s="a/b", y="s*c*d") == 6 + 3  # and now any product may be long


def test_a_formulas_own_short_numbers_are_never_rounded():
    assert reach("100 3", s="a/b", y="2*s") == 2
    assert reach("6", y="a/3") == 6


def test_two_paths_from_one_rounding_cancel():
    """t carries the rounding of s and one of its own, and only its own is left in y."""
    assert reach("1 3 5", s="a/b", t="s + c", y="t - s") == 1


def test_a_written_value_may_stand_for_a_longer_one():
    assert reach("1 3 6", {"s": "0.333"}, s="a/b", y="s*c") == 6 * (1 / 3000) / HALF
    assert reach("1 3 6", {"s": "0.9"}, s="a/b", y="s*c") == 6


def test_a_product_of_a_rounded_value_may_be_rounded_though_it_looks_short():
    assert reach("1 3 2 3", {"s": "0.333"}, s="a/b", y="s*c*d") == 4 + 3


def test_at_a_corner_the_steeper_side_counts():
    assert reach("1 3 -0.333", {"s": "0.333"}, s="a/b", y="Max(-s, c)") == 2 / 3


@pytest.mark.parametrize(("written", "formula"), [("1e400", "s**2"), ("0", "sqrt(s)")])
def test_a_value_that_breaks_a_formula_has_no_leeway(written, formula):
    assert reach("1 3", {"s": written}, s="a/b", y=formula) == 0


def test_where_exact_values_are_asked_only_a_rounded_answer_blurs_the_next():
    assert reach("0.11 0.13 7", decimals=None, y="a*b*c") == 0
    assert reach("1 16 6", {"s": "0.063"}, None, s="a/b", y="s*c") == 6
    assert reach("1 16 6", {"s": "0.064"}, None, s="a/b", y="s*c") == 0


@pytest.mark.parametrize(
    ("written", "decimals", "radius", "is_right"),
    [
        ("0.333", 3, 0, True),
        ("0.334", 3, 0, False),
        ("0.334", 3, 0.0002, True),
        ("0.334", 3, 0.0001, False),
        ("0.33", 2, 0, True),
        ("0.33383334", 3, 0, False),  # half a unit, and more than a double's noise
        ("0.33", None, 0, False),
        ("0.333", None, 0, True),
        ("0.3334", None, 0, False),
        ("0.33333334", None, 0, True),  # single precision
        ("0.333336", None, 0, False),
    ],
)
def test_what_passes_for_a_third(written, decimals, radius, is_right):
    assert is_near(Fraction(written), Fraction(1, 3), decimals, [radius]) is is_right


def test_a_floats_noise_grows_with_the_value():
    assert is_near(Fraction("1000000.1"), Fraction(10**6), None)
    assert not is_near(Fraction("1000000.3"), Fraction(10**6), None)


def test_a_value_too_large_for_a_float_must_be_exact():
    vast = Fraction(10**400)
    assert is_near(vast, vast, 3) and not is_near(vast, Fraction(1), 3)


def test_vectors_are_near_entry_by_entry():
    one = (Fraction(1), Fraction(2))
    assert is_near(one, one, None) and not is_near(one[:1], one, None)
    assert not is_near((Fraction(1), Fraction("2.001")), one, 3)
    assert not is_near("yes", "yes", None)
