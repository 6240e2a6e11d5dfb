"""From the CSV's cells to columns."""

import math
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from insightlite.model.fields import Field, Unit, Values
from insightlite.model.launches import Labels, Launches, LaunchKind, SidePipe, combinations
from insightlite.model.profile import Events, Profile
from insightlite.model.run import Run
from insightlite.model.warnings import ProfileWarning, WarningCode
from insightlite.readers.files.sheets import Sheet, not_numbers
from insightlite.readers.formats import operators
from insightlite.readers.formats.ascend.dialect import PIPE_KINDS
from insightlite.readers.formats.msprof.application.cells import DURATION, NAME, START, TASK_TYPE, TYPE, Cells
from insightlite.readers.formats.msprof.board.assembly import outlasts
from insightlite.readers.trace.dialect import LaneName
from insightlite.readers.trace.from_spans import Spans
from insightlite.readers.trace.parse_damage import strays_warning
from insightlite.support.errors import file_error
from insightlite.support.i18n import _, ngettext

_RATIO = re.compile(r"(?:(aic|aiv)[_ ])?(scalar|mte[123]|mac|vec|fixpipe)(?:[_ ]exe)?[_ ]ratio")
_SIDES = {"aic": "cube", "aiv": "vector", None: "core"}
_PIPES = {"mac": "CUBE", "vec": "VECTOR", "fixpipe": "FIXP"}
_DEVICE, _BLOCKS = ("device_id", "device id"), ("block dim", "block num")
_LABELS = (*_DEVICE, "stream id", "step id", "input shapes", "input data types")
_SIDE_OF_TASK = {"AI_CORE": "cube", "MIX_AIC": "cube", "AI_VECTOR_CORE": "vector", "MIX_AIV": "vector"}
_STRAY_FROM, _STRAY_FROM_US = 10, 1e6  # a gap of this many times the run's length, and at least so long
_MANY_ROWS = 0.1
_CORE_TIMES = ("aicore_time(us)", "aiv_time(us)", "aicore time(us)", "aiv time(us)")


def read_table(run: Run, sheets: Sequence[Sheet], checkpoint: Callable[[], None]) -> Profile:
    headers = {key: name for sheet in sheets for key, name in zip(sheet.keys, sheet.names, strict=True) if key}
    cells = Cells(sheets, _LABELS, [*_CORE_TIMES, *_BLOCKS, *filter(_RATIO.fullmatch, headers)], checkpoint)
    cells.keep(~cells.are_totals())
    is_timed = ~np.isnan(cells.numbers(*DURATION)) & ~cells.are_split()
    if not is_timed.any():
        raise file_error(sheets[0].path, _("nothing was collected: it lists no launch with a duration"))
    untimed = cells.count_filled(~is_timed)
    cells.keep(is_timed)
    warnings = _untimed_warning(untimed, len(cells)) + _drop_strays(cells)
    cells.keep(~_are_second_rows(cells))
    origin_us, start_us = cells.starts_us()

    launches, timeline = _launches(cells, headers, warnings), None
    words = {headers[key]: cell for key, cell in cells.words.items()}
    if not np.isnan(start_us).all():
        span_us = float(np.nanmax(start_us + launches.duration_us) - np.nanmin(start_us))
        if len(start_us) > 1 and span_us / 100 < cells.start_step_us < math.inf:
            text = _("A spreadsheet has rounded the start times, so the run's duration is not known.")
            warnings.append(WarningCode.NO_DURATION.says(text))
        elif np.isnan(start_us).any():
            text = _("Launches with no start time: {count:,}. So there is no timeline, and idle time is not known.")
            warnings.append(WarningCode.NO_TRACE.says(text, count=int(np.isnan(start_us).sum())))
            launches = replace(launches, span_us=span_us)
        else:
            warnings += _cut_digits_warning(origin_us, start_us, launches.duration_us)
            spans = Spans()
            names = Labels(launches.kernels, launches.kernel)
            spans.add_all(*_lanes(cells, launches), names, start_us, launches.duration_us)
            del cells, start_us  # for the index's memory
            timeline, more = spans.timeline(sheets[0].path, {})
            rows = spans.rows_in(timeline)
            launches = replace(launches, span_us=span_us, rows=rows if rows.min() >= 0 else None)
            timeline, warnings = replace(timeline, origin_us=timeline.origin_us + origin_us), warnings + more
    if words:
        warnings.append(not_numbers(sheets[0].path, words))
    return Profile(run, timeline, launches=launches, events=Events.OTHER, warnings=tuple(warnings))


def _launches(cells: Cells, headers: dict[str, str], warnings: list[ProfileWarning]) -> Launches:
    duration_us, types, task_types = cells.numbers(*DURATION), cells.labels(*TYPE), cells.labels(*TASK_TYPE)
    stated, which = combinations(_stated_names(cells), types, task_types)
    kinds = np.array([operators.kind_of(name, task_type) for name, _type, task_type in stated], np.uint8)
    names = [
        name if kind != LaunchKind.COLLECTIVE else own if own.startswith("hcom_") else operators.without_serial(name)
        for (name, own, _task_type), kind in zip(stated, kinds.tolist(), strict=True)
    ]
    kernels = Labels(names, which).mapped(str)
    profiled_as = [operators.profiled_as(name, own) for name, (_name, own, _task) in zip(names, stated, strict=True)]
    is_doubtful = np.any([outlasts(cells.numbers(key), duration_us) for key in _CORE_TIMES], axis=0)
    warnings += _doubt_warning(int(np.sum(is_doubtful)))
    blocks = cells.numbers(*_BLOCKS)
    return Launches(
        kernels=kernels.texts,
        kernel=kernels.of_launch.astype(np.intp),
        duration_us=duration_us,
        ratios=_ratios(cells, headers, is_doubtful),
        fields=[Field(name, Unit.TEXT, cells.written(key)) for key, name in headers.items()],
        is_main=True,
        shapes=cells.labels("input shapes").if_known(),
        data_types=cells.labels("input data types").if_known(),
        types=types.if_known(),
        steps=cells.labels("step id").if_known(),
        kinds=kinds[which] if task_types.if_known() or kinds.any() else None,
        sides=task_types.mapped(lambda task_type: _SIDE_OF_TASK.get(task_type.upper(), "")).if_known(),
        blocks=np.where(blocks > 0, blocks, np.nan) if (blocks > 0).any() else None,
        profiled_as=Labels(profiled_as, which).mapped(str).if_known(),
    )


