"""A file's content as plain bytes that can be read anywhere: unzipped, and JSON in UTF-8."""

import codecs
import zlib
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path

from insightlite.readers.input.byte_range import ByteRange
from insightlite.readers.input.heads import GZIP_MARK
from insightlite.readers.input.text import wide_encoding
from insightlite.readers.input.unpacked import check_expansion, unpacked_folder
from insightlite.support.errors import never_cancel

PIECE_BYTES = 2**20
_CONTENT = "content"


def plain_bytes(path: Path, checkpoint: Callable[[], None] = never_cancel) -> ByteRange:
    """Of a gzip file that is cut short, what comes before the cut: the readers then say that it is incomplete."""
    file = ByteRange.of_file(path)
    head = file.read(0, 64)
    if not (head.startswith(GZIP_MARK) or wide_encoding(head)):
        return file

    def fill(folder: Path) -> None:
        pieces = (file.read(at, PIECE_BYTES // 8) for at in range(0, file.size, PIECE_BYTES // 8))
        with (folder / _CONTENT).open("wb") as target:
            for piece in _narrowed(_unzipped(path, pieces) if head.startswith(GZIP_MARK) else pieces):
                checkpoint()
                target.write(piece)

    return replace(ByteRange.of_file(unpacked_folder(path, fill) / _CONTENT), origin=path)


def _unzipped(path: Path, pieces: Iterator[bytes]) -> Iterator[bytes]:
    new_stream = partial(zlib.decompressobj, wbits=31)
    stream, read_bytes, written_bytes = new_stream(), 0, 0
    for packed in pieces:
        read_bytes += len(packed)
        while packed:
            try:
                piece = stream.decompress(packed, PIECE_BYTES)
            except zlib.error:
                return
            check_expansion(path, read_bytes, written_bytes := written_bytes + len(piece))
            yield piece
            packed, stream = (stream.unused_data, new_stream()) if stream.eof else (stream.unconsumed_tail, stream)
    yield stream.flush()


def _narrowed(pieces: Iterator[bytes]) -> Iterator[bytes]:
    first = next(pieces, b"")
    if codec := wide_encoding(first):
        decoder = codecs.getincrementaldecoder(codec)(errors="replace")
        return (decoder.decode(piece).encode() for piece in chain([first], pieces))
    return chain([first], pieces)
