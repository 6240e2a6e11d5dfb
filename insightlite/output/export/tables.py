"""The tables of `insightlite export` and of the Python API. Their rows are those of the `--json` documents."""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from insightlite.analysis.attribution import Attribution
from insightlite.analysis.barriers import cycles_by_entry
from insightlite.analysis.figures import Figures, figures_of
from insightlite.analysis.findings.diagnosis import Diagnosis, diagnose
from insightlite.analysis.pipes import summarise
from insightlite.analysis.scope import Scope, selection_of, sub_blocks_in
from insightlite.analysis.study import best_lines
from insightlite.analysis.whose_code.choices import CodeChoices
from insightlite.model.code import InstructionTable
from insightlite.model.fields import Unit, known
from insightlite.model.profile import Events, Profile
from insightlite.model.timeline import PS_PER_US
from insightlite.output import board_documents, diagnosis_output, documents, phrases
from insightlite.output.documents import Document
from insightlite.output.export.events import EVENT_KEYS, Chunk, EventTable
from insightlite.output.summaries import Overview
from insightlite.support.errors import file_error
from insightlite.support.i18n import _

_LAUNCH_KEYS = ("name", "count", "total_us", "mean_us", "min_us", "max_us")
_TOTAL_KEYS = ("instructions", "time_us", "wait_us", "longest_us", "barrier_cycles")


class Data(NamedTuple):
    keys: tuple[str, ...]
    chunks: Iterable[Chunk]


def data_of(keys: tuple[str, ...], rows: list[Document]) -> Data:
    return Data(keys, [{key: np.array([row[key] for row in rows], object) for key in keys}] if rows else [])


def _flat(keys: tuple[str, ...], rows: list[Document]) -> Data:
    """Whatever else the entries hold becomes further columns."""
    for row in rows:
        row |= {f"p{share}_us": time_us for share, time_us in row.pop("percentiles_us", {}).items()}
        row |= row.pop("metrics", {}) | row.pop("settings", {})
        row |= {"errors": "; ".join(row["errors"]) or None} if "errors" in row else {}
    keys = tuple(dict.fromkeys([*keys, *(key for row in rows for key in row)]))
    return data_of(keys, [dict.fromkeys(keys) | row for row in rows])


def _stated_addresses(table: InstructionTable) -> Data:
    """With no trace there are no times. The table's other columns follow, under the profile's own names."""
    rows = []
    for index, (address, frame) in enumerate(zip(table.address.tolist(), table.frames, strict=True)):
        cells = {
            field.name: (field.values[index] or None) if field.unit is Unit.TEXT else _plain(field.values[index])
            for field in table.fields
        }
        name = str(cells.get("Source") or "").partition(" ")[0] or None
        place = {"file": frame.file, "line": frame.line or None} if frame else {"file": None, "line": None}
        count = cells.pop("Instructions Executed", None)
        rows.append({"address": hex(address), "name": name, "instructions": count, **place, **cells})
    return _flat(("address", "name", *_TOTAL_KEYS), rows)


def _plain(value: float) -> float | int | None:
    return int(value) if float(value).is_integer() else known(value)


