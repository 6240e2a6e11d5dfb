"""The runs of one kernel, oldest first."""

import os
import re
import time
from collections.abc import Container

from insightlite.history.records import Record, Round, Series
from insightlite.model.fields import Unit
from insightlite.support.i18n import _, listed, sentences, titled
from insightlite.tables import cells
from insightlite.tables.levels import Cell
from insightlite.tables.table import ColumnsOf, Table
from insightlite.wording import history_phrases as words
from insightlite.wording import numbers
from insightlite.wording.compare_phrases import factor_text, signed_share

_TOOL_MADE = re.compile(r"OPPROF_\d{14}_.*|(cannsim|npusim)_\d{14}_.*|simulator")
_NAMED_ALIKE = re.compile(  # in every run
    r"(kernel_details|op_summary|trace_view|merged_swimlane|l2_swimlane_records|tilefwk_L1_prof_data)\w*\.(csv|json)"
    r"|trace\.json|ASCEND_PROFILER_OUTPUT|mindstudio_profiler_output"
)


def default_name(record: Record) -> str:
    """The user's own folder says more than a time."""
    folder, own = os.path.split(record.place)  # a Path for each of thousands of rows is slow
    while _NAMED_ALIKE.fullmatch(own):
        folder, own = os.path.split(folder)
    return words.moment(record.recorded_at) if _TOOL_MADE.fullmatch(own) or not own else own


def name_of(record: Record) -> str:
    return record.name or default_name(record)


def title_of(series: Series) -> str:
    last = next((each.record for each in reversed(series) if not each.record.facts.is_incomplete), series[-1].record)
    return words.series_title(last.facts.work, last.run.kind_text)


def outcome_of(each: Round) -> str:
    after_us = each.record.facts.duration_us
    if not (each.previous and after_us and (before_us := each.previous.facts.duration_us)):
        return numbers.microseconds(after_us)
    change = _("No change beyond the spread of its launches") if each.is_noise else factor_text(before_us, after_us)
    return titled(f"{numbers.microseconds(before_us)} → {numbers.microseconds(after_us)}", change)


def tone_of(each: Round) -> int:
    if not (each.speedup and each.has_changed):
        return 0
    return -1 if each.speedup > 1 else 1


def history_table(series: Series, present: Container[int] | None) -> Table:
    """`present` has the numbers of the runs whose files are still there, if that is known."""
    column = ColumnsOf(series)

    def is_deleted(each: Round) -> bool | None:
        return None if present is None else each.record.id not in present

    def name_cell(each: Round) -> Cell:
        record, text = each.record, name_of(each.record)
        gone = _("Its files are deleted. The history has kept its figures.") if is_deleted(each) else ""
        tip = "\n".join(filter(None, (words.moment(record.recorded_at), record.path, record.facts.verdict, gone)))
        return Cell(text, tip=tip, is_bold=bool(record.name), is_muted=bool(gone) and not record.name)

    def remark_cell(each: Round) -> Cell:
        facts = each.record.facts
        marks = {_("deleted"): is_deleted(each), _("incomplete"): facts.is_incomplete, _("noise"): each.is_noise}
        text = listed(mark for mark, holds in marks.items() if holds)
        return Cell(text, tip="\n".join(sentence for _code, sentence in facts.warnings), is_muted=True)

    def findings_cell(each: Round) -> Cell:
        parts = ((_("Fixed"), each.fixed), (_("New"), each.new))
        text = sentences(
            *(_("{status}: {titles}.").format(status=s, titles=words.rule_titles(r)) for s, r in parts if r)
        )
        return Cell(text, tip=text, elides_end=True)

    def change_cell(each: Round) -> Cell:
        if not (each.previous and each.speedup):
            return cells.text(None)
        text = signed_share(each.previous.facts.duration_us, each.record.facts.duration_us)
        return Cell(text, value=(1 / each.speedup - 1) * 100, tone=tone_of(each), is_muted=not tone_of(each))

    def factor_cell(factor: float | None) -> Cell:
        return (
            Cell(f"{factor:.2f}×" if factor >= 0.1 else f"{factor:.2g}×", value=factor) if factor else cells.text(None)
        )

    against_previous = _("Against the run before.")
    columns = [
        column("path", "", Unit.TEXT, lambda each: each.record.path),
        column("name", _("Run"), Unit.TEXT, lambda each: name_of(each.record), cell=name_cell),
        column("kernel", "", Unit.TEXT, lambda each: each.record.facts.work.title or None),
        column("duration_us", _("Duration"), Unit.US, lambda each: each.record.facts.duration_us),
        column("speedup", "", Unit.UNKNOWN, lambda each: each.speedup),
        column(
            "note",
            _("Note"),
            Unit.TEXT,
            lambda each: each.record.note,
            cell=lambda each: Cell(" ".join(each.record.note.split()), tip=each.record.note, elides_end=True),
        ),
        column("id", _("No."), Unit.INDEX, lambda each: each.record.id, cell=lambda each: Cell(f"@{each.record.id}")),
        column("kind", "", Unit.TEXT, lambda each: each.record.facts.work.kind),
        column("shape", "", Unit.TEXT, lambda each: each.record.facts.work.shape or None),
        column("series", "", Unit.INDEX, lambda each: series[0].record.id),
        column("recorded_at", "", Unit.TEXT, lambda each: _iso_time(each.record.recorded_at)),
        column(
            "change",
            _("Change"),
            Unit.FRACTION,
            lambda x: x.speedup and 1 / x.speedup - 1,
            against_previous,
            change_cell,
        ),
        column(
            "speedup_from_first",
            _("From the first"),
            Unit.UNKNOWN,
            lambda each: each.speedup_from_first,
            _("The speed-up against the first run."),
            lambda each: factor_cell(each.speedup_from_first),
        ),
        column("noise", "", Unit.TEXT, lambda each: each.is_noise),
        column("bound", _("Bound"), Unit.TEXT, lambda each: each.record.facts.bound, _("The pipe that bounds it.")),
        column("problems", "", Unit.TEXT, lambda each: list(each.record.facts.problems)),
        column("fixed", _("Findings"), Unit.TEXT, lambda each: each.fixed, against_previous, findings_cell),
        column("new", "", Unit.TEXT, lambda each: each.new),
        column("deleted", _("Remark"), Unit.TEXT, is_deleted, cell=remark_cell),
        column("warning_codes", "", Unit.TEXT, lambda each: [code for code, _text in each.record.facts.warnings]),
    ]
    shown = ("name", "id", "duration_us", "change", "speedup_from_first", "bound", "deleted", "note", "fixed")
    return Table(columns, shown, title_of(series))


def _iso_time(recorded_at: float) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%S", time.localtime(recorded_at))
