"""The topic, unit and meaning of a counter, from its names in the container or in a CSV."""

import re
from functools import lru_cache

from insightlite.model.board import Topic
from insightlite.model.fields import Unit
from insightlite.support.i18n import N_, _

_UNIT_IN_NAME = re.compile(r"\((us|%|GB/s|KB)\)", re.IGNORECASE)
# The vendor's GB and KB are binary.
_STATED_UNITS = {"us": (Unit.US, 1), "%": (Unit.FRACTION, 0.01), "gb/s": (Unit.GIB_PER_S, 1), "kb": (Unit.BYTES, 1024)}
_IMPLIED_UNITS = (
    (r"ratio$|rate$", Unit.FRACTION),
    (r"cycles?$", Unit.CYCLES),
    (r"fops$", Unit.OPERATIONS),
    (r"(instructions|number|requests|hit|miss|allocate|victim|total)$", Unit.COUNT),
)
_TOPICS = (
    (r"conflict|cflt|(all|request) block$", Topic.CONFLICTS),
    (r"^(l2|i)?cache", Topic.CACHE),
    (r"^(pipe|scalar)", Topic.PIPES),
    (r"^(arithmetic|compute)", Topic.COMPUTE),
    (r"^(memory|gm|hbm|l1|l0|ub|cube|vec|dcache)", Topic.MEMORY),
)
# The first that matches "table name", in lower case, is taken.
# fmt: off
_MEANINGS = (
    (r"ai[cv] time$", N_("How long the sub-block ran.")),
    (r"total cycles$", N_("The cycles that the sub-block ran.")),
    (r"bank ?group", N_("The vector unit stalled because two accesses fell in one group of UB banks.")),
    (r"bank (cflt|conflict)", N_("The vector unit stalled because a read and a write fell in one UB bank.")),
    (r"resc cflt|resource conflict", N_("The vector unit stalled because an execution unit was taken.")),
    (r"mte cflt|mte urgent", N_("The vector unit stalled to let a copy reach UB.")),
    (r"total cflt|all block$", N_("All stalls of the vector unit: banks, bank groups, execution units and copies.")),
    (r"cflt", N_("Stalls of this part of the vector unit.")),
    (r"wait ib", N_("The scalar unit waited for instructions to be fetched.")),
    (r"wait id|internuclear", N_("The scalar unit waited for this flag from another core.")),
    (r"stall", N_("The scalar unit stalled because this pipe's queue or buffer was busy.")),
    (r"scalar (single|dual)", N_("The scalar unit issued one instruction a cycle (single), or two (dual).")),
    (r"wait", N_("Blocked on a flag. This can overlap the pipe's busy time.")),
    (r"icache miss rate", N_("The share of instruction fetches that missed the instruction cache.")),
    (r"hit rate", N_("Hits over all accesses. Data that is read only once always misses.")),
    (r"victim", N_("Misses that pushed another line out of the cache.")),
    (r"cache.* miss", N_("Accesses that the cache could not serve.")),
    (r"cache.* hit", N_("Accesses that the cache served.")),
    (r"cache.* total$", N_("Hits and misses together.")),
    (r"active bw", N_("Bytes over the time that the pipe was busy.")),
    (r"l1 (to|write) (gm|hbm)", N_("The collector's estimate. It can be large for a kernel that never does this.")),
    (r"peak$", N_("Bandwidth over one core's peak, as the file has it. On a 910B it often uses a wrong peak.")),
    (r"usage rate", N_("Bandwidth over one core's peak on this path.")),
    (r"main mem", N_("All that the core moved to or from outside, L2 hits included.")),
    (r"datas", N_("The bytes moved on this path.")),
    (r"throughput$", N_("Bytes over the whole run, of the task for a mix kernel. “X Read Y” flows from Y into X.")),
    (r"aic l1 read bw", N_("Bytes out of L1 over the whole run. Collectors before July 2026 state twice the truth.")),
    (r" bw", N_("Bytes over the whole run, of the task for a mix kernel. “Read” flows out of the buffer.")),
    (r"requests$", N_("Accesses on this path; their size differs by path. Rows can repeat one counter.")),
    (r"cube fops", N_("Instructions times 8192, whatever the matrix size: no true count of operations.")),
    (r"^compute shares.* (fp|int)$", N_("The cube's share of cycles on floating-point (FP) or integer work.")),
    (r"fops|data size", N_("The operations that were computed.")),
    (r"instr|^compute counts", N_("The instructions of this kind that were executed.")),
    (r"scalar.*(time|ratio|cycle|rate)$", N_("The scalar unit's busy time. It includes stalls and waiting.")),
    (r"ratio$", N_("Busy time over the sub-block's own; for a mix kernel, over the task's whole microseconds.")),
    (r"active rate$|^compute shares", N_("Busy cycles over the sub-block's own.")),
    (r"(time|cycle)$", N_("How long the pipe was busy.")),
)
# fmt: on
STALL_MEANINGS = {
    "IBuf_Empty": N_("No instruction had been fetched."),
    "Nop_Cycles": N_("The compiler inserted idle cycles."),
    "Scoreboard_Not_Ready": N_("It waited for an earlier result."),
    "Register_bank_conflict": N_("Two operands lay in one register bank."),
    "Resource_conflict": N_("The execution unit was busy."),
    "Warp_Level_Sync": N_("It waited for other warps."),
    "Divergence_Stack_Spill": N_("Threads took different branches."),
    "Others": N_("Any other reason."),
}


def without_unit(name: str) -> str:
    return _UNIT_IN_NAME.sub("", name).strip()


@lru_cache(maxsize=1024)
def unit_of(column: str) -> tuple[Unit, float]:
    """The unit, and what the file's figure is multiplied by to be in it."""
    if stated := _UNIT_IN_NAME.search(column):
        return _STATED_UNITS[stated[1].lower()]
    return next((unit for pattern, unit in _IMPLIED_UNITS if re.search(pattern, column.lower())), Unit.UNKNOWN), 1


@lru_cache(maxsize=4096)
def topic_and_meaning(table: str, name: str) -> tuple[Topic, str]:
    words = f"{table} {name}".lower().replace("_", " ")
    topic = next((topic for pattern, topic in _TOPICS if re.search(pattern, words)), Topic.OTHER)
    meaning = next((text for pattern, text in _MEANINGS if re.search(pattern, words)), None)
    if meaning is None or topic is Topic.OTHER:
        return topic, _("This figure is not known to insightlite. It is shown as the file has it.")
    return topic, _(meaning)
