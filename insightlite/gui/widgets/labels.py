"""Labels in which a profile's text stays text."""

import html

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QFont, QFontDatabase, QPainter, QPaintEvent, QPalette
from PySide6.QtWidgets import QFrame, QLabel, QLineEdit, QScrollArea, QSizePolicy, QStyle, QToolButton, QWidget

_MOST_LETTERS = 2000


def bounded(text: str) -> str:
    """Laying a text out can take the square of its length, and a name in a profile can have megabytes."""
    return text if len(text) <= _MOST_LETTERS else f"{text[: _MOST_LETTERS // 2]}…{text[-_MOST_LETTERS // 2 :]}"


def tooltip(text: str) -> str:
    """Qt guesses whether a tooltip is markup, so it is told."""
    return f"<qt>{html.escape(bounded(text)).replace(chr(10), '<br>')}</qt>" if text else ""


def menu_text(text: str) -> str:
    return bounded(text).replace("&", "&&")


def resized(font: QFont, factor: float, bold: bool = False) -> QFont:
    result = QFont(font)
    result.setPointSizeF(max(font.pointSizeF(), 1) * factor)
    result.setBold(bold)
    return result


def fixed_font(beside: QFont) -> QFont:
    font = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
    font.setPointSizeF(beside.pointSizeF())
    return font


def plain_label(text: str = "", muted: bool = False, wrap: bool = False) -> QLabel:
    label = QLabel()
    label.setTextFormat(Qt.TextFormat.PlainText)
    label.setText(bounded(text))
    label.setWordWrap(wrap)
    if muted:
        label.setForegroundRole(QPalette.ColorRole.PlaceholderText)
    return label


def heading(text: str) -> QLabel:
    label = plain_label(text)
    label.setFont(resized(label.font(), 1, bold=True))
    return label


def scrolled(body: QWidget) -> QScrollArea:
    """So that it never forces the window to grow."""
    area = QScrollArea(widgetResizable=True)
    area.setFrameShape(QFrame.Shape.NoFrame)
    area.setBackgroundRole(QPalette.ColorRole.Base)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(body)
    body.setBackgroundRole(QPalette.ColorRole.Base)
    return area


def tool_button(text: str, tip: str, checkable: bool = False) -> QToolButton:
    button = QToolButton(autoRaise=True)
    button.setText(text)
    button.setCheckable(checkable)
    button.setToolTip(tooltip(tip))
    button.setAccessibleName(tip)
    return button


def filter_field(purpose: str) -> QLineEdit:
    field = QLineEdit(placeholderText=purpose, clearButtonEnabled=True)
    field.setAccessibleName(purpose)
    return field


def empty_notice() -> QLabel:
    """Stands where data would, to say why there is none."""
    label = plain_label(muted=True, wrap=True)
    label.setAlignment(Qt.AlignmentFlag.AlignCenter)
    label.setMargin(16)
    label.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
    return label


class ElidedLabel(QLabel):
    """One line that takes the room it is given, and has its whole text as a tooltip."""

    def __init__(self, muted: bool = True, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.elide_mode = Qt.TextElideMode.ElideRight
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.set_muted(muted)

    def set_muted(self, muted: bool) -> None:
        self.setForegroundRole(QPalette.ColorRole.PlaceholderText if muted else QPalette.ColorRole.Text)

    def setText(self, text: str) -> None:
        super().setText(bounded(text))
        self.setToolTip(tooltip(text))

    def minimumSizeHint(self) -> QSize:
        return QSize(0, self.fontMetrics().height()).grownBy(self.contentsMargins())

    def sizeHint(self) -> QSize:
        return self.minimumSizeHint()

    def paintEvent(self, event: QPaintEvent) -> None:
        area = self.contentsRect()
        with QPainter(self) as painter:
            painter.setPen(self.palette().color(self.foregroundRole()))
            metrics = self.fontMetrics()
            text = metrics.elidedText(self.text(), self.elide_mode, area.width())
            # On the font's own baseline. A Chinese comma would lower the line, and cut underscores off.
            box = QStyle.alignedRect(
                self.layoutDirection(), self.alignment(), QSize(metrics.horizontalAdvance(text), metrics.height()), area
            )
            painter.drawText(box.left(), box.top() + metrics.ascent(), text)
