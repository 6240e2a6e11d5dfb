"""What a trace lost, in words."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from insightlite.model.timeline import Timeline
from insightlite.model.warnings import ProfileWarning, WarningCode
from insightlite.readers.trace.dialect import TraceInput
from insightlite.readers.trace.layout import ParseDamage
from insightlite.support.errors import file_error
from insightlite.support.i18n import _, ngettext

_NAMES_SHOWN = 4


def damage_warnings(inputs: Sequence[TraceInput], damage: ParseDamage) -> Iterator[ProfileWarning]:
    if damage.cut_inputs:
        names = [_name(inputs[i]) for i in damage.cut_inputs]
        yield WarningCode.CUT_SHORT.says(
            _("Incomplete profile: the trace is cut short in {files}. Only events before the cut are shown."),
            files=some_of(names),
        )
    if damage.holes:
        index, offset, _size = damage.holes[0]
        text = _(
            "Incomplete profile: {file} is damaged from byte {offset:,}. "
            "In all {size:,} bytes cannot be read, and the events in them are missing."
        )
        yield WarningCode.DAMAGED.says(
            text, **_place(inputs[index], offset), size=sum(size for *_where, size in damage.holes)
        )
    for index, offset in damage.restarts[:1]:
        yield WarningCode.DAMAGED.says(
            _(
                "Another trace begins in {file} at byte {offset:,}, as after a restarted download "
                "or a join of two files. Events may be missing or counted twice."
            ),
            **_place(inputs[index], offset),
        )
    if damage.malformed:
        yield WarningCode.ROWS_LEFT_OUT.says(
            ngettext(
                "{count:,} event was left out: its times or fields are not valid.",
                "{count:,} events were left out: their times or fields are not valid.",
                damage.malformed,
            ),
            count=damage.malformed,
        )
    if damage.unpaired:
        yield WarningCode.ROWS_LEFT_OUT.says(
            ngettext(
                "{count:,} event was left out: it has a begin or an end, but not both.",
                "{count:,} events were left out: they have a begin or an end, but not both.",
                damage.unpaired,
            ),
            count=damage.unpaired,
        )
    if damage.undrawn:
        count = sum(damage.undrawn.values())
        yield WarningCode.ROWS_LEFT_OUT.says(
            ngettext(
                "{count:,} event was left out: its kind (ph {phases}) is not drawn.",
                "{count:,} events were left out: their kinds (ph {phases}) are not drawn.",
                count,
            ),
            count=count,
            phases=", ".join(sorted(damage.undrawn)),
        )
    if damage.strays:
        yield strays_warning(damage.strays)
    if damage.early:
        yield WarningCode.DOUBTFUL_TIMES.says(
            _("A few events at time 0 lie long before the rest. If they are strays, the duration is far too long.")
        )


def strays_warning(count: int) -> ProfileWarning:
    text = ngettext(
        "{count:,} stray event at time 0, long before the run, was left out.",
        "{count:,} stray events at time 0, long before the run, were left out.",
        count,
    )
    return WarningCode.ROWS_LEFT_OUT.says(text, count=count)


def _place(trace: TraceInput, offset: int) -> dict[str, str | int]:
    return {"file": _name(trace), "offset": trace.source.offset + offset}


def _name(trace: TraceInput) -> str:
    return f"{trace.group}/{trace.source.shown.name}".lstrip("/")


def why_empty(timeline: Timeline, damage: ParseDamage) -> str | None:
    """None if it has something to show, or if nothing was lost that could explain it."""
    if timeline.instructions:
        return None
    if damage.cut_inputs:
        return _("the JSON is damaged, or ends, before the first whole event")
    return _("none of its events has valid times and fields") if damage.malformed or damage.unpaired else None


def refuse_if_empty(path: Path, timeline: Timeline, damage: ParseDamage) -> None:
    if not timeline.instructions:
        raise file_error(path, why_empty(timeline, damage) or _("the trace has no event with a duration"))


def some_of(names: Sequence[str]) -> str:
    return ", ".join([*names[:_NAMES_SHOWN], *(["…"] if len(names) > _NAMES_SHOWN else [])])
