"""Finding instructions by name, operand, address or source line."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from insightlite.analysis.timeline.highlight import Highlight, Mask, highlight_where
from insightlite.analysis.whose_code.attribution import Attribution
from insightlite.model.code import Code
from insightlite.model.timeline import NO_ADDRESS, Operands, Track
from insightlite.support.errors import InputError, never_cancel
from insightlite.support.i18n import _

_PIECE_BYTES = 1 << 16  # a regular expression holds the GIL
_NEWLINE, _QUOTE = b'\n"'


class Where(Enum):
    NAME = auto()
    OPERAND = auto()
    ADDRESS = auto()
    LINE = auto()  # its file and number, or its text


class Query(NamedTuple):
    text: str
    where: Where = Where.NAME
    matches_case: bool = False
    is_whole_word: bool = False
    is_regex: bool = False

    def pattern(self) -> re.Pattern[str]:
        source = self.text if self.is_regex else re.escape(self.text)
        try:
            flags = re.MULTILINE | (0 if self.matches_case else re.IGNORECASE)
            return re.compile(rf"(?<!\w)(?:{source})(?!\w)" if self.is_whole_word else source, flags)
        except (re.error, RecursionError, OverflowError) as error:
            raise InputError(
                _("Not a regular expression: {cause}").format(cause=getattr(error, "msg", error))
            ) from None


@dataclass(frozen=True, eq=False)
class Hits:
    rows: NDArray[np.intp]  # by start
    highlight: Highlight
    where: Where


def search(attribution: Attribution, code: Code, query: Query, checkpoint: Callable[[], None] = never_cancel) -> Hits:
    timeline, pattern = attribution.timeline, query.pattern()
    if query.where is Where.OPERAND:
        offsets = _matching_operands(timeline.operands, pattern, checkpoint)

        def mask_of(track: Track) -> Mask:
            own = timeline.columns.operand[track.first_row : track.first_row + len(track)]
            return np.equal(offsets.take(offsets.searchsorted(own), mode="clip"), own)

    else:
        is_hit = _matching_sites(attribution, code, query.where, pattern)

        def mask_of(track: Track) -> Mask:
            return is_hit.take(track.site)

    highlight = highlight_where(timeline, f"“{query.text}”", mask_of, checkpoint)
    rows = highlight.rows()
    return Hits(rows[np.argsort(timeline.columns.start_ps[rows], kind="stable")], highlight, query.where)


def search_somewhere(attribution: Attribution, code: Code, query: Query, checkpoint: Callable[[], None]) -> Hits:
    """If the chosen field has no hit, the first other that has one. Operands take longest, so they come last."""
    asked = search(attribution, code, query, checkpoint)
    others = (where for where in (Where.NAME, Where.LINE, Where.ADDRESS, Where.OPERAND) if where is not query.where)
    found = (search(attribution, code, query._replace(where=where), checkpoint) for where in others)
    return asked if len(asked.rows) else next((hits for hits in found if len(hits.rows)), asked)


def _matching_sites(attribution: Attribution, code: Code, where: Where, pattern: re.Pattern[str]) -> Mask:
    sites = attribution.timeline.sites
    if where is Where.NAME:
        return np.array([bool(pattern.search(name)) for name in sites.names], np.bool_).take(sites.name)
    if where is Where.ADDRESS:
        return np.array([a != NO_ADDRESS and bool(pattern.search(hex(a))) for a in sites.address.tolist()], np.bool_)
    is_hit = np.array(
        [bool(pattern.search(f"{frame.short}\n{code.line(frame)}")) for frame in attribution.frames], np.bool_
    )
    return np.isin(sites.stack, attribution.member_stack[is_hit[attribution.member_frame]])


def _matching_operands(
    operands: Operands, pattern: re.Pattern[str], checkpoint: Callable[[], None]
) -> NDArray[np.int64]:
    """Their offsets in order, after one that no event has. The texts are searched as the lines of one long text."""
    found = [np.array([-1], np.int64)]
    for part, base in zip(operands.parts, operands.part_offsets, strict=True):
        ends = np.flatnonzero(part == 0)
        starts, lines = np.append(0, ends[:-1] + 1), part.copy()
        for at in (starts, ends - 1):
            lines[at[lines[at] == _QUOTE]] = _NEWLINE
        lines[ends] = _NEWLINE
        cuts = np.unique(starts[starts.searchsorted(np.arange(0, len(part), _PIECE_BYTES), side="right") - 1]).tolist()
        text = lines.tobytes().decode("latin-1")  # one character a byte, so offsets carry over
        for first, last in zip(cuts, [*cuts[1:], len(text)], strict=False):
            checkpoint()
            places = [
                match.start() for match in pattern.finditer(text, first, last) if match[0] and "\n" not in match[0]
            ]
            found.append(base + np.unique(starts[starts.searchsorted(places, side="right") - 1]))
    return np.concatenate(found)
