"""Which file and which core's figures the source pane shows."""

from functools import partial
from statistics import median_low

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import (
    QHBoxLayout,
    QMenu,
    QPushButton,
    QStackedWidget,
    QToolButton,
    QWidget,
)

from insightlite.analysis.timeline.figures import line_costs_of_core
from insightlite.analysis.timeline.lines import LineCosts, line_costs_of_table
from insightlite.analysis.what_if.requests import Request
from insightlite.gui.panes.pane import Connections, Pane
from insightlite.gui.panes.source import notes
from insightlite.gui.panes.source.address_page import AddressPage
from insightlite.gui.panes.source.chain_bar import ChainBar
from insightlite.gui.panes.source.columns import Coverage
from insightlite.gui.panes.source.commands import edit, locate
from insightlite.gui.panes.source.editor import SourceEditor
from insightlite.gui.panes.source.find_bar import FindBar
from insightlite.gui.panes.source.gutters import FileCosts
from insightlite.gui.panes.source.hot_lines_page import HotLinesPage
from insightlite.gui.panes.source.pickers import PROGRAM, CorePicker, CoveragePicker, FilePicker
from insightlite.gui.panes.source.program import ProgramListing
from insightlite.gui.state.profile_state import ProfileState
from insightlite.gui.state.services import Services
from insightlite.gui.widgets import what_if_menu
from insightlite.gui.widgets.labels import ElidedLabel, empty_notice, tool_button
from insightlite.model.code import Frame, base_name
from insightlite.readers.local_sources import LocalSource, find_source
from insightlite.support.i18n import _

_MENU = ("instructions", "executions", "calls", "program", "find-source", "next-hot", "edit", "forget-maps")


