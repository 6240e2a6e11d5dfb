"""The one gettext catalogue. It needs no Qt, so the window and the terminal share it."""

import gettext

from insightlite.support.folders import resources_dir

_catalogue = gettext.translation("insightlite", resources_dir() / "locale", fallback=True)


def _(message: str) -> str:
    return _catalogue.gettext(message)


def ngettext(singular: str, plural: str, count: int) -> str:
    return _catalogue.ngettext(singular, plural, count)


def N_(message: str) -> str:
    """Marks a text for extraction where it is defined; `_` translates it where it is shown."""
    return message
