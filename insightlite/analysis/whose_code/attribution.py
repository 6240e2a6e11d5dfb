"""Which of the user's own lines an instruction belongs to."""

import numpy as np
from numpy.typing import NDArray

from insightlite.analysis.whose_code.choices import CodeChoices
from insightlite.analysis.whose_code.layouts import is_generated
from insightlite.analysis.whose_code.ownership import Ownership
from insightlite.model.code import Frame, normal_path
from insightlite.model.intervals import Times
from insightlite.model.stacks import NO_FRAME
from insightlite.model.timeline import EventClass, Role, Timeline, Track

NO_LINE = NO_FRAME

_TO_INFER = -2


class Attribution:
    """The frames of one timeline, numbered, and each instruction's user line among them."""

    def __init__(self, timeline: Timeline, choices: CodeChoices) -> None:
        self.timeline, self.choices = timeline, choices
        stacks = timeline.sites.stacks
        self.ownership = Ownership(stacks, choices)
        self.frames: list[Frame] = stacks.frames
        self.frame_ids = {frame: index for index, frame in enumerate(self.frames)}
        user_lines = {frame for frame in self.frames if frame.line and self.ownership.is_user(frame.file)}
        self.user_files = {frame.file for frame in user_lines}
        self.is_user = np.array([frame in user_lines for frame in self.frames], np.bool_)
        generated = {file for file in {frame.file for frame in self.frames} if is_generated(normal_path(file))}

        self.has_calls = bool((stacks.depths > 1).any())
        # Stack member_stack[i] has frame member_frame[i].
        self.member_stack, self.member_frame = stacks.members

        line = stacks.innermost(self.is_user)
        # A real call starts a new stack, which is wholly toolchain. Start-up code has a generated frame.
        is_start_up = stacks.innermost([frame.file in generated for frame in self.frames]) != NO_FRAME
        line[(line == NO_FRAME) & (stacks.depths > 0) & ~is_start_up] = _TO_INFER
        self._site_line = line[timeline.sites.stack]
        self.stated_line: NDArray[np.int32] = np.maximum(self._site_line, NO_LINE)  # by site
        self.needs_inference: NDArray[np.bool_] = self._site_line == _TO_INFER
        self.infers = bool(self.needs_inference.any() and self.is_user.any())
        self._scalar_lines: dict[int, tuple[Times, NDArray[np.int32]]] = {}

    def inferred_lines(self, lane: int, start_ps: Times) -> NDArray[np.int32]:
        """The last user line that the core's scalar unit had started by each time."""
        group = self.timeline.lanes[lane].group
        if group not in self._scalar_lines:
            self._scalar_lines[group] = self._line_changes(group)
        since_ps, lines = self._scalar_lines[group]
        return lines[since_ps.searchsorted(start_ps, side="right")]

    def sites_under(self, frame: Frame) -> NDArray[np.bool_]:
        """Those with the frame anywhere in their stack."""
        return np.isin(self.timeline.sites.stack, self.member_stack[self.member_frame == self.frame_ids.get(frame)])

    def lines_of(self, rows: NDArray[np.intp]) -> NDArray[np.int32]:
        """The user lines of some rows of the timeline, stated or inferred."""
        columns = self.timeline.columns
        lines = self.stated_line[columns.site[rows]]
        if self.infers:
            orphans = np.flatnonzero(self.needs_inference[columns.site[rows]])
            lanes = self.timeline.lane_of(rows[orphans])
            for lane in np.unique(lanes).tolist():
                lines[orphans[lanes == lane]] = self.inferred_lines(
                    lane, columns.start_ps[rows[orphans[lanes == lane]]]
                )
        return lines

    def user_line(self, track: Track, index: int) -> tuple[Frame | None, bool]:
        """One event's user line, and whether it is inferred."""
        line = int(self._site_line[track.site[index]])
        is_inferred = line == _TO_INFER
        if is_inferred:
            line = int(self.inferred_lines(track.lane, track.start_ps[index : index + 1])[0])
        return (None, False) if line == NO_LINE else (self.frames[line], is_inferred)

    def _line_changes(self, group: int) -> tuple[Times, NDArray[np.int32]]:
        """When the scalar unit's user line changes, and the lines, with NO_LINE before the first."""
        starts, lines = [np.empty(0, np.int64)], [np.empty(0, np.int32)]
        for lane in self.timeline.lanes_of_group[group]:
            work = self.timeline.tracks[lane].get(EventClass.WORK)
            if work and self.timeline.lanes[lane].role is Role.SCALAR:
                line = self._site_line[work.site]
                starts.append(work.start_ps[line >= 0])
                lines.append(line[line >= 0])
        start = np.concatenate(starts)
        order = np.argsort(start, kind="stable")
        line = np.append(np.int32(NO_LINE), np.concatenate(lines)[order])
        changes = np.flatnonzero(np.diff(line))
        return start[order[changes]], np.append(np.int32(NO_LINE), line[changes + 1])
