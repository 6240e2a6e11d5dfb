"""What a trace lost, in words."""

from collections.abc import Iterator, Sequence

from insightlite.model.shortfall import Shortfall
from insightlite.model.timeline import Timeline
from insightlite.readers.columns.layout import Losses
from insightlite.readers.trace.dialect import TraceInput
from insightlite.support.i18n import _, ngettext

_NAMES_SHOWN = 4


def about_losses(inputs: Sequence[TraceInput], losses: Losses) -> list[str]:
    return [*map(Shortfall, _about_lost_stretches(inputs, losses)), *_about_single_events(losses)]


def _about_lost_stretches(inputs: Sequence[TraceInput], losses: Losses) -> Iterator[str]:
    if losses.cut_inputs:
        names = [_name(inputs[i]) for i in losses.cut_inputs]
        yield _("Incomplete profile: the trace is cut short in {files}. Only events before the cut are shown.").format(
            files=some_of(names)
        )
    if losses.holes:
        index, offset, _size = losses.holes[0]
        text = _(
            "Incomplete profile: {file} is damaged from byte {offset:,}. "
            "In all {size:,} bytes cannot be read, and the events in them are missing."
        )
        yield text.format(**_place(inputs[index], offset), size=sum(size for *_where, size in losses.holes))
    for index, offset in losses.restarts[:1]:
        yield _(
            "Another trace begins in {file} at byte {offset:,}, as after a restarted download or a join of two files. "
            "Events may be missing or counted twice."
        ).format(**_place(inputs[index], offset))


def _about_single_events(losses: Losses) -> Iterator[str]:
    if losses.malformed:
        yield ngettext(
            "{count:,} event was left out: its times or fields are not valid.",
            "{count:,} events were left out: their times or fields are not valid.",
            losses.malformed,
        ).format(count=losses.malformed)
    if losses.unpaired:
        yield ngettext(
            "{count:,} event was left out: it has a begin or an end, but not both.",
            "{count:,} events were left out: they have a begin or an end, but not both.",
            losses.unpaired,
        ).format(count=losses.unpaired)
    if losses.undrawn:
        count = sum(losses.undrawn.values())
        yield ngettext(
            "{count:,} event was left out: its kind (ph {phases}) is not drawn.",
            "{count:,} events were left out: their kinds (ph {phases}) are not drawn.",
            count,
        ).format(count=count, phases=", ".join(sorted(losses.undrawn)))
    if losses.strays:
        yield ngettext(
            "{count:,} stray event at time 0, long before the run, was left out.",
            "{count:,} stray events at time 0, long before the run, were left out.",
            losses.strays,
        ).format(count=losses.strays)
    if losses.early:
        yield _("A few events at time 0 lie long before the rest. If they are strays, the duration is far too long.")


def _place(trace: TraceInput, offset: int) -> dict[str, str | int]:
    return {"file": _name(trace), "offset": trace.source.offset + offset}


def _name(trace: TraceInput) -> str:
    return f"{trace.group}/{trace.source.shown.name}".lstrip("/")


def why_empty(timeline: Timeline, losses: Losses) -> str | None:
    """None if it has something to show, or if nothing was lost that could explain it."""
    if timeline.instructions:
        return None
    if losses.cut_inputs:
        return _("the JSON is damaged, or ends, before the first whole event")
    return _("none of its events has valid times and fields") if losses.malformed or losses.unpaired else None


def some_of(names: Sequence[str]) -> str:
    return ", ".join([*names[:_NAMES_SHOWN], *(["…"] if len(names) > _NAMES_SHOWN else [])])
