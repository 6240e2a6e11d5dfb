"""Markers and the timeline's view, one versioned file a profile in the user's data folder.

Lanes go by name and times are the file's own, so that nothing here depends on how a release numbers things.
"""

from pathlib import Path

import msgspec

from insightlite.support.folders import data_dir
from insightlite.support.stored import StoredFile

FORMAT_VERSION = 1


class Marker(msgspec.Struct, frozen=True):
    name: str
    from_us: float
    to_us: float  # the same for a point


class LaneOptions(msgspec.Struct, frozen=True):
    by_pipe: bool = False
    slowest_first: bool = False
    pipes_by_name: bool = False  # else as the data flows
    hides_flags: bool = False
    hides_idle: bool = False
    all_arrows: bool = False
    hidden_arrows: tuple[str, ...] = ()  # as "MTE2 → VECTOR"
    colour_by: str = "pipe"  # or "name", "line"
    filter: str = ""
    pinned: tuple[str, ...] = ()  # as "core0.veccore0/MTE2"
    hidden: tuple[str, ...] = ()
    expanded: tuple[str, ...] = ()
    folds_alike: bool = True  # collapsed cores that behave alike share a row


class View(msgspec.Struct, frozen=True):
    from_us: float
    to_us: float
    scroll_px: int | None = None
    collapsed: tuple[str, ...] = ()
    lanes: LaneOptions = LaneOptions()
    knows_folds: bool = False  # else it was stored when all working cores were open at first, in their own order


class SavedView(msgspec.Struct, frozen=True):
    markers: tuple[Marker, ...] = ()
    view: View | None = None
    is_linked: bool = False  # a run has it; see `history/views.py`


def saved_view_file(folder: Path | None, name: str) -> StoredFile[SavedView]:
    return StoredFile(folder / f"{name}.json" if folder else None, SavedView, FORMAT_VERSION)


def views_dir() -> Path:
    return data_dir() / "views"
