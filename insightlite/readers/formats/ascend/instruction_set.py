"""Ascend's instructions and their operand text. Whatever does not parse gives None."""

import contextlib
import json
import math
import re
from collections import Counter
from collections.abc import Hashable, Iterable
from functools import lru_cache
from typing import Any

from insightlite.model.code import base_name
from insightlite.model.instruction_set import Buffer, Copy, CrossFlag, Flag, Lock, Op, Reach, VectorUse
from insightlite.readers.formats.ascend.dialect import is_pipe, pipe_named

_BY_NAME = (
    (r"SET_FLAG|set_event|RLS_BUF", Op.SET),
    (r"WAIT_FLAG_DEV|WAIT_INTRA_BLOCK", Op.CROSS_WAIT),
    (r"WAIT_FLAG|wait_event|GET_BUF", Op.WAIT),
    (r"SET_CROSS_CORE|SET_INTRA_BLOCK", Op.CROSS_SET),
    (r"(PIPE_)?BAR(RIER)?$", Op.BARRIER),
    (r"(?i:MOVEMASK|MOV_SPR|MOV_\w+_SPR|PUSH_PB|scalar_mov_(xd_special|special_xn))", Op.SET_UP),
)
_SETS_MODE = ("mov_spr_xn", "scalar_mov_xd_special", "scalar_mov_special_xn")
# What the names of copies and of computations have in common, on every chip so far.
_COPY_NAME = re.compile(r"MOV|LOAD|STORE|COPY|DMA|^FIX|^SET_\w*2D|^SET_L[01]|2COL|PRELOAD|^(LD|ST)", re.IGNORECASE)
_COMPUTE_NAME = re.compile(r"^(V|RV_|SIMT)|MAD|MOV|SCATTER|GATHER|SORT|^(LD|ST)|_VA", re.IGNORECASE)
# A comma can be missing, so a value is only what its kind allows.
_ITEM = re.compile(r"(\w+)(?:/\w+)?(?::(?:X\d+=)?|=)(0x[0-9a-f]+|\w*)")
_TYPE_BITS = re.compile(r"[A-Z]+(\d+)")
_310P_TYPE_BITS = (8, 16, 32, 8, 32, 16, 32, 32, 32, 16)
_FIXP_HALF_BYTES = {
    **dict.fromkeys((1, 10, 11, 12, 13, 16), 4),
    **dict.fromkeys((8, 9, 23, 24), 2),
    **dict.fromkeys((21, 22, 25, 26), 1),
}
_TWO_SOURCES = re.compile(r"V(ADD|SUB|MUL|DIV|MAX|MIN|AND|OR|SEL|MLA|MADD|ADDRELU|SUBRELU|MADDRELU|CMP\w*)$")
_REDUCTION = re.compile(r"VC(G|P)?(ADD|MAX|MIN)$")
_ONE_SOURCE = re.compile(r"V(ABS|EXP|LN|REC|RELU|LRELU|SQRT|RSQRT|NOT|SHL|SHR|AXPY|CONV\w*|(ADD|MUL|MAX|MIN)S)$|MOVEV$")
_BLOCK_BYTES, _BLOCKS_PER_REPEAT, _BANK_GROUPS = 32, 8, 16
_BEST_ALIGNMENT = 512
_COUNT_MODE_BIT = 56
_IDS_PER_VECTOR_CORE = 16
_REACH_BY_MODE = (Reach.ALL_OF_ITS_SIDE, Reach.SIBLINGS_OF_ITS_SIDE, Reach.SIBLINGS_OF_THE_OTHER_SIDE)
_OPERANDS_OF_MMAD = {"XD": "L0C", "XN": "L0A", "XM": "L0B"}
_SET_UP_FILE = re.compile(r"kernel_(tpipe|queue|tquebind|tbuf)")
_DEBUG_FILE = re.compile(r"dump_tensor|printf|print_impl|kernel_log|asc_debug|asc_dump|time_?stamp|TPrint")
_DEBUG_CALL = re.compile(
    r"\b(printf|PRINTF|DumpTensor|DumpAccChkPoint|PrintTimeStamp|device_print|dump_tensor|asc_dump\w*|asc_time_stamp"
    r"|TPRINT)\s*(<[^()]*>\s*)?\("
)
_COMMENT = re.compile(r"//.*|/\*.*?\*/|#.*")


