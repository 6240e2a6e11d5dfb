"""Traces to a Timeline: from the cache if it has them, else parsed onto the best store that works."""

import contextlib
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

from insightlite.model.timeline import Timeline
from insightlite.readers.columns.cache import CacheKey, ColumnCache, key_of, remove_folder, remove_if_abandoned
from insightlite.readers.columns.layout import Layout, Losses, map_timeline
from insightlite.readers.columns.store import FolderStore, MemoryStore, Store, StoreError
from insightlite.readers.context import LoadContext
from insightlite.readers.trace.dialect import TraceInput
from insightlite.readers.trace.index import build_index
from insightlite.readers.trace.parse import parse

# Less than this parses in about the time that the cache takes to check an entry.
MIN_BYTES_ON_DISK = 8 * 10**6

_SCRATCH_PREFIX = "insightlite-columns-"


def load_timeline(
    inputs: Sequence[TraceInput], context: LoadContext, before_long_parse: Callable[[], None] = lambda: None
) -> tuple[Timeline, Losses]:
    is_on_disk = all(trace.source.content is None for trace in inputs)
    if is_on_disk and (sum(trace.source.size for trace in inputs) >= MIN_BYTES_ON_DISK or context.workers):
        key = _key(inputs) if context.use_cache else None
        if key and (found := ColumnCache().find(key, context.checkpoint)):
            with contextlib.suppress(StoreError):
                return map_timeline(*found), found[0].losses
        before_long_parse()
        if key:
            with contextlib.suppress(StoreError):
                return _build_in_cache(key, inputs, context)
        with contextlib.suppress(StoreError):
            return _build_in_scratch(inputs, context)
    timeline, layout = _build(MemoryStore(), inputs, context)
    return timeline, layout.losses


def _key(inputs: Sequence[TraceInput]) -> CacheKey:
    reading = " ".join(f"{trace.dialect!r}:{trace.group}" for trace in inputs)
    return key_of([trace.source for trace in inputs], reading)


def _build(store: Store, inputs: Sequence[TraceInput], context: LoadContext) -> tuple[Timeline, Layout]:
    with contextlib.closing(store):
        layout = build_index(inputs, parse(inputs, store, context), store, context.checkpoint)
    return map_timeline(layout, store), layout


def _build_in_cache(key: CacheKey, inputs: Sequence[TraceInput], context: LoadContext) -> tuple[Timeline, Losses]:
    cache = ColumnCache()
    store = cache.new_entry(key)
    is_kept = False
    try:
        timeline, layout = _build(store, inputs, context)
        # A file that changed during the parse gave columns of neither state.
        is_kept = _key(inputs) == key and cache.publish(key, store.folder, layout, context.checkpoint)
        return timeline, layout.losses
    finally:
        if not is_kept:
            remove_folder(store.folder)


def _build_in_scratch(inputs: Sequence[TraceInput], context: LoadContext) -> tuple[Timeline, Losses]:
    try:
        folder = Path(tempfile.mkdtemp(prefix=_SCRATCH_PREFIX))
        for earlier in folder.parent.glob(f"{_SCRATCH_PREFIX}*"):
            remove_if_abandoned(earlier)
    except OSError as error:
        raise StoreError(str(error)) from error
    try:
        timeline, layout = _build(FolderStore(folder), inputs, context)
        return timeline, layout.losses
    finally:
        remove_folder(folder)  # the mappings outlive the names
