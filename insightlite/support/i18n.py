"""The one gettext catalogue. It needs no Qt, so the window, the terminal and reports share it."""

import contextlib
import ctypes
import gettext
import os
import subprocess
import sys
from collections.abc import Iterable, Iterator
from contextvars import ContextVar
from functools import cache

from insightlite.support.folders import resources_dir

LANGUAGES = {"en": "English", "zh_CN": "简体中文"}
SYSTEM = "system"

_WINDOWS_CHINESE = 0x04
_language: str | None = None
_is_for_scripts = ContextVar("is_for_scripts", default=False)


class _Translated(str):
    """It remembers its English, for the titles of CSV columns, which scripts rely on."""

    english: str


def use_language(choice: str) -> None:
    """Anything but the name of a language follows the system."""
    global _language
    _language = choice if choice in LANGUAGES else _system_language()


def language() -> str:
    if _language is None:
        use_language(SYSTEM)
    return "en" if _is_for_scripts.get() else _language or "en"


@contextlib.contextmanager
def english_for_scripts() -> Iterator[None]:
    """For texts that are a row's only identity. Other threads keep their language."""
    token = _is_for_scripts.set(True)
    try:
        yield
    finally:
        _is_for_scripts.reset(token)


def _system_language() -> str:
    named = next(filter(None, map(os.environ.get, ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"))), "")
    if not named and sys.platform == "win32":
        named = "zh" if ctypes.windll.kernel32.GetUserDefaultUILanguage() & 0x3FF == _WINDOWS_CHINESE else ""
    if not named and sys.platform == "darwin":  # a program started from Finder has no LANG
        with contextlib.suppress(OSError):
            named = subprocess.run(
                ["defaults", "read", "-g", "AppleLanguages"], capture_output=True, text=True
            ).stdout.lstrip('( \n"')
    return "zh_CN" if named.lower().startswith("zh") else "en"


@cache
def _catalogue(language: str) -> gettext.NullTranslations:
    return gettext.translation("insightlite", resources_dir() / "locale", [language], fallback=True)


def _(message: str) -> str:
    if (text := _catalogue(language()).gettext(message)) is message:
        return message
    translated = _Translated(text)
    translated.english = message
    return translated


def ngettext(singular: str, plural: str, count: int) -> str:
    return _catalogue(language()).ngettext(singular, plural, count)


def pgettext(context: str, message: str) -> str:
    """For an English word that has two translations."""
    return _catalogue(language()).pgettext(context, message)


def listed(items: Iterable[str]) -> str:
    return _(", ").join(items)


def sentences(*parts: str) -> str:
    """A Chinese stop has its own space."""
    return " ".join(filter(None, parts)).replace("。 ", "。")


def titled(title: str, text: str) -> str:
    return _("{name}: {value}").format(name=title, value=text)


def N_(message: str) -> str:
    """Marks a text for extraction where it is defined; `_` translates it where it is shown."""
    return message


def in_english(text: str) -> str:
    return text.english if isinstance(text, _Translated) else text


def in_every_language(message: str) -> dict[str, str]:
    return {name: _catalogue(name).gettext(message) for name in LANGUAGES}
