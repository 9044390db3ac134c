"""Marks as tables: our own, those that Canvas and Moodle import, and what a regrade changed."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction
from math import floor
from typing import Any

from generator.files.canvas import Gradebook
from generator.files.output import OutputFolder
from generator.files.tables import read_table, write_csv
from generator.files.worksheet import Worksheet
from generator.grading.entries import Review, Upload
from generator.grading.scoring import GRADED, Grade
from generator.printing.numbers import points
from generator.sheets.key import Key

PLACES = 4
WORKSHEET = "moodle-worksheet.csv"
_CHANGES = ["regrade", "student", "column", "before", "after"]
_LONGEST_CELL = 2_000

Rows = list[list[Any]]
Uploads = Mapping[str, Upload]


def number(value: Fraction | None) -> Decimal | str:
    return "" if value is None else Decimal(points(value, PLACES))


@dataclass
class Gradebooks:
    grades: Sequence[Grade]
    uploads: Sequence[Uploads]  # of each student
    key: Key
    maximum: Fraction
    canvas: Gradebook | None = None  # one that is newer than the roster
    notes: list[str] = field(default_factory=list)

    def write(
        self, folder: OutputFolder, reviews: Iterable[Review], worksheet: Worksheet | None
    ) -> tuple[list[list[str]], list[str]]:
        """Returns what has changed, and the names of the files for course systems."""
        rows = self._rows()
        folder.check(["grades.csv", "changes.csv"])
        changes, files = _changes(folder, rows)
        imports = {"canvas.csv": self._canvas(), "moodle.csv": self._moodle()}
        if worksheet:
            imports[WORKSHEET] = worksheet.filled(self._for_worksheet(worksheet))
        listed = ([cell[:_LONGEST_CELL] for cell in review[:5]] for review in reviews)
        files["grades.csv"] = write_csv(rows)
        files["review.csv"] = write_csv([Review._fields[:5], *listed])
        folder.write_all(files | imports, durable=True)
        folder.remove_all_but(imports, WORKSHEET)
        return changes, list(imports)

    def _rows(self) -> Rows:
        numbers = range(1, len(self.key.tasks) + 1)
        header = ["student", "name", "email", "code", "score", "max", "status", "unmarked"]
        header += [f"exercise {n}" for n in numbers]
        rows: Rows = [[*header, "days late", "penalty", "late score"]]
        for grade in self.grades:
            who = grade.student
            parts = [None if s.unmarked == s.out_of else s.points for s in grade.exercises]
            parts += [None] * (len(numbers) - len(parts))
            totals = [number(grade.score), number(self.maximum), grade.status]
            points_ = map(number, [grade.unmarked or None, *parts])
            late = [grade.days_late or "", number(grade.penalty or None), number(grade.uncounted)]
            rows.append([who.student, who.name, who.email, grade.code, *totals, *points_, *late])
        has_late = any(grade.days_late or grade.uncounted is not None for grade in self.grades)
        return rows if has_late else [row[: len(header)] for row in rows]

    def _final(self) -> Iterator[tuple[Grade, Uploads]]:
        """A partial mark must not reach a gradebook, and Moodle refuses a student who has left."""
        pairs = zip(self.grades, self.uploads, strict=True)
        return (
            (g, uploads) for g, uploads in pairs if g.status == GRADED and not g.student.dropped
        )

    def _total(self, grade: Grade, out_of: Fraction | None = None) -> Decimal | str:
        """The score on a gradebook's scale, to the nearest step. Full marks stay full."""
        out_of, step = out_of or self.maximum, self.key.heading.round_to
        score = (grade.score or 0) * out_of / (self.maximum or 1)
        rounded = floor(score / step + Fraction(1, 2)) * step
        return number(out_of if score == out_of else min(rounded, out_of))

    def _canvas(self) -> bytes:
        """Canvas reads the leading columns by their place."""
        title, out_of = self._canvas_column()
        rows: Rows = [
            ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", title],
            ["    Points Possible", "", "", "", "", number(out_of)],
        ]
        for grade, uploads in self._final():
            who, upload = grade.student, uploads.get("canvas")
            is_stand_in = who.student in (who.name, who.email, who.login, who.canvas_id)
            ids = [who.canvas_id or (upload and upload.account), "" if is_stand_in else who.student]
            names = [who.name or who.student, *ids, who.login or who.email, who.section]
            rows.append([*names, self._total(grade, out_of)])
        return write_csv(rows, bom=False)

    def _canvas_column(self) -> tuple[str, Fraction]:
        """The gradebook's heading and maximum. Canvas drops a new title such as Final Score."""
        title, book = self.key.heading.title, self.canvas or Gradebook(self.key.canvas_maxima)
        if column := book.column_for(title):
            heading, out_of = column[0], column[1] or self.maximum
            if out_of != self.maximum:
                self.notes.append(
                    f"The grades in canvas.csv are scaled from {points(self.maximum)} to the "
                    f"maximum of {points(out_of)} that '{heading}' has."
                )
            return heading, out_of
        if self.canvas or any(sheet.canvas_id for sheet in self.key.sheets):
            self.notes.append(
                f"canvas.csv has a new column, out of {points(self.maximum)}, since the gradebook "
                f"has no single assignment called '{title}'. To fill one, give it that name, "
                "export the gradebook, and add that file to the command."
            )
        return re.sub(r"\b(Current|Final) (?=Score|Points|Grade)", r"\1-", title), self.maximum

    def _moodle(self) -> bytes:
        """Unless told otherwise, Moodle takes the first column for its own user numbers. An email
        there stops the import, where a small id would give the mark to another student."""
        rows = [[g.student.email, g.student.student, self._total(g)] for g, _ in self._final()]
        return write_csv([["Email address", "ID number", self.key.heading.title], *rows], bom=False)

    def _for_worksheet(self, worksheet: Worksheet) -> Iterator[tuple[str, Decimal | str]]:
        absent = []
        for grade, uploads in self._final():
            if upload := uploads.get("moodle"):
                yield upload.account, self._total(grade, worksheet.maximum)
            else:
                absent.append(grade.student.student)
        if absent:
            self.notes.append(f"Graded, but not found in {worksheet.path}: {', '.join(absent)}.")
        if worksheet.maximum != self.maximum:
            self.notes.append(
                f"The grades in {WORKSHEET} are scaled from {points(self.maximum)} to the "
                f"assignment's maximum of {points(worksheet.maximum)}."
            )


