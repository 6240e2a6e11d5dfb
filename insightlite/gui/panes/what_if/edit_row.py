"""One edit: its switch, and for a speed-up its slider."""

import math

from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QCheckBox, QHBoxLayout, QSlider, QWidget

from insightlite.analysis.what_if.requests import Kind
from insightlite.gui.state.predictions import Switch
from insightlite.gui.state.profile_state import ProfileState
from insightlite.gui.widgets.labels import ElidedLabel, tool_button
from insightlite.support.i18n import _
from insightlite.wording.what_if_phrases import request_text

FACTORS = (1, 1.1, 1.25, 1.5, 2, 3, 4, 6, 8, 16, math.inf)
_SLIDER_PX = 130


class EditRow(QWidget):
    def __init__(self, state: ProfileState, switch: Switch) -> None:
        super().__init__()
        self._state, self._switch = state, switch
        self.box, self.label = QCheckBox(), ElidedLabel(muted=False)
        self.box.setChecked(switch.is_on)
        self.box.clicked.connect(self._turn)
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setMaximum(len(FACTORS) - 1)
        self.slider.setPageStep(1)
        self.slider.setFixedWidth(_SLIDER_PX)
        self.slider.setAccessibleName(_("How many times as fast"))
        self.slider.setValue(sum(factor < (switch.request.factor or 1) for factor in FACTORS))
        self.slider.valueChanged.connect(self._slide)
        self.drop_button = tool_button("×", _("Take this edit off the list"))
        self.drop_button.clicked.connect(self._drop)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.addWidget(self.box)
        row.addWidget(self.label, 1)
        row.addWidget(self.slider)
        row.addWidget(self.drop_button)
        self.slider.setVisible(switch.request.kind is Kind.FASTER)
        self._show_text()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.box.click()

    def _show_text(self) -> None:
        self.label.setText(text := request_text(self._switch.request, self._state.diagnosis))
        self.box.setAccessibleName(text)

    def _turn(self) -> None:
        self._state.predictions.turn(self._switch, self.box.isChecked())

    def _slide(self, position: int) -> None:
        self.box.setChecked(True)
        self._state.predictions.turn(self._switch, True, FACTORS[position])
        self._show_text()

    def _drop(self) -> None:
        self._state.predictions.drop(self._switch)
