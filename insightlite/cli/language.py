"""Choosing the language before anything is said, argparse's own words included."""

import argparse
import re
from collections.abc import Sequence

from insightlite.support.i18n import LANGUAGES, N_, _, use_language
from insightlite.support.settings import SettingsFile

# So that they reach the catalogue.
_ARGPARSE_WORDS = (
    N_("usage: "),
    N_("options"),
    N_("positional arguments"),
    N_("show this help message and exit"),
    N_("%(prog)s: error: %(message)s\n"),
    N_("argument %(argument_name)s: %(message)s"),
    N_("the following arguments are required: %s"),
    N_("unrecognized arguments: %s"),
    N_("expected one argument"),
    N_("invalid choice: %(value)r (choose from %(choices)s)"),
    N_("invalid %(type)s value: %(value)r"),
)


def add_language(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--language",
        type=_known_as,
        choices=LANGUAGES,
        help=_("of all text; default: as in the settings, or the system's"),
    )


def _known_as(name: str) -> str:
    """`zh`, `zh-CN` and `en_US.UTF-8` are understood too."""
    return next((known for known in LANGUAGES if known[:2] == re.split("[-_.]", name.lower())[0]), name)


def take_language(argv: Sequence[str]) -> list[str]:
    """The option may stand anywhere. Returns the other arguments."""
    vars(argparse)["_"] = _  # it has no other hook
    use_language(SettingsFile.of_user().read().language)
    parser = argparse.ArgumentParser(prog="insightlite", add_help=False, allow_abbrev=False)
    add_language(parser)
    chosen, rest = parser.parse_known_args(argv)
    if chosen.language:
        use_language(chosen.language)
    return rest
