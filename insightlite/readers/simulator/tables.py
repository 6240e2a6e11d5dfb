"""The simulator's own figures per line and per instruction address, from the container or the CSVs."""

import csv
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np

from insightlite.model.code import Frame, LineTable
from insightlite.readers.input.byte_range import ByteRange
from insightlite.support.errors import InputError

_CAP = 2**31 - 1


class TableError(Exception):
    """A table is damaged. The trace can still be shown."""


class AddressCycles(NamedTuple):
    core: str
    address: int
    executions: int
    cycles: int


class _Line(msgspec.Struct, gc=False):
    line: int = msgspec.field(name="Line")
    cycles: list[float] = msgspec.field(name="Cycles")
    instructions: list[float] = msgspec.field(name="Instructions Executed")


class _File(msgspec.Struct, rename="pascal"):
    source: str
    lines: list[_Line] | None = None


class _Files(msgspec.Struct, rename="pascal"):
    cores: list[str]
    files: list[_File] | None = None


class _Instruction(msgspec.Struct, gc=False):
    address: str = msgspec.field(name="Address")
    cycles: list[float] = msgspec.field(name="Cycles")
    executions: list[float] = msgspec.field(name="Instructions Executed")


class _Instructions(msgspec.Struct, rename="pascal"):
    cores: list[str]
    instructions: list[_Instruction]


def line_table_of_block(block: ByteRange, only_cores: Collection[str] = ()) -> LineTable | None:
    try:
        table = msgspec.json.decode(block.read().decode(errors="replace"), type=_Files, strict=False)
        rows = [(file.source, row) for file in table.files or () for row in file.lines or ()]
        shape = (len(rows), len(table.cores))
        instructions = np.array([row.instructions for _, row in rows]).reshape(shape).round().astype(np.int64)
        cycles = np.array([row.cycles for _, row in rows]).reshape(shape).round().astype(np.int64)
    except (msgspec.DecodeError, ValueError, RecursionError) as error:
        raise TableError(block.path) from error
    kept = [index for index, core in enumerate(table.cores) if not only_cores or core in only_cores]
    if not rows or not kept:
        return None
    lines = [Frame(file, row.line) for file, row in rows]
    return LineTable([table.cores[index] for index in kept], lines, instructions[:, kept], cycles[:, kept], _CAP)


def line_table_of_csvs(core_folders: Mapping[str, Path]) -> LineTable | None:
    """None unless every core has its CSV: a table of some cores would pass for all."""
    files = [_csv_in(folder, "code_exe") for folder in core_folders.values()]
    if None in files:
        return None
    figures: dict[Frame, np.typing.NDArray[np.int64]] = defaultdict(lambda: np.zeros((2, len(files)), np.int64))
    for core, file in enumerate(filter(None, files)):
        try:
            for row in ByteRange.of_file(file).read().decode(errors="replace").splitlines()[1:]:
                if row.strip():
                    # Paths are not quoted and may hold commas, so no CSV parser can read these rows.
                    frame, count, cycles, _time = row.rsplit(",", 3)
                    figures[Frame.parse(frame)][:, core] = int(count), int(cycles)
        except (InputError, ValueError, OverflowError) as error:
            raise TableError(file) from error
    if not figures:
        return None
    table = np.array(list(figures.values()))
    return LineTable(list(core_folders), list(figures), table[:, 0], table[:, 1], _CAP)


def address_cycles_of_block(block: ByteRange) -> Iterator[AddressCycles]:
    try:
        table = msgspec.json.decode(block.read(), type=_Instructions, strict=False)
        for row in table.instructions:
            for core, executions, cycles in zip(table.cores, row.executions, row.cycles, strict=True):
                if executions:
                    yield AddressCycles(core, int(row.address, 0), round(executions), round(cycles))
    except (msgspec.DecodeError, ValueError, RecursionError) as error:
        raise TableError(block.path) from error


def address_cycles_of_csv(core: str, folder: Path) -> list[AddressCycles]:
    file = _csv_in(folder, "instr_exe")
    if file is None:
        return []
    import pandas as pd  # slow to import, and most loads never come here

    columns = ["addr", "call_count", "cycles"]
    try:
        # The last column is quoted without escaping, so quotes are ignored and that column is left out.
        table = pd.read_csv(
            file, usecols=columns, dtype=str, quoting=csv.QUOTE_NONE, index_col=False, encoding_errors="replace"
        )
        return [
            AddressCycles(core, int(address, 0), int(count), int(cycles))
            for address, count, cycles in table[columns].itertuples(index=False)
        ]
    except (OSError, ValueError, TypeError) as error:
        raise TableError(file) from error


def _csv_in(folder: Path, table: str) -> Path | None:
    return max(folder.glob(f"*_{table}*.csv"), default=None)
