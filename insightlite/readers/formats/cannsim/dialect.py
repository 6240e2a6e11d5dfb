"""Both generations of cannsim's traces. A process is a pipe, of a sub-core in the newer one."""

import math
import re
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any

import msgspec

from insightlite.readers.formats.ascend.dialect import AscendDialect, is_pipe, pipe_named
from insightlite.readers.trace.dialect import PASSED_OVER, LaneName, Names

_NOTHING = msgspec.Raw(b"")
_PIPE = re.compile(r"(?:\d\d_)?(?:(AIC|AIV\d)_)?(\w+?)(?:_SLOT\d+)?(?: \((\w+)\))?")
_MERGED_PID = re.compile(r"(?:CHIP(\d+)\.)?(?:KERNEL\d+\.)?CORE(\d+)\.(AIC|AIV\d)")
_SUB_CORES = {"AIC": "cubecore0", "AIV0": "veccore0", "AIV1": "veccore1"}
_ALIASES = {"SCALAR_LDST": "SCALAR", "FC": "FLOWCTRL", "FLOWCONTROL": "FLOWCTRL", "FIXPIPE": "FIXP", "SIMD": "RVECEX"}
_WARP = re.compile(r"SIMT_INSTR_WARP_?0*(\d+)")
_OF_A_COPY: tuple[str, ...] = ("processed_bytes", "burst_number", "burst_length_bytes")
_OF_A_SYNC = ("target_pipe", "sync_consumer_pipe", "sync_flag_id", "sync_buffer_id", "sync_buffer_round")
_NO_INSTRUCTIONS = re.compile(r"DISPATCH|UTILIZATION|[ID]CACHE|REGION|STALL|BUBBLE", re.IGNORECASE)


class _Args(msgspec.Struct, gc=False, frozen=True):
    pc: str | int | None = ""
    source: str | None = ""
    line: str | int | None = ""
    stack: str | list[str] | None = None
    arguments: msgspec.Raw = _NOTHING
    extra_info: msgspec.Raw = _NOTHING
    optimization_hint: msgspec.Raw = _NOTHING
    processed_bytes: float | str | None = None
    burst_number: float | str | None = None
    burst_length_bytes: float | str | None = None
    target_pipe: str | None = None
    sync_consumer_pipe: str | None = None
    sync_flag_id: int | str | None = None
    sync_buffer_id: int | str | None = None
    sync_buffer_round: int | str | None = None
    name: str = ""


class _Event(msgspec.Struct, gc=False):
    args: _Args = _Args()
    cat: str | None = ""
    dur: float = math.nan
    id: str | int | None = None
    name: str = ""
    ph: str = ""
    pid: str | int = ""
    tid: str | int = ""
    ts: float = math.nan


class CannsimDialect(AscendDialect):
    event_type = _Event
    reads_flows = True

    def shape_ids(self, events: Sequence[_Event], table: Mapping[Any, int]) -> list[int]:
        return [table[_shape(event)] for event in events]

    def group_keys(self, events: Sequence[_Event]) -> list[Any] | None:
        return None

    def operands(self, events: Sequence[_Event]) -> list[Any]:
        return [_operands(event.args) for event in events]

    def naming(self, event: _Event) -> tuple[Hashable, str] | None:
        key = {"process_name": str(event.pid), "thread_name": (str(event.pid), str(event.tid))}.get(event.name)
        return (key, event.args.name) if key else None

    def samples(self, event: _Event) -> Iterable[tuple[str, str, float]]:
        return ()  # they repeat what the instructions show, for each of 32 cores

    def place(self, group_key: Any, lane_key: Any, names: Names) -> LaneName:
        pid, tid, category = map(str, lane_key)
        process, thread = names.get(pid, pid), names.get((pid, tid), tid)
        if merged := _MERGED_PID.fullmatch(process) or _MERGED_PID.fullmatch(pid):
            core, sub_core, title = (
                f"{'chip' + merged[1] + '_' if int(merged[1] or 0) else ''}core{merged[2]}",
                merged[3],
                thread,
            )
        else:
            core, sub_core, title = group_key, None, process if pid in names else category or thread
        named = _PIPE.fullmatch(title)
        pipe, sub_core = (named[2].upper(), sub_core or named[1]) if named else (title, sub_core)
        pipe = _WARP.sub(r"WARP_\1", pipe_named(_ALIASES.get(pipe, pipe)))
        is_known = (
            is_pipe(pipe)
            or pipe.startswith("WARP_")
            or pipe == "Q"
            or bool(named and (named[3] or "").endswith("_instr"))
        )
        is_note = not is_known or bool(_NO_INSTRUCTIONS.search(f"{title} {thread}"))
        lane = f"{pipe} notes" if is_note and is_pipe(pipe) else pipe
        return LaneName(f"{core}.{_SUB_CORES.get(sub_core, sub_core.lower())}" if sub_core else core, lane, is_note)


def _shape(event: _Event) -> tuple[Any, ...]:
    args, phase = event.args, event.ph
    if event.name == "TICK_START_EVENT":  # at time 0, so it would stretch the span
        phase = PASSED_OVER
    elif phase == "i" and event.dur == event.dur:  # one cycle long; a dispatch has no `dur`
        phase = "X"
    elif phase in "stf" and event.cat == "Dispatch time":
        phase = PASSED_OVER
    frames = args.stack if isinstance(args.stack, list) else (args.stack or "").split("\n")
    # The order of `stack` is not known, so the frame that `source` names is put first.
    frames = frames[::-1] if len(frames) > 1 and frames[-1] == args.source else frames
    stack = "\n".join(dict.fromkeys(filter(None, [args.source, *frames])))
    lane_key = event.pid, event.tid, event.cat if phase == "X" and event.cat else ""
    return phase, event.name, lane_key, stack, str(args.pc or ""), args.line if isinstance(args.line, str) else ""


def _operands(args: _Args) -> Any:
    text = args.arguments or args.extra_info or args.optimization_hint
    if args.processed_bytes:
        keys = _OF_A_COPY
    elif args.sync_flag_id is not None or args.sync_buffer_id is not None:
        keys = _OF_A_SYNC
    else:
        return text
    stated = {key: value for key in keys if (value := getattr(args, key)) is not None}
    return msgspec.json.encode(stated | ({"arguments": text} if text else {}))
