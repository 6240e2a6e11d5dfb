"""Reading one kernel's traces: every core, and every part of each."""

import contextlib
import json
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import Any

from insightlite.model.code import Code, Frame
from insightlite.model.profile import Clock, ClockSource, Profile
from insightlite.model.run import Run
from insightlite.model.timeline import PS_PER_US
from insightlite.model.warnings import ProfileWarning, WarningCode
from insightlite.readers.context import LoadContext
from insightlite.readers.files.file_preview import FilePreview, preview_of
from insightlite.readers.files.folder import Folder
from insightlite.readers.files.plain import plain_bytes
from insightlite.readers.files.unreadable import why_unreadable
from insightlite.readers.files.values import number
from insightlite.readers.formats.ascend.completion import completion_warnings
from insightlite.readers.formats.ascend.instruction_set import AscendInstructions
from insightlite.readers.formats.ascend.missing_waits import why_flags_are_missing, why_waits_have_no_length
from insightlite.readers.formats.cannsim.dialect import CannsimDialect
from insightlite.readers.formats.cannsim.runs import NEW_SIGN, OLD_SIGN, core_of, part_of, report_command, traces_in
from insightlite.readers.formats.chrome.reader import read_traces
from insightlite.readers.trace.chunks import array_start
from insightlite.readers.trace.dialect import TraceInput
from insightlite.readers.trace.parse import processor_count
from insightlite.readers.trace.parse_damage import some_of
from insightlite.support.errors import InputError
from insightlite.support.i18n import _, sentences

_MHZ = 1650  # the simulator's, unless its summary says otherwise
# Under --no-ticks-to-ns a cycle is 0.001. One writer makes an instruction of one cycle an instant, the other does not.
_TIMED_INSTANT = rb'"ph"\s*:\s*"i"[^{}]*"dur"|"dur"[^{}]*"ph"\s*:\s*"i"'
_ONE_THOUSANDTH = rb'"dur"\s*:\s*0\.001(0{9}\d*)?\s*[,}]'
_THOUSANDTHS = rb'"ph"\s*:\s*"i"[^{}]*"dur"\s*:\s*0\.001\s*[,}]|"dur"\s*:\s*0\.001\s*,[^{}]*"ph"\s*:\s*"i"'


def load(run: Run, context: LoadContext, clock_mhz: float | None = None) -> Profile:
    traces = traces_in(Folder.listed(run.path)) if run.path.is_dir() else [(run.path, core_of(run.path.name))]
    facts, warnings = _kernel_facts(traces[0][0]), list[ProfileWarning]()
    stated_mhz = number(facts.get("frequency_ghz")) * 1000
    mhz = clock_mhz or (stated_mhz if stated_mhz > 0 else _MHZ)
    with ThreadPoolExecutor(processor_count()) as pool:  # zlib lets go of the GIL
        sources = list(pool.map(lambda trace: plain_bytes(trace[0], context.checkpoint), traces))
    readable = [index for index, source in enumerate(sources) if array_start(source) is not None] or [0]
    for path, _core in (trace for index, trace in enumerate(traces) if index not in readable):
        warnings.append(
            WarningCode.DAMAGED.says(_("{file} was left out: {cause}"), file=path.name, cause=why_unreadable(path))
        )
    # The parts of one run are in one unit, which only some of them may betray.
    cycles_per_unit = max((_cycles_per_unit(preview_of(traces[index][0])) for index in readable), default=0)
    dialect = CannsimDialect(cycles_per_unit / mhz if cycles_per_unit else 1)
    inputs = [TraceInput(sources[index], dialect, traces[index][1]) for index in readable]
    timeline, damage_warnings = read_traces(inputs, run.path, context)

    cores, active = {group.name.partition(".")[0] for group in timeline.groups}, number(facts.get("ai_core_active"))
    parts = {(core, part_of(path.name)) for path, core in traces}
    if run.path.is_dir() and (gaps := sorted({core for core, part in parts if part and (core, part - 1) not in parts})):
        warnings.append(WarningCode.DAMAGED.says(_("A part of the trace is missing for {cores}."), cores=some_of(gaps)))
    is_partial = not warnings and (len(cores) < active or (cores == {"core0"} and active != 1))
    if is_partial and not run.path.is_dir():
        warnings.insert(
            0,
            WarningCode.MISSING_CORES.says(
                _("This is one file of a report. For all its cores and parts, open the folder.")
            ),
        )
    elif is_partial:
        text = _("Only core 0 is in this report.") if cores == {"core0"} else _("Some cores are not in this report.")
        warnings.insert(
            0,
            WarningCode.MISSING_CORES.says(
                sentences(text, _("For all cores, run `{command}`.").format(command=report_command(run.shown())))
            ),
        )
    is_whole = not any(warning.voids_duration for warning in (*warnings, *damage_warnings))
    unfinished = (
        list(completion_warnings(timeline, has_all_cores=not is_partial, always_ends=False)) if is_whole else []
    )
    no_waits = why_flags_are_missing(timeline) or why_waits_have_no_length(timeline, PS_PER_US / mhz)
    return Profile(
        run,
        replace(timeline, has_waits=no_waits is None),
        code=Code(quoted={Frame.parse(frame): text for frame, text in timeline.line_texts.items()}),
        instruction_set=AscendInstructions(),
        chip="Ascend 950",
        clock=Clock(mhz, ClockSource.RECOVERED if stated_mhz > 0 else ClockSource.ESTIMATED),
        warnings=(*unfinished, *warnings, *damage_warnings, *filter(None, [no_waits])),
        is_partial=bool(warnings),
        retimed=(lambda mhz: load(run, LoadContext(use_cache=context.use_cache), mhz)) if cycles_per_unit else None,
    )


def _cycles_per_unit(preview: FilePreview) -> int:
    """0 for real microseconds. `displayTimeUnit` says nothing about it."""
    if not preview.has_json(NEW_SIGN) and (preview.data.lstrip().startswith(b"[") or preview.has_json(OLD_SIGN)):
        return 1
    if preview.has_json(_TIMED_INSTANT):
        return 1000 if preview.has_json(_THOUSANDTHS) else 0
    return 1000 if preview.has_json(_ONE_THOUSANDTH) else 0


def _kernel_facts(trace: Path) -> dict[str, Any]:
    for folder in (trace.parent, trace.parent.parent):
        with contextlib.suppress(InputError, ValueError, TypeError, LookupError, RecursionError):
            return dict(json.loads(preview_of(folder / "summary.json").data)["kernel_info"])
    return {}
