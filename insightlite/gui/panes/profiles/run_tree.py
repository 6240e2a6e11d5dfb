"""Runs arranged by folder, with the folders that offer no choice left out."""

import re
from dataclasses import dataclass, field
from itertools import takewhile
from pathlib import Path

from insightlite.model.run import Run
from insightlite.wording.phrases import folder_label, run_title

_TOOL_MADE = re.compile(r"OPPROF_\w+|simulator|\d+")


@dataclass
class Node:
    label: str
    path: Path
    run: Run | None = None
    children: list["Node"] = field(default_factory=list)


def run_tree(root: Path, runs: list[Run]) -> Node:
    """A folder with one run under it stands for that run: `add/OPPROF_…/simulator` is listed as `add`."""
    if len(runs) == 1:
        is_own_folder = not root.is_relative_to(runs[0].path) and not root.name.isdecimal()
        return Node(_label(root, runs[0]) if is_own_folder else run_title(runs[0]), root, runs[0])
    return _branch(root, runs)


def _label(folder: Path, run: Run) -> str:
    """The folder, and those of the user's own between it and the run."""
    between = takewhile(lambda part: not _TOOL_MADE.fullmatch(part), run.path.relative_to(folder).parts)
    label = "/".join([folder_label(folder.name), *between])
    is_stamp = label != folder.name and not run.name.startswith("OPPROF_") and folder.name.startswith("OPPROF_")
    return f"{label} {run.name}" if is_stamp else label


def _branch(folder: Path, runs: list[Run]) -> Node:
    label = folder_label(folder.name) or str(folder)
    if len(runs) == 1:
        return Node(_label(folder, runs[0]), folder, runs[0])
    by_child: dict[Path, list[Run]] = {}
    children = [Node(run_title(run), run.path, run) for run in runs if not run.path.parent.is_relative_to(folder)]
    for run in runs:
        if run.path.parent.is_relative_to(folder):
            by_child.setdefault(folder / run.path.relative_to(folder).parts[0], []).append(run)
    children += [_branch(child, below) for child, below in by_child.items()]
    if len(children) == 1:
        return Node(f"{label}/{children[0].label}", folder, None, children[0].children)
    return Node(label, folder, None, children)
