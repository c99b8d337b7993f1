"""CSV for spreadsheets, with text escaped so that it is never evaluated as a formula."""

import csv
import re
from collections.abc import Iterable
from functools import lru_cache
from io import BytesIO, TextIOWrapper

from combatlog.presentation.text.lines import escape_controls
from projections.event_rows import COLUMNS, Cell, Row

# Also after a semicolon, where a spreadsheet in much of Europe would start a new cell.
FORMULA_START = re.compile(r'(?:^|(?<=;))(?=[\s"\u200b-\u200f\ufeff]*+[-=+@－＝＋＠])')


def encode_csv(rows: Iterable[Row]) -> bytes:
    """Encode `rows` as UTF-8 with a BOM. Without one, Excel assumes the system's code page."""
    with TextIOWrapper(data := BytesIO(), "utf-8", newline="") as file:
        file.write("\ufeff")
        writer = csv.writer(file)
        writer.writerow(COLUMNS)
        writer.writerows(map(_escape_formula, row) for row in rows)
        file.flush()
        return data.getvalue()


@lru_cache(maxsize=8192)
def _escape_formula(cell: Cell) -> Cell:
    return FORMULA_START.sub("'", escape_controls(cell)) if isinstance(cell, str) else cell
