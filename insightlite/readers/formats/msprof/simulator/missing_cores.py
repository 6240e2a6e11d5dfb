"""Cores that a run has, and its trace lacks."""

from collections.abc import Iterator, Sequence

from insightlite.model.timeline import Timeline
from insightlite.model.warnings import ProfileWarning, WarningCode
from insightlite.readers.formats.ascend.completion import void_run
from insightlite.readers.formats.msprof.simulator.dialects import MergedDialect
from insightlite.readers.formats.msprof.simulator.runs import RunFiles, cores_named_in
from insightlite.readers.trace.chunks import MAX_HEAD_BYTES, is_open_array
from insightlite.readers.trace.dialect import TraceInput
from insightlite.readers.trace.parse_damage import some_of
from insightlite.support.i18n import _, ngettext, sentences


def cores_without_trace(files: RunFiles, timeline: Timeline, listed_cores: Sequence[str]) -> list[str]:
    """The cores that the run's folders or tables name, and the trace does not have."""
    traced = {group.name for group in timeline.groups}
    return [core for core in dict.fromkeys([*files.core_folders, *listed_cores]) if core not in traced]


def ends_early(trace: TraceInput, timeline: Timeline) -> bool:
    """A bare array may lack its bracket. But a merged trace names all its cores first, so a cut can still show."""
    if not (isinstance(trace.dialect, MergedDialect) and is_open_array(trace.source)):
        return False
    return not cores_named_in(trace.source.read(0, MAX_HEAD_BYTES)) <= {group.name for group in timeline.groups}


def about_cores(
    files: RunFiles, timeline: Timeline, missing: Sequence[str], untraced: int, is_cut: bool
) -> Iterator[ProfileWarning]:
    only_stubs = all(group.is_stub for group in timeline.groups)
    if missing:
        parts = [
            ngettext(
                "Incomplete profile: {count} core has no trace ({names}).",
                "Incomplete profile: {count} cores have no trace ({names}).",
                len(missing),
            ).format(count=len(missing), names=some_of(missing))
        ]
        if untraced:
            parts.append(
                _("Their CSVs count {untraced:,} instructions, against {traced:,} in the traces.").format(
                    untraced=untraced, traced=timeline.instructions
                )
            )
        parts.append(
            _("The traced cores ran only start-up code, so these figures do not describe the kernel.")
            if only_stubs
            else _("These figures cover the traced cores only.")
        )
        yield (WarningCode.MISSING_WORKING_CORES if only_stubs else WarningCode.MISSING_CORES).says(sentences(*parts))
    elif only_stubs and not is_cut:
        yield void_run()
    if files.whole_run:
        yield WarningCode.MISSING_CORES.says(
            _("This is one core of a larger run. For all cores, open {folder}"), folder=files.whole_run
        )
