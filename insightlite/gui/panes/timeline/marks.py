"""What is drawn over the events: the selection and its ruler, outlines, arrows and markers."""

from functools import cache

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QPen

from insightlite.analysis.dependencies.arrows import Arrows
from insightlite.gui.panes.timeline.canvas import Canvas, Placed
from insightlite.gui.panes.timeline.rows import Row
from insightlite.gui.theme import faded
from insightlite.gui.widgets.labels import bounded
from insightlite.model.selection import EVERYTHING
from insightlite.model.timeline import Timeline, Track
from insightlite.support.i18n import _
from insightlite.support.saved_views import Marker
from insightlite.wording import numbers

MAX_ARROWS = 400  # more would hide the lanes
_HEAD_PX = 5


def paint_selection(painter: QPainter, canvas: Canvas, placed: Placed) -> None:
    selection, accent = canvas.dragged or canvas.state.selection, canvas.services.theme.accent
    if selection == EVERYTHING:
        return
    blocks: list[QRectF] = []
    gap: list[Row] = []
    for row, area in placed:
        if any(map(selection.has_lane, canvas.rows.lanes_of(row))):
            if blocks and not any(map(canvas.rows.lanes_of, gap)):
                blocks[-1] = blocks[-1].united(area)  # across an open core's heading too
            else:
                blocks.append(area)
            gap = []
        else:
            gap.append(row)
    painter.setPen(QPen(QColor(accent), 2, j=Qt.PenJoinStyle.MiterJoin))
    painter.setBrush(faded(accent, 0.14))
    for block in blocks:
        painter.fillRect(QRectF(0, block.top(), canvas.names_px, block.height()), faded(accent, 0.16))
        if box := canvas.clipped(block, selection.from_ps, selection.to_ps):
            painter.drawRect(box)


def ruler_text(canvas: Canvas) -> str:
    selection, (first, last) = canvas.dragged or canvas.state.selection, canvas.timeline.extent_ps
    if not selection.has_range:
        return ""
    length_ps, clock = min(selection.to_ps, last) - max(selection.from_ps, first), canvas.state.profile.clock
    return (
        _("{time} · {cycles:,} cycles").format(time=numbers.duration(length_ps), cycles=clock.cycles(length_ps))
        if clock
        else numbers.duration(length_ps)
    )


def paint_ruler(painter: QPainter, canvas: Canvas, placed: Placed) -> None:
    """Just above the selection's first lane, or below its last if there is no room."""
    selection, theme = canvas.dragged or canvas.state.selection, canvas.services.theme
    areas = (
        [area for row, area in placed if any(map(selection.has_lane, canvas.rows.lanes_of(row)))]
        if selection.has_range
        else []
    )
    if areas and (box := canvas.clipped(areas[0], selection.from_ps, selection.to_ps)):
        label = _label_area(canvas, text := ruler_text(canvas), box.center().x(), centred=True)
        fits_above = box.top() - label.height() >= canvas.plot.top()
        label.moveTop(
            box.top() - label.height() if fits_above else min(areas[-1].bottom(), canvas.plot.bottom() - label.height())
        )
        _paint_label(painter, canvas, label, text, theme.accent, theme.on_accent)


def paint_outlines(painter: QPainter, canvas: Canvas, placed: Placed) -> None:
    """The whole of an event, also where others cover it."""
    state, theme, areas = canvas.state, canvas.services.theme, {row.top: area for row, area in placed}
    painter.setBrush(Qt.BrushStyle.NoBrush)

    def outline(row: Row | None, from_ps: int, to_ps: int, pen: QPen) -> None:
        if row and row.top in areas and (box := canvas.clipped(areas[row.top], from_ps, to_ps)):
            painter.setPen(pen)
            painter.drawRect(box.adjusted(0, 1, 0, -2))

    events: list[tuple[tuple[Track, int] | None, QPen]] = []
    if idle := state.inspection.idleness:
        outline(
            canvas.rows.row_of(idle.lane), idle.from_ps, idle.to_ps, QPen(QColor(theme.accent), 2, Qt.PenStyle.DashLine)
        )
        events = [
            (canvas.timeline.locate(c.row), QPen(QColor(theme.accent), 2)) for c in idle.causes if c.row is not None
        ]
    for event, pen in [
        *events,
        (canvas.hovered, QPen(faded(theme.text, 0.7), 1)),
        (state.inspection.picked, QPen(QColor(theme.text), 2)),
    ]:
        if event:
            track, index = event
            outline(canvas.rows.row_with(track, index), int(track.start_ps[index]), int(track.end_ps[index]), pen)


def arrow_type(timeline: Timeline, set_lane: int, wait_lane: int) -> str:
    source, target = timeline.lanes[set_lane], timeline.lanes[wait_lane]
    return f"{source.name} → {target.name}" if source.group == target.group else "core → core"


