"""Wording about hardware counters that the window and the terminal share."""

from dataclasses import replace

import numpy as np

from insightlite.analysis.board.counters import Flow, Spread, load_spreads
from insightlite.analysis.board.roofline import Bound, RooflineVerdict, share_of_roof
from insightlite.model.board import Board, Facts, Loads, Topic, Transfer
from insightlite.model.fields import Field, Unit
from insightlite.model.launches import SidePipe
from insightlite.support.i18n import _, listed, ngettext, sentences, titled
from insightlite.wording import numbers

DOUBT_MARK = "?"


def facts_text(facts: Facts) -> str:
    parts = (
        facts.chip or _("chip not recorded"),
        _("{type} kernel").format(type=_(facts.kernel_type)) if facts.kernel_type else "",
        numbers.microseconds(facts.duration_us) if facts.duration_us else _("duration not recorded"),
        block_count(facts.block_dim) if facts.block_dim else "",
        frequency_text(facts),
        _("device {id}").format(id=facts.device) if facts.device else "",
    )
    return " · ".join(filter(None, parts))


def frequency_text(facts: Facts) -> str:
    if facts.current_mhz and facts.rated_mhz:
        return _("{current:g} of {rated:g} MHz").format(current=facts.current_mhz, rated=facts.rated_mhz)
    if facts.rated_mhz:
        return _("rated {rated:g} MHz, actual not recorded").format(rated=facts.rated_mhz)
    return _("{mhz:g} MHz").format(mhz=facts.current_mhz) if facts.current_mhz else _("frequency not recorded")


def block_count(count: int) -> str:
    return ngettext("{count:,} block", "{count:,} blocks", count).format(count=count)


def side_name(side: str) -> str:
    return {"cube": _("cube"), "vector": _("vector")}.get(side, _("core"))


def side_text(side: str, count: int) -> str:
    return _("{side}, mean of {count:,}").format(count=count, side=side_name(side)).capitalize()


def side_pipe_text(pipe: SidePipe) -> str:
    return pipe_of_side(pipe.pipe, pipe.side)


def pipe_of_side(pipe: str, side: str) -> str:
    return pipe if side in ("", "core", pipe.lower()) else f"{pipe} ({side_name(side)})"


def range_text(spread: Spread) -> str:
    low, high = f"{spread.low:.0%}", f"{spread.high:.0%}"
    return low if low == high else f"{low[:-1]}–{high}"


def load_fields(loads: Loads) -> list[Field]:
    hits = Field(_("L2 hit rate"), Unit.FRACTION, loads.l2_hit_rate, _("Hits over all its accesses to L2."))
    if np.isnan(hits.values).all() and not np.isnan(loads.block_l2_hit_rate).all():
        hits = replace(hits, name=_("L2 hit rate of the whole block"), values=loads.block_l2_hit_rate)
    return [
        Field(_("Time"), Unit.US, loads.time_us, _("How long each ran.")),
        Field(
            _("Bytes moved by each"),
            Unit.BYTES,
            loads.moved_bytes,
            _("Read and written outside the core, L2 hits included."),
        ),
        hits,
    ]


def load_texts(loads: Loads, field: Field) -> list[str]:
    """The real spread of each side."""
    spreads = load_spreads(loads, field.values)
    texts = []
    for side, spread in spreads.items():
        low, high = (numbers.quantity(value, field.unit) for value in (spread.low, spread.high))
        if low.partition(" ")[2] == high.partition(" ")[2] and low != high:
            low = low.partition(" ")[0]
        text = low if low == high else f"{low}–{high}"
        if low != high and field.unit is not Unit.FRACTION:
            text = _("{range}, spread {spread}").format(range=text, spread=numbers.percent(spread.relative))
        elif low == high and np.count_nonzero(~np.isnan(field.values)) > len(spreads):
            text = _("{figure} in each").format(figure=text)
        texts.append(titled(side_name(side), text) if len(spreads) > 1 else text)
    return texts or [_("no usable figures")]


def scope_text(board: Board, block: int | None) -> str:
    if block is not None:
        return _("Block {block}").format(block=block)
    return _("Whole kernel") if board.blocks == 1 else _("All working blocks")


def path_name(transfer: Transfer, has_two_vectors: bool) -> str:
    name = f"{transfer.source} → {transfer.target}"
    return f"{name} (vector{transfer.vector})" if has_two_vectors and transfer.vector is not None else name


