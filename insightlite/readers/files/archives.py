"""Unpacking a zip or tar file into our own folder. Only regular files are written, and only inside it."""

import lzma
import os
import re
import stat
import tarfile
import time
import zipfile
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import IO, NamedTuple

from insightlite.readers.files.byte_range import ByteRange
from insightlite.readers.files.file_preview import GZIP_MARK, preview_of
from insightlite.readers.files.folder import NEEDED_RAW_DATA, RAW_DATA
from insightlite.readers.files.local_names import LocalNames, fit_name
from insightlite.readers.files.plain import PIECE_BYTES
from insightlite.readers.files.text import decode_text
from insightlite.readers.files.unpacked import check_expansion, unpacked_folder
from insightlite.readers.files.unreadable import packed_twice
from insightlite.support.errors import file_error
from insightlite.support.i18n import _

MAX_MEMBERS = 100_000

_ZIP_MARKS = (b"PK\x03\x04", b"PK\x05\x06")
_OTHER_PACKING = (b"BZh", b"\xfd7zXZ\0")  # of a tar file
_SUFFIX = re.compile(r"\.(zip|tar|tgz|tar\.(gz|bz2|xz))$", re.IGNORECASE)
_LEFT_EMPTY = "instr.bin"  # large, and all that matters is that it is there
_DAMAGED = (tarfile.TarError, zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, ValueError, NotImplementedError)
_LOSS_NOTE = ".incomplete"
_UTF8_NAMES, _ENCRYPTED = 0x800, 0x1


class Unpacked(NamedTuple):
    folder: Path
    is_whole: bool


class _Member(NamedTuple):
    name: str
    size: int
    modified: float
    open: Callable[[], IO[bytes] | None]


def is_archive(path: Path) -> bool:
    data = preview_of(path).data
    return data.startswith((*_ZIP_MARKS, *_OTHER_PACKING)) or data[257:262] == b"ustar"


def unpack_archive(path: Path, checkpoint: Callable[[], None]) -> Unpacked:
    """The folder has the archive's name, so that a run with none of its own goes by that."""
    name = fit_name(_SUFFIX.sub("", path.name).lstrip(".") or "archive")
    entry = unpacked_folder(path, lambda folder: _fill(path, folder / name, checkpoint))
    return Unpacked(entry / name, not (entry / _LOSS_NOTE).exists())


def _fill(path: Path, folder: Path, checkpoint: Callable[[], None]) -> None:
    folder.mkdir()
    packed_bytes, total_bytes, written, names = path.stat().st_size, 0, 0, LocalNames()
    is_zip = preview_of(path).data.startswith(_ZIP_MARKS)
    if is_zip and not zipfile.is_zipfile(path):
        is_gzipped = ByteRange.of_file(path).read(0, 2) == GZIP_MARK
        raise file_error(path, packed_twice() if is_gzipped else _("the zip file is cut short, and has lost its index"))
    try:
        for count, member in enumerate(_zip_members(path) if is_zip else _tar_members(path)):
            checkpoint()
            if count >= MAX_MEMBERS:
                raise file_error(
                    path, _("it holds over {count:,} files. Unpack the run that you need").format(count=MAX_MEMBERS)
                )
            if target := _place_of(member.name, folder, names):
                check_expansion(path, packed_bytes, total_bytes := total_bytes + member.size)
                written += 1
                try:
                    _write(member, target, checkpoint)
                except (zipfile.BadZipFile, zlib.error):
                    if not is_zip:
                        raise
                    target.unlink()  # its bytes are wrong, but each member of a zip stands alone
                    (folder.parent / _LOSS_NOTE).touch()
    except (*_DAMAGED, OSError) as error:
        if isinstance(error, OSError) and error.errno:  # the disk's fault, not the archive's
            raise
        if not written:
            raise file_error(path, _("the archive is damaged or cut short ({cause})").format(cause=error)) from error
        (folder.parent / _LOSS_NOTE).touch()


def _place_of(name: str, folder: Path, names: LocalNames) -> Path | None:
    """None for what is skipped. No part of the result can lead out of the folder."""
    parts = names.of([part for part in re.split(r"[/\\]", name) if part.strip(". ")])
    if not parts or "__MACOSX" in parts or parts[-1].startswith("._"):
        return None
    raw = next((index for index, part in enumerate(parts[:-1]) if part in RAW_DATA), None)
    if raw is not None and parts[raw + 1 :] != [NEEDED_RAW_DATA]:
        folder.joinpath(*parts[: raw + 1]).mkdir(
            parents=True, exist_ok=True
        )  # so that the user is told how to export it
        return None
    return folder.joinpath(*parts)


def _write(member: _Member, target: Path, checkpoint: Callable[[], None]) -> None:
    if target.is_dir() or any(parent.is_file() for parent in target.parents):
        raise ValueError(member.name)  # one name for a file and a folder
    target.parent.mkdir(parents=True, exist_ok=True)
    with target.open("wb") as file:
        source = None if target.name == _LEFT_EMPTY else member.open()
        # Small pieces, because the one that meets a cut is lost.
        while source and (piece := source.read(PIECE_BYTES // 64)):
            checkpoint()
            file.write(piece)
    os.utime(target, (min(max(member.modified, 0), 2**32),) * 2)


def _zip_members(path: Path) -> Iterator[_Member]:
    with zipfile.ZipFile(path) as archive:
        for info in archive.infolist():
            if info.flag_bits & _ENCRYPTED:
                raise file_error(path, _("the archive has a password. Unpack it yourself"))
            if not info.is_dir() and not stat.S_ISLNK(info.external_attr >> 16):
                # Windows writes names in the system's encoding, and does not say which.
                name = (
                    info.filename
                    if info.flag_bits & _UTF8_NAMES
                    else decode_text(info.filename.encode("cp437", "replace"))
                )
                yield _Member(
                    name, info.file_size, time.mktime((*info.date_time, 0, 0, -1)), partial(archive.open, info)
                )


def _tar_members(path: Path) -> Iterator[_Member]:
    with tarfile.open(path, "r:*", errors="replace") as archive:
        for info in archive:
            if info.isfile():
                yield _Member(info.name, info.size, info.mtime, partial(archive.extractfile, info))
