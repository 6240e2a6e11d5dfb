"""How busy pipes and cores were, in one form for traces, hardware counters, and cores that have only counts."""

from collections.abc import Sequence
from typing import NamedTuple

from insightlite.analysis.board.counters import PipeSpread, Spread, pipes_of
from insightlite.analysis.scope import Scope, selection_of, sub_blocks_in
from insightlite.analysis.timeline.pipes import PipeFigures, SideFigures, Summary, summarise
from insightlite.model.board import SubBlocks
from insightlite.model.fields import known
from insightlite.model.profile import Profile
from insightlite.model.timeline import PipeKind, in_us
from insightlite.model.untraced import UntracedCore

_COSTLIEST = 3


class PipeUse(NamedTuple):
    """None is a figure that this kind of profile does not give."""

    name: str
    instructions: float | None = None
    busy_us: float | None = None
    wait_us: float | None = None
    idle_us: float | None = None
    ratio: float | None = None
    ratios: Spread | None = None  # over the sub-blocks whose mean this is
    cycles: int | None = None
    costliest: Sequence[str] = ()  # instruction names, by cycles
    includes_waiting: bool = False  # in its busy time
    is_doubtful: bool = False


class CoreUse(NamedTuple):
    name: str
    pipes: list[PipeUse]
    span_us: float | None = None
    is_stub: bool | None = None
    is_doubtful: bool = False
    busy_us: float | None = None  # on any of its pipes
    utilisation: float | None = None  # that, over the whole run

    @property
    def ratio(self) -> float | None:
        return None if self.busy_us is None or not self.span_us else self.busy_us / self.span_us

    @property
    def idle_us(self) -> float | None:
        return None if self.busy_us is None or self.span_us is None else self.span_us - self.busy_us


def of_traced_pipe(pipe: PipeFigures) -> PipeUse:
    return PipeUse(
        pipe.name, pipe.instructions, in_us(pipe.busy_ps), in_us(pipe.wait_ps), in_us(pipe.idle_ps), pipe.ratio
    )


def of_side(side: SideFigures) -> list[PipeUse]:
    """Means over its cores."""

    def mean_us(pipe: PipeFigures, time_ps: int | None) -> float | None:
        return None if time_ps is None else in_us(time_ps / len(pipe.lanes))

    return [
        PipeUse(
            pipe.name,
            pipe.instructions / len(pipe.lanes),
            mean_us(pipe, pipe.busy_ps),
            mean_us(pipe, pipe.wait_ps),
            mean_us(pipe, pipe.idle_ps),
            pipe.ratio,
        )
        for pipe in side.pipes
    ]


def of_counted_pipe(sub_blocks: SubBlocks, pipe: PipeSpread, is_doubtful: bool = False) -> PipeUse:
    return PipeUse(
        pipe.pipe,
        pipe.instructions,
        pipe.busy_us,
        pipe.wait_us,
        ratio=pipe.ratio.mean,
        ratios=pipe.ratio,
        includes_waiting=sub_blocks.kinds[pipe.pipe] is PipeKind.SCALAR,
        is_doubtful=is_doubtful,
    )


def of_summary(summary: Summary) -> list[CoreUse]:
    return [
        CoreUse(
            core.name,
            [of_traced_pipe(pipe) for pipe in core.pipes],
            in_us(core.span_ps),
            core.is_stub,
            busy_us=in_us(core.busy_ps),
            utilisation=core.busy_ps / summary.duration_ps if summary.duration_ps else None,
        )
        for core in summary.cores
    ]


def of_sub_block(sub_blocks: SubBlocks, index: int) -> CoreUse:
    is_idle, is_doubtful = bool(sub_blocks.is_idle[index]), bool(sub_blocks.is_doubtful[index])
    pipes = [of_counted_pipe(sub_blocks, pipe, is_doubtful) for pipe in pipes_of(sub_blocks, index)]
    return CoreUse(sub_blocks.name(index), pipes, known(sub_blocks.time_us[index]), is_idle, is_doubtful)


def of_untraced(core: UntracedCore) -> CoreUse:
    pipes = [
        PipeUse(
            pipe,
            sum(each.executions for each in counted),
            cycles=sum(each.cycles for each in counted),
            costliest=[each.name for each in counted[:_COSTLIEST]],
        )
        for pipe, counted in core.by_pipe().items()
    ]
    return CoreUse(core.name, pipes)


def cores_in(profile: Profile, scope: Scope) -> list[CoreUse] | None:
    """From the best that the profile has; None if it knows no cores."""
    if (sub_blocks := sub_blocks_in(profile, scope)) is not None:
        return [of_sub_block(sub_blocks, index) for index in range(len(sub_blocks))]
    selection = selection_of(profile, scope)
    if profile.timeline:
        return of_summary(summarise(profile.timeline, selection))
    return [of_untraced(core) for core in profile.untraced] or None
