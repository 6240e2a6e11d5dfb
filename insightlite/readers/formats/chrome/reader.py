"""Any Chrome trace, as a plain timeline."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from insightlite.model.profile import Events, Profile
from insightlite.model.run import Run
from insightlite.model.timeline import Timeline
from insightlite.model.warnings import ProfileWarning, WarningCode
from insightlite.readers.cache.load import load_timeline
from insightlite.readers.context import LoadContext
from insightlite.readers.files.file_preview import preview_of
from insightlite.readers.files.folder import recorded_at
from insightlite.readers.files.plain import plain_bytes
from insightlite.readers.formats.chrome.dialect import ChromeDialect, Event, arguments_of
from insightlite.readers.trace.dialect import TraceInput
from insightlite.readers.trace.parse_damage import damage_warnings, refuse_if_empty
from insightlite.support.i18n import _

KIND = "trace"
# Microseconds since 1970 leave a float no room for their decimals.
_LONG_TIME = re.compile(rb'"ts"\s*:\s*"?(\d{14,16})\.\d')


class _DumpDialect(ChromeDialect):
    """A converter of simulator logs that leaves the name empty, and ends `detail` with it."""

    def name_of(self, event: Event) -> str:
        return event.name or str(arguments_of(event).get("detail", "")).partition(") ")[2].partition(" ")[0]

    def is_regular(self, event: Event) -> bool:
        return bool(event.name) and super().is_regular(event)


class _Pulsar2Dialect(ChromeDialect):
    """An event is one tile, and goes by its operator, so that an operator's tiles add up."""

    def name_of(self, event: Event) -> str:
        return _operator_of(event.name or "") if event.ph == "X" else event.name or ""


@lru_cache(maxsize=4096)
def _operator_of(tile: str) -> str:
    """The first of several numbers may be the operator's own, as in `Conv_2_0`, unless its name ends in one."""
    if (named := re.fullmatch(r"(.+?)((?:_\d+)*)(_s\d+(?:_\d+)*)?", tile, re.DOTALL)) is None:
        return tile
    stem, numbers = named[1], re.findall(r"_\d+", named[2])
    if named[3]:
        return stem + named[2]
    return stem + numbers[0] if len(numbers) > 1 and not stem[-1].isdecimal() else stem


def is_trace(path: Path) -> bool:
    preview = preview_of(path)
    is_array = preview.data.lstrip().startswith(b"[")
    return preview.has_json(rb'"ph"\s*:\s*"\w"' if is_array else rb'"traceEvents"\s*:\s*\[')


def run_of_file(path: Path) -> Run | None:
    return replace(trace_run(path), is_by_product=True) if is_trace(path) else None


def trace_run(path: Path) -> Run:
    return Run(path, KIND, file_title(path), recorded_at(path))


def file_title(path: Path) -> str:
    """With its folder, since tools give every run's file the same name."""
    return f"{path.parent.name}/{path.name}".lstrip("/")


def load(run: Run, context: LoadContext, clock_mhz: float | None = None) -> Profile:
    preview = preview_of(run.path)
    is_dump = preview.has_json(rb'"pid"\s*:\s*"core\d+_(vec|cube)core') and preview.has_json(rb'"addr"')
    is_estimate = preview.has_json(rb'"pid"\s*:\s*"subgraph_npu')
    dialect = _DumpDialect(1 / (clock_mhz or 1)) if is_dump else _Pulsar2Dialect() if is_estimate else ChromeDialect()
    timeline, warnings = read_trace(run.path, dialect, context)
    if is_dump and not clock_mhz:
        warnings.append(
            WarningCode.NO_CLOCK.says(
                _(
                    "Times are shown as µs, but this converter writes cycles. "
                    "Set the clock (--clock-mhz) to convert them."
                )
            )
        )
    if is_estimate:
        warnings.append(
            WarningCode.DOUBTFUL_TIMES.says(_("These times are the compiler's estimates, not measurements."))
        )
    profile = Profile(run, timeline, events=Events.OTHER, warnings=tuple(warnings))
    return (
        replace(profile, retimed=lambda mhz: load(run, LoadContext(use_cache=context.use_cache), mhz))
        if is_dump
        else profile
    )


def read_trace(path: Path, dialect: ChromeDialect, context: LoadContext) -> tuple[Timeline, list[ProfileWarning]]:
    if dialect.us_per_unit == 1 and (long_time := _LONG_TIME.search(preview_of(path).data)):
        dialect = replace(dialect, origin_us=int(long_time[1]))
    timeline, warnings = read_traces([TraceInput(plain_bytes(path, context.checkpoint), dialect)], path, context)
    return replace(timeline, has_one_span=True), warnings


def read_traces(
    inputs: Sequence[TraceInput], path: Path, context: LoadContext
) -> tuple[Timeline, list[ProfileWarning]]:
    timeline, damage = load_timeline(inputs, context)
    refuse_if_empty(path, timeline, damage)
    return timeline, list(damage_warnings(inputs, damage))
