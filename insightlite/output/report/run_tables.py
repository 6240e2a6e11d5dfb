"""The tables of one run's report."""

from insightlite.analysis.board import pipe_spreads, spread_of, working_blocks
from insightlite.analysis.study import Study
from insightlite.model.board import Board
from insightlite.model.fields import Unit
from insightlite.model.profile import Events
from insightlite.output import board_phrases, cells, numbers, phrases
from insightlite.output.palette import pipe_colour
from insightlite.output.rows import Cell, Column, Table
from insightlite.support.i18n import _, sentences

_HOT_SPOTS = 12


def _table(title: str, note: str, titles: list[str], rows: list[list[Cell]], texts: int = 0) -> Table:
    """The last `texts` columns hold words."""
    return Table(
        "", title, note, [Column(name, "", is_text=i >= len(titles) - texts) for i, name in enumerate(titles)], rows
    )


def pipe_tables(study: Study) -> list[Table]:
    profile = study.profile
    if board := profile.board:
        return [
            _table(
                board_phrases.side_text(side, int(chosen.sum())),
                "",
                [_("Pipe"), _("Ratio"), _("Range"), _("Busy"), _("Wait")],
                [
                    [
                        Cell(p.pipe),
                        cells.share(p.ratio.mean, pipe_colour(p.pipe)),
                        Cell(board_phrases.range_text(p.ratio)),
                        *map(cells.microseconds, (p.busy_us, p.wait_us)),
                    ]
                    for p in sorted(pipe_spreads(board.sub_blocks, chosen), key=lambda p: -p.ratio.mean)
                ],
            )
            for side, chosen in board.sub_blocks.working_sides().items()
        ]
    if not (study.figures and study.figures.summary.pipes) or profile.events is not Events.INSTRUCTIONS:
        return []
    rows = [
        [
            Cell(pipe.name),
            cells.share(pipe.ratio, pipe_colour(pipe.name)),
            cells.duration(pipe.busy_ps),
            cells.duration(None if profile.lacks_waits else pipe.wait_ps),
            cells.count(pipe.instructions),
        ]
        for pipe in sorted(study.figures.summary.pipes, key=lambda pipe: -(pipe.ratio or 0))
    ]
    note = _("Sum of {count} working cores").format(count=len(study.figures.summary.working_cores))
    return [
        _table(
            "",
            note if len(study.figures.summary.working_cores) > 1 else "",
            [_("Pipe"), _("Ratio"), _("Busy"), _("Wait"), _("Instructions")],
            rows,
        )
    ]


def hot_table(study: Study) -> Table | None:
    costs, figures = study.lines, study.figures
    if costs.user_lines:
        rows = [
            [
                Cell(line.frame.short, tip=str(line.frame)),
                Cell(phrases.line_share(costs, line), costs.share(line)),
                Cell(phrases.line_cycles(line)),
                cells.count(line.instructions),
                Cell(study.profile.code.line(line.frame)[:100]),
            ]
            for line in costs.user_lines[:_HOT_SPOTS]
        ]
        note = _("Time is a share of all work. Cycles and instructions include inlined calls.")
        if any(line.inferred_ps for line in costs.user_lines):
            note = sentences(note, phrases.inferred_explanation())
        return _table("", note, [_("Line"), _("Time"), _("Cycles"), _("Instructions"), _("Code")], rows, texts=1)
    if figures is None or study.profile.events is not Events.INSTRUCTIONS:
        return None
    totals, names = figures.by_name, figures.attribution.timeline.sites.names
    rows = [
        [
            Cell(names[key]),
            cells.share(totals.time_ps[i] / costs.work_ps if costs.work_ps else None),
            cells.count(totals.instructions[i]),
        ]
        for i, key in enumerate(totals.key[:_HOT_SPOTS].tolist())
    ]
    return _table(
        "",
        phrases.why_no_lines(figures.attribution) if study.profile.instruction_set else "",
        [_("Name"), _("Time"), _("Count")],
        rows,
    )


def counter_tables(board: Board) -> list[Table]:
    chosen, tables = working_blocks(board), []
    for table in board.tables:
        rows = [
            [Cell(field.name, tip=field.meaning), *(Cell(numbers.quantity(value, field.unit)) for value in spread)]
            for field in table.fields
            if field.unit is not Unit.TEXT and (spread := spread_of(field.values[chosen]))
        ]
        tables += [
            _table(board_phrases.table_title(table.title), "", [_("Figure"), _("Mean"), _("Min"), _("Max")], rows)
        ] * bool(rows)
    return tables
