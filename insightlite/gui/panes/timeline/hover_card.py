"""The card beside the cursor."""

from html import escape

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QLabel, QWidget

from insightlite.gui.state.profile_state import ProfileState
from insightlite.gui.theme import Theme
from insightlite.gui.widgets.labels import bounded
from insightlite.model.timeline import Series, Timeline, Track
from insightlite.support.i18n import _, listed
from insightlite.wording import numbers, phrases

_OFFSET_PX = 14
_CORES_NAMED = 3
_MAX_NAME_CHARACTERS = 60


class HoverCard(QLabel):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setObjectName("hoverCard")
        self.setTextFormat(Qt.TextFormat.RichText)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.hide()

    def describe(self, state: ProfileState, track: Track, index: int, theme: Theme) -> None:
        timeline = state.profile.timeline
        assert timeline
        event = timeline.event(track, index)
        lines = [
            f"<b>{escape(event.name[:_MAX_NAME_CHARACTERS])}</b>",
            f'<span style="color: {theme.muted}">{escape(bounded(phrases.event_place(timeline, event)))}</span>',
            escape(
                _("{duration} from {start}").format(
                    duration=numbers.duration_and_cycles(event.end_ps - event.start_ps, state.profile.clock),
                    start=numbers.instant(timeline.axis_time_us(event.start_ps)),
                )
            ),
        ]
        frame, is_inferred = state.attribution.user_line(track, index) if state.attribution else (None, False)
        if frame:
            text = _("{line} (inferred)").format(line=frame.short) if is_inferred else frame.short
            lines.append(f'<span style="color: {theme.accent}">{escape(text)}</span>')
        self.setText("<br>".join(lines))
        self.adjustSize()

    def describe_cores(self, timeline: Timeline, cores: tuple[int, ...]) -> None:
        names = [timeline.groups[core].name[:_MAX_NAME_CHARACTERS] for core in cores]
        shown = listed(names if len(names) <= _CORES_NAMED else [*names[: _CORES_NAMED - 1], "…", names[-1]])
        hint = _("A click lists them") if len(cores) > 1 else _("A click opens it")
        self.setText(f"<b>{escape(shown)}</b><br>{escape(phrases.spans_text(timeline, cores))}<br>{escape(hint)}")
        self.adjustSize()

    def describe_series(self, series: Series, time_ps: int) -> None:
        at = int(series.time_ps.searchsorted(time_ps, side="right")) - 1
        value = f"{numbers.plain(series.values[at])} {series.unit}" if at >= 0 else numbers.MISSING
        self.setText(f"<b>{escape(series.name[:_MAX_NAME_CHARACTERS])}</b><br>{escape(value)}")
        self.adjustSize()

    def show_beside(self, cursor: QPoint) -> None:
        parent = self.parentWidget()
        assert parent
        x, y = cursor.x() + _OFFSET_PX, cursor.y() + _OFFSET_PX
        if x + self.width() > parent.width():
            x = cursor.x() - _OFFSET_PX - self.width()
        if y + self.height() > parent.height():
            y = cursor.y() - _OFFSET_PX - self.height()
        self.move(max(0, x), max(0, y))
        self.show()
