"""A run on disk."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from insightlite.support.i18n import _


def collectors_folder(path: Path) -> Path | None:
    """The nearest `OPPROF_*` folder at or above a path."""
    return next((folder for folder in (path, *path.parents) if folder.name.startswith("OPPROF_")), None)


class Archive(NamedTuple):
    path: Path
    folder: Path  # where we have unpacked it
    is_whole: bool

    def translate(self, text: str) -> str:
        """The user knows the archive, not our folder."""
        return text.replace(str(self.folder), str(self.path))

    def explain(self, refusal: str) -> str:
        cut = "" if self.is_whole else " " + _("(The archive is damaged or cut short.)")
        return self.translate(refusal) + cut


class FileState(NamedTuple):
    size: int
    modified_ns: int
    is_folder: bool


@dataclass(frozen=True, eq=False)
class Mirror:
    """A path on a server as it was listed, and where the cache has its files."""

    host: str
    folder: Path  # stands for the server's root
    top: Path  # the folder that was listed
    target: Path  # what the user named: that, or something in it
    entries: Mapping[str, FileState]  # by the path below the top, with slashes
    depth: int
    is_complete: bool

    def name_of(self, path: Path) -> str:
        return "/".join(path.relative_to(self.top).parts)

    def translate(self, text: str) -> str:
        return text.replace(str(self.folder), f"{self.host}:")


@dataclass(frozen=True)
class Run:
    """Something that can be opened: a folder or a file, and the reader for it."""

    path: Path
    kind: str
    name: str
    recorded_at: float  # seconds since the epoch
    format: str = ""
    archive: Archive | None = None
    is_by_product: bool = False  # likely a part or an export of a run beside it, so never chosen before that
    # If it stands for many launches of its kernel, as the one of median duration: the durations of all.
    launches_us: tuple[float, ...] = field(default=(), compare=False)
    shape: str = field(default="", compare=False)  # of those launches, if its kernel ran with others too
    mirror: Mirror | None = field(default=None, compare=False)
    record: int | None = None  # its number in the history, if it is read from there
    label: str = field(default="", compare=False)  # the name that the user gave it there

    @property
    def identity(self) -> tuple[Path, str, int | None]:
        """A path may have held many runs, which the history tells apart."""
        return self.path, self.kind, self.record

    @property
    def kind_text(self) -> str:
        """The other kinds are the names of tools."""
        kinds = {"simulator": _("simulator"), "board": _("board"), "application": _("application")}
        return kinds.get(self.kind, self.kind)

    @property
    def profiling(self) -> Path:
        """The folder of all that one call of the collector left. If that is renamed, `KERNEL/NUMBER` shows it."""
        path = self.shown()
        launches = (each for each in (path, path.parent) if each.name.isdecimal() and each.parent.name == self.name)
        return collectors_folder(path) or next((launch.parent.parent for launch in launches), path)

    @property
    def launches_folder(self) -> Path | None:
        """The collector numbers the folders of a kernel's launches."""
        if self.kind == "board":
            return self.path.parent if self.path.name.isdecimal() else None
        launch = self.path.parent
        return launch.parent if launch.name.isdecimal() and launch.parent.name == self.name else None

    def shown(self, path: Path | None = None) -> Path:
        """Its path, or one under it, as the user would name it."""
        path, origin = path or self.path, self.archive or self.mirror
        return Path(origin.translate(str(path))) if origin else path
