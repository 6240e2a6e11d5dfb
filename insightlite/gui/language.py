"""Qt's side of the language: its own dialogs, and a font that can show it."""

import sys

from PySide6.QtCore import QLibraryInfo, QTranslator
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QApplication

from insightlite.support.i18n import language

# In English, because nothing else could be read.
NO_FONT = "No Chinese font is installed, so Chinese shows as boxes." + {
    "linux": " On Debian or Ubuntu: sudo apt install fonts-noto-cjk",
    "win32": " Add Chinese (Simplified) under Language in the settings of Windows.",
}.get(sys.platform, "")
_CHINESE_FONTS = ("Microsoft YaHei UI", "PingFang SC", "Noto Sans CJK SC", "Source Han Sans SC")


def translate_qt(app: QApplication) -> None:
    for earlier in app.findChildren(QTranslator):
        app.removeTranslator(earlier)
        earlier.deleteLater()
    translator = QTranslator(app)
    font = app.font()
    # With another language as the system's, Qt would fall back on Japanese shapes of the characters.
    font.setFamilies([font.family(), *(_CHINESE_FONTS if language() == "zh_CN" else ())])
    app.setFont(font)
    if translator.load(f"qtbase_{language()}", QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)):
        app.installTranslator(translator)


def lacks_font() -> bool:
    return language() == "zh_CN" and not QFontDatabase.families(QFontDatabase.WritingSystem.SimplifiedChinese)
