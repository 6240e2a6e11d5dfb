"""Whether a run's CSVs and its trace tell the same story. Without a container, figures come from both."""

from collections.abc import Iterator
from pathlib import Path

from insightlite.model.timeline import Timeline
from insightlite.model.warnings import ProfileWarning, WarningCode
from insightlite.readers.formats.ascend.completion import END, ran_end
from insightlite.readers.formats.msprof.simulator.csv_tables import counted_instructions
from insightlite.readers.formats.msprof.simulator.tables import TableError
from insightlite.support.i18n import _

_SAME_COUNT = 0.05


def disagreements(timeline: Timeline, core_folders: dict[str, Path]) -> Iterator[ProfileWarning]:
    """The busiest core stands for all, since a run may have sixty."""
    group = timeline.busiest_group
    core = timeline.groups[group].name
    try:
        counted = counted_instructions(core_folders[core]) if core in core_folders else []
    except TableError as error:
        yield WarningCode.PART_LEFT_OUT.says(_("The instruction table was left out. {cause}."), cause=error)
        return
    listed = sum(each.executions for each in counted)
    traced = sum(timeline.lanes[lane].instructions for lane in timeline.lanes_of_group[group])
    if counted and abs(listed - traced) > _SAME_COUNT * traced:
        text = _("The CSV of {core} counts {listed:,} instructions, and its trace {traced:,}.") + " "
        if listed > traced and any(END.fullmatch(each.name) for each in counted) and not ran_end(timeline, group):
            code, text = WarningCode.CUT_SHORT, text + _("The trace has lost its end, so the duration is too short.")
        else:
            code, text = WarningCode.DOUBTFUL_COUNTERS, text + _("One was edited, or is of another run.")
        yield code.says(text, core=core, listed=listed, traced=traced)