class Tables:
    """Of one profile. What takes time is worked out once, when it is first needed."""

    def __init__(self, profile: Profile, choices: CodeChoices) -> None:
        self.profile, self.choices = profile, choices

    @cached_property
    def attribution(self) -> Attribution | None:
        return Attribution(self.profile.timeline, self.choices) if self.profile.timeline else None

    @cached_property
    def diagnosis(self) -> Diagnosis:
        return diagnose(self.profile, self.attribution)

    def named(self, name: str, scope: Scope) -> Data:
        make: Callable[[Scope], Data] = getattr(self, name.replace("-", "_"))
        keys, chunks = make(scope)
        if self.profile.lacks_clock:
            chunks = (
                {k: np.full(len(v), None) if k.endswith("_us") else v for k, v in chunk.items()} for chunk in chunks
            )
        return Data(keys, chunks)

    def traced(self) -> Attribution:
        if self.attribution is None:
            raise file_error(self.profile.run.path, _("it has no timeline"))
        return self.attribution

    def events(self, scope: Scope) -> Data:
        return Data(EVENT_KEYS, EventTable(self.traced()).chunks(selection_of(self.profile, scope)))

    def pipes(self, scope: Scope) -> Data:
        profile = self.profile
        if (sub_blocks := sub_blocks_in(profile, scope)) is not None:
            document = board_documents.summary_document(profile, sub_blocks)
        elif profile.untraced and not profile.timeline:
            document = Overview(profile, scope).document()
        else:
            document = documents.summary_document(
                profile, summarise(self.traced().timeline, selection_of(profile, scope))
            )
        rows = [
            {
                **pipe,
                "core": core["name"],
                "pipe": pipe["name"],
                "span_us": core["span_us"],
                "stub": core["stub"],
                "doubtful": core.get("doubtful", False),
            }
            for core in document["cores"]
            for pipe in core["pipes"]
        ]
        return data_of(
            ("core", "pipe", "instructions", "busy_us", "wait_us", "ratio", "span_us", "stub", "doubtful"), rows
        )

    def lines(self, scope: Scope) -> Data:
        selection = selection_of(self.profile, scope)
        figures = figures_of(self.profile, self.attribution, selection) if self.attribution else None
        costs = best_lines(self.profile, figures, self.choices)
        rows = documents.lines_document(self.profile, costs)["lines"]
        for row, line in zip(rows, costs.user_lines, strict=True):
            row["code"] = self.profile.code.line(line.frame) or None
        return data_of(
            ("file", "line", "instructions", "cycles", "time_us", "wait_us", "inferred", "code", "barrier_cycles"), rows
        )

    def findings(self, scope: Scope) -> Data:
        """A diagnosis is of the whole run. A selection keeps the findings whose evidence it touches."""
        selection, diagnosis = selection_of(self.profile, scope), self.diagnosis
        rows = [
            diagnosis_output.finding_entry(self.profile, diagnosis, f)
            for f in diagnosis.findings
            if f.selection.meets(selection)
        ]
        return data_of(("rule", "severity", "file", "line", "gain_us", "title", "evidence", "fix"), rows)

    def critical_path(self, scope: Scope) -> Data:
        self._refuse_selection(scope)
        self.traced()
        return data_of(("core", "pipe", "start_us", "end_us"), diagnosis_output.path_entries(self.diagnosis))

    def instructions(self, scope: Scope) -> Data:
        figures = self._figures(scope)
        sites = figures.attribution.timeline.sites
        return self._totals(figures, sites.name[figures.tally.site], ("name",), lambda key: (sites.names[key],))

    def addresses(self, scope: Scope) -> Data:
        code = self.profile.code
        if not self.profile.timeline and (table := code.instruction_table or code.read_instruction_table(None)):
            self._refuse_selection(scope)
            return _stated_addresses(table)
        figures = self._figures(scope)
        timeline = figures.attribution.timeline

        def label(site: int) -> tuple[str | None, str]:
            return phrases.site_address(timeline, site) if timeline.sites.address[
                site
            ] >= 0 else None, phrases.site_name(timeline, site)

        return self._totals(figures, figures.tally.site, ("address", "name"), label)

    def launches(self, scope: Scope) -> Data:
        rows = Overview(self.profile, scope).launch_entries()
        if not (rows or self.profile.events is not Events.INSTRUCTIONS):
            raise file_error(self.profile.run.path, _("it is no table of launches"))
        return _flat((*_LAUNCH_KEYS, "share", "busiest_pipe"), rows)

    def host(self, scope: Scope) -> Data:
        self._refuse_selection(scope)
        if self.profile.host is None:
            raise file_error(self.profile.run.path, _("it has no host calls"))
        return data_of((*_LAUNCH_KEYS, "device_us"), Overview(self.profile, scope).host_entries())

    def counters(self, scope: Scope) -> Data:
        def rows() -> Iterator[Document]:
            for table in self._details(scope)["tables"]:
                for figure in table["figures"]:
                    for block, value in enumerate(figure["by_block"]):
                        yield {**figure, "table": table["name"], "block": block, "value": value}

        return data_of(("table", "name", "unit", "block", "value"), list(rows()))

    def loads(self, scope: Scope) -> Data:
        return data_of(("name", "time_us", "bytes", "l2_hit_rate"), self._details(scope)["loads"])

    def memory(self, scope: Scope) -> Data:
        keys = ("from", "to", "vector", "requests", "bytes", "gib_per_s", "peak_ratio", "estimate")
        return data_of(keys, self._details(scope)["memory"])

    def roofline(self, scope: Scope) -> Data:
        keys = ("chart", "path", "tb_per_s", "peak_tops", "ops_per_byte", "tops", "ratio")
        return data_of(keys, self._details(scope)["roofline"]["points"])

    def _figures(self, scope: Scope) -> Figures:
        return figures_of(self.profile, self.traced(), selection_of(self.profile, scope))

    def _totals(
        self, figures: Figures, by: NDArray[Any], names: tuple[str, ...], label: Callable[[int], tuple[str | None, ...]]
    ) -> Data:
        """`by` has the key of each entry of the tally."""
        totals, keys = figures.tally.by(by), (*names, *_TOTAL_KEYS)
        waits = [None] * len(totals.key) if self.profile.lacks_waits else (totals.wait_ps / PS_PER_US).tolist()
        barrier_cycles = np.bincount(by, cycles_by_entry(self.profile, figures.tally))[totals.key]
        columns = (
            totals.instructions.tolist(),
            (totals.time_ps / PS_PER_US).tolist(),
            waits,
            map(known, np.where(totals.knows_longest, totals.longest_ps / PS_PER_US, np.nan)),
            (None if np.isnan(cycles) else round(cycles) for cycles in barrier_cycles.tolist()),
        )
        rows = zip(totals.key.tolist(), *columns, strict=True)
        return data_of(keys, [dict(zip(keys, (*label(key), *rest), strict=True)) for key, *rest in rows])

    def _details(self, scope: Scope) -> Document:
        self._refuse_selection(scope)
        if self.profile.board is None:
            raise file_error(
                self.profile.run.path, _("it has no hardware counters. Those come from `msprof op` on a board")
            )
        return board_documents.details_document(self.profile, None)

    def _refuse_selection(self, scope: Scope) -> None:
        if not scope.is_whole:
            raise file_error(self.profile.run.path, _("this table is of the whole run, and takes no selection"))


def main_table(profile: Profile) -> str:
    parts = {"pipes": profile.board, "events": profile.timeline, "launches": profile.launches, "host": profile.host}
    return next((name for name, part in parts.items() if part), "pipes")
