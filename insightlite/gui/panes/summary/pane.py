"""Duration, cores, clock and the critical path, above the tree of pipe ratios."""

import html

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QLabel, QVBoxLayout, QWidget

from insightlite.analysis.board.counters import spread_of
from insightlite.analysis.timeline.figures import SelectionFigures
from insightlite.gui.panes.pane import Connections, Pane
from insightlite.gui.panes.summary.board_rows import SubBlockRows
from insightlite.gui.panes.summary.rows import BUSY, RATIO, WAIT, SummaryRows
from insightlite.gui.panes.summary.share_bar import ShareBar
from insightlite.gui.state.profile_state import LaunchChoice, ProfileState
from insightlite.gui.state.services import Services
from insightlite.gui.widgets.figure_tree import FigureTree
from insightlite.gui.widgets.labels import ElidedLabel, empty_notice, plain_label, resized, tooltip
from insightlite.model.board import Board
from insightlite.model.profile import Events
from insightlite.model.selection import EVERYTHING
from insightlite.support.i18n import _
from insightlite.tables.levels import Heading, NoRows, TreeLevel
from insightlite.tables.pairing import paired_ratios_table
from insightlite.tables.pipes import OF_A_BOARD, OF_A_TRACE, launch_tables, pipes_table
from insightlite.wording import numbers, phrases
from insightlite.wording.finding_phrases import path_parts

_BARRIERS_MATTER_FROM = 0.1  # of the cores' time


