"""The memory diagram."""

import math
from itertools import pairwise

import numpy as np
from PySide6.QtCore import QEvent, QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QHelpEvent, QPainter, QPaintEvent, QPen, QPolygonF
from PySide6.QtWidgets import QComboBox, QToolTip, QWidget

from insightlite.analysis.board.counters import flows_of, is_doubtful
from insightlite.gui.panes.details.page import Page
from insightlite.gui.state.profile_state import ProfileState
from insightlite.gui.state.services import Services
from insightlite.gui.theme import faded, heat_colours
from insightlite.gui.widgets.figure_tree import FigureTree
from insightlite.gui.widgets.heat_scale import HeatScale
from insightlite.gui.widgets.labels import ElidedLabel, plain_label, resized, tooltip
from insightlite.model.board import Board
from insightlite.output.charts.memory_layout import NARROWEST_GAP, Arrow, Box, Diagram, memory_diagram
from insightlite.support.i18n import _, titled
from insightlite.tables.board import memory_table
from insightlite.wording import board_phrases
from insightlite.wording.palette import pipe_colour

_MAX_ROW_LINES = 3  # a grid row is at most this many lines of text high
_FEW_PATHS = 8  # their diagram leaves room for a table
_ARROW_PX, _HEAD_PX = 6, 11
_COMPUTING = {"Cube": "CUBE", "Vector": "VECTOR"}


class MemoryDiagram(QWidget):
    def __init__(self, services: Services) -> None:
        super().__init__()
        self._services = services
        self.diagram = Diagram([], [], 1, 1)
        self.figure = "bandwidth"
        self.is_doubtful = self.has_two_vectors = False

    def point(self, x: float, y: float) -> QPointF:
        row_px = min((self.height() - 2) / self.diagram.height, _MAX_ROW_LINES * self.fontMetrics().height())
        column_px = min((self.width() - 2) / self.diagram.width, row_px / 2.5 if row_px > 30 else 14)
        left, top = (
            (self.width() - column_px * self.diagram.width) / 2,
            (self.height() - row_px * self.diagram.height) / 2,
        )
        return QPointF(round(left + x * column_px), round(top + y * row_px))

    def label_of(self, arrow: Arrow) -> str:
        text = board_phrases.flow_figures(arrow.flow)[self.figure]
        return board_phrases.DOUBT_MARK + text if self.is_doubtful else text

    def fit_labels(self) -> None:
        metrics = self.fontMetrics()
        label_px = max(map(metrics.horizontalAdvance, ["888 GiB/s", *map(self.label_of, self.diagram.arrows)]))
        self.setMinimumSize(
            round(self.diagram.width * (label_px + 2) / NARROWEST_GAP),
            round(self.diagram.height * 0.95 * metrics.height()),
        )

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for arrow in sorted(self.diagram.arrows, key=lambda arrow: arrow.flow.peak_share or 0):
                self._paint_arrow(painter, arrow)
            for arrow in self.diagram.arrows:
                is_used = arrow.flow.requests or arrow.flow.moved_bytes or arrow.flow.gib_per_s
                painter.setPen(QColor(self._services.theme.text if is_used else self._services.theme.muted))
                painter.drawText(self._label_area(arrow), Qt.AlignmentFlag.AlignCenter, self.label_of(arrow))
            for box in self.diagram.boxes:
                self._paint_box(painter, box)

    def _label_area(self, arrow: Arrow) -> QRectF:
        foot, height = self.point(*arrow.label_at), self.fontMetrics().height()
        return QRectF(foot.x() - 70, foot.y() - height - _ARROW_PX / 2 - 1, 140, height)

    def _paint_box(self, painter: QPainter, box: Box) -> None:
        theme, pipe = self._services.theme, _COMPUTING.get(box.name.rstrip("01"))
        area = QRectF(self.point(box.left, box.top), self.point(box.right, box.bottom))
        painter.setPen(QPen(QColor(theme.muted), 1, Qt.PenStyle.DashLine if box.is_echo else Qt.PenStyle.SolidLine))
        painter.setBrush(faded(pipe_colour(pipe), 0.3) if pipe else QColor(theme.chrome))
        painter.drawRoundedRect(area.adjusted(0.5, 0.5, -0.5, -0.5), 4, 4)
        painter.setPen(QColor(theme.text))
        fits = self.fontMetrics().horizontalAdvance(box.name) * 1.2 < area.width()
        painter.setFont(resized(self.font(), 1 if fits else 0.9, bold=fits and not box.is_echo))
        painter.drawText(area.adjusted(-20, 0, 20, 0), Qt.AlignmentFlag.AlignCenter, box.name)

    def _paint_arrow(self, painter: QPainter, arrow: Arrow) -> None:
        theme, flow = self._services.theme, arrow.flow
        points = [self.point(*point) for point in arrow.points]
        is_used = bool(flow.requests or flow.moved_bytes or flow.gib_per_s)
        fill = QColor(theme.wait)
        if is_used and flow.peak_share is not None and not self.is_doubtful and not flow.transfer.is_estimate:
            fill = QColor(int(heat_colours(theme, np.array([flow.peak_share]))[0]))
        along = QLineF(points[-2], points[-1]).unitVector()
        step, side = QPointF(along.dx(), along.dy()), QPointF(-along.dy(), along.dx())
        is_used = is_used and fill != QColor(theme.wait)  # with no share known, it is drawn thin
        fill = QColor(theme.muted) if not is_used and (flow.requests or flow.moved_bytes or flow.gib_per_s) else fill
        head_px = _HEAD_PX if is_used else _HEAD_PX * 0.6
        base = points[-1] - step * head_px
        shaft, head = (
            QPolygonF([*points[:-1], base]),
            QPolygonF([points[-1], base + side * head_px * 0.65, base - side * head_px * 0.65]),
        )
        # Drawn twice, the lower one wider, so that a pale arrow has an outline.
        for colour, extra_px in ((faded(theme.muted, 0.9), 1.6), (fill, 0)) if is_used else ((fill, 0),):
            width = (_ARROW_PX if is_used else 1.5) + extra_px
            painter.setPen(QPen(colour, width, c=Qt.PenCapStyle.FlatCap, j=Qt.PenJoinStyle.MiterJoin))
            painter.drawPolyline(shaft)
            painter.setPen(QPen(colour, extra_px) if extra_px else Qt.PenStyle.NoPen)
            painter.setBrush(colour)
            painter.drawPolygon(head)

    def tip_at(self, position: QPointF) -> str:
        def distance(arrow: Arrow) -> float:
            corners = pairwise(self.point(*point) for point in arrow.points)
            areas = [QRectF(*pair).normalized() for pair in corners] + [self._label_area(arrow).adjusted(40, 0, -40, 0)]
            x, y = position.x(), position.y()
            return min(
                math.hypot(max(a.left() - x, 0, x - a.right()), max(a.top() - y, 0, y - a.bottom())) for a in areas
            )

        arrow = min(self.diagram.arrows, key=distance, default=None)
        if arrow is None or distance(arrow) > 8:
            return ""
        figures = board_phrases.flow_figures(arrow.flow)
        lines = [titled(title, figures[name]) for name, title in board_phrases.flow_titles().items()]
        name = board_phrases.path_name(arrow.flow.transfer, self.has_two_vectors)
        return "\n".join(filter(None, [name, *lines, arrow.flow.transfer.remark]))

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            QToolTip.showText(event.globalPos(), tooltip(self.tip_at(QPointF(event.pos()))), self)
            return True
        return super().event(event)


