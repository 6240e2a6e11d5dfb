"""The tables of profiles that are no instruction traces: benchmarks, task loads, and cores with counts only."""

from collections.abc import Sequence

from insightlite.analysis.balance import balances
from insightlite.analysis.pipes import Summary
from insightlite.model.benchmark import Benchmark, Check
from insightlite.model.fields import Unit
from insightlite.model.untraced import UntracedCore
from insightlite.output import cells, numbers
from insightlite.output.documents import Document
from insightlite.output.palette import pipe_colour
from insightlite.output.phrases import core_count
from insightlite.output.rows import Cell, Column, Table
from insightlite.support.i18n import _, listed


def latency(time_us: float | None) -> Cell:
    """With the tool's own three decimals: runs of one model differ only there."""
    return Cell(numbers.MISSING, is_muted=True) if time_us is None else Cell(f"{time_us / 1000:,.3f} ms", value=time_us)


def percentile_name(share: int) -> str:
    return _("Median") if share == 50 else f"p{share}"


def benchmark_table(benchmarks: Sequence[Benchmark]) -> Table:
    """Columns that no run fills are left out."""

    def text(value: str | None) -> Cell:
        return Cell(value, tip=value) if value else Cell(numbers.MISSING, is_muted=True)

    checks = {Check.NOT_CHECKED: _("not checked"), Check.PASSED: _("passed"), Check.FAILED: _("FAILED")}
    shares = sorted({share for benchmark in benchmarks for share in benchmark.percentiles_us})
    settings = list(dict.fromkeys(key for benchmark in benchmarks for key in benchmark.settings))
    columns = [
        Column(_("Model"), ""),
        *(Column(title, _("Latency of the whole model."), "µs") for title in (_("Mean"), _("Min"), _("Max"))),
        *(Column(percentile_name(share), _("This share of the runs was at least as fast."), "µs") for share in shares),
        Column(_("Runs"), _("How often it was timed.")),
        Column(_("Memory"), _("Contiguous memory that the model takes."), "B"),
        Column(_("Mode"), _("How much of the NPU it takes."), is_text=True),
        Column(_("Affinity"), _("Which parts of the NPU it may use."), is_text=True),
        Column(_("Outputs"), _("Whether they were verified against expected ones."), is_text=True),
        *(Column(key, "", is_text=True) for key in settings),
    ]
    rows = [
        [
            Cell(b.name, tip=b.model or ""),
            Cell(_("FAILED"), tip="\n".join(b.errors[:9]), is_bold=True, tone=1)
            if b.has_failed
            else latency(b.mean_us)._replace(is_bold=True),
            *map(latency, (b.min_us, b.max_us, *map(b.percentiles_us.get, shares))),
            cells.count(None if b.has_failed else b.repeats),
            Cell(numbers.quantity(b.memory_bytes, Unit.BYTES), value=b.memory_bytes),
            *map(text, (b.mode, b.affinity)),
            Cell(
                checks[b.check],
                is_muted=b.check is Check.NOT_CHECKED,
                tone={Check.PASSED: -1, Check.FAILED: 1}.get(b.check, 0),
            ),
            *(text(b.settings.get(key)) for key in settings),
        ]
        for b in benchmarks
    ]
    kept = [index for index in range(len(columns)) if any(row[index].text != numbers.MISSING for row in rows)]
    return Table("models", _("Models"), "", [columns[i] for i in kept], [[row[i] for i in kept] for row in rows])


def benchmark_entry(benchmark: Benchmark) -> Document:
    return {
        "model": benchmark.model,
        "status": "failed" if benchmark.has_failed else "ok",
        "verify": benchmark.check.value,
        "percentiles_us": {str(share): time_us for share, time_us in benchmark.percentiles_us.items()},
        "memory_bytes": benchmark.memory_bytes,
        "mode": benchmark.mode,
        "affinity": benchmark.affinity,
        "settings": benchmark.settings,
        "errors": benchmark.errors,
    }


def balance_texts(summary: Summary) -> list[str]:
    text = _(
        "{kind}: {count} with tasks, busy for {share} of the run on average. "
        "The busiest, {core}, works {ratio:.2f}× that."
    )
    return [
        text.format(
            kind=b.kind,
            count=core_count(b.cores),
            share=numbers.percent(b.utilisation),
            core=b.busiest,
            ratio=b.imbalance,
        )
        for b in balances(summary)
    ]


def load_table(summary: Summary) -> Table:
    columns = [
        Column(_("Core"), ""),
        Column(_("Utilisation"), _("Its busy time over the whole run."), "%"),
        Column(_("Busy"), _("Time with a task running."), "µs"),
        Column(_("Tasks"), ""),
    ]
    rows = [
        [
            Cell(core.name),
            cells.share(
                core.busy_ps / summary.duration_ps if summary.duration_ps else None, pipe_colour(core.pipes[0].name)
            ),
            cells.duration(core.busy_ps),
            cells.count(core.instructions),
        ]
        for core in sorted(summary.cores, key=lambda core: -core.busy_ps)
    ]
    return Table("load", _("Load"), "\n".join(balance_texts(summary)), columns, rows)


def untraced_table(cores: Sequence[UntracedCore]) -> Table:
    note = _("From the CSVs of cores that have no trace. Cycles are summed, so overlaps and stalls count many times.")
    columns = [
        Column(_("Core"), ""),
        Column(_("Pipe"), "", is_text=True),
        Column(_("Instructions"), ""),
        Column(_("Cycles"), note),
        Column(_("Costliest"), "", is_text=True),
    ]
    rows = [
        [
            Cell(core.name),
            Cell(pipe),
            cells.count(sum(each.executions for each in counted)),
            cells.count(sum(each.cycles for each in counted)),
            Cell(listed(each.name for each in counted[:3])),
        ]
        for core in cores
        for pipe, counted in core.by_pipe().items()
    ]
    return Table("untraced", _("Untraced cores"), note, columns, rows)


def untraced_entry(core: UntracedCore) -> Document:
    unknown = dict.fromkeys(("busy_us", "wait_us", "ratio"))
    pipes = [
        {
            "name": pipe,
            "instructions": sum(each.executions for each in counted),
            "cycles": sum(each.cycles for each in counted),
            **unknown,
        }
        for pipe, counted in core.by_pipe().items()
    ]
    return {"name": core.name, "span_us": None, "stub": None, "pipes": pipes}
