"""A read-only view of one source file, with gutters."""

from collections.abc import Iterator

from PySide6.QtCore import QRect, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QMouseEvent,
    QPaintEvent,
    QResizeEvent,
    QTextCharFormat,
    QTextCursor,
    QTextFormat,
    QTextLayout,
)
from PySide6.QtWidgets import QFrame, QPlainTextEdit, QTextEdit

from insightlite.gui.panes.source.gutters import FileCosts, Gutter, HotMarks, VisibleLine
from insightlite.gui.state.services import Services
from insightlite.gui.widgets.labels import ElidedLabel, fixed_font
from insightlite.output.lexing import Span, lex

_MAX_SHOWN_LINE = 10_000  # characters; Qt lays a line out whole
_TAB_WIDTH = 4


class SourceEditor(QPlainTextEdit):
    line_chosen = Signal(int)  # by the user, not by `go_to`

    def __init__(self, services: Services) -> None:
        super().__init__()
        self._services = services
        self._spans: list[list[Span]] = []
        self._colouring = 0  # blocks whose user state differs need colouring
        self._is_steered = False
        self._is_centred = False
        self.setFont(fixed_font(self.font()))
        self.setReadOnly(True)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.setUndoRedoEnabled(False)
        self.setTextInteractionFlags(
            Qt.TextInteractionFlag.TextSelectableByMouse | Qt.TextInteractionFlag.TextSelectableByKeyboard
        )
        self.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setAcceptDrops(False)
        self.setTabStopDistance(self.fontMetrics().horizontalAdvance(" ") * _TAB_WIDTH)
        self.gutter = Gutter(services, self.visible_lines, self)
        self.gutter.head_px = self.fontMetrics().height() + 6
        self.marks = HotMarks(services, self)
        self.heading = ElidedLabel(parent=self)
        self.heading.elide_mode = Qt.TextElideMode.ElideLeft
        self.heading.setContentsMargins(6, 0, 6, 0)
        self.gutter.line_clicked.connect(self._choose)
        self.marks.line_clicked.connect(self.choose_far)
        self.updateRequest.connect(self._follow_scroll)
        self.cursorPositionChanged.connect(self._follow_cursor)

    @property
    def current_line(self) -> int:
        return self.gutter.current_line

    def show_text(self, file: str, text: str) -> None:
        """Plain at first; the colours follow."""
        self._spans = []
        self._is_steered = True
        lines = text.removesuffix("\n").split("\n")
        self.setPlainText("\n".join(s if len(s) <= _MAX_SHOWN_LINE else s[:_MAX_SHOWN_LINE] + "…" for s in lines))
        self._is_steered = False
        self._mark_line(0)
        self._services.jobs.start((self, "lex"), lambda checkpoint: lex(file, text, checkpoint), self._set_spans)

    def set_costs(self, costs: FileCosts | None) -> None:
        self.gutter.set_costs(costs, self.blockCount())
        self.marks.set_costs(costs, self.blockCount())
        self.setViewportMargins(self.gutter.width_px, self.gutter.head_px, HotMarks.WIDTH_PX, 0)
        self._place_margins()

    def go_to(self, number: int) -> None:
        """A line that the file does not have marks nothing."""
        if not 0 < number <= self.blockCount():
            self._mark_line(0)
            return
        self._put_cursor(number)
        self.centerCursor()
        self._is_centred = True

    def select_text(self, lower_case: str) -> None:
        """In the current line."""
        cursor = self.textCursor()
        at = cursor.block().position() + max(0, cursor.block().text().lower().find(lower_case))
        cursor.setPosition(at)
        cursor.setPosition(
            min(at + len(lower_case), self.document().characterCount() - 1), QTextCursor.MoveMode.KeepAnchor
        )
        self.setTextCursor(cursor)

    def restyle(self) -> None:
        self._set_spans(self._spans)
        self._mark_line(self.current_line)

    def visible_lines(self) -> Iterator[VisibleLine]:
        block = self.firstVisibleBlock()
        top = self.blockBoundingGeometry(block).translated(self.contentOffset()).top()
        while block.isValid() and top < self.viewport().height():
            height = self.blockBoundingRect(block).height()
            is_last = not block.next().isValid()  # its rectangle includes the document's margin
            yield VisibleLine(
                block.blockNumber() + 1, top, height - self.document().documentMargin() if is_last else height
            )
            block, top = block.next(), top + height

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._place_margins()
        if self._is_centred:  # a jump often comes before the pane has its size
            self.centerCursor()
            self._is_centred = True

    def paintEvent(self, event: QPaintEvent) -> None:
        with self._services.jobs.painting():
            self._colour_visible_lines()
            super().paintEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        if event.button() == Qt.MouseButton.LeftButton and not self.textCursor().hasSelection():
            self.line_chosen.emit(self.current_line)  # also when the cursor was there already

    def _place_margins(self) -> None:
        view, head_px = self.viewport().geometry(), self.gutter.head_px
        self.gutter.setGeometry(QRect(0, 0, view.left(), view.bottom() + 1))
        self.heading.setGeometry(QRect(view.left(), 0, view.width(), head_px))
        self.marks.setGeometry(QRect(view.right() + 1, 0, HotMarks.WIDTH_PX, view.bottom() + 1))

    def _follow_scroll(self, area: QRect, scrolled_px: int) -> None:
        self._is_centred = self._is_centred and not scrolled_px
        self.gutter.update()

    def _follow_cursor(self) -> None:
        number = self.textCursor().blockNumber() + 1
        if not self._is_steered and number != self.current_line:
            self._mark_line(number)
            self.line_chosen.emit(number)

    def _choose(self, number: int) -> None:
        self._put_cursor(number)
        self.line_chosen.emit(number)

    def choose_far(self, number: int) -> None:
        self.go_to(number)
        self.line_chosen.emit(number)

    def _put_cursor(self, number: int) -> None:
        self._is_steered = True
        self.setTextCursor(QTextCursor(self.document().findBlockByNumber(number - 1)))
        self._is_steered = False
        self._mark_line(number)

    def _mark_line(self, number: int) -> None:
        self.gutter.current_line = number
        self.gutter.update()
        mark = QTextEdit.ExtraSelection()
        mark.format.setBackground(QColor(self._services.theme.selected))
        mark.format.setProperty(QTextFormat.Property.FullWidthSelection, True)
        mark.cursor = QTextCursor(self.document().findBlockByNumber(max(0, number - 1)))
        self.setExtraSelections([mark] if number else [])

    def _set_spans(self, spans: list[list[Span]]) -> None:
        self._spans = spans
        self._colouring += 1
        self.viewport().update()

    def _colour_visible_lines(self) -> None:
        for line in list(self.visible_lines()):
            block = self.document().findBlockByNumber(line.number - 1)
            if line.number <= len(self._spans) and block.userState() != self._colouring:
                block.setUserState(self._colouring)
                block.layout().setFormats([self._format(span) for span in self._spans[line.number - 1]])
                self.document().markContentsDirty(block.position(), block.length())

    def _format(self, span: Span) -> QTextLayout.FormatRange:
        text_format = QTextCharFormat()
        text_format.setForeground(QColor(getattr(self._services.theme, span.role)))
        result = QTextLayout.FormatRange()
        result.start, result.length, result.format = span.start, span.length, text_format
        return result
