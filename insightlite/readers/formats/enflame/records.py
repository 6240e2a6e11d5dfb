"""What topsprof and tcu report, whether as text or as CSV."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from insightlite.model.fields import Field, Unit
from insightlite.model.launches import Launches, Summaries
from insightlite.readers.files.logs import NUMBER, US_PER_UNIT, parse_number

TIME = rf"{NUMBER} ?(?:[nuµm]?s\b)?"
SUMMARY_TIMES = ("time", "avg", "min", "max")
_UNIT = re.compile(r"(\w+)\((ns|us|ms|s|cycles?)\)")
_TIME = re.compile(rf"({NUMBER}) ?([nuµm]?s)?", re.IGNORECASE)
_GRID = re.compile(r"\s*<<<[\d,\s]*>>>")


class Time(NamedTuple):
    us: float
    step_us: float  # of its last digit


def time_of(text: str, bare_unit: str = "us") -> Time:
    if (found := _TIME.fullmatch(text.strip())) is None:
        raise ValueError(text)
    unit_us, decimals = US_PER_UNIT[(found[2] or bare_unit).lower()], found[1].replace(",", ".").partition(".")[2]
    return Time(round(parse_number(found[1]) * unit_us, 6), unit_us / 10 ** len(decimals))


def units_in(header: str) -> dict[str, str]:
    units = dict(_UNIT.findall(header.lower()))
    if any(unit.startswith("cycle") for unit in units.values()):
        raise ValueError(header)
    return units


def kernel_name(text: str) -> str:
    return _GRID.sub("", text).strip()


@dataclass
class Record:
    """One launch, or a summary of a kernel's."""

    name: str
    mean_us: float = math.nan
    count: float = 1
    total_us: float = math.nan
    min_us: float = math.nan
    max_us: float = math.nan
    start: Time | None = None
    place: str = ""  # the process or device that its start is counted in
    metrics: dict[str, float] = field(default_factory=dict)

    @staticmethod
    def of_launch(name: str, start: Time, duration_us: float, place: str) -> "Record":
        return Record(kernel_name(name), duration_us, 1, duration_us, duration_us, duration_us, start, place)

    @staticmethod
    def of_summary(name: str, calls: str, times: Sequence[str], units: Mapping[str, str]) -> "Record":
        """`units` are those of bare numbers, by column."""
        total, mean, low, high = (
            time_of(text, units.get(key, "us")).us for key, text in zip(SUMMARY_TIMES, times, strict=True)
        )
        return Record(kernel_name(name), mean, round(parse_number(calls)), total, low, high)


@dataclass
class Report:
    summaries: list[Record] = field(default_factory=list)
    launches: list[Record] = field(default_factory=list)
    host: list[Record] = field(default_factory=list)
    measured: list[Record] = field(default_factory=list)  # metrics of a kernel, with no times
    span_us: float | None = None
    unread: int = 0  # rows of a table that did not fit it
    listed_percent: float = 0  # the summary's own shares, added up
    is_cut: bool = False

    def kernels(self) -> list[Record]:
        """The launches, unless the summary counts more: then they are only an excerpt."""
        rows = self.launches if len(self.launches) >= sum(row.count for row in self.summaries) else self.summaries
        for measured in self.measured:
            same_kernel = [row for row in rows if row.name == measured.name]
            for row in same_kernel:
                row.metrics = {**measured.metrics, **row.metrics}
            if not same_kernel:
                rows.append(measured)
        return rows


def launches_of(records: Sequence[Record], span_us: float | None, nest: bool = False) -> Launches:
    def column(key: str) -> np.typing.NDArray[np.float64]:
        return np.array([getattr(record, key) for record in records], float)

    names, index = np.unique([record.name for record in records], return_inverse=True)
    titles = dict.fromkeys(title for record in records for title in record.metrics)
    metrics = [Field(t, Unit.UNKNOWN, np.array([record.metrics.get(t) for record in records], float)) for t in titles]
    summaries = Summaries(*map(column, ("count", "total_us", "min_us", "max_us")))
    is_single = all(record.start for record in records)
    return Launches(
        names.tolist(),
        index,
        column("mean_us"),
        {},
        span_us,
        metrics,
        (),
        None if is_single else summaries,
        metrics,
        nest,
    )