@lru_cache(maxsize=4096)
def _op_by_name(name: str) -> Op | None:
    """Every ranking of every selection asks again."""
    return next((op for pattern, op in _BY_NAME if re.match(pattern, name, re.IGNORECASE)), None)


class AscendInstructions:
    def op(self, lane: str, name: str) -> Op:
        if (found := _op_by_name(name)) is not None:
            return Op.BARRIER_ALL if found is Op.BARRIER and lane == "ALL" else found
        if lane == "SCALAR":
            return Op.LOAD_STORE if re.match(r"(?i)(LD|ST)[IP]?_|scalar_(ld|st)", name) else Op.OTHER
        if lane == "FLOWCTRL":
            return Op.JUMP
        return Op.COPY if lane.startswith(("MTE", "FIXP")) else Op.OTHER if lane in ("ALL", "EVENT") else Op.COMPUTE

    def queue(self, lane: str) -> str | None:
        if lane.startswith(("RVEC", "WARP_")):  # VF, on PUSHQ, spans them
            return None
        return {"FLOWCTRL": "SCALAR", "PUSHQ": "VECTOR"}.get(lane, lane)

    def flag(self, operands: str) -> Flag | None:
        items = _items(operands)
        for keys in (
            ("PIPE", "TRIGGERPIPE", "FLAGID"),
            ("pipe_type", "tigger_pipe", "event_id"),
            ("target_pipe", "consumer_pipe", "flag_id"),
            ("target_pipe", "sync_consumer_pipe", "sync_flag_id"),
        ):
            if all(key in items for key in keys):
                source, target, number = (str(items[key]) for key in keys)
                return Flag(pipe_named(source), pipe_named(target), number)
        return None

    def lock(self, operands: str) -> Lock | None:
        items = _items(operands)
        buffer, turn = items.get("sync_buffer_id"), str(items.get("sync_buffer_round"))
        return None if buffer is None else Lock(str(buffer), int(turn) if turn.isdecimal() else None)

    def hand_over(self, core: str, name: str, operands: str) -> Hashable | None:
        items, (family, _dot, part) = _items(operands), core.partition(".")
        if "pair" in items:
            return family, items["pair"]
        if "INTRA_BLOCK" not in name or not str(items.get("sync_id")).isdecimal():
            return None
        # The cube's id d is id d % 16 of vector core d // 16. The forms with an immediate id pair with each other.
        is_cube = part.startswith("cube")
        number = int(items["sync_id"]) + (_IDS_PER_VECTOR_CORE if part == "veccore1" else 0)
        return family, number, is_cube == name.startswith("SET"), name.endswith("I")

    def cross_flag(self, name: str, operands: str) -> CrossFlag | None:
        with contextlib.suppress(LookupError, ValueError, TypeError):
            value = _value(_items(operands), "XN")
            if name.upper().startswith("SET_CROSS_CORE"):
                return CrossFlag(_bits(value, 8, 4), _REACH_BY_MODE[_bits(value, 4, 2)])
            return CrossFlag(value, None)
        return None

    def buffers(self, name: str, operands: str, lane: str) -> list[Buffer] | None:
        with contextlib.suppress(LookupError, ValueError, TypeError):
            return _buffers(name.upper(), _items(operands), lane)
        return None

    def knows(self, lane: str, name: str) -> bool:
        if not (is_pipe(lane) or lane == "EVENT"):  # on ALL, only barriers are known
            return self.op(lane, name) not in (Op.OTHER, Op.COPY, Op.COMPUTE)
        pattern = {Op.COPY: _COPY_NAME, Op.COMPUTE: _COMPUTE_NAME}.get(self.op(lane, name))
        return pattern is None or pattern.search(name) is not None

    def takes_mask(self, name: str) -> bool:
        return any(pattern.match(name.upper()) for pattern in (_TWO_SOURCES, _REDUCTION, _ONE_SOURCE))

    def copy(self, name: str, operands: str, lane: str = "") -> Copy | None:
        with contextlib.suppress(LookupError, ValueError, TypeError):
            return _copy(name.upper(), _items(operands), lane)
        return None

    def vector_use(self, name: str, operands: str, masks: list[str], modes: list[str]) -> VectorUse | None:
        with contextlib.suppress(LookupError, ValueError, TypeError, ZeroDivisionError):
            return _vector_use(name.upper(), _items(operands), _mask(masks), _counts_elements(modes))
        return None

    def sets_mode(self, name: str) -> bool:
        return name.lower() in _SETS_MODE

    def is_call(self, name: str) -> bool:
        return name.upper().startswith(("CALL", "RET"))

    def is_set_up_file(self, path: str) -> bool:
        return _SET_UP_FILE.match(base_name(path)) is not None

    def is_debug_file(self, path: str) -> bool:
        return _DEBUG_FILE.search(base_name(path)) is not None

    def is_debug_call(self, code: str) -> bool:
        return _DEBUG_CALL.search(_COMMENT.sub("", code)) is not None


