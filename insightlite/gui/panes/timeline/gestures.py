"""What the mouse and the space bar do in the timeline."""

from dataclasses import dataclass

from PySide6.QtCore import QEvent, QObject, QPointF, Qt
from PySide6.QtGui import QContextMenuEvent, QKeyEvent, QKeySequence, QMouseEvent, QShortcut, QWheelEvent

from insightlite.analysis.drawing.pixels import event_at
from insightlite.gui.panes.timeline.canvas import Canvas
from insightlite.gui.panes.timeline.hover_card import HoverCard
from insightlite.gui.panes.timeline.menus import context_menu
from insightlite.gui.panes.timeline.row_titles import HANDLE_PX
from insightlite.gui.panes.timeline.view import TimelineView
from insightlite.gui.state.services import Services
from insightlite.model.selection import Selection
from insightlite.model.timeline import Track

_DRAG_PX = 4
_NOTCH = 120  # of a wheel, in Qt's units
_ZOOM_PER_NOTCH = 1.4
_PAN_PER_NOTCH = 0.1
_LANES_PER_NOTCH = 3
_ARROW_KEYS = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
    Qt.Key.Key_PageUp: (0, -10),
    Qt.Key.Key_PageDown: (0, 10),
}


@dataclass
class _Press:
    position: QPointF
    button: Qt.MouseButton
    pans: bool
    # A box is anchored in the content, so the wheel may scroll and zoom during the drag.
    time_ps: int
    content_y: float
    is_drag: bool = False


class Gestures(QObject):
    def __init__(self, view: TimelineView, services: Services) -> None:
        super().__init__(view)
        self._view, self._viewport, self._services = view, view.viewport(), services
        self.card = HoverCard(view)
        self.cursor: QPointF | None = None
        self._press: _Press | None = None
        self._is_space_down = False
        # Space must work while the cursor is over the timeline, whichever pane has the focus.
        self._space = QShortcut(QKeySequence(Qt.Key.Key_Space), view, autoRepeat=False, enabled=False)
        self._space.activated.connect(self._press_space)
        view.moved.connect(self.end_hover)
        view.installEventFilter(self)
        self._viewport.installEventFilter(self)
        self._viewport.setMouseTracking(True)

    def abandon(self) -> bool:
        """Drops a drag that is under way, and says whether there was one."""
        was_dragging = bool(self._press and self._press.is_drag)
        self._press = None
        if self._view.canvas:
            self._view.canvas.dragged = None
        self.end_hover()
        self._view.redraw()
        return was_dragging

    def end_hover(self) -> None:
        self.card.hide()
        if (canvas := self._view.canvas) and (canvas.hovered or canvas.hovered_name is not None):
            canvas.hovered = canvas.hovered_name = None
            self._view.redraw()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        kind = event.type()
        if isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Space:
            if kind != QEvent.Type.ShortcutOverride and not event.isAutoRepeat():
                self._hold_space(kind == QEvent.Type.KeyPress)
            return kind != QEvent.Type.ShortcutOverride
        if (
            isinstance(event, QKeyEvent)
            and kind == QEvent.Type.KeyPress
            and event.key() in _ARROW_KEYS
            and self._view.canvas
        ):
            across, down = _ARROW_KEYS[Qt.Key(event.key())]
            self._view.pan(across * _PAN_PER_NOTCH)
            self._view.scroll_to(self._view.canvas.scroll_px + down * self._view.canvas.line_px)
            return True
        if isinstance(event, QContextMenuEvent) and self._view.canvas:
            position = QPointF(self._viewport.mapFromGlobal(event.globalPos()))
            context_menu(self._view, self._view.canvas, position).popup(event.globalPos())
            return True
        if kind == QEvent.Type.FocusOut:
            self._hold_space(False)
        elif kind == QEvent.Type.Leave:
            self.cursor = None
            self._space.setEnabled(False)
            self.end_hover()
        elif (
            isinstance(event, QMouseEvent | QWheelEvent) and watched is self._viewport and (canvas := self._view.canvas)
        ):
            if isinstance(event, QWheelEvent):
                self._wheel(canvas, event)
            elif kind == QEvent.Type.MouseMove:
                self._move(canvas, event.position())
            elif kind == QEvent.Type.MouseButtonRelease:
                self._release(canvas, event)
            else:
                self._begin(canvas, event)
            event.accept()
            return True
        return False

    def _press_space(self) -> None:
        self._view.setFocus()  # so that the release comes here
        self._hold_space(True)

    def _hold_space(self, is_down: bool) -> None:
        self._is_space_down = is_down
        self._viewport.setCursor(Qt.CursorShape.OpenHandCursor if is_down else Qt.CursorShape.ArrowCursor)

    def _wheel(self, canvas: Canvas, event: QWheelEvent) -> None:
        across, along = event.angleDelta().x() / _NOTCH, event.angleDelta().y() / _NOTCH
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self._view.zoom(_ZOOM_PER_NOTCH**along, event.position().x())
        elif event.modifiers() & Qt.KeyboardModifier.ShiftModifier or abs(across) > abs(along):
            self._view.pan(-(across or along) * _PAN_PER_NOTCH)
        else:
            self._view.scroll_to(canvas.scroll_px - along * _LANES_PER_NOTCH * canvas.line_px)

    def _begin(self, canvas: Canvas, event: QMouseEvent) -> None:
        self._view.setFocus()
        button, position = event.button(), event.position()
        if self._press is None and button in (Qt.MouseButton.LeftButton, Qt.MouseButton.MiddleButton):
            pans = button == Qt.MouseButton.MiddleButton or self._is_space_down
            self._press = _Press(position, button, pans, _time_at(canvas, position), canvas.content_y(position.y()))
            if pans:
                self._viewport.setCursor(Qt.CursorShape.ClosedHandCursor)

    def _move(self, canvas: Canvas, position: QPointF) -> None:
        self.cursor, press = position, self._press
        self._space.setEnabled(True)
        if press is None:
            self._hover(canvas, position)
        elif press.pans:
            step, press.position = position - press.position, position
            self._view.pan(-step.x() / canvas.plot.width())
            self._view.scroll_to(canvas.scroll_px - step.y())
        elif press.is_drag or (position - press.position).manhattanLength() >= _DRAG_PX:
            press.is_drag = True
            self.end_hover()
            canvas.dragged = _box(canvas, press, position)
            self._view.redraw()

    def _release(self, canvas: Canvas, event: QMouseEvent) -> None:
        press = self._press
        if press is None or event.button() != press.button:
            return
        self._move(canvas, event.position())
        box = canvas.dragged
        self.abandon()
        if press.pans:
            self._hold_space(self._is_space_down)
        elif not press.is_drag:
            self._click(canvas, press.position)
        elif box:
            canvas.state.select(box)

    def _click(self, canvas: Canvas, position: QPointF) -> None:
        is_on_names = position.x() < canvas.plot.left()
        if position.y() < canvas.axis_px:
            if is_on_names and canvas.state.profile.clock:
                self._services.choose_cycles(not self._services.prefers_cycles)
            return
        row = canvas.rows.at(canvas.content_y(position.y()))
        if row and row.is_heading and row.section:
            self._view.toggle_section(row.section)
        elif row and row.lane is not None and is_on_names and position.x() >= canvas.names_px - HANDLE_PX:
            canvas.viewpoint.toggle("expanded", canvas.timeline.lane_name(row.lane))
        elif row and row.lane is not None and is_on_names:
            canvas.state.select(Selection(frozenset([row.lane])))
        elif (event := _event_at(canvas, position)) or not row or row.lane is None:
            canvas.state.inspection.pick(event)
        else:
            canvas.state.inspection.pick_gap(row.lane, _time_at(canvas, position))

    def _hover(self, canvas: Canvas, position: QPointF) -> None:
        event = _event_at(canvas, position)
        if event is None:
            self.end_hover()
            row = canvas.rows.at(canvas.content_y(position.y())) if position.y() >= canvas.axis_px else None
            if row and row.is_heading and row.section and canvas.rows.lanes_of(row) and row.section.group is not None:
                self.card.describe_cores(canvas.timeline, row.section.folded or (row.section.group,))
                self.card.show_beside(position.toPoint())
            elif row and position.x() < canvas.plot.left():
                canvas.hovered_name = row.lane
                self._view.redraw()
            elif row and row.series:
                self.card.describe_series(row.series, _time_at(canvas, position))
                self.card.show_beside(position.toPoint())
            return
        if event != canvas.hovered:
            canvas.hovered = event
            self.card.describe(canvas.state, *event, self._services.theme)
            self._view.redraw()
        self.card.show_beside(position.toPoint())


