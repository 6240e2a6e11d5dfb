"""What the panes of a comparison have in common."""

from insightlite.analysis.compare.comparison import Comparison
from insightlite.gui.panes.pane import Connections, Pane
from insightlite.gui.state.comparing import Comparing
from insightlite.gui.state.profile_state import ProfileState


class ComparisonPane(Pane):
    @property
    def comparing(self) -> Comparing[ProfileState] | None:
        return self.state.comparing if self.state else None

    @property
    def result(self) -> Comparison | None:
        return self.comparing.result if self.comparing else None

    def connections(self, state: ProfileState) -> Connections:
        return [(state.comparing.compared, self.reset)] if state.comparing else []

    def restyle(self) -> None:
        self.reset()
