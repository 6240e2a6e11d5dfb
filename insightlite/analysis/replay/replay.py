"""Predictions for one run."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from insightlite.analysis.dependencies.flags import FlagPairs
from insightlite.analysis.dependencies.walk import Causes
from insightlite.analysis.replay import refusals
from insightlite.analysis.replay.core import Change, Core
from insightlite.analysis.replay.edits import Edit, together
from insightlite.analysis.replay.network import Network, Replayed
from insightlite.analysis.replay.teams import Team, teams_to_replay
from insightlite.analysis.whose_code.attribution import Attribution
from insightlite.model.intervals import Intervals
from insightlite.model.profile import Profile
from insightlite.support.errors import never_cancel

Checkpoint = Callable[[], None]

_CHANGES_KEPT = 64


class PredictedLane(NamedTuple):
    lane: int  # of the timeline
    work: Intervals


@dataclass(frozen=True, eq=False)
class Prediction:
    before_ps: int
    after_ps: int
    bound: str  # the pipe with most of the predicted critical path
    bound_share: float
    group: int  # the core with most of it
    lanes: list[PredictedLane]  # of that core

    @property
    def gain_ps(self) -> int:
        return self.before_ps - self.after_ps


class Replay:
    """Raises a `Refusal` for a run that cannot be predicted."""

    def __init__(self, profile: Profile, causes: Causes, attribution: Attribution, checkpoint: Checkpoint) -> None:
        refusals.check_run(profile)
        self.program, self.attribution = causes.program, attribution
        self.first_ps, last_ps = self.program.timeline.span_ps
        self.span_ps = last_ps - self.first_ps
        self._networks: dict[Team, Network] = {}
        self._change = lru_cache(_CHANGES_KEPT)(_change)
        self.model_error = 0.0  # of the worst team, replayed without residuals, as a share of the span
        for team in teams_to_replay(causes, checkpoint):
            cores = [Core(self.program, attribution, causes.graph(group, checkpoint)) for group in team.groups]
            pairs = FlagPairs(*np.concatenate([causes.cross_core_sets.pairs(g) for g in team.groups], axis=1))
            for core in cores:
                refusals.check_core(profile, core, pairs, self.span_ps)
            network = Network(cores, pairs, checkpoint)
            end_ps = network.replay([core.without_residuals() for core in cores], checkpoint, is_usual=True).end_ps
            error = abs(end_ps - team.end_ps) / max(1, self.span_ps)
            # A slower team that is understood stands for one that is not.
            if error <= refusals.MAX_MODEL_ERROR or not team.is_covered:
                self._networks[team], self.model_error = network, max(self.model_error, error)
        if not self._networks:
            raise refusals.not_a_trace()
        refusals.check_error(self.model_error)

    @property
    def cores(self) -> list[Core]:
        """Those that are replayed. The others run nothing that a slower one of these does not."""
        return [core for network in self._networks.values() for core in network.cores]

    @property
    def instructions(self) -> int:
        return sum(map(len, self._networks.values()))

    def applies(self, edit: Edit) -> bool:
        return any(not self._change(edit, core).is_empty for core in self.cores)

    def gain_ps(self, edits: Sequence[Edit], checkpoint: Checkpoint = never_cancel) -> int:
        return self.span_ps - self._span_of(self._last_to_end(edits, checkpoint)[1])

    def predict(self, edits: Sequence[Edit], checkpoint: Checkpoint = never_cancel) -> Prediction:
        network, replayed = self._last_to_end(edits, checkpoint)
        path, after_ps = network.path_by_pipe(replayed), self._span_of(replayed)
        pipes = {pipe: sum(time for (_group, other), time in path.items() if other == pipe) for _group, pipe in path}
        bound = max(pipes, key=pipes.__getitem__, default="")
        groups = [core.instructions.group for core in network.cores]
        group = max(groups, key=lambda group: path.get((group, bound), 0))
        lanes = self._lanes(network, replayed, groups.index(group))
        return Prediction(self.span_ps, after_ps, bound, min(1, pipes.get(bound, 0) / max(1, after_ps)), group, lanes)

    def _span_of(self, replayed: Replayed) -> int:
        """Within a cycle of the recorded span is that span: lags are rounded."""
        span_ps = replayed.end_ps - self.first_ps
        return self.span_ps if span_ps > self.span_ps - self.program.tolerances.cycle_ps / 2 else span_ps

    def _last_to_end(self, edits: Sequence[Edit], checkpoint: Checkpoint) -> tuple[Network, Replayed]:
        last: tuple[Network, Replayed] | None = None
        edits = together(edits)
        for team, network in self._networks.items():
            if last and team.end_ps <= last[1].end_ps:
                break  # no edit makes a team slower
            edited = [core.edited(self._change(edit, core) for edit in edits) for core in network.cores]
            replayed = network.replay(edited, checkpoint)
            if last is None or replayed.end_ps > last[1].end_ps:
                last = network, replayed
        assert last
        return last

    def _lanes(self, network: Network, replayed: Replayed, member: int) -> list[PredictedLane]:
        timeline, instructions = self.program.timeline, network.cores[member].instructions
        time_ps = replayed.time_ps[network.first_nodes[member] : network.first_nodes[member + 1]].astype(np.int64)
        is_drawn, lanes = instructions.is_work & replayed.edited[member].is_kept, []
        for lane in timeline.lanes_of_group[instructions.group]:
            first, end = timeline.lanes[lane].bounds[:2]
            if timeline.lanes[lane].role and self.program.queue_of(lane) and first < end:
                work = instructions.index_of(np.arange(first, end))
                work = work[is_drawn[work]]
                work = work[np.argsort(time_ps[2 * work], kind="stable")]
                lanes.append(PredictedLane(lane, Intervals.of(time_ps[2 * work], time_ps[2 * work + 1])))
        return lanes


def _change(edit: Edit, core: Core) -> Change:
    return edit.change(core)
