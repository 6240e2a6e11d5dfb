"""Which file and which core's figures the source pane shows."""

from statistics import median_low

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import (
    QComboBox,
    QHBoxLayout,
    QMenu,
    QPushButton,
    QStackedWidget,
    QToolButton,
    QWidget,
)

from insightlite.analysis.figures import line_costs_of_core
from insightlite.analysis.lines import LineCosts, line_costs_of_table
from insightlite.gui.pane import Connections, Pane
from insightlite.gui.services import Services
from insightlite.gui.source import notes
from insightlite.gui.source.address_page import AddressPage
from insightlite.gui.source.columns import Scope
from insightlite.gui.source.commands import edit_line, locate
from insightlite.gui.source.editor import SourceEditor
from insightlite.gui.source.find_bar import FindBar
from insightlite.gui.source.gutters import FileCosts
from insightlite.gui.state import ProfileState
from insightlite.gui.widgets.labels import ElidedLabel, empty_notice, tool_button, tooltip
from insightlite.model.code import Frame, base_name
from insightlite.readers.local_sources import LocalSource, find_source
from insightlite.support.i18n import _

_MENU = ("instructions", "executions", "calls", "find-source", "next-hot", "edit")


class SourcePane(Pane):
    def __init__(self, services: Services) -> None:
        super().__init__(services)
        self.file: str | None = None
        self._costs: LineCosts | None = None
        self._shown_text: str | None = None
        self.files, self.cores = _picker(_("Source file")), _picker(_("Whose figures the gutters show"))
        self.scopes, self.note = _picker(_("Whether a line's figures include the lines that it calls")), ElidedLabel()
        for scope, title in zip(Scope, (_("Usual figures"), _("Own cost"), _("Inclusive cost")), strict=True):
            self.scopes.addItem(title, scope)
        self.scopes.setMinimumContentsLength(10)
        self.more_button = tool_button(_("More") + " ▾", _("Addresses, executions, calls, and more"))
        self.more_button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.more_button.setMenu(menu := QMenu(self))
        menu.aboutToShow.connect(lambda: self._fill(menu))
        self.locate_button = QPushButton(_("Locate…"))
        self.editor = SourceEditor(services)
        self.find_bar = FindBar(self.editor)
        self.notice = empty_notice()
        self.addresses = AddressPage(services)
        self._lay_out()
        self.files.activated.connect(self._pick_file)
        self.cores.activated.connect(self._pick_core)
        self.scopes.activated.connect(self._show_figures)
        self.editor.customContextMenuRequested.connect(self._show_menu)
        self.setFocusProxy(self.editor)
        self.locate_button.clicked.connect(lambda: locate(self))
        self.editor.line_chosen.connect(self._choose_line)

    def _lay_out(self) -> None:
        self._bar = QWidget()
        bar = QHBoxLayout(self._bar)
        bar.setContentsMargins(6, 3, 6, 3)
        for widget in (self.files, self.cores, self.scopes, self.locate_button):
            bar.addWidget(widget)
        bar.addWidget(self.note, 1)
        bar.addWidget(self.more_button)
        self._pages = QStackedWidget()
        for shown in (self.editor, self.notice, self.addresses):
            self._pages.addWidget(shown)
        self.column.addWidget(self._bar)
        self.column.addWidget(self._pages, 1)
        self.column.addWidget(self.find_bar)

    def connections(self, state: ProfileState) -> Connections:
        return [
            (state.figures_changed, self._show_figures),
            (state.line_focused, self._show_focused_line),
            (state.core_changed, self._show_figures),
        ]

    def reset(self) -> None:
        for channel in ("find", "core"):
            self.services.jobs.cancel((self, channel))
        self.file = self._costs = None
        self.cores.clear()
        self.cores.addItem(_("All cores"), None)
        timeline = self.state.profile.timeline if self.state else None
        for index, group in enumerate(timeline.groups if timeline else ()):
            self.cores.addItem(group.name, index)
        self.cores.setVisible(self.cores.count() > 2)
        self._show_figures()
        self._show_focused_line()

    @property
    def place(self) -> Frame | None:
        return self.state.focused_line if self.state else None

    def restyle(self) -> None:
        self.editor.restyle()

    def step_to_hot_line(self, direction: int) -> None:
        """In the order of line time, across all files."""
        lines = (
            [line.frame for line in self._costs.user_lines if line.frame.line and line.time_ps != 0]
            if self._costs
            else []
        )
        if self.state and lines:
            at = lines.index(self.state.focused_line) + direction if self.state.focused_line in lines else 0
            self.state.focus_line(lines[at % len(lines)])

    def edit_line(self) -> None:
        edit_line(self)

    def _fill(self, menu: QMenu) -> None:
        menu.clear()
        actions = {action.objectName(): action for action in self.window().actions()}
        menu.addActions([actions[name] for name in _MENU if name in actions])

    def _show_menu(self, position: QPoint) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._fill(menu)
        menu.addAction(_("Copy"), self.editor.copy).setEnabled(self.editor.textCursor().hasSelection())
        if not self.editor.textCursor().hasSelection():
            self.editor.setTextCursor(self.editor.cursorForPosition(position))
        menu.popup(self.editor.viewport().mapToGlobal(position))

    def _show_figures(self) -> None:
        state, group = self.state, self.state.core if self.state else None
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
            self._set_costs(line_costs_of_table(table, self.services.library_rule) if table else None)

    def _set_costs(self, costs: LineCosts | None) -> None:
        self._costs = costs
        lacks_lines = not (costs and costs.table) and self.addresses.fill(self.state)
        self._list_files()
        self.files.setVisible(self.files.count() > 0)
        self.scopes.setVisible(self.files.count() > 0 and not (costs and costs.table))
        if lacks_lines and not (self.state and self.state.focused_line):
            self._show_page(self.addresses)
        elif self.file is None and costs and costs.top:
            self._show_file(costs.top.file)
            if costs.table and self.state and not self.state.focused_line:
                self._show_first_look(self.state, costs, costs.top)
        elif self.file is None:
            self.notice.setText(_("The source appears when the trace has been read."))
            self._show_page(self.notice)
        else:
            self._show_file(self.file)

    def _show_first_look(self, state: ProfileState, costs: LineCosts, top: Frame) -> None:
        """The table's figures are inclusive, so its top line is a caller. With a trace to come, no line is marked."""
        if state.profile.board:
            state.focus_line(top)
        else:
            self.editor.go_to(median_low(costs.by_file[top.file]))
            self.editor.go_to(0)

    def _list_files(self) -> None:
        """The user's files first, hottest on top."""
        state, rule = self.state, self.services.library_rule
        frames = state.attribution.frames if state and state.attribution else []
        sources = state.profile.code.sources if state else {}
        files = list(
            dict.fromkeys([*(self._costs.by_file if self._costs else ()), *(f.file for f in frames), *sources])
        )
        names = [base_name(file) for file in files]
        self.files.clear()
        for file, name in sorted(zip(files, names, strict=True), key=lambda pair: rule.is_library(pair[0])):
            label = "/".join(file.replace("\\", "/").split("/")[-3:]) if names.count(name) > 1 else name
            self.files.addItem(_("{file} (library)").format(file=label) if rule.is_library(file) else label, file)
            self.files.setItemData(self.files.count() - 1, tooltip(file), Qt.ItemDataRole.ToolTipRole)
        self.files.setCurrentIndex(self.files.findData(self.file))
        self.files.view().setMinimumWidth(self.files.view().sizeHintForColumn(0) + 24)

    def _show_focused_line(self) -> None:
        if self.state and (frame := self.state.focused_line):
            self._show_file(frame.file)
            if self._pages.currentWidget() is self.editor:
                self.editor.go_to(frame.line)

    def _show_file(self, file: str) -> None:
        state = self.state
        assert state
        self.file = file
        self.files.setCurrentIndex(self.files.findData(file))
        embedded = state.profile.code.sources.get(file)
        local = state.local_sources.get(file) if embedded is None else None
        text = local.text if local else embedded
        if file not in state.local_sources:
            self._look_for(state, file)
        if text is None:
            self.notice.setText(notes.missing_text(state, file))
            self._show_page(self.notice)
            return
        if text is not self._shown_text:
            self._shown_text = text
            self.editor.show_text(file, text)
        self.editor.heading.setText(str(local.path) if local else file)
        self.editor.set_costs(
            FileCosts(self._costs, self._costs.by_file.get(file, {}), self.scopes.currentData())
            if self._costs
            else None
        )
        self._show_page(self.editor)

    def _look_for(self, state: ProfileState, file: str) -> None:
        """An embedded file's local twin is not shown, but compared, and opened in the editor."""
        run_path, maps = state.profile.run.path, self.services.settings.read().path_maps
        self.services.jobs.start(
            (self, "find"), lambda check: find_source(file, run_path, maps), lambda found: self.use_local(file, found)
        )

    def _show_page(self, page: QWidget) -> None:
        self._pages.setCurrentWidget(page)
        state = self.state
        self.locate_button.setVisible(bool(state and self.file and self.file not in state.profile.code.sources))
        texts, warning, theme = notes.figure_notes(state, self._costs) if state else [], "", self.services.theme
        if state and self.file and page is self.editor:
            warning = notes.change_warning(state, self.file)
            texts += notes.file_notes(state, self.file, self.editor.blockCount())
        self.note.setText(" · ".join(filter(None, [warning, *texts])))
        self.note.setStyleSheet(f"background: {theme.warning_surface}; color: {theme.warning_text}" if warning else "")

    def use_local(self, file: str, source: LocalSource | None) -> None:
        if state := self.state:
            state.local_sources[file] = source
            if self.file == file:
                self._show_file(file)
                if (
                    source
                    and file not in state.profile.code.sources
                    and state.focused_line
                    and state.focused_line.file == file
                ):
                    self.editor.go_to(state.focused_line.line)

    def _pick_core(self) -> None:
        if self.state:
            self.state.choose_core(self.cores.currentData())

    def _pick_file(self, index: int) -> None:
        file = self.files.itemData(index)
        lines = self._costs.by_file.get(file, {}) if self._costs else {}
        if self.state:
            self.state.focus_line(Frame(file, next(filter(None, lines), 1)))

    def _choose_line(self, number: int) -> None:
        if self.state and self.file:
            self.state.note_line(Frame(self.file, number))


def _picker(purpose: str) -> QComboBox:
    picker = QComboBox()
    picker.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    picker.setMinimumContentsLength(12)
    picker.setMaxVisibleItems(20)
    picker.setToolTip(tooltip(purpose))
    picker.setAccessibleName(purpose)
    return picker