def _changes(folder: OutputFolder, rows: Rows) -> tuple[list[list[str]], dict[str, bytes]]:
    """Each mark that differs from the earlier grades.csv, and the list with those added.

    The list is written first, so that no change passes unseen. If a run then stopped, it is ahead
    of grades.csv, and so its last word on a mark counts.
    """

    def marks(header: Sequence[Any], body: Iterable[Sequence[Any]]) -> dict[tuple[str, str], str]:
        return {
            (str(row[0]), name): str(cell)
            for row in body
            for name, cell in zip(header, row, strict=True)
            if name in ("score", "max", "late score") or name.startswith("exercise")
        }

    earlier, journal = folder.root / "grades.csv", folder.root / "changes.csv"
    if not earlier.exists():
        return [], {}
    table = read_table(earlier)
    listed = [row.cells for row in read_table(journal).rows] if journal.exists() else []
    before = marks(table.header.cells, (row.cells for row in table.rows))
    before |= {(student, column): last for _, student, column, _, last in listed}
    after = marks(rows[0], rows[1:])
    pairs = ((place, before.get(place, ""), after.get(place, "")) for place in after | before)
    changed = [[*place, old, new] for place, old, new in pairs if old != new]
    regrade = str(int(listed[-1][0]) + 1 if listed else 1)
    content = write_csv([_CHANGES, *listed, *([regrade, *row] for row in changed)])
    return changed, {"changes.csv": content} if changed else {}
