"""A table as CSV or JSON, a chunk at a time."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

import msgspec

from insightlite.model.warnings import ProfileWarning
from insightlite.output.documents.common import document
from insightlite.output.export.spreadsheet import Value, delimited, inert
from insightlite.tables.table import Table

_encode = msgspec.json.Encoder(enc_hook=lambda text: "".join(text)).encode  # a translated text is a subclass of str
_NEEDS_QUOTES = frozenset(',"\r\n')


def csv_pieces(chunks: Iterable[Table]) -> Iterator[bytes]:
    for index, chunk in enumerate(chunks):
        data = chunk.flat_data()
        if not index:
            yield delimited([list(data)]).encode(errors="replace")
        columns = [map(_field if values.dtype == object else repr, values.tolist()) for values in data.values()]
        if chunk:
            yield ("\n".join(map(",".join, zip(*columns, strict=True))) + "\n").encode(errors="replace")


@lru_cache(maxsize=1 << 16, typed=True)
def _field(value: Value) -> str:
    """Events repeat a few texts millions of times; the csv module would scan each again."""
    text = "" if value is None else str(inert(value))
    return text if _NEEDS_QUOTES.isdisjoint(text) else '"' + text.replace('"', '""') + '"'


def json_pieces(name: str, chunks: Iterable[Table], warnings: Sequence[ProfileWarning]) -> Iterator[bytes]:
    yield _encode(document(warnings, table=name))[:-1] + b',"rows":['
    for index, data in enumerate(chunk.flat_data() for chunk in chunks if chunk):
        rows = zip(*(values.tolist() for values in data.values()), strict=True)
        yield (b",\n" if index else b"\n") + _encode([dict(zip(data, row, strict=True)) for row in rows])[1:-1]
    yield b"\n]}\n"
