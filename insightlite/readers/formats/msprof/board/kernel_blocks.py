"""The container's blocks about the kernel as a whole."""

import math
import re
from typing import Any

from insightlite.model.board import CacheMap, CacheSet, RooflineChart, RoofPoint, Stall
from insightlite.readers.files.values import number
from insightlite.readers.formats.msprof.board.glossary import STALL_MEANINGS
from insightlite.readers.formats.msprof.board.readings import Readings
from insightlite.support.i18n import _

Json = dict[str, Any]

_MAX_CACHE_SETS = 2**20


def read_roofline(content: Json, into: Readings) -> None:
    into.has_roofline_block = True
    for chart in content["multiple_rooflines"] or ():
        points = [
            RoofPoint(
                str(roof["bw_name"]),
                number(roof["bw"]),
                number(roof["computility"]),
                re.sub(r"\.\d+%", "%", str(roof.get("computility_name", "")).strip(" +")),
                number(roof["point"][0]),
                number(roof["point"][1]),
            )
            for roof in chart["rooflines"] or ()
        ]
        if drawable := [p for p in points if all(v > 0 for v in (p.tb_per_s, p.peak_tops, p.ops_per_byte, p.tops))]:
            into.rooflines.append(RooflineChart(str(chart["title"]), drawable))


def is_blank_cache_map(content: bytes) -> bool:
    """The usual map is 1.8 MB of zeros, which this tells without decoding it."""
    return 0 < content.count(b'"Value"') == content.count(b'"Value":[0,')


def read_cache_map(content: Json, into: Readings) -> None:
    records, used = content["Cacheline Records"], []
    for record in records:
        hit, miss = record["Hit"], record["Miss"]
        hits, misses = int(hit["Value"][0]), int(miss["Value"][0])
        if hits or misses:
            ranges = [*(hit.get("Address Range") or ()), *(miss.get("Address Range") or ())]
            addresses = sorted({(int(first, 0), int(last, 0)) for first, last in ranges})
            used.append(CacheSet(int(record["Cacheline Id"]), hits, misses, addresses))
    if not all(0 <= cache_set.index < _MAX_CACHE_SETS for cache_set in used):
        raise ValueError("no such cache set")
    if used:
        into.cache_map = CacheMap(max(len(records), *(cache_set.index + 1 for cache_set in used)), used)


def read_stalls(content: Json, into: Readings) -> None:
    counts = {reason: number(samples) for reason, samples in content["top_stall_reason_table"].items()}
    stalls = [
        Stall(reason, samples, _(STALL_MEANINGS[reason]) if reason in STALL_MEANINGS else "")
        for reason, samples in counts.items()
        if not math.isnan(samples)
    ]
    if any(stall.samples for stall in stalls):
        into.stalls = sorted(stalls, key=lambda stall: -stall.samples)
