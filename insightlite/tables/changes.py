"""A comparison as tables. Each has the largest change first."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from insightlite.analysis.compare.balance import changed_balance
from insightlite.analysis.compare.comparison import Comparison, speedup_of
from insightlite.analysis.compare.figures import Change, difference, time_difference
from insightlite.analysis.compare.findings import FindingChange
from insightlite.analysis.compare.lines import LineChange
from insightlite.analysis.compare.series import Step
from insightlite.model.fields import Unit
from insightlite.model.timeline import in_us
from insightlite.model.warnings import WarningCode, sentences_of
from insightlite.support.i18n import _, listed, pgettext
from insightlite.tables import cells
from insightlite.tables.levels import Cell
from insightlite.tables.medians import medians_table
from insightlite.tables.table import Column, ColumnsOf, Table
from insightlite.wording import compare_phrases as words
from insightlite.wording import finding_phrases, numbers, phrases

_CHANGED = ("before_us", "after_us", "change_us")


def change_column(
    key: str, title: str, changes_us: Sequence[float | None], definition: str, has_tone: bool = True
) -> Column:
    def cell(row: int) -> Cell:
        change = changes_us[row]
        return Cell(
            words.signed_time(change), is_muted=not change, value=change, tone=words.tone_of(change) if has_tone else 0
        )

    return Column(key, title, Unit.US, changes_us, definition, cell)


def relative_column(before: Sequence[float | None], after: Sequence[float | None]) -> Column:
    shares = [
        (new - old) / abs(old) if old and new is not None else None for old, new in zip(before, after, strict=True)
    ]

    def cell(row: int) -> Cell:
        usual = cells.of_unit(shares[row], Unit.FRACTION)
        return usual._replace(text=words.signed_share(before[row], after[row]))

    return Column("relative", _("Relative"), Unit.FRACTION, shares, _("The change over the figure before."), cell)


def _named_times(
    changes: list[Change],
    title: str,
    name: str,
    note: str,
    beside: tuple[str, str] | None = None,
    has_tone: bool = True,
) -> Table:
    """`beside` has the key and title of the ratio or count that goes with each time."""
    column = ColumnsOf(changes)
    before = column("before_us", _("Before"), Unit.US, lambda change: change.before.time_us, note)
    after = column("after_us", _("After"), Unit.US, lambda change: change.after.time_us, note)
    columns = [
        column("name", name, Unit.TEXT, lambda c: c.name, cell=lambda c: Cell(words.change_name(c), tip=c.name)),
        before,
        after,
    ]
    if beside:
        unit = Unit.COUNT if beside[0] == "count" else Unit.FRACTION

        def both(change: Change) -> Cell:
            return Cell(
                " → ".join(numbers.quantity(side.beside, unit) for side in (change.before, change.after)), is_muted=True
            )

        columns.append(column(f"before_{beside[0]}", "", unit, lambda change: change.before.beside))
        columns.append(
            column(
                f"after_{beside[0]}", beside[1], unit, lambda change: change.after.beside, _("Before → after."), both
            )
        )
    columns.append(
        change_column("change_us", _("Change"), [c.change_us for c in changes], _("After less before."), has_tone)
    )
    columns.append(relative_column(list(before.values), list(after.values)))
    return Table(columns, ("name", *_CHANGED, f"after_{beside[0]}" if beside else "relative"), title, note)


def change_tables(comparison: Comparison, by_side: bool = True) -> dict[str, Table]:
    """By their keys in the JSON document. A table is empty if a run lacks its data."""
    pipes = (by_side and comparison.side_pipes) or comparison.pipes
    waits = (by_side and comparison.side_waits) or comparison.waits
    ratio, count = ("ratio", _("Ratio")), ("count", _("Count"))
    kernels = _("Kernels") if comparison.after.profile.launches else _("By name")
    # A core may take longer because it was given its share of the work, and so may the pipes of the mean core.
    is_by_balance = changed_balance(comparison) is not None
    return {
        "medians": medians_table(comparison.medians),
        "lines": _lines_table(comparison),
        "critical_path": _named_times(
            comparison.critical_path,
            pgettext("critical", "Path"),
            _("Pipe"),
            _("The critical path by pipe. These changes add up to the change in duration."),
            ("ratio", _("Share")),
        ),
        "pipes": _named_times(
            pipes, _("Pipes"), _("Pipe"), _("Busy time, as a mean over the working cores."), ratio, not is_by_balance
        ),
        "waits": _named_times(
            waits,
            _("Waits"),
            _("Pipe"),
            _("Time spent waiting, as a mean over the working cores."),
            ratio,
            not is_by_balance,
        ),
        "cores": _named_times(comparison.cores, _("Cores"), _("Core"), _("How long each ran."), has_tone=False),
        "instructions": _named_times(
            comparison.instructions,
            pgettext("names", "Instructions"),
            _("Name"),
            _("Own time of work and waits, summed over cores and pipes."),
            count,
        ),
        "kernels": _named_times(comparison.kernels, kernels, _("Name"), _("Mean time of a launch."), count),
    }


def _lines_table(comparison: Comparison) -> Table:
    lines = comparison.lines
    column, is_timed = ColumnsOf(lines), bool(lines) and lines[0].change_us is not None
    note = words.line_time_explanation() if is_timed else _("Instructions executed, inlined calls included.")

    def name_cell(line: LineChange) -> Cell:
        place = line.frame.line if line.code and len(comparison.diffs) == 1 else line.frame.short
        return Cell(
            f"{place}  {phrases.without_namespaces(line.code)}".strip(),
            tip=f"{line.frame}\n{line.code}",
            elides_end=True,
        )

    def both(key: str, figure: str, unit: Unit) -> Iterator[Column]:
        for side, title in (("before", _("Before")), ("after", _("After"))):
            yield Column(f"{side}_{key}", title, unit, [getattr(getattr(line, side), figure) for line in lines], note)

    critical = [time_difference(line.before.critical_us, line.after.critical_us) for line in lines]
    columns = [
        column("file", _("Line"), Unit.TEXT, lambda line: line.diff.file, cell=name_cell),
        column("before_file", "", Unit.TEXT, lambda line: line.diff.before_file),
        column("before_line", "", Unit.INDEX, lambda line: line.pair.before),
        column("after_line", "", Unit.INDEX, lambda line: line.pair.after),
        column(
            "edit",
            _("Edit"),
            Unit.TEXT,
            lambda line: line.pair.edit.value,
            _("What happened to its text."),
            lambda line: Cell(words.edit_text(line), is_muted=True),
        ),
        column("code", "", Unit.TEXT, lambda line: line.code or None),
        *both("us", "time_us", Unit.US),
        *both("wait_us", "wait_us", Unit.US),
        *both("critical_us", "critical_us", Unit.US),
        *both("instructions", "instructions", Unit.COUNT),
        change_column("change_us", _("Change"), [line.change_us for line in lines], _("After less before.")),
        change_column("critical_change_us", _("Critical"), critical, _("The change in its time on the critical path.")),
        replace(
            relative_column([x.before.instructions for x in lines], [x.after.instructions for x in lines]),
            key="relative_instructions",
        ),
    ]
    counted = ("before_instructions", "after_instructions", "relative_instructions")
    return Table(
        columns, ("file", *((*_CHANGED, "critical_change_us") if is_timed else counted), "edit"), _("Lines"), note
    )


def finding_changes_table(comparison: Comparison) -> Table:
    column = ColumnsOf(comparison.findings)

    def severity(change: FindingChange) -> str:
        diagnosis = (comparison.after if change.after else comparison.before).diagnosis()
        return finding_phrases.severity_of(diagnosis, change.finding)

    columns = [
        column("status", "", Unit.TEXT, lambda change: change.status.value),
        column("rule", "", Unit.TEXT, lambda change: change.finding.rule.id),
        column("severity", "", Unit.TEXT, severity),
        column("title", "", Unit.TEXT, lambda change: finding_phrases.title_of(change.finding)),
        column("file", "", Unit.TEXT, lambda change: change.finding.frame and change.finding.frame.file),
        column("before_line", "", Unit.INDEX, lambda c: c.before and c.before.frame and c.before.frame.line),
        column("after_line", "", Unit.INDEX, lambda c: c.after and c.after.frame and c.after.frame.line),
        column("before_gain_us", "", Unit.US, lambda change: change.before and in_us(change.before.gain_ps)),
        column("after_gain_us", "", Unit.US, lambda change: change.after and in_us(change.after.gain_ps)),
    ]
    return Table(columns)


def series_table(steps: Sequence[Step], threshold: float) -> Table:
    column = ColumnsOf(steps)
    titles = phrases.titles_of([step.run for step in steps])

    def speedup(step: Step) -> float | None:
        return speedup_of(step.first_us, step.duration_us)

    def warnings(step: Step) -> list[str]:
        return [step.failure] if step.failure else sentences_of(step.warnings)

    def marks_cell(step: Step) -> Cell:
        is_regression = step.is_regression(threshold)
        marks = {_("REGRESSION"): is_regression, _("not comparable"): step.warnings, _("FAILED"): step.failure}
        text = listed(mark for mark, holds in marks.items() if holds)
        return Cell(text, tip="\n".join(warnings(step)), is_bold=True, tone=int(is_regression))

    against_previous = _("Against the run before.")
    columns = [
        column("path", "", Unit.TEXT, lambda step: str(step.run.shown())),
        Column(
            "name",
            _("Run"),
            Unit.TEXT,
            [step.run.name for step in steps],
            cell=lambda row: Cell(titles[row], tip=str(steps[row].run.shown())),
        ),
        column("duration_us", _("Duration"), Unit.US, lambda step: step.duration_us),
        column(
            "speedup",
            _("Speed-up"),
            Unit.UNKNOWN,
            speedup,
            _("Against the first run."),
            lambda step: Cell(f"{factor:.2f}×", value=factor) if (factor := speedup(step)) else cells.text(None),
        ),
        column("regression", _("Remark"), Unit.TEXT, lambda step: step.is_regression(threshold), cell=marks_cell),
        column("bound", _("Bound"), Unit.TEXT, lambda step: step.bound, _("The pipe that bounds it.")),
        column("problems", _("Problems"), Unit.TEXT, lambda step: step.problems),
        column("warnings", "", Unit.TEXT, warnings),
        column(
            "warning_codes",
            "",
            Unit.TEXT,
            lambda step: (
                [WarningCode.FAILED_RUN.value] if step.failure else [each.code.value for each in step.warnings]
            ),
        ),
        change_column(
            "change_us", _("Change"), [difference(s.previous_us, s.duration_us) for s in steps], against_previous
        ),
        replace(
            relative_column([s.previous_us for s in steps], [s.duration_us for s in steps]), definition=against_previous
        ),
    ]
    columns.append(column("kernel", _("Kernel"), Unit.TEXT, lambda step: step.work and (step.work.title or None)))
    note = _(
        "Change is against the run before, and speed-up against the first. A regression is over {share:g}% slower."
    )
    shown = ("name", "duration_us", "change_us", "relative", "speedup", "regression", "bound", "problems")
    is_mixed = len({step.work.title for step in steps if step.work}) > 1
    return Table(
        columns, (shown[0], *["kernel"] * is_mixed, *shown[1:]), _("Series"), note.format(share=threshold * 100)
    )
