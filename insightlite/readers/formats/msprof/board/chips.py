"""What the vendor's platform descriptions and profiler say of each chip."""

import re
from enum import Enum
from typing import NamedTuple

from insightlite.readers.formats.ascend.dialect import PIPE_KINDS

COUNTED_PIPES = {pipe: PIPE_KINDS[pipe] for pipe in ("SCALAR", "MTE2", "MTE1", "CUBE", "FIXP", "VECTOR", "MTE3")}


class Family(Enum):
    A910B = "910B"  # with the 910_93 series
    A310P = "310P"
    A950 = "950"


class Chip(NamedTuple):
    cores: dict[str, int]
    peaks: dict[tuple[str, str], float]  # one core's best GiB/s, by source and target


_PEAK_PATHS = (
    ("L2", "L1"),
    ("L1", "L2"),
    ("L0C", "L1"),
    ("L0C", "L2"),
    ("L2", "UB"),
    ("UB", "L2"),
    ("L1", "L0A"),
    ("L1", "L0B"),
)
_B1 = (264, 199.43, 216.88, 209.32, 220.06, 186.8, 437.5, 210.5)
_B2 = (256.86, 193.99, 211, 203.66, 214.11, 181.75, 425.68, 204.81)
_B4 = (222, 189.89, 190.7, 190.7, 195.27, 176.75, 368.2, 173.81)
OTHER_MEMORY_PEAKS = (296, 288, 274)  # of GM → L1 on a B1, a B2 or B3, and a B4
_950_FAST = (177.57, 143.79, 412.15, 142.05, 177.96, 143.74, 412.1, 412.11)
_950_SLOW = (162.77, 131.81, 377.8, 130.21, 163.13, 131.76, 377.76, 377.77)
# The name's pattern, cube cores (each has two vector cores), peaks.
_SPLIT_CHIPS = (
    (r"910B1|910_93[89]", 24, _B1),
    (r"910_93[67]", 20, _B1),
    (r"910B2", 24, _B2),
    (r"910B3", 20, _B2),
    (r"910B4", 20, _B4),
    (r"_959", 36, _950_FAST),
    (r"_958", 32, _950_SLOW),
    (r"_957", 28, _950_SLOW),
)
# TB/s of the whole chip, by memory: with the usual make, and with the other. The 910_93 series has no figures.
_BANDWIDTHS: dict[str, dict[str, tuple[float, float | None]]] = {
    r"910B1": {"GM": (1.8, 1.34), "L2": (8, 7.4)},
    r"910B[23]": {"GM": (1.75, 1.3), "L2": (7.78, 7.2)},
    r"910B4": {"GM": (0.8, 1.25), "L2": (4, 6.3)},
    r"_95[789]": {"GM": (1.6, None), "L2": (8.8, None)},
}
_FUSED_CORES = {"310P3": 8, "310P1": 10}


def family_of(name: str) -> Family | None:
    if re.search(r"950|910_95|910A5", name):
        return Family.A950
    return Family.A310P if "310" in name else Family.A910B if "910" in name else None


def bandwidths_of(name: str) -> dict[str, tuple[float, float | None]]:
    return next((peaks for pattern, peaks in _BANDWIDTHS.items() if re.search(pattern, name)), {})


def chip_named(name: str) -> Chip:
    for pattern, cubes, peaks in _SPLIT_CHIPS:
        if re.search(pattern, name):
            return Chip({"cube": cubes, "vector": 2 * cubes}, dict(zip(_PEAK_PATHS, peaks, strict=True)))
    fused = _FUSED_CORES.get(name.removeprefix("Ascend"))
    return Chip({"core": fused} if fused else {}, {})
