"""What runs on each line of one file."""

from collections import Counter, defaultdict
from typing import NamedTuple

import numpy as np

from insightlite.analysis.timeline.tally import Tally
from insightlite.analysis.whose_code.attribution import Attribution
from insightlite.model.code import InstructionTable


class Work(NamedTuple):
    pipe: str
    name: str
    executions: int


def work_by_line(attribution: Attribution, tally: Tally, file: str) -> dict[int, list[Work]]:
    """The costliest first. A line has its own instructions; one with none, such as a library's, all under it."""
    timeline, found = attribution.timeline, {}
    pipes, pipe_of_lane = np.unique([lane.name for lane in timeline.lanes], return_inverse=True)
    for index, frame in enumerate(attribution.frames):
        if frame.file == file:
            is_own = tally.line == index
            part = tally.where(is_own if is_own.any() else attribution.sites_under(frame)[tally.site])
            totals = part.by(timeline.sites.name[part.site].astype(np.int64) * len(pipes) + pipe_of_lane[part.lane])
            order = np.lexsort((-totals.total_ps, -totals.time_ps))
            found[frame.line] = [
                Work(str(pipes[key % len(pipes)]), timeline.sites.names[key // len(pipes)], count)
                for key, count in zip(totals.key[order].tolist(), totals.instructions[order].tolist(), strict=True)
                if count
            ]
    return found


def stated_work_by_line(table: InstructionTable, file: str) -> dict[int, list[Work]]:
    """With no trace: from the profile's table of instructions, which gives each its innermost line only."""
    columns = {field.name: field.values for field in table.fields}
    if not {"Pipe", "Source", "Instructions Executed"} <= columns.keys():
        return {}
    counts: dict[int, Counter[tuple[str, str]]] = defaultdict(Counter)
    for row, frame in enumerate(table.frames):
        if frame and frame.file == file:
            name = columns["Source"][row].partition(" ")[0]
            counts[frame.line][columns["Pipe"][row], name] += int(np.nan_to_num(columns["Instructions Executed"][row]))
    return {line: [Work(*key, count) for key, count in each.most_common()] for line, each in counts.items()}
