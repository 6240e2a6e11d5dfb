"""What the names of kernels say, in a table of launches and in a trace alike."""

import re
from functools import lru_cache

from insightlite.model.launches import LaunchKind

_COLLECTIVE = re.compile(r"hcom_|(nc|rc|ec|cn|mc|hc)cl", re.IGNORECASE)
_SERIAL = re.compile(r"(?<=_)(_\d+)+$")
_COPY = re.compile(r"mem(cpy|set)\b", re.IGNORECASE)
_CARRIER = re.compile(r"AivKernel|(all|reduce|broadcast|scatter|send|rec|batchsend|run)\w*Aicpu\w*", re.IGNORECASE)
_BUILD = re.compile(r"_mix_ai[cv]$")


@lru_cache(maxsize=4096)
def kind_of(name: str, task_type: str = "") -> LaunchKind:
    task_type = task_type.upper()
    if task_type in ("HCCL", "COMMUNICATION", "HCCL_AI_CPU") or _COLLECTIVE.match(name) or carries_collective(name):
        return LaunchKind.COLLECTIVE
    if re.search(r"AI_?CPU", task_type):
        return LaunchKind.FALLBACK
    return LaunchKind.COPY if _COPY.match(name) else LaunchKind.KERNEL


def carries_collective(name: str) -> bool:
    """A kernel that does the work of a collective, which is then listed twice."""
    return _CARRIER.fullmatch(name) is not None


def without_serial(name: str) -> str:
    """Each `hcom_allReduce__534_6_1` has a name of its own, and is one more `hcom_allReduce_`."""
    return _SERIAL.sub("", name) if name.startswith("hcom_") else name


def profiled_as(name: str, operator: str) -> str:
    """`msprof op --kernel-name` takes the start of the binary's name, which for a built-in kernel is its operator."""
    return operator or _BUILD.sub("", name)


def operator_in(name: str) -> str:
    """`aclnnCast_CastAiCore_Cast` ends in its type."""
    return name.rpartition("_")[2] if name.startswith("aclnn") and "_" in name else ""
