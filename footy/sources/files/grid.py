"""A CSV file or a workbook as rows of text cells. Row `i` is line `i + 1`; empty rows are kept."""

import csv
import datetime as dt
import io
import re
import warnings
import zipfile
from fractions import Fraction
from typing import Any

from bs4.dammit import UnicodeDammit

from footy.core.limits import MOST_CELLS, MOST_ROWS, MOST_UNPACKED_BYTES
from footy.errors import InputError

Grid = list[list[str]]

_ZIP = b"PK\x03\x04"
_OLD_EXCEL = b"\xd0\xcf\x11\xe0"
# How each shows in a line: a comma between digits may be a decimal one. The first wins a tie.
_SEPARATORS = {"\t": "\t", ";": ";", "|": r"\|", ",": r",(?!\d)|(?<!\d),"}
_QUOTED = re.compile(r'"[^"]*"')
_SAMPLE_CHARACTERS = 20_000


def read_sheets(data: bytes) -> dict[str, Grid]:
    """Each visible sheet by its name. A CSV file is one sheet with an empty name.

    Cells are stripped, and rows differ in length.
    """
    if data.startswith(_OLD_EXCEL):
        raise InputError("This is an .xls workbook, or one with a password. Save it as .xlsx or CSV.")
    if data.startswith(_ZIP):
        return _read_workbook(data)
    text = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup if data else ""
    if text is None:
        raise InputError("The file is not text. Save it as CSV (UTF-8) or .xlsx.")
    # Files that were joined end to end keep a byte-order mark each.
    return {"": _read_csv(text.replace("\0", "").replace("\ufeff", ""))}


def _read_csv(text: str) -> Grid:
    separator = _separator(text)
    if text.count(separator) > MOST_CELLS:
        raise InputError(f"The file has more than {MOST_CELLS:,} cells. Split it.")
    lines = io.StringIO(text, newline=None)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    rows: Grid = []
    try:
        for row in reader:
            rows.append(list(map(str.strip, row)))
            # A quoted cell may span lines.
            rows.extend([] for _ in range(reader.line_num - len(rows)))
            if len(rows) > MOST_ROWS:
                raise InputError(f"The file has more than {MOST_ROWS:,} lines. Split it.")
    except csv.Error as error:
        raise InputError(f"Line {len(rows) + 1} is not valid CSV ({error}). Check its quotes.") from None
    return rows


def _separator(text: str) -> str:
    """The one on most lines. `csv.Sniffer` is misled by titles and by decimal commas."""
    lines = list(map(str.strip, _QUOTED.sub("", text[:_SAMPLE_CHARACTERS]).splitlines()))
    return max(_SEPARATORS, key=lambda one: sum(bool(re.search(_SEPARATORS[one], line)) for line in lines))


def _read_workbook(data: bytes) -> dict[str, Grid]:
    try:
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which are not read
            return _visible_sheets(data)
    except InputError:
        raise
    except Exception as error:  # openpyxl passes on whatever zipfile, zlib or the XML parser raises
        raise InputError(f"The file is not a readable .xlsx workbook ({error}). Save it again.") from None


def _visible_sheets(data: bytes) -> dict[str, Grid]:
    import openpyxl  # slow to import, and most files are CSV

    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(member.file_size for member in archive.infolist()) > MOST_UNPACKED_BYTES:
            raise InputError(f"The workbook unpacks to over {MOST_UNPACKED_BYTES // 2**20} MiB. Split it.")
    book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
    sheets: dict[str, Grid] = {}
    cells = 0
    for sheet in book.worksheets:
        if sheet.sheet_state != "visible":
            continue
        sheet.reset_dimensions()  # some programs state a wrong size
        rows = sheets[sheet.title] = []
        for row in sheet.iter_rows():
            rows.append([_cell_text(cell) for cell in row])
            cells += len(row) or 1
            if len(rows) > MOST_ROWS or cells > MOST_CELLS:
                raise InputError(
                    f"The workbook has over {MOST_ROWS:,} rows or {MOST_CELLS:,} cells. Split it."
                )
    return sheets


def _cell_text(cell: Any) -> str:
    match value := cell.value:
        case None:
            return ""
        case dt.datetime():
            return f"{value.date()} {_time_text(value.time(), cell.number_format)}".removesuffix(" 00:00:00")
        case dt.time():
            return _time_text(value, cell.number_format)
        case int() | float() if "?/" in cell.number_format:  # a price typed as 5/2
            return "{}/{}".format(*Fraction(value).limit_denominator(1000).as_integer_ratio())
        case float():
            return f"{value:.15g}"
    return str(value).strip()


def _time_text(time: dt.time, number_format: str) -> str:
    """A workbook keeps a typed 2:30 as 02:30, so its leading zero says nothing unless it shows AM or PM."""
    text = time.isoformat("seconds")
    return text.removeprefix("0") if time.hour and "AM/PM" not in number_format.upper() else text