class SourcePane(Pane):
    def __init__(self, services: Services) -> None:
        super().__init__(services)
        self.file: str | None = None
        self._costs: LineCosts | None = None
        self._shown_text: str | None = None
        self.files, self.cores, self.scopes, self.note = FilePicker(), CorePicker(), CoveragePicker(), ElidedLabel()
        self.more_button = tool_button(_("More") + " ▾", _("Addresses, executions, calls, and more"))
        self.more_button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.more_button.setMenu(menu := QMenu(self))
        menu.aboutToShow.connect(lambda: self._fill(menu))
        self.locate_button = QPushButton(_("Locate…"))
        self.editor = SourceEditor(services)
        self.program = ProgramListing(self.editor, services.jobs, self._show_listed)
        self.find_bar = FindBar(self.editor)
        self.notice = empty_notice()
        self.addresses, self.hot_lines = AddressPage(services), HotLinesPage(services)
        self.chain = ChainBar(services)
        self.owner_button = tool_button("", _("Whose code this file is"))
        self.owner_button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.owner_button.setMenu(QMenu(self))
        self.owner_button.menu().aboutToShow.connect(self._fill_owner_menu)
        self._lay_out()
        self.files.activated.connect(self._pick_file)
        self.cores.activated.connect(self._pick_core)
        self.scopes.activated.connect(self._show_figures)
        self.editor.customContextMenuRequested.connect(self._show_menu)
        self.setFocusProxy(self.editor)
        self.locate_button.clicked.connect(lambda: locate(self, self.file, self.use_local))
        self.hot_lines.locate_button.clicked.connect(lambda: locate(self, self.file, self.use_local))
        self.hot_lines.tree.menu_opening.connect(self._extend_menu_of_hot_lines)
        self.hot_lines.line_chosen.connect(self._choose_line)
        self.editor.line_chosen.connect(self._choose_line)
        self.files.menu_wanted.connect(self._show_file_menu)

    def _lay_out(self) -> None:
        self._bar = QWidget()
        bar = QHBoxLayout(self._bar)
        bar.setContentsMargins(6, 3, 6, 3)
        for widget in (self.files, self.owner_button, self.cores, self.scopes, self.locate_button):
            bar.addWidget(widget)
        bar.addWidget(self.note, 1)
        bar.addWidget(self.more_button)
        self._pages = QStackedWidget()
        for shown in (self.editor, self.notice, self.addresses, self.hot_lines):
            self._pages.addWidget(shown)
        self.column.addWidget(self._bar)
        self.column.addWidget(self.chain)
        self.column.addWidget(self._pages, 1)
        self.column.addWidget(self.find_bar)

    def connections(self, state: ProfileState) -> Connections:
        return [
            (state.figures_changed, self._show_figures),
            (state.code.line_focused, self._show_focused_line),
            (state.code.site_focused, self.program.go_to_site),
            (state.code.core_changed, self._show_figures),
            (state.predictions.gains_changed, self._show_gains),
            (state.figures_changed, self._show_chain),
            (state.code.line_changed, self._show_chain),
        ]

    def reset(self) -> None:
        for channel in ("find", "core"):
            self.services.jobs.cancel((self, channel))
        self.services.jobs.cancel(self.hot_lines)
        self.file = self._costs = None
        self.program.bind(self.state)
        self.cores.list_cores(self.state)
        if self.scopes.currentData() is Coverage.GAINS and not (self.state and self.state.predictions.gains):
            self.scopes.setCurrentIndex(0)
        self._show_figures()
        self._show_focused_line()
        self._show_chain()

    @property
    def place(self) -> Frame | None:
        return self.state.code.line if self.state else None

    def restyle(self) -> None:
        self.editor.restyle()
        self.chain.redraw()

    def step_to_hot_line(self, direction: int) -> None:
        """In the order of line time, across all files."""
        if self.program.is_wanted:
            self.program.step_to_hot_line(direction)
            return
        lines = [line.frame for line in self._costs.user_lines if line.time_ps != 0] if self._costs else []
        if self.state and lines:
            at = lines.index(self.state.code.line) + direction if self.state.code.line in lines else 0
            self.state.code.focus_line(lines[at % len(lines)])

    def show_program(self) -> None:
        """Or, if that is shown, the source again."""
        if self.state and self.program.is_wanted and self.state.code.line:
            self._show_focused_line()
        elif self.state and self.state.profile.timeline:
            self.program.show()

    def _show_listed(self) -> None:
        self.file = self._shown_text = None
        self.files.select(PROGRAM)
        self.scopes.hide()
        self._show_page(self.editor)

    @property
    def requests(self) -> list[Request]:
        """What can be tried at the current line."""
        if self.program.is_wanted:
            return self.program.requests_at(self.editor.current_line)
        return what_if_menu.of_a_line(self.state, self.place) if self.state else []

    def edit_line(self) -> None:
        def edit_located(file: str, source: LocalSource) -> None:
            self.use_local(file, source)
            edit(self, source, self.editor.current_line)

        if self.state and self.file and (local := self.state.local_sources.get(self.file)):
            edit(self, local, self.editor.current_line)
        else:
            locate(self, self.file, edit_located)

    def _fill(self, menu: QMenu) -> None:
        menu.clear()
        if self.state:
            what_if_menu.offer_what_if(menu, self.state, self.requests)
        self._add_actions(menu)

    def _add_actions(self, menu: QMenu) -> None:
        actions = {action.objectName(): action for action in self.window().actions()}
        menu.addActions([actions[name] for name in _MENU if name in actions])

    def _show_menu(self, position: QPoint) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        number = self.editor.cursorForPosition(position).blockNumber() + 1
        if self.file:
            self.offer_what_if(menu, Frame(self.file, number))
        elif self.state:
            what_if_menu.offer_what_if(menu, self.state, self.program.requests_at(number))
        self._add_actions(menu)
        menu.addAction(_("Copy"), self.editor.copy).setEnabled(self.editor.textCursor().hasSelection())
        self.offer_owner(menu, self.file)
        if not self.editor.textCursor().hasSelection():
            self.editor.setTextCursor(self.editor.cursorForPosition(position))
        menu.popup(self.editor.viewport().mapToGlobal(position))

    def _extend_menu_of_hot_lines(self, menu: QMenu, _rows: object, row: int) -> None:
        self.offer_what_if(menu, self.hot_lines.lines[row])
        self.offer_owner(menu, self.file)

    def _fill_owner_menu(self) -> None:
        self.owner_button.menu().clear()
        self.offer_owner(self.owner_button.menu(), self.file)

    def _show_file_menu(self, file: str | None, position: QPoint) -> None:
        if file:
            menu = QMenu(self)
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            self.offer_owner(menu, file)
            menu.popup(position)

    def _show_gains(self) -> None:
        if self.state and self.state.predictions.gains and self.scopes.currentData() is Coverage.USUAL:
            self.scopes.select(Coverage.GAINS)
        self._show_figures()

    def _show_chain(self) -> None:
        self.chain.follow(self.state)

    def _show_figures(self) -> None:
        state, group = self.state, self.state.code.core if self.state else None
        figures = state.figures if state else None
        self.cores.setCurrentIndex(0 if group is None else group + 1)
        self.services.jobs.cancel((self, "core"))
        if state and figures and group is not None:
            profile = state.profile
            self.services.jobs.start(
                (self, "core"), lambda checkpoint: line_costs_of_core(profile, figures, group), self._set_costs
            )
        elif figures and (figures.attribution.frames or not figures.profile.board):
            self._set_costs(figures.lines)
        else:
            table = state.profile.code.line_table if state else None
            self._set_costs(line_costs_of_table(table, state.analysis.ownership) if state and table else None)

    def _set_costs(self, costs: LineCosts | None) -> None:
        self._costs = costs
        lacks_lines = not (costs and costs.table) and self.addresses.fill(self.state)
        self.files.list_files(self.state, costs)
        self.files.select(self.file)
        self.scopes.setVisible(self.files.count() > 0 and not (costs and costs.table))
        has_no_line = bool(self.state and not self.state.code.line)
        if lacks_lines and has_no_line:
            self._show_page(self.addresses)
        elif self.program.is_wanted or (has_no_line and self._has_only_addresses):
            self.program.show()
        elif (self.file is None or has_no_line) and costs and costs.top:
            self._show_file(costs.top.file)
            if costs.table and self.state and has_no_line:
                self._show_first_look(self.state, costs, costs.top)
        elif self.file is None and costs and costs.lines:  # all is library code, which the user may overrule there
            self._show_file(costs.lines[0].frame.file)
        elif self.file is None:
            self.notice.setText(_("The source appears when the trace has been read."))
            self._show_page(self.notice)
        else:
            self._show_file(self.file)

    @property
    def _has_only_addresses(self) -> bool:
        attribution = self.state.attribution if self.state else None
        return bool(attribution and not attribution.is_user.any() and not (self._costs and self._costs.table))

    def _show_first_look(self, state: ProfileState, costs: LineCosts, top: Frame) -> None:
        """The table's figures are inclusive, so its top line is a caller. With a trace to come, no line is marked."""
        if not state.profile.is_preview:
            state.code.focus_line(top)
        else:
            self.editor.go_to(median_low(costs.by_file[top.file]))
            self.editor.go_to(0)

    def _show_focused_line(self) -> None:
        if self.state and (frame := self.state.code.line):
            if frame.file != self.file or self._pages.currentWidget() is not self.hot_lines:
                self._show_file(frame.file)
            if self._pages.currentWidget() is self.editor:
                self.editor.go_to(frame.line)
            else:
                self.hot_lines.go_to(frame)

    def _show_file(self, file: str) -> None:
        state = self.state
        assert state
        self.file = file
        self.program.hide()
        self.scopes.setVisible(not (self._costs and self._costs.table))
        self.files.select(file)
        embedded = state.profile.code.sources.get(file)
        local = state.local_sources.get(file) if embedded is None else None
        text = local.text if local else embedded
        if file not in state.local_sources:
            self._look_for(state, file)
        mismatch = notes.why_not_the_source(state, file, local) if local else ""
        if text is None or mismatch:
            self.hot_lines.notice.setText(mismatch or notes.missing_text(state, file))
            self.hot_lines.fill(state, file, self._file_costs(state, file))
            self._show_page(self.hot_lines)
            return
        if text is not self._shown_text:
            self._shown_text = text
            self.editor.show_text(file, text)
        self.editor.heading.setText(str(local.path) if local else file)
        self.editor.set_costs(self._file_costs(state, file))
        self._show_page(self.editor)

    def _file_costs(self, state: ProfileState, file: str) -> FileCosts | None:
        """A library's line has no time of its own, so it shows what runs under it."""
        scope = self.scopes.currentData()
        if scope is Coverage.USUAL and not state.analysis.ownership.is_user(file):
            scope = Coverage.INCLUSIVE
        if scope is Coverage.GAINS and state.can_predict:
            state.predictions.prepare()
        gains = state.predictions.gains if state.analysis.ownership.is_user(file) else None
        return FileCosts(self._costs, self._costs.by_file.get(file, {}), scope, gains) if self._costs else None

    def _look_for(self, state: ProfileState, file: str) -> None:
        """An embedded file's local twin is not shown, but compared, and opened in the editor."""
        run_path, maps = state.profile.run.path, self.services.settings.read().path_maps
        others = [
            source.path for name, source in state.local_sources.items() if source and base_name(name) != base_name(file)
        ]
        self.services.jobs.start(
            (self, "find"), lambda check: find_source(file, run_path, maps, others), partial(self.use_local, file)
        )

    def _show_page(self, page: QWidget) -> None:
        self._pages.setCurrentWidget(page)
        state = self.state
        self.setFocusProxy(self.hot_lines if page is self.hot_lines else self.editor)
        self.locate_button.setVisible(
            bool(state and self.file and page is self.editor and self.file not in state.profile.code.sources)
        )
        self.owner_button.setVisible(bool(state and self.file))
        if state and self.file:
            self.owner_button.setText(
                (_("Mine") if state.analysis.ownership.is_user(self.file) else _("Library")) + " ▾"
            )
        texts, warning, theme = notes.figure_notes(state, self._costs) if state else [], "", self.services.theme
        if state and self.file and page is self.editor:
            warning = notes.change_warning(state, self.file)
            texts += notes.file_notes(state, self.file, self.editor.blockCount())
        if state and state.attribution and self.program.is_wanted:
            texts = notes.listing_notes(state.attribution, state.selection, self._has_only_addresses)
        if state and self.scopes.currentData() is Coverage.GAINS and state.predictions.is_refused:
            texts.insert(0, state.predictions.problem)
        self.note.setText(" · ".join(filter(None, [warning, *texts])))
        self.note.setStyleSheet(f"background: {theme.warning_surface}; color: {theme.warning_text}" if warning else "")

    def use_local(self, file: str, source: LocalSource | None) -> None:
        if state := self.state:
            state.local_sources[file] = source
            self.chain.redraw()
            if self.file == file:
                self._show_file(file)
                if (
                    source
                    and file not in state.profile.code.sources
                    and state.code.line
                    and state.code.line.file == file
                ):
                    self.editor.go_to(state.code.line.line)

    def _pick_core(self) -> None:
        if self.state:
            self.state.code.choose_core(self.cores.currentData())

    def _pick_file(self, index: int) -> None:
        file = self.files.itemData(index)
        lines = self._costs.by_file.get(file, {}) if self._costs else {}
        if file == PROGRAM:
            self.program.show()
        elif self.state:
            self.state.code.focus_line(Frame(file, next(filter(None, lines), 1)))

    def _choose_line(self, number: int) -> None:
        if self.state and self.file:
            self.state.code.note_line(Frame(self.file, number))
        else:
            self.program.choose(number)
