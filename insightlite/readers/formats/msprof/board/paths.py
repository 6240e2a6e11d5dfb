"""What each id of the memory diagram stands for."""

import math
from typing import NamedTuple

import numpy as np

from insightlite.model.board import Transfer
from insightlite.model.fields import Values
from insightlite.readers.formats.msprof.board.chips import OTHER_MEMORY_PEAKS, Chip, Family
from insightlite.readers.formats.msprof.board.readings import Readings
from insightlite.support.i18n import N_, _


class _Path(NamedTuple):
    source: str
    target: str
    request_bytes: tuple[int, int, int]  # on 910B, 310P and 950; 0 is not known
    vector: int | None = None
    remark: str = ""


def _of_both_vectors(
    first: int, second: int, source: str, target: str, sizes: tuple[int, int, int]
) -> dict[int, _Path]:
    return {first: _Path(source, target, sizes, 0), second: _Path(source, target, sizes, 1)}


_FROM_L1_OR_GM = N_("From L1 or straight from GM.")
_PATHS = {
    0: _Path("GM", "L2", (128, 512, 128), remark=N_("The reads that missed L2.")),
    1: _Path("L2", "GM", (512, 512, 128), remark=N_("The collector's estimate.")),
    2: _Path("L2", "L1", (256, 0, 128)),
    3: _Path("L1", "L2", (128, 0, 0), remark=N_("The collector's estimate, often large for kernels that never do it.")),
    4: _Path("L1", "L0A", (256, 0, 0), remark=_FROM_L1_OR_GM),
    5: _Path("L1", "L0B", (128, 0, 0), remark=_FROM_L1_OR_GM),
    6: _Path("L0A", "Cube", (512, 512, 64)),
    7: _Path("L0B", "Cube", (512, 512, 256)),
    8: _Path("Cube", "L0C", (1024, 1024, 1024)),
    9: _Path("L0C", "L1", (128, 0, 0)),
    10: _Path("L0C", "L2", (128, 0, 0)),
    11: _Path("L0C", "Cube", (1024, 0, 0)),
    **_of_both_vectors(12, 16, "L2", "UB", (128, 0, 128)),
    **_of_both_vectors(13, 17, "UB", "L2", (128, 16, 128)),
    **_of_both_vectors(14, 18, "UB", "Vector", (256, 32, 256)),
    **_of_both_vectors(15, 19, "Vector", "UB", (256, 32, 256)),
    20: _Path("L2", "L1", (0, 256, 0), remark=N_("From L2 or UB.")),
    21: _Path("L1", "L0A", (0, 512, 0)),
    22: _Path("L1", "L0B", (0, 128, 0), remark=N_("From L1 or L2.")),
    23: _Path("UB", "L0C", (0, 256, 0), 0),
    24: _Path("L0C", "UB", (0, 256, 0), 0),
    25: _Path("L2", "UB", (0, 16, 0), 0, N_("From L2 or L1.")),
    35: _Path("L2", "L0A", (256, 0, 0)),
    36: _Path("L2", "L0B", (128, 0, 0)),
    37: _Path("L1", "L0A", (256, 0, 256)),
    38: _Path("L1", "L0B", (128, 0, 256)),
    39: _Path("L0C", "FIXP", (0, 0, 128)),
    40: _Path("FIXP", "L2", (0, 0, 128)),
    41: _Path("FIXP", "L1", (0, 0, 128)),
    **_of_both_vectors(42, 43, "FIXP", "UB", (0, 0, 128)),
    **_of_both_vectors(44, 45, "L1", "UB", (0, 0, 256)),
    **_of_both_vectors(46, 47, "UB", "L1", (0, 0, 128)),
    **_of_both_vectors(48, 49, "L2", "DCache", (0, 0, 128)),
    **_of_both_vectors(50, 51, "DCache", "L2", (0, 0, 128)),
    **_of_both_vectors(52, 53, "Vector", "DCache", (0, 0, 128)),
    **_of_both_vectors(54, 55, "DCache", "Vector", (0, 0, 128)),
}
_ESTIMATES = (1, 3)
# A CSV's path gives way to the container's finer or differently numbered one.
_REPLACED_BY = {2: (20,), 4: (21, 37), 5: (22, 38), 9: (41,), 10: (40,), 12: (25,)}
_OUT_OF_FIXP = (40, 41, 42, 43)


