"""Read answer files of every layout into entries. What cannot be read goes on the review list."""

from collections.abc import Collection
from dataclasses import dataclass

from generator.errors import InputError
from generator.files.canvas import Gradebook, as_gradebook
from generator.files.tables import Row, read_rows
from generator.files.text import decode
from generator.files.worksheet import Worksheet, as_worksheet
from generator.grading.column_contents import RoleOf, add_by_content
from generator.grading.columns import Columns, question_id, read_columns
from generator.grading.entries import Arrival, Cell, Entry, Review, Who
from generator.grading.sources import TABLES, TEXTS, Source
from generator.grading.times import DateOrder, read_times
from generator.grading.typed_text import read_lines, text_of_page

NO_ANSWER = "-"
_LAYOUT = "Head the columns student, blank and answer, or student and the blanks' ids."
_SPILLED = "The row has more cells than the header. Put answers with commas in quotes."


@dataclass(frozen=True)
class Reader:
    ids: Collection[str]  # of the blanks, and the exercises' numbers
    written: Collection[str]  # the blanks that a person marks
    role_of: RoleOf
    order: DateOrder | None
    encoding: str | None
    reviews: list[Review]

    def read(self, source: Source) -> list[Entry] | Worksheet | Gradebook:
        path, suffix = source.path, source.path.suffix.lower()
        if source.is_collected and suffix not in (*TABLES, *TEXTS, ".json", ".zip", ""):
            raise InputError(f"{path} is not a table of answers, so it was not marked.")
        content, encoding = source.read(), self.encoding
        if suffix == ".zip":  # any that could be opened is here as its files
            raise InputError(
                f"{path} is a zip that is empty, damaged, too large, or more than one zip within "
                "another. Unpack it yourself."
            )
        if suffix in (".html", ".htm"):
            content, encoding = text_of_page(decode(content, path, encoding)).encode(), "utf-8"
        try:
            rows, index, _ = read_rows(path, self._rating, encoding, content)
        except InputError:
            if suffix not in TEXTS:  # in which a stray quotation mark does no harm
                raise
            rows, index = [], None
        # A worksheet's text entries and comments can make one of its rows look like a header.
        if rows and index != 0 and not source.upload and (worksheet := as_worksheet(path, rows)):
            return worksheet
        if not (source.is_collected or source.is_markers) and (gradebook := as_gradebook(rows)):
            return gradebook
        if index is not None:
            return self._from_table(source, rows[index], rows[index + 1 :])
        text = decode(content, path, encoding) if suffix in TEXTS else ""
        who, answers = read_lines(text, self.ids, self.written)
        if not any(cell.question in self.ids for cell in answers):
            if suffix in TEXTS:
                raise InputError(f"{path} has no lines such as '2a: 0.5', nor a table of answers.")
            raise InputError(f"{path} has no heading that names answers. {_LAYOUT}")
        return [Entry(path, 1, who, Arrival(str(path)), answers=answers)]

    def _rating(self, cells: list[str]) -> int:
        return read_columns(cells, self.ids).rating

    def _from_table(self, source: Source, header: Row, rows: list[Row]) -> list[Entry]:
        columns, path = read_columns(header.cells, self.ids), source.path
        body = [row for row in rows if row.cells != header.cells]
        add_by_content(columns, body, self.role_of)
        entries: dict[tuple, Entry] = {}
        about: tuple[str, ...] = ()
        for row in body:
            said = columns.about(row)
            is_ditto = said == about or all(a in ("", b) for a, b in zip(said, about, strict=False))
            about = about if columns.is_long and about and is_ditto and not source.is_scan else said
            name = about if columns.is_long else (row.number,)
            if name not in entries:
                arrival = Arrival(f"{path}, row {row.number}", about[-1])
                entries[name] = Entry(path, row.number, Who(*about[:-1]), arrival)
            if source.is_scan:
                entries[name].answers.append(self._reading(row, columns))
            else:
                _add_cells(entries[name], row, columns, len(header.cells))
        for place in columns.strays:
            if not columns.is_long and any(row.cell(place) for row in body):
                cause = (
                    "No sheet has this blank, so the column was not marked. Correct its heading."
                )
                self.reviews.append(
                    Review("", header.cells[place], "", cause, f"{path}, row {header.number}")
                )
        times = read_times((entry.arrival.text for entry in entries.values()), self.order)
        for entry in entries.values():
            entry.is_scan, entry.is_wide = source.is_scan, source.is_scan or not columns.is_long
            entry.arrival.is_sent = bool(columns.times)
            if entry.points and not entry.has_answers:  # a marker's date is no submission
                entry.arrival.text = ""
            entry.arrival.stated = times.get(entry.arrival.text)
        return [e for e in entries.values() if e.points or e.has_answers or e.arrival.text]

    def _reading(self, row: Row, columns: Columns) -> Cell:
        """One box of a scanned page."""
        blank, text, status, reason = (
            row.cell(columns.roles.get(role)) for role in ("blank", "answer", "status", "reason")
        )
        if status == "read":
            return Cell(blank, text or NO_ANSWER * (blank in self.written), row.number)
        return Cell(blank, text, row.number, reason or "The scan needs a look. Run `review`.")


def _add_cells(entry: Entry, row: Row, columns: Columns, width: int) -> None:
    answers, points, is_spilled = columns.answers, columns.points, len(row.cells) > width
    if columns.is_long:
        label = row.cell(columns.roles["blank"])
        question = question_id(label) or label
        answers, points = (
            [(columns.roles[role], question)] if role in columns.roles else []
            for role in ("answer", "points")
        )
    for place, question in answers:
        text = ",".join(row.cells[place:]) if is_spilled and columns.is_long else row.cell(place)
        entry.answers.append(Cell(question, text, row.number, _SPILLED if is_spilled else ""))
    if not (is_spilled and answers):
        entry.points += [Cell(q, row.cell(at), row.number) for at, q in points if row.cell(at)]
