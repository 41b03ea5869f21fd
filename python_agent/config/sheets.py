"""A table of towers or enemies, as spreadsheets save it. The engine checks what the cells say."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from string import ascii_uppercase
from typing import Any

from python_agent.errors import InputError
from python_agent.files import read_text

MAX_BYTES = 256 * 1024
MOST_COLUMNS = 26 * 27
# Their cells stay text, however much they look like numbers.
NAME_KEYS = {"name", "upgrade_of", "damage_type", "splits_into", "tower_types", "themes"}
HEADINGS = {"name", "cost", "damage", "health", "speed"}
TOTALS = {"total", "totals", "grand total", "sum", "average", "mean"}
_SPACES = re.compile(r"(?<=\d)[\s'\N{RIGHT SINGLE QUOTATION MARK}](?=\d{3}\b)|\s+(?=%)")
_FORMULA = re.compile(r"^'?(?=[=+@-])")


def number_in(text: str, decimal: str = ".") -> float | None:
    """None unless it is a number or a percentage with this `decimal` mark. The other groups thousands."""
    point, group = re.escape(decimal), re.escape("," if decimal == "." else ".")
    whole = rf"(?:[1-9]\d{{0,2}}(?:{group}\d{{3}})+|\d*)"
    found = re.fullmatch(
        rf"([+-]?(?=\D?\d){whole}(?:{point}\d*)?(?:e[+-]?\d\d?)?)(%?)", _SPACES.sub("", text), re.I
    )
    if found is None or len(text) > 40 or not re.search(r"\d", re.split("[eE]", found[1])[0]):
        return None
    return float(
        re.sub(group, "", found[1]).replace(decimal, ".")
        + ("e-2" if found[2] and "e" not in text.lower() else "")
    )


def read_sheet(path: Path) -> tuple[list[dict[str, Any]], dict[str, Any]]:
    """Its rows by heading, and where they stand in the file: the `file`, the `rows` and the `columns`."""
    text = unicodedata.normalize("NFC", read_text(path, MAX_BYTES))
    if "\0" in text:
        raise InputError(f"{path}: not UTF-8 text; save it as CSV in UTF-8")
    separator, top, grid = _laid_out(path, text)
    keys = [re.sub(r"[\s,#]+", " ", cell).strip().lower().replace(" ", "_") for cell in grid[top]]
    for column, key in enumerate(keys):
        if key and key in keys[:column]:
            raise InputError(f"{_place(path, top + 1, column)}: there are two columns '{key[:40]}'; keep one")
    rows = {
        number: row
        for number, row in enumerate(grid[top + 1 :], top + 2)
        if any(row) and not re.match(r"#(?!\d)", next(filter(None, row)))
    }
    _check_widths(path, keys, rows, separator)
    for number, row in list(rows.items())[-1:]:
        if next(filter(None, row)).lower().strip(":") in TOTALS:
            raise InputError(
                f"{path}, row {number}: it looks like a row of totals; start it with # or move it up"
            )
    cells = [
        cell for row in rows.values() for key, cell in zip(keys, row, strict=False) if key not in NAME_KEYS
    ]
    decimal = _decimal_mark(cells, separator)
    tables = [
        {
            key: _FORMULA.sub("", cell)
            if key in NAME_KEYS
            else _value(cell, decimal, _place(path, number, column))
            for column, (key, cell) in enumerate(zip(keys, row, strict=False))
            if key and cell
        }
        for number, row in rows.items()
    ]
    columns = {key: _letters(column) for column, key in enumerate(keys) if key}
    return tables, {"file": path.name, "rows": list(rows), "columns": columns}


def sheet_text(rows: Sequence[Mapping[str, Any]], keys: Iterable[str]) -> str:
    """With a byte-order mark, without which Excel takes it for another encoding."""
    text = io.StringIO()
    writer = csv.DictWriter(text, list(keys), lineterminator="\n")
    writer.writeheader()
    writer.writerows({key: _cell(value) for key, value in row.items()} for row in rows)
    return "\N{ZERO WIDTH NO-BREAK SPACE}" * (not text.getvalue().isascii()) + text.getvalue()


def _cell(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return " ".join(value) if isinstance(value, list) else _FORMULA.sub("'", str(value))


def _laid_out(path: Path, text: str) -> tuple[str, int, list[list[str]]]:
    """The separator and the row with which most of the usual headings are found, and all the cells."""
    readings, failure = [], "no row has the headings, such as name and cost or health"
    for separator in ",;\t|":
        reader = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True)
        try:
            grid = [[cell.strip() for cell in row] for row in reader]
        except csv.Error as error:
            failure = f"line {reader.line_num}: {error}"
            continue
        for top, row in enumerate(grid[:100]):
            readings.append((len(HEADINGS & {cell.lower() for cell in row}), len(row), -top, separator, grid))
    found, width, top, separator, grid = max(
        readings, key=lambda one: (one[0], one[1] > 1, one[2]), default=(0, 0, 0, "", [])
    )
    if not found:
        raise InputError(f"{path}: {failure}")
    if width > MOST_COLUMNS:
        raise InputError(f"{path}: more than the limit of {MOST_COLUMNS} columns")
    for number, row in enumerate(grid[-top:], 1 - top):
        if any(cell.count("\n") and cell.count(separator) >= width - 1 > 0 for cell in row):
            raise InputError(
                f"{path}, row {number}: a quotation mark is not closed, so it swallows the next row"
            )
    return separator, -top, grid


def _check_widths(path: Path, keys: list[str], rows: Mapping[int, list[str]], separator: str) -> None:
    """Words under no heading are notes. A figure there has slipped out of its column."""
    is_ragged = len({len(row) for row in rows.values()}) > 1
    hint = '; with commas between cells, write 0.5 or "0,5"' * (separator == ",")
    for number, row in rows.items():
        for column, cell in enumerate(row[:MOST_COLUMNS]):
            is_figure = number_in(cell) is not None or number_in(cell, ",") is not None
            if is_figure and not "".join(keys[column : column + 1]):
                raise InputError(f"{_place(path, number, column)}: {cell} stands under no heading{hint}")
        if hint and is_ragged and len(row) > len(keys) and not any(row[len(keys) :]):
            raise InputError(f"{path}, row {number}: it has more cells than there are headings{hint}")


def _decimal_mark(cells: Sequence[str], separator: str) -> str | None:
    """The one that the file's clear figures use. With none of those, commas between cells imply a point."""
    marks = {
        mark
        for cell in cells
        for mark, other in (".,", ",.")
        if number_in(cell, mark) is not None and number_in(cell, other) is None
    }
    if len(marks) == 1:
        return marks.pop()
    return "." if separator == "," and not marks and not any("," in cell for cell in cells) else None


def _value(cell: str, decimal: str | None, place: str) -> float | str:
    readings = {number for mark in decimal or ".," if (number := number_in(cell, mark)) is not None}
    if len(readings) > 1:
        low, high = sorted(readings)
        raise InputError(f"{place}: {cell} may mean {low:g} or {high:g}; write {cell}0 or {high:.0f}")
    return readings.pop() if readings else cell


def _letters(column: int) -> str:
    return ("" if column < 26 else ascii_uppercase[column // 26 - 1]) + ascii_uppercase[column % 26]


def _place(path: Path, row: int, column: int) -> str:
    return f"{path}, row {row}, column {_letters(column)}"
