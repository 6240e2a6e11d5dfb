"""What a window wants to know of a watched folder: its runs, and its history, read a little at a time."""

import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from insightlite.analysis.profile_analysis import Analysis
from insightlite.history.keeper import Keeper, found_in, present_records
from insightlite.history.records import Record, Series, series_of
from insightlite.history.watch import Watch
from insightlite.readers.context import LoadContext
from insightlite.readers.discovery.passed_over import PassedOver
from insightlite.readers.discovery.search import Found
from insightlite.readers.discovery.survey import Survey
from insightlite.readers.remote.listing import full_name

# Unasked, only the newest small runs are read: enough for their durations and a baseline, at no cost that is felt.
# From a server nothing is fetched unasked.
_UNASKED_PLACES, _UNASKED_BYTES = 20, 50 * 10**6
_PLACES_AT_ONCE, _SLICE_S = 100, 1.0


class Known(NamedTuple):
    records: Sequence[Record]
    series: list[Series]
    present: dict[int, str]  # the place of each record whose files are still there
    unreadable: Sequence[PassedOver] = ()
    is_whole: bool = True  # every run that is there has been read

    @classmethod
    def of(cls, survey: Survey | None, records: list[Record]) -> "Known":
        return cls(records, series_of(records), present_records(survey, records))


class Lookout:
    def __init__(self, root: Path, keeper: Keeper) -> None:
        self.watch, self.keeper = Watch(root, keeper), keeper
        self.known = Known([], [], {}, is_whole=False)
        self._shown_path: Path | None = None
        self._tried: dict[tuple[str, str], list[PassedOver]] = {}  # by place and stamp
        self._last_state: object = None

    def listing(self, context: LoadContext) -> Found | None:
        """Of the finished runs, which may be none. None while there is no such folder."""
        return found_in(survey, self.watch.unfinished, context) if (survey := self.watch.survey) else None

    def refresh(self, context: LoadContext) -> bool:
        """Returns whether `known` has changed, which another window may have caused."""
        survey, store = self.watch.survey, self.keeper.store
        places = survey.places if survey else {}
        state = (store.revision(), places, len(self._tried), {*self.watch.unfinished})
        if state == self._last_state:
            return False
        self._shown_path = survey.shown_path if survey else self._shown_path
        self._shown_path = self._shown_path or full_name(self.watch.root, context.checkpoint)
        before, self.known = self.known, Known.of(survey, store.under(self._shown_path))
        unreadable = [each for name, place in places.items() for each in self._tried.get((name, place.stamp), ())]
        self.known, self._last_state = self.known._replace(unreadable=unreadable, is_whole=not self._unread()), state
        return self.known != before

    def read_earlier(self, context: LoadContext, wants_all: bool) -> bool:
        """For about a second, the newest first. Returns whether there was any to read."""
        if not (survey := self.watch.survey):
            return False
        unread = self._unread()
        if not wants_all:
            newest = sorted(survey.places, key=survey.recorded_at, reverse=True)[:_UNASKED_PLACES]
            most_bytes = -1 if survey.mirror else _UNASKED_BYTES
            unread = {name for name in unread.intersection(newest) if survey.places[name].size <= most_bytes}
        self._read(survey, sorted(unread, key=survey.recorded_at, reverse=True)[:_PLACES_AT_ONCE], context)
        return bool(unread)

    def keep(self, analysis: Analysis, context: LoadContext) -> None:
        """A run that the window has read anyway, if it lies here."""
        survey, path = self.watch.survey, analysis.profile.run.shown()
        if survey and path.is_relative_to(survey.shown_path) and (place := survey.place_of(path)) in self._unread():
            self._read(survey, [place], context, analysis)

    def _unread(self) -> set[str]:
        places = self.watch.survey.places if self.watch.survey else {}
        untried = {name for name, place in places.items() if (name, place.stamp) not in self._tried}
        return untried - {*self.known.present.values(), *self.watch.unfinished}

    def _read(self, survey: Survey, places: list[str], context: LoadContext, at_hand: Analysis | None = None) -> None:
        deadline, others = time.monotonic() + _SLICE_S, survey.places.keys() - places
        for step in self.keeper.catch_up(survey, context, at_hand, others) if places else ():
            self._tried[step.place, survey.places[step.place].stamp] = step.unreadable
            if time.monotonic() > deadline:
                return
        for name in places:  # the rest hold no run
            self._tried.setdefault((name, survey.places[name].stamp), [])
