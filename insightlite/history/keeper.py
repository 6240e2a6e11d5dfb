"""Reading the runs that the history does not know yet."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from insightlite.analysis.profile_analysis import Analysis
from insightlite.analysis.whose_code.choices import CodeChoices
from insightlite.history import keeping
from insightlite.history.records import Record, standing_for
from insightlite.history.store import HistoryStore
from insightlite.model.run import Run
from insightlite.readers.context import LoadContext
from insightlite.readers.discovery.catalog import load
from insightlite.readers.discovery.passed_over import PassedOver
from insightlite.readers.discovery.rounds import each_kernels_run
from insightlite.readers.discovery.search import Found, find_here, find_on_server
from insightlite.readers.discovery.survey import Survey, survey_of
from insightlite.readers.files.folder import is_named_like_a_run
from insightlite.support.errors import LOGIN_REFUSED, UNREACHABLE, InputError, file_error
from insightlite.support.i18n import _


@dataclass
class Contents:
    """Of one place."""

    runs: list[Run] = field(default_factory=list)
    unreadable: list[PassedOver] = field(default_factory=list)


class Progress(NamedTuple):
    place: str
    records: list[Record]
    unreadable: list[PassedOver]
    places_left: int


def found_in(survey: Survey, skipped_places: Iterable[str], context: LoadContext) -> Found:
    skipped = None if survey.file else {survey.top / name for name in skipped_places}
    if survey.mirror:
        return find_on_server(survey.mirror, context, skipped)
    return find_here(survey.file or survey.top, context.checkpoint, skipped)


def contents_of(survey: Survey, places: Collection[str], context: LoadContext) -> dict[str, Contents]:
    """Of those that hold a run, or something that looks like one. The other places are not looked into."""
    holding = {place.rpartition("/")[0] for place in places if place}
    others = (name for name in survey.places if name not in places and name not in holding)
    contents: dict[str, Contents] = defaultdict(Contents)
    try:
        found = found_in(survey, others, context)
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
        return self.store.under(survey.shown_path)

    def catch_up(
        self,
        survey: Survey,
        context: LoadContext,
        at_hand: Analysis | None = None,
        ignored: Collection[str] = (),
        oldest_first: bool = False,
    ) -> Iterator[Progress]:
        """One place for each step. The newest comes first for a caller that may stop early."""
        present = present_records(survey, self.records_of(survey))
        unread = survey.places.keys() - {*present.values(), *ignored}
        contents = contents_of(survey, unread, context) if unread else {}
        for done, place in enumerate(sorted(contents, key=survey.recorded_at, reverse=not oldest_first), 1):
            analyses = self.read(contents[place], context, at_hand)
            records = self.keep(survey, place, analyses, survey.recorded_at(place), context)
            yield Progress(place, records, contents[place].unreadable, len(contents) - done)

    def record_of(self, run: Run, context: LoadContext) -> Record:
        """The run is read if it is not known yet."""
        survey = survey_of(run.shown(), context.checkpoint)
        unreadable = [each for step in self.catch_up(survey, context) for each in step.unreadable]
        records = self.records_of(survey)
        present = present_records(survey, records)
        if record := standing_for(run, [each for each in records if each.id in present]):
            return record
        raise InputError(str(unreadable[0])) if unreadable else file_error(run.shown(), _("no run here has a history"))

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
