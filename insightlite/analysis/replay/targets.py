"""The instructions that an edit is about."""

import re
import unicodedata
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from insightlite.analysis.dependencies.program import Program
from insightlite.analysis.whose_code.attribution import Attribution
from insightlite.model.code import Frame, normal_path
from insightlite.support.errors import InputError
from insightlite.support.i18n import _, listed

NO_SUCH_TARGET = "no-such-target"
_ADDRESS = re.compile(r"0x[0-9a-f]+", re.IGNORECASE)


@dataclass(frozen=True)
class Target:
    """The instructions at some sites or on some user lines, or with neither, all; of one pipe, or of any."""

    label: str
    sites: frozenset[int] = frozenset()
    lines: frozenset[int] = frozenset()
    pipe: str | None = None


def at_sites(sites: Collection[int], label: str = "") -> Target:
    return Target(label, frozenset(sites))


def line_with_its_calls(attribution: Attribution, frame: Frame) -> Target:
    sites = np.flatnonzero(attribution.sites_under(frame)).tolist()
    # A real call starts a new stack, so its instructions have only the line that is inferred for them.
    lines = {attribution.frame_ids[frame], *attribution.stated_line[sites].tolist()}
    outside = attribution.stated_line[~attribution.sites_under(frame)].tolist()
    return Target(frame.short, frozenset(sites), frozenset(lines.difference(outside, [-1])))


def parse_target(text: str, program: Program, attribution: Attribution) -> Target:
    """FILE:LINE, where the end of the path is enough; 0xADDRESS; or a pipe."""
    text = unicodedata.normalize("NFKC", text).strip()
    if _ADDRESS.fullmatch(text):
        sites = np.flatnonzero(program.timeline.sites.address == min(int(text, 16), 2**63 - 1)).tolist()
        if not sites:
            raise InputError(_("No instruction ran at {address}.").format(address=text), NO_SUCH_TARGET)
        return at_sites(sites, text.lower())
    file, _colon, line = text.rpartition(":")
    if file and line.strip().isdecimal():
        return line_with_its_calls(attribution, _frame_named(file.strip(), int(line), attribution))
    lanes = [
        (lane.name, program.queue_of(index)) for index, lane in enumerate(program.timeline.lanes) if lane.instructions
    ]
    pipes = {name.upper(): pipe for name, pipe in lanes if pipe} | {pipe.upper(): pipe for _name, pipe in lanes if pipe}
    if text.upper() not in pipes:
        message = _("{target} is no FILE:LINE, no 0xADDRESS, and none of this run's pipes: {pipes}.")
        raise InputError(message.format(target=text, pipes=listed(dict.fromkeys(pipes.values()))), NO_SUCH_TARGET)
    return Target(pipes[text.upper()], pipe=pipes[text.upper()])


def _frame_named(name: str, line: int, attribution: Attribution) -> Frame:
    if not attribution.frames:
        raise InputError(_("This trace has no source lines. Name an address or a pipe."), NO_SUCH_TARGET)
    paths = {frame.file: "/" + normal_path(frame.file) for frame in attribution.frames}
    ending = "/" + normal_path(name).lstrip("/")
    files = [file for file, path in paths.items() if path.endswith(ending)]
    files = files or [file for file, path in paths.items() if path.lower().endswith(ending.lower())]
    if not files:
        message = _("No instruction came from a file called {file}. Your files are: {files}.")
        raise InputError(message.format(file=name, files=listed(sorted(attribution.user_files))), NO_SUCH_TARGET)
    found = [Frame(file, line) for file in files if line and Frame(file, line) in attribution.frame_ids]
    found = [frame for frame in found if frame.file in attribution.user_files] or found
    if not found:
        raise InputError(_("No instruction came from {file}:{line}.").format(file=name, line=line), NO_SUCH_TARGET)
    if len(found) > 1:
        message = _("{file} fits several files. Give more of its path: {files}.")
        raise InputError(message.format(file=name, files=listed(frame.file for frame in found)), NO_SUCH_TARGET)
    return found[0]
