"""The sheets of an xlsx, xls or ods workbook as rows of text."""

import datetime
import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from python_calamine import CalamineWorkbook, CellError, SheetVisibleEnum

from generator.errors import InputError
from generator.files.cells import DateCell, Row, check_size, trimmed
from generator.files.text import MEGABYTE

MAX_UNPACKED_BYTES = 400 * MEGABYTE
_FILLED_CELL = re.compile(rb'<c r="([A-Z]{1,3})(\d{1,9})"[^>/]*><[fvi]')
_ODS_TAG = re.compile(rb"<table:(table|table-row|(?:covered-)?table-cell)(\s[^>]*)?>")
_ODS_REPEATS = re.compile(rb"""number-(?:rows|columns)-repeated=["'](\d{1,30})""")
_STYLES = "xl/styles.xml"


def sheets(content: bytes, path: Path | str) -> Iterator[list[Row]]:
    """The rows of each visible sheet in turn."""
    with _reporting(path):
        archive = zipfile.ZipFile(io.BytesIO(content)) if content.startswith(b"PK") else None
        if archive:
            _check_archive(archive, path)
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
    for sheet in workbook.sheets_metadata:
        if sheet.visible != SheetVisibleEnum.Visible:
            continue
        with _reporting(path):
            table = workbook.get_sheet_by_name(sheet.name, load_merged_cells=False)
            bottom, right = table.end or (0, 0)
            check_size(path, table.height, (bottom + 1) * (right + 1))
            values: list[list[Any]] = table.to_python(skip_empty_area=False, preserve_errors=True)
            for row, column, digits in _padded_cells(archive, sheet.name) if archive else ():
                if isinstance(values[row][column], int | float):
                    values[row][column] = _text(values[row][column]).zfill(digits)
        rows = (Row(n, trimmed(list(map(_text, row)))) for n, row in enumerate(values, 1))
        yield [row for row in rows if row.cells]


def _text(value: object) -> str:
    if isinstance(value, float):  # to the 15 digits that a spreadsheet shows
        return str(int(value)) if value.is_integer() and abs(value) < 1e21 else f"{value:.15g}"
    if isinstance(value, str):
        return value.strip()
    if isinstance(value, datetime.date | datetime.time | datetime.timedelta):
        return DateCell(value)
    if isinstance(value, bool):
        return str(value).upper()
    return value.value if isinstance(value, CellError) else str(value)


def _column(letters: str) -> int:
    """1 for A, 27 for AA."""
    return sum((ord(letter) - 64) * 26**place for place, letter in enumerate(reversed(letters)))


def _check_archive(archive: zipfile.ZipFile, path: Path | str) -> None:
    """Refuse what would exhaust memory: calamine makes room for all cells up to the furthest."""
    if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
        raise InputError(
            f"{path} unpacks to over the limit of {MAX_UNPACKED_BYTES // MEGABYTE} MB. "
            "Save the sheet that you need as CSV."
        )
    for name in archive.namelist():
        if name.startswith("xl/worksheets/"):
            columns = set()
            for cell in _FILLED_CELL.finditer(archive.read(name)):
                columns.add(cell[1])
            if columns:  # rows come in order, so the last cell is in the lowest
                right = max(_column(letters.decode()) for letters in columns)
                check_size(path, cells=right * int(cell[2]))
        elif name == "content.xml":
            _check_ods(archive.read(name), path)


def _check_ods(content: bytes, path: Path | str) -> None:
    """A row or cell says how often it repeats, so a tiny file can stand for a vast table."""
    row = column = right = 0
    for tag in _ODS_TAG.finditer(content):
        attributes = tag[2] or b""
        count = int(found[1]) if (found := _ODS_REPEATS.search(attributes)) else 1
        if tag[1] == b"table":
            row = right = 0
        elif tag[1] == b"table-row":
            row, column = row + count, 0
        else:
            column += count
            if b"office:value" in attributes:
                right = max(right, column)
                check_size(path, cells=right * row)


def _padded_cells(archive: zipfile.ZipFile, sheet: str) -> Iterator[tuple[int, int, int]]:
    """Row, column and digits of xlsx cells in a format such as 00000, which calamine ignores."""
    if _STYLES not in archive.namelist() or b'formatCode="00' not in archive.read(_STYLES):
        return  # the usual case, which spares a second and much slower reading
    from openpyxl import load_workbook

    for row in load_workbook(archive.fp, read_only=True)[sheet].iter_rows():
        for cell in row:
            if cell.value is not None and re.fullmatch("00+", cell.number_format):
                yield cell.row - 1, cell.column - 1, len(cell.number_format)


@contextmanager
def _reporting(path: Path | str) -> Iterator[None]:
    try:
        yield
    except (InputError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # damage shows in many ways, and Rust's panic is no Exception
        raise InputError(
            f"{path} cannot be read as a spreadsheet ({error}). If it is one, open it and save "
            "it again as xlsx or CSV, without a password."
        ) from None
