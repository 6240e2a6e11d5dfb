"""The selection's inline stacks as a flame graph. A click goes to the line."""

from html import escape

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QHBoxLayout, QLabel, QTabBar

from insightlite.analysis.timeline.call_tree import call_tree
from insightlite.gui.panes.flame.graph import FlameGraph
from insightlite.gui.panes.pane import Connections, OnDemandPane
from insightlite.gui.state.profile_state import ProfileState
from insightlite.gui.state.services import Services
from insightlite.gui.widgets.labels import ElidedLabel, scrolled, tooltip
from insightlite.model.code import Frame
from insightlite.model.selection import EVERYTHING
from insightlite.output.charts.flame_layout import FlameBox, flame_boxes
from insightlite.support.i18n import _
from insightlite.wording import phrases
from insightlite.wording.palette import pipe_colour

WORK, CRITICAL = range(2)


class FlamePane(OnDemandPane):
    def __init__(self, services: Services) -> None:
        super().__init__(services)
        self.figure, self.library = QTabBar(drawBase=False), QCheckBox(_("Show library frames"))
        self.figure.setUsesScrollButtons(False)
        self.figure.addTab(_("Work"))
        self.figure.setTabToolTip(self.figure.addTab(_("Critical")), tooltip(phrases.critical_explanation()))
        self.note, self._legend, self.graph = ElidedLabel(), QLabel(), FlameGraph(services)
        self._legend.setTextFormat(Qt.TextFormat.RichText)
        self._legend.setWordWrap(True)
        self._legend.setContentsMargins(8, 2, 8, 2)
        head = QHBoxLayout()
        head.setContentsMargins(0, 2, 8, 6)
        head.setSpacing(12)
        head.addWidget(self.figure)
        head.addWidget(self.library)
        head.addWidget(self.note, 1)
        self.column.addLayout(head)
        self.column.addWidget(scrolled(self.graph), 1)
        self.column.addWidget(self._legend)
        self.setFocusProxy(self.graph)
        self.figure.currentChanged.connect(self.reset)
        self.library.clicked.connect(self.reset)
        self.graph.chosen.connect(self._choose)

    def connections(self, state: ProfileState) -> Connections:
        return [(state.figures_changed, self.reset), (state.code.line_changed, self._mark_line)]

    def refresh(self) -> None:
        self.services.jobs.cancel(self)
        if not (self.state and (figures := self.state.figures)):
            self._show([])
            return
        shows_library, is_critical = self.library.isChecked(), self.figure.currentIndex() == CRITICAL
        self.services.jobs.start(
            self, lambda check: flame_boxes(figures, call_tree(figures, shows_library), is_critical), self._show
        )

    def _show(self, boxes: list[FlameBox]) -> None:
        figures = self.state.figures if self.state else None
        self.graph.show_boxes(boxes)
        self._mark_line()
        pipes = dict.fromkeys(pipe for box in boxes for pipe, part in box.pipes if part * box.width >= 0.005)
        chips = (f'<span style="color: {pipe_colour(pipe)}">■</span>&nbsp;{escape(pipe)}' for pipe in pipes)
        self._legend.setText(" &nbsp; ".join(chips))
        if figures and not boxes:
            self.note.setText(_("The selection has none of this time."))
        elif figures and figures.selection != EVERYTHING:
            self.note.setText(phrases.selection_text(figures.attribution.timeline, figures.selection))
        else:
            self.note.setText(_("A click goes to the line") if figures else "")

    def _mark_line(self) -> None:
        self.graph.current = self.state.code.line if self.state else None
        self.graph.update()

    def _choose(self, frame: Frame) -> None:
        if self.state:
            self.state.code.focus_line(frame)
            self.state.highlighter.show_line(frame)
            self.state.code.source_wanted.emit()
