"""Pairing the files and lines of two builds by their text."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from enum import Enum
from functools import cached_property
from itertools import takewhile, zip_longest
from typing import NamedTuple

_SIMILAR_LINES, _SIMILAR_FILES = 0.65, 0.5
_SAME_START = 0.25
_MIN_MOVED = 8  # characters; a lone brace has not moved
_MAX_EDIT_PAIRS = 10_000  # in one changed stretch; each is compared character by character
_EXACT_UP_TO = 3000  # lines; beyond that, very common ones do not anchor the diff, which would take quadratic time
_COMPARED = 300  # characters of a line


class Edit(Enum):
    SAME = "same"
    EDITED = "edited"
    MOVED = "moved"
    REMOVED = "removed"
    ADDED = "added"
    UNKNOWN = "unknown"  # there is no text to compare, so the numbers are paired


class DiffRow(NamedTuple):
    """Line numbers. A moved line has a row at its old place and one at its new."""

    before: int | None
    after: int | None
    edit: Edit


@dataclass(frozen=True, eq=False)
class FileDiff:
    before_file: str | None
    after_file: str | None
    before_lines: list[str]
    after_lines: list[str]
    rows: list[DiffRow]
    moves: dict[int, int]  # the new number by the old

    @property
    def file(self) -> str:
        return self.after_file or self.before_file or ""

    @property
    def is_by_number(self) -> bool:
        return bool(self.before_file and self.after_file and not (self.before_lines and self.after_lines))

    def pair_of(self, line: int, is_after: bool) -> DiffRow:
        """Line 0, and lines past the end, keep their number."""
        if pair := self._pairs.get((line, is_after)):
            return pair
        if self.before_file and self.after_file:
            return DiffRow(line, line, Edit.UNKNOWN)
        return DiffRow(None, line, Edit.ADDED) if is_after else DiffRow(line, None, Edit.REMOVED)

    @cached_property
    def _pairs(self) -> dict[tuple[int | None, bool], DiffRow]:
        pairs = [*self.rows, *(DiffRow(old, new, Edit.MOVED) for old, new in self.moves.items())]
        return {(pair[is_after], is_after): pair for pair in pairs for is_after in (False, True)}  # type: ignore[misc]


def diff_files(before: Mapping[str, str], after: Mapping[str, str], checkpoint: Callable[[], None]) -> list[FileDiff]:
    """Both map a recorded path to its text, which is empty if it is not known."""
    diffs = []
    moves: dict[int, int]
    for old, new in _file_pairs(before, after):
        checkpoint()
        texts = before.get(old or "", ""), after.get(new or "", "")
        old_lines, new_lines = (text.removesuffix("\n").split("\n") if text else [] for text in texts)
        if old and new and not all(texts):
            rows, moves = [DiffRow(n, n, Edit.UNKNOWN) for n in range(1, len(old_lines or new_lines) + 1)], {}
        else:
            rows, moves = _diff_lines(_bare(old_lines), _bare(new_lines), checkpoint)
        diffs.append(FileDiff(old, new, old_lines, new_lines, rows, moves))
    return diffs


def _bare(lines: Sequence[str]) -> list[str]:
    """Formatting is no change."""
    return ["".join(line.split()) for line in lines]


def _file_pairs(before: Mapping[str, str], after: Mapping[str, str]) -> list[tuple[str | None, str | None]]:
    """By the common end of their paths, since a project may move; then by their text, since names may change."""
    parts = {path: path.replace("\\", "/").split("/")[::-1] for path in (*before, *after)}
    lines = [
        {path: set(_bare(text.split("\n"))) - {"", "{", "}"} for path, text in side.items()} for side in (before, after)
    ]

    def likeness(old: str, new: str) -> tuple[int, float]:
        common_end = len(list(takewhile(lambda pair: pair[0] == pair[1], zip(parts[old], parts[new], strict=False))))
        shared = 2 * len(lines[0][old] & lines[1][new]) / max(1, len(lines[0][old]) + len(lines[1][new]))
        return common_end, shared

    scores = {(old, new): likeness(old, new) for old in before for new in after}
    paired: dict[str, str] = {}
    for old, new in sorted(scores, key=scores.__getitem__, reverse=True):
        if scores[old, new] >= (0, _SIMILAR_FILES) and old not in paired and new not in paired.values():
            paired[old] = new
    return [*((old, paired.get(old)) for old in before), *((None, new) for new in after if new not in paired.values())]


def _diff_lines(old: list[str], new: list[str], checkpoint: Callable[[], None]) -> tuple[list[DiffRow], dict[int, int]]:
    stretches = list(_stretches(old, new))
    moves = _moves(old, new, [(olds, news) for is_same, olds, news in stretches if not is_same])
    moved_to, rows = set(moves.values()), []
    for is_same, olds, news in stretches:
        checkpoint()
        if is_same:
            rows += [DiffRow(a + 1, b + 1, Edit.SAME) for a, b in zip(olds, news, strict=True)]
            continue
        edits = _edits(old, new, [a for a in olds if a not in moves], [b for b in news if b not in moved_to])
        last_a, last_b = olds.start, news.start
        for a, b in [*edits, (olds.stop, news.stop)]:
            rows += [DiffRow(i + 1, None, Edit.MOVED if i in moves else Edit.REMOVED) for i in range(last_a, a)]
            rows += [DiffRow(None, j + 1, Edit.MOVED if j in moved_to else Edit.ADDED) for j in range(last_b, b)]
            if a < olds.stop:
                rows.append(DiffRow(a + 1, b + 1, Edit.SAME if old[a] == new[b] else Edit.EDITED))
            last_a, last_b = a + 1, b + 1
    return rows, {a + 1: b + 1 for a, b in moves.items()}


def _stretches(old: list[str], new: list[str]) -> Iterator[tuple[bool, range, range]]:
    """Whether each is unchanged, and its indices on both sides."""

    def common(one: list[str], other: list[str]) -> int:
        return next((i for i, (a, b) in enumerate(zip_longest(one, other)) if a != b), len(one))

    head = common(old, new)
    tail = common(old[head:][::-1], new[head:][::-1])
    middle = old[head : len(old) - tail], new[head : len(new) - tail]
    yield True, range(head), range(head)
    for tag, a, a_end, b, b_end in SequenceMatcher(None, *middle, autojunk=len(middle[1]) > _EXACT_UP_TO).get_opcodes():
        yield tag == "equal", range(head + a, head + a_end), range(head + b, head + b_end)
    yield True, range(len(old) - tail, len(old)), range(len(new) - tail, len(new))


def _moves(old: list[str], new: list[str], changed: list[tuple[range, range]]) -> dict[int, int]:
    arrivals: dict[str, list[int]] = {}
    for b in (b for _olds, news in changed for b in news if len(new[b]) >= _MIN_MOVED):
        arrivals.setdefault(new[b], []).append(b)
    return {a: arrivals[old[a]].pop(0) for olds, _news in changed for a in olds if arrivals.get(old[a])}


def _edits(old: list[str], new: list[str], olds: list[int], news: list[int]) -> list[tuple[int, int]]:
    """The most similar lines first, as long as the pairs keep their order."""
    if len(olds) * len(news) > _MAX_EDIT_PAIRS:
        return []
    candidates = []
    for b in news:
        matcher = SequenceMatcher(None, "", new[b][:_COMPARED], autojunk=False)
        for a in olds:
            matcher.set_seq1(old[a][:_COMPARED])
            # The same call or keyword counts for much, whatever happened between its brackets.
            bonus = _SAME_START if "(" in old[a] and old[a].partition("(")[0] == new[b].partition("(")[0] else 0
            if matcher.quick_ratio() + bonus >= _SIMILAR_LINES and (ratio := matcher.ratio() + bonus) >= _SIMILAR_LINES:
                candidates.append((-ratio, a, b))
    pairs: list[tuple[int, int]] = []
    for _ratio, a, b in sorted(candidates):
        if all((a - i) * (b - j) > 0 for i, j in pairs):
            pairs.append((a, b))
    return sorted(pairs)
