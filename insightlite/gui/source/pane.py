"""Which file and which core's figures the source pane shows, and what it says when it has no source."""

from pathlib import Path
from statistics import median_low

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QHBoxLayout, QPushButton, QStackedWidget, QVBoxLayout, QWidget

from insightlite.analysis.figures import Figures, line_costs_of_core
from insightlite.analysis.lines import LineCosts, line_costs_of_table
from insightlite.gui.pane import Connections, Pane
from insightlite.gui.services import Services
from insightlite.gui.source.editor import SourceEditor
from insightlite.gui.source.gutters import FileCosts
from insightlite.gui.state import ProfileState
from insightlite.gui.widgets.figure_tree import FigureTree
from insightlite.gui.widgets.instruction_rows import InstructionRows, instruction_columns
from insightlite.gui.widgets.labels import ElidedLabel, empty_notice, plain_label, tooltip
from insightlite.gui.widgets.prompts import choose_file, show_problem
from insightlite.gui.widgets.ranking import TIME, AddressRanking, ranking_columns
from insightlite.gui.widgets.rows import NoRows
from insightlite.model.code import Frame, base_name
from insightlite.model.selection import EVERYTHING
from insightlite.output import board_phrases, phrases
from insightlite.readers.local_sources import LocalSource, find_source, read_source
from insightlite.support.errors import InputError
from insightlite.support.i18n import _


