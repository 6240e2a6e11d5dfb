"""The function that a source line is in. Stacks name none, so it is read off the text, and may not be found."""

import re

_LINES_SEARCHED, _LONGEST_LINE, _LONGEST_SIGNATURE = 2000, 500, 1000  # this runs on the GUI thread
_NOT_CODE = re.compile(r"""//.*|/\*(?s:.*?)\*/|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])'|^[ \t]*#.*""", re.MULTILINE)
_NAME_AND_BRACKET = re.compile(r"(operator\s*(?:\(\)|[^\s\w(]+)|~?\b\w+)\s*\(")
_NO_FUNCTIONS = {"if", "for", "while", "switch", "catch", "constexpr", "decltype", "sizeof", "alignas", "__attribute__"}
_PYTHON_BLOCK = re.compile(r"(\s*)(?:(?:async\s+)?def\s+(\w+)|[^\s#)\]])")


def function_at(file: str, text: str, line: int) -> str | None:
    lines = [each[:_LONGEST_LINE] for each in text.split("\n", line)[:line][-_LINES_SEARCHED:]]
    return _in_python(lines) if file.endswith(".py") else _in_cpp(lines)


def _in_python(lines: list[str]) -> str | None:
    indent = None
    for text in reversed(lines):
        if (start := _PYTHON_BLOCK.match(text)) and (indent is None or len(start[1]) < indent):
            if start[2]:
                return start[2]
            indent = len(start[1])
    return None


def _in_cpp(lines: list[str]) -> str | None:
    """The text before each brace that is still open may be a function's signature."""
    above, own = (_NOT_CODE.sub("", part) for part in ("\n".join(lines[:-1]), "".join(lines[-1:])))
    openings: list[str] = []
    opening = ""
    for piece in re.split(r"([{}])", above + "\n" + own.partition("}")[0]):
        if piece == "{":
            openings.append(opening)
        elif piece == "}" and openings:
            openings.pop()
        opening = "" if piece in "{}" else piece
    return next(filter(None, map(_function_of, [*openings, opening])), None)


def _function_of(opening: str) -> str | None:
    declaration = re.sub(r"\([^()]*\)", "()", opening[-_LONGEST_SIGNATURE:]).rpartition(";")[2]
    names = (name for name in _NAME_AND_BRACKET.findall(declaration) if name not in _NO_FUNCTIONS)
    return next((name for name in names if not name.startswith("__")), None)
