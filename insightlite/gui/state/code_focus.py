"""The source line that the user is at, and whose figures are shown beside it."""

from PySide6.QtCore import QObject, Signal

from insightlite.gui.state.highlighter import Highlighter
from insightlite.gui.state.line_history import LineHistory
from insightlite.model.code import Frame


class CodeFocus(QObject):
    line_focused = Signal()  # the source pane is to go there
    line_changed = Signal()  # also when the user moved there
    site_focused = Signal()  # the program listing is to go there
    source_wanted = Signal()  # by a pane that covers it
    core_changed = Signal()

    def __init__(self, highlighter: Highlighter) -> None:
        super().__init__()
        self._highlighter, self._history = highlighter, LineHistory()
        self.line: Frame | None = None
        self.site: int | None = None  # the instruction, where there is no line
        self.core: int | None = None  # None is all

    def focus_line(self, frame: Frame) -> None:
        self._history.leave(self.line, frame)
        self._go_to(frame)

    def focus_site(self, site: int) -> None:
        self.site = site
        self.site_focused.emit()

    def note_line(self, frame: Frame) -> None:
        """The user has moved there in the source pane."""
        self.line = frame
        self.line_changed.emit()
        self._highlighter.show_line(frame)

    def step_in_history(self, direction: int) -> None:
        if frame := self._history.step(self.line, direction):
            self._go_to(frame)

    def choose_core(self, core: int | None) -> None:
        if core != self.core:
            self.core = core
            self.core_changed.emit()

    def _go_to(self, frame: Frame) -> None:
        self.line = frame
        self.line_focused.emit()
        self.line_changed.emit()
