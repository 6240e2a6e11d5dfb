"""How a caller watches and steers a load."""

from collections.abc import Callable
from dataclasses import dataclass

from insightlite.model.profile import Profile
from insightlite.support.errors import never_cancel


@dataclass(frozen=True)
class LoadContext:
    checkpoint: Callable[[], None] = never_cancel  # called often; raises Cancelled to stop, may pause
    on_progress: Callable[[int, int], None] = lambda done_bytes, total_bytes: None
    on_preview: Callable[[Profile], None] = lambda profile: None  # the code, before a long parse
    use_cache: bool = True
    workers: int | None = None  # None decides by size and processor count; 0 starts no process
