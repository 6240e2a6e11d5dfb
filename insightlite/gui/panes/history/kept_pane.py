"""Stands where the timeline would, for a run of which only figures are left."""

from insightlite.gui.panes.pane import Connections, Pane
from insightlite.gui.state.profile_state import ProfileState
from insightlite.gui.state.services import Services
from insightlite.gui.widgets.labels import empty_notice
from insightlite.support.i18n import _


class KeptPane(Pane):
    def __init__(self, services: Services) -> None:
        super().__init__(services)
        self.notice = empty_notice()
        self.column.addWidget(self.notice)

    def connections(self, state: ProfileState) -> Connections:
        return []

    def reset(self) -> None:
        comparing = self.state.comparing if self.state else None
        states = [comparing.before, comparing.after] if comparing else [self.state]
        text = _(
            "The files of this run are gone. The history has kept its figures, findings and source, "
            "so it still serves as a baseline, but not its trace or counters."
        )
        paths = [str(state.profile.run.shown()) for state in states if state and state.profile.kept]
        self.notice.setText("\n\n".join([*paths, text]))