class MemoryPage(Page):
    follows_block = True

    def __init__(self, services: Services) -> None:
        super().__init__(services)
        self._state: ProfileState | None = None
        self.figures = QComboBox()
        for name, title in board_phrases.flow_titles().items():
            self.figures.addItem(title, name)
        self.picture, self._note = MemoryDiagram(services), plain_label(muted=True, wrap=True)
        self.paths = FigureTree(services)
        key = ElidedLabel()
        key.setText(_("Share of one core's peak; thin where none is known"))
        key.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.add_row(self.figures, key, HeatScale(services), stretched=1)
        self.column.addWidget(self.picture, 1)
        self.column.addWidget(self.paths, 1)
        self.column.addWidget(self._note)
        self.figures.activated.connect(self._choose_figure)

    def show_board(self, state: ProfileState, board: Board) -> None:
        self._state, picture, flows = state, self.picture, flows_of(board, state.block)
        has_bandwidth = any(flow.gib_per_s is not None for flow in flows)
        picture.figure = state.memory.memory_figure or ("bandwidth" if has_bandwidth else "bytes")
        picture.diagram = memory_diagram(flows)
        picture.is_doubtful, picture.has_two_vectors = (
            is_doubtful(board, state.block),
            board_phrases.has_two_vectors(board),
        )
        picture.fit_labels()
        picture.update()
        self.paths.setVisible(len(flows) <= _FEW_PATHS)
        self.paths.show_table(memory_table(board, state.block))
        self.figures.setCurrentIndex(self.figures.findData(picture.figure))
        self._note.setText(board_phrases.flow_explanation(board, state.block))

    def _choose_figure(self) -> None:
        if self._state and self._state.profile.board:
            self._state.memory.memory_figure = self.figures.currentData()
            self.show_board(self._state, self._state.profile.board)
