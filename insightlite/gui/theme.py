"""Every colour of the window, by role."""

from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QByteArray, Qt
from PySide6.QtGui import QColor, QGuiApplication, QIcon, QPainter, QPalette, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication

from insightlite.support.folders import resources_dir


@dataclass(frozen=True)
class Theme:
    name: str
    chrome: str  # behind tool bars, titles and headers
    surface: str  # behind data
    stripe: str
    border: str
    text: str
    muted: str
    accent: str
    on_accent: str
    selected: str  # a tint of the accent that text stays readable on
    heat: str
    heat_ramp: tuple[str, ...]  # from none to full
    critical: str
    better: str  # not green, which many cannot tell from the red of worse
    worse: str
    wait: str
    warning_surface: str
    warning_text: str
    keyword: str
    type_name: str
    function: str
    string: str
    number: str
    comment: str

    def colour_of_tone(self, tone: int) -> str:
        return (self.text, self.worse, self.better)[tone]


LIGHT = Theme(
    name="light",
    chrome="#EFF1F4",
    surface="#FFFFFF",
    stripe="#F6F7F9",
    border="#D3D8DF",
    text="#1B2129",
    muted="#5B6573",
    accent="#1763C6",
    on_accent="#FFFFFF",
    selected="#D9E8FC",
    heat="#F0873C",
    heat_ramp=("#FFF4E0", "#FBC879", "#F0873C", "#A8321A"),
    critical="#D1242F",
    better="#08708F",
    worse="#C4202B",
    wait="#C3C9D2",
    warning_surface="#FFF3CF",
    warning_text="#5E4300",
    keyword="#8A2FB0",
    type_name="#0B6E75",
    function="#1750A8",
    string="#1E7032",
    number="#A14A00",
    comment="#667080",
)
DARK = Theme(
    name="dark",
    chrome="#262B33",
    surface="#1A1D23",
    stripe="#1F232A",
    border="#3A414C",
    text="#E3E7ED",
    muted="#9CA6B4",
    accent="#6CAEFF",
    on_accent="#0D1624",
    selected="#233D60",
    heat="#B5561A",
    heat_ramp=("#33291F", "#7A4519", "#D0701F", "#FFC978"),
    critical="#FF4747",
    better="#5CCFE6",
    worse="#FF8585",
    wait="#4B5361",
    warning_surface="#45370F",
    warning_text="#FFE19A",
    keyword="#D7A0F5",
    type_name="#6AD3D0",
    function="#8DBEFF",
    string="#97D68A",
    number="#F5B370",
    comment="#8E99A8",
)

_STYLE_SHEET = """
QMainWindow::separator {{ background: {border}; width: 3px; height: 3px; }}
QMainWindow::separator:hover {{ background: {accent}; }}
QDockWidget {{ titlebar-close-icon: url("{icons}/close.svg"); titlebar-normal-icon: url("{icons}/float.svg"); }}
QDockWidget::close-button, QDockWidget::float-button {{ border: 0; background: transparent; icon-size: 16px; }}
QTabBar::close-button {{ image: url("{icons}/close.svg"); }}
QToolButton::menu-indicator {{ image: none; }}
QProgressBar {{ background: {border}; border: 0; border-radius: 4px; }}
QProgressBar::chunk {{ background: {accent}; border-radius: 4px; }}
QDockWidget::title {{ background: {chrome}; padding: 3px 8px 2px 8px; border-bottom: 1px solid {chrome}; }}
QDockWidget[hasKeyboard="true"]::title {{ background: {selected}; border-bottom-color: {accent}; }}
QToolBar {{ background: {chrome}; border: 0; border-bottom: 1px solid {border}; padding: 1px 4px; spacing: 2px; }}
QMenuBar {{ background: {chrome}; }}
QMenuBar::item:selected {{ background: {selected}; }}
QStatusBar {{ background: {chrome}; border-top: 1px solid {border}; }}
QStatusBar::item {{ border: 0; }}
QLineEdit {{ background: {surface}; border: 1px solid {wait}; border-radius: 3px; padding: 2px; }}
QLineEdit:focus {{ border-color: {accent}; }}
QCheckBox::indicator:unchecked {{ background: {surface}; border: 1px solid {muted}; width: 12px; height: 12px; }}
QHeaderView {{ background: {surface}; }}
QHeaderView::section {{ background: {surface}; color: {muted}; border: 0; border-bottom: 1px solid {border};
    padding: 2px 4px; }}
QHeaderView::section:first {{ padding-left: 8px; }}
QAbstractScrollArea::corner {{ background: {surface}; border: 0; }}
QScrollBar {{ background: {surface}; border: 0; }}
QScrollBar:vertical {{ width: 11px; }}
QScrollBar:horizontal {{ height: 11px; }}
QScrollBar::handle {{ background: {wait}; border-radius: 3px; margin: 2px; }}
QScrollBar::handle:vertical {{ min-height: 24px; }}
QScrollBar::handle:horizontal {{ min-width: 24px; }}
QScrollBar::handle:hover {{ background: {muted}; }}
QScrollBar::add-line, QScrollBar::sub-line {{ width: 0; height: 0; }}
QScrollBar::add-page, QScrollBar::sub-page {{ background: none; }}
QTabBar::tab {{ background: transparent; color: {muted}; padding: 3px 10px; border: 0;
    border-bottom: 2px solid transparent; }}
QToolBar QTabBar::tab {{ padding: 1px 8px; }}
QToolBar QTabBar::tab:selected {{ background: {selected}; }}
QTabBar::tab:selected {{ color: {text}; border-bottom-color: {accent}; }}
QToolTip, #hoverCard {{ background: {chrome}; color: {text}; border: 1px solid {muted}; padding: 4px; }}
#banner {{ background: {warning_surface}; border-bottom: 1px solid {border}; }}
#banner QLabel {{ color: {warning_text}; }}
#problemCard, #noteCard, #fixedCard {{ background: {stripe}; border: 1px solid {border};
    border-left: 4px solid {wait}; }}
#fixedCard {{ border-left-color: {better}; }}
#problemCard {{ border-left-color: {critical}; }}
#problemCard:focus, #noteCard:focus, #fixedCard:focus {{ background: {selected}; }}
#dropZone {{ border: 2px dashed {border}; border-radius: 12px; }}
QPushButton#primary {{ background: {accent}; color: {on_accent}; border: 0; border-radius: 4px; padding: 6px 16px; }}
QPushButton#primary:focus {{ text-decoration: underline; }}
QPushButton#secondary {{ background: {chrome}; border: 1px solid {border}; border-radius: 4px; padding: 5px 16px; }}
QPushButton#secondary:hover, QPushButton#secondary:focus {{ border-color: {accent}; }}
"""


