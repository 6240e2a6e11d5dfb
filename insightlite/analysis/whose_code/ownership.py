"""The decision for the files of one profile.

The user's code is the file that holds the kernel's entry, and that file's project. The entry is the outermost
frame that is neither generated nor a library's. Everything else is a library, and the user's own choice wins.
"""

from collections import Counter, defaultdict
from collections.abc import Container
from enum import Enum, auto
from typing import NamedTuple

from insightlite.analysis.whose_code import layouts
from insightlite.analysis.whose_code.choices import LIBRARY, MINE, CodeChoices
from insightlite.model.code import Code, normal_path
from insightlite.model.stacks import NO_FRAME, Stacks


class Reason(Enum):
    CHOSEN = auto()
    ENTRY = auto()
    PROJECT = auto()
    GENERATED = auto()
    TOOLCHAIN = auto()
    HEADER_LIBRARY = auto()
    OUTSIDE = auto()  # of the entry's project


class Owner(NamedTuple):
    is_user: bool
    reason: Reason
    choice: str = ""  # the user's pattern or place, if that decided


class Ownership:
    def __init__(self, stacks: Stacks, choices: CodeChoices) -> None:
        self.choices = choices
        self._owners: dict[str, Owner] = {}
        paths = {file: normal_path(file) for file in {frame.file for frame in stacks.frames}}
        self._toolchain_roots = {root for path in paths.values() for root in layouts.toolchain_roots(path)}
        self._entries = self._entries_among(self._outermost(stacks, paths)) or _misleadingly_placed(stacks, paths)
        called = {stacks.frames[frame].file for frame in stacks.called().tolist()}
        inlined = {file for file in called if layouts.is_included_source(paths[file])}
        self._entries += [paths[file] for file in sorted(inlined) if self._may_be_entry(file, paths[file])]
        # With no file of its own, the kernel was written in the header library that holds its entry.
        self._edited_libraries = set() if self._entries else _libraries_at_the_top(stacks, paths)

    @staticmethod
    def of_tables(code: Code, choices: CodeChoices) -> "Ownership":
        """For a profile with no stacks. Any line of its tables may be an outermost one."""
        lines = code.line_table.lines if code.line_table else []
        places = code.instruction_table.frames if code.instruction_table else []
        return Ownership(Stacks.of_single_frames(frame for frame in (*lines, *places) if frame), choices)

    def owner_of(self, file: str) -> Owner:
        if file not in self._owners:
            choice = self.choices.choice_for(file)
            self._owners[file] = (
                Owner(choice[0] == MINE, Reason.CHOSEN, choice[1]) if choice else self._decide(normal_path(file))
            )
        return self._owners[file]

    @property
    def entry(self) -> str | None:
        """The file that most stacks start in."""
        return next(iter(self._entries), None)

    def is_user(self, file: str) -> bool:
        return self.owner_of(file).is_user

    def _outermost(self, stacks: Stacks, paths: dict[str, str]) -> Counter[str]:
        """How many stacks each file would be the entry of."""
        possible = {file for file, path in paths.items() if self._may_be_entry(file, path)}
        return _outermost_paths(stacks, possible, paths)

    def _may_be_entry(self, file: str, path: str) -> bool:
        choice = self.choices.choice_for(file)
        if choice and choice[0] == LIBRARY:
            return False
        return not (layouts.is_generated(path) or layouts.is_toolchain(path) or layouts.known_header_library(path))

    def _entries_among(self, outermost: Counter[str]) -> list[str]:
        """A call that is not inlined starts a stack of its own, so a library's header can be outermost too."""
        candidates = [path for path, _stacks in outermost.most_common()]
        installed = [path for path in candidates if path.startswith(tuple(self._toolchain_roots))]
        elsewhere = [path for path in candidates if path not in installed]
        return (
            [path for path in elsewhere if layouts.is_translation_unit(path)]
            or [path for path in installed if layouts.is_translation_unit(path)]
            or elsewhere[:1]
        )

    def _decide(self, path: str) -> Owner:
        if path in self._entries:
            return Owner(True, Reason.ENTRY)
        if layouts.is_generated(path):
            return Owner(False, Reason.GENERATED)
        if layouts.is_toolchain(path) or self._is_under_a_toolchain(path):
            return Owner(False, Reason.TOOLCHAIN)
        if library := layouts.known_header_library(path):
            is_edited = library in self._edited_libraries and not layouts.is_lowest_layer(
                path.removeprefix(library[:-1])
            )
            return Owner(is_edited, Reason.PROJECT if is_edited else Reason.HEADER_LIBRARY)
        near = [entry for entry in self._entries if layouts.is_in_project_of(entry, path)]
        if not near:
            return Owner(False, Reason.OUTSIDE)
        if all(layouts.is_dependency_of(entry, path) for entry in near):
            return Owner(False, Reason.HEADER_LIBRARY)
        return Owner(True, Reason.PROJECT)

    def _is_under_a_toolchain(self, path: str) -> bool:
        """A root that also holds the entry is a home folder, or a folder of samples or installed operators."""
        roots = (root for root in (*self._toolchain_roots, *layouts.toolchain_roots(path)) if path.startswith(root))
        return any(not any(entry.startswith(root) for entry in self._entries) for root in roots)


def _misleadingly_placed(stacks: Stacks, paths: dict[str, str]) -> list[str]:
    """For want of any other entry: a kernel whose path looks generated, or like a toolchain's.

    A wrapper calls a header library from one line at most, and a kernel from several.
    """
    lines: dict[str, set[int]] = defaultdict(set)
    ends = stacks.bounds[1:][stacks.depths > 1]
    for caller, callee in dict.fromkeys(zip(*(stacks.entries[ends - back].tolist() for back in (1, 2)), strict=True)):
        outermost, called = stacks.frames[caller], stacks.frames[callee]
        if layouts.is_translation_unit(paths[outermost.file]) and layouts.known_header_library(paths[called.file]):
            lines[paths[outermost.file]].add(outermost.line)
    return [path for path, calling in lines.items() if len(calling) > 1]


def _libraries_at_the_top(stacks: Stacks, paths: dict[str, str]) -> set[str]:
    written = {file for file, path in paths.items() if not layouts.is_generated(path)}
    return set(filter(None, map(layouts.known_header_library, _outermost_paths(stacks, written, paths))))


def _outermost_paths(stacks: Stacks, files: Container[str], paths: dict[str, str]) -> Counter[str]:
    """In how many stacks each is the outermost of these files."""
    frames = stacks.outermost([frame.file in files for frame in stacks.frames]).tolist()
    return Counter(paths[stacks.frames[frame].file] for frame in frames if frame != NO_FRAME)
