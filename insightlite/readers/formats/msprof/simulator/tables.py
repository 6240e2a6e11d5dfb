"""The simulator's own figures per line and per instruction address, from the container."""

from collections.abc import Collection, Iterator

import msgspec
import numpy as np

from insightlite.model.code import AddressCycles, Frame, LineTable
from insightlite.readers.files.byte_range import ByteRange
from insightlite.support.i18n import _

CAP = 2**31 - 1


class TableError(Exception):
    """A table is damaged. The trace can still be shown."""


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
    cycles: msgspec.Raw = msgspec.field(name="Cycles")  # by core; decoded only for the rows that are wanted
    executions: msgspec.Raw = msgspec.field(name="Instructions Executed")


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
    except (msgspec.DecodeError, ValueError, OverflowError, RecursionError) as error:
        raise TableError(_("{file}: it is damaged").format(file=block.shown)) from error
    kept = [index for index, core in enumerate(table.cores) if not only_cores or core in only_cores]
    if not rows or not kept:
        return None
    lines = [Frame(file, row.line) for file, row in rows]
    return LineTable([table.cores[index] for index in kept], lines, instructions[:, kept], cycles[:, kept], CAP)


def address_cycles_of_block(block: ByteRange, only: Collection[int] | None = None) -> Iterator[AddressCycles]:
    decode_numbers = msgspec.json.Decoder(list[float], strict=False).decode
    try:
        table = msgspec.json.decode(block.read(), type=_Instructions, strict=False)
        for row in table.instructions:
            address = int(row.address, 0)
            if only is not None and address not in only:
                continue
            by_core = zip(table.cores, decode_numbers(row.executions), decode_numbers(row.cycles), strict=True)
            for core, executions, cycles in by_core:
                if executions:
                    yield AddressCycles(core, address, round(executions), round(cycles))
    except (msgspec.DecodeError, ValueError, OverflowError, RecursionError) as error:
        raise TableError(_("{file}: it is damaged").format(file=block.shown)) from error
