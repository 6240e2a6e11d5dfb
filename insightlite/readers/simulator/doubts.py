"""What the user must know before trusting a simulator profile."""

import contextlib
from collections.abc import Iterator, Sequence

from insightlite.model.timeline import Timeline
from insightlite.readers.columns.layout import Losses
from insightlite.readers.simulator.runs import RunFiles
from insightlite.readers.simulator.tables import TableError, address_cycles_of_csv
from insightlite.readers.trace.dialect import TraceInput
from insightlite.support.i18n import _, ngettext

_NAMES_SHOWN = 4


def missing_cores(files: RunFiles, timeline: Timeline, listed_cores: Sequence[str]) -> list[str]:
    """The cores that the run's folders or tables name, and the trace does not have."""
    traced = {group.name for group in timeline.groups}
    return [core for core in dict.fromkeys([*files.core_folders, *listed_cores]) if core not in traced]


def about_cores(files: RunFiles, timeline: Timeline, missing: Sequence[str]) -> Iterator[str]:
    only_stubs = all(group.is_stub for group in timeline.groups)
    if missing:
        sentences = [
            ngettext(
                "Incomplete profile: {count} core has no trace ({names}).",
                "Incomplete profile: {count} cores have no trace ({names}).",
                len(missing),
            ).format(count=len(missing), names=_some(missing))
        ]
        if untraced := _instructions_in_csvs(files, missing):
            sentences.append(
                _("Their CSVs count {untraced:,} instructions, against {traced:,} in the traces.").format(
                    untraced=untraced, traced=timeline.instructions
                )
            )
        sentences.append(
            _("The traced cores ran only start-up code, so these figures do not describe the kernel.")
            if only_stubs
            else _("These figures cover the traced cores only.")
        )
        yield " ".join(sentences)
    elif only_stubs:
        yield _("Only start-up code was recorded: no core here copied or computed anything.")
    if files.whole_run:
        yield _("This is one core of a larger run. For all cores, open {folder}").format(folder=files.whole_run)


def about_losses(inputs: Sequence[TraceInput], losses: Losses) -> Iterator[str]:
    if losses.cut_inputs:
        names = [f"{inputs[i].group}/{inputs[i].source.path.name}".lstrip("/") for i in losses.cut_inputs]
        yield _("Incomplete profile: the trace is cut short in {files}. Only events before the cut are shown.").format(
            files=_some(names)
        )
    if losses.malformed:
        yield ngettext(
            "{count:,} event was left out: its times or fields are not valid.",
            "{count:,} events were left out: their times or fields are not valid.",
            losses.malformed,
        ).format(count=losses.malformed)
    if losses.unpaired:
        yield ngettext(
            "{count:,} flag was left out: it has a begin or an end, but not both.",
            "{count:,} flags were left out: they have a begin or an end, but not both.",
            losses.unpaired,
        ).format(count=losses.unpaired)


def _instructions_in_csvs(files: RunFiles, cores: Sequence[str]) -> int | None:
    with contextlib.suppress(TableError, KeyError):
        return sum(row.executions for core in cores for row in address_cycles_of_csv(core, files.core_folders[core]))
    return None


def _some(names: Sequence[str]) -> str:
    return ", ".join([*names[:_NAMES_SHOWN], *(["…"] if len(names) > _NAMES_SHOWN else [])])
