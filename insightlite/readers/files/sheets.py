"""CSV files, as a tool wrote them or as a spreadsheet saved them again."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from insightlite.model.warnings import ProfileWarning, WarningCode
from insightlite.readers.files.file_preview import preview_of
from insightlite.readers.files.plain import plain_bytes
from insightlite.readers.files.text import clean_text
from insightlite.support.errors import file_error
from insightlite.support.i18n import _, listed

_HEAD_BYTES = 32 * 1024
_LINES_ABOVE_HEADER = 10
_PIECE_BYTES, _LINES_IN_A_CELL = 2**21, 100
_GROUPED = r"\s*-?\d{1,3}(?:,\d{3})+(?:\.\d+)?\s*"
_DECIMAL_COMMA = r"\s*-?\d+,\d+(?:[eE][-+]?\d+)?\s*"
_GROUPED_BY_DOTS = r"\s*-?[1-9]\d{0,2}(?:\.\d{3})+(?:,\d+)?\s*"
_DECIMAL_POINT = r"\s*-?\d+\.\d+\s*"
_GROUP_MARKS = " \u202f\u2009'\u2019"  # a no-break space has become a plain one by now
_GROUPED_BY_MARKS = re.compile(rf"\s*-?\d{{1,3}}(?:[{_GROUP_MARKS}]\d{{3}})+(?:[.,]\d+)?\s*")
_UNIT_AT_END = re.compile(r" ?\( ?([^()]*?) ?\)$")
_SHARE_COLUMN = re.compile(r"%|ratio(?!n)|rate|utili[sz]ation|percent", re.IGNORECASE)
_SHOWN_CELLS, _SHOWN_LENGTH = 4, 30

TOTAL_WORDS = ("total", "sum", "合计", "总计", "汇总")  # a row that a spreadsheet's user added

IsHeader = Callable[[Collection[str]], bool]


def column_name(header: str) -> str:
    """As its tool writes it: with plain brackets, no space before the unit, and `us`."""
    name = " ".join(unicodedata.normalize("NFKC", header).split())
    return _UNIT_AT_END.sub(lambda unit: f"({unit[1].replace('μ', 'u')})", name)


def column_key(name: str) -> str:
    return column_name(name).lower()


def without_percent(cell: str, column: str) -> str:
    """A spreadsheet saves 0.25 as 25% once the cell is formatted so. In a column of percentages the sign adds nothing.

    Where the column holds no share, such a cell stays text.
    """
    if "%" not in cell and "\uff05" not in cell:
        return cell
    match = re.fullmatch(r"\s*(\d{1,18})(?:[.,](\d{1,18}))?\s?%\s*", unicodedata.normalize("NFKC", cell))
    if not (match and _SHARE_COLUMN.search(column)):
        return cell
    return repr(float(f"{match[1]}.{match[2] or 0}e{0 if '%' in column else -2}"))


def not_numbers(path: Path, examples: dict[str, str]) -> ProfileWarning:
    """`examples` has a cell of each such column."""
    cells = listed(
        f"{column} “{cell.strip()[:_SHOWN_LENGTH]}”" for column, cell in list(examples.items())[:_SHOWN_CELLS]
    )
    return WarningCode.NOT_A_NUMBER.says(
        _("{file} has cells that are no numbers, and count as missing: {cells}."), file=path.name, cells=cells
    )


@dataclass(frozen=True)
class Sheet:
    path: Path
    names: list[str]  # in their own letter case
    delimiter: str
    lines_above: int  # titles and blank lines, and the header itself

    @staticmethod
    def sniff(path: Path, is_header: IsHeader) -> "Sheet | None":
        """`is_header` is given the keys of each candidate line."""
        lines = preview_of(path).text[:_HEAD_BYTES].split("\n")[:_LINES_ABOVE_HEADER]
        for index, line in enumerate(lines):
            delimiter = max(",;\t|", key=line.count)
            names = [column_name(name) for name in _cells(line, delimiter)]
            if is_header([column_key(name) for name in names]):
                return Sheet(path, names, delimiter, index + 1)
        return None

    @property
    def keys(self) -> list[str]:
        return [column_key(name) for name in self.names]

    @property
    def ends_inside_a_row(self) -> bool:
        file = plain_bytes(self.path)
        tail = (
            file.read(max(0, file.size - _HEAD_BYTES)).replace(b"\0", b"").decode("latin-1").rpartition("\n")[2].strip()
        )
        return bool(tail) and len(_cells(tail.rpartition("\r")[2], self.delimiter)) < len(
            list(filter(None, self.names))
        )

    def rows(self, one_line_each: bool = False, with_totals: bool = False, containing: str = "") -> Iterator[list[str]]:
        """For small tables. Rows come as long or short as they are. `containing` picks among rows of one line each."""
        try:
            lines = self._body(whole_rows_only=one_line_each)
            for row in (
                (_cells(line, self.delimiter) for line in lines if containing in line)
                if one_line_each
                else csv.reader(lines, delimiter=self.delimiter)
            ):
                if any(map(str.strip, row)) and (with_totals or row[0].strip().lower() not in TOTAL_WORDS):
                    yield [self.plain(cell).strip() for cell in row]
        except csv.Error as error:
            raise self.invalid(error) from error

    def pieces(self) -> Iterator[str]:
        """For large tables: the text below the header, some thousand whole rows at a time."""
        file, rest = plain_bytes(self.path), b""
        size = file.size if b"\0" in file.read(0, _HEAD_BYTES) else _PIECE_BYTES  # wide characters cannot be cut
        lines_above = self.lines_above
        for at in range(0, file.size, size):
            data, is_last = rest + file.read(at, size), at + size >= file.size
            cut = len(data) if is_last else _end_of_rows(data)
            text, rest = "".join(clean_text(data[:cut]).split("\n", lines_above)[lines_above:]), data[cut:]
            lines_above *= not cut
            yield text.rpartition("\n")[0] if is_last and self.ends_inside_a_row else text

    def plain(self, cell: str) -> str:
        """Without a spreadsheet's decimal commas and grouping marks."""
        if _GROUPED_BY_MARKS.fullmatch(cell):
            return re.sub(f"[{_GROUP_MARKS}]", "", cell).replace(",", ".")
        if self.has_decimal_commas and "." in cell and re.fullmatch(_GROUPED_BY_DOTS, cell):
            cell = cell.replace(".", "")
        if "," not in cell:
            return cell
        pattern, replacement = (_GROUPED, "") if self.delimiter == "," else (_DECIMAL_COMMA, ".")
        return cell.replace(",", replacement) if re.fullmatch(pattern, cell) else cell

    @cached_property
    def has_decimal_commas(self) -> bool:
        """Only then is 1.800 not 1.8. A shape such as 8,16 looks like one, so they must outnumber decimal points."""
        lines = (
            preview_of(self.path).text[:_HEAD_BYTES].split("\n")[self.lines_above :] if self.delimiter != "," else []
        )
        cells = [cell for line in lines for cell in _cells(line, self.delimiter)]
        commas = sum("," in c and bool(re.fullmatch(f"{_DECIMAL_COMMA}|{_GROUPED_BY_DOTS}", c)) for c in cells)
        return commas > sum(
            bool(re.fullmatch(_DECIMAL_POINT, c)) and not re.fullmatch(_GROUPED_BY_DOTS, c) for c in cells
        )

    def _body(self, whole_rows_only: bool = False) -> io.StringIO:
        body = "".join(clean_text(plain_bytes(self.path).read()).split("\n", self.lines_above)[self.lines_above :])
        return io.StringIO(body.rpartition("\n")[0] if whole_rows_only and self.ends_inside_a_row else body)

    def invalid(self, error: Exception) -> Exception:
        return file_error(self.path, _("not a valid CSV file ({cause})").format(cause=str(error).strip()))


def _cells(line: str, delimiter: str) -> list[str]:
    try:
        return next(csv.reader([line], delimiter=delimiter), [])
    except csv.Error:  # a cell past the module's limit
        return line.split(delimiter)


def _end_of_rows(data: bytes) -> int:
    """After the last line break that is outside quotes, or else, since a quote may be a stray one, after the last."""
    cut = last = data.rfind(b"\n") + 1
    quotes = data.count(b'"', 0, cut)
    for _line in range(_LINES_IN_A_CELL):
        if quotes % 2 == 0:
            return cut or last
        cut, after = data.rfind(b"\n", 0, cut - 1) + 1, cut
        quotes -= data.count(b'"', cut, after)
    return last
