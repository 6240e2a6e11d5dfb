"""Wording that the window and the terminal share."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice, zip_longest

from insightlite.analysis.timeline.balance import Balance
from insightlite.analysis.timeline.barriers import Barriers
from insightlite.analysis.timeline.lines import LineCost, LineCosts
from insightlite.analysis.timeline.pipes import Summary
from insightlite.analysis.whose_code.attribution import Attribution
from insightlite.model.profile import Events, Profile
from insightlite.model.run import Run
from insightlite.model.selection import EVERYTHING, Selection
from insightlite.model.timeline import NO_ADDRESS, Event, EventClass, Timeline
from insightlite.support.i18n import _, listed, ngettext, titled
from insightlite.wording import numbers

INFERRED_MARK = "~"
_STAMPED_NAME = re.compile(r"OPPROF_\d{4}(\d\d)(\d\d)(\d\d)(\d\d)(\d\d)_\w+")
_TOOL_MADE = re.compile(r"OPPROF_\w+|simulator|visualize_data\.bin|trace\.json|\d|device\d+")
_KERNEL_HASH = re.compile(r"_[0-9a-f]{32}(?=_|$)")
_TELLING_DEPTH = 3
_LANES_NAMED = 3


def folder_label(name: str) -> str:
    """The collector's folder names differ only far to the right, where they are cut off."""
    stamp = _STAMPED_NAME.fullmatch(name)
    return "{}-{} {}:{}:{}".format(*stamp.groups()) if stamp else name


def run_title(run: Run) -> str:
    """A run that only the collector has named goes by the user's folder around it."""
    parts = run.shown().parts
    if run.label:
        return run.label
    if run.kind == "launches" and run.name.startswith(("kernel_details", "op_summary")):  # as every run's is
        own = (part for part in parts[-2:0:-1] if part not in ("ASCEND_PROFILER_OUTPUT", "mindstudio_profiler_output"))
        return f"{next(own, '')}/{run.name}".lstrip("/")
    if run.name.startswith("OPPROF_") and run.name in parts[1:]:
        return f"{parts[parts.index(run.name) - 1]} {folder_label(run.name).removeprefix('OPPROF_')}"
    return without_hash(run.name)


def without_hash(kernel: str) -> str:
    return _KERNEL_HASH.sub("", kernel)


def titles_of(runs: Sequence[Run]) -> list[str]:
    """Runs of one kernel have one name, so then a near folder, the time or a number tells them apart."""
    titles = [run_title(run) for run in runs]
    for title in set(titles):
        alike = [index for index, run in enumerate(runs) if run_title(run) == title]
        places = len({(runs[index].path, runs[index].record) for index in alike})
        for labels in _labels([runs[index] for index in alike], title) if places > 1 else ():
            if len(set(labels)) >= places and all(labels):
                for index, label in zip(alike, labels, strict=True):
                    titles[index] = label
                break
    return titles


def _labels(runs: list[Run], title: str) -> Iterator[list[str]]:
    """Ways to name them, the most telling first. A folder far above a run says nothing about it."""
    paths = [run.shown().parts[::-1] for run in runs]
    own = [[part for part in path if not _TOOL_MADE.fullmatch(part)][:_TELLING_DEPTH] for path in paths]
    yield from (list(folders) for folders in zip_longest(*own, fillvalue=""))
    yield ["/".join(reversed(folders)) for folders in own]
    for parts in islice(zip(*paths, strict=False), _TELLING_DEPTH + 2):
        yield [f"{title} {folder_label(part)}" if _TOOL_MADE.fullmatch(part) else "" for part in parts]
    yield [f"{title} @{run.record}" if run.record else title for run in runs]
    yield [f"{title} ({number})" for number in range(1, len(runs) + 1)]


def scope(profile: Profile, selection: Selection) -> str:
    """What a set of totals covers."""
    if selection != EVERYTHING:
        return _("Selection")
    return (
        _("Traced part only")
        if profile.is_partial
        else _("Whole kernel")
        if profile.events is Events.INSTRUCTIONS
        else _("Whole run")
    )


def totals_text(profile: Profile, selection: Selection, summary: Summary) -> str:
    if profile.events is not Events.INSTRUCTIONS:
        counts = titled(
            scope(profile, selection), listed((numbers.duration(summary.duration_ps), groups_text(profile, summary)))
        )
        return counts + (_(", clock {clock}").format(clock=numbers.clock(profile.clock)) if profile.retimed else "")
    return _("{scope}: {duration}, {cores}, {instructions} instructions, clock {clock}").format(
        scope=scope(profile, selection),
        duration=numbers.duration(summary.duration_ps),
        cores=cores_text(summary),
        instructions=numbers.count(summary.instructions),
        clock=numbers.clock(profile.clock),
    )


