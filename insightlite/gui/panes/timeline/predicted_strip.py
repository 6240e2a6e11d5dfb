"""The predicted timeline, under the real one and on its axis.

It is hatched and labelled, so that no picture of it passes for a measurement.
"""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from insightlite.analysis.drawing.pixels import occupancy
from insightlite.analysis.replay.replay import PredictedLane, Prediction
from insightlite.gui.panes.timeline.canvas import INDENT_PX, Canvas
from insightlite.gui.panes.timeline.track_picture import Strip, levels_of
from insightlite.gui.panes.timeline.view import TimelineView
from insightlite.gui.state.services import Services
from insightlite.gui.theme import faded
from insightlite.gui.widgets.labels import resized
from insightlite.model.timeline import PipeKind
from insightlite.support.i18n import _
from insightlite.wording.palette import pipe_colour
from insightlite.wording.what_if_phrases import rounded

_MIDDLE = Qt.AlignmentFlag.AlignVCenter


class PredictedStrip(QWidget):
    def __init__(self, view: TimelineView, services: Services) -> None:
        super().__init__()
        self._view, self._services = view, services
        self.prediction: Prediction | None = None
        self.setAccessibleName(_("Predicted, not measured"))
        view.moved.connect(self.update)
        self.hide()

    def show_prediction(self, prediction: Prediction | None) -> None:
        self.prediction, canvas = prediction, self._view.canvas
        self.setVisible(bool(prediction and canvas))
        if prediction and canvas:
            self.setFixedHeight(canvas.line_px + len(self._lanes(canvas, prediction)) * self._lane_px + 4)
            self.update()

    @property
    def _lane_px(self) -> int:
        return self.fontMetrics().height() - 2

    @staticmethod
    def _lanes(canvas: Canvas, prediction: Prediction) -> list[PredictedLane]:
        return [each for each in prediction.lanes if canvas.timeline.lanes[each.lane].kind is not PipeKind.CONTROL]

    def paintEvent(self, event: QPaintEvent) -> None:
        canvas, prediction, theme = self._view.canvas, self.prediction, self._services.theme
        if not (canvas and prediction):
            return
        timeline, scale = canvas.timeline, canvas.time_scale()
        plot = QRectF(canvas.plot.left(), canvas.line_px, canvas.plot.width(), self.height() - canvas.line_px - 4)
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.selected))
            painter.fillRect(plot, QColor(theme.surface))
            painter.setFont(resized(self.font(), 1, bold=True))
            painter.setPen(QColor(theme.accent))
            title = _("Predicted, not measured: ≈{time} · {core}").format(
                core=timeline.groups[prediction.group].name, time=rounded(prediction.after_ps)
            )
            painter.drawText(QRectF(8, 0, self.width(), canvas.line_px), _MIDDLE, title)
            painter.setFont(resized(self.font(), 0.85))
            painter.setPen(QColor(theme.text))
            for index, (lane, work) in enumerate(self._lanes(canvas, prediction)):
                area = QRectF(plot.left(), plot.top() + index * self._lane_px + 1, plot.width(), self._lane_px - 2)
                name = timeline.lanes[lane].name
                painter.drawText(QRectF(INDENT_PX, area.top() - 2, canvas.names_px, area.height() + 4), _MIDDLE, name)
                if len(work):
                    Strip(levels_of(occupancy(work, scale)), pipe_colour(name)).draw(painter, area, as_shapes=False)
            painter.fillRect(plot, QBrush(faded(theme.surface, 0.85), Qt.BrushStyle.BDiagPattern))
            self._paint_saving(painter, canvas, prediction, plot)
            painter.setPen(QPen(QColor(theme.accent), 1, Qt.PenStyle.DashLine))
            painter.drawRect(self.rect().adjusted(0, 0, -1, -1))

    def _paint_saving(self, painter: QPainter, canvas: Canvas, prediction: Prediction, plot: QRectF) -> None:
        theme, (first_ps, last_ps) = self._services.theme, canvas.timeline.span_ps
        if prediction.gain_ps and (saved := canvas.clipped(plot, first_ps + prediction.after_ps, last_ps)):
            painter.fillRect(saved, faded(theme.better, 0.1))
            painter.setPen(QPen(QColor(theme.better), 1, Qt.PenStyle.DashLine))
            painter.drawLine(saved.topLeft(), saved.bottomLeft())
            painter.setFont(self.font())
            text = _("≈{time} less").format(time=rounded(prediction.gain_ps))
            if self.fontMetrics().horizontalAdvance(text) < saved.width():
                painter.drawText(saved, Qt.AlignmentFlag.AlignCenter, text)
