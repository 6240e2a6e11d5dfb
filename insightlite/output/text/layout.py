"""Tables and paragraphs in a fixed-width font, in which a Chinese character is twice as wide."""

import re
from collections.abc import Iterator, Sequence

import wcwidth
from tabulate import tabulate

from insightlite.support.i18n import _
from insightlite.tables.levels import Cell
from insightlite.tables.table import Table
from insightlite.wording.phrases import shortened

_BAR_WIDTH = 20
_CELL_WIDTH = 60
_LINE_WIDTH = 100
_BEFORE_A_UNIT = re.compile(r"(?<=\d) (?=[µnm]s\b)")


def aligned(rows: Sequence[Sequence[str]], alignments: Sequence[str] = ()) -> list[str]:
    """Each alignment is "left", which is the default, or "right"."""
    text = tabulate(
        rows, tablefmt="plain", colalign=alignments or None, disable_numparse=True, preserve_whitespace=True
    )
    return text.splitlines()


def table_text(table: Table, most_rows: int | None = None, width: int = _CELL_WIDTH) -> Iterator[str]:
    rows = [[shortened(cell.text, width) for cell in row] for row in table.cell_rows(last=most_rows)]
    yield from aligned([[heading.title for heading in table.headings], *rows], _alignments(table))
    if len(table) > len(rows):
        yield _("{count:,} more rows are left out. --json has all.").format(count=len(table) - len(rows))


def sections_text(tables: Sequence[Table]) -> list[str]:
    """Tables with the same columns under one header, each below its title, and with its ratio as a bar."""
    rows = [["", *(heading.title for heading in tables[0].headings[1:]), ""]]
    for table in tables:
        rows.append([shortened(table.title), *([""] * len(table.headings))])
        rows += ([f"  {name.text}", *(cell.text for cell in cells), _bar(cells)] for name, *cells in table.cell_rows())
    return aligned(rows, [*_alignments(tables[0]), "left"])


def _alignments(table: Table) -> list[str]:
    return ["left" if heading.is_text or not index else "right" for index, heading in enumerate(table.headings)]


def _bar(cells: list[Cell]) -> str:
    fraction = next((cell.bar for cell in cells if cell.bar), 0)
    return "#" * round(min(1, fraction) * _BAR_WIDTH)


def wrapped(text: str, indent: str = "") -> list[str]:
    """A time stays on one line with its unit."""
    glued = _BEFORE_A_UNIT.sub("\xa0", text)
    lines = wcwidth.wrap(glued, _LINE_WIDTH, initial_indent=indent, subsequent_indent=indent, break_on_hyphens=False)
    return [line.replace("\xa0", " ") for line in lines]
