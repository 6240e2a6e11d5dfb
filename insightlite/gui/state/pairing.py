"""The on-board run of a simulator run's kernel, or the other way round."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from insightlite.analysis.pairing import Pair, pair_of
from insightlite.analysis.profile_analysis import Analysis
from insightlite.gui.state.jobs import Checkpoint
from insightlite.gui.state.services import Services
from insightlite.model.profile import Profile
from insightlite.model.run import Run
from insightlite.readers.discovery.catalog import load
from insightlite.readers.discovery.partners import are_partners, partner_beside
from insightlite.readers.discovery.search import find_runs
from insightlite.support.errors import InputError, file_error
from insightlite.support.i18n import _


class Pairing(QObject):
    paired = Signal()  # also when it is undone
    refused = Signal(str)

    def __init__(self, analysis: Analysis, services: Services) -> None:
        super().__init__()
        self.analysis, self._services = analysis, services
        self.pair: Pair | None = None
        self.partner: Profile | None = None

    def is_with(self, run: Run) -> bool:
        return self.partner is not None and self.partner.run.path == run.path

    def look_beside(self) -> None:
        """Unasked, so a run that does not fit is passed over in silence."""
        run = self.analysis.profile.run

        def find(checkpoint: Checkpoint) -> Profile | None:
            partner = partner_beside(run, checkpoint)
            return self._load(partner, checkpoint) if partner else None

        if self.analysis.profile.is_one_kernel:
            self._start(find, is_asked=False)

    def choose(self, target: Path | Run) -> None:
        own = self.analysis.profile.run

        def find(checkpoint: Checkpoint) -> Profile:
            runs = find_runs(target, checkpoint).runs if isinstance(target, Path) else [target]
            if not (partners := [run for run in runs if are_partners(own, run)]):
                raise file_error(runs[0].shown(), _("pairing takes one on-board run and one simulator run"))
            return self._load(max(partners, key=lambda run: run.recorded_at), checkpoint)

        self._services.said.emit(_("Reading the other run…"))
        self._start(find, is_asked=True)

    def adopt(self, partner: Profile) -> None:
        self._start(lambda checkpoint: partner, is_asked=True)

    def clear(self) -> None:
        self._services.jobs.cancel(self)
        self.pair = self.partner = None
        self.paired.emit()

    def _load(self, run: Run, checkpoint: Checkpoint) -> Profile:
        profile = load(run, replace(self._services.load_context, checkpoint=checkpoint))
        profile.prepare()
        return profile

    def _start(self, find: Callable[[Checkpoint], Profile | None], is_asked: bool) -> None:
        own = self.analysis

        def work(checkpoint: Checkpoint) -> Pair | InputError | None:
            try:
                if (partner := find(checkpoint)) is None:
                    return None
                other = Analysis(partner, own.choices)
                board, simulator = (own, other) if own.profile.board else (other, own)
                if not (board.profile.board and simulator.profile.is_one_kernel):
                    raise file_error(partner.run.shown(), _("pairing takes a board's counters and a simulator's trace"))
                simulator.completed(checkpoint)
                pair = pair_of(board, simulator)
                return pair if is_asked or pair.seems_one_kernel else None
            except InputError as error:
                return error

        def done(result: Pair | InputError | None) -> None:
            if isinstance(result, Pair):
                self.pair, self.partner = result, (result.simulator if own.profile.board else result.board).profile
                self.paired.emit()
            elif isinstance(result, InputError) and is_asked:
                self.refused.emit(str(result))

        self._services.jobs.start(self, work, done)
