"""A new run in a watched folder is announced. With Follow on, it opens beside the one before."""

from dataclasses import replace
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal, Slot

from insightlite.analysis.work import is_same_work
from insightlite.gui.shell.session import Session
from insightlite.gui.shell.workspace import Workspace
from insightlite.gui.state.carry_over import carry_over
from insightlite.gui.state.jobs import Checkpoint
from insightlite.gui.state.profile_state import ProfileState
from insightlite.gui.state.services import Services
from insightlite.model.profile import Profile
from insightlite.model.run import collectors_folder
from insightlite.readers.discovery.passed_over import PassedOver
from insightlite.support.errors import InputError
from insightlite.support.i18n import _, sentences

if TYPE_CHECKING:
    from insightlite.history.records import Record, Round
    from insightlite.history.watch import Arrival

_OTHERS_NAMED = 2


class Following(QObject):
    failure_changed = Signal()

    def __init__(self, services: Services, session: Session, workspace: Workspace, parent: QObject) -> None:
        super().__init__(parent)
        self._services, self._session, self._workspace = services, session, workspace
        self.failure = ""  # of the newest run, while an older one is shown in its place
        self._last: list[Round] = []  # of the runs that came last; folders inside each other both report a run
        self._waiting: Arrival | None = None  # for the user's own load to end
        services.watching.arrived.connect(self._take)
        services.watching.failed_runs_came.connect(self._tell_of_failure)
        services.watching.follow_changed.connect(self._watch_around)
        session.load_ended.connect(self._resume)

    @Slot(object)
    def _take(self, arrivals: list["Arrival"]) -> None:
        if self._last and arrivals[-1].round.record == self._last[-1].record:
            return
        self._last = [arrival.round for arrival in arrivals]
        if not self._services.watching.follows:
            self._announce(_chosen(arrivals, None), _("With Follow on, new runs open by themselves."))
            return
        # What an open run computes may take long to tell the first time.
        analyses = [state.analysis for state in (self._session.opened, self._session.baseline) if state]
        self._services.jobs.start(
            self,
            lambda checkpoint: [analysis.work for analysis in analyses],
            lambda _works: self._open(_chosen(arrivals, self._session.opened)),
        )

    @Slot(object)
    def _tell_of_failure(self, unreadable: list[PassedOver]) -> None:
        text = _("A new run cannot be read: {cause}").format(cause=unreadable[-1])
        self._services.said.emit(text)
        self._set_failure(text if self._services.watching.follows else "")

    def _set_failure(self, text: str) -> None:
        self.failure = text
        self.failure_changed.emit()

    @Slot()
    def _watch_around(self) -> None:
        """The collector puts the next run beside the one that is open, not into it."""
        run = self._session.opened.profile.run if self._session.opened else None
        if self._services.watching.follows and run and not run.archive:
            collected = collectors_folder(run.shown())
            if collected and not self._workspace.profiles.watches(collected.parent):
                self._workspace.profiles.search(collected.parent)

    @Slot()
    def _resume(self) -> None:
        self._set_failure("")
        self._watch_around()
        if arrival := self._waiting:
            self._waiting = None
            self._open(arrival)

    def _open(self, arrival: "Arrival") -> None:
        session, previous = self._session, arrival.round.previous
        must_read = previous and self._baseline_for(arrival) is None

        def work(checkpoint: Checkpoint) -> Profile | str | None:
            from insightlite.history import reopening

            arrival.analysis.profile.prepare()
            if not (previous and must_read):
                return None
            try:
                profile = reopening.load(previous.run, replace(session.loader.context, checkpoint=checkpoint))
            except InputError as error:
                return str(error)
            profile.prepare()
            return profile

        self._services.jobs.start(self, work, lambda earlier: self._show(arrival, earlier))

    def _baseline_for(self, arrival: "Arrival") -> ProfileState | None:
        """Among the open profiles. Only a collector's folder is sure to hold what it held when it was opened."""
        session, previous = self._session, arrival.round.previous
        if session.baseline and session.is_baseline_pinned and _is_of(session.baseline, arrival.round.record):
            is_overwritten = session.baseline.profile.run.identity == arrival.analysis.profile.run.identity
            return None if is_overwritten else session.baseline
        for state in session.states:
            run = state.profile.run
            if previous and str(run.shown()) == previous.path and collectors_folder(run.shown()):
                return state
        return None

    def _show(self, arrival: "Arrival", earlier: Profile | str | None) -> None:
        """`earlier` is the run before if that had to be read, or why it could not be."""
        session, old = self._session, self._session.opened
        if session.loader.is_loading:
            self._waiting = arrival
            return
        self._set_failure("")
        done_with = None if session.is_baseline_pinned else session.baseline
        before = session.add(earlier) if isinstance(earlier, Profile) else self._baseline_for(arrival)
        after = session.add(arrival.analysis.profile, arrival.analysis)
        zoom = carry_over(old, after) if old and _is_of(old, arrival.round.record) else None
        session.show_beside(before, after, done_with)
        if zoom and {"timeline", "timelines"}.intersection(self._workspace.active):
            self._workspace.timeline.view.show_range(*zoom)
        remark = _("It is shown beside the baseline that you set.") if session.is_baseline_pinned else ""
        self._announce(arrival, earlier if isinstance(earlier, str) else remark)

    def _announce(self, arrival: "Arrival", remark: str) -> None:
        from insightlite.tables.history import outcome_of
        from insightlite.wording.history_phrases import kernel_title

        def words(text: str, each: "Round") -> str:
            return text.format(kernel=kernel_title(each.record.facts.work), outcome=outcome_of(each).rstrip("."))

        beside = (each for each in self._last if each.record.profiling == arrival.round.record.profiling)
        others = [
            words(_("{kernel}: {outcome}."), each) for each in beside if each.has_changed and each != arrival.round
        ]
        text = words(_("New run of {kernel}: {outcome}."), arrival.round)
        self._services.said.emit(sentences(text, *others[:_OTHERS_NAMED], remark))


def _chosen(arrivals: list["Arrival"], opened: ProfileState | None) -> "Arrival":
    """Of several kernels, the one being worked on; else of the newest one that changed, and the longest."""

    def rank(each: "Arrival") -> tuple[bool, float, bool, float]:
        record = each.round.record
        return _is_of(opened, record), record.recorded_at, each.round.has_changed, record.facts.duration_us or 0

    return max(arrivals, key=rank)


def _is_of(state: ProfileState | None, record: "Record") -> bool:
    return state is not None and is_same_work(state.analysis.work, record.facts.work)
