"""What the user must know before trusting a simulator profile."""

from collections.abc import Iterator, Sequence

from insightlite.model.timeline import Timeline
from insightlite.readers.simulator.runs import RunFiles
from insightlite.readers.trace.losses import some_of
from insightlite.support.i18n import _, ngettext, sentences


def missing_cores(files: RunFiles, timeline: Timeline, listed_cores: Sequence[str]) -> list[str]:
    """The cores that the run's folders or tables name, and the trace does not have."""
    traced = {group.name for group in timeline.groups}
    return [core for core in dict.fromkeys([*files.core_folders, *listed_cores]) if core not in traced]


def about_cores(files: RunFiles, timeline: Timeline, missing: Sequence[str], untraced: int) -> Iterator[str]:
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
        yield sentences(*parts)
    elif only_stubs:
        yield _("This run is void. Only start-up code was recorded: no core here copied or computed anything.")
    if files.whole_run:
        yield _("This is one core of a larger run. For all cores, open {folder}").format(folder=files.whole_run)
