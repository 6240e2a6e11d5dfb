"""A table as CSV or JSON, a chunk at a time."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

import msgspec

from insightlite.output.documents import SCHEMA
from insightlite.output.export.tables import Data
from insightlite.output.spreadsheet import Value, delimited, inert

_encode = msgspec.json.Encoder(enc_hook=lambda text: "".join(text)).encode  # a translated text is a subclass of str
_NEEDS_QUOTES = frozenset(',"\r\n')


def csv_pieces(data: Data) -> Iterator[bytes]:
    yield delimited([data.keys]).encode()
    for chunk in data.chunks:
        columns = [map(_field if values.dtype == object else repr, values.tolist()) for values in chunk.values()]
        yield ("\n".join(map(",".join, zip(*columns, strict=True))) + "\n").encode(errors="replace")


@lru_cache(maxsize=1 << 16, typed=True)
def _field(value: Value) -> str:
    """Events repeat a few texts millions of times; the csv module would scan each again."""
    text = "" if value is None else str(inert(value))
    return text if _NEEDS_QUOTES.isdisjoint(text) else '"' + text.replace('"', '""') + '"'


def json_pieces(name: str, data: Data, warnings: Sequence[str]) -> Iterator[bytes]:
    yield _encode({"schema": SCHEMA, "table": name, "warnings": warnings})[:-1] + b',"rows":['
    for index, chunk in enumerate(data.chunks):
        rows = zip(*(values.tolist() for values in chunk.values()), strict=True)
        yield (b",\n" if index else b"\n") + _encode([dict(zip(data.keys, row, strict=True)) for row in rows])[1:-1]
    yield b"\n]}\n"
