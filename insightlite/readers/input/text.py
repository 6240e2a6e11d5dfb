"""Source text, decoded so that its line numbers hold."""

# Qt and Pygments break lines at these too, which would shift every later line.
_FALSE_BREAKS = dict.fromkeys(map(ord, "\r\f\v\x00\u2028\u2029\ufdd0\ufdd1"), " ")


def decode_source(data: bytes) -> str:
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError:
        text = data.decode("gb18030", errors="replace")
    return text.replace("\r\n", "\n").translate(_FALSE_BREAKS)
