"""A student who reads an exported question and answers it from a sheet's values."""

import html
import re
from decimal import ROUND_HALF_UP, Decimal
from fractions import Fraction

from generator.checker import evaluate_at
from generator.exercises.kinds import judge
from generator.training.work import Work


def words(markup):
    """Text or maths with no tags, delimiters or spaces, so that two spellings can be compared."""
    return re.sub(r"\\[()]|[\s${}]", "", html.unescape(re.sub("<[^>]*>", "", markup)))


def typed(value, decimals=None):
    exact = Decimal(value.numerator) / Decimal(value.denominator)
    return f"{exact.quantize(Decimal(10) ** -(decimals or 10), ROUND_HALF_UP):f}"


def stated_point(text):
    found = re.search("put (.*?) into it", text)
    pairs = re.findall(r"\\\( (.*?) = (.*?) \\\)", found[1] if found else "")
    return {name: Fraction(value) for name, value in pairs}


def numbers(blank, value, text):
    """What is typed for a step: its entries, or a formula's value at the stated point."""
    if blank.kind == "expression":
        return [evaluate_at(value, stated_point(text))]
    return list(value) if blank.kind == "vector" else [value]


def value_in(values, blank):
    """A mistake may leave a step out, or with no value."""
    return Fraction(987) if values.get(blank.step) is None else values[blank.step]


def is_numeric(blank):
    return blank.kind in ("number", "vector", "expression") and not blank.open


def the_right_option(exercise, blank, options):
    """The one option that `grade` marks right, when it is copied into the sheet's blank."""
    if blank.kind == "choice":
        copies = [re.search("<strong>(.)</strong>", option)[1] for option in options]
    else:
        copies = [html.unescape(re.sub(r"\\[()]", "", option)) for option in options]
    verdicts = [judge(exercise, blank, copy).verdict for copy in copies]
    assert sorted(verdicts) == ["correct"] + ["incorrect"] * (len(options) - 1)
    assert len(set(copies)) == len(copies) > 1
    return verdicts.index("correct")


def moodle_responses(exercise, question, values, rounded=False):
    gaps, responses = iter(question.gaps), []
    for blank in sorted(exercise.blanks, key=lambda blank: question.boxes.index(blank.id)):
        if is_numeric(blank):
            for number in numbers(blank, value_in(values, blank), question.text):
                assert next(gaps).is_number
                stated = re.search(r"only that result, to (\d)", question.text)
                places = int(stated[1]) if blank.kind == "expression" else blank.decimals
                responses.append(typed(number, places if rounded else None))
        elif blank.kind == "choice":
            assert len(next(gaps).alternatives) == len(blank.choices)
            responses.append(list(blank.choices).index(values[blank.step]))
        else:
            options = [one.text for one in next(gaps).alternatives]
            responses.append(the_right_option(exercise, blank, options))
    return responses


def canvas_response(exercise, item, values, rounded=False):
    if item.options and len(exercise.blanks) > 1 and all(b.choices for b in exercise.blanks):
        letters = [re.findall("<strong>(.)</strong>", option) for option in item.options]
        return letters.index([blank.expected for blank in exercise.blanks])
    if item.options:
        (blank,) = [blank for blank in exercise.blanks if blank.open] or exercise.blanks
        if blank.kind == "choice":
            return list(blank.choices).index(values[blank.step])
        return the_right_option(exercise, blank, item.options)
    known = {}
    for blank in filter(is_numeric, exercise.blanks):
        if words(str(blank.label)) in words(item.text.split("enter one number")[1]):
            entries = numbers(blank, value_in(values, blank), item.text)
            for n, entry in enumerate(entries, 1):
                label = str(blank.label) + f", entry {n}" * (blank.kind == "vector")
                known[words(label)] = Fraction(typed(entry, exercise.kept)) if rounded else entry
    prompt = item.text.split("enter one number")[1]
    terms = re.findall(r"<tr><td[^>]*>(.*?)</td><td[^>]*>(.*?)</td>", prompt)
    terms = terms or [(re.match(r":</strong>(.*?)\.</p>", prompt)[1], "1")]
    total = sum(known[words(label)] * int(words(factor)) for label, factor in terms)
    places = re.search(r"rounded to (\d)", prompt)
    return typed(total, int(places[1]) if places and rounded else None)


class Rounding(Work):
    """Goes on from the rounded value of each chosen blank, and from the exact value of the rest."""

    def __init__(self, blanks, kept):
        super().__init__()
        self.places = {blank.step: kept for blank in blanks if blank.decimals}

    def keep(self, step):
        if places := self.places.get(super().keep(step).name):
            if isinstance(step.value, tuple):
                step.value = tuple(Fraction(typed(one, places)) for one in step.value)
            else:
                step.value = Fraction(typed(step.value, places))
        return step