def theme_named(name: str) -> Theme:
    """Any name but "light" and "dark" follows the system."""
    if name in (LIGHT.name, DARK.name):
        return LIGHT if name == LIGHT.name else DARK
    return DARK if QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark else LIGHT


def apply_theme(theme: Theme) -> None:
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    role = QPalette.ColorRole
    palette = QPalette(QColor(theme.chrome), QColor(theme.chrome))
    for colour, roles in (
        (theme.surface, (role.Base,)),
        (theme.stripe, (role.AlternateBase,)),
        (theme.chrome, (role.ToolTipBase,)),
        (theme.text, (role.WindowText, role.Text, role.ButtonText, role.ToolTipText, role.HighlightedText)),
        (theme.muted, (role.PlaceholderText,)),
        (theme.selected, (role.Highlight,)),
        (theme.accent, (role.Link, role.LinkVisited)),
        (theme.border, (role.Mid,)),
    ):
        for one in roles:
            palette.setColor(one, QColor(colour))
    for one in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, one, faded(theme.text, 0.4))
    sheet = _STYLE_SHEET.format(**vars(theme), icons=(resources_dir() / "icons").as_posix())
    if application.styleSheet() != sheet:
        # Widgets under a style sheet keep the palette that they were polished with.
        application.setStyleSheet("")
        application.setPalette(palette)
        application.setStyleSheet(sheet)


@lru_cache(maxsize=1024)
def faded(colour: str, opacity: float) -> QColor:
    """The result is shared: do not change it."""
    result = QColor(colour)
    result.setAlphaF(opacity)
    return result


def heat_colours(theme: Theme, fractions: NDArray[np.float64]) -> NDArray[np.uint32]:
    """As 0xFFRRGGBB. NaN gets a neutral colour, apart from that of 0."""
    stops = np.array([QColor(colour).getRgb() for colour in theme.heat_ramp])
    at = np.linspace(0, 1, len(stops))
    red, green, blue = (
        np.interp(np.nan_to_num(fractions), at, stops[:, i]).round().astype(np.uint32) for i in range(3)
    )
    colours = np.uint32(0xFF000000) | red << 16 | green << 8 | blue
    return np.where(np.isnan(fractions), QColor(theme.chrome).rgb(), colours).astype(np.uint32)


@cache
def text_colour_on(fill: str) -> str:
    colour = QColor(fill)
    red, green, blue = (part**2.2 for part in (colour.redF(), colour.greenF(), colour.blueF()))
    return "#000000" if 0.2126 * red + 0.7152 * green + 0.0722 * blue > 0.18 else "#FFFFFF"


def run_icon(kind: str, theme: Theme) -> QIcon:
    return icon({"simulator": "run", "board": "board", "application": "launches"}.get(kind, "file"), theme.accent)


@cache
def icon(name: str, colour: str = "") -> QIcon:
    drawing = (resources_dir() / "icons" / f"{name}.svg").read_text().replace("currentColor", colour)
    renderer, result = QSvgRenderer(QByteArray(drawing.encode())), QIcon()
    for size in (16, 32, 64, 128):
        pixmap = QPixmap(size, size)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            renderer.render(painter)
        result.addPixmap(pixmap)
    return result
