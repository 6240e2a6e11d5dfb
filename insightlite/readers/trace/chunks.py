"""Decoding a JSON event array a piece at a time.

A piece is cut between `},` and `{"`. That pattern also occurs inside strings and nested arrays, so only a
successful decode proves a cut. Where the decode fails, the events are walked one by one instead.
"""

import contextlib
import json
import re
from itertools import islice
from typing import Any

import msgspec

from insightlite.readers.files.byte_range import ByteRange
from insightlite.readers.files.text import decode_text
from insightlite.readers.trace.backslashes import escaped, masked
from insightlite.support.errors import InputError, file_error
from insightlite.support.i18n import _

# Small enough for a piece's events to stay in the processor's cache, and to hold the GIL only briefly.
CHUNK_BYTES = 96 * 1024
MAX_EVENT_BYTES = 16 * 2**20
MAX_HEAD_BYTES = 2**20

_SLACK_BYTES = 8 * 1024
_OBJECTS_IN_AN_EVENT = 50
_MAX_DAMAGED_SPOTS = 1000  # in one segment
_HOLE_BYTES = 4096  # less damage than this is taken to have cost one event
_BLANKS = b" \t\r\n"
_CUT = re.compile(rb'\}\s*,\s*(?=\{\s*")')
_TRACE_START = re.compile(rb'"traceEvents"\s*:\s*\[')
_ARRAY_START = re.compile(rb"\A(?:\xef\xbb\xbf)?\s*\[|" + _TRACE_START.pattern)
_BETWEEN_EVENTS = re.compile(r"[ \t\r\n,]*")
_ARRAY_END = re.compile(rb'\}\s*\]\s*(\}|,\s*"[^"]*"\s*:.*\})?\s*\Z', re.DOTALL)
UNDECODABLE = (msgspec.DecodeError, UnicodeDecodeError, RecursionError)


def array_start(source: ByteRange) -> int | None:
    """The offset just inside the event array."""
    for size in (_SLACK_BYTES, MAX_HEAD_BYTES):
        if match := _ARRAY_START.search(source.read(0, size)):
            return match.end()
    return None


