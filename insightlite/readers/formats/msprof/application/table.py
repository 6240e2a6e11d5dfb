"""From the CSV's cells to columns."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from insightlite.model.fields import Field, Unit, Values
from insightlite.model.launches import Labels, Launches, LaunchKind, SidePipe
from insightlite.model.profile import Events, Profile
from insightlite.model.run import Run
from insightlite.model.warnings import ProfileWarning, WarningCode
from insightlite.readers.files.sheets import Sheet, not_numbers
from insightlite.readers.formats import operators
from insightlite.readers.formats.ascend.dialect import PIPE_KINDS
from insightlite.readers.formats.msprof.application.cells import DURATION, NAME, START, Cells
from insightlite.readers.formats.msprof.board.assembly import outlasts
from insightlite.readers.trace.dialect import LaneName
from insightlite.readers.trace.from_spans import Spans
from insightlite.readers.trace.parse_damage import strays_warning
from insightlite.support.errors import file_error
from insightlite.support.i18n import _, ngettext

_RATIO = re.compile(r"(?:(aic|aiv)_)?(scalar|mte[123]|mac|vec|fixpipe)(?:_exe)?_ratio")
_SIDES = {"aic": "cube", "aiv": "vector", None: "core"}
_PIPES = {"mac": "CUBE", "vec": "VECTOR", "fixpipe": "FIXP"}
_TYPE, _TASK_TYPE, _DEVICE = ("op type", "type"), ("task type", "accelerator core"), ("device_id", "device id")
_SIDE_OF_TASK = {"AI_CORE": "cube", "MIX_AIC": "cube", "AI_VECTOR_CORE": "vector", "MIX_AIV": "vector"}
_STRAY_FROM, _STRAY_FROM_US = 10, 1e6  # a gap of this many times the run's length, and at least so long
_MANY_ROWS = 0.1
_CORE_TIMES = ("aicore_time(us)", "aiv_time(us)")


def read_table(run: Run, sheets: Sequence[Sheet], checkpoint: Callable[[], None]) -> Profile:
    cells = Cells(sheets, checkpoint)
    cells.table = cells.table[~cells.are_totals()]
    is_timed = ~np.isnan(cells.numbers(*DURATION)) & ~cells.are_split()
    untimed = int((cells.table[~is_timed] != "").any(axis=1).sum())
    if not is_timed.any():
        raise file_error(sheets[0].path, _("nothing was collected: it lists no launch with a duration"))
    cells.table = cells.table[is_timed]
    warnings = _untimed_warning(untimed, len(cells.table)) + _drop_strays(cells)
    origin_us, start_us = cells.offsets_us(*START)
    is_first_row = ~_are_second_rows(cells, start_us)
    cells.table, start_us = cells.table[is_first_row], start_us[is_first_row]

    headers = {key: name for sheet in sheets for key, name in zip(sheet.keys, sheet.names, strict=True) if key}
    launches, timeline = _launches(cells, headers, warnings), None
    if not np.isnan(start_us).all():
        span_us = float(np.nanmax(start_us + launches.duration_us) - np.nanmin(start_us))
        if len(start_us) > 1 and cells.step_us(*START) > span_us / 100:
            text = _("A spreadsheet has rounded the start times, so the run's duration is not known.")
            warnings.append(WarningCode.NO_DURATION.says(text))
        elif np.isnan(start_us).any():
            text = _("Launches with no start time: {count:,}. So there is no timeline, and idle time is not known.")
            warnings.append(WarningCode.NO_TRACE.says(text, count=int(np.isnan(start_us).sum())))
            launches = replace(launches, span_us=span_us)
        else:
            warnings += _cut_digits_warning(origin_us, start_us, launches.duration_us)
            spans = Spans()
            spans.add_all(_lanes(cells, launches), _names(launches), start_us, launches.duration_us)
            timeline, more = spans.timeline(sheets[0].path, {})
            rows = spans.rows_in(timeline)
            launches = replace(launches, span_us=span_us, rows=rows if rows.min() >= 0 else None)
            timeline, warnings = replace(timeline, origin_us=timeline.origin_us + origin_us), warnings + more
    if cells.words:
        warnings.append(not_numbers(sheets[0].path, {headers[key]: cell for key, cell in cells.words.items()}))
    return Profile(run, timeline, launches=launches, events=Events.OTHER, warnings=tuple(warnings))


def _launches(cells: Cells, headers: dict[str, str], warnings: list[ProfileWarning]) -> Launches:
    duration_us, names, types = cells.numbers(*DURATION), _stated_names(cells), cells.labels(*_TYPE)
    task_types = cells.labels(*_TASK_TYPE)
    kinds = np.fromiter(map(operators.kind_of, names, task_types), np.uint8)
    for launch in np.flatnonzero(kinds == LaunchKind.COLLECTIVE).tolist():
        names[launch] = types[launch] if types[launch].startswith("hcom_") else operators.without_serial(names[launch])
    kernel, kernels = pd.factorize(np.array(names, object), sort=True)
    is_doubtful = np.any([outlasts(cells.numbers(key), duration_us) for key in _CORE_TIMES], axis=0)
    warnings += _doubt_warning(int(np.sum(is_doubtful)))
    blocks = cells.numbers("block dim", "block num")
    return Launches(
        kernels=list(kernels),
        kernel=kernel,
        duration_us=duration_us,
        ratios=_ratios(cells, is_doubtful),
        fields=[Field(name, Unit.TEXT, cells.table[key].to_numpy(object)) for key, name in headers.items()],
        is_main=True,
        shapes=Labels.of(cells.labels("input shapes")),
        data_types=Labels.of(cells.labels("input data types")),
        types=Labels.of(types),
        steps=Labels.of(cells.labels("step id")),
        kinds=kinds if any(task_types) or kinds.any() else None,
        sides=Labels.of(_SIDE_OF_TASK.get(task_type.upper(), "") for task_type in task_types),
        blocks=np.where(blocks > 0, blocks, np.nan) if (blocks > 0).any() else None,
        profiled_as=Labels.of(map(cache(operators.profiled_as), names, types)),
    )


def _stated_names(cells: Cells) -> list[str]:
    names = cells.text(*NAME)
    assert names is not None
    return list(names.str.strip())


def _names(launches: Launches) -> list[str]:
    return Labels(launches.kernels, launches.kernel).each()


def _lanes(cells: Cells, launches: Launches) -> list[LaneName]:
    @cache
    def lane(device: str, stream: str, is_collective: bool) -> LaneName:
        name = "communication" if is_collective else f"stream {stream}" if stream else "kernels"
        return LaneName(f"device {device}".strip(), name)

    are_collectives = launches.are(LaunchKind.COLLECTIVE).tolist()
    return list(map(lane, cells.labels(*_DEVICE), cells.labels("stream id"), are_collectives))


def _drop_strays(cells: Cells) -> list[ProfileWarning]:
    """A start that was never set is 0, decades before the others."""
    start_us = cells.numbers(*START)
    others = start_us[start_us > 0]
    if not (len(others) and (start_us == 0).any()):
        return []
    length_us = others.max() - others.min() + np.max(cells.numbers(*DURATION))
    if others.min() < max(_STRAY_FROM_US, _STRAY_FROM * length_us):
        return []
    cells.table = cells.table[start_us != 0]
    return [strays_warning(int(np.sum(start_us == 0)))]


def _are_second_rows(cells: Cells, start_us: Values) -> NDArray[np.bool_]:
    """A collective has a row of its own, and may have another for the kernel that carries it out."""
    names, end_us = _stated_names(cells), start_us + cells.numbers(*DURATION)
    kinds = np.fromiter(map(operators.kind_of, names, cells.labels(*_TASK_TYPE)), np.uint8)
    is_collective, is_second = (kinds == LaunchKind.COLLECTIVE) & ~np.isnan(start_us), np.zeros(len(names), np.bool_)
    is_own = is_collective & np.array([name.startswith("hcom_") for name in names])
    has_no_stream, devices = np.array(cells.labels("stream id")) == "", np.array(cells.labels(*_DEVICE))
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


def _ratios(cells: Cells, is_doubtful: np.typing.NDArray[np.bool_]) -> dict[SidePipe, Values]:
    """The ratios, not the times: with a block count of 0 every time is 0, and the ratios still hold."""
    ratios = {
        _side_pipe(match[1], match[2]): cells.numbers(key)
        for key in cells.table.columns
        if (match := _RATIO.fullmatch(key))
    }
    # The side that a kernel does not use is written as 0.
    was_used = {side: np.any([r > 0 for p, r in ratios.items() if p.side == side], axis=0) for side, *_pipe in ratios}
    return {pipe: np.where(was_used[pipe.side] & ~is_doubtful, values, np.nan) for pipe, values in ratios.items()}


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
