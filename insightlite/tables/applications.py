"""An application: where the device's time goes, and which kernels and shapes are worth tuning."""

from collections.abc import Callable, Sequence

from insightlite.analysis.launches.application import Application
from insightlite.analysis.launches.device_time import Device, Shares
from insightlite.model.fields import Unit
from insightlite.model.timeline import in_us
from insightlite.support.i18n import _
from insightlite.tables import cells
from insightlite.tables.launches import busiest_cell
from insightlite.tables.levels import Cell
from insightlite.tables.table import Column, ColumnsOf, Table
from insightlite.wording import numbers
from insightlite.wording.palette import IDLE_COLOUR, series_colour


def device_time_table(devices: Sequence[Device]) -> Table:
    """Each device's whole run, and then its steps. The row keys are the shares."""
    rows = [shares for device in devices for shares in (device.whole, *device.steps)]
    column = ColumnsOf(rows)

    def name_cell(row: Shares) -> Cell:
        if row.step is None:
            return Cell(row.device if len(devices) > 1 else _("Whole run"), is_bold=len(rows) > 1)
        is_last = any(device.steps[-1:] == [row] for device in devices)  # it lacks the pause before a next one
        text = _("Step {step}, to its last launch") if is_last else _("Step {step}")
        return Cell(text.format(step=row.step) if row.step else _("Before the steps"))

    def part(key: str, title: str, time_ps: Callable[[Shares], int], definition: str, colour: str) -> Column:
        def cell(row: Shares) -> Cell:
            share = cells.share(time_ps(row) / max(1, row.span_ps), colour)
            return share._replace(tip=numbers.duration(time_ps(row)), value=in_us(time_ps(row)))

        return column(key, title, Unit.US, lambda row: in_us(time_ps(row)), definition, cell)

    columns = [
        column("device", "", Unit.TEXT, lambda row: row.device),
        column("step", _("Part"), Unit.TEXT, lambda row: row.step, cell=name_cell),
        column("span_us", _("Duration"), Unit.US, lambda row: in_us(row.span_ps)),
        part("compute_us", _("Compute"), lambda row: row.compute_ps, _("Any kernel or copy runs."), series_colour(0)),
        part(
            "communication_us",
            _("Communication"),
            lambda row: row.exposed_ps,
            _("A collective runs, and no kernel hides it."),
            series_colour(1),
        ),
        part("idle_us", _("Idle"), lambda row: row.idle_ps, _("Nothing runs."), IDLE_COLOUR),
        column("hidden_communication_us", "", Unit.US, lambda row: in_us(row.hidden_ps)),
    ]
    shown = ("step", "span_us", "compute_us", "communication_us", "idle_us")
    return Table(columns, shown, _("Device time"), row_keys=rows)


def worth_tuning_table(application: Application) -> Table:
    column = ColumnsOf(application.candidates)
    columns = [
        column("name", _("Kernel"), Unit.TEXT, lambda x: x.kernel),
        column("shape", _("Shape"), Unit.TEXT, lambda x: x.shape),
        column("at_stake_us", _("At stake"), Unit.US, lambda x: in_us(x.at_stake_ps), _("For so long it runs.")),
        column("count", _("Count"), Unit.COUNT, lambda x: x.count),
        column("median_us", _("Median"), Unit.US, lambda x: x.median_us),
        column(
            "busiest_pipe",
            _("Busiest pipe"),
            Unit.TEXT,
            lambda x: x.busiest and x.busiest[0].pipe,
            cell=lambda x: busiest_cell(x.busiest),
        ),
        column("command", _("Command"), Unit.TEXT, lambda x: x.command),
    ]
    return Table(columns, title=_("Worth tuning"))
