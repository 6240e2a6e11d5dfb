"""The beginning of a file, as every reader looks at it to see whether the file is its own."""

import codecs
import contextlib
import re
import zlib
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path

from insightlite.readers.input.byte_range import ByteRange
from insightlite.readers.input.text import clean_text, wide_encoding
from insightlite.support.errors import InputError

GZIP_MARK = b"\x1f\x8b"
_STRAY_NULS = 3  # a serial console leaves some
_HEAD_BYTES = 256 * 1024  # the lane lists of 72 cores come before the first instruction


@dataclass(frozen=True)
class Head:
    data: bytes  # unzipped, and in UTF-8 if it was UTF-16
    tail: bytes  # of a longer file, if that takes no unpacking
    is_whole: bool

    @cached_property
    def is_json(self) -> bool:
        # A log may begin with a bracket too.
        return re.match(rb'\s*(\{\s*("|\}|\Z)|\[\s*(\{|\[|\]|\Z))', self.data) is not None

    @cached_property
    def text(self) -> str:
        """Empty for JSON, and for what is not text."""
        return (
            ""
            if self.is_json or self.data[:1024].count(0) > _STRAY_NULS
            else clean_text(self.data) + "\n" + clean_text(self.tail)
        )

    def has_json(self, pattern: bytes) -> bool:
        return self.is_json and any(re.search(pattern, part) for part in (self.data, self.tail))


def head_of(path: Path) -> Head:
    file = ByteRange.of_file(path)
    status = path.stat()
    return _head(file, status.st_mtime_ns, status.st_ctime_ns)


def quiet_head_of(path: Path) -> Head:
    """For a search, in which a file that cannot be read is no profile."""
    with contextlib.suppress(InputError, OSError):
        return head_of(path)
    return Head(b"", b"", True)


@lru_cache(maxsize=8)
def _head(file: ByteRange, *stamps: int) -> Head:
    data, is_whole = file.read(0, _HEAD_BYTES), file.size <= _HEAD_BYTES
    tail = b"" if is_whole else file.read(max(_HEAD_BYTES, file.size - _HEAD_BYTES) // 2 * 2)
    if data.startswith(GZIP_MARK):
        with contextlib.suppress(zlib.error):
            stream = zlib.decompressobj(wbits=31)
            data, tail, is_whole = stream.decompress(data, _HEAD_BYTES), b"", stream.eof
    if codec := wide_encoding(data):
        order = codec if codec != "utf-16" else "utf-16-le" if data.startswith(codecs.BOM_UTF16_LE) else "utf-16-be"
        data, tail = (part.decode(order, errors="replace").encode() for part in (data, tail))
    return Head(data.removeprefix(codecs.BOM_UTF8), tail, is_whole)
