"""Each core's two CSV files: its figures per instruction address, and per line."""

import contextlib
import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np

from insightlite.model.code import AddressCycles, Frame, InstructionTable, LineTable
from insightlite.model.fields import Field, Unit
from insightlite.model.untraced import CountedInstruction
from insightlite.readers.files.sheets import Sheet
from insightlite.readers.formats.ascend.dialect import pipe_named
from insightlite.readers.formats.msprof.simulator.dialects import BARRIER
from insightlite.readers.formats.msprof.simulator.tables import CAP, TableError
from insightlite.support.errors import InputError
from insightlite.support.i18n import _

_INSTRUCTIONS, _LINES = ("instr", "addr", "pipe", "call_count", "cycles"), ("code", "call_count", "cycles")


class _NotANumber(Exception):
    pass


class _Row(NamedTuple):
    name: str
    address: int
    pipe: str
    executions: int
    cycles: int


def is_table(path: Path) -> bool:
    return any(_sheet(path, columns) for columns in (_INSTRUCTIONS, _LINES))


def has_tables(folder: Path) -> bool:
    return bool(_file_in(folder, "instr_exe"))


def cut_file(place: Path, table: str) -> str | None:
    """The name of that table's file, if it ends inside a row."""
    with contextlib.suppress(TableError, InputError, OSError):
        sheet = _sheet_in(place, table, _LINES if table == "code_exe" else _INSTRUCTIONS)
        return sheet.path.name if sheet and sheet.ends_inside_a_row else None
    return None


def _sheet(path: Path, columns: Collection[str]) -> Sheet | None:
    return Sheet.sniff(path, lambda keys: set(columns) <= set(keys))


def _file_in(place: Path, table: str) -> Path | None:
    """Of two, the later export."""
    return max((p for p in place.iterdir() if f"_{table}" in p.name.lower() and ".csv" in p.name.lower()), default=None)


def _sheet_in(place: Path, table: str, columns: Collection[str]) -> Sheet | None:
    """`place` is a core's folder, or one CSV by itself."""
    file = _file_in(place, table) if place.is_dir() else place
    sheet = _sheet(file, columns) if file else None
    if file and not sheet and place.is_dir():
        raise TableError(_("{file}: it is damaged").format(file=file))
    return sheet


@contextlib.contextmanager
def _reading(place: Path) -> Iterator[None]:
    try:
        yield
    except _NotANumber as error:
        raise TableError(_("{file}: “{cell}” is no whole number").format(file=place, cell=str(error)[:30])) from error
    except (InputError, OSError, ValueError, OverflowError, LookupError) as error:
        raise TableError(_("{file}: a row does not fit its header").format(file=place)) from error


def _whole(text: str) -> int:
    """A spreadsheet may have grouped its digits, or given it decimals."""
    text = re.sub(r"[ .]", "", text) if re.fullmatch(r"[1-9]\d{0,2}([ .]\d{3})+", text) else text
    with contextlib.suppress(ValueError, OverflowError):
        if 0 <= (value := int(text, 16) if text.lower().startswith("0x") else round(float(text))) < 2**62:
            return value
    raise _NotANumber(text)


def _address(text: str) -> int:
    if re.fullmatch(r"[\d.,]+[eE]\+\d+", text):  # a spreadsheet has rounded it
        raise _NotANumber(text)
    return _whole(text)


def _rows(place: Path, containing: str = "") -> list[_Row]:
    with _reading(place):
        if (sheet := _sheet_in(place, "instr_exe", _INSTRUCTIONS)) is None:
            return []
        columns = [sheet.keys.index(key) for key in _INSTRUCTIONS]
        # The last column is quoted without escaping, so a quote must not reach into the next line.
        rows = ([row[column] for column in columns] for row in sheet.rows(one_line_each=True, containing=containing))
        return [
            _Row(name, _address(at), pipe_named(pipe), _whole(count), _whole(cycles))
            for name, at, pipe, count, cycles in rows
        ]


def address_cycles(core: str, place: Path) -> list[AddressCycles]:
    return [AddressCycles(core, row.address, row.executions, row.cycles) for row in _rows(place)]


def barrier_cycles(core: str, place: Path) -> list[AddressCycles]:
    rows = (row for row in _rows(place, containing=BARRIER) if row.name == BARRIER)
    return [AddressCycles(core, row.address, row.executions, row.cycles) for row in rows]


def counted_instructions(place: Path) -> list[CountedInstruction]:
    sums: dict[tuple[str, str], np.typing.NDArray[np.int64]] = defaultdict(lambda: np.zeros(2, np.int64))
    for row in _rows(place):
        if row.pipe not in ("CACHEMISS", "USERMARK"):
            sums[row.pipe, row.name] += row.executions, row.cycles
    return [CountedInstruction(*key, *totals.tolist()) for key, totals in sums.items()]


def instruction_table(places: Collection[Path]) -> InstructionTable | None:
    merged: dict[int, _Row] = {}
    for row in (row for place in places for row in _rows(place)):
        before = merged.get(row.address) or row._replace(executions=0, cycles=0)
        merged[row.address] = row._replace(
            executions=before.executions + row.executions, cycles=before.cycles + row.cycles
        )
    if not merged:
        return None
    names, addresses, pipes, executions, cycles = zip(*(merged[address] for address in sorted(merged)), strict=True)
    fields = [
        Field("Source", Unit.TEXT, np.array(names, object)),
        Field("Pipe", Unit.TEXT, np.array(pipes, object)),
        Field("Instructions Executed", Unit.COUNT, np.array(executions, float)),
        Field("Cycles", Unit.CYCLES, np.array(cycles, float)),
    ]
    return InstructionTable(np.array(addresses, np.int64), [None] * len(addresses), fields)


def line_table(places: Mapping[str, Path]) -> LineTable | None:
    """None unless every core has its CSV: a table of some cores would pass for all."""
    figures: dict[Frame, np.typing.NDArray[np.int64]] = defaultdict(lambda: np.zeros((2, len(places)), np.int64))
    for core, place in enumerate(places.values()):
        with _reading(place):
            if (sheet := _sheet_in(place, "code_exe", _LINES)) is None:
                return None
            at, width = sheet.keys.index("code"), len(sheet.names)
            for row in sheet.rows(one_line_each=True):
                # Paths are not quoted, and may hold commas.
                extra = max(0, len(row) - width)
                cells = dict(
                    zip(
                        sheet.keys,
                        [*row[:at], ",".join(row[at : at + extra + 1]), *row[at + extra + 1 :]],
                        strict=False,
                    )
                )
                figures[Frame.parse(cells["code"])][:, core] += _whole(cells["call_count"]), _whole(cells["cycles"])
    if not figures:
        return None
    table = np.array(list(figures.values()))
    return LineTable(list(places), list(figures), table[:, 0], table[:, 1], CAP)
