"""One run, for scripts and notebooks."""

import math
import os
from collections.abc import Iterable, Mapping
from numbers import Real
from pathlib import Path
from typing import Any
from warnings import warn

import pandas as pd

from insightlite.analysis.launches.groups import By
from insightlite.analysis.profile_analysis import Analysis
from insightlite.analysis.scope import Scope
from insightlite.analysis.what_if.requests import Kind, Request
from insightlite.analysis.whose_code.choices import CodeChoices
from insightlite.api.frames import frame_of
from insightlite.model.profile import Profile as Model
from insightlite.model.warnings import sentences_of
from insightlite.output.documents.of_a_prediction import prediction_figures, task_figures
from insightlite.readers.context import LoadContext
from insightlite.readers.discovery import rounds
from insightlite.readers.discovery.choice import choice_remark, choose_run, comparable_run
from insightlite.readers.discovery.passed_over import warnings_about
from insightlite.readers.discovery.run_files import save_output
from insightlite.readers.discovery.search import find_runs
from insightlite.support.errors import InputError
from insightlite.support.i18n import _
from insightlite.support.settings import SettingsFile
from insightlite.tables.catalog import Catalog
from insightlite.tables.names import TABLE_NAMES
from insightlite.wording import finding_phrases, numbers
from insightlite.wording.phrases import run_title

PathLike = str | os.PathLike[str]
Names = str | Iterable[str] | None


class Profile:
    """A run that `load` has read.

    The tables take a selection: `core` and `pipe` are a name or several, and `from_us` and `to_us` are in the file's
    own times. Times are µs, ratios are fractions, and what is not known is missing, never 0.
    """

    def __init__(self, model: Model) -> None:
        """Not public: use `load`."""
        self._model = model
        self._analysis = Analysis(model, CodeChoices.of(SettingsFile.of_user().read()))

    @property
    def name(self) -> str:
        return self._model.run.name

    @property
    def path(self) -> Path:
        return self._model.run.shown()

    @property
    def kind(self) -> str:
        """`simulator`, `board`, `launches` or `trace`."""
        return self._model.run.kind

    @property
    def duration_us(self) -> float | None:
        return self._model.in_real_us(self._model.duration_us)

    @property
    def warnings(self) -> list[str]:
        """Why the figures may mislead."""
        return sentences_of(self._model.warnings)

    @property
    def warning_codes(self) -> list[str]:
        """One for each warning. Unlike the sentences, these never change."""
        return [warning.code.value for warning in self._model.warnings]

    @property
    def verdict(self) -> str:
        """One sentence on what bounds the kernel."""
        return finding_phrases.formatted(self._analysis.diagnosis().verdict)

    def table(
        self,
        name: str,
        *,
        core: Names = None,
        pipe: Names = None,
        from_us: float | None = None,
        to_us: float | None = None,
    ) -> pd.DataFrame:
        """Any table of `insightlite export --table`, such as `critical-path`, `copies` or `single-launches`."""
        if name not in TABLE_NAMES:
            raise InputError(
                _("there is no table {name}. Tables: {choices}").format(name=name, choices=", ".join(TABLE_NAMES))
            )
        return frame_of(Catalog(self._analysis, _scope(core, pipe, from_us, to_us)).for_programs(name))

    def events(
        self, *, core: Names = None, pipe: Names = None, from_us: float | None = None, to_us: float | None = None
    ) -> pd.DataFrame:
        """A row for each instruction that overlaps the selection, lane by lane in the order of starting."""
        return self.table("events", core=core, pipe=pipe, from_us=from_us, to_us=to_us)

    def pipes(
        self, *, core: Names = None, pipe: Names = None, from_us: float | None = None, to_us: float | None = None
    ) -> pd.DataFrame:
        """A row for each pipe of each core, with its busy time, wait time and ratio."""
        return self.table("pipes", core=core, pipe=pipe, from_us=from_us, to_us=to_us)

    def lines(
        self, *, core: Names = None, pipe: Names = None, from_us: float | None = None, to_us: float | None = None
    ) -> pd.DataFrame:
        """A row for each of your source lines, the hottest first. Empty for a kernel built without `-g`."""
        return self.table("lines", core=core, pipe=pipe, from_us=from_us, to_us=to_us)

    def findings(
        self, *, core: Names = None, pipe: Names = None, from_us: float | None = None, to_us: float | None = None
    ) -> pd.DataFrame:
        """The findings of the whole run whose evidence touches the selection. `gain_kind` says what `gain_us` is."""
        return self.table("findings", core=core, pipe=pipe, from_us=from_us, to_us=to_us)

    def launches(self, *, by: str = "name") -> pd.DataFrame:
        """A row for each kernel, model, or name in a plain trace, by total time. `by` may be `type` or `shape` too."""
        if by not in ("name", "type", "shape"):
            raise InputError("by: " + _("expected name, type or shape"))
        return frame_of(Catalog(self._analysis, Scope(), By(by)).for_programs("launches"))

    def counters(self) -> pd.DataFrame:
        """A row for each hardware counter and block of an on-board run."""
        return self.table("counters")

    def whatif(
        self,
        *,
        faster: Mapping[str, float] | None = None,
        remove: Names = None,
        drop_barrier: Names = None,
        merge_copies: Names = None,
        double_buffer: bool = False,
        balance: bool = False,
        fix: Names = None,
    ) -> dict[str, Any]:
        """Predicts the run with these edits, as `insightlite whatif --json` does, and with its keys.

        A target is `"file.cpp:37"`, `"0x1168de40"`, a pipe or a task; `faster` gives each a factor. Raises
        `InputError` for a run that cannot be replayed. The tables `gains` and `plan` have what each line and each fix
        can gain.
        """
        if not isinstance(faster or {}, Mapping):
            raise InputError("faster: " + _("expected a dict with a factor for each target"))
        requests = [Request(Kind.FASTER, str(key), _factor(value)) for key, value in (faster or {}).items()]
        named = {Kind.REMOVE: remove, Kind.DROP_BARRIER: drop_barrier, Kind.MERGE_COPIES: merge_copies, Kind.FIX: fix}
        requests += [Request(kind, target) for kind, targets in named.items() for target in _names(targets)]
        switches = {Kind.DOUBLE_BUFFER: double_buffer, Kind.BALANCE: balance}
        requests += [Request(kind) for kind, is_on in switches.items() if is_on]
        if self._model.is_task_graph:
            return task_figures(self._analysis, requests)
        what_if = self._analysis.what_if()
        return prediction_figures(what_if, what_if.answer(requests))

    def report(self, path: PathLike, *, comment: str = "") -> None:
        """Writes one self-contained HTML page, with the comment at its top."""
        from insightlite.output.report.pages import run_page

        save_output(as_path(path), run_page(self._analysis, comment=comment).encode(errors="replace"), self._model.runs)

    def _repr_html_(self) -> str:
        from insightlite.output.report.pages import run_page

        return run_page(self._analysis, is_brief=True)

    def __repr__(self) -> str:
        duration = numbers.microseconds(self.duration_us)
        return f"<insightlite.Profile {run_title(self._model.run)!r}: {self.kind}, {duration}>"


