"""How far an on-board run is from the chip's limits."""

from insightlite.analysis.board.limits import is_reached, nearest_limit
from insightlite.model.board import Board, Limit
from insightlite.support.i18n import _, sentences
from insightlite.wording import numbers

_TERA_US = 1e6


def limit_name(limit: Limit) -> str:
    names = {"GM": _("GM bandwidth"), "L2": _("L2 bandwidth"), "cube": _("Cube compute"), "vector": _("Vector compute")}
    return names[limit.name]


def amount_text(limit: Limit) -> str:
    if limit.is_memory:
        return numbers.binary_size(limit.amount)
    power = next((power for power in (4, 3, 2, 1) if limit.amount >= 1000**power), 0)
    return f"≈{numbers.short(limit.amount / 1000**power)} {('', 'k', 'M', 'G', 'T')[power]}op"


def rate_text(limit: Limit, rate: float | None) -> str:
    return numbers.MISSING if rate is None else numbers.tera_rate(rate, "B" if limit.is_memory else "op")


def limit_definition(limit: Limit) -> str:
    text = {
        "GM": _("What L2 read from GM and wrote to it. The writes are the collector's estimate."),
        "L2": _("What all cores read and wrote, L2 hits included."),
        "cube": _("Its busy cycles at the full rate of FP16, or of INT8 if that ran."),
        "vector": _("Its repeats with every lane in use, against the peak for their types."),
    }[limit.name]
    other = _("Boards with another make of memory have a peak of {peak}; the profile does not say which this is.")
    return sentences(text, other.format(peak=rate_text(limit, limit.other_peak)) if limit.other_peak else "")


def advice(board: Board) -> str:
    """Whether to stop or go on."""
    if board.sub_blocks.is_doubtful.any():
        return _("Its counters are in doubt, so its distance from the chip's limits is not known.")
    if not board.limits:
        return ""
    if (limit := nearest_limit(board)) is None:
        if board.facts.chip:
            return _("No peak that fits this run is known for {chip}.").format(chip=board.facts.chip)
        return _("The run does not name its chip, so its distance from the limits is not known.")
    if not is_reached(limit):
        text = _("Go on: the chip has room. Nearest to its limit is {name}, at {share} of the peak.")
    elif limit.is_memory:
        text = _("Stop, unless it can move fewer bytes: {name} is at {share} of the chip's peak.")
    else:
        text = _("Stop, unless it can compute less: {name} is at {share} of the chip's peak.")
    has_gm = any(each.name == "GM" for each in board.limits)
    unknown = "" if has_gm or is_reached(limit) else _("Traffic to GM was not measured, and may be nearer.")
    return sentences(text.format(name=limit_name(limit), share=numbers.percent(limit.share)), unknown)


def traffic_text(board: Board) -> str:
    if not (board.loaded_bytes and board.facts.duration_us):
        return ""
    size, rate = numbers.binary_size(board.loaded_bytes), board.loaded_bytes / board.facts.duration_us / _TERA_US
    if board.loaded_from_gm_bytes is None:
        return _("The cores load {size} at {rate}.").format(size=size, rate=numbers.tera_rate(rate, "B"))
    return _("The cores load {size} at {rate}, {share:.0%} of it from GM.").format(
        size=size, rate=numbers.tera_rate(rate, "B"), share=board.loaded_from_gm_bytes / board.loaded_bytes
    )


def roofline_origin(board: Board) -> str:
    if not board.is_roofline_derived:
        return ""
    return _("This run has no roofline of its own. This one is estimated from its counters and the chip's peaks.")
