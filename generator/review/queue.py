"""What needs a person, found by marking the class as `grade` would."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

from generator.grading.collecting import Collected
from generator.grading.decisions import Topic
from generator.grading.entries import Review
from generator.grading.grounds import Grounds
from generator.grading.submission import Submission
from generator.review.items import Item, handwriting_in, items_of
from generator.scanning.matching import Slot
from generator.scanning.records import READINGS
from generator.scanning.run import Scanned
from generator.sheets.key import Context


class _Marked(NamedTuple):
    work: object
    items: list[Item]


@dataclass
class Queue:
    grounds: Grounds
    items: dict[Topic, Item] = field(default_factory=dict)
    notes: list[Review] = field(default_factory=list)  # about whole files and submissions
    missing: dict[Slot, list[Topic]] = field(default_factory=dict)  # and the blanks on each
    marked: dict[str, _Marked] = field(default_factory=dict)  # by student

    def topic_of(self, note: Review) -> Topic:
        """The decision that would cure a note, if the page can take one."""
        if note.cure == "owner":
            row = self.grounds.rows.get(note.place)  # a scanned page is placed under Pages
            return row.topic if row else ()
        return (note.cure, note.student) if note.cure and note.student else ()


def draw_up(
    context: Context, collected: Collected, scans: list[Scanned], earlier: Queue | None = None
) -> Queue:
    """Students whose work is as it was in the `earlier` queue are not marked again."""
    queue, written = Queue(collected.grounds, notes=list(collected.reviews)), handwriting_in(scans)
    for submission in collected.submissions:
        student = submission.student.student
        work = collected.policy, written[student], [*map(_placeless, submission.attempts)]
        marked = earlier and earlier.marked.get(student)
        notes: list[Review] = []
        if not (marked and marked.work == work):
            items, notes = items_of(context, collected.policy, submission, written[student])
            marked = _Marked(work, items)
        if not notes:  # which name rows, and rows move
            queue.marked[student] = marked
        queue.items |= {item.topic: item for item in marked.items}
        queue.notes += notes
    for scanned in scans:
        _set_missing_aside(queue, scanned)
    return queue


def _placeless(attempt: Submission) -> Submission:
    reviews = [review._replace(place="") for review in attempt.reviews]
    return replace(attempt, places={}, later=[], reviews=reviews)


def _set_missing_aside(queue: Queue, scanned: Scanned) -> None:
    """There is nothing to look at in the boxes of a missing page, so it is listed as one."""
    for slot in scanned.pile.missing:
        topics = (("blank", slot.student, blank) for blank in scanned.pile.blanks_on(slot))
        items = [queue.items[topic] for topic in topics if topic in queue.items]
        if waiting := [item for item in items if item.is_lacking]:
            queue.missing[slot] = [item.topic for item in waiting]
            queue.items |= {item.topic: replace(item, cause="") for item in waiting}
    readings = str(scanned.folder / READINGS)
    queue.notes = [  # missing and unmatched pages are under Pages
        note
        for note in queue.notes
        if note.place != readings and (note.student or not note.place.startswith(readings))
    ]
