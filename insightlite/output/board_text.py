"""Hardware counters as plain text."""

from collections.abc import Iterator

import numpy as np

from insightlite.analysis.board import flows_of, is_doubtful, pipe_spreads, pipes_of, spread_of, working_blocks
from insightlite.analysis.roofline import roofline_verdict
from insightlite.model.board import Board, SubBlocks
from insightlite.model.fields import Unit
from insightlite.output import board_phrases as words
from insightlite.output import numbers
from insightlite.output.text import bar, table
from insightlite.support.i18n import _, ngettext, titled


def summary_text(board: Board, sub_blocks: SubBlocks) -> Iterator[str]:
    yield board.facts.name or _("(no name)")
    yield words.facts_text(board.facts)
    rows = [("", _("Ratio"), _("Range"), _("Busy"), _("Wait"), "")]
    sections = [
        (words.side_text(side, int(chosen.sum())), pipe_spreads(sub_blocks, chosen), "")
        for side, chosen in sub_blocks.working_sides().items()
    ]
    if not sections:  # the user asked for these
        marks = np.where(sub_blocks.is_doubtful, words.DOUBT_MARK, "").tolist()
        sections = [(sub_blocks.name(index), pipes_of(sub_blocks, index), mark) for index, mark in enumerate(marks)]
    for title, pipes, mark in sections:
        rows.append((title, "", "", "", "", ""))
        for pipe in sorted(pipes, key=lambda pipe: -pipe.ratio.mean):
            times = numbers.microseconds(pipe.busy_us), numbers.microseconds(pipe.wait_us)
            ratio = mark + numbers.pipe_ratio(pipe.ratio.mean)
            rows.append(
                (f"  {pipe.pipe}", ratio, words.range_text(pipe.ratio), *times, bar(None if mark else pipe.ratio.mean))
            )
    yield ""
    if not sub_blocks.pipes:
        yield titled(_("Pipe ratios"), words.how_to_collect("Default"))
        return
    yield from table(rows, "<>>>><")
    yield ""
    if (idle := int(sub_blocks.is_idle.sum())) and sub_blocks.counts.any():
        yield ngettext(
            "{count:,} idle sub-block is left out of the means.",
            "{count:,} idle sub-blocks are left out of the means.",
            idle,
        ).format(count=idle)
    if "SCALAR" in sub_blocks.pipes:
        yield words.scalar_caveat()


def details_text(board: Board, block: int | None, with_tables: bool) -> Iterator[str]:
    yield from summary_text(board, board.sub_blocks)
    yield from ("", _("Load across cores"))
    loads = [(f"  {f.name}", _("; ").join(words.load_texts(board.loads, f))) for f in words.load_fields(board.loads)]
    yield from table(loads, "<<")
    mark = words.DOUBT_MARK * is_doubtful(board, block)
    if board.transfers:
        rows = [
            (
                f"  {words.path_name(flow.transfer, words.has_two_vectors(board))}{mark}",
                *words.flow_figures(flow).values(),
            )
            for flow in flows_of(board, block)
        ]
        yield ""
        title = _("Memory: {scope}").format(scope=words.scope_text(board, block))
        yield from table([(title, *words.flow_titles().values()), *rows], "<>>>>")
        yield words.flow_explanation(block)
    yield ""
    verdict = words.verdict_text(roofline_verdict(board)) if board.rooflines else words.why_no_roofline(board)
    yield _("Roofline: {verdict}").format(verdict=verdict)
    if board.stalls:
        total = sum(stall.samples for stall in board.stalls)
        yield from ("", _("Stall reasons"))
        yield from table(
            [(f"  {s.reason}", numbers.percent(s.samples / total), s.meaning) for s in board.stalls], "<><"
        )
    if with_tables:
        yield from _tables_text(board, block, mark)
    elif board.tables:
        yield _("--tables prints every counter.")


def _tables_text(board: Board, block: int | None, mark: str) -> Iterator[str]:
    chosen = working_blocks(board)
    for counters in board.tables:
        first = _("Mean") if block is None else words.scope_text(board, block)
        rows = [(words.table_title(counters.title), _("Unit"), first + mark, _("Min"), _("Max"))]
        for field in counters.fields:
            if field.unit is Unit.TEXT:
                rows.append((f"  {field.name}", "", field.values[block or 0], "", ""))
                continue
            values = field.values * numbers.unit_factor(field.unit)
            mean, low, high = spread_of(values[chosen]) or (None, None, None)
            figures = map(numbers.plain, (mean if block is None else values[block], low, high))
            rows.append((f"  {field.name}", numbers.unit_name(field.unit), next(figures), next(figures), next(figures)))
        yield ""
        yield from table(rows, "<<>>>")