def has_two_vectors(board: Board) -> bool:
    return any(transfer.vector for transfer in board.transfers)


def flow_figures(flow: Flow) -> dict[str, str]:
    mark = "≈" if flow.transfer.is_estimate else ""
    figures = {
        "bandwidth": (flow.gib_per_s, Unit.GIB_PER_S),
        "bytes": (flow.moved_bytes, Unit.BYTES),
        "requests": (flow.requests, Unit.COUNT),
        "peak": (flow.peak_share, Unit.FRACTION),
    }
    texts = {name: (mark if value else "") + numbers.quantity(value, unit) for name, (value, unit) in figures.items()}
    if flow.chip_tb_per_s is not None:
        texts["bandwidth"] = (mark if flow.chip_tb_per_s else "") + numbers.tera_rate(flow.chip_tb_per_s, "B")
    return texts


def flow_titles() -> dict[str, str]:
    return {"bandwidth": _("Bandwidth"), "bytes": _("Bytes"), "requests": _("Requests"), "peak": _("Of a core's peak")}


def flow_explanation(board: Board, block: int | None) -> str:
    whole = _("Figures are of the whole chip, over the task's duration; one in GiB/s is a block's mean.")
    hits = _("In this file the paths between GM and L2 count L2 hits too, so the traffic to GM is not known.")
    return sentences(
        whole if block is None else _("Bandwidth is a mean over the block's whole run."),
        hits if board.has_hits_in_gm_paths else _("Between GM and L2 flows only what L2 could not hold."),
        _("≈ is an estimate."),
    )


def bound_name(bound: Bound) -> str:
    return {
        Bound.COMPUTE: _("Compute bound"),
        Bound.MEMORY: _("Memory bound"),
        Bound.LATENCY_PIPELINE: _("Latency bound, by the pipeline"),
        Bound.LATENCY_MEMORY: _("Latency bound, by copies"),
        Bound.LATENCY_COMPUTE: _("Latency bound, by compute"),
        Bound.LATENCY: _("Latency bound"),
    }[bound]


def verdict_text(verdict: RooflineVerdict | None) -> str:
    if verdict is None:
        return _("No verdict: every point lies above its roof, so the roofs do not fit this run.")
    text = _("{bound}. Nearest to its roof is {path}, at {share}.").format(
        bound=bound_name(verdict.bound), path=verdict.point.path, share=numbers.percent(share_of_roof(verdict.point))
    )
    if verdict.pipe:
        busiest = _("The busiest pipe besides SCALAR is {pipe}, at {ratio}.")
        text = sentences(text, busiest.format(pipe=verdict.pipe, ratio=numbers.pipe_ratio(verdict.pipe_ratio)))
    return text


def topic_name(topic: Topic) -> str:
    return {
        Topic.COMPUTE: _("Compute"),
        Topic.PIPES: _("Pipes"),
        Topic.CACHE: _("Cache"),
        Topic.MEMORY: _("Memory"),
        Topic.CONFLICTS: _("Conflicts"),
        Topic.OTHER: _("Other"),
    }[topic]


def table_title(title: str) -> str:
    """The model's titles are English, for JSON. Those that the vendor wrote stay as they are."""
    ours = {"Compute shares": _("Compute shares"), "Compute counts": _("Compute counts"), "Conflicts": _("Conflicts")}
    kind, comma, part = title.partition(", ")
    return listed([ours[kind], part]) if comma and kind in ours else title


def how_to_collect(metrics: str) -> str:
    return _("Not collected in this run. Profile again with msprof op --aic-metrics={metrics}").format(metrics=metrics)


def why_no_roofline(board: Board) -> str:
    if board.has_empty_roofline:
        return _("It was collected, but is empty: the collector wrote no point with both operations and traffic.")
    if board.limits and all(limit.is_memory for limit in board.limits):
        return sentences(how_to_collect("Roofline"), _("It cannot be estimated, as no operations were counted."))
    return how_to_collect("Roofline")


def how_to_get_lines() -> str:
    return _(
        "This profile has no figures per line. Build the kernel with -g, and profile it with "
        "`msprof op simulator` or `msprof op --aic-metrics=Source`."
    )


def scalar_caveat() -> str:
    return _("On a board, SCALAR's time includes stalls and waiting, so a high ratio alone does not make it the bound.")
