"""A seekable stretch of a file: the whole of it, or one block of a container."""

import stat
from dataclasses import dataclass, replace
from pathlib import Path

from insightlite.support.errors import InputError, file_error
from insightlite.support.i18n import _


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

    def _shrunk(self) -> InputError:
        return file_error(self.shown, _("the file shrank while it was being read"))
