"""Say whose each scanned page is, and which pages are doubled or missing."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, partial
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from generator.scanning.copies import are_identical
from generator.scanning.ids import Claim, claim_of, doubts
from generator.scanning.records import Page, State
from generator.sheets.key import Key
from generator.sheets.layouts import Layout, issued_layouts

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
            self._doubt_ids(placed)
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
        student = self.sheets[page.code].student
        if not self.key.has_roster:  # until the other pages have had their say
            student = claim_of(page.id_digits, page.code, page.page).student
        slot = Slot(student, page.code, page.page)
        if page.state is not State.READ:
            return Matched(page, page.state, page.cause, guess=slot)
        return Matched(page, State.READ, "", slot)

    def _restore_last_copies(self) -> set[Slot]:
        """A page that says whose it is was set aside for another copy, and returns if that goes."""
        filled, restored = {one.slot for one in self.pages}, set()
        for n, one in enumerate(self.pages):
            if one.state is State.IGNORED:
                by_itself = self._match(one.page, {})
                is_clear = claim_of(one.page.id_digits, "", 0).is_sure or self.key.has_roster
                if is_clear and by_itself.slot and by_itself.slot not in filled:
                    self.pages[n] = by_itself
                    restored.add(by_itself.slot)
        return restored

    def _doubt_ids(self, placed: Placements) -> None:
        claims = [
            (one, Claim(*slot, is_sure=True, is_placed=True))
            if isinstance(placed.get(one.page.id), Slot)
            else (one, claim_of(one.page.id_digits, slot.code, slot.page))
            for one in self.pages
            if (slot := one.slot)
        ]
        for (one, _), doubt in zip(claims, doubts([claim for _, claim in claims]), strict=True):
            if doubt:
                one.state, one.cause, one.slot, one.guess = State.UNMATCHED, doubt, None, one.slot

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
