"""One tab for each open profile. With a single profile there are none."""

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QSizePolicy, QTabBar

from insightlite.gui.shell.session import Session
from insightlite.gui.state.services import Services
from insightlite.gui.theme import run_icon
from insightlite.gui.widgets.labels import menu_text, tooltip
from insightlite.support.i18n import _
from insightlite.wording.phrases import titles_of

_MAX_TITLE_PX = 200


class ProfileTabs(QTabBar):
    def __init__(self, session: Session, services: Services) -> None:
        super().__init__(tabsClosable=True, expanding=False, drawBase=False, elideMode=Qt.TextElideMode.ElideNone)
        self._session, self._services = session, services
        self.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Ignored)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.currentChanged.connect(lambda index: session.switch_to(session.states[index]))
        self.tabCloseRequested.connect(lambda index: session.close_profile(session.states[index]))
        session.shown_changed.connect(self._list)

    def _list(self) -> None:
        states = self._session.states if len(self._session.states) > 1 else []
        with QSignalBlocker(self):
            while self.count() > len(states):
                self.removeTab(0)
            while self.count() < len(states):
                self.addTab("")
            for index, (state, title) in enumerate(
                zip(states, titles_of([s.profile.run for s in states]), strict=True)
            ):
                title = self.fontMetrics().elidedText(title, Qt.TextElideMode.ElideMiddle, _MAX_TITLE_PX)
                title = _("Baseline: {name}").format(name=title) if state is self._session.baseline else title
                self.setTabText(index, menu_text(title))
                self.setTabIcon(index, run_icon(state.profile.run.kind, self._services.theme))
                self.setTabToolTip(index, tooltip(str(state.profile.run.shown())))
                if state is self._session.opened:
                    self.setCurrentIndex(index)