def _stated_names(cells: Cells) -> Labels:
    names = cells.text(NAME)
    assert names is not None
    return names.mapped(str.strip)


def _lanes(cells: Cells, launches: Launches) -> tuple[list[LaneName], NDArray[np.int32]]:
    """With each launch's."""
    collectives = Labels(["", "communication"], launches.are(LaunchKind.COLLECTIVE).astype(np.int8))
    places, which = combinations(cells.labels(*_DEVICE), cells.labels("stream id"), collectives)
    lanes = [
        LaneName(f"device {device}".strip(), collective or (f"stream {stream}" if stream else "kernels"))
        for device, stream, collective in places
    ]
    return lanes, which


def _drop_strays(cells: Cells) -> list[ProfileWarning]:
    """A start that was never set is 0, decades before the others."""
    start_us = cells.numbers(*START)
    others = start_us[start_us > 0]
    if not (len(others) and (start_us == 0).any()):
        return []
    length_us = others.max() - others.min() + np.max(cells.numbers(*DURATION))
    if others.min() < max(_STRAY_FROM_US, _STRAY_FROM * length_us):
        return []
    cells.keep(start_us != 0)
    return [strays_warning(int(np.sum(start_us == 0)))]


def _are_second_rows(cells: Cells) -> NDArray[np.bool_]:
    """A collective has a row of its own, and may have another for the kernel that carries it out."""
    names, start_us, is_second = _stated_names(cells), cells.starts_us()[1], np.zeros(len(cells), np.bool_)
    if not (is_own := names.where(lambda name: name.startswith("hcom_")) & ~np.isnan(start_us)).any():
        return is_second
    stated, which = combinations(names, cells.labels(*TASK_TYPE))
    is_collective = np.array([operators.kind_of(*each) is LaunchKind.COLLECTIVE for each in stated])[which]
    is_collective &= ~np.isnan(start_us)
    end_us, devices = start_us + cells.numbers(*DURATION), cells.labels(*_DEVICE).of_launch
    has_no_stream = ~cells.labels("stream id").where(bool)
    is_own &= has_no_stream if (is_own & has_no_stream).any() else True
    for device in np.unique(devices[is_own]):
        own, others = (np.flatnonzero(chosen & (devices == device)) for chosen in (is_own, is_collective & ~is_own))
        own = own[np.argsort(start_us[own])]
        middle_us = (start_us[others] + end_us[others]) / 2
        before = start_us[own].searchsorted(middle_us, side="right") - 1
        is_second[others] = (before >= 0) & (np.maximum.accumulate(end_us[own])[before] >= middle_us)
    return is_second


def _side_pipe(prefix: str | None, name: str) -> SidePipe:
    pipe = _PIPES.get(name, name.upper())
    return SidePipe(_SIDES[prefix], pipe, PIPE_KINDS[pipe])


def _ratios(cells: Cells, keys: Iterable[str], is_doubtful: NDArray[np.bool_]) -> dict[SidePipe, Values]:
    """The ratios, not the times: with a block count of 0 every time is 0, and the ratios still hold."""
    ratios = {_side_pipe(match[1], match[2]): cells.numbers(key) for key in keys if (match := _RATIO.fullmatch(key))}
    # The side that a kernel does not use is written as 0.
    was_used = {side: np.any([r > 0 for p, r in ratios.items() if p.side == side], axis=0) for side, *_pipe in ratios}
    for pipe, values in ratios.items():
        values[~was_used[pipe.side] | is_doubtful] = np.nan
    return ratios


def _untimed_warning(untimed: int, timed: int) -> list[ProfileWarning]:
    text = ngettext(
        "{count:,} row was left out: it has no duration.",
        "{count:,} rows were left out: they have no duration.",
        untimed,
    )
    code = WarningCode.DAMAGED if untimed > _MANY_ROWS * (timed + untimed) else WarningCode.ROWS_LEFT_OUT
    return [code.says(text, count=untimed)] if untimed else []


def _cut_digits_warning(origin_us: int, start_us: Values, duration_us: Values) -> list[ProfileWarning]:
    """A spreadsheet keeps 15 digits, and microseconds since 1970 have 16."""
    are_tens = origin_us >= 10**15 and origin_us % 10 == 0 and not (start_us % 10).any()
    text = _("A spreadsheet has rounded the start times to 10 µs, so short gaps and overlaps are not right.")
    return [WarningCode.DOUBTFUL_TIMES.says(text)] if are_tens and len(start_us) > 9 and (duration_us % 1).any() else []


def _doubt_warning(doubtful: int) -> list[ProfileWarning]:
    text = ngettext(
        "The counters of {count:,} launch contradict its duration. Its pipe ratios are left out.",
        "The counters of {count:,} launches contradict their durations. Their pipe ratios are left out.",
        doubtful,
    )
    return [WarningCode.DOUBTFUL_COUNTERS.says(text, count=doubtful)] if doubtful else []
