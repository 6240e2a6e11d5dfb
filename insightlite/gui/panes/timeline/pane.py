"""The timeline with its scroll bar, and a line below that says what is selected."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QMenu, QScrollBar, QWidget

from insightlite.gui.panes.pane import Connections, Pane
from insightlite.gui.panes.timeline import lane_commands, menus
from insightlite.gui.panes.timeline.gestures import Gestures
from insightlite.gui.panes.timeline.legend import Legend
from insightlite.gui.panes.timeline.overview import Overview
from insightlite.gui.panes.timeline.predicted_strip import PredictedStrip
from insightlite.gui.panes.timeline.view import TimelineView
from insightlite.gui.state.profile_state import ProfileState
from insightlite.gui.state.services import Services
from insightlite.gui.widgets.labels import ElidedLabel, empty_notice, filter_field
from insightlite.model.profile import Events
from insightlite.model.selection import EVERYTHING
from insightlite.support.i18n import _, ngettext
from insightlite.wording import phrases

_KEY_ZOOM = 1.5
_KEY_PAN = 0.15


class TimelinePane(Pane):
    def __init__(self, services: Services, is_bare: bool = False) -> None:
        """A bare one has no overview and no foot."""
        super().__init__(services)
        self._is_bare = is_bare
        self.view = TimelineView(services)
        self.gestures = Gestures(self.view, services)
        self.scroll_bar = QScrollBar(Qt.Orientation.Vertical)
        policy = self.scroll_bar.sizePolicy()
        policy.setRetainSizeWhenHidden(True)  # the time scale must not change when a core is opened
        self.scroll_bar.setSizePolicy(policy)
        self.overview = Overview(self.view, services)
        self.predicted = PredictedStrip(self.view, services)
        self.filter = filter_field(_("Show only lanes with these words, such as: core1 MTE"))
        self.caption = ElidedLabel()
        self._has_too_many_arrows = False
        self._notice = empty_notice()
        self._notice.setText(_("Reading the trace… The source and its cycles are ready below."))

        lanes = QHBoxLayout()
        lanes.addWidget(self.view, 1)
        lanes.addWidget(self.scroll_bar)
        lanes.addWidget(self._notice, 1)
        self._foot = QWidget()
        foot = QHBoxLayout(self._foot)
        foot.setContentsMargins(8, 2, 4, 2)
        foot.addWidget(self.caption, 1)
        self._legend = Legend(services)
        foot.addWidget(self._legend)
        self.column.addWidget(self.filter)
        self.column.addWidget(self.overview)
        self.column.addLayout(lanes, 1)
        self.column.addWidget(self.predicted)
        self.column.addWidget(self._foot)
        self.setFocusProxy(self.view)
        self.view.moved.connect(self._follow_view)
        self.view.painted.connect(self._note_arrows)
        self.filter.textEdited.connect(self._filter_lanes)
        self.filter.editingFinished.connect(self._show_marks)
        self.filter.returnPressed.connect(self.view.setFocus)
        self.scroll_bar.valueChanged.connect(self.view.scroll_to)

    def connections(self, state: ProfileState) -> Connections:
        if state.profile.timeline is None:
            return []
        return [
            (state.viewpoint.lanes_changed, self.restyle),
            (state.viewpoint.marks_changed, self.view.redraw),
            (state.selection_changed, self._show_marks),
            (state.highlighter.changed, self._show_marks),
            (state.inspection.event_picked, self._show_marks),
            (state.figures_changed, self._show_marks),
            (state.clock_changed, self.restyle),
            (state.camera.lane_revealed, self._reveal),
            (state.camera.range_revealed, self.view.reveal_range),
            (state.camera.range_zoomed, self.view.go_to),
            (state.diagnosed, self._show_marks),
            (state.predictions.changed, self._show_prediction),
        ]

    def reset(self) -> None:
        self.gestures.abandon()
        self.view.bind(self.state)
        has_timeline = self.view.canvas is not None
        self.view.setVisible(has_timeline)
        self._foot.setVisible(has_timeline and not self._is_bare)
        self.overview.setVisible(has_timeline and not self._is_bare)
        self.filter.hide()
        self._notice.setVisible(not has_timeline)
        self._follow_view()
        self._show_marks()
        self._show_prediction()

    def _show_prediction(self) -> None:
        answer = self.state.predictions.answer if self.state and not self._is_bare else None
        self.predicted.show_prediction(answer.prediction if answer else None)

    def restyle(self) -> None:
        self.view.restyle()
        self._show_marks()

    def edit_filter(self) -> None:
        self.filter.show()
        self.filter.setFocus()
        self.filter.selectAll()

    def _filter_lanes(self, text: str) -> None:
        if self.state:
            self.state.viewpoint.change(filter=text)

    def add_marker(self) -> None:
        menus.ask_marker(self.view, None if self.gestures.cursor is None else self.gestures.cursor.x())

    def step_to_marker(self, direction: int) -> None:
        menus.step_to_marker(self.view, direction)

    def list_markers(self, menu: QMenu) -> None:
        menus.fill_markers(menu, self.view)

    def list_arrow_types(self, menu: QMenu) -> None:
        menus.fill_arrow_types(menu, self.view)

    def toggle_lanes(self, option: str) -> None:
        lane_commands.toggle_lanes(self.view, option, self.gestures.cursor)

    def select_lane(self, direction: int) -> None:
        lane_commands.select_lane(self.view, direction)

    def pick_neighbour(self, direction: int) -> None:
        lane_commands.pick_neighbour(self.view, direction)

    def _note_arrows(self) -> None:
        if (canvas := self.view.canvas) and (canvas.drawn_arrows < 0) != self._has_too_many_arrows:
            self._has_too_many_arrows = canvas.drawn_arrows < 0
            self._show_marks()

    def zoom_step(self, direction: int) -> None:
        cursor = self.gestures.cursor
        self.view.zoom(_KEY_ZOOM**direction, None if cursor is None else cursor.x())

    def pan_step(self, direction: int) -> None:
        self.view.pan(_KEY_PAN * direction)

    def _reveal(self, lane: int) -> None:
        self.view.reveal_lane(lane)

    def _follow_view(self) -> None:
        canvas, bar = self.view.canvas, self.scroll_bar
        bar.setVisible(canvas is not None and canvas.max_scroll_px > 0)
        if canvas:
            bar.blockSignals(True)
            bar.setRange(0, canvas.max_scroll_px)
            bar.setPageStep(int(canvas.plot.height()))
            bar.setSingleStep(canvas.line_px)
            bar.setValue(canvas.scroll_px)
            bar.blockSignals(False)

    def _show_marks(self) -> None:
        state = self.state
        self.view.redraw()
        if not (state and state.profile.timeline):
            return
        options = state.viewpoint.options
        if options.filter != self.filter.text():
            self.filter.setText(options.filter)
        self.filter.setVisible(bool(options.filter) or self.filter.hasFocus())
        self._legend.show_path(
            bool(state.diagnosis and state.diagnosis.facts and self.services.shows_path), options.colour_by
        )
        self._legend.setVisible(state.profile.events is Events.INSTRUCTIONS)
        self.caption.set_muted(not state.highlighter.current and state.selection == EVERYTHING)
        if self._has_too_many_arrows:
            self.caption.setText(_("Too many arrows to draw: zoom in"))
            return
        if highlight := state.highlighter.current:
            count = highlight.instructions
            text = ngettext("{count:,} instruction of {line}", "{count:,} instructions of {line}", count)
            if state.profile.events is not Events.INSTRUCTIONS:
                text = _("{line}: {count:,}")
            text = text.format(count=count, line=highlight.title)
        elif state.selection != EVERYTHING:
            text = phrases.selection_text(state.profile.timeline, state.selection)
        else:
            if options.hidden:
                self.caption.setText(_("Some lanes are hidden. Lanes > Reset the lanes shows them"))
                return
            has_lines = state.profile.timeline.has_stacks
            self.caption.setText(
                _("Drag over a lane to find its source line")
                if has_lines
                else _("Drag over a lane to rank what ran there")
            )
            return
        self.caption.setText(_("{marked} · Esc clears").format(marked=text))
