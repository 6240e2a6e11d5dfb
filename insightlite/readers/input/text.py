"""Bytes to text, in whatever encoding an editor, Excel or a shell saved them."""

import codecs
import re

# Qt and Pygments break lines at these too, which would shift every later line.
_FALSE_BREAKS = dict.fromkeys(map(ord, "\r\f\v\x00\u2028\u2029\ufdd0\ufdd1"), " ")
_ESCAPE_CODE = re.compile(r"\x1b(\[[0-9;?]*[A-Za-z]|\][^\x07\x1b\n]*\x07|\(B)")


def wide_encoding(head: bytes) -> str | None:
    """The codec, if the text is UTF-16, with or without a byte order mark."""
    if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    even, odd = head[:64:2], head[1:64:2]
    for codec, zeros, letters in (("utf-16-le", odd, even), ("utf-16-be", even, odd)):
        if len(zeros) >= 4 and zeros.count(0) > 0.8 * len(zeros) and not letters.count(0):
            return codec
    return None


def decode_text(data: bytes) -> str:
    """`data` may end inside a character."""
    if codec := wide_encoding(data):
        return data.decode(codec, errors="replace")
    try:
        return codecs.getincrementaldecoder("utf-8-sig")().decode(data)
    except UnicodeDecodeError:
        return data.removeprefix(codecs.BOM_UTF8).decode("gb18030", errors="replace")


def decode_source(data: bytes) -> str:
    """Its line numbers hold."""
    return decode_text(data).replace("\r\n", "\n").translate(_FALSE_BREAKS)


def clean_text(data: bytes) -> str:
    """Of a log or a table: with plain line ends, and without a terminal's colour codes."""
    text = decode_text(data).replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n").replace("\0", "")
    text = text.replace("\xa0", " ")
    return _ESCAPE_CODE.sub("", text) if "\x1b" in text else text
