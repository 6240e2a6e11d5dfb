"""Source text to coloured spans. It needs no Qt, and runs in the background."""

from collections.abc import Callable
from typing import Any, NamedTuple

# Pygments takes about 0.4 ms a line, and longer on very long ones.
MAX_LEXED_CHARACTERS = 2_000_000
MAX_LEXED_LINE = 5_000

_PYTHON_SUFFIXES = (".py", ".pyi")
_ASCEND_KEYWORDS = {
    *("__aicore__", "__global__", "__vector__", "__cube__", "__mix__", "__simd_vf__", "__simt_vf__"),
    *("__gm__", "__ubuf__", "__cbuf__", "__ca__", "__cb__", "__cc__", "__fbuf__"),
}
_ASCEND_TYPES = {"half", "bfloat16_t", "GM_ADDR", "GlobalTensor", "LocalTensor", "TBuf", "TPipe", "TQue", "TQueBind"}
_TOKENS_PER_CHECK = 50


class Span(NamedTuple):
    start: int  # in UTF-16 units, as Qt counts
    length: int
    role: str  # a colour of the theme


def lex(file: str, text: str, checkpoint: Callable[[], None]) -> list[list[Span]]:
    """The spans of each line. The file is lexed whole, because comments and strings cross lines."""
    if len(text) > MAX_LEXED_CHARACTERS:
        return []
    text = "\n".join(line if len(line) <= MAX_LEXED_LINE else "" for line in text.split("\n"))
    lines: list[list[Span]] = [[]]
    column = 0
    roles: dict[Any, str | None] = {}
    for index, (offset, token, value) in enumerate(_lexer(file).get_tokens_unprocessed(text + "\n")):
        if index % _TOKENS_PER_CHECK == 0:
            checkpoint()
        if token not in roles:
            roles[token] = _role_of(token)
        role = roles[token] or _role_of_word(value, text.startswith("(", offset + len(value)))
        for number, part in enumerate(value.split("\n")):
            if number:
                lines.append([])
                column = 0
            length = len(part) if part.isascii() else len(part.encode("utf-16-le", "replace")) // 2
            if role and length:
                lines[-1].append(Span(column, length, role))
            column += length
    return lines


def _lexer(file: str) -> Any:
    # Imported here, off the GUI thread and after the window is up.
    if file.lower().endswith(_PYTHON_SUFFIXES):
        from pygments.lexers.python import PythonLexer

        return PythonLexer()
    from pygments.lexers.c_cpp import CppLexer

    return CppLexer()  # type: ignore[no-untyped-call]


def _role_of(token: Any) -> str | None:
    from pygments.token import Comment, Keyword, Name, Number, Operator, String

    table = (
        (Comment.PreprocFile, "string"),
        (Comment.Preproc, "keyword"),
        (Comment, "comment"),
        (Keyword.Type, "type_name"),
        (Keyword, "keyword"),
        (Operator.Word, "keyword"),
        (String, "string"),
        (Number, "number"),
        (Name.Class, "type_name"),
        (Name.Function, "function"),
        (Name.Decorator, "function"),
    )
    return next((role for kind, role in table if token in kind), None)


def _role_of_word(word: str, is_called: bool) -> str | None:
    if word in _ASCEND_KEYWORDS:
        return "keyword"
    if word in _ASCEND_TYPES:
        return "type_name"
    return "function" if is_called and word.isidentifier() else None
