"""The beginning and end of a file, which every reader looks at to see whether the file is its own."""

import contextlib
import gzip
import json
import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import islice
from pathlib import Path

from insightlite.readers.files.byte_range import ByteRange
from insightlite.readers.files.text import clean_text
from insightlite.support.errors import InputError, file_error
from insightlite.support.i18n import _

GZIP_MARK = b"\x1f\x8b"
PREVIEW_BYTES = 256 * 1024  # the lane lists of 72 cores come before the first instruction
_JSON_START = re.compile(r'\s*(\{\s*("|\}|\Z)|\[\s*(\{|\[|\]|\Z))')  # a log may begin with a bracket too


@dataclass(frozen=True)
class FilePreview:
    data: bytes  # unzipped; JSON is in UTF-8
    tail: bytes  # of a longer file, if that takes no unpacking
    is_whole: bool
    json_encoding: str | None  # of the file; None if it is no JSON

    @property
    def is_json(self) -> bool:
        return self.json_encoding is not None

    @cached_property
    def text(self) -> str:
        """Empty for JSON."""
        return "" if self.is_json else clean_text(b"".join((self.data, self.tail)))

    def has_json(self, pattern: bytes) -> bool:
        return self.is_json and any(re.search(pattern, part) for part in (self.data, self.tail))


def preview_of(path: Path) -> FilePreview:
    file = ByteRange.of_file(path)
    status = path.stat()
    return _preview(file, status.st_mtime_ns, status.st_ctime_ns)


def preview_or_nothing(path: Path) -> FilePreview:
    """For a search, in which a file that cannot be read is no profile."""
    with contextlib.suppress(InputError, OSError):
        return preview_of(path)
    return FilePreview(b"", b"", True, None)


def unzipped_pieces(path: Path, piece_bytes: int) -> Iterator[bytes]:
    """Of a gzip file that is cut or damaged, what comes before that: the readers then say that it is incomplete."""
    try:
        with gzip.open(path) as file:
            yield from iter(lambda: file.read1(piece_bytes), b"")
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        if str(error).startswith("CRC check failed"):  # any byte may be wrong
            raise file_error(path, _("it is damaged: its gzip checksum does not match")) from error


@lru_cache(maxsize=8)
def _preview(file: ByteRange, *stamps: int) -> FilePreview:
    data, is_whole = file.read(0, PREVIEW_BYTES), file.size <= PREVIEW_BYTES
    tail = b"" if is_whole else file.read(max(PREVIEW_BYTES, file.size - PREVIEW_BYTES) // 2 * 2)
    if data.startswith(GZIP_MARK):
        pieces = list(islice(unzipped_pieces(file.path, PREVIEW_BYTES // 64), 128))
        data, tail, is_whole = b"".join(pieces) or data, b"", len(pieces) < 128
    encoding = json.detect_encoding(data)
    if not _JSON_START.match(data[:4096].decode(encoding, errors="replace")):
        return FilePreview(data, tail, is_whole, None)
    data, tail = (part.decode(encoding, errors="replace").encode() for part in (data, tail))
    return FilePreview(data, tail, is_whole, encoding)