class SummaryPane(Pane):
    def __init__(self, services: Services) -> None:
        super().__init__(services)
        self.duration = plain_label()
        self.duration.setFont(resized(self.font(), 1.5, bold=True))
        self.facts = ElidedLabel()
        self.clock = QLabel()
        self.clock.setTextFormat(Qt.TextFormat.RichText)
        self.clock.setToolTip(tooltip(_("No file states the clock; it is recovered from the times. Click to set it.")))
        self.clock.linkActivated.connect(services.action_requested)
        self.share_bar = ShareBar(services)
        self.barriers = ElidedLabel()
        self.tree = FigureTree(services, BUSY)
        self.tree.row_chosen.connect(self._reveal)
        self._partner, self.paired = ElidedLabel(), FigureTree(services)
        self._partner.setContentsMargins(8, 0, 8, 2)
        self._notice = empty_notice()

        headline = QHBoxLayout()
        headline.setSpacing(10)
        headline.addWidget(self.duration)
        headline.addWidget(self.facts, 1)
        headline.addWidget(self.clock)
        self._head = QWidget()
        head = QVBoxLayout(self._head)
        head.setContentsMargins(8, 4, 8, 4)
        head.setSpacing(4)
        head.addLayout(headline)
        head.addWidget(self.share_bar)
        head.addWidget(self.barriers)
        self.column.addWidget(self._head)
        self.column.addWidget(self._partner)
        self.column.addWidget(self.paired, 3)
        self.column.addWidget(self.tree, 1)
        self.column.addWidget(self._notice, 1)

    def connections(self, state: ProfileState) -> Connections:
        signals = (state.figures_changed, state.part_chosen, state.clock_changed, state.pairing.paired)
        return [(signal, self.reset) for signal in signals]

    def reset(self) -> None:
        state = self.state
        is_selected = bool(state and state.figures and state.figures.selection != EVERYTHING)
        notice = ""
        self._show_path()
        self._show_pair()
        self.barriers.hide()
        self.tree.setColumnHidden(WAIT, False)
        self._show_clock()
        if state and state.profile.board and not is_selected:
            self._show_board(state, state.profile.board)
        elif state and state.figures and not _has_ratios_of_launches(state):
            self._show_figures(state, state.figures)
        elif state and state.launch:
            self._show_launches(state, state.launch)
            notice = "" if self.tree.tree_model.rowCount() else _("No pipe ratios were collected for this.")
        else:
            self.tree.show_rows(NoRows())
            notice = (
                "" if state and state.profile.launches else _("The pipe ratios appear when the trace has been read.")
            )
        self._head.setVisible(bool(state and (state.profile.board or state.figures or state.launch)))
        self._notice.setText(notice)
        self._notice.setVisible(bool(notice))
        self.tree.setVisible(not notice)

    def restyle(self) -> None:
        self._show_clock()

    def _show_figures(self, state: ProfileState, figures: SelectionFigures) -> None:
        summary, scope = figures.summary, phrases.scope(state.profile, figures.selection)
        is_whole = figures.selection == EVERYTHING and not state.profile.is_partial
        self._headline(
            numbers.duration(summary.duration_ps),
            _("From the first instruction's start to the last one's end."),
            ("" if is_whole else f"{scope} · ") + phrases.groups_text(state.profile, summary),
        )
        has_pipes = state.profile.events is Events.INSTRUCTIONS
        self._show_barriers(figures)
        self._head_with(
            OF_A_TRACE, _("Core / pipe") if has_pipes else _("Group / lane"), _("A lane opens to the names on it.")
        )
        self.tree.setColumnHidden(WAIT, not has_pipes)
        self.tree.remember_in(state.memory.trees, "summary of trace", BUSY)
        rows = SummaryRows.top(figures)
        self.tree.show_rows(rows, rows.opened_at_first())

    def _show_path(self) -> None:
        state = self.state
        facts, figures = (state.diagnosis and state.diagnosis.facts, state.figures) if state else (None, None)
        if facts and figures and figures.summary.working_cores:
            has_other_lanes = figures.selection.lanes is not None
            self.share_bar.show_parts(path_parts(facts, figures.selection), has_other_lanes)
        else:
            self.share_bar.show_parts([])

    def _show_pair(self) -> None:
        pairing = self.state.pairing if self.state else None
        pair = pairing.pair if pairing else None
        self._partner.setVisible(bool(pair))
        self.paired.setVisible(bool(pair))
        if pairing and pair and pairing.partner:
            text = _("Paired with {name}") if pair.has_same_sides else _("Paired with {name}, which uses other cores")
            self._partner.setText(text.format(name=phrases.run_title(pairing.partner.run)))
            self.paired.show_table(table := paired_ratios_table(pair))
            self.paired.setMaximumHeight(self.paired.height_for(len(table)) + 8)

    def _show_barriers(self, figures: SelectionFigures) -> None:
        """Every kernel ends with one, which is not worth a line."""
        clock, spans_ps = figures.profile.clock, sum(core.span_ps for core in figures.summary.cores)
        cycles = figures.barriers.cycles
        self.barriers.setText(phrases.barriers_text(figures.profile, figures.barriers))
        self.barriers.setVisible(bool(clock and cycles and cycles >= _BARRIERS_MATTER_FROM * clock.cycles(spans_ps)))

    def _show_board(self, state: ProfileState, board: Board) -> None:
        rows, longest = SubBlockRows(board.sub_blocks), spread_of(board.sub_blocks.time_us[board.sub_blocks.counts])
        self._headline(
            numbers.microseconds(board.facts.duration_us),
            _("The task's duration. It includes the launch, and further waves if there are more blocks than cores."),
            _("slowest sub-block {time}").format(time=numbers.microseconds(longest.high)) if longest else "",
        )
        self._head_with(
            OF_A_BOARD, _("Sub-block / pipe"), _("A sub-block is one block's part on one cube or vector core.")
        )
        self.tree.remember_in(state.memory.trees, "summary of board", RATIO)
        self.tree.show_rows(rows, [(side,) for side, _chosen in rows.sides])

    def _show_launches(self, state: ProfileState, choice: LaunchChoice) -> None:
        if choice.launch is None and state.profile.duration_us:
            meaning = _("From the first launch's start to the last one's end.")
            self._headline(numbers.microseconds(state.profile.duration_us), meaning, _("Whole run"))
        else:
            total = numbers.microseconds(choice.totals.total_us[choice.group])
            self._headline(total, _("The durations added up."), choice.title)
        self.tree.remember_in(state.memory.trees, "summary of launches", RATIO)
        tables = launch_tables(choice.totals.ratios_of(choice.group))
        self.tree.show_sections(tables, len(tables))

    def _head_with(self, shown: tuple[str, ...], title: str, definition: str) -> None:
        self.tree.set_columns([Heading(title, definition), *pipes_table([], shown).headings[1:]])

    def _headline(self, duration: str, meaning: str, facts: str) -> None:
        self.duration.setText(duration)
        self.duration.setToolTip(tooltip(meaning))
        self.facts.setText(facts)

    def _show_clock(self) -> None:
        clock = self.state.profile.clock if self.state else None
        profile = self.state.profile if self.state else None
        self.clock.setVisible(bool(profile and profile.timeline and (profile.instruction_set or profile.retimed)))
        text = html.escape(numbers.clock(clock) if clock else _("Clock unknown: set it…"))
        self.clock.setText(
            f'<a href="clock" style="color: {self.services.theme.accent}; text-decoration: none">{text}</a>'
        )

    def _reveal(self, rows: TreeLevel, row: int) -> None:
        if self.state and isinstance(rows, SubBlockRows):
            self.state.choose_block(rows.block(row))
        elif self.state and isinstance(rows, SummaryRows) and len(lanes := rows.nodes[row].lanes) == 1:
            self.state.camera.lane_revealed.emit(lanes[0])


def _has_ratios_of_launches(state: ProfileState) -> bool:
    return bool(state.profile.launches and state.profile.launches.ratios)
