"""Bytes to text, in whatever encoding an editor, Excel or a shell saved them."""

import re

# With more, GBK is misread. A few Chinese words among much ASCII match none, and that is GBK too.
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "gb18030")
# Qt and Pygments break lines at these too, which would shift every later line.
_FALSE_BREAKS = dict.fromkeys(map(ord, "\r\f\v\x00\u2028\u2029\ufdd0\ufdd1"), " ")
_ESCAPE_CODE = re.compile(r"\x1b(\[[0-9;?]*[A-Za-z]|\][^\x07\x1b\n]*\x07|\(B)")


def decode_text(data: bytes) -> str:
    import chardet  # it takes a tenth of a second to start, and a trace needs none of it

    found = chardet.detect(data, include_encodings=_ENCODINGS, no_match_encoding="gb18030", max_bytes=len(data) or 1)
    return data.decode(found["encoding"] or "utf-8", errors="replace")


def decode_source(data: bytes) -> str:
    """Decodes source text without changing its line numbers."""
    return decode_text(data).replace("\r\n", "\n").translate(_FALSE_BREAKS)


def clean_text(data: bytes) -> str:
    """Decodes a log or a table, with plain line ends and without a terminal's colour codes."""
    text = decode_text(data)
    if "\r" in text:  # looking for one character is many times as fast as for a pattern
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    text = text.replace("\0", "").replace("\xa0", " ")
    return _ESCAPE_CODE.sub("", text) if "\x1b" in text else text
