"""Launches: by kernel and one by one. Host calls, events by name and benchmarks of models are such tables too."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from insightlite.analysis.launches.groups import By, Groups, grouped
from insightlite.analysis.launches.totals import LaunchTotals, by_kernel
from insightlite.model.fields import Field, Unit, known
from insightlite.model.launches import Launches, LaunchKind, SidePipe
from insightlite.support.i18n import _, ngettext
from insightlite.tables import cells
from insightlite.tables.levels import Cell
from insightlite.tables.table import Column, ColumnsOf, Table
from insightlite.wording import board_phrases, numbers, phrases
from insightlite.wording.palette import pipe_colour

DEVICE_TIME = "device_us"
_METRICS_SHOWN = 4


def busiest_cell(busiest: tuple[SidePipe, float] | None) -> Cell:
    if busiest is None:
        return cells.text(None)
    pipe, ratio = busiest
    return Cell(f"{board_phrases.side_pipe_text(pipe)} {ratio:.0%}", ratio, pipe_colour(pipe.pipe))


def _columns(totals: LaunchTotals, name: Column) -> list[Column]:
    pipes, ratios = list(totals.ratios), np.array([np.zeros(len(totals.count)) - 1, *totals.ratios.values()])
    busiest = np.nan_to_num(ratios, nan=-1).argmax(axis=0)  # 0 is none

    def metric(field: Field) -> Column:
        if field.name == DEVICE_TIME:
            definition = _("Of the kernels and copies that these calls launched themselves.")
            return Column(field.name, _("Device time"), Unit.US, field.values, definition)
        definition = _("The mean over the launches that have it.")
        return Column(field.name, field.name, field.unit, field.values, definition, nested=("metrics", field.name))

    return [
        name,
        Column("count", _("Count"), Unit.COUNT, totals.count, _("Launches.")),
        Column("total_us", _("Total"), Unit.US, totals.total_us, _("Their durations added up.")),
        Column("mean_us", _("Mean"), Unit.US, totals.mean_us, _("Total over count.")),
        Column("min_us", _("Min"), Unit.US, totals.min_us, _("The shortest launch.")),
        Column("max_us", _("Max"), Unit.US, totals.max_us, _("The longest launch.")),
        Column(
            "share",
            _("Share"),
            Unit.FRACTION,
            totals.share,
            _("Of all launches' durations added up."),
            lambda row: cells.share(totals.share[row]),
        ),
        Column(
            "busiest_pipe",
            _("Busiest pipe"),
            Unit.TEXT,
            np.array([None, *(pipe.pipe for pipe in pipes)], object)[busiest],
            board_phrases.scalar_caveat(),
            lambda row: busiest_cell((pipes[busiest[row] - 1], ratios[busiest[row], row]) if busiest[row] else None),
        ),
        *map(metric, totals.metrics),
    ]


def _shown(launches: Launches) -> list[str]:
    shown = ["name", "share", "count", "total_us", "mean_us", "min_us", "max_us", "busiest_pipe"]
    is_known = {"share": not launches.nest, "busiest_pipe": bool(launches.ratios)}
    return [key for key in shown if is_known.get(key, True)] + _main_metrics(launches)


def _main_metrics(launches: Launches) -> list[str]:
    """Those of single compute units, which a comma marks, are too many for columns."""
    return [metric.name for metric in launches.metrics if "," not in metric.name][:_METRICS_SHOWN]


def kernels_table(launches: Launches, name: str = "") -> Table:
    """The largest total first. The row keys are kernels."""
    totals = by_kernel(launches)
    columns = _columns(totals, Column("name", name or _("Kernel"), Unit.TEXT, launches.kernels))
    counts = counts_text(float(np.nansum(totals.count)), len(launches.kernels))
    return Table(columns, _shown(launches), _("Kernels"), counts).take(totals.ranked())


@dataclass(frozen=True, eq=False)
class GroupsTable(Table):
    _: KW_ONLY
    groups: Groups

    @cached_property
    def are_collectives(self) -> NDArray[np.bool_]:
        rows = slice(None) if self.taken is None else self.taken
        return self.groups.launches.are(LaunchKind.COLLECTIVE)[self.groups.first][rows]

    def tiers(self) -> Sequence[int]:
        return [int(each) for each in self.are_collectives]


def groups_table(groups: Groups, title: str = "", is_below: bool = False) -> GroupsTable:
    """The largest total first. Below a kernel, a row goes by its shape or its number."""
    launches, names = groups.launches, groups.names
    shapes, shape_counts = groups.common(launches.shapes), groups.distinct(launches.shapes)
    data_types, (low_us, median_us, high_us) = groups.common(launches.data_types), groups.quartiles_us
    kinds = np.zeros(len(groups), np.uint8) if launches.kinds is None else launches.kinds[groups.first]

    def name_cell(row: int) -> Cell:
        if groups.by is By.LAUNCH:
            return Cell(launch_name(launches, int(groups.first[row])))
        return Cell(shapes[row] or numbers.MISSING if is_below and groups.by is By.SHAPE else names[row])

    def shape_cell(row: int) -> Cell:
        if shape_counts[row] > 1:
            return Cell(_("{count:,} shapes").format(count=shape_counts[row]), is_muted=True)
        own = None if is_below and groups.by is By.SHAPE else shapes[row]
        text = "  ".join(filter(None, (own, data_types[row] if is_below else None)))
        return Cell(text, tip="\n".join(filter(None, (shapes[row], data_types[row]))), elides_end=True)

    def median_cell(row: int) -> Cell:
        ends = {"low": numbers.microseconds(known(low_us[row])), "high": numbers.microseconds(known(high_us[row]))}
        return cells.microseconds(known(median_us[row]))._replace(
            tip=_("The middle half: {low} to {high}").format(**ends)
        )

    name = Column(
        "name", title or (_("Type") if groups.by is By.TYPE else _("Kernel")), Unit.TEXT, names, cell=name_cell
    )
    columns = [
        *_columns(groups.totals, name),
        Column("median_us", _("Median"), Unit.US, median_us, _("Of its launches."), median_cell),
        Column("type", _("Type"), Unit.TEXT, groups.common(launches.types)),
        Column("shape", _("Shape"), Unit.TEXT, shapes, _("Of the inputs."), shape_cell),
        Column("low_us", "", Unit.US, low_us),
        Column("high_us", "", Unit.US, high_us),
        Column("data_types", "", Unit.TEXT, data_types),
        Column("kind", "", Unit.TEXT, [LaunchKind(kind).name.lower() for kind in kinds.tolist()]),
    ]
    if groups.by is By.LAUNCH:
        blank = ("count", "mean_us", "median_us", "min_us", "max_us")
        columns = [replace(each, cell=lambda row: cells.EMPTY) if each.key in blank else each for each in columns]
    shown = _shown(launches)
    if not (launches.summaries or launches.nest):
        shown = ["median_us" if key == "mean_us" else key for key in shown] + ["shape"] * bool(launches.shapes)
    counts = counts_text(float(np.nansum(groups.totals.count)), len(np.unique(launches.kernel[groups.chosen])))
    taken = None if groups.by is By.LAUNCH else groups.totals.ranked()
    return GroupsTable(columns, shown, _("Kernels"), counts, row_keys=groups.first, taken=taken, groups=groups)


def launch_records_table(launches: Launches) -> Table:
    """Single launches for a program, with every column that their file has."""
    table = groups_table(grouped(launches, By.LAUNCH))
    columns = [
        Column("launch", _("Launch"), Unit.INDEX, np.arange(1, len(launches) + 1)),
        replace(table["name"], title=_("Kernel"), cell=None),
        replace(table["total_us"], key="duration_us", title=_("Duration"), definition=""),
        table["share"],
        table["busiest_pipe"],
        *(Column(f"{pipe.side}.{pipe.pipe}", "", Unit.FRACTION, ratios) for pipe, ratios in launches.ratios.items()),
        *(Column(field.name, field.name, field.unit, field.values) for field in launches.fields),
    ]
    if launches.runs:
        columns.append(Column("path", "", Unit.TEXT, [str(run.shown()) for run in launches.runs]))
    distinct = list({column.key: column for column in reversed(columns)}.values())[::-1]
    return Table(distinct, ("launch", "name", "duration_us", "share", "busiest_pipe"), _("Single launches"))


def launch_name(launches: Launches, launch: int) -> str:
    if not launches.runs:
        return _("Launch {number:,}").format(number=launch + 1)
    parts = launches.runs[launch].shown().parts
    stamped = [index for index, part in enumerate(parts) if phrases.folder_label(part) != part]
    own = parts[stamped[-1] - 1 :] if stamped else parts[-2:]
    return "/".join(phrases.folder_label(part) for part in own if part != launches.kernels[launches.kernel[launch]])


def names_table(launches: Launches) -> Table:
    note = _("Events nest, so their times do not add up.") if launches.nest else ""
    return replace(groups_table(grouped(launches, By.NAME), _("Name")), title=_("By name"), note=note)


def host_table(calls: Launches) -> Table:
    table = kernels_table(calls, _("Call"))
    if not any(metric.name == DEVICE_TIME for metric in calls.metrics):
        table = replace(table, columns=[*table.columns, Column(DEVICE_TIME, "", Unit.US, [None] * len(table))])
    first = ("name", "count", "total_us", "mean_us", "min_us", "max_us", DEVICE_TIME)
    return replace(table, title=_("Host"), note=host_note()).leading(*first)


def host_note() -> str:
    return _("Time on the host. Calls nest, so their times do not add up, and they are never added to device time.")


def counts_text(launches: float, kernels: int) -> str:
    count = round(launches)
    return _("{launches} of {kernels}").format(
        launches=ngettext("{count:,} launch", "{count:,} launches", count).format(count=count),
        kernels=ngettext("{count:,} kernel", "{count:,} kernels", kernels).format(count=kernels),
    )


def unit_metrics_table(launches: Launches) -> Table:
    """The metrics that have no column of their own."""
    totals, main = by_kernel(launches), _main_metrics(launches)
    metrics = [metric for metric in totals.metrics if metric.name not in main]
    kernels = totals.ranked().tolist() if metrics else []
    column = ColumnsOf([(k, metric) for k in kernels for metric in metrics if not np.isnan(metric.values[k])])
    columns = [
        column("name", _("Kernel"), Unit.TEXT, lambda pair: launches.kernels[pair[0]]),
        column("metric", _("Metric"), Unit.TEXT, lambda pair: pair[1].name),
        column("mean", _("Mean"), Unit.UNKNOWN, lambda pair: pair[1].values[pair[0]]),
    ]
    return Table(columns, title=_("Metrics"))
