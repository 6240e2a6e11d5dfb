"""The stretches of source around the lines that matter, with their gutters."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from insightlite.analysis.compare.comparison import Comparison
from insightlite.analysis.compare.lines import LineChange
from insightlite.analysis.compare.source_diff import Edit
from insightlite.analysis.profile_analysis import Analysis
from insightlite.analysis.timeline.lines import LineCost
from insightlite.model.code import Frame
from insightlite.output.diff_gutters import Gutters
from insightlite.output.lexing import lex
from insightlite.support.errors import never_cancel
from insightlite.tables.levels import Cell
from insightlite.wording import numbers, phrases

_HOT_LINES, _CONTEXT, _MAX_FILES, _MAX_DIFF_ROWS = 12, 3, 6, 300
_MAX_CHARACTERS = 240
_MAX_LEXED_LINES = 5000

Token = tuple[str, str]  # text, and its role


class Line(NamedTuple):
    number: int
    gutter: list[Cell]
    tokens: list[Token]
    edit: str = ""


class Excerpt(NamedTuple):
    file: str
    rows: list[tuple[Line | None, ...]]  # one side or two; an empty row is a gap
    is_cut: bool = False


class _Coloured:
    def __init__(self, file: str, lines: list[str]) -> None:
        self._lines, self._spans = lines, lex(file, "\n".join(lines[:_MAX_LEXED_LINES]), never_cancel)

    def tokens(self, number: int) -> list[Token]:
        units, at, tokens = self._lines[number - 1][:_MAX_CHARACTERS].encode("utf-16-le", "replace"), 0, []
        for start, length, role in self._spans[number - 1] if number <= len(self._spans) else ():
            tokens += [(units[2 * at : 2 * start], ""), (units[2 * start : 2 * (start + length)], role)]
            at = start + length
        return [(text.decode("utf-16-le", "replace"), role) for text, role in (*tokens, (units[2 * at :], "")) if text]


def _with_context(wanted: Iterable[int], count: int) -> Iterator[int | None]:
    """Indices, and None for each gap between them."""
    shown = sorted({i for index in wanted for i in range(max(0, index - _CONTEXT), min(count, index + _CONTEXT + 1))})
    for previous, index in zip([-1, *shown], shown, strict=False):
        yield from [None, index] if 0 <= previous < index - 1 else [index]


def hot_excerpts(analysis: Analysis) -> list[Excerpt]:
    costs, sources = analysis.lines, analysis.profile.code.sources
    hot: list[Frame] = [f.frame for f in analysis.diagnosis().findings if f.frame] + [
        x.frame for x in costs.user_lines[:_HOT_LINES]
    ]
    most = max((_weight(line) for line in costs.user_lines), default=0) or 1

    def gutter(line: LineCost | None) -> list[Cell]:
        if line is None:
            return [Cell("")] * (1 if costs.table else 3)
        if costs.table:
            return [Cell(numbers.count(line.instructions), _weight(line) / most)]
        critical = numbers.percent(line.critical_ps / costs.path_ps) if costs.path_ps and line.critical_ps else ""
        return [
            Cell(phrases.line_share(costs, line), _weight(line) / most),
            Cell(critical),
            Cell(phrases.line_cycles(line)),
        ]

    excerpts = []
    for file in list(dict.fromkeys(frame.file for frame in hot if sources.get(frame.file)))[:_MAX_FILES]:
        lines, by_line = sources[file].split("\n"), costs.by_file.get(file, {})
        coloured, wanted = (
            _Coloured(file, lines),
            (frame.line - 1 for frame in hot if frame.file == file and frame.line),
        )
        rows = [
            () if i is None else (Line(i + 1, gutter(by_line.get(i + 1)), coloured.tokens(i + 1)),)
            for i in _with_context(wanted, len(lines))
        ]
        excerpts.append(Excerpt(file, list(rows)))
    return excerpts


def _weight(line: LineCost) -> int:
    return line.instructions if line.time_ps is None else line.time_ps


def diff_excerpts(comparison: Comparison) -> list[Excerpt]:
    gutters, excerpts = Gutters(comparison), []
    changed: Sequence[LineChange] = [line for line in comparison.lines if line.before != line.after][:_HOT_LINES]
    for diff in comparison.diffs[:_MAX_FILES]:
        tops = {(side, line.pair[side]) for line in changed if line.diff is diff for side in (0, 1) if line.pair[side]}
        wanted = (
            i
            for i, row in enumerate(diff.rows)
            if row.edit not in (Edit.SAME, Edit.UNKNOWN) or (0, row.before) in tops or (1, row.after) in tops
        )
        indices = list(_with_context(wanted, len(diff.rows)))
        texts = diff.before_lines, diff.after_lines
        coloured = [_Coloured(diff.file, lines) for lines in texts] if indices else []
        rows = [
            tuple(
                Line(n, [gutters.cell(diff, n, bool(side))], coloured[side].tokens(n), diff.rows[i].edit.value)
                if n and n <= len(texts[side])
                else None
                for side, n in enumerate((diff.rows[i].before, diff.rows[i].after))
            )
            if i is not None
            else ()
            for i in indices[:_MAX_DIFF_ROWS]
        ]
        if rows:
            excerpts.append(Excerpt(diff.file, rows, len(indices) > _MAX_DIFF_ROWS))
    return excerpts
