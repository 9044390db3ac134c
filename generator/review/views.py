"""What the review page shows."""

from collections import Counter, defaultdict
from dataclasses import replace
from typing import Any

from flask import Blueprint, Response, abort, current_app, g, redirect, request, send_file, url_for

from generator.documents import to_html_fragment
from generator.exercises import pages as exercise_pages
from generator.exercises.kinds import kind_of
from generator.grading.decisions import Topic, Value
from generator.review.desk import Desk
from generator.review.forms import as_fields
from generator.review.items import Item
from generator.scanning.records import State, picture_name
from generator.sheets.directory import Directory
from generator.wording import templates

GROUP = 18  # boxes that are confirmed together: no more than fit on a screen
GROUPS = 40  # on one page
COMMENTS = 9  # one for each digit key

site = Blueprint("site", __name__)


def current_desk() -> Desk:
    return current_app.desk  # type: ignore[attr-defined]


def _decided() -> dict[Topic, Value]:
    """The decisions that stand."""
    if "decided" not in g:
        desk = current_desk()
        standing, g.waiting = desk.decisions().sift(desk.queue().grounds.of)
        g.decided = standing.values
    return g.decided


def _items() -> dict[Topic, Item]:
    """With a cause on those whose decisions were reopened, or are disputed."""
    if "items" not in g:
        queue, _ = current_desk().queue(), _decided()
        lacking = {topic for topics in queue.missing.values() for topic in topics}
        g.items = queue.items | {
            topic: replace(queue.items[topic], cause=cause.partition(". ")[0] + ".")
            for topic, cause in g.waiting.items()
            if topic in queue.items and topic not in lacking
        }
    return g.items


def _open() -> dict[str, list[Any]]:
    """What is still to be decided, by the page that shows it."""
    if "open" not in g:
        desk, decided = current_desk(), _decided()
        queue, odd = desk.queue(), (State.UNMATCHED, State.UNREADABLE, State.FOREIGN)
        items = [i for i in _items().values() if i.cause and i.topic not in decided]
        notes = ((note, queue.topic_of(note)) for note in queue.notes)
        g.open = {
            "pages": [
                one
                for _, pile, _ in desk.scans()
                for one in pile.pages
                if one.state in odd or one.slot in pile.differing or one.slot in pile.shared
            ],
            "missing": [m for m in queue.missing.items() if not decided.keys() >= set(m[1])],
            "held": [(note, topic) for note, topic in notes if topic not in decided],
            "conflicts": list(desk.decisions().conflicts.items()),
            "boxes": [item for item in items if item.is_short],
            "written": sorted((i for i in items if not i.is_short), key=_in_sheet_order),
        }
    return g.open


def _in_sheet_order(item: Item) -> tuple[int, int, str]:
    return item.exercise, len(item.blank), item.blank


def _page(name: str, /, **context: Any) -> str:
    desk = current_desk()
    context |= {"open": _open(), "decided": _decided(), "key": desk.key}
    context |= {
        "as_fields": as_fields,
        "url_for": url_for,
        "grounds": desk.queue().grounds.of,
        "command": desk.grade_arguments,
    }
    return templates(desk.context.templates).render(f"review/{name}.html.j2", page=name, **context)


@site.get("/")
def start() -> str:
    return _page("start")


@site.get("/boxes")
def boxes() -> str:
    alike: dict[str, list[Item]] = defaultdict(list)
    for item in _open()["boxes"]:
        alike[item.reading].append(item)
    groups = [
        (reading, alike[reading][start : start + GROUP])
        for reading in sorted(alike, key=lambda text: (not text, -len(alike[text]), text))
        for start in range(0, len(alike[reading]), GROUP)
    ]
    return _page("boxes", groups=groups[:GROUPS])


@site.get("/written")
def written() -> Any:
    desk, waiting = current_desk(), _open()["written"]
    items = [item for item in _items().values() if item.cause and not item.is_short]
    items.sort(key=_in_sheet_order)
    item = _items().get(_asked())
    if not item:
        waiting = [i for i in waiting if i.blank == request.args.get("blank")] or waiting
        if not waiting:
            return redirect(url_for(".start"))
        return redirect(url_for(".written", student=waiting[0].topic[1], blank=waiting[0].blank))
    exercise, blank, worth = item.restored(desk.context)
    wording = templates(desk.context.templates)
    model = wording.word(exercise_pages.answer(exercise, blank))
    used = Counter(
        (value["points"], value["reason"])
        for topic, value in desk.decisions().values.items()
        if topic[2:] == (item.blank,) and value.get("reason")
    )
    return _page(
        "written",
        item=item,
        others=[one for one in items if one.blank == item.blank],
        questions=list(dict.fromkeys(one.blank for one in items)),
        comments=sorted((one for one, _ in used.most_common(COMMENTS)), reverse=True),
        worth=worth,
        expected="" if kind_of(blank).by_hand else blank.expected,
        statement=to_html_fragment(*exercise_pages.statement(exercise, wording), templates=wording),
        label=to_html_fragment(wording.word(blank.label), templates=wording),
        model=to_html_fragment(model, templates=wording),
    )


def _asked() -> Topic:
    return ("blank", request.args.get("student", ""), request.args.get("blank", ""))


@site.get("/pages")
def pages() -> str:
    """With no roster, `?student=` adds the pages under that id, in case it was misread."""
    desk, student = current_desk(), request.args.get("student")
    placed = (one for _, pile, _ in desk.scans() for one in pile.pages if one.state is State.READ)
    return _page(
        "pages", doubted=[one for one in placed if one.slot and one.slot.student == student]
    )


@site.get("/held")
def held() -> str:
    return _page("held")


@site.get("/decided")
def decided() -> str:
    places = {one.page.id: one.page.place for s in current_desk().scans() for one in s.pile.pages}
    return _page("decided", places=places)


@site.get("/student")
def student() -> str:
    items, name = _items().values(), request.args.get("student", "")
    found = Directory({item.student.student: item.student for item in items}.values()).find(name)
    return _page("student", name=name, items=[item for item in items if item.student is found])


@site.get("/box.png")
def box() -> Response:
    item = current_desk().queue().items.get(_asked())
    if not (item and item.handwriting and item.handwriting.box):
        abort(404)
    copies = dict(enumerate([item.handwriting.box, *item.handwriting.rivals]))
    clipping = copies.get(request.args.get("copy", 0, int)) or abort(404)
    return Response(clipping.png(), mimetype="image/png")


@site.get("/page/<page_id>.jpg")
def page_picture(page_id: str) -> Response:
    for folder, pile, _ in current_desk().scans():
        path = folder.resolve() / picture_name(page_id)
        if any(one.page.id == page_id for one in pile.pages) and path.is_file():
            return send_file(path)
    abort(404)
