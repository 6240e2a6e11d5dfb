"""Which kernel a run is of, and on how much data. Only runs of the same work make a series."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import islice
from typing import TypeVar

import numpy as np

from insightlite.analysis.dependencies.audit import written_bytes
from insightlite.analysis.dependencies.program import Program
from insightlite.analysis.whose_code.attribution import Attribution
from insightlite.analysis.whose_code.function_names import function_at
from insightlite.model.code import base_name, normal_path
from insightlite.model.fields import known
from insightlite.model.kept import Work, are_other_amounts
from insightlite.model.profile import Events, Profile

T = TypeVar("T")

_KERNELS_KEPT, _TASKS_KEPT, _MOSTLY_THE_SAME = 50, 200, 0.5
_BUILD = re.compile(r"(_[0-9a-f]{32})?(_\d+)?(_mix_ai[cv])?$")
_VERSION = re.compile(r"[-_.]v\d+(?![^-_.])", re.IGNORECASE)
_ENTRY = re.compile(r"^[^/\n]*?\b__global__\b[^;{}]{0,200}?\bvoid\s+(\w+)\s*\(", re.MULTILINE)


def without_build(kernel: str) -> str:
    """The compiler appends a hash, a tiling key and the side."""
    return _BUILD.sub("", kernel, count=1)


def work_of(profile: Profile, attribution: Attribution | None, program: Program | None) -> Work:
    run = profile.run
    if board := profile.board:
        kernel, size = without_build(run.name), known(board.sub_blocks.written_bytes.sum()) or None
        return Work(run.kind, kernel, shape=run.shape, written_bytes=size, build=run.name.removeprefix(kernel))
    if launches := profile.launches:
        longest = np.argsort(-np.bincount(launches.kernel, np.nan_to_num(launches.duration_us)))[:_KERNELS_KEPT]
        return Work(run.kind, kernels=tuple(launches.kernels[index] for index in longest.tolist()))
    if not (attribution and program):
        tasks = profile.timeline.sites.names if profile.timeline and profile.events is Events.TASKS else ()
        return Work(run.kind, file=run.shown().stem, tasks=tuple(tasks[:_TASKS_KEPT]))
    entry = attribution.ownership.entry
    # Only the folders of several launches are named after their kernels.
    kernel = without_build(run.name) if run.path.parent.name.isdecimal() and run.name in run.path.parts[:-2] else ""
    is_whole = not (profile.is_partial or profile.is_incomplete)
    return Work(
        run.kind,
        kernel or (_entry_function(profile, attribution, entry) if entry else ""),
        base_name(entry) if entry else _folder_of(profile),
        written_bytes=written_bytes(program, attribution) if is_whole else None,
        build=run.name.removeprefix(kernel) if kernel else "",
    )


def _entry_function(profile: Profile, attribution: Attribution, entry: str) -> str:
    text = next((text for file, text in profile.code.sources.items() if normal_path(file) == entry), "")
    if len(declared := set(_ENTRY.findall(text))) == 1:
        return str(declared.pop())
    outermost = (
        next((frame.line for frame in reversed(stack) if normal_path(frame.file) == entry), 0)
        for stack in islice(attribution.timeline.sites.stacks, 1000)
    )
    line = next((line for line, _count in Counter(outermost).most_common() if line), 0)
    name = function_at(entry, text, line) if line and text else None
    return name if name and (name in declared or entry.endswith(".py")) else ""


def _folder_of(profile: Profile) -> str:
    """With no stacks, all that tells kernels apart is where the user put them. `round1` and `round2` are one place."""
    own = (
        part for part in reversed(profile.run.shown().parts) if not re.match(r"OPPROF_|simulator$|.*\.(bin|json)", part)
    )
    return re.sub(r"[-_. ]*v?\d+$", "", next(own, ""))


@lru_cache(maxsize=4096)
def family_of(name: str) -> str:
    """Users keep the versions of a kernel as `softmax_v1` and `softmax_v2`."""
    return _VERSION.sub("", name).lower()


def is_version_of(name: str, other: str) -> bool:
    return family_of(name) == family_of(other)


def is_same_kernel(one: Work, other: Work) -> bool:
    if one.kernels or other.kernels:
        shared = len(set(one.kernels) & set(other.kernels))
        return shared >= _MOSTLY_THE_SAME * max(len(one.kernels), len(other.kernels))
    if one.tasks and other.tasks and set(one.tasks).isdisjoint(other.tasks):  # an edit may rename most, but not all
        return False
    names_agree = is_version_of(one.kernel, other.kernel) or not (one.kernel and other.kernel)
    return names_agree and is_version_of(one.file, other.file)


def writes_another_amount(one: Work, other: Work) -> bool:
    return are_other_amounts(one.kind, one.written_bytes, other.written_bytes)


def is_same_work(one: Work, other: Work) -> bool:
    is_alike = one.kind == other.kind and one.shape == other.shape
    return is_alike and is_same_kernel(one, other) and not writes_another_amount(one, other)


def of_its_own_build(runs: Sequence[T], works: Sequence[Work], work: Work) -> list[T]:
    """A new tiling key may be an edit, but one that comes back is another path through the kernel."""
    is_back = any(other.full_name == work.full_name for other in works)
    pairs = zip(runs, works, strict=True)
    return [run for run, other in pairs if not (is_back and other.kernel == work.kernel and other.build != work.build)]
