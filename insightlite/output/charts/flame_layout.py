"""Where the calls lie in a flame graph. It hangs from the top, and widths are fractions of the whole."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from insightlite.analysis.timeline.call_tree import Call
from insightlite.analysis.timeline.figures import SelectionFigures
from insightlite.model.code import Frame
from insightlite.support.i18n import _, listed
from insightlite.wording import numbers, phrases

_THINNEST = 0.001


class FlameBox(NamedTuple):
    frame: Frame | None
    depth: int
    left: float
    width: float
    pipes: list[tuple[str, float]]  # fractions of the box, the largest first
    label: str
    tip: str


def flame_boxes(figures: SelectionFigures, root: Call, is_critical: bool) -> list[FlameBox]:
    time_of: Callable[[Call], int] = (lambda c: c.critical_ps) if is_critical else (lambda c: c.inclusive_ps)
    whole_ps = time_of(root)
    share_of_ps = (figures.lines.path_ps if is_critical else figures.lines.work_ps) or whole_ps

    def below(caller: Call, left: float) -> Iterator[FlameBox]:
        for call in sorted(caller.callees.values(), key=lambda call: -time_of(call)):
            if (width := time_of(call) / whole_ps) >= _THINNEST:
                by_pipe = call.critical_pipe_ps if is_critical else call.pipe_ps
                pipes = [(pipe, time_ps / time_of(call)) for pipe, time_ps in by_pipe.most_common() if time_ps]
                code = figures.profile.code.line(call.frame) if call.frame else ""
                share = numbers.percent(time_of(call) / share_of_ps)
                figure = _("Critical: {share}") if is_critical else _("Work: {share}")
                tip = [
                    str(call.frame or _("No line of yours")),
                    code,
                    figure.format(share=share),
                    listed(f"{pipe} {part:.0%}" for pipe, part in pipes),
                ]
                label = f"{_name(figures, call.frame, code)} · {share}"
                yield FlameBox(call.frame, call.depth, left, width, pipes, label, "\n".join(filter(None, tip)))
                yield from below(call, left)
                left += width

    return list(below(root, 0)) if whole_ps else []


def _name(figures: SelectionFigures, frame: Frame | None, code: str) -> str:
    if frame is None:
        return _("No line of yours")
    is_the_only_file = list(figures.attribution.user_files) == [frame.file]
    number = str(frame.line) if code else _("line {number}").format(number=frame.line)
    place = number if is_the_only_file else frame.short
    return f"{place} {phrases.without_namespaces(code)}".strip()
