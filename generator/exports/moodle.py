"""Moodle XML: a category for each exercise, and a question for each of its variants."""

from base64 import b64encode
from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction
from math import gcd, lcm

from generator.documents import Templates
from generator.documents.escaping import one_line
from generator.exercises.exercise import EXACT_PLACES, USUAL_DECIMALS
from generator.exercises.pages import Text
from generator.exports.checkable import Checkable
from generator.exports.items import Group, Item, options_of
from generator.exports.looseness import is_loose
from generator.exports.markup import to_html, to_line
from generator.exports.parts import Choice, Number, Part, half_unit, merged
from generator.printing.numbers import fixed, is_short, plain
from generator.sheets.sheet_file import Heading

XML = "exports/moodle.xml.j2"
IMAGES = "@@PLUGINFILE@@"
HEAVIEST = 50_000  # Moodle stores a question's total weight with five whole digits
NARROWEST = 4  # characters in a gap
SHORT_OPTION = 45  # characters of Markdown; shorter options stand side by side


def item(checkable: Checkable) -> Item:
    if checkable.is_essay:
        texts = (checkable.essay, checkable.solution())
        question, solution = (to_html(text, checkable.templates, IMAGES) for text in texts)
        return Item("essay", question, solution)
    return _marked_item(checkable)


def _marked_item(checkable: Checkable) -> Item:
    templates = checkable.templates
    parts = {blank.id: checkable.parts(blank) for blank in checkable.exercise.blanks}
    flat = [part for group in parts.values() for part in group]
    addition = checkable.words("values")(
        checkable.formulas.numbers.values(), checkable.formulas.point
    )
    solution = to_html(checkable.solution(addition), templates, IMAGES)
    question = _with_notes(checkable, flat)
    if len(flat) == 1 and isinstance(flat[0], Choice):
        text = to_html(question, templates, IMAGES)
        return Item("multichoice", text, solution, options_of(flat[0], checkable))
    shares = zip(checkable.shares(), parts.values(), strict=True)
    weights = _whole([share / len(group) for share, group in shares for _ in group])
    written = (f"{{{w}:{gap}}}" for w, gap in zip(weights, _gaps(checkable, flat), strict=True))
    gaps = {id: " ".join(next(written) for _ in group) for id, group in parts.items()}
    text = to_html(question, templates, IMAGES, gaps.__getitem__)
    return Item("cloze", text, solution, is_loose=is_loose(checkable, flat))


def _with_notes(checkable: Checkable, parts: Sequence[Part]) -> Text:
    """The question, with how to answer where that differs from the sheet."""
    markdown, pictures = checkable.question
    formulas = checkable.formulas
    if formulas.numbers or any(blank.open for blank in checkable.exercise.blanks):
        statement = checkable.statement.markdown
        note = checkable.words("restated")(checkable.exercise.blanks, formulas)
        markdown = f"{statement}\n\n{note}\n\n{markdown.removeprefix(statement)}"
    if any(isinstance(part, Number) for part in parts):
        markdown += f"\n\n{checkable.words('decimals_only')()}{checkable.caution}"
    grouped = [blank for blank in checkable.exercise.blanks if blank.group]
    is_wide = any(line.count("[[blank:") > 3 for line in markdown.split("\n"))
    markdown += f"\n\n{checkable.words('in_moodle')(is_wide, len(grouped) > 1)}"
    return Text(markdown, pictures)


def _whole(shares: Sequence[Fraction]) -> list[int]:
    """The least whole numbers in the same proportion, since a gap takes no other weight."""
    scale = Fraction(lcm(*(s.denominator for s in shares)), gcd(*(s.numerator for s in shares)))
    scale = min(scale, HEAVIEST / sum(shares, Fraction(0)))
    return [round(share * scale) for share in shares]


