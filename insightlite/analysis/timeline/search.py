"""Finding instructions by name, operand, address or source line."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import regex
from numpy.typing import NDArray

from insightlite.analysis.timeline.highlight import Highlight, Mask, highlight_where
from insightlite.analysis.whose_code.attribution import Attribution
from insightlite.model.code import Code
from insightlite.model.timeline import NO_ADDRESS, Operands, Track, operand_text
from insightlite.support.errors import InputError, never_cancel
from insightlite.support.i18n import _

_OPERANDS_AT_ONCE = 4096
_LONGEST_MATCH_S = 1  # on one text; a search cannot be cancelled for so long
_MOST_UNROLLED = 50_000

Matcher = Callable[[str], bool]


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

    def matcher(self, checkpoint: Callable[[], None]) -> Matcher:
        """Unlike `re`, this engine lets go of the GIL, and can time out."""
        # Operands are shown with a blank after each comma.
        source = self.text if self.is_regex else ", ?".join(map(regex.escape, self.text.split(", ")))
        too_long = InputError(_("This expression takes too long. Avoid a repeat inside a repeat."))
        if self.is_regex and _unrolled_size(source) > _MOST_UNROLLED:
            raise too_long
        try:
            flags = regex.MULTILINE | (0 if self.matches_case else regex.IGNORECASE)
            pattern = regex.compile(rf"(?<!\w)(?:{source})(?!\w)" if self.is_whole_word else source, flags)
        except (regex.error, RecursionError, OverflowError, ValueError) as error:
            cause = getattr(error, "msg", error)
            raise InputError(_("Not a regular expression: {cause}").format(cause=cause)) from None

        def matches(text: str) -> bool:
            checkpoint()
            try:
                return any(match[0] for match in pattern.finditer(text, concurrent=True, timeout=_LONGEST_MATCH_S))
            except (TimeoutError, MemoryError):
                raise too_long from None

        return matches


def _unrolled_size(source: str) -> int:
    """At most. Compiling writes each counted repeat out, under the GIL and with no time limit."""
    counts = [(of_group, int(count)) for of_group, count in regex.findall(r"(\)?)\s*\{\s*0*(\d{1,9})", source)]
    single = max((count for of_group, count in counts if not of_group), default=1)
    return max(1, single) * math.prod(max(1, count) for of_group, count in counts if of_group)


@dataclass(frozen=True, eq=False)
class Hits:
    rows: NDArray[np.intp]  # by start
    highlight: Highlight
    where: Where


def search(attribution: Attribution, code: Code, query: Query, checkpoint: Callable[[], None] = never_cancel) -> Hits:
    timeline, matches = attribution.timeline, query.matcher(checkpoint)
    if query.where is Where.OPERAND:
        offsets = _matching_operands(timeline.operands, matches, checkpoint)

        def mask_of(track: Track) -> Mask:
            own = timeline.columns.operand[track.first_row : track.first_row + len(track)]
            return np.equal(offsets.take(offsets.searchsorted(own), mode="clip"), own)

    else:
        is_hit = _matching_sites(attribution, code, query.where, matches)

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


def _matching_sites(attribution: Attribution, code: Code, where: Where, matches: Matcher) -> Mask:
    sites = attribution.timeline.sites
    if where is Where.NAME:
        return np.array([matches(name) for name in sites.names], np.bool_).take(sites.name)
    if where is Where.ADDRESS:
        return np.array([a != NO_ADDRESS and matches(hex(a)) for a in sites.address.tolist()], np.bool_)
    is_hit = np.array([matches(f"{frame.short}\n{code.line(frame)}") for frame in attribution.frames], np.bool_)
    return np.isin(sites.stack, attribution.member_stack[is_hit[attribution.member_frame]])


def _matching_operands(operands: Operands, matches: Matcher, checkpoint: Callable[[], None]) -> NDArray[np.int64]:
    """Their offsets in order, after one that no event has. Each is searched as it is shown."""
    found, is_hit = [np.array([-1], np.int64)], lru_cache(2**16)(lambda raw: matches(operand_text(raw)))
    for part, base in zip(operands.parts, operands.part_offsets, strict=True):
        starts = np.append(0, np.flatnonzero(part == 0) + 1)
        for first in range(0, len(starts) - 1, _OPERANDS_AT_ONCE):
            checkpoint()
            own = starts[first : first + _OPERANDS_AT_ONCE + 1]
            texts = part[own[0] : own[-1] - 1].tobytes().split(b"\0")
            found.append(base + own[:-1][list(map(is_hit, texts))])
    return np.concatenate(found)
