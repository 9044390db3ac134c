"""Check what a marker entered, so that nothing is saved that `grade` could not use."""

from collections.abc import Callable, Mapping
from datetime import datetime
from fractions import Fraction

from generator.checker import Verdict, read_numbers
from generator.errors import InputError
from generator.exercises.kinds import judge
from generator.grading.decisions import Topic, Value
from generator.printing.numbers import points as as_points
from generator.review.desk import Desk
from generator.review.items import EMPTY
from generator.sheets.directory import Directory, as_code
from generator.sheets.key import Sheet

LONGEST = 2_000  # characters in a comment
Fields = Mapping[str, str]


def checked(desk: Desk, topic: Topic, fields: Fields) -> Value:
    if any(len(text) > LONGEST for text in fields.values()):
        raise InputError(f"Write at most {LONGEST:,} characters.")
    value = _CHECKS[topic[0]](desk, topic, fields)
    if topic[0] != "page" and (names := desk.queue().grounds.of(topic)):
        value["on"] = fields.get("on", names[0])  # the browser may have shown earlier work
    return value


def as_fields(value: Value | None) -> Fields | None:
    """A saved decision as a marker would enter it."""
    if value is None:
        return None
    fields = {
        name: f"{one:g}" if isinstance(one, float) else str(one) for name, one in value.items()
    }
    if "blank" in fields:  # of an extra sheet, which is typed where a page's number is
        fields["page"] = fields.pop("blank")
    return fields | {"answer": EMPTY} if value.get("answer") == "" else fields


def _blank(desk: Desk, topic: Topic, fields: Fields) -> Value:
    if not (item := desk.queue().items.get(topic)):
        raise InputError("This answer is no longer among those to mark. Reload the page.")
    exercise, blank, worth = item.restored(desk.context)
    if "points" in fields:
        numbers = read_numbers(fields["points"], evaluated=True)
        if not (numbers and 0 <= numbers[0] <= worth + Fraction(1, 200)):
            raise InputError(f"Give points from 0 to {as_points(worth)}.")
        return {"points": round(float(numbers[0]), 6), "reason": fields.get("reason", "").strip()}
    if not (text := fields["answer"].strip()):
        raise InputError(f"Type what is written, or {EMPTY} for nothing.")
    answer = judge(exercise, blank, text)
    if answer.verdict is Verdict.unreadable or "?" in text:
        raise InputError(f"This cannot be marked as it stands. {answer.reason}".strip())
    return {"answer": "" if answer.verdict is Verdict.blank else text}


def _student(desk: Desk, text: str) -> Sheet:
    if not desk.key.has_roster and text.strip():
        return Sheet(student=text.strip())
    if sheet := Directory(desk.key.sheets).find(text):
        return sheet
    raise InputError("Give the id or the name of one student.")


def _code(desk: Desk, student: Sheet, text: str) -> str:
    """A code, or with no roster a version. The student's own is meant if none is given."""
    wanted = as_code(text) or student.code
    for sheet in desk.key.sheets + desk.key.retired:
        if not desk.key.has_roster and wanted in (sheet.code, sheet.student):
            return sheet.code
        if wanted == sheet.code and sheet.student == student.student:
            return sheet.code
    raise InputError(f"{student.student} has no sheet {wanted}".strip() + ". Give its code.")


def _page(desk: Desk, topic: Topic, fields: Fields) -> Value:
    if "student" not in fields:
        return {}  # to be ignored
    student = _student(desk, fields["student"])
    code = _code(desk, student, fields.get("code", ""))
    layout = desk.scans()[0].pile.layout(code)
    if layout and (blank := fields["page"].strip().lower()) in {box.blank for box in layout.boxes}:
        return {"student": student.student, "code": code, "blank": blank}
    pages = layout.pages if layout else 0
    if fields["page"].strip() not in map(str, range(1, pages + 1)):
        raise InputError(f"Give a page from 1 to {pages}, or an extra sheet's blank, such as 3a.")
    return {"student": student.student, "code": code, "page": int(fields["page"])}


def _time(desk: Desk, topic: Topic, fields: Fields) -> Value:
    name = "due" if topic[0] == "extension" else "time"
    try:
        return {name: datetime.fromisoformat(fields[name]).isoformat()}
    except ValueError:
        raise InputError("Give a date and a time.") from None


def _who(desk: Desk, topic: Topic, fields: Fields) -> Value:
    return {"student": _student(desk, fields["student"]).student}


_CHECKS: dict[str, Callable[[Desk, Topic, Fields], Value]] = {
    "blank": _blank,
    "page": _page,
    "extension": _time,
    "received": _time,
    "owner": _who,
    "release": lambda desk, topic, fields: {},
    "alias": _who,
    "sheet": lambda desk, topic, f: {"code": _code(desk, _student(desk, topic[1]), f["code"])},
}
