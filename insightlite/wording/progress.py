"""A load's progress in words."""

import math
import time
from collections.abc import Callable

from insightlite.support.i18n import _
from insightlite.wording import numbers

_SETTLED_AFTER_S = 0.3


class ProgressText:
    def __init__(self, now: Callable[[], float] = time.monotonic) -> None:
        self._now = now
        self._first: tuple[float, int] | None = None
        self._total_bytes = 0

    def at(self, done_bytes: int, total_bytes: int) -> str:
        if done_bytes >= total_bytes:
            return _("Indexing…")
        text = _("{done} of {total}").format(done=numbers.size(done_bytes), total=numbers.size(total_bytes))
        # The rate is taken from the first bytes on, which leaves out the workers' start.
        if self._first is None or done_bytes < self._first[1] or total_bytes != self._total_bytes:
            self._total_bytes = total_bytes  # a run is fetched, and then read
            self._first = (self._now(), done_bytes) if done_bytes else None
            return text
        elapsed_s, read_bytes = self._now() - self._first[0], done_bytes - self._first[1]
        if elapsed_s < _SETTLED_AFTER_S or read_bytes <= 0:
            return text
        left_s = math.ceil((total_bytes - done_bytes) * elapsed_s / read_bytes)
        return _("{progress}, about {seconds} s left").format(progress=text, seconds=left_s)
