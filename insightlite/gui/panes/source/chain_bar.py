"""The call chain of the current line, above the source: kernel › Process › Compute › library call."""

from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QHBoxLayout, QLayout, QMenu, QSizePolicy, QToolButton, QWidget

from insightlite.analysis.timeline.call_chains import Caller, Chain, callers_of, chain_of
from insightlite.analysis.whose_code.function_names import function_at
from insightlite.gui.state.profile_state import ProfileState
from insightlite.gui.state.services import Services
from insightlite.gui.widgets.labels import menu_text, plain_label, tool_button, tooltip
from insightlite.gui.widgets.owner_menu import add_owner_items
from insightlite.model.code import Frame
from insightlite.support.i18n import _, ngettext
from insightlite.wording import numbers
from insightlite.wording.owner_phrases import reason_text

_MAX_LINK_CHARACTERS = 30
_CALLERS_LISTED = 20
_FEWEST_LINKS, _MOST_LINKS = 4, 10  # around the line; stepping brings the others
_CALLERS_CHARACTERS = 36


class ChainBar(QWidget):
    """Stepping along a chain keeps it, so that stepping back returns to the same line."""

    def __init__(self, services: Services) -> None:
        super().__init__()
        self._services = services
        self._state: ProfileState | None = None
        self._chain: Chain = ()
        self._callers: list[Caller] = []
        self._is_stepping = False
        self.links: list[QToolButton] = []
        self.callers_button = tool_button("", _("Which caller spends this line's time"))
        self.callers_button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.callers_button.setMenu(menu := QMenu(self))
        menu.aboutToShow.connect(self._list_callers)
        self._row = QHBoxLayout()
        self._row.setSpacing(3)
        row = QHBoxLayout(self)
        row.setContentsMargins(4, 0, 6, 2)
        row.setSpacing(0)
        row.setSizeConstraint(QLayout.SizeConstraint.SetNoConstraint)  # a long chain must not widen the pane
        row.addLayout(self._row)
        row.addSpacing(12)
        row.addWidget(self.callers_button)
        row.addStretch()
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setFixedHeight(self.fontMetrics().height() + 9)

    def follow(self, state: ProfileState | None) -> None:
        self._state = state
        figures, line = (state.figures, state.code.line) if state else (None, None)
        self._callers = callers_of(figures, line) if figures and line else []
        if not self._is_stepping:
            self._chain = self._picked_chain() or (self._callers[0].chain if self._callers else ())
        self.setVisible(bool(figures and figures.attribution.has_calls))
        self.redraw()

    def step(self, direction: int) -> None:
        """-1 goes out to the caller, and 1 in."""
        if self._state and (line := self._state.code.line) in self._chain:
            at = self._chain.index(line) + direction
            if 0 <= at < len(self._chain):
                self._go_to(self._chain[at])

    def redraw(self) -> None:
        while item := self._row.takeAt(0):
            if widget := item.widget():
                widget.hide()
                widget.deleteLater()
        self.links = []
        state = self._state
        if not (state and (line := state.code.line) and line in self._chain):
            self._row.addWidget(plain_label("  " + _("Nothing runs on this line."), muted=True))
            self.callers_button.hide()
            return
        for frame in self._shown_frames(state, line):
            if self.links:
                self._row.addWidget(plain_label("›", muted=True))
            self.links.append(self._link(state, frame, is_current=frame == line))
            self._row.addWidget(self.links[-1])
        self._show_callers(line)

    def _picked_chain(self) -> Chain:
        """A clicked instruction has its own callers, whichever are the costliest."""
        state = self._state
        if state and state.inspection.picked and state.profile.timeline:
            chain = chain_of(state.profile.timeline.event(*state.inspection.picked).stack, state.analysis.ownership)
            if state.code.line in chain:
                return chain
        return ()

    def _shown_frames(self, state: ProfileState, line: Frame) -> list[Frame]:
        """A library's inner frames appear one at a time, as the user steps into them."""
        is_user = [state.analysis.ownership.is_user(frame.file) for frame in self._chain]
        reached = self._chain.index(line) + 1
        frames = [f for at, f in enumerate(self._chain) if at <= reached or is_user[at] or is_user[at - 1]]
        frames = frames[max(0, frames.index(line) - _MOST_LINKS) :][: 2 * _MOST_LINKS]
        metrics = self.fontMetrics()
        room_px = self.width() - metrics.horizontalAdvance("8") * _CALLERS_CHARACTERS
        needs_px = {f: self._least_px(state, f) + metrics.horizontalAdvance(" › ") for f in frames}
        while len(frames) > _MOST_LINKS or (
            len(frames) > _FEWEST_LINKS and sum(map(needs_px.__getitem__, frames)) > room_px
        ):
            frames.pop(0 if 2 * frames.index(line) >= len(frames) else -1)  # the one furthest from the line
        return frames

    def _text(self, state: ProfileState, frame: Frame) -> str:
        room_px = self.fontMetrics().horizontalAdvance("8") * _MAX_LINK_CHARACTERS
        return menu_text(self.fontMetrics().elidedText(_title(state, frame), Qt.TextElideMode.ElideMiddle, room_px))

    def _least_px(self, state: ProfileState, frame: Frame) -> int:
        """In a narrow pane the libraries' names give way, down to their line numbers."""
        is_user = state.analysis.ownership.is_user(frame.file)
        return self.fontMetrics().horizontalAdvance(
            f"88{self._text(state, frame)}" if is_user else f"88888…:{frame.line}"
        )

    def resizeEvent(self, event: QResizeEvent) -> None:
        if len(self._chain) > _FEWEST_LINKS:
            self.redraw()

    def _link(self, state: ProfileState, frame: Frame, is_current: bool) -> QToolButton:
        owner, theme = state.analysis.ownership.owner_of(frame.file), self._services.theme
        link = tool_button(self._text(state, frame), "")
        link.setToolTip(
            tooltip("\n".join(filter(None, (str(frame), state.profile.code.line(frame), reason_text(owner)))))
        )
        link.setAccessibleName(frame.short)
        link.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        link.setMinimumWidth(self._least_px(state, frame))
        fill = theme.selected if is_current else "transparent"
        colour = theme.text if is_current else theme.accent if owner.is_user else theme.muted
        link.setStyleSheet(
            f"QToolButton {{ color: {colour}; background: {fill}; border: 0; border-radius: 3px; padding: 1px 2px; }}"
            "QToolButton:hover { text-decoration: underline; }"
        )
        link.clicked.connect(partial(self._go_to, frame))
        link.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        link.customContextMenuRequested.connect(lambda position: self._show_menu(frame, link.mapToGlobal(position)))
        return link

    def _show_callers(self, line: Frame) -> None:
        self.callers_button.setVisible(len(self._callers) > 1)
        current = next((caller for caller in self._callers if self._is_shown(caller, line)), None)
        count = ngettext("{count} caller", "{count} callers", len(self._callers)).format(count=len(self._callers))
        if current and (share := self._share_text(current)):
            count = _("{callers}; this one has {share}").format(callers=count, share=share)
        self.callers_button.setText(count + " ▾")

    def _is_shown(self, caller: Caller, line: Frame) -> bool:
        return caller.chain[: caller.chain.index(line)] == self._chain[: self._chain.index(line)]

    def _share_text(self, caller: Caller) -> str:
        if work_ps := sum(each.time_ps for each in self._callers):
            return _("{share} of its work").format(share=numbers.percent(caller.time_ps / work_ps))
        if wait_ps := sum(each.wait_ps for each in self._callers):
            return _("{share} of its waiting").format(share=numbers.percent(caller.wait_ps / wait_ps))
        return ""

    def _list_callers(self) -> None:
        menu, state = self.callers_button.menu(), self._state
        menu.clear()
        if not (state and (line := state.code.line)):
            return
        for caller in self._callers[:_CALLERS_LISTED]:
            path = " › ".join(_title(state, frame) for frame in caller.chain[: caller.chain.index(line)])
            title = f"{path or _('No caller is recorded')}\t{self._share_text(caller)}"
            action = menu.addAction(menu_text(title), partial(self._choose, caller.chain))
            action.setCheckable(True)
            action.setChecked(self._is_shown(caller, line))

    def _choose(self, chain: Chain, *_checked: bool) -> None:
        self._chain = chain
        self.redraw()

    def _go_to(self, frame: Frame, *_checked: bool) -> None:
        if self._state:
            self._is_stepping = True
            self._state.code.focus_line(frame)
            self._is_stepping = False

    def _show_menu(self, frame: Frame, position: QPoint) -> None:
        if self._state:
            menu = QMenu(self)
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            add_owner_items(menu, self._services, self._state.analysis.ownership, frame.file)
            menu.popup(position)


def _title(state: ProfileState, frame: Frame) -> str:
    text = state.source_text(frame.file)
    function = function_at(frame.file, text, frame.line) if text else None
    return f"{function}:{frame.line}" if function else frame.short
