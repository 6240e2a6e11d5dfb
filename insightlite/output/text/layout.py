"""Tables and paragraphs in a fixed-width font, in which a Chinese character is twice as wide."""

import re
import shutil
import sys
from collections.abc import Iterator, Sequence

from insightlite.support.i18n import _
from insightlite.tables.levels import Cell
from insightlite.tables.table import Table
from insightlite.wording.phrases import shortened

_BAR_WIDTH = 20
_CELL_WIDTH, _LEAST_WIDTH = 60, 16
_LINE_WIDTH = 100
_BEFORE_A_UNIT = re.compile(r"(?<=\d) (?=[µnm]s\b)")


def _room() -> int:
    """The terminal's width. A file or a pipe has no limit."""
    return max(_LEAST_WIDTH, shutil.get_terminal_size((sys.maxsize, 0)).columns)


def _width(text: str) -> int:
    import wcwidth

    return wcwidth.wcswidth(text)


def aligned(rows: Sequence[Sequence[str]], alignments: Sequence[str] = ()) -> list[str]:
    """Each alignment is "left", which is the default, or "right"."""
    from tabulate import tabulate  # this and wcwidth are a tenth of a short command, and JSON needs neither

    text = tabulate(
        rows, tablefmt="plain", colalign=alignments or None, disable_numparse=True, preserve_whitespace=True
    )
    return text.splitlines()


def table_text(table: Table, most_rows: int | None = None, width: int = _CELL_WIDTH) -> Iterator[str]:
    rows = [[shortened(cell.text, width) for cell in row] for row in table.cell_rows(last=most_rows)]
    lines = aligned([titles := [heading.title for heading in table.headings], *rows], _alignments(table))
    if rows and (excess := max(map(_width, lines)) - _room()) > 0:
        # Figures are never cut. The widest text gives way, as far as it stays readable.
        widths = [max(_width(row[index]) for row in rows) for index in range(len(titles))]
        texts = [index for index, side in enumerate(_alignments(table)) if side == "left"]
        widest = max(texts, key=widths.__getitem__)
        for row in rows:
            row[widest] = shortened(row[widest], max(_LEAST_WIDTH, widths[widest] - excess))
        lines = aligned([titles, *rows], _alignments(table))
    yield from lines
    if len(table) > len(rows):
        yield _("{count:,} more rows are left out. --json has all.").format(count=len(table) - len(rows))


def sections_text(tables: Sequence[Table]) -> list[str]:
    """Tables with the same columns under one header, each below its title, and with its ratio as a bar."""
    rows = [["", *(heading.title for heading in tables[0].headings[1:]), ""]]
    for table in tables:
        rows.append([shortened(table.title), *([""] * len(table.headings))])
        rows += ([f"  {name.text}", *(cell.text for cell in cells), _bar(cells)] for name, *cells in table.cell_rows())
    lines = aligned(rows, [*_alignments(tables[0]), "left"])
    fits = max(map(_width, lines)) <= _room()
    return lines if fits else aligned([row[:-1] for row in rows], _alignments(tables[0]))


def _alignments(table: Table) -> list[str]:
    return ["left" if heading.is_text or not index else "right" for index, heading in enumerate(table.headings)]


def _bar(cells: list[Cell]) -> str:
    fraction = next((cell.bar for cell in cells if cell.bar), 0)
    return "#" * round(min(1, fraction) * _BAR_WIDTH)


def wrapped(text: str, indent: str = "") -> list[str]:
    """A time stays on one line with its unit."""
    glued = _BEFORE_A_UNIT.sub("\xa0", text)
    import wcwidth

    lines = wcwidth.wrap(
        glued, min(_LINE_WIDTH, _room()), initial_indent=indent, subsequent_indent=indent, break_on_hyphens=False
    )
    return [line.replace("\xa0", " ") for line in lines]
