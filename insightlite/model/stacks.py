"""The distinct call stacks of a timeline, as columns. A templated kernel has them by the hundred thousand."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from insightlite.model.code import Frame, Stack

NO_FRAME = -1


class _Numbers(dict[str, int]):
    """A blank line is no frame."""

    def __missing__(self, text: str) -> int:
        self[text] = number = len(self) if text.strip() else NO_FRAME
        return number


@dataclass(frozen=True, eq=False)
class Stacks:
    frames: list[Frame]  # sorted
    entries: NDArray[np.int32]  # the frames of one stack after another, each from its innermost
    bounds: NDArray[np.int64]  # those of stack s are entries[bounds[s] : bounds[s + 1]]

    @staticmethod
    def parse(texts: Sequence[str]) -> "Stacks":
        """Each has `path:line` frames, one a line."""
        numbers, lines = _Numbers(), (text.split("\n") for text in texts)
        entries = np.fromiter(map(numbers.__getitem__, chain.from_iterable(lines)), np.int32)
        ends = np.cumsum([text.count("\n") + 1 for text in texts], dtype=np.int64)
        parsed = {number: Frame.parse(text) for text, number in numbers.items() if number != NO_FRAME}
        frames = sorted(set(parsed.values()))
        place, renumbered = {frame: index for index, frame in enumerate(frames)}, np.zeros(len(numbers), np.int32)
        renumbered[list(parsed)] = [place[frame] for frame in parsed.values()]
        ends -= np.flatnonzero(entries == NO_FRAME).searchsorted(ends)
        return Stacks(frames, renumbered[entries[entries != NO_FRAME]], np.append(0, ends))

    @staticmethod
    def of_single_frames(frames: Iterable[Frame]) -> "Stacks":
        listed = list(frames)
        place = {frame: index for index, frame in enumerate(sorted(set(listed)))}
        return Stacks(list(place), np.array([place[frame] for frame in listed], np.int32), np.arange(len(listed) + 1))

    def __len__(self) -> int:
        return len(self.bounds) - 1

    def __getitem__(self, stack: int | np.integer) -> Stack:
        return tuple(map(self.frames.__getitem__, self.entries[self.bounds[stack] : self.bounds[stack + 1]].tolist()))

    def __iter__(self) -> Iterator[Stack]:
        return map(self.__getitem__, range(len(self)))

    @property
    def depths(self) -> NDArray[np.int64]:
        return np.diff(self.bounds)

    def innermost(self, is_chosen: Sequence[bool] | NDArray[np.bool_]) -> NDArray[np.int32]:
        """By stack: its innermost among the chosen frames, or NO_FRAME."""
        return self._nearest(is_chosen, from_outside=False)

    def outermost(self, is_chosen: Sequence[bool] | NDArray[np.bool_]) -> NDArray[np.int32]:
        return self._nearest(is_chosen, from_outside=True)

    def _nearest(self, is_chosen: Sequence[bool] | NDArray[np.bool_], from_outside: bool) -> NDArray[np.int32]:
        chosen = np.flatnonzero(np.asarray(is_chosen, np.bool_)[self.entries])
        cuts, found = chosen.searchsorted(self.bounds), np.full(len(self), NO_FRAME, np.int32)
        has_one = cuts[:-1] < cuts[1:]
        found[has_one] = self.entries[chosen[(cuts[1:] - 1 if from_outside else cuts[:-1])[has_one]]]
        return found

    def called(self) -> NDArray[np.intp]:
        """The frames that have a caller in some stack."""
        outermost = self.entries[self.bounds[1:][self.depths > 0] - 1]
        everywhere, on_top = (np.bincount(each, minlength=len(self.frames)) for each in (self.entries, outermost))
        return np.flatnonzero(everywhere > on_top)

    @cached_property
    def members(self) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
        """Pairs of a stack and a frame of it, each once, though a recursion repeats the frame."""
        pairs = np.repeat(np.arange(len(self), dtype=np.int64) << 32, self.depths)
        pairs |= self.entries
        pairs.sort()
        frame, stack = pairs.view("<i4").reshape(-1, 2).T
        is_first = np.append(True, pairs[1:] != pairs[:-1])[: len(pairs)]
        return stack[is_first], frame[is_first]

    def above(self, frame: int) -> Stack:
        """The frame and its callers, in the last stack that has it."""
        at = int(np.flatnonzero(self.entries == frame)[-1])
        stack = int(self.bounds.searchsorted(at, side="right")) - 1
        return self[stack][at - int(self.bounds[stack]) :]
