"""Reading the runs that the history does not know yet."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from insightlite.analysis.profile_analysis import Analysis
from insightlite.analysis.whose_code.choices import CodeChoices
from insightlite.history import keeping
from insightlite.history.records import Record
from insightlite.history.store import HistoryStore
from insightlite.model.run import Run
from insightlite.readers.context import LoadContext
from insightlite.readers.discovery.catalog import load
from insightlite.readers.discovery.choice import each_kernels_run
from insightlite.readers.discovery.passed_over import PassedOver
from insightlite.readers.discovery.search import find_here, find_on_server
from insightlite.readers.discovery.survey import Survey
from insightlite.readers.files.folder import is_named_like_a_run
from insightlite.support.errors import LOGIN_REFUSED, UNREACHABLE, InputError


@dataclass
class Contents:
    """Of one place."""

    runs: list[Run] = field(default_factory=list)
    unreadable: list[PassedOver] = field(default_factory=list)


class Progress(NamedTuple):
    records: list[Record]
    unreadable: list[PassedOver]
    places_left: int


def contents_of(survey: Survey, places: Collection[str], context: LoadContext) -> dict[str, Contents]:
    """Of those that hold a run, or something that looks like one. The other places are not looked into."""
    holding = {place.rpartition("/")[0] for place in places if place}
    others = (name for name in survey.places if name not in places and name not in holding)
    skipped = None if survey.file else {survey.top / name for name in others}
    contents: dict[str, Contents] = defaultdict(Contents)
    try:
        if survey.mirror:
            found = find_on_server(survey.mirror, context, skipped)
        else:
            found = find_here(survey.file or survey.top, context.checkpoint, skipped)
    except InputError as error:
        if not survey.file:
            raise
        return {survey.file.name: Contents([], [_unreadable(survey.shown_top / survey.file.name, error)])}
    for run in found.runs:
        contents[survey.place_of(run.shown())].runs.append(run)
    for each in found.unreadable:
        contents[survey.place_of(each.path)].unreadable.append(each)
    return {place: each for place, each in contents.items() if place in places}


def _unreadable(path: Path, error: InputError) -> PassedOver:
    if error.code in (UNREACHABLE, LOGIN_REFUSED):  # that says nothing of the run
        raise error
    return PassedOver(path, str(error).removeprefix(f"{path}: "))


@dataclass
class Keeper:
    store: HistoryStore
    choices: CodeChoices

    def records_of(self, survey: Survey) -> list[Record]:
        return self.store.under(survey.shown_top / (survey.file.name if survey.file else ""))

    def catch_up(
        self, survey: Survey, context: LoadContext, at_hand: Analysis | None = None, ignored: Collection[str] = ()
    ) -> Iterator[Progress]:
        """The newest first, one place for each step."""
        present = present_records(survey, self.records_of(survey))
        unread = survey.places.keys() - {*present.values(), *ignored}
        contents = contents_of(survey, unread, context) if unread else {}
        for done, place in enumerate(sorted(contents, key=survey.recorded_at, reverse=True), 1):
            analyses = self.read(contents[place], context, at_hand)
            records = self.keep(survey, place, analyses, survey.recorded_at(place), context)
            yield Progress(records, contents[place].unreadable, len(contents) - done)

    def read(self, contents: Contents, context: LoadContext, at_hand: Analysis | None = None) -> list[Analysis]:
        """A run that cannot be read is added to the unreadable ones."""
        analyses = []
        for run in each_kernels_run(contents.runs):
            try:
                is_at_hand = at_hand and at_hand.profile.run == run and not run.launches_us
                analyses.append(at_hand if at_hand and is_at_hand else Analysis(load(run, context), self.choices))
            except InputError as error:
                contents.unreadable.append(_unreadable(run.shown(), error))
        return analyses

    def keep(
        self, survey: Survey, place: str, analyses: list[Analysis], recorded_at: float, context: LoadContext
    ) -> list[Record]:
        if not analyses:
            return []
        shown, entries = survey.shown_top / place, keeping.entries_of(analyses, recorded_at, context.checkpoint)
        return self.store.add(str(shown), survey.places[place].stamp, entries, is_named_like_a_run(shown))


def present_records(survey: Survey | None, records: list[Record]) -> dict[int, str]:
    """The place of each record whose files are still as they were, by its number."""
    if survey is None:
        return {}
    top = survey.shown_top
    by_stamp = {(str(top / name), place.stamp): name for name, place in survey.places.items()}
    return {each.id: by_stamp[each.place, each.stamp] for each in records if (each.place, each.stamp) in by_stamp}
