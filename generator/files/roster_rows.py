"""Find a roster's rows of people among its titles and headers."""

import re
import unicodedata
from collections import Counter
from pathlib import Path

from generator.errors import InputError
from generator.files.roster_columns import (
    Columns,
    columns_by_content,
    columns_by_header,
    is_points_row,
    kind_of,
    rate_header,
)
from generator.files.tables import HEADER_SEARCH_ROWS, Row, read_rows
from generator.files.text import encoding_of, read_bytes

MAX_STUDENTS = 10_000
MAX_COLUMNS = 2_000
MAX_OTHER_ROWS = 1_000  # staff, titles and the like

_TITLE = re.compile(
    r"^# |:|\b(roster|list|class|course|section|students|names|report|export(ed)?|generated)\b",
    re.IGNORECASE,
)
# Signs that no name has: what Windows-1252 makes of other alphabets' letters, as in £ucja.
_GARBLED = re.compile(r"[£¥³¹¼½¾¿¯÷][^\W\d]|[^\W\d][£¥³¹¼½¾¿¯÷]|[À-ÿ]{4}")
_SUFFIX = re.compile(r"(Jr|Sr|II|III|IV|PhD)\.?")


def check_count(path: Path | str, count: int, limit: int) -> None:
    if count > limit:
        raise InputError(
            f"{path} is over the limit of {MAX_STUDENTS:,} students. Split it into smaller classes."
        )


def left_out(row: Row, reason: str, name: str = "") -> str:
    shown = one_line(name or ", ".join(filter(None, row.cells)))
    return f"Left out row {row.number} ({shown[:60]}): {reason}."


def rows_and_columns(
    path: Path | str, encoding: str | None, notes: list[str]
) -> tuple[list[Row], Columns]:
    rows, index, separator = read_rows(path, rate_header, encoding)
    if separator and not encoding:
        content = read_bytes(path)
        is_garbled = any(_GARBLED.search(cell) for row in rows for cell in row.cells)
        encoding = encoding_of(content, None) if is_garbled else encoding_of(content)
        if not encoding.lower().startswith(("ascii", "utf")):
            rows, index, _ = read_rows(path, rate_header, encoding)
            notes.append(
                f"{path} was read as {encoding}. If a name looks wrong, save the file as UTF-8, "
                "or name its encoding with --encoding."
            )
    check_count(path, len(rows), MAX_STUDENTS + MAX_OTHER_ROWS)
    if any(len(row.cells) > MAX_COLUMNS for row in rows):
        raise InputError(f"{path} is over the limit of {MAX_COLUMNS:,} columns. Delete spare ones.")
    if index is None:
        if late := next((row for row in rows if rate_header(row.cells) > 1), None):
            raise InputError(
                f"{path}, row {late.number}: a header may have {HEADER_SEARCH_ROWS - 1} rows "
                "above it at most. Move it to the top."
            )
        return _plain_list(path, _without_titles(rows, notes), notes)
    header, below = rows[index].cells, rows[index + 1 :]
    notes += [left_out(row, "it is above the header") for row in rows[:index]]
    columns = columns_by_header(header, below)
    if below and not {"name", "first", "last"}.intersection(columns):
        notes.append("No column is headed 'Name', so students go by their id or email.")
    if not columns.keys() & {"id", "canvas_id"}:
        notes += [
            f"The column '{header[place]}' is not used. If it holds the ids, head it 'id'."
            for place in range(len(header))
            if place not in columns.values() and _could_be_ids([row.cell(place) for row in below])
        ]
    overlong = [row for row in below if len(row.cells) > len(header)]
    if overlong and len(header) == 1:  # "Last, First" lines under a heading
        return _plain_list(path, below, notes)
    for row in overlong:
        # A remark beside the table does no harm, but a comma in a name shifts the later cells.
        if kind_of(row.cell(columns.get("email"))) != "email" and row.cells[len(header)]:
            raise InputError(
                f"{path}, row {row.number} has more cells than the header. Give every column a "
                'header, and put a name with a comma in quotation marks: "Last, First".'
            )
    if "canvas_id" in columns:  # the rows between Canvas's header and its first student
        below = below[next((n + 1 for n, row in enumerate(below[:3]) if is_points_row(row)), 0) :]
    return below, columns


def _could_be_ids(cells: list[str]) -> bool:
    return 2 * len({cell for cell in cells if kind_of(cell) == "id"}) > len(cells)


def _without_titles(rows: list[Row], notes: list[str]) -> list[Row]:
    """A list without the top rows that are a title, or a header that we do not know."""

    def looks(row: Row) -> tuple[bool, bool, bool]:
        line = " ".join(row.cells)
        return bool(_TITLE.search(line)), "@" in line, any(map(str.isdigit, line))

    usual = Counter(map(looks, reversed(rows))).most_common(1)[0][0]
    for index, row in enumerate(rows):
        titled, has_email, has_digit = looks(row)
        dated = has_digit and not any(usual) and all(kind_of(c) == "name" for c in row.cells)
        if not (dated or (titled and not usual[0]) or (any(usual) and not has_email | has_digit)):
            return rows[index:]
        notes.append(left_out(row, "it looks like a heading"))
    return rows


def _plain_list(path: Path | str, rows: list[Row], notes: list[str]) -> tuple[list[Row], Columns]:
    rows = [Row(row.number, with_suffix_joined(row.cells)) for row in rows]
    columns = columns_by_content(rows)
    is_unsplit = 2 * sum(":" in row.cells[0] for row in rows) > len(rows)
    if columns is None or is_unsplit:
        raise InputError(
            f"{path}, row {rows[0].number}: it is not clear what the columns hold. "
            "Separate them with commas, and put a header above them, such as: id,name,email"
        )
    if "first" in columns:
        notes.append(
            "Read names in two parts as 'Last, First'. If that is wrong, add the header "
            "'First name,Last name'."
        )
    return rows, columns


def with_suffix_joined(cells: list[str]) -> list[str]:
    """Undo the splitting of a line at the comma in "King, Jr."."""
    for place, cell in enumerate(cells):
        if place and _SUFFIX.fullmatch(cell):
            owner = 0 if place == 2 == len(cells) - 1 else place - 1  # "King, Martin, Jr."
            cells = cells[:place] + cells[place + 1 :]
            cells[owner] += f" {cell}"
            break
    return cells


def one_line(text: str) -> str:
    text = re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", re.sub("[\u200b\ufeff]", "", text))
    return unicodedata.normalize("NFC", " ".join(text.split()))
