"""The command line's grammar."""

import argparse
import contextlib
import difflib
import math
import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

from insightlite import __version__
from insightlite.cli.edit_options import add_edits
from insightlite.cli.language import add_language
from insightlite.model.tensor_types import SHORT_NAMES, TENSOR_TYPES
from insightlite.support.errors import EXIT_BAD_INPUT
from insightlite.support.i18n import _
from insightlite.support.native import scanner_module
from insightlite.tables.names import COMPARISON_TABLE_NAMES, TABLE_NAMES

_VIEWS = (
    *("window", "timeline", "summary", "source", "findings", "hotspots", "details", "launches", "models", "whatif"),
    *("cores", "flame", "program", "loop", "history"),
)
_PAGES = ("blocks", "memory", "roofline", "counters", "cache", "stalls")
_MIN_SIZE, _MAX_SIZE = (320, 200), (7680, 4320)


class UsageError(SystemExit):
    def __init__(self, message: str) -> None:
        super().__init__(EXIT_BAD_INPUT)
        self.message = message


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        with contextlib.suppress(SystemExit):
            super().error(message)
        raise UsageError(message)


def parse_arguments(argv: Sequence[str]) -> argparse.Namespace:
    parser = _Parser(
        prog="insightlite",
        usage="insightlite [PATH ...] | insightlite COMMAND ...",
        description=_("Find out why an NPU kernel is slow. With paths and no command, opens the window."),
        epilog=_("Exit status: 0 done, 1 a requested check failed, 2 bad input or usage."),
    )
    parser_name = _("compiled scanner") if scanner_module() else _("Python parser")
    parser.add_argument(
        "--version", action="version", version=f"insightlite {__version__} ({parser_name})", help=_("print the version")
    )
    add_language(parser)
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", prog="insightlite")

    def command(name: str, handler: str, text: str) -> argparse.ArgumentParser:
        added = commands.add_parser(name, help=text, description=text, allow_abbrev=False)
        added.set_defaults(handler=handler)
        add_language(added)
        return added

    window = command("open", "window_commands.open_window", _("open the window (the default)"))
    window.add_argument("paths", nargs="*", type=Path, metavar="PATH")
    window.add_argument("--from-desktop", action="store_true", help=argparse.SUPPRESS)
    _add_baseline(window)
    _add_loading(window)
    _add_loading(command("demo", "window_commands.demo", _("open the window on a sample")))
    _add_summary(command("summary", "text_commands.summary", _("print the pipe ratios")))
    _add_profile(command("lines", "text_commands.lines", _("print your source lines, hottest first")))
    _add_details(command("details", "text_commands.details", _("print the hardware counters of an on-board run")))
    _add_run(command("diagnose", "text_commands.diagnose", _("say why the kernel is slow, and what to change")))
    _add_what_if(command("whatif", "text_commands.what_if", _("predict an edit; with none, what each line can gain")))
    _add_path(command("runs", "text_commands.runs", _("list the runs under a path")))
    _add_compare(command("compare", "sharing_commands.compare", _("say what changed between runs")))
    _add_history(command("history", "history_commands.history", _("list the runs of each kernel, oldest first")))
    _add_watch(command("watch", "history_commands.watch", _("say of each new run in a folder whether it helped")))
    _add_report(command("report", "sharing_commands.report", _("write one self-contained HTML page")))
    _add_export(
        command("export", "sharing_commands.export", _("write a table as CSV or JSON, or a trace for Perfetto"))
    )
    _add_verify(command("verify", "text_commands.verify", _("compare two folders of output tensors byte for byte")))
    _add_screenshot(
        command("screenshot", "window_commands.screenshot", _("save a picture of the window; needs no display"))
    )

    command("samples", "setup_commands.samples", _("unpack the bundled samples, and print their folder"))
    desktop = command("desktop", "setup_commands.desktop", _("add the program to your desktop's menus, or remove it"))
    desktop.add_argument(
        "change",
        choices=("install", "uninstall"),
        help=_("install adds a launcher and Open With for you alone; uninstall removes them"),
    )

    is_explicit = bool(argv) and argv[0] in (*commands.choices, "-h", "--help", "--version")
    is_stray_word = not is_explicit and bool(argv) and argv[0].isalpha() and not os.path.lexists(argv[0])
    if is_stray_word and (meant := difflib.get_close_matches(argv[0], commands.choices, 1, 0.75)):
        parser.error(
            _("{word} is no command and no path. Did you mean {command}?").format(word=argv[0], command=meant[0])
        )
    arguments = parser.parse_args(argv if is_explicit else ["open", *argv])
    if getattr(arguments, "brief", False):
        arguments.json = True
    return arguments