def _items(operands: str) -> dict[str, Any]:
    if operands.startswith("{"):
        with contextlib.suppress(ValueError, RecursionError):
            items = dict(json.loads(operands))
            return {**dict(_ITEM.findall(str(items.get("arguments", "")))), **items}
    return dict(_ITEM.findall(operands))


def _value(items: dict[str, Any], key: str) -> int:
    return int(items[key], 0)


def _bits(value: int, first: int, width: int) -> int:
    return value >> first & (1 << width) - 1


def _type_bits(items: dict[str, Any]) -> int:
    """Of the widest type involved: that sets how many lanes a repeat has."""
    if "type" in items:
        return _310P_TYPE_BITS[int(items["type"])]
    type_name = items.get("Dtype") or items["Conv_type"]
    return 32 if type_name == "FMIX" else max(map(int, _TYPE_BITS.findall(type_name)))


def _copy(name: str, items: dict[str, Any], lane: str) -> Copy | None:
    if "processed_bytes" in items:
        if not {"src_mem", "dst_mem"} & items.keys():  # only the name and the pipe tell the ends
            is_external = (
                re.search(r"_(OUT|GM)(_|$)", name) or lane == "MTE2" or (lane == "MTE3" and "SRC_TO_DST" in name)
            )
            return Copy(float(items["processed_bytes"]), bool(is_external), None)
        ends = {end: items.get(f"{end}_addr") for end in ("src", "dst") if items.get(f"{end}_mem") in ("OUT", "GM")}
        places = [
            items.get("burst_len", items["processed_bytes"]),
            *(int(a, 0) if isinstance(a, str) else a for a in ends.values()),
        ]
        return Copy(float(items["processed_bytes"]), bool(ends), _is_aligned(places) if ends else None)
    if "xmValue" in items:
        items = {**items, "XM": items["xmValue"], "XN": items["xnValue"], "XD": items["xdValue"]}
    shape = _value(items, "XM")
    row: float
    if "ND2NZ" in name:
        rows, row = _bits(shape, 16, 16) * max(1, _bits(shape, 4, 12)), _bits(shape, 32, 16) * _type_bits(items) / 8
    elif name.startswith("LOAD_") and "2D" in name:
        rows, row = _bits(shape, 16, 8), 512
    elif name.startswith("FIX_"):
        rows, row = (
            _bits(shape, 16, 16),
            _bits(shape, 4, 12) * _FIXP_HALF_BYTES.get(_bits(_value(items, "XT"), 34, 5), 8) / 2,
        )
    elif name.startswith("MOV_") and "ALIGN" in name:
        rows, row = _bits(shape, 4, 12), _bits(shape, 16, 21)
    elif name.startswith("MOV_"):
        rows, row = _bits(shape, 4, 12), _bits(shape, 16, 16) * _BLOCK_BYTES
    else:
        return None
    reads = items.get("Src") == "OUT" or "_OUT_TO" in name
    is_external = reads or items.get("Dst") == "OUT" or name.endswith("_TO_OUT")
    # Rows that follow on each other are one long row.
    gap = (
        _bits(shape, 32 if reads else 48, 16)
        if name.startswith("MOV_") and "ALIGN" not in name and "ND2NZ" not in name
        else None
    )
    places = [
        _value(items, "XN" if reads else "XD"),
        *([rows * row] if gap == 0 else [row] if name.startswith("MOV_") and "ND2NZ" not in name else []),
    ]
    return Copy(rows * row, is_external, _is_aligned(places) if is_external else None) if rows * row else None


