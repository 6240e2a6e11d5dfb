"""The pickers above the source: which file, whose figures, and what they include."""

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtWidgets import QComboBox

from insightlite.analysis.timeline.lines import LineCosts
from insightlite.gui.panes.source.columns import Coverage
from insightlite.gui.state.profile_state import ProfileState
from insightlite.gui.widgets.labels import tooltip
from insightlite.model.code import base_name
from insightlite.support.i18n import _
from insightlite.wording.owner_phrases import reason_text

PROGRAM = ""  # stands for the program listing, among the files


class _Picker(QComboBox):
    def __init__(self, purpose: str, least_letters: int) -> None:
        super().__init__()
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(least_letters)
        self.setMaxVisibleItems(20)
        self.setToolTip(tooltip(purpose))
        self.setAccessibleName(purpose)

    def select(self, data: object) -> None:
        self.setCurrentIndex(self.findData(data))


class FilePicker(_Picker):
    menu_wanted = Signal(object, QPoint)  # the file, and where on the screen

    def __init__(self) -> None:
        super().__init__(_("Source file"), 17)
        for widget in (self, self.view()):
            widget.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.customContextMenuRequested.connect(self._ask_for_menu)
        self.view().customContextMenuRequested.connect(self._ask_for_menu_in_list)

    def list_files(self, state: ProfileState | None, costs: LineCosts | None) -> None:
        """The user's files first, hottest on top."""
        frames = state.attribution.frames if state and state.attribution else []
        sources = state.profile.code.sources if state else {}
        files = list(dict.fromkeys([*(costs.by_file if costs else ()), *(f.file for f in frames), *sources]))
        names = [base_name(file) for file in files]
        self.clear()
        owners = {file: state.analysis.ownership.owner_of(file) for file in files} if state else {}
        for file, name in sorted(zip(files, names, strict=True), key=lambda pair: not owners[pair[0]].is_user):
            label = "/".join(file.replace("\\", "/").split("/")[-3:]) if names.count(name) > 1 else name
            self.addItem(label if owners[file].is_user else _("{file} (library)").format(file=label), file)
            self.setItemData(
                self.count() - 1, tooltip(f"{file}\n{reason_text(owners[file])}"), Qt.ItemDataRole.ToolTipRole
            )
        if files and state and state.profile.timeline:
            self.addItem(_("Program listing"), PROGRAM)
        self.view().setMinimumWidth(self.view().sizeHintForColumn(0) + 24)
        self.setVisible(bool(files))

    def _ask_for_menu(self, position: QPoint) -> None:
        self.menu_wanted.emit(self.currentData(), self.mapToGlobal(position))

    def _ask_for_menu_in_list(self, position: QPoint) -> None:
        view = self.view()
        file = self.itemData(view.indexAt(position).row())
        self.hidePopup()
        self.menu_wanted.emit(file, view.viewport().mapToGlobal(position))


class CorePicker(_Picker):
    def __init__(self) -> None:
        super().__init__(_("Whose figures the gutters show"), 12)

    def list_cores(self, state: ProfileState | None) -> None:
        self.clear()
        self.addItem(_("All cores"), None)
        timeline = state.profile.timeline if state else None
        for index, group in enumerate(timeline.groups if timeline else ()):
            self.addItem(group.name, index)
        self.setVisible(self.count() > 2)


class CoveragePicker(_Picker):
    def __init__(self) -> None:
        super().__init__(_("Whether a line's figures include the lines that it calls"), 10)
        self.addItem(_("Own time"), Coverage.USUAL)
        self.addItem(_("Own counts"), Coverage.OWN)
        self.addItem(_("With its calls"), Coverage.INCLUSIVE)
        self.addItem(_("Predicted gain"), Coverage.GAINS)