def _add_json(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help=_("print one JSON object"))
    parser.add_argument("--brief", action="store_true", help=_("print it in under 8 kB, and count what is left out"))


def _add_path(parser: argparse.ArgumentParser, has_json: bool = True) -> None:
    parser.add_argument("path", type=Path, metavar="PATH", help=_("a file, or a folder at, above or inside a run"))
    if has_json:
        _add_json(parser)


def _add_loading(parser: argparse.ArgumentParser, has_clock: bool = True) -> None:
    if has_clock:
        text = _("use this clock; a file that counts ticks needs one")
        parser.add_argument("--clock-mhz", type=_megahertz, metavar="MHZ", help=text)
    parser.add_argument("--no-cache", action="store_true", help=_("neither read nor write the column cache"))
    for option, text in (
        ("--library", _("files whose path contains this are library code; * stands for any text; repeatable")),
        ("--mine", _("files whose path contains this are your code; likewise")),
    ):
        parser.add_argument(option, action="append", default=[], metavar="PATTERN", help=text)


def _add_run(parser: argparse.ArgumentParser, has_json: bool = True) -> None:
    _add_path(parser, has_json)
    parser.add_argument("--run", type=Path, help=_("which run, as `insightlite runs` lists it (default: the newest)"))
    _add_loading(parser)


