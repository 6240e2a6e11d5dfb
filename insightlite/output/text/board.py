"""Hardware counters as plain text."""

from collections.abc import Iterator

from insightlite.analysis import pipe_use
from insightlite.analysis.board.roofline import roofline_verdict
from insightlite.model.board import Board, SubBlocks
from insightlite.model.timeline import PipeKind
from insightlite.output.text.layout import aligned, sections_text, table_text
from insightlite.support.i18n import _, ngettext, titled
from insightlite.tables import board as board_tables
from insightlite.tables import pipes
from insightlite.wording import board_phrases, limit_phrases


def board_summary_text(board: Board, sub_blocks: SubBlocks) -> Iterator[str]:
    yield from (board.facts.name or _("(no name)"), board_phrases.facts_text(board.facts), "")
    if not sub_blocks.pipes:
        yield titled(_("Pipe ratios"), board_phrases.how_to_collect("Default"))
        return
    sections = list(pipes.tables_by_side(sub_blocks).values())
    if not sections:  # the user asked for idle or doubtful ones
        cores = (pipe_use.of_sub_block(sub_blocks, index) for index in range(len(sub_blocks)))
        sections = [pipes.pipes_table(pipes.busiest_first(core.pipes), pipes.OF_A_BOARD, core.name) for core in cores]
    yield from (*sections_text(sections), "") if sections else ()
    if (idle := int(sub_blocks.is_idle.sum())) and sub_blocks.counts.any():
        yield ngettext(
            "{count:,} idle sub-block is left out of the means.",
            "{count:,} idle sub-blocks are left out of the means.",
            idle,
        ).format(count=idle)
    if sub_blocks.pipe_of(PipeKind.SCALAR) in sub_blocks.pipes:
        yield board_phrases.scalar_caveat()
    if limits := board_tables.limits_table(board):
        yield from ("", *table_text(limits), *filter(None, [limits.note]), limit_phrases.advice(board))


def details_text(board: Board, block: int | None, with_tables: bool) -> Iterator[str]:
    yield from board_summary_text(board, board.sub_blocks)
    yield from ("", _("Load across cores"))
    fields = board_phrases.load_fields(board.loads)
    yield from aligned([(f"  {f.name}", _("; ").join(board_phrases.load_texts(board.loads, f))) for f in fields])
    if memory := board_tables.memory_table(board, block):
        yield from ("", *sections_text([memory]), memory.note)
    verdict = (
        board_phrases.verdict_text(roofline_verdict(board)) if board.rooflines else board_phrases.why_no_roofline(board)
    )
    yield from (
        "",
        _("Roofline: {verdict}").format(verdict=verdict),
        *filter(None, [limit_phrases.roofline_origin(board)]),
    )
    if stalls := board_tables.stalls_table(board):
        yield from ("", stalls.title, *table_text(stalls))
    if with_tables:
        for counters in board.distinct_tables:
            yield from ("", *sections_text([board_tables.counter_means_table(board, [counters], block)]))
    elif board.tables:
        yield _("--tables prints every counter.")
