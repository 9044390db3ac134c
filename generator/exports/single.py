"""The one answer that stands for a whole exercise, where a system checks only one."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from generator.exercises.base import Blank
from generator.exercises.kinds import kind_of
from generator.exercises.pages import Text
from generator.exports.checkable import Checkable
from generator.exports.feeding import feeds_another
from generator.exports.parts import Choice, Number, Option, Part, Span, half_unit
from generator.exports.tolerance import WAYS

MOST_TERMS = 10
MOST_POWERS = 4  # up to so many exact values are multiplied by 1, 10, 100 and so on
MOST_OPTIONS = 8


class Single(NamedTuple):
    question: Text
    solution: Text
    part: Part | None  # None for an essay


@dataclass(frozen=True)
class Total:
    """Several results as one number: each is multiplied by its factor, and they are added."""

    terms: Sequence[Number]
    factors: Sequence[int]
    is_strict: bool  # only the total is rounded, and not its terms

    @cached_property
    def number(self) -> Number:
        pairs = list(zip(self.factors, self.terms, strict=True))
        value = sum((factor * term.value for factor, term in pairs), Fraction(0))

        def total(values: Iterable[Fraction]) -> Fraction:
            """Most values are the terms' own, and only the others need arithmetic."""
            changed = zip(pairs, values, strict=True)
            return sum((n * (v - term.value) for (n, term), v in changed if v != term.value), value)

        terms = self.terms
        ways = ([term.spans[way % len(term.spans)] for term in terms] for way in range(WAYS))
        spans = [Span(*map(total, zip(*way, strict=True))) for way in ways]
        mistakes = {mistake for term in terms for mistake in term.mistaken}
        mistaken = {m: total(term.mistaken.get(m, term.value) for term in terms) for m in mistakes}
        decimals = max(term.decimals or 0 for term in terms) or None
        if self.is_strict and decimals:
            slack = sum(n * (t.margin - half_unit(t.decimals)) for n, t in pairs if t.decimals)
            spans = [Span.around(value, half_unit(decimals) + slack)]
        return Number("", value, decimals, spans, mistaken)

    def strength(self) -> tuple[int, bool]:
        """How many known mistakes it rejects, and whether it is more than a likely guess."""
        number = self.number
        return len(number.rejected), not any(
            number.accepts(Fraction(guess)) for guess in (-1, 0, 1)
        )


def single(checkable: Checkable) -> Single:
    blanks = checkable.exercise.blanks
    if checkable.is_essay:
        return Single(checkable.essay, checkable.solution(), None)
    if len(blanks) == 1 and blanks[0].choices:
        return Single(checkable.question, checkable.solution(), checkable.parts(blanks[0])[0])
    markdown, pictures = checkable.statement
    designs = [blank for blank in blanks if blank.open]
    numeric = [b for b in blanks if kind_of(b).exported_as in ("numbers", "value")]
    if designs or not numeric:
        asked = designs or blanks
        if all(blank.choices for blank in asked):  # what each is about stands beside its options
            markdown, pictures = checkable.question
        prompt = checkable.words("ask_choice")([blank.label for blank in asked])
        question = Text(f"{markdown}\n\n{prompt}", pictures)
        return Single(question, checkable.solution(), _joint_choice(checkable, asked))
    total = _strongest(checkable, numeric)
    number, formulas = total.number, checkable.formulas
    evaluated = [term for term in total.terms if term in formulas.numbers.values()]
    prompt = checkable.words("ask_total")(total, number, evaluated, formulas.point)
    prompt += checkable.caution
    solution = checkable.solution(
        checkable.words("total")(total, number, evaluated, formulas.point)
    )
    return Single(Text(f"{markdown}\n\n{prompt}", pictures), solution, number)


def _strongest(checkable: Checkable, blanks: Sequence[Blank]) -> Total:
    numbers = (n for blank in blanks for n in checkable.parts(blank) if isinstance(n, Number))
    mistakes = {m for n in numbers for m, value in n.mistaken.items() if value != n.value}
    tried = []
    for total in _totals(checkable, blanks):
        if total.strength() == (len(mistakes), True):  # none could be stronger
            return total
        tried.append(total)
    return max(tried, key=Total.strength)


def _totals(checkable: Checkable, blanks: Sequence[Blank]) -> Iterator[Total]:
    """Those that need the most work come first. The others may reject more mistakes."""

    def numbers(chosen: Iterable[Blank]) -> list[Number]:
        return [part for b in chosen for part in checkable.parts(b) if isinstance(part, Number)]

    finals = numbers([blank for blank in blanks if blank.final] or blanks[-1:])
    is_end = (blank for blank in blanks if blank.final or not feeds_another(checkable, blank))
    ends = numbers(islice(is_end, MOST_TERMS + 1))
    if 0 < len(ends) <= MOST_TERMS:
        yield from _weighted(checkable, ends)
    yield from _weighted(checkable, finals)
    yield from _weighted(checkable, _with_witnesses(finals, numbers(blanks)))


def _weighted(checkable: Checkable, terms: Sequence[Number]) -> Iterator[Total]:
    count = len(terms)
    patterns = [[n**power for n in range(1, count + 1)] for power in (1, 2, 0)]
    if count <= MOST_POWERS and not any(term.decimals for term in terms):
        patterns.insert(0, [10**power for power in range(count)])
    for factors in patterns:
        yield Total(terms, factors, checkable.is_strict)
        yield Total(terms, factors[::-1], checkable.is_strict)


def _with_witnesses(finals: Sequence[Number], numbers: Sequence[Number]) -> list[Number]:
    """A wrong trace can end at the right weights, so add earlier numbers where it goes astray.

    That is one at most for each mistake, and leaving any out would let its mistake pass.
    """
    kept, shown = list(finals), {mistake for one in finals for mistake in one.rejected}
    for number in reversed(numbers):
        if number.rejected - shown:
            kept.append(number)
            shown |= number.rejected
    return [number for number in numbers if number in kept]


def _joint_choice(checkable: Checkable, blanks: Sequence[Blank]) -> Choice:
    """One option for each way to answer all of these blanks, or a sample of them."""
    rng, joint = checkable.rng("joint"), [Option("", True)]
    for blank in blanks:
        (choice,) = checkable.parts(blank)
        assert isinstance(choice, Choice)
        joint = [
            Option(f"{one.text}; {new.text}".removeprefix("; "), one.right and new.right)
            for one in joint
            for new in choice.options
        ]
        rng.shuffle(joint)
        joint = sorted(joint, key=lambda option: not option.right)[:MOST_OPTIONS]
    return Choice(rng.sample(joint, len(joint)))
