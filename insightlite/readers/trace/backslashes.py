"""JSON strings with Windows paths that their writer did not escape, as PyTorch's profiler leaves them.

One escape that JSON does not have shows that none in its string is meant: the `\\n` of `lib\\new\\util.py` is no break.
"""

import re

_STRING = re.compile(r'"[^"\\]*(?:\\.[^"\\]*)*"', re.DOTALL)
_VALID_ESCAPE = re.compile(r'\\(["\\/bfnrt]|u[0-9a-fA-F]{4})')
_NO_QUOTES_ESCAPE = re.compile(r'\\(?!".)', re.DOTALL)


def escaped(text: str) -> str:
    """Valid JSON that says what the writer meant."""
    return _replaced(text, "\\\\")


def masked(text: str) -> str:
    """Valid JSON of the same length, in which to find where events end."""
    return _replaced(text, "/")


def _replaced(text: str, backslash: str) -> str:
    def repaired(string: re.Match[str]) -> str:
        is_valid = "\\" not in _VALID_ESCAPE.sub("", string[0])
        return string[0] if is_valid else _NO_QUOTES_ESCAPE.sub(lambda _match: backslash, string[0])

    return _STRING.sub(repaired, text) if "\\" in text else text
