"""A table of launches, for people and as JSON."""

from insightlite.analysis.kernels import LaunchTotals, by_kernel
from insightlite.model.fields import Field, known
from insightlite.model.launches import Launches
from insightlite.output import cells, numbers
from insightlite.output.board_phrases import side_pipe_text
from insightlite.output.documents import Document
from insightlite.output.rows import Cell, Column, Table
from insightlite.support.i18n import _, ngettext

DEVICE_TIME = "device_us"
_METRICS_SHOWN = 4


def kernel_entries(launches: Launches) -> list[Document]:
    totals = by_kernel(launches)
    return [
        {
            "name": launches.kernels[kernel],
            "count": None if (count := known(totals.count[kernel])) is None else round(count),
            **{
                key: known(getattr(totals, key)[kernel]) for key in ("total_us", "mean_us", "min_us", "max_us", "share")
            },
            "busiest_pipe": busiest[0].pipe if (busiest := totals.busiest(kernel)) else None,
            **({"metrics": {m.name: known(m.values[kernel]) for m in totals.metrics}} if totals.metrics else {}),
        }
        for kernel in totals.ranked().tolist()
    ]


def counts_text(launches: float, kernels: int, is_host: bool = False) -> str:
    count = round(launches)
    if is_host:
        return ngettext("{count:,} host call", "{count:,} host calls", count).format(count=count)
    return _("{launches} of {kernels}").format(
        launches=ngettext("{count:,} launch", "{count:,} launches", count).format(count=count),
        kernels=ngettext("{count:,} kernel", "{count:,} kernels", kernels).format(count=kernels),
    )


def busiest_text(totals: LaunchTotals, group: int) -> str:
    busiest = totals.busiest(group)
    return f"{side_pipe_text(busiest[0])} {busiest[1]:.0%}" if busiest else numbers.MISSING


def main_metrics(totals: LaunchTotals) -> list[Field]:
    """Those of single compute units, which a comma marks, are too many for columns."""
    return [metric for metric in totals.metrics if "," not in metric.name][:_METRICS_SHOWN]


def metric_column(metric: Field) -> Column:
    if metric.name == DEVICE_TIME:
        return Column(_("Device time"), _("Of the kernels and copies that these calls launched themselves."), "µs")
    return Column(metric.name, _("The mean over the launches that have it."))


def host_note() -> str:
    return _("Time on the host. Calls nest, so their times do not add up, and they are never added to device time.")


def kernel_table(launches: Launches, title: str, name: str, note: str = "") -> Table:
    totals = by_kernel(launches)
    times = {_("Total"): totals.total_us, _("Mean"): totals.mean_us, _("Min"): totals.min_us, _("Max"): totals.max_us}
    columns = [
        Column(name, ""),
        Column(_("Count"), ""),
        *[Column(_("Share"), "", "%")] * (not launches.nest),
        *(Column(title, "", "µs") for title in times),
        *map(metric_column, main_metrics(totals)),
        *[Column(_("Busiest pipe"), "", is_text=True)] * bool(totals.ratios),
    ]
    rows = [
        [
            Cell(launches.kernels[kernel], tip=launches.kernels[kernel]),
            cells.count(totals.count[kernel]),
            *[cells.share(totals.share[kernel])] * (not launches.nest),
            *(cells.microseconds(values[kernel]) for values in times.values()),
            *(cells.of_field(metric, kernel) for metric in main_metrics(totals)),
            *[Cell(busiest_text(totals, kernel))] * bool(totals.ratios),
        ]
        for kernel in totals.ranked().tolist()
    ]
    return Table("kernels", title, note, columns, rows)


def names_table(launches: Launches) -> Table:
    return kernel_table(
        launches, _("By name"), _("Name"), _("Events nest, so their times do not add up.") if launches.nest else ""
    )


def unit_metrics_table(launches: Launches) -> Table:
    totals = by_kernel(launches)
    rest = [metric for metric in totals.metrics if metric not in main_metrics(totals)]
    rows = [
        [Cell(launches.kernels[kernel]), Cell(metric.name), cells.of_field(metric, kernel)]
        for kernel in (totals.ranked().tolist() if rest else ())
        for metric in rest
        if known(metric.values[kernel]) is not None
    ]
    return Table(
        "metrics",
        _("Metrics"),
        "",
        [Column(_("Kernel"), ""), Column(_("Metric"), "", is_text=True), Column(_("Mean"), "")],
        rows,
    )
