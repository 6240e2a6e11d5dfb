"""`visualize_data.bin`: typed blocks back to back, with no header, index or end mark."""

import struct
from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum

from insightlite.readers.files.byte_range import ByteRange
from insightlite.readers.files.text import decode_source, decode_text

MAX_BLOCKS = 100_000

_HEADER = struct.Struct("<QBBBB")  # length, type, padding, version, mark
_MARK = 0x5A
_PATH_FIELD_BYTES = 4096
_LAST_KNOWN_TYPE = 0xF


class BlockType(IntEnum):
    SOURCE = 1
    TRACE = 2
    LINE_TABLE = 3
    INSTRUCTION_TABLE = 4
    BASIC_INFO = 5
    COMPUTE_SHARES = 6
    COMPUTE_COUNTS = 7
    MEMORY_PATHS = 8
    MEMORY_TABLES = 9
    CORE_LOADS = 0xC
    ROOFLINE = 0xD
    CACHE_MAP = 0xE
    STALLS = 0xF


@dataclass(frozen=True)
class Block:
    type: int
    content: ByteRange
    source_path: bytes
    is_whole: bool


@dataclass(frozen=True)
class Container:
    blocks: list[Block]
    damaged_at: int | None  # the byte from which nothing more could be read

    def of_type(self, block_type: int) -> list[Block]:
        return [block for block in self.blocks if block.type == block_type]

    @property
    def is_on_board(self) -> bool:
        return any(BlockType.BASIC_INFO <= block.type <= BlockType.MEMORY_TABLES for block in self.blocks)

    def source_decoder(self) -> Callable[[], dict[str, str]]:
        """On board a file is stored once for each of its profiled lines, so only its last copy is read."""
        last = {block.source_path: block.content for block in self.of_type(BlockType.SOURCE) if block.is_whole}
        files = {path: content.read() for path, content in last.items()}
        return lambda: {decode_text(path): decode_source(content) for path, content in files.items()}

    def first_whole(self, block_type: int) -> ByteRange | None:
        return next((block.content for block in self.of_type(block_type) if block.is_whole), None)


def is_container(head: bytes) -> bool:
    if len(head) < _HEADER.size:
        return False
    length, block_type, padding, _version, mark = _HEADER.unpack_from(head)
    starts_right = block_type == BlockType.SOURCE or head[_HEADER.size :].lstrip()[:1] in (b"{", b"[", b"")
    return mark == _MARK and padding < 4 and length > 0 and 0 < block_type <= _LAST_KNOWN_TYPE and starts_right


def read_container(file: ByteRange) -> Container:
    """Finds the blocks; reads none of their content."""
    blocks: list[Block] = []
    at = 0
    while at < file.size:
        header = file.read(at, _HEADER.size + _PATH_FIELD_BYTES)
        if len(header) < _HEADER.size:
            return Container(blocks, at)
        length, block_type, padding, _version, mark = _HEADER.unpack_from(header)
        if mark != _MARK or padding > length or len(blocks) >= MAX_BLOCKS:
            return Container(blocks, at)
        # The path field is outside `length`; the padding is inside.
        path_bytes = _PATH_FIELD_BYTES if block_type == BlockType.SOURCE else 0
        path = header[_HEADER.size : _HEADER.size + path_bytes].partition(b"\0")[0]
        body = at + _HEADER.size + path_bytes
        content = file.part(body, length - padding)
        is_whole = content.size == length - padding
        blocks.append(Block(block_type, content, path, is_whole))
        if not is_whole:
            return Container(blocks, file.size)
        at = body + length
    return Container(blocks, None)
