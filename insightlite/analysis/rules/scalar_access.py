"""The scalar unit reads or writes data an element at a time."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from insightlite.analysis.board.counters import mean_of
from insightlite.analysis.replay.edits import Vectorise
from insightlite.analysis.replay.targets import at_sites
from insightlite.analysis.rules.board_facts import SCALAR_RATIO, BoardFacts
from insightlite.analysis.rules.check import Check
from insightlite.analysis.rules.finding import Finding, Rule, say
from insightlite.analysis.rules.icache_misses import ICACHE_MISS_RATE
from insightlite.analysis.rules.trace_facts import Mask, TraceFacts
from insightlite.analysis.whose_code.attribution import NO_LINE
from insightlite.model.instruction_set import Op
from insightlite.model.selection import Selection
from insightlite.model.timeline import EventClass, PipeKind, Role
from insightlite.support.i18n import N_, _

RULE = Rule(
    "scalar-access",
    N_("Elements are handled one at a time"),
    N_("Use vector calls (Duplicate, Gather, Brcb, reductions), not GetValue and SetValue."),
    python_fix=N_("Integer compares and some types fall back to scalar loops: cast to fp32."),
    explains=("scalar-bound", "no-overlap", "launch-overhead", "cross-core-wait"),
    board_page="counters",
    counter="scalar",
)

ACCESS_EXECUTIONS = 64  # [H] of one load or store
ACCESSES_PER_TILE = 4  # [H] fewer is addressing, once a tile
ACCESS_SHARE = 0.1  # [H] of the path
ACCESSES, ACCESSES_PER_US = 1000, 10  # [H] scalar reads and writes of UB
UNCOPIED_BYTES = 8 * 1024  # [H] beyond what a small kernel's code and arguments take
LINE_BYTES, LINE_US = 128, 0.05  # what one scalar access to GM moves, and [H] the least that it takes


def in_trace(facts: TraceFacts) -> Iterator[Finding]:
    timeline, path = facts.timeline, facts.path
    lanes = [lane for lane in timeline.lanes_of_group[facts.core] if timeline.lanes[lane].role is Role.SCALAR]
    count, is_warm = facts.scalar_executions, facts.is_scalar & ~facts.is_cold_start
    is_repeated = count >= max(ACCESS_EXECUTIONS, ACCESSES_PER_TILE * (facts.loop.tiles if facts.loop else 0))
    is_access = is_repeated & np.any([facts.program.ops_by_site(lane) == Op.LOAD_STORE for lane in lanes], axis=0)
    steps = is_warm & is_repeated[path.site]
    place = facts.top_place(is_warm & is_access[path.site])
    if place is None or facts.share(facts.time_of(steps)) < ACCESS_SHARE:
        return
    scalar_ps, executions = facts.time_of(facts.is_scalar), int(count[is_access].max())
    text = _(
        "A scalar load or store runs {count:,} times, an element at a time. "
        "Scalar code holds {share:share} of the critical path."
    )
    waits = {lane: facts.executions(lane, EventClass.WAIT) for lane in lanes}
    turns = max(int(counts.max()) for counts in waits.values())
    if turns >= ACCESS_EXECUTIONS:
        text += " " + _(
            "The scalar unit and a pipe wait for each other {turns:,} times, so neither works while the other does."
        )
    if turns < ACCESS_EXECUTIONS and not facts.attribution.frames:
        text += " " + _("Without source lines, a printf or DumpTensor looks the same.")
    evidence = say(text, count=executions, share=facts.share(scalar_ps), turns=turns)
    blamed = (
        facts.steps_of(place) & facts.is_scalar if place.line != NO_LINE else facts.is_scalar & is_access[path.site]
    )
    sites = _ping_pong_sites(facts, blamed, waits) if turns >= ACCESS_EXECUTIONS else {}
    loop = Vectorise(at_sites(np.flatnonzero(is_repeated).tolist()))
    yield facts.finding(RULE, evidence, facts.ceiling(scalar_ps, frees_scalar=True), blamed, edits=(loop,), **sites)


def _ping_pong_sites(facts: TraceFacts, accesses: Mask, waits: dict[int, np.typing.NDArray[np.intp]]) -> dict[str, Any]:
    """The access, the pipe's instruction that it feeds, and the wait between them."""
    path = facts.path
    others = facts.is_explained & ~facts.is_scalar
    sites = [int(np.bincount(path.site[s], path.time_ps[s]).argmax()) for s in (accesses, others) if s.any()]
    return {
        "title": _("Scalar and vector take turns, an element at a time")
        if PipeKind.VECTOR in map(facts.kind_of, facts.pipe_ps)
        else "",
        "close_up": facts.close_up(sites[0], 8),
        "sites": (*sites, int(max(waits.values(), key=np.max).argmax())),
        "selection": Selection(frozenset(facts.timeline.lanes_of_group[facts.core])),
    }


def on_board(facts: BoardFacts) -> Iterator[Finding]:
    count = mean_of(facts.sub_blocks.scalar_accesses[facts.chosen]) or 0
    if count >= max(ACCESSES, ACCESSES_PER_US * facts.time_us) and facts.scalar > SCALAR_RATIO:
        text = _(
            "The scalar unit of each core reads or writes UB about {count:,.0f} times, and is busy "
            "for {ratio:share} of the time."
        )
        gain_ps = facts.gain(min(facts.scalar, 1 - facts.busiest_but()))
        yield Finding(RULE, say(text, count=count, ratio=facts.scalar), gain_ps)
    elif size := _bytes_without_a_copy(facts):
        text = _(
            "Each core moves {size:size} to or from GM that no copy carries, and SCALAR is busy for {ratio:share} of "
            "the time. That is how GetValue and SetValue on a GlobalTensor look."
        )
        yield Finding(
            RULE,
            say(text, size=size, ratio=facts.scalar),
            facts.gain(facts.scalar_alone),
            title=_("GM is accessed an element at a time"),
            fix=_("Copy the block into UB with DataCopy or DataCopyPad, and pick the elements there with Gather."),
        )


def _bytes_without_a_copy(facts: BoardFacts) -> float | None:
    """If they can account for the scalar unit's time. Instruction fetches are such bytes too."""
    sub_blocks = facts.sub_blocks
    size = mean_of((sub_blocks.read_bytes + sub_blocks.written_bytes - sub_blocks.copied_bytes)[facts.chosen]) or 0
    is_scalar = facts.scalar_alone > 0.5 and (facts.ratio(sub_blocks.icache_miss_rate) or 0) <= ICACHE_MISS_RATE
    explains = size / LINE_BYTES * LINE_US >= SCALAR_RATIO * facts.scalar_alone * facts.time_us
    return size if is_scalar and size >= UNCOPIED_BYTES and explains else None


def has_its_counters(facts: BoardFacts) -> bool:
    return facts.side == "cube" or mean_of(facts.sub_blocks.scalar_accesses[facts.chosen]) is not None


CHECK = Check(RULE, in_trace, on_board, has_its_counters)
