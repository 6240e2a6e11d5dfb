"""Noticing finished runs in a folder. It polls, because network drives and servers send no change events."""

import time
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from insightlite.analysis.profile_analysis import Analysis
from insightlite.history.keeper import Contents, Keeper, contents_of
from insightlite.history.keeping import may_grow
from insightlite.history.records import Record, Round, round_of
from insightlite.model.run import Run
from insightlite.readers.context import LoadContext
from insightlite.readers.discovery.passed_over import PassedOver
from insightlite.readers.discovery.survey import Survey, survey_if_there
from insightlite.readers.files.folder import time_in_name

# No collector marks a run as finished. It counts as that once its files have stood still for so long:
QUIET_S = 1.5
_QUIET_WITHOUT_CONTAINER_S = 15.0  # [H] a collector's folder ends with one, except in old versions.
# So long it also waits for a further launch.
_QUIET_IF_DAMAGED_S = 60.0  # [H] after that it has failed, and the user must hear of it
PAUSE_S = 1.0
_PAUSE_OVER_SURVEY = 10  # so that a huge or slow folder takes a tenth of the time at most
_SEARCHED_FOR_A_BASELINE = 5  # places


class Arrival(NamedTuple):
    round: Round
    analysis: Analysis


@dataclass
class News:
    arrivals: list[Arrival] = field(default_factory=list)
    runs: list[Run] = field(default_factory=list)  # all that came, with each launch and by-product
    unreadable: list[PassedOver] = field(default_factory=list)
    gone: list[Path] = field(default_factory=list)  # places

    def __bool__(self) -> bool:
        return bool(self.runs or self.unreadable or self.gone)


@dataclass
class _Change:
    stamp: str
    since: float
    quiet_s: float


class Watch:
    def __init__(self, root: Path, keeper: Keeper, now: Callable[[], float] = time.monotonic) -> None:
        self.root, self._keeper, self._now = root, keeper, now
        self.survey: Survey | None = None  # None while there is no such folder
        self.pause_s = PAUSE_S
        self._top = root
        self._settled: dict[str, str] | None = None  # stamps by place
        self._changes: dict[str, _Change] = {}

    @property
    def unfinished(self) -> Collection[str]:
        """The places that are being written."""
        return self._changes.keys()

    def look(self, context: LoadContext) -> News:
        """What is there at the first look is no news. Raises InputError, after which it may be called again."""
        started = time.monotonic()
        self.survey = survey = survey_if_there(self.root, context.checkpoint)
        self.pause_s = max(PAUSE_S, _PAUSE_OVER_SURVEY * (time.monotonic() - started) * (self._settled is not None))
        stamps = {name: place.stamp for name, place in survey.places.items()} if survey else {}
        self._top = survey.shown_top if survey else self._top
        if self._settled is None:
            self._settled = dict(stamps)
        news = News(gone=[self._top / name for name in self._settled if name not in stamps])
        self._note_changes(stamps, self._settled)
        ripe = {name for name, change in self._changes.items() if self._now() - change.since >= change.quiet_s}
        if survey and ripe:
            contents = contents_of(survey, ripe, context)
            for name in sorted(ripe, key=survey.recorded_at):
                if name not in contents or self._take(survey, name, contents[name], news, context):
                    self._settled[name] = self._changes.pop(name).stamp
        self._settled = {name: stamp for name, stamp in self._settled.items() if name in stamps}
        return news

    def keep_newest(self, context: LoadContext) -> None:
        """So that there is a baseline, even if the folder is deleted before the next run."""
        if survey := self.survey:
            newest = max((record.recorded_at for record in self._keeper.records_of(survey)), default=0)
            older = {name for name in survey.places if survey.recorded_at(name) < newest}
            next(self._keeper.catch_up(survey, context, ignored={*older, *self._changes}), None)

    def _note_changes(self, stamps: dict[str, str], settled: dict[str, str]) -> None:
        earlier, self._changes = self._changes, {}
        for name, stamp in stamps.items():
            if settled.get(name) != stamp:
                is_same = name in earlier and earlier[name].stamp == stamp
                self._changes[name] = earlier[name] if is_same else _Change(stamp, self._now(), self._quiet_s(name))

    def _quiet_s(self, name: str) -> float:
        assert self.survey
        place = self.survey.places[name]
        if place.is_collecting and not place.has_container:
            return _QUIET_IF_DAMAGED_S
        lacks_container = (self._top / name).name.startswith("OPPROF_") and not place.has_container
        return _QUIET_WITHOUT_CONTAINER_S if lacks_container or place.has_launches else QUIET_S

    def _take(self, survey: Survey, name: str, contents: Contents, news: News, context: LoadContext) -> bool:
        """Returns whether the run was finished."""
        change, analyses = self._changes[name], self._keeper.read(contents, context)
        is_doubtful = contents.unreadable or any(may_grow(analysis.profile) for analysis in analyses)
        if is_doubtful and self._now() - change.since < _QUIET_IF_DAMAGED_S:
            change.quiet_s = _QUIET_IF_DAMAGED_S
            return False
        again = survey_if_there(self.root, context.checkpoint)  # reading may have taken long
        if again and name in again.places and again.places[name].stamp != change.stamp:
            return False
        known = {record.id: record.facts for record in self._keeper.records_of(survey)}
        # A copy keeps the old times of its files, but it is the user's newest round.
        recorded_at = time_in_name(self._top / name) or time.time()
        records = self._keeper.keep(survey, name, analyses, recorded_at, context)
        by_path = {str(analysis.profile.run.shown()): analysis for analysis in analyses}
        assert self._settled is not None
        news.arrivals += [
            Arrival(self._round_of(survey, record, context), by_path[record.path])
            for record in records
            if record.path in by_path and not (name in self._settled and known.get(record.id) == record.facts)
        ]
        news.runs += contents.runs
        news.unreadable += contents.unreadable
        return True

    def _round_of(self, survey: Survey, record: Record, context: LoadContext) -> Round:
        """The run before it may be one that was there all along, and has not been read."""
        current = round_of(record, self._keeper.records_of(survey))
        since = current.previous.recorded_at if current.previous else 0
        outside = {name for name in survey.places if not since < survey.recorded_at(name) <= record.recorded_at}
        earlier = self._keeper.catch_up(survey, context, ignored={*outside, *self._changes})
        for _place in islice(earlier, _SEARCHED_FOR_A_BASELINE):
            known, current = current.previous, round_of(record, self._keeper.records_of(survey))
            if current.previous != known:
                break
        return current
