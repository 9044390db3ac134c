"""readings.csv and pages.csv, which are made afresh from the pages' records."""

from collections import Counter, UserString
from collections.abc import Iterator
from typing import Any, NamedTuple

from generator.files.tables import write_csv
from generator.scanning.matching import SHARED, Matched, Pile, Slot
from generator.scanning.records import READINGS, Reading, State, picture_name
from generator.scanning.trust import REPEATED, is_habit, settle, slip

PAGE_LIST = "pages.csv"


class Row(NamedTuple):
    student: str
    code: str
    blank: str
    answer: str
    status: str
    reason: str
    source: str
    picture: str
    area: str  # of the picture, in points; empty where the box could not be found
    pages: str  # the ids of its scans: "a b" if they are identical, and "a+b" if all matter
    extras: str = ""  # the ids of its extra sheets


def rows(pile: Pile) -> list[Row]:
    found = [row for slot in sorted(pile.slots) for row in _merged(pile, slot)]
    found = _with_extras(pile, _with_repeats(pile, found))
    for one in pile.pages:
        if one.state is State.UNMATCHED and one.guess:
            nobody = one.guess._replace(student="")
            found += [
                r._replace(status="check", reason=one.cause) for r in _read(pile, nobody, one)
            ]
    return found


def _with_repeats(pile: Pile, found: list[Row]) -> list[Row]:
    """A student whose 1 is often a 7, says the reader, may only write it oddly."""
    blanks = {code: _blanks(pile, code) for code in {row.code for row in found}}
    slips = [row.answer and slip(row.answer, blanks[row.code][row.blank]) for row in found]
    counts = Counter((row.student, one) for row, one in zip(found, slips, strict=True) if one)
    uses = Counter(
        (r.student, c) for r in found for c in {"", *blanks[r.code][r.blank]["expected"]}
    )
    return [
        row._replace(status="check", reason=REPEATED)
        if one and not row.reason and is_habit(counts[row.student, one], uses[row.student, one[0]])
        else row
        for row, one in zip(found, slips, strict=True)
    ]


def _blanks(pile: Pile, code: str) -> dict[str, Any]:
    exercises = pile.sheets[code].exercises
    return {blank["id"]: blank for record in exercises for blank in record["blanks"]}


def _with_extras(pile: Pile, found: list[Row]) -> list[Row]:
    """An answer with an extra sheet goes to a person, even if its box is empty or missing."""
    by_blank: dict[tuple[str, ...], Row] = {row[:3]: row for row in found}
    for extra, pages in pile.extras.items():
        first, added = pages[0], "+".join(sorted(page.id for page in pages))
        alone = Row(*extra, "", "", "", first.place, picture_name(first.id), "", "")
        row = by_blank.get(extra, alone)
        by_blank[extra] = row._replace(
            status="check",
            reason="It goes on to an extra sheet.",
            pages=" ".join(f"{page}+{added}" for page in row.pages.split()) or added,
            extras=" ".join(page.id for page in pages),
        )
    return list(by_blank.values())


def _merged(pile: Pile, slot: Slot) -> Iterator[Row]:
    """Where a page was scanned twice, a blank is settled if both are read alike."""
    copies: dict[str, list[Row]] = {}
    for one in pile.slots[slot]:
        for row in _read(pile, slot, one):
            copies.setdefault(row.blank, []).append(row)
    differ = slot in pile.differing
    for same in copies.values():
        best = max(same, key=lambda row: (bool(row.answer), row.status == "read", bool(row.area)))
        if differ and (len({row.answer for row in same}) > 1 or any(row.reason for row in same)):
            best = best._replace(answer="", status="check", reason="Two scans of this page differ.")
        elif doubted := [row for row in same if row.reason and not row.answer]:
            best = doubted[0]
        if slot in pile.shared:
            best = best._replace(status="check", reason=SHARED)
        yield best._replace(pages=("+" if differ else " ").join(sorted(r.pages for r in same)))


def _read(pile: Pile, slot: Slot, one: Matched) -> Iterator[Row]:
    page, blanks = one.page, _blanks(pile, slot.code)
    is_read = page.state is State.READ and (page.code, page.page) == slot[1:]
    for name in filter(blanks.get, page.blanks if is_read else pile.blanks_on(slot)):
        answer, reason, area = "", "The page was placed by hand, so its boxes were not read.", ""
        if is_read:
            (answer, reason), area = (
                settle(page.blanks[name], blanks[name]),
                _span(page.blanks[name]),
            )
        status = "check" if reason else "read"
        picture = picture_name(page.id)
        yield Row(*slot[:2], name, answer, status, reason, page.place, picture, area, page.id)


def _span(readings: list[Reading]) -> str:
    xs, ys, rights, bottoms = zip(
        *((x, y, x + w, y + h) for x, y, w, h in (r.area for r in readings)), strict=True
    )
    x, y = min(xs), min(ys)
    return " ".join(f"{length:.1f}" for length in (x, y, max(rights) - x, max(bottoms) - y))


def files(pile: Pile, readings: list[Row]) -> dict[str, bytes]:
    # An answer holds only digits and signs, so its minus needs no guard against spreadsheets.
    plain: list[Any] = [(*row[:3], UserString(row.answer), *row[4:]) for row in readings]
    pages: list[Any] = [["file", "page", "status", "student", "code", "sheet_page", "cause"]]
    for one in pile.pages:
        slot = one.slot or ("", one.page.code, one.page.page or "")
        pages.append([one.page.file, one.page.number or "", one.state, *slot, one.cause])
    pages += [["", "", State.MISSING, *slot, ""] for slot in pile.missing]
    return {READINGS: write_csv([Row._fields, *plain]), PAGE_LIST: write_csv(pages)}
