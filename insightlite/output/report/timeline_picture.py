"""A timeline as one small image for each lane. Its size follows the pixels, not the events."""

import base64
import struct
import zlib
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from insightlite.analysis.dependencies.path import CriticalPath
from insightlite.analysis.drawing.pixels import Scale, occupancy
from insightlite.model.intervals import Intervals
from insightlite.model.timeline import PS_PER_US, EventClass, Timeline
from insightlite.support.saved_views import Marker
from insightlite.wording import numbers
from insightlite.wording.palette import pipe_colour

_WIDTH_PX, _HEIGHT_PX, _PATH_PX = 1100, 16, 3
_LEVELS, _FAINTEST = 16, 0.2
_WAIT_COLOUR, _PATH_COLOUR = "#B4BBC6", "#D1242F"
_CORES_IN_VIEW = 3
_MAX_LANES, _MAX_MARKERS = 560, 100
_TICKS = 9


class LanePicture(NamedTuple):
    name: str
    image: str  # a data address


class CorePicture(NamedTuple):
    name: str
    lanes: list[LanePicture]


class MarkerPicture(NamedTuple):
    name: str
    times: str
    left: float  # these two: per cent of the width
    width: float


class TimelinePicture(NamedTuple):
    ticks: list[tuple[float, str]]  # per cent of the width
    cores: list[CorePicture]
    more_cores: list[CorePicture]
    left_out: int  # cores
    has_path: bool
    markers: list[MarkerPicture]


def timeline_picture(
    timeline: Timeline,
    path: CriticalPath | None,
    shared_ps: int | None = None,
    is_brief: bool = False,
    markers: Sequence[Marker] = (),
) -> TimelinePicture:
    """With `shared_ps`, the axis is that long."""
    first, last = timeline.span_ps
    scale = Scale(first, first + max(1, shared_ps or last - first), _WIDTH_PX)
    ranked = sorted(timeline.group_spans_ps, key=lambda g: (timeline.groups[g].is_stub, -timeline.groups[g].busy_ps))
    cores, room = [], _MAX_LANES
    for group in ranked[: _CORES_IN_VIEW if is_brief else None]:
        lanes = [lane for lane in timeline.lanes_of_group[group] if timeline.lanes[lane].instructions][:room]
        if lanes:
            room -= len(lanes)
            cores.append(
                CorePicture(timeline.groups[group].name, [_lane(timeline, lane, path, scale) for lane in lanes])
            )
    # Cores that do the same job look alike: one of each is enough for the first look.
    jobs = [tuple(lane.name for lane in core.lanes) for core in cores]
    working = sum(not timeline.groups[group].is_stub for group in ranked) or 1
    in_view = [i for i, job in enumerate(jobs[:working]) if jobs.index(job) == i or len(job) <= 2][
        : _CORES_IN_VIEW if len(jobs[0]) > 2 else 12
    ]
    from_us = timeline.axis_time_us(first)
    length_us = (scale.to_ps - first) / PS_PER_US
    step = numbers.round_step(length_us / _TICKS)
    ticks = np.arange(np.ceil(from_us / step), (from_us + length_us * 0.96) / step) * step
    return TimelinePicture(
        ticks=[((tick - from_us) / length_us * 100, numbers.tick(tick, step)) for tick in ticks.tolist()],
        cores=[cores[i] for i in in_view],
        more_cores=[] if is_brief else [core for i, core in enumerate(cores) if i not in in_view],
        left_out=len(ranked) - (len(in_view) if is_brief else len(cores)),
        has_path=path is not None,
        markers=[_marker(timeline, marker, scale) for marker in markers[:_MAX_MARKERS]],
    )


def _marker(timeline: Timeline, marker: Marker, scale: Scale) -> MarkerPicture:
    ends_ps = [timeline.time_ps(time_us) for time_us in (marker.from_us, marker.to_us)]
    left, right = (min(100, max(0, scale.x_of(time_ps) / scale.width_px * 100)) for time_ps in ends_ps)
    times = " – ".join(dict.fromkeys(numbers.microseconds(timeline.axis_time_us(time_ps)) for time_ps in ends_ps))
    return MarkerPicture(marker.name, times, left, right - left)


def _lane(timeline: Timeline, lane: int, path: CriticalPath | None, scale: Scale) -> LanePicture:
    def levels(track: Intervals | None, shade: int) -> NDArray[np.uint8]:
        if track is None:
            return np.zeros(scale.width_px, np.uint8)
        level: NDArray[np.float64] = np.rint(occupancy(track, scale) * (_LEVELS - 1)) + 1 + shade * _LEVELS
        return np.nan_to_num(level).astype(np.uint8)

    tracks, name = timeline.tracks[lane], timeline.lanes[lane].name
    work, wait = levels(tracks.get(EventClass.WORK), 0), levels(tracks.get(EventClass.WAIT), 1)
    pixels = np.zeros((_HEIGHT_PX, scale.width_px), np.uint8)
    on_path = levels(path.by_lane.get(lane) if path else None, 2)
    pixels[:] = work
    pixels[5:-4] = np.where(work > 0, work, wait)
    pixels[:_PATH_PX] = np.where(on_path > 0, on_path, work)
    return LanePicture(name, _png(pixels, (pipe_colour(name), _WAIT_COLOUR, _PATH_COLOUR)))


def _png(pixels: NDArray[np.uint8], colours: tuple[str, ...]) -> str:
    """Indexed colour: 0 is clear, and each colour then has its levels from faint to full."""

    def chunk(kind: bytes, content: bytes) -> bytes:
        return struct.pack(">I", len(content)) + kind + content + struct.pack(">I", zlib.crc32(kind + content))

    opacities = np.rint(np.linspace(_FAINTEST, 1, _LEVELS) * 255).astype(np.uint8).tobytes()
    parts = (
        chunk(b"IHDR", struct.pack(">IIBBBBB", pixels.shape[1], len(pixels), 8, 3, 0, 0, 0)),
        chunk(b"PLTE", bytes(3) + b"".join(bytes.fromhex(colour[1:]) * _LEVELS for colour in colours)),
        chunk(b"tRNS", bytes(1) + opacities * len(colours)),
        chunk(b"IDAT", zlib.compress(np.pad(pixels, ((0, 0), (1, 0))).tobytes(), 9)),
        chunk(b"IEND", b""),
    )
    return "data:image/png;base64," + base64.b64encode(b"\x89PNG\r\n\x1a\n" + b"".join(parts)).decode()
