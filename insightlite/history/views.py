"""Which saved view is a run's own. It stays that when the run is moved, copied or written further.

A *link* says that a trace was seen at a place, and names its view. Its file is `<place>-<digest>.json`, so that it is
found by either. A view of release 0.1 has no link, and goes to the first run with its fingerprint that is opened.
"""

import os
import re
from collections.abc import Callable
from itertools import chain
from pathlib import Path

import msgspec
import xxhash

from insightlite.model.identity import Witness, fingerprint_of, has_all, witnesses_of
from insightlite.model.profile import Profile
from insightlite.model.run import collectors_folder
from insightlite.support.saved_views import Marker, SavedView, View, saved_view_file
from insightlite.support.stored import Keys, StoredFile

LINK_VERSION = 1

_STAMPED = re.compile(r"OPPROF_\d{14}_[A-Z]+")
_SINCE_1970_US = 10**15
_VIEW_NAME = re.compile(r"[0-9a-f-]+")


class Link(msgspec.Struct, frozen=True):
    view: str = ""
    run_folder: str = ""  # the `OPPROF_*` folder, if the path has one
    events: int = 0
    witnesses: tuple[Witness, ...] = ()


class RunView:
    """With no folder, it lasts while the program runs."""

    def __init__(self, profile: Profile, folder: Path | None) -> None:
        assert profile.timeline
        self._timeline, self._folder, path = profile.timeline, folder, profile.run.shown()
        self._run_folder = str(collectors_folder(path) or "")
        self._place = xxhash.xxh3_64_hexdigest(os.fsencode(path if path.anchor == "" else os.path.realpath(path)))
        self._digest = profile.digest
        self._own_name = f"{self._place}-{self._digest}"
        self._name = self._linked_name() or self._unclaimed_name() or self._own_name
        self.file = saved_view_file(folder, self._name)
        self._is_linked = False

    def read(self) -> SavedView:
        return self.file.read()

    def change(self, edit: Callable[[SavedView], Keys]) -> None:
        self._link()
        self.file.change(lambda old: {**edit(old), "is_linked": old.is_linked or self._is_linked})

    def claim(self) -> None:
        """Makes a view that was found under another name this run's for good."""
        if self._name != self._own_name:
            self._link()
            if not self.read().is_linked:
                self.change(lambda _old: {})

    def _link(self) -> None:
        if self._folder and not self._is_linked:
            file = _link_file(self._links / f"{self._own_name}.json")
            link = Link(self._name, self._run_folder, len(self._timeline.columns.site), witnesses_of(self._timeline))
            file.on_problem = self.file.on_problem
            if file.read() != link:
                file.update(**msgspec.structs.asdict(link))
            self._is_linked = file.is_saved

    @property
    def _links(self) -> Path:
        assert self._folder
        return self._folder.with_name("view-links")

    def _linked_name(self) -> str | None:
        def links(pattern: str) -> list[Link]:
            found = (_link_file(path).read() for path in sorted(self._links.glob(f"{pattern}.json")))
            return [link for link in found if _VIEW_NAME.fullmatch(link.view) and not self._is_of_another(link)]

        if not self._folder:
            return None
        shorter = [link for link in links(f"{self._place}-*") if link.events < len(self._timeline.columns.site)]
        shorter.sort(key=lambda link: -link.events)
        grown = (link for link in shorter if has_all(self._timeline, link.witnesses))
        return next((link.view for link in chain(links(self._own_name), grown, links(f"*-{self._digest}"))), None)

    def _is_of_another(self, link: Link) -> bool:
        """The simulator repeats itself exactly, so only its folder tells a run from the same one under a new name."""
        names = {Path(folder).name for folder in (link.run_folder, self._run_folder)} - {""}
        return len(names) == 2 and (all(map(_STAMPED.fullmatch, names)) or os.path.lexists(link.run_folder))

    def _unclaimed_name(self) -> str | None:
        saved = saved_view_file(self._folder, name := fingerprint_of(self._timeline)).read()
        if saved != SavedView() and not saved.is_linked:
            return name
        # Release 0.1 took host calls for work, so it had another fingerprint for the trace of a model.
        has_time_of_day = self._timeline.origin_us > _SINCE_1970_US
        files = self._folder.glob("?" * len(name) + ".json") if self._folder and has_time_of_day else ()
        return next(
            (file.stem for file in files if self._lies_in(saved_view_file(self._folder, file.stem).read())), None
        )

    def _lies_in(self, saved: SavedView) -> bool:
        first_us, last_us = map(self._timeline.file_time_us, self._timeline.extent_ps)
        ranges: list[Marker | View] = [*saved.markers, *([saved.view] if saved.view else [])]
        return not saved.is_linked and any(each.from_us <= last_us and each.to_us >= first_us for each in ranges)


def _link_file(path: Path) -> StoredFile[Link]:
    return StoredFile(path, Link, LINK_VERSION)
