"""The source lines that were jumped to, for going back and forward."""

from insightlite.model.code import Frame

_KEPT = 200


class LineHistory:
    def __init__(self) -> None:
        self._behind: list[Frame] = []
        self._ahead: list[Frame] = []

    def leave(self, current: Frame | None, target: Frame) -> None:
        if current and current != target:
            self._behind, self._ahead = [*self._behind[-_KEPT:], current], []

    def step(self, current: Frame | None, direction: int) -> Frame | None:
        source, sink = (self._behind, self._ahead) if direction < 0 else (self._ahead, self._behind)
        if not source:
            return None
        sink += [current] if current else []
        return source.pop()
