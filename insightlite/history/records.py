"""What the history knows of one kernel in one run, and the series that such records make."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import msgspec

from insightlite.analysis.compare.comparability import Coverage
from insightlite.analysis.compare.comparison import REGRESSION_FROM, speedup_of
from insightlite.analysis.compare.medians import Case, MedianChange, Timing
from insightlite.analysis.rules import launch_overhead
from insightlite.analysis.work import is_same_work, of_its_own_build
from insightlite.model.kept import Work
from insightlite.model.run import Run


class Facts(msgspec.Struct, frozen=True):
    """It is stored, so a field may be added with a default, and none may be renamed or removed."""

    work: Work
    run_name: str
    format: str
    duration_us: float | None
    quartiles_us: tuple[float, float] | None = None  # of its launches
    launches_us: tuple[float, ...] = ()
    is_incomplete: bool = False
    is_partial: bool = False
    may_grow: bool = False  # it looks half written
    cores: str = ""  # a hash of their names
    bound: str | None = None
    verdict: str = ""
    problems: tuple[str, ...] = ()  # these three are ids of rules
    findings: tuple[str, ...] = ()
    ruled_out: tuple[str, ...] = ()
    warnings: tuple[tuple[str, str], ...] = ()  # code and sentence

    @property
    def coverage(self) -> Coverage:
        return Coverage(self.is_incomplete, self.is_partial, frozenset([self.cores]))

    @property
    def timing(self) -> Timing | None:
        return Timing(None, self.duration_us, *(self.quartiles_us or (None, None))) if self.duration_us else None

    def of_case(self, case: Case, timing: Timing) -> "Facts":
        """Of one kernel and shape in its table of launches."""
        work = Work(self.work.kind, case.kernel, shape=case.inputs)
        return msgspec.structs.replace(
            self, work=work, duration_us=timing.median_us, quartiles_us=timing.quartiles_us, bound=None
        )


class Record(NamedTuple):
    id: int
    place: str
    stamp: str
    path: str
    recorded_at: float
    name: str  # the user's, like the note
    note: str
    facts: Facts

    @property
    def profiling(self) -> tuple[str, str]:
        """The same for all the kernels of one run."""
        return self.place, self.stamp

    @property
    def run(self) -> Run:
        facts = self.facts
        run = Run(Path(self.path), facts.work.kind, facts.run_name, self.recorded_at, facts.format)
        return replace(run, record=self.id, label=self.name)


class Round(NamedTuple):
    record: Record
    previous: Record | None  # the last of its series whose duration compares with its own
    first: Record | None

    @property
    def speedup(self) -> float | None:
        return self._against(self.previous)

    @property
    def speedup_from_first(self) -> float | None:
        return self._against(self.first)

    @property
    def is_noise(self) -> bool:
        return bool(
            self.previous and MedianChange(Case(""), self.previous.facts.timing, self.record.facts.timing).is_noise
        )

    @property
    def has_changed(self) -> bool:
        return bool(self.speedup and not self.is_noise and abs(self.speedup - 1) >= REGRESSION_FROM)

    @property
    def fixed(self) -> list[str]:
        before = self.previous.facts.problems if self.previous else ()
        outgrown = launch_overhead.RULE.id if (self.speedup or 1) < 1 else None
        return [rule for rule in before if rule in self.record.facts.ruled_out and rule != outgrown]

    @property
    def new(self) -> list[str]:
        return [rule for rule in self.record.facts.problems if self.previous and rule in self.previous.facts.ruled_out]

    def _against(self, other: Record | None) -> float | None:
        return speedup_of(other.facts.duration_us, self.record.facts.duration_us) if other else None


Series = list[Round]


def series_of(records: Iterable[Record]) -> list[Series]:
    """Each is oldest first, and they come in the order of their first runs."""
    found: list[Series] = []
    works: list[Work] = []  # by series: that of its last complete run
    by_age = sorted(records, key=lambda record: (record.recorded_at, record.id))
    for _profiling, group in groupby(by_age, lambda record: record.profiling):
        together = list(group)
        kernels = {record.facts.work.full_name for record in together}
        for record in together:
            facts = record.facts
            if (at := _series_for(facts.work, works, kernels)) == len(found):
                found.append([])
                works.append(facts.work)
            elif not (facts.is_incomplete or facts.is_partial):
                works[at] = facts.work
            found[at].append(_round_after(found[at], record))
    return found


def _round_after(series: Series, record: Record) -> Round:
    work = record.facts.work
    if series and series[-1].record.facts.work.build != work.build:
        series = of_its_own_build(series, [each.record.facts.work for each in series], work)
    return Round(record, _comparable(reversed(series), record.facts), _comparable(series, record.facts))


def _series_for(work: Work, works: list[Work], kernels_beside: set[str]) -> int:
    """That of its own name; else of an earlier version, unless that one still runs beside it; else a new one."""
    alike = [at for at in reversed(range(len(works))) if is_same_work(works[at], work)]
    own = (at for at in alike if works[at].full_name == work.full_name)
    replaced = (at for at in alike if works[at].full_name not in kernels_beside)
    return next(own, next(replaced, len(works)))


def round_of(record: Record, records: Sequence[Record]) -> Round:
    return next(each for series in series_of({*records, record}) for each in series if each.record.id == record.id)


def standing_for(run: Run, records: Sequence[Record]) -> Record | None:
    """The launches of a kernel have one record between them."""
    path = run.shown()
    own = (each for each in records if each.path == str(path))
    folder = run.launches_folder and run.shown(run.launches_folder)
    of_launches = (each for each in records if folder and Path(each.path).is_relative_to(folder))
    return next(own, None) or next(of_launches, None)


def _comparable(rounds: Iterable[Round], facts: Facts) -> Record | None:
    earlier = (each.record for each in rounds) if facts.duration_us and not facts.is_incomplete else ()
    return next((x for x in earlier if x.facts.duration_us and x.facts.coverage.compares_with(facts.coverage)), None)
