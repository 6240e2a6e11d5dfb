"""The source diff, linked with the table of lines and with both timelines."""

from functools import partial

from PySide6.QtWidgets import QComboBox, QHBoxLayout

from insightlite.analysis.compare.lines import LineChange
from insightlite.analysis.compare.source_diff import Edit, FileDiff
from insightlite.gui.panes.compare.diff_view import DiffView
from insightlite.gui.panes.compare.pane import ComparisonPane
from insightlite.gui.panes.pane import Connections
from insightlite.gui.state.profile_state import ProfileState
from insightlite.gui.state.services import Services
from insightlite.gui.widgets.labels import ElidedLabel, empty_notice, tool_button
from insightlite.model.code import base_name
from insightlite.model.selection import EVERYTHING
from insightlite.output.diff_gutters import Gutters
from insightlite.output.lexing import Span, lex
from insightlite.support.i18n import _


class DiffPane(ComparisonPane):
    def __init__(self, services: Services) -> None:
        super().__init__(services)
        self.files, self.view, self._note, self._notice = QComboBox(), DiffView(services), ElidedLabel(), empty_notice()
        self.files.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.previous, self.next = tool_button("▲", _("Previous edit")), tool_button("▼", _("Next edit"))
        head = QHBoxLayout()
        head.setContentsMargins(8, 3, 4, 3)
        head.setSpacing(8)
        for widget in (self.files, self._note, self.previous, self.next):
            head.addWidget(widget, int(widget is self._note))
        self.column.addLayout(head)
        self.column.addWidget(self.view, 1)
        self.column.addWidget(self._notice, 1)
        self.setFocusProxy(self.view)
        self.files.activated.connect(lambda: self._show_file(self.files.currentData()))
        self.view.row_chosen.connect(self._mark)
        self.previous.clicked.connect(lambda: self._step_to_edit(-1))
        self.next.clicked.connect(lambda: self._step_to_edit(1))

    def connections(self, state: ProfileState) -> Connections:
        if (comparing := state.comparing) is None:
            return []
        return [
            *super().connections(state),
            (comparing.line_chosen, self._show_line),
            (comparing.before.code.line_focused, partial(self._follow, comparing.before, False)),
            (comparing.after.code.line_focused, partial(self._follow, comparing.after, True)),
        ]

    def reset(self) -> None:
        result = self.result
        self.files.clear()
        for diff in result.diffs if result else ():
            self.files.addItem(base_name(diff.file), diff)
        self._show_file(None)
        if result and result.lines:
            self._show_line(result.lines[0])

    def restyle(self) -> None:
        self.view.viewport().update()

    def _show_file(self, diff: FileDiff | None) -> None:
        def done(spans: list[list[list[Span]]]) -> None:
            self.view.spans = spans
            self.view.viewport().update()

        result = self.result
        self.services.jobs.cancel(self)
        self.view.show_diff(diff, Gutters(result) if result else None)
        self.view.setVisible(bool(diff and diff.rows))
        self._notice.setVisible(not (diff and diff.rows))
        self._notice.setText(
            _("Comparing…")
            if result is None
            else _("The profiles do not hold the text of this file.")
            if diff
            else _("No line of yours ran in both.")
        )
        self._note.setText(
            _("Work is summed over cores and pipes. Lines are paired by their text")
            if diff and not diff.is_by_number
            else ""
        )
        if diff and result:
            self.files.setCurrentIndex(result.diffs.index(diff))
            texts = ["\n".join(lines) for lines in (diff.before_lines, diff.after_lines)]
            self.services.jobs.start(
                self, lambda checkpoint: [lex(diff.file, text, checkpoint) for text in texts], done
            )

    def _show_line(self, line: LineChange, is_after: bool | None = None) -> None:
        if line.diff is not self.view.diff:
            self._show_file(line.diff)
        side = int(line.pair.after is not None if is_after is None else is_after)
        if (row := next((i for i, row in enumerate(line.diff.rows) if row[side] == line.pair[side]), None)) is not None:
            self.view.go_to(row)
        if self.comparing:
            self.comparing.line_shown.emit(line)

    def _follow(self, state: ProfileState, is_after: bool) -> None:
        """Not the jump that a run makes by itself on opening: the largest change stays in view."""
        is_asked = state.inspection.picked or state.selection != EVERYTHING
        if is_asked and self.result and state.code.line and (line := self.result.line_at(state.code.line, is_after)):
            self._show_line(line, is_after)

    def _mark(self, row: int) -> None:
        if self.comparing and (diff := self.view.diff):
            shown = diff.rows[row]
            pair = diff.pair_of(shown.after or shown.before or 0, is_after=shown.after is not None)
            self.comparing.mark_lines(diff.before_file, pair.before, diff.after_file, pair.after)
            if (
                line := next((c for c in self.result.lines if (c.diff, c.pair) == (diff, pair)), None)
                if self.result
                else None
            ):
                self.comparing.line_shown.emit(line)

    def _step_to_edit(self, direction: int) -> None:
        edits = [row.edit not in (Edit.SAME, Edit.UNKNOWN) for row in self.view.diff.rows] if self.view.diff else []
        starts = [row for row, is_edit in enumerate(edits) if is_edit and not (row and edits[row - 1])][::direction]
        if starts:
            self.view.go_to(next((row for row in starts if (row - self.view.current) * direction > 0), starts[0]))
