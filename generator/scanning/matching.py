"""Say whose each scanned page is, and which pages are doubled or missing."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, partial
from itertools import pairwise, zip_longest
from pathlib import Path
from typing import NamedTuple

from generator.scanning.copies import are_identical
from generator.scanning.records import Page, State
from generator.scanning.trust import written_id
from generator.sheets.key import Key
from generator.sheets.layouts import Layout, issued_layouts

MISREAD_DIGITS = 2  # by which two readings of one id may differ
SHARED = "Another paper has the same id."


class Slot(NamedTuple):
    """A page that a student should hand in."""

    student: str
    code: str
    page: int


class Extra(NamedTuple):
    """The answer that goes on to a further piece of paper."""

    student: str
    code: str
    blank: str


Placements = Mapping[str, Slot | Extra | None]  # a person's word on pages, by id; None ignores one


@dataclass
class Matched:
    page: Page
    state: State
    cause: str
    slot: Slot | None = None
    guess: Slot | None = None


def _are_nearly_alike(one: str, other: str) -> bool:
    differences = sum(a != b for a, b in zip_longest(one, other))
    return differences <= MISREAD_DIGITS < len(other)


class Pile:
    """All the pages that were scanned for one key."""

    def __init__(
        self, key: Key, key_path: Path, folder: Path, pages: list[Page], placed: Placements
    ) -> None:
        self.key = key
        self.sheets = {sheet.code: sheet for sheet in key.retired + key.sheets}
        self._layouts = cache(partial(issued_layouts, key_path))
        self.pages = [self._match(page, placed) for page in pages]
        restored = self._restore_last_copies()
        if not key.has_roster:
            self._doubt_minority_ids(placed)
        self.extras: dict[Extra, list[Page]] = defaultdict(list)
        self.slots: dict[Slot, list[Matched]] = defaultdict(list)
        for one in self.pages:
            if one.slot:
                self.slots[one.slot].append(one)
            elif isinstance(extra := placed.get(one.page.id), Extra):
                self.extras[extra].append(one.page)
        self._printings = {
            one.slot[:2]: one.page.fingerprint
            for one in self.pages
            if one.slot and one.page.fingerprint
        }
        self.missing = self._missing()
        self._take_awaited()
        self._guess()
        self.differing: set[Slot] = set()  # with copies that are not of one piece of paper
        for slot, copies in self.slots.items():
            if not all(are_identical(folder, copies[0].page, one.page) for one in copies[1:]):
                self.differing.add(slot)
            for one in copies if copies[1:] else ():
                others = "; ".join(other.page.place for other in copies[:4] if other is not one)
                how = "A different" if slot in self.differing else "An identical"
                one.state, one.cause = State.DOUBLED, f"{how} copy is in {others}."
        self.disputed = restored & self.differing  # markers kept one copy each
        self.shared = self._shared()

    @property
    def absent(self) -> list[str]:
        """Those on the roster of whom no page came."""
        seen = {slot.student for slot in self.slots}
        return [
            s.student for s in self.key.current if self.key.has_roster and s.student not in seen
        ]

    def layout(self, code: str, fingerprint: str = "") -> Layout | None:
        """The one that a page names, or else the latest."""
        layouts = self._layouts(code)
        return layouts.get(fingerprint) or next(reversed(layouts.values()), None)

    def blanks_on(self, slot: Slot) -> list[str]:
        """In the printing that the student's other pages are of."""
        layout = self.layout(slot.code, self._printings.get(slot[:2], ""))
        boxes = layout.boxes if layout else ()
        return list(dict.fromkeys(box.blank for box in boxes if box.page == slot.page))

    def _match(self, page: Page, placed: Placements) -> Matched:
        if page.id in placed:
            slot = placed[page.id]
            if slot is None:
                return Matched(page, State.IGNORED, "")
            if isinstance(slot, Extra):
                return Matched(page, State.EXTRA, f"It goes with {slot.blank} of {slot.student}.")
            if slot.code in self.sheets:
                return Matched(page, State.READ, "", slot)
        if page.code and page.code not in self.sheets:
            return Matched(page, State.FOREIGN, f"Sheet {page.code} is not in this key.")
        if not page.code:
            return Matched(page, page.state, page.cause)
        student, is_sure = self.sheets[page.code].student, True
        if not self.key.has_roster:
            student, is_sure = written_id(page.id_digits)
        slot = Slot(student, page.code, page.page)
        if page.state is not State.READ:
            return Matched(page, page.state, page.cause, guess=slot)
        if not is_sure:
            cause = "The id is not clear." if student else "No id is written on it."
            return Matched(page, State.UNMATCHED, cause, guess=slot)
        return Matched(page, State.READ, "", slot)

    def _restore_last_copies(self) -> set[Slot]:
        """A page that says whose it is was set aside for another copy, and returns if that goes."""
        filled, restored = {one.slot for one in self.pages}, set()
        for n, one in enumerate(self.pages):
            if one.state is State.IGNORED:
                by_itself = self._match(one.page, {})
                if by_itself.slot and by_itself.slot not in filled:
                    self.pages[n] = by_itself
                    restored.add(by_itself.slot)
        return restored

    def _doubt_minority_ids(self, placed: Placements) -> None:
        """Ids that are nearly alike, on different pages of one version, may be one student's.

        Such an id stands only if it is on most of those pages.
        """
        pages: dict[tuple[str, str], set[int]] = defaultdict(set)
        for seen in filter(None, (one.slot or one.guess for one in self.pages)):
            pages[seen[:2]].add(seen.page)

        @cache
        def rivals(student: str, code: str) -> list[str]:
            own = pages[student, code]
            found = {
                other: have
                for (other, version), have in pages.items()
                if version == code and own.isdisjoint(have) and _are_nearly_alike(student, other)
            }
            return sorted(found) if len(set().union(*found.values())) >= len(own) else []

        for one in self.pages:
            if (slot := one.slot) and one.page.id not in placed and (others := rivals(*slot[:2])):
                one.state, one.slot, one.guess = State.UNMATCHED, None, slot
                one.cause = f"Its id reads {slot.student}, but {others[0]} lacks this page."

    def _shared(self) -> set[Slot]:
        """With no roster, the pages whose id is on another version too, or but for its zeros."""
        sheets = defaultdict(set)
        for slot in () if self.key.has_roster else self.slots:
            sheets[slot.student.lstrip("0")].add(slot[:2])
        shared = {slot for slot in self.slots if len(sheets[slot.student.lstrip("0")]) > 1}
        for one in (one for slot in shared for one in self.slots[slot]):
            one.state, one.cause = State.DOUBLED, SHARED
        return shared

    def _missing(self) -> dict[Slot, None]:
        """The pages with boxes that are lacking from sheets of which some page came."""
        missing: dict[Slot, None] = {}
        for student, code in dict.fromkeys(slot[:2] for slot in self.slots):
            layout = self.layout(code, self._printings.get((student, code), ""))
            pages = sorted({box.page for box in layout.boxes}) if layout else []
            slots = (Slot(student, code, page) for page in pages)
            missing |= {slot: None for slot in slots if slot not in self.slots}
        return missing

    def _take_awaited(self) -> None:
        """A doubtful id will do if it is a known one, from whose sheet this page is missing."""
        for one in self.pages:
            if one.state is State.UNMATCHED and one.guess and one.guess in self.missing:
                del self.missing[one.guess]
                self.slots[one.guess].append(one)
                one.state, one.cause, one.slot = State.READ, "", one.guess

    def _guess(self) -> None:
        """A page that cannot say whose it is probably belongs with the one before or after it."""
        for pages, step in ((self.pages, 1), (self.pages[::-1], -1)):
            for near, one in pairwise(pages):
                known = near.slot or near.guess
                if known and not one.slot and one.state in (State.UNMATCHED, State.UNREADABLE):
                    slot = known._replace(page=known.page + step)
                    fits = not one.guess or one.guess[1:] == slot[1:]
                    if fits and slot in self.missing and one.guess not in self.missing:
                        one.guess = slot
