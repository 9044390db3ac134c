"""Change instructor/decisions.json, and tell `scan` what it says of pages."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from generator.files.output import OutputFolder
from generator.grading.decisions import DECISIONS, Decisions
from generator.scanning.matching import Extra, Placements, Slot


def read(key_path: Path, class_id: str) -> Decisions:
    return Decisions(key_path.parent / DECISIONS, class_id)


def placements(key_path: Path, class_id: str) -> Placements:
    return placed_by(read(key_path, class_id))


def placed_by(decisions: Decisions) -> Placements:
    return {
        topic[1]: (Extra if "blank" in value else Slot)(**value) if value else None
        for topic, value in decisions.values.items()
        if topic[0] == "page"
    }


@contextmanager
def editing(key_path: Path, class_id: str) -> Iterator[Decisions]:
    """The file as it is now, which is whole on the disk again by the end of the block."""
    with OutputFolder(key_path.parent, lambda name, _: name == DECISIONS) as folder:
        decisions = read(key_path, class_id)
        yield decisions
        folder.write(DECISIONS, decisions.as_bytes(), durable=True, private=True)
