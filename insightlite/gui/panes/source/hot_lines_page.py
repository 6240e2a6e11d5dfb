"""In place of a file that is not on this machine: its lines that ran, with their figures and what runs there."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QHBoxLayout, QPushButton, QVBoxLayout, QWidget

from insightlite.analysis.timeline.line_work import Work, stated_work_by_line, work_by_line
from insightlite.analysis.timeline.lines import LineCost
from insightlite.gui.panes.source.columns import GutterColumn
from insightlite.gui.panes.source.gutters import FileCosts
from insightlite.gui.state.profile_state import ProfileState
from insightlite.gui.state.services import Services
from insightlite.gui.widgets.figure_tree import FigureTree
from insightlite.gui.widgets.labels import ElidedLabel
from insightlite.model.code import Frame
from insightlite.support.i18n import _, listed
from insightlite.tables.levels import Cell, Heading, ListedRows, TreeLevel
from insightlite.wording import numbers
from insightlite.wording.palette import PREDICTED_COLOUR, pipe_colour

_PIPES_NAMED, _NAMES_A_PIPE = 3, 2


class HotLinesPage(QWidget):
    line_chosen = Signal(int)

    def __init__(self, services: Services) -> None:
        super().__init__()
        self._services = services
        self.lines: list[Frame] = []
        self.notice, self.locate_button = ElidedLabel(), QPushButton(_("Locate…"))
        self.tree = FigureTree(services)
        self.tree.setRootIsDecorated(False)
        self.tree.header().setStretchLastSection(True)
        self.tree.row_chosen.connect(self._choose)
        head = QHBoxLayout()
        head.setContentsMargins(6, 2, 6, 2)
        head.setSpacing(8)
        head.addWidget(self.locate_button)
        head.addWidget(self.notice, 1)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addLayout(head)
        column.addWidget(self.tree, 1)
        self.setFocusProxy(self.tree)

    @property
    def current_line(self) -> Frame | None:
        index = self.tree.currentIndex()
        return self.lines[self.tree.tree_model.locate(index)[1]] if index.isValid() else None

    def fill(self, state: ProfileState, file: str, costs: FileCosts | None) -> None:
        """The hottest line first. What runs there follows, from a job."""
        figures = state.figures
        self._show(state, costs, {})
        self._services.jobs.cancel(self)
        if figures and costs and costs.costs.table is None:
            self._services.jobs.start(
                self,
                lambda checkpoint: work_by_line(figures.attribution, figures.tally_of_core(state.code.core), file),
                lambda work: self._show(state, costs, work),
            )
        elif table := state.profile.code.instruction_table:
            self._show(state, costs, stated_work_by_line(table, file))

    def go_to(self, frame: Frame | None) -> None:
        if frame in self.lines and frame != self.current_line:
            self.tree.reveal_row(self.lines.index(frame))

    def _show(self, state: ProfileState, costs: FileCosts | None, work: dict[int, list[Work]]) -> None:
        lines, gutters = (list(costs.lines.values()), costs.columns()) if costs else ([], [])
        if lines and not lines[0].is_user:
            lines.sort(key=lambda line: (-line.inclusive_time_ps, -(line.cycles or 0), -line.instructions))
        self.lines = [line.frame for line in lines]
        titles = [Heading(gutter.title, gutter.definition) for gutter in gutters]
        runs = Heading(_("What runs there"), _("Its instructions by pipe, the costliest first."), is_text=True)
        self.tree.set_columns([Heading(_("Line"), ""), *titles, runs])
        largest = [gutter.full or max((gutter.value(line) or 0 for line in lines), default=0) for gutter in gutters]
        rows = [
            [
                Cell(line.frame.short, value=line.frame.line),
                *(_figure(gutter, line, most) for gutter, most in zip(gutters, largest, strict=True)),
                _work_cell(state.profile.code.line(line.frame), work.get(line.frame.line, [])),
            ]
            for line in lines
        ]
        self.tree.show_rows(ListedRows(rows))
        self.go_to(state.code.line)

    def _choose(self, rows: TreeLevel, row: int) -> None:
        self.line_chosen.emit(self.lines[row].line)


def _figure(gutter: GutterColumn, line: LineCost, largest: float) -> Cell:
    value = gutter.value(line)
    is_share = gutter.is_split or gutter.full
    bar = value / largest if value and largest and is_share else None
    colour = pipe_colour(max(line.pipe_ps, key=lambda pair: pair[1])[0]) if gutter.is_split and line.pipe_ps else None
    return Cell(gutter.text(line), bar, PREDICTED_COLOUR if gutter.is_predicted else colour, value=value or 0)


def _work_cell(code: str, work: list[Work]) -> Cell:
    by_pipe: dict[str, list[str]] = {}
    for each in work:
        by_pipe.setdefault(each.pipe, []).append(f"{each.name} ×{numbers.count(each.executions)}")
    brief = [
        f"{pipe}: {listed(names[:_NAMES_A_PIPE])}{' …' if len(names) > _NAMES_A_PIPE else ''}"
        for pipe, names in by_pipe.items()
    ]
    whole = "\n".join(filter(None, [code, *(f"{pipe}: {listed(names)}" for pipe, names in by_pipe.items())]))
    return Cell(" · ".join(filter(None, [code, *brief[:_PIPES_NAMED]])), tip=whole, elides_end=True)