def _buffers(name: str, items: dict[str, Any], lane: str) -> list[Buffer] | None:
    size = 1
    if lane == "CUBE":
        memories = _OPERANDS_OF_MMAD
    elif lane == "VECTOR":
        roles = ("XD",) if name == "MOVEV" else ("XD", "XN", "XM") if _TWO_SOURCES.match(name) else ("XD", "XN")
        memories = dict.fromkeys(roles, "UB")
    elif copy := _copy(name, items, lane):
        size = math.ceil(copy.size)
        memories = {role: items[end] for role, end in (("XD", "Dst"), ("XN", "Src")) if items[end] != "OUT"}
    else:
        return None
    return [Buffer(memory, _value(items, role), _value(items, role) + size) for role, memory in memories.items()]


def _is_aligned(places: Iterable[Any]) -> bool:
    return all(place % _BEST_ALIGNMENT == 0 for place in places)


def _mask(set_ups: list[str]) -> tuple[int, int] | None:
    """The low and the high half."""
    halves: dict[int, int] = {}
    masks = [items for items in map(_items, set_ups) if "SPR" not in items]
    for age, items in enumerate(reversed(masks)):
        # Early files do not say which half; their pairs go high, then low.
        half = int(items.get("Pos", items.get("mask", age % 2)))
        halves.setdefault(
            half, _value(items, "XN" if "XN" in items else [key for key in items if re.fullmatch(r"X\d+", key)].pop())
        )
    return (halves[0], halves[1]) if len(halves) == 2 else None


def _counts_elements(modes: list[str]) -> bool | None:
    """None if no instruction was seen to set the mode."""
    for items in map(_items, reversed(modes)):
        if "SPR_CTRL" in items or items.get("SPR") == "CTRL":
            return bool(_bits(_value(items, "SPR_CTRL" if "SPR_CTRL" in items else "XN"), _COUNT_MODE_BIT, 1))
    return None


def _may_be_a_count(mask: tuple[int, int]) -> bool:
    """Masks of bits nearly always enable the first lanes, or repeat a pattern far past any count."""
    low, high = mask
    return not high and low < 2**32 and bool(low & low + 1)


def _vector_use(
    name: str, items: dict[str, Any], mask: tuple[int, int] | None, counts: bool | None
) -> VectorUse | None:
    if "repeat" in items:
        repeats = _value(items, "repeat")
        written = [(_value(items, "dest_addr"), _value(items, "dst_stride"))]
        read = [
            (_value(items, f"{k}_addr"), _value(items, f"{k}_stride"))
            for k in ("src", "src1")
            if f"{k}_stride" in items
        ]
    else:
        config, target, source = (_value(items, role) for role in ("XT", "XD", "XN"))
        repeats = _bits(config, 56, 8)
        if _TWO_SOURCES.match(name):
            written, read = (
                [(target, _bits(config, 0, 8))],
                [(source, _bits(config, 8, 8)), (_value(items, "XM"), _bits(config, 16, 8))],
            )
        elif _REDUCTION.match(name):
            written, read = [], [(source, _bits(config, 16, 16))]
        elif _ONE_SOURCE.match(name):
            written = [(target, _bits(config, 0, 16))]
            read = [] if name == "MOVEV" else [(source, _bits(config, 16, 16))]
        else:  # it has its own idea of a repeat, or ignores the mask
            return None
    lanes, ways = _BLOCKS_PER_REPEAT * _BLOCK_BYTES * 8 // _type_bits(items), max(_bank_ways(read), _bank_ways(written))
    if mask is None:
        return VectorUse(None, None if counts else repeats, ways)
    if counts is None and _may_be_a_count(mask):
        return VectorUse(None, None, ways)
    if counts:
        repeats = math.ceil(mask[0] / lanes)
        return VectorUse(mask[0] / (repeats * lanes), repeats, ways)
    lanes = min(lanes, 128)
    return VectorUse(_bits(mask[1] << 64 | mask[0], 0, lanes).bit_count() / lanes, repeats, ways)


def _bank_ways(operands: list[tuple[int, int]]) -> int:
    blocks = {
        address // _BLOCK_BYTES + index * stride for address, stride in operands for index in range(_BLOCKS_PER_REPEAT)
    }
    return max(Counter(block % _BANK_GROUPS for block in blocks).values(), default=1)