def _add_block(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--block", type=int, metavar="N", help=_("memory paths and tables of one block, not of all"))


def _add_details(parser: argparse.ArgumentParser) -> None:
    _add_run(parser)
    _add_block(parser)
    parser.add_argument("--tables", action="store_true", help=_("print every table of counters too"))


def _add_profile(parser: argparse.ArgumentParser, has_json: bool = True) -> None:
    _add_run(parser, has_json)
    selection = parser.add_argument_group(_("selection"))
    selection.add_argument("--core", action="append", default=[], help=_("such as core0.veccore0; repeatable"))
    selection.add_argument("--pipe", action="append", default=[], help=_("such as SCALAR; repeatable"))
    selection.add_argument("--from-us", type=_finite, metavar="US", help=_("start, in the file's own time"))
    selection.add_argument("--to-us", type=_finite, metavar="US", help=_("end, in the file's own time"))


def _add_what_if(parser: argparse.ArgumentParser) -> None:
    _add_run(parser)
    add_edits(parser)


def _add_baseline(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--baseline", type=Path, metavar="BEFORE", help=_("compare with this earlier run"))


def _add_output(parser: argparse.ArgumentParser, text: str) -> None:
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="FILE", help=text)


def _add_compare(parser: argparse.ArgumentParser) -> None:
    text = _("BEFORE and AFTER; or a series: more runs, or one folder of them")
    parser.add_argument("paths", nargs="+", type=Path, metavar="PATH", help=text)
    text = _("exit with 1 if the last run is more than this much slower than the one before it")
    parser.add_argument("--fail-slower", type=_percentage, metavar="PERCENT", help=text)
    parser.add_argument("--kernel", metavar="NAME", help=_("judge this kernel alone; * stands for any text"))
    parser.add_argument("--all", action="store_true", help=_("print every row, not only the largest changes"))
    _add_json(parser)
    _add_loading(parser)


def _add_rounds(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("path", type=Path, metavar="PATH", help=_("the folder that the collector writes its runs into"))
    parser.add_argument("--kernel", metavar="NAME", help=_("only this kernel; * stands for any text"))
    _add_json(parser)
    _add_loading(parser, has_clock=False)


def _add_history(parser: argparse.ArgumentParser) -> None:
    _add_rounds(parser)
    parser.add_argument("--name", metavar="TEXT", help=_("give the newest run this name"))
    parser.add_argument("--note", metavar="TEXT", help=_("give the newest run this note"))
    parser.add_argument("--run", type=Path, help=_("name another run: its path, or its number as @12"))


def _add_watch(parser: argparse.ArgumentParser) -> None:
    _add_rounds(parser)
    parser.add_argument("--count", type=_count, metavar="N", help=_("stop after this many runs"))


def _add_verify(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("expected", type=Path, metavar="EXPECTED", help=_("a folder of outputs, or one file"))
    parser.add_argument("actual", type=Path, metavar="ACTUAL", help=_("what is checked against it"))
    parser.add_argument(
        "--list", type=Path, metavar="FILE", help=_("compare only the subfolders that it names, one a line")
    )
    text = _("also give the element's index, the largest error and the cosine similarity")
    parser.add_argument("--dtype", type=lambda name: SHORT_NAMES.get(name, name), choices=TENSOR_TYPES, help=text)
    _add_json(parser)


def _add_summary(parser: argparse.ArgumentParser) -> None:
    _add_profile(parser)
    _add_grouping(parser)


def _add_grouping(parser: argparse.ArgumentParser) -> None:
    text = _("group launches by name, by type of operator, or by name and shape")
    parser.add_argument("--by", choices=("name", "type", "shape"), default="name", help=text)


def _add_report(parser: argparse.ArgumentParser) -> None:
    _add_run(parser, has_json=False)
    _add_output(parser, _("an .html file"))
    parser.add_argument("--comment", default="", metavar="TEXT", help=_("your own words, at the top of the page"))
    _add_baseline(parser)


def _add_export(parser: argparse.ArgumentParser) -> None:
    _add_profile(parser, has_json=False)
    _add_output(parser, _("a file, or - for standard output"))
    _add_baseline(parser)
    names = tuple(dict.fromkeys((*TABLE_NAMES, *COMPARISON_TABLE_NAMES)))
    parser.add_argument("--table", choices=names, help=_("default: events, or else pipes or launches"))
    _add_grouping(parser)
    parser.add_argument("--format", choices=("csv", "json", "perfetto"), help=_("default: by the file's name"))


def _add_screenshot(parser: argparse.ArgumentParser) -> None:
    _add_profile(parser)
    _add_output(parser, _("a .png file, or .svg for the timeline"))
    _add_baseline(parser)
    parser.add_argument("--view", choices=_VIEWS, default="window", help=_("one pane alone; default: the window"))
    parser.add_argument("--page", choices=_PAGES, help=_("of the details"))
    _add_block(parser)
    parser.add_argument("--size", type=_size, metavar="WxH", help=_("of the picture at scale 1, such as 1920x1080"))
    parser.add_argument("--scale", type=int, choices=(1, 2, 3, 4), default=1, help=_("pixels per point"))
    parser.add_argument("--theme", choices=("light", "dark"), default="light", help=_("default: light"))
    add_edits(parser)


def _finite(text: str) -> float:
    try:
        if math.isfinite(value := float(text)) and abs(value) < 1e18:
            return value
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(_("{text!r} is not a usable number").format(text=text))


def _count(text: str) -> int:
    if not re.fullmatch(r"[1-9][0-9]{0,8}", text):
        raise argparse.ArgumentTypeError(_("{text!r} is not a usable number").format(text=text))
    return int(text)


def _percentage(text: str) -> float:
    if (value := _finite(text.removesuffix("%"))) < 0:
        raise argparse.ArgumentTypeError(_("must not be negative"))
    return value


def _megahertz(text: str) -> float:
    if not 1 <= (value := _finite(text)) <= 100_000:
        raise argparse.ArgumentTypeError(_("must be between 1 and 100000"))
    return value


def _size(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"(\d{1,5})[xX×](\d{1,5})", text)
    size = (int(match[1]), int(match[2])) if match else (0, 0)
    if not all(low <= value <= high for low, value, high in zip(_MIN_SIZE, size, _MAX_SIZE, strict=True)):
        message = _("expected WIDTHxHEIGHT, from {}x{} to {}x{}").format(*_MIN_SIZE, *_MAX_SIZE)
        raise argparse.ArgumentTypeError(message)
    return size