def selection_text(timeline: Timeline, selection: Selection) -> str:
    lanes = [lane for index, lane in enumerate(timeline.lanes) if selection.has_lane(index)]
    pipes, groups = list(dict.fromkeys(lane.name for lane in lanes)), {lane.group for lane in lanes}
    what = listed(pipes) if len(pipes) <= _LANES_NAMED else _("{count} pipes").format(count=len(pipes))
    where = timeline.groups[min(groups)].name if len(groups) == 1 else core_count(len(groups))
    text = _("{pipes} on {cores}").format(pipes=what, cores=where)
    if not selection.has_range:
        return text
    first, last = timeline.extent_ps
    from_us, to_us = (timeline.axis_time_us(min(max(t, first), last)) for t in (selection.from_ps, selection.to_ps))
    digits = 2 if to_us - from_us >= 1 else 4
    return _("{lanes}, {start} to {end} µs").format(
        lanes=text, start=f"{from_us:.{digits}f}", end=f"{to_us:.{digits}f}"
    )


def core_count(count: int) -> str:
    return ngettext("{count} core", "{count} cores", count).format(count=count)


def spans_text(timeline: Timeline, cores: Sequence[int]) -> str:
    """How long each of them ran."""
    spans = [last - first for core in cores for first, last in [timeline.group_spans_ps.get(core, (0, 0))]]
    low, high = numbers.duration(min(spans)), numbers.duration(max(spans))
    return low if low == high else f"{low} – {high}"


def groups_text(profile: Profile, summary: Summary) -> str:
    count = summary.instructions
    if profile.events is Events.TASKS:
        return ngettext("{count:,} task on {cores}", "{count:,} tasks on {cores}", count).format(
            count=count, cores=cores_text(summary)
        )
    if profile.events is Events.OTHER:
        return ngettext("{count:,} event", "{count:,} events", count).format(count=count)
    return cores_text(summary)


def cores_text(summary: Summary) -> str:
    stubs = len(summary.cores) - len(summary.working_cores)
    if not stubs:
        return core_count(len(summary.cores))
    return ngettext("{cores} ({count} stub)", "{cores} ({count} stubs)", stubs).format(
        cores=core_count(len(summary.cores)), count=stubs
    )


def barriers_text(profile: Profile, barriers: Barriers) -> str:
    """Empty if there are none, or if they did not stall."""
    if barriers.cycles is None:
        text = ngettext(
            "{count:,} barrier, whose stall is not known without the instruction table.",
            "{count:,} barriers, whose stalls are not known without the instruction table.",
            barriers.executions,
        )
        return text.format(count=barriers.executions)
    if not barriers.cycles:
        return ""
    text = ngettext(
        "{count:,} barrier stalls for {cycles} cycles ({time}), by the instruction table.",
        "{count:,} barriers stall for {cycles} cycles ({time}), summed over cores. Wait does not include that.",
        barriers.executions,
    )
    time_us = barriers.cycles / profile.clock.mhz if profile.clock else None
    cycles = ("≈" if barriers.is_estimate else "") + numbers.count(barriers.cycles)
    return text.format(count=barriers.executions, cycles=cycles, time=numbers.microseconds(time_us))


def line_cycles(line: LineCost) -> str:
    """Cycles counted from the events are an estimate: the trace draws flags shorter than the table counts them."""
    mark = "" if line.cycles is None else "≥" if line.is_capped else "" if line.from_table else "≈"
    return mark + numbers.count(line.cycles)


def line_share(costs: LineCosts, line: LineCost) -> str:
    return (INFERRED_MARK if line.inferred_ps else "") + numbers.percent(costs.share(line))


def without_namespaces(code: str) -> str:
    """In a narrow column they would be all that shows, and the same in every row."""
    return re.sub(r"\b\w+::", "", code)


def site_address(timeline: Timeline, site: int) -> str:
    address = int(timeline.sites.address[site])
    return numbers.MISSING if address == NO_ADDRESS else f"{address:#x}"


def site_name(timeline: Timeline, site: int) -> str:
    return timeline.sites.names[int(timeline.sites.name[site])]


def class_name(event_class: EventClass) -> str:
    return (_("work"), _("wait"), _("sync"), _("note"))[event_class]


def event_place(timeline: Timeline, event: Event) -> str:
    lane = timeline.lanes[event.lane]
    return f"{timeline.groups[lane.group].name} · {lane.name} · {class_name(event.event_class)}"


def why_no_lines(attribution: Attribution) -> str:
    if not attribution.frames:
        return _(
            "This profile has no line information. Build the kernel with -g "
            "(for Triton, set TRITON_DISABLE_LINE_INFO=0) and profile it again."
        )
    if not attribution.is_user.any():
        return all_is_library()
    return _("None of the selected instructions comes from a line of yours.")


def all_is_library() -> str:
    return _(
        "Every file in this profile counts as library code. If one is yours, say so above the source, or with --mine."
    )


def inferred_explanation() -> str:
    return _("~ includes library calls that leave no frame of yours. They go to the line of yours that ran last.")


def critical_explanation() -> str:
    return _("Critical time: its share of the critical path. That is about the most that making it faster can save.")


def balance_text(balance: Balance) -> str:
    text = _(
        "{kind}: {count} with tasks, busy for {share} of the run on average. "
        "The busiest, {core}, works {ratio:.2f}× that."
    )
    count, share = core_count(balance.cores), numbers.percent(balance.utilisation)
    return text.format(kind=balance.kind, count=count, share=share, core=balance.busiest, ratio=balance.imbalance)


def shortened(text: str, width: int = 60) -> str:
    text = text.replace("\n", " ")
    return text if len(text) <= width else text[: width - 3] + "..."