def _time_at(canvas: Canvas, position: QPointF) -> int:
    scale = canvas.time_scale()
    return scale.time_at(min(max(position.x() - canvas.plot.left(), 0), scale.width_px))


def _event_at(canvas: Canvas, position: QPointF) -> tuple[Track, int] | None:
    row = canvas.rows.at(canvas.content_y(position.y()))
    if row is None or row.lane is None or not canvas.plot.contains(position):
        return None
    found = event_at(row.tracks, canvas.time_scale(), int(position.x() - canvas.plot.left()))
    return canvas.timeline.locate(int(found[0].rows_of(found[1]))) if found else None


def _box(canvas: Canvas, press: _Press, position: QPointF) -> Selection | None:
    """A drag along the axis takes every lane, and one down the names takes all their time."""
    from_ps, to_ps = sorted((press.time_ps, _time_at(canvas, position)))
    to_ps = max(to_ps, from_ps + max(1, round(canvas.time_scale().ps_per_px)))
    if max(press.position.y(), position.y()) < canvas.axis_px:
        return Selection(None, from_ps, to_ps)
    y = canvas.content_y(min(max(position.y(), canvas.plot.top()), canvas.plot.bottom() - 1))
    top, bottom = sorted((max(press.content_y, 0), y))
    rows = canvas.rows.between(top, bottom)
    if top < canvas.rows.pinned_px:  # not those that are scrolled away under the pinned ones
        rows = [row for row in rows if row.section is None or row.bottom > canvas.scroll_px + canvas.rows.pinned_px]
    lanes = canvas.rows.lanes_in(rows)
    if not lanes:
        return None
    is_on_names = max(press.position.x(), position.x()) < canvas.plot.left()
    return Selection(lanes) if is_on_names else Selection(lanes, from_ps, to_ps)
