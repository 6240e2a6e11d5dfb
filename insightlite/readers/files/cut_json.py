"""What can be saved of a JSON document that is cut short."""

import re

_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*"?|[][{}]')
_CLOSERS = {"[": "]", "{": "}"}


def closed_early(text: str) -> str:
    """The text up to its last whole object or array, with everything around that closed."""
    closers, end, owed = "", 0, ""
    for token in _TOKEN.finditer(text):
        if token[0] in _CLOSERS:
            closers = _CLOSERS[token[0]] + closers[:1000]
        elif token[0] in ("]", "}"):
            closers = closers[1:]
            end, owed = token.end(), closers
    return text[:end] + owed
