"""Traces to a Timeline: from the cache if it has them, else parsed onto the best store that works."""

import contextlib
from collections.abc import Callable, Sequence
from pathlib import Path

from insightlite.model.timeline import Timeline
from insightlite.readers.cache import columns
from insightlite.readers.context import LoadContext
from insightlite.readers.trace.dialect import TraceInput
from insightlite.readers.trace.index import build_index
from insightlite.readers.trace.layout import Layout, ParseDamage, map_timeline
from insightlite.readers.trace.parse import parse
from insightlite.readers.trace.store import FolderStore, MemoryStore, Store
from insightlite.support import disk_cache

# Less than this parses in about the time that the cache takes to check an entry.
MIN_BYTES_ON_DISK = 8 * 10**6


def load_timeline(
    inputs: Sequence[TraceInput], context: LoadContext, before_long_parse: Callable[[], None] = lambda: None
) -> tuple[Timeline, ParseDamage]:
    if sum(trace.source.size for trace in inputs) >= MIN_BYTES_ON_DISK or context.workers:
        key = _key(inputs, context) if context.use_cache else None
        if key and (found := columns.find(key, context.checkpoint)):
            with contextlib.suppress(OSError):
                return map_timeline(*found), found[0].damage
        before_long_parse()
        with contextlib.suppress(OSError):  # with no room on any disk, memory remains
            if key is None:
                return _build_on_disk(disk_cache.spare_folder(), None, inputs, context)
            return disk_cache.in_writable_folder(lambda root: _build_on_disk(root, key, inputs, context))
    store = MemoryStore()
    layout = _build(store, inputs, context)
    return map_timeline(layout, store), layout.damage


def _key(inputs: Sequence[TraceInput], context: LoadContext) -> columns.CacheKey:
    reading = " ".join(f"{trace.dialect!r}:{trace.group}" for trace in inputs)
    return columns.key_of([trace.source for trace in inputs], reading, context.checkpoint)


def _build(store: Store, inputs: Sequence[TraceInput], context: LoadContext) -> Layout:
    with contextlib.closing(store):
        return build_index(inputs, parse(inputs, store, context), store, context.checkpoint)


def _build_on_disk(
    root: Path, key: columns.CacheKey | None, inputs: Sequence[TraceInput], context: LoadContext
) -> tuple[Timeline, ParseDamage]:
    with disk_cache.draft_in(root / disk_cache.COLUMNS) as draft:
        store = FolderStore(draft)
        layout = _build(store, inputs, context)
        # A file that changed during the parse gave columns of neither state.
        if key and draft.parent == columns.columns_folder() and _key(inputs, context) == key:
            store = columns.keep(key, store, layout, context.checkpoint)
        store.is_temporary = store.folder == draft
        return map_timeline(layout, store), layout.damage