def transfers_of(readings: Readings, chip: Chip, blocks: int) -> list[Transfer]:
    ids = {path for path, by_block in readings.paths.items() if by_block}
    ids |= {0, 1} if ids else set()  # every kernel has these, measured or not
    ids -= {path for path, finer in _REPLACED_BY.items() if ids.intersection(finer)}

    def column(path: int, key: str) -> Values:
        if path == 39 and ids.intersection(_OUT_OF_FIXP):  # its own counter has only what goes on to UB
            parts = np.array([column(out, key) for out in _OUT_OF_FIXP if out in ids])
            return np.where(np.isnan(parts).all(axis=0) | (key == "stated_share"), np.nan, np.nansum(parts, axis=0))
        values = np.full(blocks, np.nan)
        for block, figures in readings.paths[path].items():
            values[block] = figures[key]
        return values

    with np.errstate(all="ignore"):
        peaks = _peaks(chip, readings, column(2, "gib_per_s") / column(2, "stated_share"))
    transfers = []
    for path_id in sorted(ids):
        path = _PATHS.get(path_id) or _Path(_("path {id}").format(id=path_id), "?", (0, 0, 0))
        requests, gib_per_s = column(path_id, "requests"), column(path_id, "gib_per_s")
        counted_bytes = requests * _request_bytes(path_id, path, readings, ids)
        # On a 910B the container's own share uses a wrong peak on every path but one.
        is_stated_right = readings.family is not Family.A910B or path_id == 2
        remark = path.remark
        if path_id in (0, 1) and readings.counts_all_reads:
            remark = N_("All traffic of the cores, L2 hits included: this release did not tell them apart.")
        transfers.append(
            Transfer(
                path.source,
                path.target,
                path.vector,
                requests,
                moved_bytes=_first_known(column(path_id, "bytes"), counted_bytes, column(path_id, "implied_bytes")),
                gib_per_s=gib_per_s,
                peak_share=_first_known(
                    column(path_id, "peak_share"),
                    gib_per_s / peaks.get((path.source, path.target), math.nan),
                    column(path_id, "stated_share") * (1 if is_stated_right else math.nan),
                ),
                is_estimate=path_id in _ESTIMATES,
                remark=_(remark) if remark else "",
            )
        )
    return transfers


def _peaks(chip: Chip, readings: Readings, implied: Values) -> dict[tuple[str, str], float]:
    """A 910B with the other type of memory has higher peaks. Only that of GM → L1 is known, which its share betrays."""
    usual, implied = chip.peaks.get(("L2", "L1")), implied[np.isfinite(implied)]
    if readings.family is not Family.A910B or not usual or not len(implied):
        return chip.peaks
    other = next((peak for peak in OTHER_MEMORY_PEAKS if math.isclose(np.median(implied), peak, rel_tol=0.01)), None)
    if other is None:
        return chip.peaks
    return {path: peak for path, peak in chip.peaks.items() if "L2" not in path} | {("L2", "L1"): other}


def _request_bytes(path_id: int, path: _Path, readings: Readings, ids: set[int]) -> float:
    if path_id == 1 and readings.counts_all_reads:
        return 128
    if path_id == 46 and 47 not in ids:  # it then covers both vector cores
        return 256
    return path.request_bytes[list(Family).index(readings.family or Family.A910B)] or math.nan


def _first_known(*choices: Values) -> Values:
    result = choices[0]
    for choice in choices[1:]:
        result = np.where(np.isnan(result), choice, result)
    return result
