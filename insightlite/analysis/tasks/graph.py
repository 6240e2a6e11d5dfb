"""What each task had to wait for: the tasks that it depends on, and the one before it on its core.

A task on many cores has a *part* on each. Parts are numbered in the order of their starts, so a cause comes before
its effect.
"""

from collections import defaultdict
from collections.abc import Callable
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from insightlite.model.intervals import Times
from insightlite.model.timeline import EventClass, Timeline

NONE = -1
_SLACK_PS = 2000  # times since boot, as floats, seem to overlap by so much
_CHECK_EVERY = 4096


class TaskGraph:
    def __init__(self, timeline: Timeline) -> None:
        self.timeline, columns = timeline, timeline.columns
        self.first_ps, self.last_ps = timeline.span_ps
        tracks = [lane[EventClass.WORK] for lane in timeline.tracks if EventClass.WORK in lane]
        rows = np.concatenate([track.first_row + np.arange(len(track)) for track in tracks])
        self.row = rows[np.lexsort((columns.end_ps[rows], columns.start_ps[rows]))]
        self.start_ps, self.end_ps = columns.start_ps[self.row], columns.end_ps[self.row]
        self.duration_ps = self.end_ps - self.start_ps
        self.lane = timeline.lane_of(self.row)
        self.name = timeline.sites.name[columns.site[self.row]]
        self.part_of_row = np.full(len(columns.site), NONE)
        self.part_of_row[self.row] = np.arange(len(self))
        joint = self.row if timeline.task_of is None else timeline.task_of[self.row]
        _rows, first, task = np.unique(joint, return_index=True, return_inverse=True)
        self.task = first[task]  # its first part stands for a task
        self.before = self._before_on_core()
        self.causes = self._causes()
        self.awaited = self._awaited()
        self.free_ps, self.ready_ps = (
            np.where(parts == NONE, self.first_ps, self.end_ps[parts]).clip(max=self.start_ps)
            for parts in (self.before, self.awaited)
        )
        self.delay_ps = self.start_ps - np.maximum(self.free_ps, self.ready_ps)  # which is the scheduler's

    def __len__(self) -> int:
        return len(self.row)

    @property
    def span_ps(self) -> int:
        return self.last_ps - self.first_ps

    @property
    def has_dependencies(self) -> bool:
        return bool(self.causes)

    @cached_property
    def rank(self) -> NDArray[np.str_]:
        """Empty unless there are several."""
        families = np.array([self.timeline.groups[lane.group].family for lane in self.timeline.lanes])
        is_core = np.array([self.timeline.groups[lane.group].name for lane in self.timeline.lanes]) == families
        ranks: NDArray[np.str_] = np.where(is_core, "", families)[self.lane]
        return ranks

    def name_of(self, part: int) -> str:
        return self.timeline.sites.names[int(self.name[part])]

    def core_of(self, part: int) -> str:
        return self.timeline.groups[self.timeline.lanes[int(self.lane[part])].group].name

    def ends_ps(
        self, duration_ps: Times, delay_ps: Times, checkpoint: Callable[[], None], on_cores: bool = True
    ) -> Times:
        """The run again, from 0. Unless `on_cores`, each part has a core of its own."""
        ends, task_ends, causes = list[int](), [0] * len(self), self.causes
        before = self.before if on_cores else np.full(len(self), NONE)
        columns = zip(self.task.tolist(), before.tolist(), (duration_ps + delay_ps).tolist(), strict=True)
        for part, (task, earlier, time_ps) in enumerate(columns):
            if not part % _CHECK_EVERY:
                checkpoint()
            ready = max(map(task_ends.__getitem__, causes.get(task, ())), default=0)
            ends.append(max(ready, 0 if earlier == NONE else ends[earlier]) + time_ps)
            task_ends[task] = max(task_ends[task], ends[part])
        return np.array(ends)

    def _before_on_core(self) -> NDArray[np.intp]:
        """Tasks that overlap on a core have not waited for each other."""
        order, before = np.argsort(self.lane, kind="stable"), np.full(len(self), NONE)
        earlier, later = order[:-1], order[1:]
        follows = (self.lane[earlier] == self.lane[later]) & (self.end_ps[earlier] <= self.start_ps[later] + _SLACK_PS)
        before[later[follows]] = earlier[follows]
        return before

    @cached_property
    def _last_part(self) -> NDArray[np.intp]:
        """By task: the part that ends last."""
        last, order = np.arange(len(self)), np.argsort(self.end_ps, kind="stable")
        last[self.task[order]] = order
        return last

    def _causes(self) -> dict[int, list[int]]:
        """By task. An edge leads on through an event that is no task, and one that the times contradict is left out."""
        stated: dict[int, set[int]] = defaultdict(set)
        if links := self.timeline.links:
            for cause, effect in zip(links.from_row.tolist(), links.to_row.tolist(), strict=True):
                stated[effect].add(cause)
        causes: dict[int, set[int]] = defaultdict(set)
        for effect_row in [row for row in stated if self.part_of_row[row] != NONE]:
            effect, waiting, seen = int(self.task[self.part_of_row[effect_row]]), [effect_row], {effect_row}
            while waiting:
                for row in stated.get(waiting.pop(), set()) - seen:
                    seen.add(row)
                    if self.part_of_row[row] == NONE:
                        waiting.append(row)
                        continue
                    cause = int(self.task[self.part_of_row[row]])
                    last = self._last_part[cause]
                    if last < effect and self.end_ps[last] <= self.start_ps[effect] + _SLACK_PS:
                        causes[effect].add(cause)
        return {task: sorted(own) for task, own in causes.items()}

    def _awaited(self) -> NDArray[np.intp]:
        """By part: of all that its task depends on, the part that ended last."""
        awaited = np.full(len(self), NONE)
        for task, causes in self.causes.items():
            parts = self._last_part[causes]
            awaited[task] = parts[self.end_ps[parts].argmax()]
        return awaited[self.task]