class SourcePane(Pane):
    def __init__(self, services: Services) -> None:
        super().__init__(services)
        self.file: str | None = None
        self._costs: LineCosts | None = None
        self._shown_text: str | None = None
        self.files, self.cores = _picker(_("Source file")), _picker(_("Whose figures the gutters show"))
        self.note = ElidedLabel()
        self.locate_button = QPushButton(_("Locate…"))
        self.editor = SourceEditor(services)
        self.notice = empty_notice()
        self.advice = plain_label(wrap=True)
        self.advice.setMargin(8)
        self.addresses = FigureTree(services, ranking_columns(_("Hottest addresses")), TIME)
        self.addresses.setRootIsDecorated(False)
        self._lay_out()
        self.files.activated.connect(self._pick_file)
        self.cores.activated.connect(self._show_figures)
        self.locate_button.clicked.connect(self._locate)
        self.editor.line_chosen.connect(self._choose_line)

    def _lay_out(self) -> None:
        self._bar = QWidget()
        bar = QHBoxLayout(self._bar)
        bar.setContentsMargins(6, 3, 6, 3)
        for widget in (self.files, self.cores, self.locate_button):
            bar.addWidget(widget)
        bar.addWidget(self.note, 1)
        self._address_page = QWidget()
        page = QVBoxLayout(self._address_page)
        page.setContentsMargins(0, 0, 0, 0)
        page.setSpacing(0)
        page.addWidget(self.advice)
        page.addWidget(self.addresses, 1)
        self._pages = QStackedWidget()
        for shown in (self.editor, self.notice, self._address_page):
            self._pages.addWidget(shown)
        self.column.addWidget(self._bar)
        self.column.addWidget(self._pages, 1)

    def connections(self, state: ProfileState) -> Connections:
        return [
            (state.figures_changed, self._show_figures),
            (state.line_focused, self._show_focused_line),
            (state.selection_changed, self._show_all_cores),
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
        self.cores.setCurrentIndex(self.state.views.get("source core", 0) if self.state else 0)
        self._show_figures()
        self._show_focused_line()

    @property
    def place(self) -> Frame | None:
        return self.state.focused_line if self.state else None

    def restyle(self) -> None:
        self.editor.restyle()

    def _show_all_cores(self) -> None:
        self.cores.setCurrentIndex(0)  # a new selection may not include the picked core

    def _show_figures(self) -> None:
        state, group = self.state, self.cores.currentData()
        figures = state.figures if state else None
        if state:
            state.views["source core"] = self.cores.currentIndex()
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
        figures = self.state.figures if self.state else None
        advice = self._list_addresses(figures) if not (costs and costs.table) else ""
        self._list_files()
        self._bar.setVisible(self.files.count() > 0)
        if advice and not (self.state and self.state.focused_line):
            self.advice.setText(advice)
            self._show_page(self._address_page)
        elif self.file is None and costs and costs.top:
            self._show_file(costs.top.file)
            if costs.table and self.state and not self.state.focused_line:
                self._show_first_look(self.state, costs, costs.top)
        elif self.file is None:
            self.notice.setText(_("The source appears when the trace has been read."))
            self._show_page(self.notice)
        else:
            self._show_file(self.file)

    def _list_addresses(self, figures: Figures | None) -> str:
        """If there are no lines to show, fills the table of addresses and says why."""
        table = self.state.profile.code.instruction_table if self.state and self.state.profile.board else None
        if table and not (figures and figures.attribution.is_user.any()):
            self.addresses.set_columns(instruction_columns(table))
            self.addresses.show_rows(InstructionRows(table, np.arange(len(table.address))))
            return board_phrases.how_to_get_lines()
        self.addresses.set_columns(ranking_columns(_("Hottest addresses")))
        if figures and not figures.attribution.is_user.any():
            self.addresses.show_rows(AddressRanking(figures, figures.by_site))
            return phrases.why_no_lines(figures.attribution)
        self.addresses.show_rows(NoRows())
        return ""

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
        local = state.local_sources.get(file)
        text = local.text if local else state.profile.code.sources.get(file)
        if text is None:
            self._show_missing(state, file)
            return
        if text is not self._shown_text:
            self._shown_text = text
            self.editor.show_text(file, text)
        self.editor.heading.setText(str(local.path) if local else file)
        self.editor.set_costs(FileCosts(self._costs, self._costs.by_file.get(file, {})) if self._costs else None)
        self._show_page(self.editor)

    def _show_missing(self, state: ProfileState, file: str) -> None:
        if file in state.local_sources:
            frame = state.focused_line
            place = frame.short if frame and frame.file == file else base_name(file)
            message = _(
                "{place}\n\nThe profile does not embed this file, and it is not at\n{file}\n"
                "or beside the profile. Use Locate… to show where it is."
            )
            self.notice.setText(message.format(place=place, file=file))
        else:
            self.notice.setText(_("Looking for {file}…").format(file=base_name(file)))
            run_path, hints = state.profile.run.path, list(state.source_hints)
            self.services.jobs.start(
                (self, "find"),
                lambda checkpoint: find_source(file, run_path, hints),
                lambda found: self._use_local(file, found),
            )
        self._show_page(self.notice)

    def _show_page(self, page: QWidget) -> None:
        self._pages.setCurrentWidget(page)
        state = self.state
        self.locate_button.setVisible(bool(state and self.file and self.file not in state.profile.code.sources))
        self.note.setText(" · ".join(self._notes(state, page is self.editor)) if state else "")

    def _notes(self, state: ProfileState, shows_source: bool) -> list[str]:
        notes, figures, frame = [], state.figures, state.focused_line
        if state.profile.board and self._costs and self._costs.table:
            notes.append(_("A board counts executions, not time. A line includes those that it calls"))
        elif figures is None:
            notes.append(_("From the profile's line table; line time follows"))
        elif not figures.lines.user_lines:
            notes.append(_("No line of yours in the selection") if figures.selection != EVERYTHING else "")
        elif figures.selection != EVERYTHING:
            notes.append(phrases.selection_text(figures.attribution.timeline, figures.selection))
        if shows_source and frame and frame.file == self.file and not 0 < frame.line <= self.editor.blockCount():
            notes.append(_("This file has no line {line}").format(line=frame.line))
        if shows_source and self.file and state.local_sources.get(self.file):
            notes.append(_("Read from disk: it may have changed since the run"))
        return list(filter(None, notes))

    def _use_local(self, file: str, source: LocalSource | None) -> None:
        if state := self.state:
            state.local_sources[file] = source
            if self.file == file:
                self._show_file(file)
                if source and state.focused_line and state.focused_line.file == file:
                    self.editor.go_to(state.focused_line.line)

    def _pick_file(self, index: int) -> None:
        file = self.files.itemData(index)
        lines = self._costs.by_file.get(file, {}) if self._costs else {}
        if self.state:
            self.state.focus_line(Frame(file, next(filter(None, lines), 1)))

    def _choose_line(self, number: int) -> None:
        if self.state and self.file:
            self.state.focused_line = Frame(self.file, number)
            self.state.highlight_line(self.state.focused_line)

    def _locate(self) -> None:
        state, file = self.state, self.file
        if not (state and file):
            return

        def use(path: Path) -> None:
            try:
                source = read_source(path)
            except InputError as error:
                show_problem(self, _("Cannot read the source"), str(error))
                return
            # Its neighbours are likely to be the other missing files.
            state.source_hints.insert(0, path.parent)
            state.local_sources = {name: found for name, found in state.local_sources.items() if found}
            if self.state is state:
                self._use_local(file, source)

        choose_file(self, _("Locate {file}").format(file=base_name(file)), use)


def _picker(purpose: str) -> QComboBox:
    picker = QComboBox()
    picker.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    picker.setMinimumContentsLength(14)
    picker.setMaxVisibleItems(20)
    picker.setToolTip(tooltip(purpose))
    picker.setAccessibleName(purpose)
    return picker
