"""The cost of each source line."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from insightlite.analysis.timeline.barriers import cycles_by_entry
from insightlite.analysis.timeline.selected import whole_groups
from insightlite.analysis.timeline.tally import Tally
from insightlite.analysis.whose_code.attribution import NO_LINE, Attribution
from insightlite.analysis.whose_code.ownership import Ownership
from insightlite.model.code import Frame, LineTable
from insightlite.model.profile import Profile
from insightlite.model.selection import Selection
from insightlite.model.timeline import PS_PER_US


class LineCost(NamedTuple):
    frame: Frame
    is_user: bool
    instructions: int  # inclusive over the stack, like cycles
    cycles: int | None  # None if it must come from times and the clock is unknown
    from_table: bool  # else counted from the events
    is_capped: bool  # the table's figure stands for "at least"
    time_ps: int | None  # None for a library line, and before the trace is read
    wait_ps: int | None
    inferred_ps: int
    critical_ps: int = 0
    own_instructions: int = 0  # of the instructions whose user line it is
    own_cycles: int | None = None
    inclusive_time_ps: int = 0
    inclusive_critical_ps: int = 0
    pipe_ps: tuple[tuple[str, int], ...] = ()  # its line time, by pipe
    barrier_cycles: int | None = None  # how long its own barriers stalled


@dataclass(frozen=True, eq=False)
class LineCosts:
    lines: list[LineCost]  # hottest first, user lines before library lines
    work_ps: int  # own time of all the work, with or without a line: what line time is a share of
    wait_ps: int | None = None  # likewise of the waits, if the trace has them
    path_ps: int | None = None  # the critical path's length in the selection, once it is known
    table: LineTable | None = None  # set if the figures are all the table's

    @property
    def user_lines(self) -> list[LineCost]:
        return [line for line in self.lines if line.is_user]

    @property
    def top(self) -> Frame | None:
        """Where the source pane goes: never a library frame."""
        return next((line.frame for line in self.lines if line.is_user), None)

    @cached_property
    def by_file(self) -> dict[str, dict[int, LineCost]]:
        """Files in the order of their hottest lines."""
        files: dict[str, dict[int, LineCost]] = {}
        for line in self.lines:
            files.setdefault(line.frame.file, {})[line.frame.line] = line
        return files

    def share(self, line: LineCost) -> float | None:
        return line.time_ps / self.work_ps if line.time_ps is not None and self.work_ps else None


def line_costs(
    profile: Profile, attribution: Attribution, selection: Selection, tally: Tally, path_ps: int | None
) -> LineCosts:
    timeline, frames = attribution.timeline, attribution.frames
    stack = timeline.sites.stack[tally.site]

    def inclusive(values: np.typing.NDArray[np.int64]) -> np.typing.NDArray[np.float64]:
        by_stack = np.bincount(stack, values, len(timeline.sites.stacks))
        return np.bincount(attribution.member_frame, by_stack[attribution.member_stack], len(frames)).astype(float)

    has_line = tally.line != NO_LINE
    own_count, time, wait, inferred, critical = (
        np.bincount(tally.line[has_line], column[has_line], len(frames)).astype(np.int64)
        for column in (tally.instructions, tally.time_ps, tally.wait_ps, tally.inferred_ps, tally.critical_ps)
    )
    count, total_ps = inclusive(tally.instructions), inclusive(tally.total_ps)
    cycles = np.rint(total_ps * (profile.clock.mhz / PS_PER_US)) if profile.clock else None

    table, groups = profile.code.line_table, whole_groups(timeline, selection)
    stated = _table_figures(table, [timeline.groups[g].name for g in groups]) if table and groups else {}
    own_ps = np.bincount(tally.line[has_line], tally.total_ps[has_line], len(frames))
    barrier_cycles = np.bincount(tally.line[has_line], cycles_by_entry(profile, tally)[has_line], len(frames))
    is_inferred = has_line & attribution.needs_inference[tally.site]
    all_time, all_critical = (
        inclusive(column) + np.bincount(tally.line[is_inferred], column[is_inferred], len(frames))
        for column in (tally.time_ps, tally.critical_ps)
    )
    pipes, pipe = np.unique([lane.name for lane in timeline.lanes], return_inverse=True)
    slot = tally.line[has_line] * len(pipes) + pipe[tally.lane[has_line]]
    by_pipe = np.bincount(slot, tally.time_ps[has_line], len(frames) * len(pipes)).reshape(-1, len(pipes))
    order = np.lexsort((-own_count, -wait, -time, ~attribution.is_user))
    lines = []
    for index in order[(count + own_count + critical)[order] > 0].tolist():
        frame, is_user = frames[index], bool(attribution.is_user[index])
        if not frame.line:
            continue
        figures = stated.get(frame) or (int(count[index]), None if cycles is None else int(cycles[index]), False, False)
        time_ps = int(time[index]) if is_user else None
        wait_ps = int(wait[index]) if is_user and timeline.has_waits else None
        lines.append(
            LineCost(
                frame,
                is_user,
                *figures,
                time_ps,
                wait_ps,
                inferred_ps=int(inferred[index]),
                critical_ps=int(critical[index]),
                own_instructions=int(own_count[index]),
                own_cycles=profile.clock.cycles(own_ps[index]) if profile.clock else None,
                inclusive_time_ps=int(all_time[index]),
                inclusive_critical_ps=int(all_critical[index]),
                pipe_ps=tuple(
                    (name, int(time))
                    for name, time in zip(pipes.tolist(), by_pipe[index].tolist(), strict=True)
                    if time
                ),
                barrier_cycles=None if np.isnan(barrier_cycles[index]) else round(barrier_cycles[index]),
            )
        )
    all_wait_ps = int(tally.wait_ps.sum()) if timeline.has_waits else None
    return LineCosts(lines, int(tally.time_ps.sum()), all_wait_ps, path_ps)


def line_costs_of_table(table: LineTable, ownership: Ownership) -> LineCosts:
    """What is known with no trace: no line time, so the order is by cycles, or else by executions."""
    lines = [
        LineCost(frame, ownership.is_user(frame.file), *figures, None, None, 0)
        for frame, figures in _table_figures(table, table.cores).items()
        if frame.line
    ]
    return LineCosts(
        sorted(lines, key=lambda line: (not line.is_user, -(line.cycles or 0), -line.instructions)), 0, table=table
    )


def _table_figures(table: LineTable, cores: Collection[str]) -> dict[Frame, tuple[int, int | None, bool, bool]]:
    if not set(cores) <= set(table.cores):
        return {}
    columns = [table.cores.index(core) for core in cores]
    if table.cycles is None:
        counts = table.instructions[:, columns].sum(axis=1).tolist()
        return {frame: (count, None, True, False) for frame, count in zip(table.lines, counts, strict=True)}
    instructions, cycles = table.instructions[:, columns], table.cycles[:, columns]
    capped = (cycles == table.cap).any(axis=1)
    rows = zip(
        table.lines, instructions.sum(axis=1).tolist(), cycles.sum(axis=1).tolist(), capped.tolist(), strict=True
    )
    return {frame: (count, total, True, is_capped) for frame, count, total, is_capped in rows}