def load(path: PathLike, *, clock_mhz: float | None = None, cache: bool = True) -> Profile:
    """Reads a file, or a folder at, above or inside a run. Of several runs it takes the newest, and warns.

    `clock_mhz` replaces the recovered clock; `cache=False` neither reads nor writes the column cache.
    Raises `InputError` if the path cannot be used.
    """
    if clock_mhz is not None and not 1 <= (_number("clock_mhz", clock_mhz) or 0) <= 100_000:
        raise InputError("clock_mhz: " + _("must be between 1 and 100000"))
    return read(path, clock_mhz, cache, may_guess_kernel=True)


def read(path: PathLike, clock_mhz: float | None, cache: bool, may_guess_kernel: bool) -> Profile:
    found = find_runs(as_path(path))
    run = choose_run(found, None) if may_guess_kernel else comparable_run(found)
    for warning in warnings_about(found.unreadable):
        warn(str(warning), stacklevel=3)
    if remark := choice_remark(found, run):
        warn(remark, stacklevel=3)
    model = rounds.load(run, LoadContext(use_cache=cache))
    return Profile(model.with_clock(clock_mhz) if clock_mhz else model)


def as_path(path: PathLike) -> Path:
    if not isinstance(path, str | os.PathLike) or not os.fspath(path) or "\0" in os.fspath(path):
        raise InputError(_("{text!r} is not a path").format(text=path))
    return Path(os.path.expanduser(path))  # noqa: PTH111 (Path's own raises for an unknown user)


def _names(given: Names) -> list[str]:
    if given is None:
        return []
    return [str(given)] if isinstance(given, str) or not isinstance(given, Iterable) else list(map(str, given))


def _scope(core: Names, pipe: Names, from_us: float | None, to_us: float | None) -> Scope:
    def names(given: Names) -> list[str]:
        if not (listed := _names(given)) and given is not None:
            raise InputError(_("an empty list selects nothing; leave the argument out to select all"))
        return listed

    return Scope(names(core), names(pipe), _number("from_us", from_us), _number("to_us", to_us))


def _factor(value: object) -> float:
    if not isinstance(value, Real):
        raise InputError("faster: " + _("{text!r} is not a usable number").format(text=value))
    return float(value)


def _number(name: str, value: object) -> float | None:
    if value is None:
        return None
    if not (isinstance(value, Real) and math.isfinite(value) and abs(float(value)) < 1e18):
        raise InputError(f"{name}: " + _("{text!r} is not a usable number").format(text=value))
    return float(value)
