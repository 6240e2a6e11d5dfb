"""The container and the CSVs hold the same counters under different names, and each CSV repeats a few."""

import re

from insightlite.model.board import CounterTable
from insightlite.model.fields import Field

# A CSV's column without its side, and the container's name for that counter.
_TWINS = {
    r"(mte\d|scalar)_(?:time|ratio)": r"\1: (cycle|active rate)",
    r"fixpipe_(?:time|ratio)": r"FIXP: (cycle|active rate)",
    r"(mte\d)_instructions": r"\1: instructions",
    r"(mte\d)_wait_ratio": r"\1: wait cycles",
    r"cube_(?:time|ratio|total_instr_number)": r"Cube All Active",
    r"cube_(fp|int)\d*_(?:ratio|instr_number)": r"Cube \1",
    r"cube_wait_ratio": r"Cube Wait",
    r"vec_(?:time|ratio)": r"Vector All Active.?",
    r"vec_(fp32|fp16|misc|wait)_ratio": r"Vector \1",
    r"vec_int(\d+)_ratio": r"Vector S\1",
    r"vec_\w+_cflt_ratio": r"Vector .* Block",
    r"(?:r\d_)?(read|write)_cache_(hit|miss)\w*": r"L2 Cache \1: \2",
    r"(read|write|total)_hit_rate": r"L2 Cache \1: hit rate",
    r"icache_miss_rate": r"iCache Total: hit rate",
    r"(?:main_mem_(read|write)_bw|(read|write)_main_memory_datas)": r"\1\2 Main Memory: .*",
    r"(l1|l0[abc]|ub)_(?:read|write)_bw\w*": r"\1 (Read|Write) .*: throughput",
    r"(?:gm_to_(l1|ub)|(l1|l0c|ub)_to_(?:gm|l1))_.*": r"\1\2 (Read|Write) (GM|HBM): .*",
}


def repeated_counters(tables: list[CounterTable]) -> frozenset[Field]:
    in_container = "\n".join({field.name for table in tables if ".csv" not in table.title for field in table.fields})
    seen, repeats = set(), set()
    for table in (table for table in tables if ".csv" in table.title):
        part = table.title.rpartition(", ")[2]
        for field in table.fields:
            if (part, field.name) in seen or _has_twin(field.name, in_container):
                repeats.add(field)
            seen.add((part, field.name))
    return frozenset(repeats)


def _has_twin(column: str, in_container: str) -> bool:
    for pattern, twin in _TWINS.items():
        if match := re.fullmatch(f"(?:ai[cv]_)?{pattern}", column, re.IGNORECASE):
            return bool(re.search(f"^{match.expand(twin)}$", in_container, re.IGNORECASE | re.MULTILINE))
    return False
