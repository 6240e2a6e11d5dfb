"""A table as CSV or JSON, a chunk at a time."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import msgspec
from numpy.typing import NDArray

from insightlite.model.warnings import ProfileWarning
from insightlite.output.documents.common import document
from insightlite.output.export.spreadsheet import Value, delimited, inert
from insightlite.tables.table import Table

_encode = msgspec.json.Encoder(enc_hook=lambda text: "".join(text)).encode  # a translated text is a subclass of str
_NEEDS_QUOTES = re.compile('[,"\r\n]')


def csv_pieces(chunks: Iterable[Table]) -> Iterator[bytes]:
    for index, chunk in enumerate(chunks):
        data = chunk.flat_data()
        if not index:
            yield delimited([list(data)]).encode(errors="replace")
        if chunk:
            columns = map(_fields, data.values())
            yield ("\n".join(map(",".join, zip(*columns, strict=True))) + "\n").encode(errors="replace")


def _fields(values: NDArray[Any]) -> Iterable[str]:
    if values.dtype != object:
        return _encode(values.tolist())[1:-1].decode().split(",")
    return map(_Fields().__getitem__, values.tolist())


class _Fields(dict[Value, str]):
    """Events repeat a few texts millions of times; the csv module would scan each again."""

    def __missing__(self, value: Value) -> str:
        text = "" if value is None else str(inert(value))
        field = '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text
        if value not in (0, 1) and not isinstance(value, float):  # True and 1.0 would be found as 1
            self[value] = field
        return field


def json_pieces(name: str, chunks: Iterable[Table], warnings: Sequence[ProfileWarning]) -> Iterator[bytes]:
    yield _encode(document(warnings, table=name))[:-1] + b',"rows":['
    for index, data in enumerate(chunk.flat_data() for chunk in chunks if chunk):
        rows = zip(*(values.tolist() for values in data.values()), strict=True)
        yield (b",\n" if index else b"\n") + _encode([dict(zip(data, row, strict=True)) for row in rows])[1:-1]
    yield b"\n]}\n"
