"""Choosing what to make a picture of, and where it goes."""

from pathlib import Path

from PySide6.QtGui import QGuiApplication, QImage
from PySide6.QtWidgets import QComboBox, QDialogButtonBox, QFormLayout, QWidget

from insightlite.gui.panes.pane import Pane
from insightlite.gui.shell.pictures import pane_picture, png_of, svg_of, window_picture
from insightlite.gui.shell.window_parts import WindowParts
from insightlite.gui.widgets.prompts import SimpleDialog, choose_target, open_dialog, show_problem
from insightlite.gui.widgets.saving import file_name
from insightlite.readers.discovery.run_files import save_output
from insightlite.support.errors import InputError
from insightlite.support.i18n import _
from insightlite.wording.phrases import run_title

_SVG = 0  # in place of a scale


def ask(window: WindowParts) -> None:
    open_dialog(ExportDialog(window))


class ExportDialog(SimpleDialog):
    def __init__(self, window: WindowParts) -> None:
        body = QWidget()
        super().__init__(window, _("Export a screenshot"), "", body, QDialogButtonBox.StandardButton.Cancel)
        self._window = window
        self.subject, self.format = QComboBox(), QComboBox()
        self.subject.addItem(_("Whole window"), "window")
        for name, dock in window.workspace.docks.items():
            if not dock.isHidden():
                self.subject.addItem(dock.windowTitle(), name)
        form = QFormLayout(body)
        form.setContentsMargins(0, 0, 0, 0)
        form.addRow(_("Picture of"), self.subject)
        form.addRow(_("Format"), self.format)
        self.save_button = self.buttons.addButton(_("Save…"), QDialogButtonBox.ButtonRole.ActionRole)
        self.copy_button = self.buttons.addButton(_("Copy to clipboard"), QDialogButtonBox.ButtonRole.ActionRole)
        self.save_button.setDefault(True)
        self.save_button.clicked.connect(self._ask_for_file)
        self.copy_button.clicked.connect(self._copy)
        self.subject.currentIndexChanged.connect(self._list_formats)
        self.format.currentIndexChanged.connect(self._enable_copy)
        self._list_formats()

    def _widget(self) -> QWidget:
        name, workspace = self.subject.currentData(), self._window.workspace
        workspace.timeline.gestures.end_hover()
        self._window.say("")
        if name == "window":
            return self._window
        workspace.docks[name].raise_()  # a pane behind a tab has no size yet
        return workspace.panes[name]

    def _picture(self) -> QImage:
        widget, scale = self._widget(), self.format.currentData()
        return pane_picture(widget, scale) if isinstance(widget, Pane) else window_picture(widget, scale)

    def _list_formats(self) -> None:
        scale, size = self.format.currentData() or 2, self._widget().size()
        self.format.clear()
        for each in (1, 2, 3, 4):
            text = _("PNG, {scale}× ({width} × {height})")
            self.format.addItem(text.format(scale=each, width=size.width() * each, height=size.height() * each), each)
        if self.subject.currentData() == "timeline":
            self.format.addItem(_("SVG"), _SVG)
        self.format.setCurrentIndex(self.format.findData(scale))

    def _enable_copy(self) -> None:
        self.copy_button.setEnabled(self.format.currentData() != _SVG)

    def _copy(self) -> None:
        QGuiApplication.clipboard().setImage(self._picture())
        self._window.say(_("Copied to the clipboard"))
        self.accept()

    def _ask_for_file(self) -> None:
        window = self._window
        folder = window.services.export_folder
        name = file_name(run_title(window.state.profile.run))
        suffix = "svg" if self.format.currentData() == _SVG else "png"
        choose_target(
            self, _("Save the screenshot"), self._save, folder / f"{name}-{self.subject.currentData()}.{suffix}"
        )

    def _save(self, path: Path) -> None:
        window, is_svg = self._window, self.format.currentData() == _SVG
        try:
            if path.suffix.lower() != (suffix := ".svg" if is_svg else ".png"):
                raise InputError(_("{file}: the name must end in {suffix}").format(file=path, suffix=suffix))
            if is_svg and window.session.shown:
                content = svg_of(window.workspace.timeline.view, window.session.shown.warnings)
            else:
                content = png_of(self._picture())
            save_output(path, content, window.services.open_runs)
        except InputError as error:
            show_problem(self, _("Cannot save the screenshot"), str(error))
            return
        window.services.saved(path)
        self.accept()
