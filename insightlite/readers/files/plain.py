"""A file's content as plain bytes that can be read anywhere: unzipped, and JSON in UTF-8."""

import codecs
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from insightlite.readers.files.byte_range import ByteRange
from insightlite.readers.files.file_preview import GZIP_MARK, preview_of, unzipped_pieces
from insightlite.readers.files.unpacked import check_expansion, unpacked_folder
from insightlite.support.errors import never_cancel

PIECE_BYTES = 2**20
_CONTENT = "content"


def plain_bytes(path: Path, checkpoint: Callable[[], None] = never_cancel) -> ByteRange:
    file, encoding = ByteRange.of_file(path), preview_of(path).json_encoding or "utf-8"
    is_zipped, is_utf_8 = file.read(0, 2) == GZIP_MARK, encoding.startswith("utf-8")
    if is_utf_8 and not is_zipped:
        return file

    def fill(folder: Path) -> None:
        stored = (file.read(at, PIECE_BYTES) for at in range(0, file.size, PIECE_BYTES))
        pieces = unzipped_pieces(path, PIECE_BYTES) if is_zipped else stored
        with (folder / _CONTENT).open("wb") as target:
            for piece in pieces if is_utf_8 else map(str.encode, codecs.iterdecode(pieces, encoding, "replace")):
                checkpoint()
                target.write(piece)
                check_expansion(path, file.size, target.tell())

    return replace(ByteRange.of_file(unpacked_folder(path, fill) / _CONTENT), origin=path)
