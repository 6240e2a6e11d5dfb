"""Where the boxes and arrows of the memory diagram lie, on a grid about 100 wide. It needs no Qt."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from insightlite.analysis.board.counters import Flow

Point = tuple[float, float]
NARROWEST_GAP = 12  # between two boxes, where a label must fit


class Box(NamedTuple):
    name: str
    left: float
    top: float
    right: float
    bottom: float
    is_echo: bool = False  # stands for a box drawn elsewhere, to spare an arrow across the whole diagram


class Arrow(NamedTuple):
    flow: Flow
    points: list[Point]
    label_at: Point  # the middle of the label's foot


class Diagram(NamedTuple):
    boxes: list[Box]
    arrows: list[Arrow]
    width: float
    height: float


_CUBE_BOXES = {
    "L1": (35, 2.6, 42, 7.4),
    "L0A": (55, 0.4, 62, 4.4),
    "L0B": (55, 5.6, 62, 9.6),
    "Cube": (74, 0.4, 81, 9.6),
    "L0C": (93, 2.6, 100, 7.4),
    "FIXP": (93, 10.4, 100, 13.6),
}
_CUBE_ROUTES: dict[tuple[str, str], list[Point]] = {
    ("L2", "L0A"): [(22, 1.5), (35, 1.5), (55, 1.5)],
    ("L2", "L1"): [(22, 4), (35, 4)],
    ("L1", "L2"): [(35, 6.3), (22, 6.3)],
    ("L2", "L0B"): [(22, 8.8), (35, 8.8), (55, 8.8)],
    ("L1", "L0A"): [(42, 3.6), (55, 3.6)],
    ("L1", "L0B"): [(42, 6.6), (55, 6.6)],
    ("L0A", "Cube"): [(62, 2.6), (74, 2.6)],
    ("L0B", "Cube"): [(62, 7.8), (74, 7.8)],
    ("Cube", "L0C"): [(81, 4), (93, 4)],
    ("L0C", "Cube"): [(93, 6.3), (81, 6.3)],
    ("L0C", "L1"): [(95, 7.4), (95, 11.2), (38.5, 11.2), (38.5, 7.4)],
    ("L0C", "L2"): [(98, 7.4), (98, 13), (22, 13)],
    ("L0C", "FIXP"): [(99, 7.4), (99, 10.4)],
    ("FIXP", "L1"): [(93, 11.2), (38.5, 11.2), (38.5, 7.4)],
    ("FIXP", "L2"): [(93, 13), (22, 13)],
}
_LABELS_ELSEWHERE = {("L0C", "FIXP"): (92, 9.6)}
_CUBE_HEIGHT = 14.2
# In a vector core's band, from its top.
_VECTOR_BOXES = {"UB": (35, 0.4, 42, 5), "Vector": (55, 0.4, 62, 5), "DCache": (35, 5.6, 42, 10.2)}
_VECTOR_ROUTES: dict[tuple[str, str], list[Point]] = {
    ("L2", "UB"): [(22, 1.9), (35, 1.9)],
    ("UB", "L2"): [(35, 4.1), (22, 4.1)],
    ("UB", "Vector"): [(42, 1.9), (55, 1.9)],
    ("Vector", "UB"): [(55, 4.1), (42, 4.1)],
    ("L2", "DCache"): [(22, 7.1), (35, 7.1)],
    ("DCache", "L2"): [(35, 9.3), (22, 9.3)],
    ("DCache", "Vector"): [(42, 7.1), (55, 7.1)],
    ("Vector", "DCache"): [(55, 9.3), (42, 9.3)],
}
_ECHO_HEIGHT = 2


def memory_diagram(flows: Sequence[Flow]) -> Diagram:
    boxes: list[Box] = []
    arrows: list[Arrow] = []

    def place(band: Sequence[Flow], routes: dict[tuple[str, str], list[Point]], top: float) -> tuple[set[str], float]:
        """Returns the boxes that its arrows touch, and the height of its echoes."""
        names, echo_top = set[str](), top + 0.6
        for flow in band:
            ends = flow.transfer.source, flow.transfer.target
            if route := routes.get(ends):
                names.update(ends)
                points = [(x, y + top) for x, y in route]
                arrows.append(Arrow(flow, points, _LABELS_ELSEWHERE.get(ends) or _label_place(points)))
            else:
                for name, left in zip(ends, (72, 93), strict=True):
                    boxes.append(Box(name, left, echo_top, left + 7, echo_top + 1.6, is_echo=True))
                arrows.append(Arrow(flow, [(79, echo_top + 1.2), (93, echo_top + 1.2)], (86, echo_top + 1.2)))
                echo_top += _ECHO_HEIGHT
        return names, echo_top - top

    outer = [flow for flow in flows if "GM" in (flow.transfer.source, flow.transfer.target)]
    inner = [flow for flow in flows if flow not in outer and flow.transfer.vector is None]
    height = 0.0
    if cube := [flow for flow in inner if (flow.transfer.source, flow.transfer.target) in _CUBE_ROUTES]:
        names, _echoes = place(cube, _CUBE_ROUTES, 0)
        boxes += [Box(name, *edges) for name, edges in _CUBE_BOXES.items() if name in names]
        height = _CUBE_HEIGHT
    vectors = sorted({flow.transfer.vector for flow in flows if flow.transfer.vector is not None})
    for vector in vectors:
        names, echoes = place([flow for flow in flows if flow.transfer.vector == vector], _VECTOR_ROUTES, height)
        bottom = _VECTOR_BOXES["DCache" if "DCache" in names else "UB"][3]
        for name, (left, top, right, own_bottom) in _VECTOR_BOXES.items():
            if name in names:
                title = f"{name}{vector}" if len(vectors) > 1 else name
                boxes.append(
                    Box(title, left, top + height, right, height + (bottom if name == "Vector" else own_bottom))
                )
        height += max(bottom, echoes) + 0.4
    if unknown := [flow for flow in inner if flow not in cube]:
        height += place(unknown, {}, height)[1]
    height = max(height, 5.4)
    middle = height / 2 + 0.3
    place(outer, {("GM", "L2"): [(4.5, -1.1), (17, -1.1)], ("L2", "GM"): [(17, 1.1), (4.5, 1.1)]}, middle)
    boxes += [Box("GM", 0, 0.4, 4.5, height - 0.4), Box("L2", 17, 0.4, 22, height - 0.4)]
    return Diagram(boxes, arrows, max(62, *(box.right for box in boxes)), height)


def _label_place(points: list[Point]) -> Point:
    """The middle of the first level stretch."""
    (left, y), (right, _y) = next(pair for pair in pairwise(points) if pair[0][1] == pair[1][1])
    return (left + right) / 2, y