def is_open_array(source: ByteRange) -> bool:
    """The format lets a bare array lack its closing bracket, so that a program may be stopped at any time."""
    is_bare = source.read(0, _SLACK_BYTES).removeprefix(b"\xef\xbb\xbf").lstrip().startswith(b"[")
    tail = source.read(max(0, source.size - MAX_HEAD_BYTES // 4)).rstrip(_BLANKS + b",").decode("latin-1")
    starts = [match.start() for match in re.finditer(r'\{\s*"', tail)][-_OBJECTS_IN_AN_EVENT:]
    return is_bare and any(_event_at(tail, start) == len(tail) for start in reversed(starts))


def later_trace(source: ByteRange, end: int) -> int | None:
    """Where another one begins, soon after the array that ends at `end`."""
    match = _TRACE_START.search(source.read(end, _SLACK_BYTES))
    return end + match.start() if match else None


def _event_at(text: str, at: int) -> int | None:
    """Where it ends, if a whole event begins there."""
    with contextlib.suppress(ValueError, RecursionError):
        event, end = json.JSONDecoder(strict=False).raw_decode(text, at)
        return end if "ph" in event else None
    return None


def likely_event_start(source: ByteRange, at: int) -> int | None:
    match = _CUT.search(source.read(at, 8 * _SLACK_BYTES))
    return at + match.end() if match else None


class EventStream:
    """The events from `position`, which lies between two events, on."""

    def __init__(self, source: ByteRange, position: int, event_type: type[Any]) -> None:
        self.position = position
        self.is_closed = False  # the array's `]` was met
        self.malformed = self._damaged_spots = 0
        self.holes: list[tuple[int, int]] = []  # offset and size
        self.restarts: list[int] = []
        self._source = source
        self._decode_many = msgspec.json.Decoder(list[event_type]).decode  # type: ignore[valid-type]
        self._decode_leniently = msgspec.json.Decoder(event_type, strict=False).decode

    def next_chunk(self, stop: int) -> list[Any]:
        """It ends exactly at `stop` if an event begins there, else after the event that spans it."""
        events = self._decode_chunk(stop)
        return self._walk(min(stop, self.position + CHUNK_BYTES)) if events is None else events

    def _decode_chunk(self, stop: int) -> list[Any] | None:
        data = self._source.read(self.position, min(stop - self.position, CHUNK_BYTES + _SLACK_BYTES))
        closes = False
        if self.position + len(data) == stop:
            used, body = len(data), data.rstrip(_BLANKS)
            if body.endswith(b","):
                body = body[:-1]
            elif stop == self._source.size and (bare := body.removesuffix(b"}").rstrip(_BLANKS))[-1:] == b"]":
                body, closes = bare[:-1], True
            size = len(body)
        elif cut := _CUT.search(data, CHUNK_BYTES):
            used, size = cut.end(), cut.start() + 1
        else:
            return None
        try:
            events: list[Any] = self._decode_many(b"".join((b"[", memoryview(data)[:size], b"]")))
        except UNDECODABLE:
            return None
        self.position += used
        self.is_closed = closes
        return events

    def _walk(self, until: int) -> list[Any]:
        events: list[Any] = []
        scan = json.JSONDecoder(strict=False).raw_decode
        window = until - self.position + _SLACK_BYTES
        while True:
            base, data = self.position, self._source.read(self.position, window)
            is_last = base + len(data) == self._source.size
            text = data.decode("latin-1")  # one character a byte, so offsets carry over
            at, is_masked = 0, False
            while True:
                at = _BETWEEN_EVENTS.match(text, at).end()  # type: ignore[union-attr]
                self.position = base + at
                if self.position >= until:
                    return events
                if text.startswith("]", at):
                    self.is_closed = True
                    return events
                try:
                    end = scan(text, at)[1]
                except json.JSONDecodeError as error:
                    if "escape" in error.msg and not is_masked:
                        text, is_masked = text[:at] + masked(text[at:]), True
                        continue
                    # Damage costs the event that it is in. Without a later event, the window or the file ends here.
                    later = (
                        cut.end()
                        for cut in islice(_CUT.finditer(data, at), _MAX_DAMAGED_SPOTS)
                        if cut.end() > error.pos
                    )
                    resume = next((start for start in later if _event_at(text, start)), None)
                    if resume is None and is_last and (closed := _ARRAY_END.search(data, error.pos)):
                        resume = data.index(b"]", closed.start())
                    if error.msg.startswith("Unterminated") or resume is None:
                        break
                    self._note_damage(base + error.pos, base + at, data[at:resume])
                    at = resume
                    continue
                except RecursionError:
                    raise file_error(self._source.shown, _("the JSON is nested too deeply")) from None
                except ValueError:
                    raise self._invalid(self.position) from None
                if b"\0" in (event_bytes := data[at:end]):  # a hole that begins and ends inside strings
                    self._note_damage(base + at, base + at, event_bytes)
                else:
                    self._add(events, event_bytes)
                at = end
            if is_last:  # the file ends inside this event
                self.position = self._source.size
                return events
            if len(data) - at > MAX_EVENT_BYTES:
                cause = _("the event at byte {offset:,} is damaged, or longer than {size} MiB")
                raise file_error(
                    self._source.shown,
                    cause.format(offset=self._source.offset + self.position, size=MAX_EVENT_BYTES >> 20),
                )
            window = min(4 * window, MAX_EVENT_BYTES + _SLACK_BYTES)

    def _add(self, events: list[Any], event_bytes: bytes) -> None:
        with contextlib.suppress(*UNDECODABLE):
            events.append(self._decode_leniently(escaped(decode_text(event_bytes)).encode(errors="replace")))
            return
        self.malformed += 1

    def _note_damage(self, at: int, skipped_from: int, skipped: bytes) -> None:
        if restart := _TRACE_START.search(skipped):
            self.restarts.append(skipped_from + restart.start())
        elif len(skipped) > _HOLE_BYTES:
            self.holes.append((skipped_from, len(skipped)))
        else:
            self.malformed += max(1, skipped.count(b'"ph"'))
        self._damaged_spots += 1
        if self._damaged_spots > _MAX_DAMAGED_SPOTS:
            raise self._invalid(at)

    def _invalid(self, at: int) -> InputError:
        cause = _("not valid JSON at byte {offset}").format(offset=f"{self._source.offset + at:,}")
        return file_error(self._source.shown, cause)
