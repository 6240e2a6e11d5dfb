"""The decision for the files of one profile.

The user's code is the file that holds the kernel's entry, and that file's project. The entry is the outermost
frame that is neither generated nor a library's. Everything else is a library, and the user's own choice wins.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from enum import Enum, auto
from typing import NamedTuple

from insightlite.analysis.whose_code import layouts
from insightlite.analysis.whose_code.choices import LIBRARY, MINE, CodeChoices
from insightlite.model.code import Code, Stack, normal_path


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
    def __init__(self, stacks: Iterable[Stack], choices: CodeChoices) -> None:
        self.choices = choices
        self._owners: dict[str, Owner] = {}
        stacks = list(stacks)
        chains = Counter(tuple(frame.file for frame in stack) for stack in stacks if stack)
        paths = {file: normal_path(file) for chain in chains for file in chain}
        self._toolchain_roots = {root for path in paths.values() for root in layouts.toolchain_roots(path)}
        self._entries = self._entries_among(self._outermost(chains, paths)) or _misleadingly_placed(stacks, paths)
        inlined = {file for chain in chains for file in chain[:-1] if layouts.is_included_source(paths[file])}
        self._entries += [paths[file] for file in sorted(inlined) if self._may_be_entry(file, paths[file])]
        # With no file of its own, the kernel was written in the header library that holds its entry.
        self._edited_libraries = set() if self._entries else _libraries_at_the_top(chains, paths)

    @staticmethod
    def of_tables(code: Code, choices: CodeChoices) -> "Ownership":
        """For a profile with no stacks. Any line of its tables may be an outermost one."""
        lines = code.line_table.lines if code.line_table else []
        places = code.instruction_table.frames if code.instruction_table else []
        return Ownership(((frame,) for frame in (*lines, *places) if frame), choices)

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

    def _outermost(self, chains: Counter[tuple[str, ...]], paths: dict[str, str]) -> Counter[str]:
        """How many stacks each file would be the entry of."""
        possible = {file for file, path in paths.items() if self._may_be_entry(file, path)}
        counts = Counter[str]()
        for chain, stacks in chains.items():
            if file := next((file for file in reversed(chain) if file in possible), None):
                counts[paths[file]] += stacks
        return counts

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


def _misleadingly_placed(stacks: list[Stack], paths: dict[str, str]) -> list[str]:
    """For want of any other entry: a kernel whose path looks generated, or like a toolchain's.

    A wrapper calls a header library from one line at most, and a kernel from several.
    """
    lines: dict[str, set[int]] = defaultdict(set)
    for *inner, outermost in (stack for stack in stacks if len(stack) > 1):
        path = paths[outermost.file]
        if layouts.is_translation_unit(path) and layouts.known_header_library(paths[inner[-1].file]):
            lines[path].add(outermost.line)
    return [path for path, calling in lines.items() if len(calling) > 1]


def _libraries_at_the_top(chains: Iterable[tuple[str, ...]], paths: dict[str, str]) -> set[str]:
    found = set()
    for chain in chains:
        top = next((paths[file] for file in reversed(chain) if not layouts.is_generated(paths[file])), "")
        if library := layouts.known_header_library(top):
            found.add(library)
    return found
