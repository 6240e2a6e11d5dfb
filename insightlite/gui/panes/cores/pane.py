"""The ratio of every pipe of every core, over the selected time. A click selects that lane."""

from dataclasses import replace

from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from insightlite.analysis.timeline.pipes import summarise
from insightlite.gui.panes.pane import Connections, OnDemandPane
from insightlite.gui.state.profile_state import ProfileState
from insightlite.gui.state.services import Services
from insightlite.gui.widgets.heat_scale import HeatScale
from insightlite.gui.widgets.labels import ElidedLabel, heading, scrolled
from insightlite.gui.widgets.pipe_map import PipeMap
from insightlite.model.selection import EVERYTHING
from insightlite.output.charts.core_map import CoreMap, map_of_trace
from insightlite.support.i18n import _
from insightlite.wording import phrases


class CoresPane(OnDemandPane):
    def __init__(self, services: Services) -> None:
        super().__init__(services)
        self.shown: CoreMap | None = None
        self.pipe_map, self.note = PipeMap(services), ElidedLabel()
        head = QHBoxLayout()
        head.addWidget(heading(_("Pipe ratios by core, %")))
        head.addWidget(self.note, 1)
        head.addWidget(HeatScale(services))
        column = QVBoxLayout(body := QWidget())
        column.setContentsMargins(8, 4, 8, 4)
        column.addLayout(head)
        column.addWidget(self.pipe_map, 1)
        column.addStretch()
        self.column.addWidget(scrolled(body))
        self.pipe_map.cell_clicked.connect(self._choose)

    def connections(self, state: ProfileState) -> Connections:
        return [(state.selection_changed, self.reset)]

    def bind(self, state: ProfileState | None) -> None:
        self.shown = None
        self.pipe_map.hide()
        super().bind(state)

    def refresh(self) -> None:
        self.services.jobs.cancel(self)
        if self.state and (timeline := self.state.profile.timeline):
            all_lanes = replace(self.state.selection, lanes=None)
            self.note.setText(
                phrases.selection_text(timeline, all_lanes) if all_lanes.has_range else _("A click selects the lane")
            )
            self.services.jobs.start(
                self, lambda check: map_of_trace(timeline, summarise(timeline, all_lanes, check)), self._show
            )

    def _show(self, shown: CoreMap) -> None:
        selected = (self.state.selection.lanes if self.state else None) or frozenset()
        self.shown = shown
        self.pipe_map.selected = [cell for cell, lanes in shown.lanes.items() if selected.issuperset(lanes)]
        self.pipe_map.show_map(shown)
        self.pipe_map.show()

    def _choose(self, row: int, column: int) -> None:
        if self.state and self.shown and (lanes := frozenset(self.shown.lanes.get((row, column), ()))):
            selection = self.state.selection
            if lanes == selection.lanes:
                self.state.select(replace(selection, lanes=None) if selection.has_range else EVERYTHING)
            else:
                self.state.select(replace(selection, lanes=lanes))
                self.state.camera.lane_revealed.emit(min(lanes))