def _gaps(checkable: Checkable, parts: Sequence[Part]) -> list[str]:
    """Moodle sizes a box by its longest answer, so each gets an equally long wrong one."""
    unnamed = set(checkable.mistaken)
    numbers = [_answers(checkable, p, unnamed) if isinstance(p, Number) else [] for p in parts]
    values = (
        answer.lstrip("=").removeprefix("%0%").partition(":")[0]
        for one in numbers
        for answer in one
    )
    filler = f"%0%{'9' * max([NARROWEST, *(len(value) + 1 for value in values)])}:0"
    return [
        _choice_gap(checkable, part)
        if isinstance(part, Choice)
        else "NUMERICAL:" + "~".join([*answers, filler])
        for part, answers in zip(parts, numbers, strict=True)
    ]


def _answers(checkable: Checkable, number: Number, unnamed: set[str]) -> list[str]:
    """A mistake is named in the first gap that it spoils; later it would match only by chance."""
    answers = [f"={centre}:{margin}" for centre, margin in _accepted(number)]
    if number.decimals:  # Moodle shows the first as the answer
        answers.insert(0, f"={fixed(number.value, number.decimals)}:0")
    causes = defaultdict(list)
    for mistake, value in number.mistaken.items():
        if mistake in unnamed and not number.accepts(value):
            unnamed.remove(mistake)
            causes[value].append(mistake)
    for value, mistakes in causes.items():
        remark = to_line(checkable.feedback(mistakes), checkable.templates)
        answers.append(f"%0%{_mistaken(number, value)}#{_in_gap(remark)}")
    return answers


def _accepted(number: Number) -> list[tuple[str, str]]:
    """Each span as a centre and a margin."""
    if number.decimals is None:
        return [(plain(number.value), "0")]
    spans = merged(span.outwards(number.decimals + 2) for span in number.spans)
    return [(plain((low + high) / 2), plain((high - low) / 2)) for low, high in spans]


def _mistaken(number: Number, value: Fraction) -> str:
    if number.decimals is None and is_short(value, EXACT_PLACES):
        return f"{plain(value)}:0"
    decimals = number.decimals or USUAL_DECIMALS
    low, high = number.spans[0].outwards(decimals)
    return f"{fixed(value, decimals)}:{plain((high - low) / 2 + half_unit(decimals))}"


def _choice_gap(checkable: Checkable, choice: Choice) -> str:
    is_brief = max(len(str(option.text)) for option in choice.options) < SHORT_OPTION
    answers = (
        ("=" if right else "%0%") + _in_gap(text) + (remark and f"#{_in_gap(remark)}")
        for text, right, remark in options_of(choice, checkable)
    )
    layout = "H" if is_brief and len(choice.options) <= 4 else "V"
    return f"MULTICHOICE_{layout}:{'~'.join(answers)}"


def _in_gap(html: str) -> str:
    """Moodle decodes entities once, and then takes the backslash off `}` and `#`."""
    text = html.replace("~", "&#126;").replace("&", "&amp;")
    return text.replace("#", r"\#").replace("}", r"\}") + " " * text.endswith("\\")


def files(
    heading: Heading, groups: Sequence[Group], templates: Templates, most_bytes: int
) -> dict[str, bytes]:
    """As few files as the limit allows. A category may go on in the next file."""
    category, question, quiz = (templates.macro(XML, m) for m in ("category", "question", "quiz"))
    room = most_bytes - len(quiz(""))
    contents: list[list[str]] = [[]]
    size = 0
    for group in groups:
        levels = filter(None, map(_category_name, (heading.course, heading.title, group.name)))
        start = opening = category("/".join(levels))
        for name, one in group.named(templates):
            entry = question(name, one, plain(group.points), _base64)
            if contents[-1] and size + len((opening + entry).encode()) > room:
                contents.append([])
                size, opening = 0, start
            contents[-1].append(opening + entry)
            size, opening = size + len(contents[-1][-1].encode()), ""
    names = [f"moodle-{n}.xml" for n in range(1, len(contents) + 1)]
    return {
        name if len(names) > 1 else "moodle.xml": quiz("".join(entries)).encode()
        for name, entries in zip(names, contents, strict=True)
    }


def _category_name(text: str) -> str:
    """Moodle strips tags from a name and splits it at a lone slash, then trims it."""
    name = one_line(text).replace("<", "&lt;").replace(">", "&gt;").replace("/", "//")
    return " " * name.startswith("/") + name + " " * name.endswith("/")


def _base64(content: bytes) -> str:
    return b64encode(content).decode()
