"""Benchmarks of whole models."""

from dataclasses import replace

from insightlite.model.benchmark import Benchmark, Check
from insightlite.model.fields import Unit
from insightlite.model.profile import Profile
from insightlite.support.i18n import _
from insightlite.tables import cells
from insightlite.tables.launches import kernels_table
from insightlite.tables.levels import Cell
from insightlite.tables.table import Column, ColumnsOf, Table


def latency(time_us: float | None) -> Cell:
    """With the tool's own three decimals: runs of one model differ only there."""
    return cells.text(None) if time_us is None else Cell(f"{time_us / 1000:,.3f} ms", value=time_us)


def percentile_name(share: int) -> str:
    return _("Median") if share == 50 else f"p{share}"


def benchmarks_table(profile: Profile) -> Table:
    """The table of launches, with what a benchmark adds. People see the columns that some run fills."""
    assert profile.launches
    kernels, by_name = kernels_table(profile.launches), {each.name: each for each in profile.benchmarks}
    column = ColumnsOf([by_name[name] for name in profile.launches.kernels])
    checks = {Check.NOT_CHECKED: _("not checked"), Check.PASSED: _("passed"), Check.FAILED: _("FAILED")}

    def mean_cell(run: Benchmark) -> Cell:
        failure = Cell(_("FAILED"), tip="\n".join(run.errors[:9]), tone=1)
        return (failure if run.has_failed else latency(run.mean_us))._replace(is_bold=True)

    def check_cell(run: Benchmark) -> Cell:
        tone = {Check.PASSED: -1, Check.FAILED: 1}.get(run.check, 0)
        return Cell(checks[run.check], is_muted=not tone, tone=tone)

    def percentile(share: int) -> Column:
        return column(
            f"p{share}_us",
            percentile_name(share),
            Unit.US,
            lambda run: run.percentiles_us.get(share),
            _("This share of the runs was at least as fast."),
            lambda run: latency(run.percentiles_us.get(share)),
            nested=("percentiles_us", str(share)),
        )

    def setting(key: str) -> Column:
        return column(key, key, Unit.TEXT, lambda run: run.settings.get(key), nested=("settings", key))

    whole = _("Latency of the whole model.")
    restyled = [
        column(
            "name", _("Model"), Unit.TEXT, lambda run: run.name, cell=lambda run: Cell(run.name, tip=run.model or "")
        ),
        column("mean_us", _("Mean"), Unit.US, lambda run: run.mean_us, whole, mean_cell),
        column("min_us", _("Min"), Unit.US, lambda run: run.min_us, whole, lambda run: latency(run.min_us)),
        column("max_us", _("Max"), Unit.US, lambda run: run.max_us, whole, lambda run: latency(run.max_us)),
        replace(kernels["count"], title=_("Runs"), definition=_("How often it was timed.")),
    ]
    added = [
        column("model", "", Unit.TEXT, lambda run: run.model),
        column("status", "", Unit.TEXT, lambda run: "failed" if run.has_failed else "ok"),
        column(
            "verify",
            _("Outputs"),
            Unit.TEXT,
            lambda run: run.check.value,
            _("Whether they were verified against expected ones."),
            check_cell,
        ),
        column(
            "memory_bytes",
            _("Memory"),
            Unit.BYTES,
            lambda run: run.memory_bytes,
            _("Contiguous memory that the model takes."),
        ),
        column("mode", _("Mode"), Unit.TEXT, lambda run: run.mode, _("How much of the NPU it takes.")),
        column("affinity", _("Affinity"), Unit.TEXT, lambda run: run.affinity, _("Which parts of the NPU it may use.")),
        column("errors", "", Unit.TEXT, lambda run: run.errors),
    ]
    percentiles = list(map(percentile, sorted({share for run in profile.benchmarks for share in run.percentiles_us})))
    settings = list(map(setting, dict.fromkeys(key for run in profile.benchmarks for key in run.settings)))
    columns = {each.key: each for each in (*kernels.columns, *restyled, *added, *percentiles, *settings)}
    wanted = ["min_us", "max_us", *(each.key for each in percentiles), "count", "memory_bytes", "mode", "affinity"]
    filled = [key for key in (*wanted, "verify", *(each.key for each in settings)) if any(columns[key].plain())]
    return Table(list(columns.values()), ("name", "mean_us", *filled), _("Models"), taken=kernels.taken)


def record_table(table: Table, run: Benchmark) -> Table:
    """The one row of that table from top to bottom, and what went wrong."""
    rows = [(heading.title, cell) for heading, cell in zip(table.headings, table.cell_rows()[0], strict=True)]
    column = ColumnsOf([*rows, *((_("Error"), Cell(error, tip=error, tone=1)) for error in run.errors)])
    figure = column("figure", _("Figure"), Unit.TEXT, lambda row: row[0], cell=lambda row: Cell(row[0], is_muted=True))
    return Table([figure, column("value", _("Value"), Unit.TEXT, lambda row: row[1].text, cell=lambda row: row[1])])
