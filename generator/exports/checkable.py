"""An exercise with each blank in a form that a course system can check."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cached_property
from random import Random
from string import ascii_uppercase
from typing import Any

from generator.documents import Templates
from generator.exercises import pages
from generator.exercises.base import Blank
from generator.exercises.exercise import Exercise, numbers_in
from generator.exercises.forms import FindTheError
from generator.exercises.kinds import kind_of
from generator.exercises.pages import Text
from generator.exports.decoys import open_choice
from generator.exports.formulas import Evaluated, evaluate_formulas
from generator.exports.parts import Choice, Number, Option, Part
from generator.exports.relations import relation_choice
from generator.exports.tolerance import EXTRA_PLACES, Tolerance
from generator.training.work import Work

WORDING = "exports/questions.md"
# A circle to tick, and its text as far as the next circle, line or table cell.
_OPTION = re.compile(
    r"\[\[choice:(?P<id>[\w.-]+):(?P<letter>\w)\]\]"
    r"(?P<text>(?:\\.|\$[^$\n]+\$|`[^`\n]+`|\[(?!\[)|[^\\|\[\n])*)(?:\\\n|\n(?=\[\[choice))?"
)
_BOX = re.compile(r"\[\[(?:blank|essay):([\w.-]+)(?::\w+)?\]\]")


def identity(exercise: Exercise) -> str:
    """What makes two questions the same. The order of their options does not count."""
    flaw = exercise.planted if isinstance(exercise, FindTheError) else ""
    return f"{exercise.kind.identity(exercise.problem)}{flaw}"


class Checkable:
    def __init__(
        self, exercise: Exercise, templates: Templates, asking: Templates, is_strict: bool
    ) -> None:
        """`asking` words the question, which in a closed-book exam keeps the rules back.

        A strict question has students keep more places on the way than they type.
        """
        self.is_strict = is_strict and bool(exercise.decimals)
        self.exercise, self.templates, self._asking = exercise, templates, asking
        self.right = exercise.results
        self.mistaken = {one: exercise.rerun(Work(one)).values for one in exercise.mistakes}
        self._tolerance = Tolerance(exercise, self.right, self.is_strict)
        self.can_tip = self._tolerance.can_tip
        self._parts: dict[str, Sequence[Part]] = {}
        # Neither system has a question that is part essay, so one written blank makes it all one.
        self.is_essay = any(kind_of(blank).by_hand for blank in exercise.blanks)

    def words(self, macro: str) -> Callable[..., str]:
        return self.templates.macro(WORDING, macro)

    def rng(self, purpose: str) -> Random:
        """The same problem always gives the same question."""
        return Random(f"{purpose} {identity(self.exercise)}")

    def parts(self, blank: Blank) -> Sequence[Part]:
        """One part, or for a vector one for each entry."""
        if blank.id not in self._parts:
            self._parts[blank.id] = self._recast(blank)
        return self._parts[blank.id]

    def _recast(self, blank: Blank) -> Sequence[Part]:
        exercise, way = self.exercise, kind_of(blank).exported_as
        if way == "options":
            return [self._own_choice(blank)]
        if blank.open:
            return [open_choice(exercise, blank, self.rng(blank.step), self.templates)]
        if way == "numbers":
            return self._numbers(blank)
        if way == "value":
            return [self.formulas.numbers[blank.step]]
        return [relation_choice(blank, self._wrong(blank), self.rng(blank.step))]

    def shares(self) -> list[Fraction]:
        """Each blank's weight. The blanks of a group divide the group's weight equally."""
        blanks = self.exercise.blanks
        sizes = Counter(blank.group or blank.id for blank in blanks)
        return [Fraction(blank.weight) / sizes[blank.group or blank.id] for blank in blanks]

    @cached_property
    def formulas(self) -> Evaluated:
        blanks = [
            b for b in self.exercise.blanks if kind_of(b).exported_as == "value" and not b.open
        ]
        return evaluate_formulas(self.exercise, blanks, self.mistaken, self.rng("point"))

    @property
    def statement(self) -> Text:
        return pages.statement(self.exercise, self._asking)

    @property
    def question(self) -> Text:
        """The sheet's own text, with one `[[blank]]` in place of each list of options."""
        return self._laid_out[0]

    @property
    def essay(self) -> Text:
        """The sheet's own text, with an id or a letter in place of each box or circle."""
        markdown, pictures = pages.question(self.exercise, self._asking)
        markdown = _OPTION.sub(lambda o: f"**{o['letter']}** {o[0].partition(']]')[2]}", markdown)
        ids = [blank.id for blank in self.exercise.blanks]
        if len(ids) > 1:
            markdown = _BOX.sub(r"**(\1)**", markdown) + f"\n\n{self.words('in_one_box')(ids)}"
        return Text(markdown, pictures)

    @property
    def caution(self) -> str:
        """No tolerance can cover every way to round where a value sits on a threshold."""
        if self.can_tip:
            return self.words("keep_exact")()
        kept = (self.exercise.decimals or 0) + EXTRA_PLACES
        return self.words("keep_places")(kept) if self.is_strict else ""

    def solution(self, addition: str = "") -> Text:
        markdown, pictures = pages.solution(self.exercise, self.templates)
        return Text(f"{markdown}\n\n{addition}", pictures)

    def feedback(self, mistakes: Sequence[str]) -> str:
        reasons = [pages.advice(self.exercise, mistake, self.templates) for mistake in mistakes]
        return self.words("feedback")(reasons) if reasons else ""

    def _wrong(self, blank: Blank) -> dict[str, Any]:
        """What each mistake gives in this blank, where that is not the right value."""
        step, right = blank.step, self.right[blank.step]
        return {
            mistake: value
            for mistake, values in self.mistaken.items()
            if (value := values.get(step)) is not None and value != right
        }

    def _numbers(self, blank: Blank) -> list[Number]:
        entries = numbers_in(self.right[blank.step])
        is_vector = isinstance(self.right[blank.step], tuple)
        wrong = {mistake: numbers_in(value) for mistake, value in self._wrong(blank).items()}
        return [
            Number(
                self.words("entry")(blank.label, i + 1) if is_vector else blank.label,
                value,
                blank.decimals,
                self._tolerance.spans((blank.step, i), value),
                {mistake: one[i] for mistake, one in wrong.items() if len(one) == len(entries)},
            )
            for i, value in enumerate(entries)
        ]

    def _own_choice(self, blank: Blank) -> Choice:
        """The options keep their letters and order, since the solution refers to them."""
        runs = (self.right, *self._tolerance.rounded_runs)
        right, wrong = [values.get(blank.step) for values in runs], self._wrong(blank)
        printed = self._laid_out[1][blank.id]
        return Choice(
            [
                Option(
                    f"**{letter}** {printed.get(letter, value)}",
                    value in right,
                    [mistake for mistake in wrong if wrong[mistake] == value],
                )
                for letter, value in zip(ascii_uppercase, blank.choices, strict=False)
            ]
        )

    @cached_property
    def _laid_out(self) -> tuple[Text, dict[str, dict[str, str]]]:
        """The question, and each option's text as the sheet prints it, by blank and letter."""
        markdown, pictures = pages.question(self.exercise, self._asking)
        printed: dict[str, dict[str, str]] = defaultdict(dict)

        def lift(option: re.Match[str]) -> str:
            texts = printed[option["id"]]
            texts[option["letter"]] = option["text"].replace(" &nbsp; &nbsp; ", "").strip()
            return f"[[blank:{option['id']}]]" if len(texts) == 1 else ""

        return Text(_OPTION.sub(lift, markdown), pictures), printed
