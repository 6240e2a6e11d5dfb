"""Two timelines on one scale, with their first instructions aligned."""

from functools import partial

from PySide6.QtCore import QEvent, QObject

from insightlite.gui.panes.compare.pane import ComparisonPane
from insightlite.gui.panes.pane import Connections
from insightlite.gui.panes.timeline.pane import TimelinePane
from insightlite.gui.panes.timeline.view import SharedAxis
from insightlite.gui.state.profile_state import ProfileState
from insightlite.gui.state.services import Services
from insightlite.gui.widgets.labels import ElidedLabel, resized
from insightlite.support.i18n import _
from insightlite.wording import numbers
from insightlite.wording.phrases import titles_of


class TimelinesPane(ComparisonPane):
    def __init__(self, services: Services) -> None:
        super().__init__(services)
        self.sides = [TimelinePane(services, is_bare=True) for _side in range(2)]
        self.titles = [ElidedLabel(muted=False) for _side in self.sides]
        self._is_linking = False
        for side, title, other in zip(self.sides, self.titles, reversed(self.sides), strict=True):
            title.setContentsMargins(8, 3, 8, 0)
            title.setFont(resized(self.font(), 1, bold=True))
            self.column.addWidget(title)
            self.column.addWidget(side, 1)
            side.view.moved.connect(partial(self._link, side, other))
            side.view.installEventFilter(self)
        self.setFocusProxy(self.sides[1])

    @property
    def current(self) -> TimelinePane:
        return self.sides[not self.comparing or self.comparing.side is self.comparing.after]

    def connections(self, state: ProfileState) -> Connections:
        return []

    def reset(self) -> None:
        states = [self.comparing.before, self.comparing.after] if self.comparing else []
        self._is_linking = True
        for index, side in enumerate(self.sides):
            side.bind(states[index] if states else None)
        canvases = [canvas for side in self.sides if (canvas := side.view.canvas)]
        if len(canvases) == 2:
            length_ps = max(last - first for first, last in (canvas.timeline.span_ps for canvas in canvases))
            for side in self.sides:
                side.view.share_axis(SharedAxis(length_ps, max(canvas.names_px for canvas in canvases)))
            names = titles_of([state.profile.run for state in states])
            for title, text, name, state in zip(
                self.titles, (_("Before: {name}, {time}"), _("After: {name}, {time}")), names, states, strict=True
            ):
                title.setText(text.format(name=name, time=numbers.microseconds(state.profile.duration_us)))
        self._is_linking = False

    def restyle(self) -> None:
        self.update()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.FocusIn and self.comparing:
            self.comparing.choose_side(self.comparing.before if watched is self.sides[0].view else self.comparing.after)
        return False

    def _link(self, moved: TimelinePane, other: TimelinePane) -> None:
        source, target = moved.view.canvas, other.view.canvas
        if source and target and not self._is_linking:
            shift_ps = target.timeline.span_ps[0] - source.timeline.span_ps[0]
            self._is_linking = True
            other.view.show_range(source.viewpoint.from_ps + shift_ps, source.viewpoint.to_ps + shift_ps)
            self._is_linking = False
