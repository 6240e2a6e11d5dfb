"""Qt's side of the language: its own dialogs, and a font that can show it."""

from PySide6.QtCore import QLibraryInfo, QTranslator
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QApplication

from insightlite.support.i18n import language

# In English, because nothing else could be read.
NO_FONT = (
    "No Chinese font is installed, so Chinese shows as boxes. On Debian or Ubuntu: sudo apt install fonts-noto-cjk"
)


def translate_qt(app: QApplication) -> None:
    for earlier in app.findChildren(QTranslator):
        app.removeTranslator(earlier)
        earlier.deleteLater()
    translator = QTranslator(app)
    if translator.load(f"qtbase_{language()}", QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)):
        app.installTranslator(translator)


def lacks_font() -> bool:
    return language() == "zh_CN" and not QFontDatabase.families(QFontDatabase.WritingSystem.SimplifiedChinese)