def paint_arrows(painter: QPainter, canvas: Canvas, placed: Placed) -> int:
    """Returns how many were drawn; -1 if there are too many in view."""
    state, viewpoint, timeline, scale = canvas.state, canvas.viewpoint, canvas.timeline, canvas.time_scale()
    picked = state.inspection.picked[0].rows_of(state.inspection.picked[1]) if state.inspection.picked else None
    causes = state.analysis.causes if state.diagnosis else None
    if not (causes or timeline.links) or (picked is None and not viewpoint.options.all_arrows):
        return 0
    lanes = {row.lane for row, _area in placed if row.lane is not None}
    groups = {timeline.lanes[lane].group for lane in lanes}
    if state.inspection.picked:  # a hand-over ends on a sibling, which may be out of view
        family = timeline.groups[timeline.lanes[state.inspection.picked[0].lane].group].family
        own = {index for index, group in enumerate(timeline.groups) if group.family == family}
        groups = groups | own if viewpoint.options.all_arrows else own
    groups = {0} if timeline.links else groups  # the file's own are one set
    for group in groups:
        viewpoint.ask_for_arrows(causes, group)
    known = [viewpoint.arrows[group] for group in groups if group in viewpoint.arrows]
    painter.save()
    painter.setClipRect(canvas.plot)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    count = 0
    if viewpoint.options.all_arrows and not viewpoint.options.hides_flags:
        wanted = [
            (arrows, _of_shown_types(canvas, arrows, arrows.near(scale.from_ps, scale.to_ps))) for arrows in known
        ]
        painter.setPen(QPen(faded(canvas.services.theme.text, 0.75), 1))
        is_few = sum(len(chosen) for _arrows, chosen in wanted) <= MAX_ARROWS
        count = sum(_draw_arrows(painter, canvas, *each) for each in wanted) if is_few else -1
    painter.setPen(QPen(QColor(canvas.services.theme.accent), 2))
    own_count = (
        sum(_draw_arrows(painter, canvas, arrows, arrows.touching(picked), True) for arrows in known)
        if picked is not None
        else 0
    )
    painter.restore()
    return count or own_count


def _of_shown_types(canvas: Canvas, arrows: Arrows, chosen: np.typing.NDArray[np.intp]) -> np.typing.NDArray[np.intp]:
    hidden, lanes = canvas.viewpoint.options.hidden_arrows, len(canvas.timeline.lanes)
    if not hidden or len(chosen) > 100 * MAX_ARROWS:
        return chosen
    kinds, kind = np.unique(arrows.set_lane[chosen] * lanes + arrows.wait_lane[chosen], return_inverse=True)
    is_shown = np.array(
        [arrow_type(canvas.timeline, *divmod(each, lanes)) not in hidden for each in kinds.tolist()], np.bool_
    )
    return np.compress(is_shown[kind], chosen)


def _draw_arrows(
    painter: QPainter, canvas: Canvas, arrows: Arrows, chosen: np.typing.NDArray[np.intp], is_picked: bool = False
) -> int:
    scale, lines = canvas.time_scale(), []
    rows, timeline = canvas.rows, canvas.timeline

    @cache
    def y_of(lane: int, event_row: int | None) -> float | None:
        row = rows.row_with(*timeline.locate(event_row)) if event_row is not None else None
        if (row := row or rows.row_of(lane) or rows.heading_of(lane)) is None:
            return None
        y = canvas.row_area(row).center().y()
        # An arrow from far outside the view only crosses lanes.
        return y if is_picked or canvas.plot.top() <= y <= canvas.plot.bottom() else None

    from_ys, to_ys = (
        [
            y_of(lane, row if lane in canvas.viewpoint.sub_rows else None)
            for lane, row in zip(lanes[chosen].tolist(), events[chosen].tolist(), strict=True)
        ]
        for lanes, events in ((arrows.set_lane, arrows.set_row), (arrows.wait_lane, arrows.wait_row))
    )
    xs = np.clip(scale.x_of(np.stack((arrows.from_ps[chosen], arrows.to_ps[chosen]))), -1e5, 1e5) + canvas.plot.left()
    for from_y, to_y, (from_x, to_x) in zip(from_ys, to_ys, xs.T.tolist(), strict=True):
        if from_y is not None and to_y is not None:
            back = QLineF(to_x, to_y, from_x, from_y)
            lines += [
                back,
                *(QLineF.fromPolar(_HEAD_PX, back.angle() + turn).translated(back.p1()) for turn in (-28, 28)),
            ]
    painter.drawLines(lines)
    return len(lines) // 3


def marker_label(canvas: Canvas, marker: Marker) -> QRectF | None:
    box = canvas.clipped(canvas.plot, *map(canvas.timeline.time_ps, (marker.from_us, marker.to_us)))
    return _label_area(canvas, marker.name, box.left(), centred=False) if box else None


def paint_markers(painter: QPainter, canvas: Canvas) -> None:
    theme = canvas.services.theme
    for marker in canvas.viewpoint.markers:
        box = canvas.clipped(canvas.plot, *map(canvas.timeline.time_ps, (marker.from_us, marker.to_us)))
        if box and (label := marker_label(canvas, marker)):
            painter.fillRect(box, faded(theme.keyword, 0.1))
            painter.setPen(QPen(QColor(theme.keyword), 1))
            painter.drawLines(
                [QLineF(QPointF(x, box.top()), QPointF(x, box.bottom())) for x in {box.left(), box.right() - 1}]
            )
            _paint_label(painter, canvas, label, marker.name, theme.keyword, theme.surface)


def _label_area(canvas: Canvas, text: str, x: float, centred: bool) -> QRectF:
    metrics = QFontMetrics(canvas.label_font)
    width = min(metrics.horizontalAdvance(text) + 8, canvas.plot.width() / 2)
    left = max(canvas.plot.left(), min(x - centred * width / 2, canvas.plot.right() - width))
    return QRectF(round(left), canvas.plot.bottom() - metrics.height() - 1, width, metrics.height() + 1)


def _paint_label(painter: QPainter, canvas: Canvas, area: QRectF, text: str, fill: str, ink: str) -> None:
    painter.fillRect(area, QColor(fill))
    painter.setFont(canvas.label_font)
    painter.setPen(QColor(ink))
    painter.drawText(
        area,
        Qt.AlignmentFlag.AlignCenter,
        painter.fontMetrics().elidedText(bounded(text), Qt.TextElideMode.ElideRight, int(area.width())),
    )
