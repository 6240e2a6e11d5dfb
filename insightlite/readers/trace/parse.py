"""Cutting traces into segments, having them parsed, and proving that they join up."""

import contextlib
import os
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from insightlite.readers.context import LoadContext
from insightlite.readers.trace.chunks import array_start, is_open_array, likely_event_start
from insightlite.readers.trace.dialect import Shape, TraceInput
from insightlite.readers.trace.segments import Job, Segment, SegmentParser
from insightlite.readers.trace.store import FolderStore, Store
from insightlite.readers.trace.workers import parse_in_workers, parse_on_threads
from insightlite.support.errors import InputError, file_error
from insightlite.support.i18n import _
from insightlite.support.native import scanner_module

SEGMENT_BYTES = 8 * 2**20
# A worker takes about as long to start as this takes to parse.
MIN_BYTES_PER_WORKER = 24 * 10**6
# Each costs about 50 MB; this keeps them all under a quarter of the file's size, from two workers up.
_BYTES_PER_EXTRA_WORKER = 200 * 10**6
_MAX_WORKERS, _MAX_THREADS = 12, 6
_MOSTLY_SCANNED = 0.8


@dataclass
class Parsed:
    segments: list[Segment] = field(default_factory=list)  # in file order
    shapes: dict[str, list[Shape]] = field(default_factory=lambda: defaultdict(list))  # by parser
    cut_inputs: list[int] = field(default_factory=list)


def processor_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def worker_count(total_bytes: int) -> int:
    affordable = max(2, total_bytes // _BYTES_PER_EXTRA_WORKER)
    return min(processor_count(), total_bytes // MIN_BYTES_PER_WORKER, affordable, _MAX_WORKERS)


def parse(inputs: Sequence[TraceInput], store: Store, context: LoadContext) -> Parsed:
    plans = [_jobs(index, trace) for index, trace in enumerate(inputs)]
    total_bytes = sum(trace.source.size for trace in inputs)
    parsed = Parsed()
    finished: dict[tuple[int, int], Segment] = {}
    done_bytes = 0

    def take(segment: Segment) -> Segment:
        nonlocal done_bytes
        parsed.shapes[segment.parser] += segment.new_shapes
        finished[segment.job.input_index, segment.job.start] = segment
        done_bytes += segment.job.stop - segment.job.start
        context.on_progress(min(done_bytes, total_bytes), total_bytes)
        return segment

    context.on_progress(0, total_bytes)
    parser, jobs = SegmentParser("main", store), [job for plan in plans for job in plan]
    workers = worker_count(total_bytes) if context.workers is None else context.workers
    if workers and isinstance(store, FolderStore):
        # Threads start at once, but they only help where the scanner does the work.
        is_scanned = False
        if context.workers is None and scanner_module() and inputs[0].dialect.scanning is not None:
            first = take(parser.parse(jobs.pop(0), context.checkpoint))
            is_scanned = first.scanned_bytes >= _MOSTLY_SCANNED * (first.job.stop - first.job.start)
        results = (
            parse_on_threads(jobs, store, min(processor_count(), _MAX_THREADS), context.checkpoint)
            if is_scanned
            else parse_in_workers(jobs, store.folder, workers, context.checkpoint)
        )
        with contextlib.closing(results) as segments:
            for segment in segments:
                if take(segment).error:
                    break  # probably fatal, so do not read gigabytes more before saying so

    # A segment is trusted only if it starts where the one before it ended. The others are parsed here.
    for index, plan in enumerate(plans):
        position = plan[0].start
        for job in plan:
            if position >= job.stop:
                continue
            segment = finished.get((index, position)) or take(
                parser.parse(job._replace(start=position), context.checkpoint)
            )
            if segment.error:
                raise InputError(segment.error)
            parsed.segments.append(segment)
            position = segment.end
            if segment.is_closed:
                break
        else:
            if not is_open_array(inputs[index].source):
                parsed.cut_inputs.append(index)
    context.on_progress(total_bytes, total_bytes)
    return parsed


def _jobs(index: int, trace: TraceInput) -> list[Job]:
    source = trace.source
    start = array_start(source)
    if start is None:
        empty = _("it is cut short before its trace") if source.offset else _("the file is empty")
        cause = _("it has no list of trace events") if source.size else empty
        raise file_error(source.shown, cause)
    guesses = (likely_event_start(source, at) for at in range(start + SEGMENT_BYTES, source.size, SEGMENT_BYTES))
    starts = sorted({start, *filter(None, guesses)})
    return [Job(index, trace, *bounds) for bounds in zip(starts, [*starts[1:], source.size], strict=True)]
