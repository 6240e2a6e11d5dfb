"""The options that name the edits of a prediction."""

import argparse
import math
import unicodedata
from functools import partial
from typing import NamedTuple

from insightlite.support.i18n import _


class EditOption(NamedTuple):
    """As typed. What a target means is known only once the profile is read."""

    name: str
    target: str = ""
    factor: float | None = None


def add_edits(parser: argparse.ArgumentParser) -> None:
    text = _(
        "They repeat and combine. A TARGET is FILE:LINE (the end of the path is enough), 0xADDRESS, a pipe, or a task."
    )
    edits = parser.add_argument_group(_("edits"), text)
    parser.set_defaults(edits=[])
    text = _("it runs this many times as fast")
    edits.add_argument("--faster", dest="edits", action="append", type=_faster, metavar="TARGET=FACTOR", help=text)
    for name, metavar, text in (
        ("remove", "TARGET", _("it takes no time; its flags and barriers stay")),
        ("drop-barrier", "TARGET", _("its barriers go; pipes that share a buffer keep their order")),
        ("merge-copies", "TARGET", _("each run of its copies becomes one")),
        ("fix", "RULE", _("the fix of a finding, by the rule that `diagnose` names")),
    ):
        edits.add_argument(
            f"--{name}", dest="edits", action="append", type=partial(EditOption, name), metavar=metavar, help=text
        )
    for name, text in (
        ("double-buffer", _("each queue has one more buffer")),
        ("balance", _("the cores have equal numbers of tiles")),
    ):
        edits.add_argument(f"--{name}", dest="edits", action="append_const", const=EditOption(name), help=text)


def _faster(text: str) -> EditOption:
    target, _equals, typed = unicodedata.normalize("NFKC", text).rpartition("=")
    try:
        factor = float(typed.strip().rstrip("xX×"))
    except ValueError:
        factor = math.nan
    if not target.strip() or math.isnan(factor):
        raise argparse.ArgumentTypeError(_("expected TARGET=FACTOR, such as kernel.cpp:37=2 or MTE2=1.5"))
    return EditOption("faster", target.strip(), factor)
