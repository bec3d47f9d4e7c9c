"""One row of a table, and its cells as text, numbers and yes or no."""

import math
import re
import unicodedata
from dataclasses import dataclass
from typing import Any

import orjson

from kanrengo.errors import InputError

YES = frozenset({"true", "yes", "y", "1", "1.0", "x", "on", "はい", "○", "〇", "◯", "✓"})
NO = frozenset({"", "false", "no", "n", "0", "0.0", "-", "off", "いいえ", "×"})
COMMA_GROUPS = re.compile(r"[+-]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?")
POINT_GROUPS = re.compile(r"[+-]?[1-9]\d{0,2}(\.\d{3})+,\d+")
SPACE_IN_NUMBER = re.compile(r"(?<=\d)[ '’](?=\d{3}\b)")


@dataclass(frozen=True, slots=True)
class Row:
    """`values` has every column that was asked for. One that is empty or absent is ""."""

    values: dict[str, Any]
    source: str
    position: int  # from 1, as a spreadsheet counts
    decimal_comma: bool = False
    sheet: str | None = None

    @property
    def where(self) -> str:
        return f"{self.source}, row {self.position}"

    def text(self, column: str) -> str:
        """The cell as text, also where JSON has a number."""
        value = self.values[column]
        return value if isinstance(value, str) else orjson.dumps(value).decode()

    def number(self, column: str) -> float:
        """A finite number, written with a decimal point or comma, in any width, or as a percentage."""
        written = unicodedata.normalize("NFKC", self.text(column)).replace("−", "-").strip()
        digits = SPACE_IN_NUMBER.sub("", written.removesuffix("%"))
        if COMMA_GROUPS.fullmatch(digits) and (digits.count(",") > 1 or "." in digits):
            digits = digits.replace(",", "")
        elif POINT_GROUPS.fullmatch(digits):
            digits = digits.replace(".", "")
        elif COMMA_GROUPS.fullmatch(digits) and not self.decimal_comma:
            choices = f"{digits.replace(',', '.')} or {digits.replace(',', '')}"
            raise self.error(column, f"is ambiguous. Write {choices}")
        try:
            number = float(digits.replace(",", "."))
        except ValueError:
            number = math.nan
        if not math.isfinite(number) or "_" in digits:
            raise self.error(column, "is not a number")
        return number / 100 if written.endswith("%") else number

    def integer(self, column: str) -> int:
        number = self.number(column)
        if not number.is_integer():
            raise self.error(column, "is not a whole number")
        return int(number)

    def flag(self, column: str) -> bool:
        """Yes or no. An empty cell is no, and the column's own name is yes."""
        written = unicodedata.normalize("NFKC", self.text(column)).strip().lower()
        if written not in YES | NO | {column}:
            raise self.error(column, "is neither true nor false")
        return written not in NO

    def error(self, column: str, problem: str) -> InputError:
        return InputError(f"{self.where}: {column} {self.text(column)[:60]!r} {problem}.")
