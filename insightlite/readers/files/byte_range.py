"""A seekable stretch of a file: the whole of it, or one block of a container."""

import stat
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

import xxhash

from insightlite.support import system
from insightlite.support.errors import InputError, file_error, never_cancel
from insightlite.support.i18n import _

_SAMPLE_BYTES, _PIECE_BYTES = 4096, 2**22


@dataclass(frozen=True)
class ByteRange:
    """It holds no open file, so it can be sent to a worker process."""

    path: Path
    offset: int
    size: int
    origin: Path | None = None  # the user's file, if `path` is our plain copy of it

    @property
    def shown(self) -> Path:
        return self.origin or self.path

    @staticmethod
    def of_file(path: Path) -> "ByteRange":
        try:
            status = path.stat()
        except OSError as error:
            raise file_error(path, error) from error
        if not stat.S_ISREG(status.st_mode):
            raise file_error(path, _("not a regular file"))
        return ByteRange(path, 0, status.st_size)

    def part(self, at: int, size: int) -> "ByteRange":
        return replace(self, offset=self.offset + at, size=max(0, min(size, self.size - at)))

    def read(self, at: int = 0, size: int | None = None) -> bytes:
        part = self.part(at, self.size if size is None else size)
        try:
            with self.path.open("rb") as file:
                file.seek(part.offset)
                data = file.read(part.size)
        except OSError as error:
            raise file_error(self.shown, error) from error
        if len(data) < part.size:
            raise self._shrunk()
        return data

    def read_into(self, buffer: bytearray, at: int, size: int) -> int:
        """Returns how many bytes it took, which is no more than the buffer holds."""
        part = self.part(at, min(size, len(buffer)))
        try:
            with self.path.open("rb") as file:
                file.seek(part.offset)
                count = file.readinto(memoryview(buffer)[: part.size])
        except OSError as error:
            raise file_error(self.shown, error) from error
        if count < part.size:
            raise self._shrunk()
        return count

    def state(self, samples: int, checkpoint: Callable[[], None] = never_cancel) -> bytes:
        """It differs once the bytes do.

        Copying tools restore the time of modification, but cannot restore that of the last change. Windows has no
        such time, so there every byte is read.
        """
        try:
            status = self.path.stat()
        except OSError as error:
            raise file_error(self.shown, error) from error
        stamp = (self.offset, self.size, status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino)
        digest = xxhash.xxh3_128(repr(stamp).encode())
        if system.IS_WINDOWS:
            buffer = bytearray(_PIECE_BYTES)
            for at in range(0, self.size, _PIECE_BYTES):
                checkpoint()
                digest.update(memoryview(buffer)[: self.read_into(buffer, at, _PIECE_BYTES)])
        else:
            for index in range(samples + 1):
                digest.update(self.read(max(0, self.size - _SAMPLE_BYTES) * index // samples, _SAMPLE_BYTES))
        return digest.digest()

    def _shrunk(self) -> InputError:
        return file_error(self.shown, _("the file shrank while it was being read"))
