"""Everything about the clicked instruction, as text that can be copied."""

import contextlib
import json
from collections.abc import Iterator
from html import escape
from itertools import groupby, islice

import numpy as np
from PySide6.QtCore import QPoint, Qt, QUrl
from PySide6.QtWidgets import QFrame, QMenu, QTextBrowser

from insightlite.analysis.dependencies.idle import Idleness
from insightlite.analysis.tasks.graph import NONE
from insightlite.analysis.timeline.barriers import stall_cycles
from insightlite.gui.panes.pane import Connections, Pane
from insightlite.gui.state.profile_state import ProfileState
from insightlite.gui.state.services import Services
from insightlite.gui.widgets.labels import bounded
from insightlite.model.code import Frame
from insightlite.model.profile import Events
from insightlite.model.timeline import Event, EventClass, Timeline
from insightlite.support.i18n import _, ngettext, sentences
from insightlite.wording import numbers, phrases
from insightlite.wording.owner_phrases import reason_text
from insightlite.wording.pipeline_phrases import cause_text, idleness_text
from insightlite.wording.task_phrases import waits_of

_MAX_LISTED = 40


class InstructionPane(Pane):
    def __init__(self, services: Services) -> None:
        super().__init__(services)
        self.text = QTextBrowser()
        self.text.setFrameShape(QFrame.Shape.NoFrame)
        self.text.setOpenLinks(False)
        self.text.document().setDocumentMargin(8)
        self.text.anchorClicked.connect(self._follow)
        self.text.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.text.customContextMenuRequested.connect(self._show_menu)
        self.column.addWidget(self.text)
        self._shows_library = False
        self._linked: list[Frame] = []

    def connections(self, state: ProfileState) -> Connections:
        return [
            (state.inspection.event_picked, self.reset),
            (state.figures_changed, self._render),
            (state.diagnosed, self._render),
        ]

    def reset(self) -> None:
        self._shows_library = False
        self._render()

    def restyle(self) -> None:
        self._render()

    def _render(self) -> None:
        state, muted = self.state, self.services.theme.muted
        self._linked = []
        chain = (
            self._chain(state, state.profile.timeline, state.inspection.idleness)
            if state and state.profile.timeline and state.inspection.idleness
            else ""
        )
        if not (state and state.inspection.picked and state.profile.timeline):
            hint = _(
                "Click an instruction to see its operands and call stack; click a wait or a gap "
                "to see why the pipe was idle."
            )
            if state and state.profile.is_task_graph:
                hint = _("Click a task, or the gap before it, to see what it waited for.")
            hint = (
                hint
                if state and (state.profile.instruction_set or state.profile.is_task_graph)
                else _("Click an event to see its times and arguments.")
            )
            self.text.setHtml(chain or f'<p style="color: {muted}">{escape(hint)}</p>')
            return
        timeline = state.profile.timeline
        event = timeline.event(*state.inspection.picked)
        rows = [(name, escape(bounded(value))) for name, value in self._facts(state, timeline, event)]
        if state.profile.events is Events.INSTRUCTIONS:
            rows.append((_("Call stack"), "<br>".join(self._stack(state, event))))
        rows += self._dependencies(timeline, event.row)
        chain = chain or self._waits(state, timeline, event.row)
        table = "".join(
            f'<tr><td style="color: {muted}; white-space: pre">{escape(name)}  </td><td>{value}</td></tr>'
            for name, value in rows
        )
        place = escape(bounded(phrases.event_place(timeline, event)))
        self.text.setHtml(
            f'{chain}<b>{escape(bounded(event.name))}</b> &nbsp;<span style="color: {muted}">{place}'
            f'</span><table cellspacing="0" cellpadding="1" style="margin-top: 4px">{table}</table>'
        )

    def _chain(self, state: ProfileState, timeline: Timeline, idle: Idleness) -> str:
        theme, current = (
            self.services.theme,
            state.inspection.picked[0].first_row + state.inspection.picked[1] if state.inspection.picked else None,
        )
        steps = [
            (idle.row, idleness_text(timeline, idle)),
            *((c.row, cause_text(timeline, idle, c)) for c in idle.causes),
        ]
        rows = []
        for index, (row, text) in enumerate(steps):
            place = ""
            if row is not None and state.attribution:
                frame = state.attribution.user_line(*timeline.locate(row))[0]
                where = frame.short if frame else phrases.site_address(timeline, int(timeline.columns.site[row]))
                place = _link(f"row{row}", where, theme.accent, state.profile.code.line(frame) if frame else "")
            shade = f' bgcolor="{theme.selected}"' if row is not None and row == current else ""
            words = f"← {escape(bounded(text))}" if index else f"<b>{escape(bounded(text))}</b>"
            rows.append(f'<tr{shade}><td>{words}</td><td align="right" style="white-space: pre">{place}</td></tr>')
        foot = sentences(
            "" if idle.is_complete else _("The chain goes on."), _("[ and ] step along it.") if idle.causes else ""
        )
        return (
            f'<table width="100%" cellspacing="0" cellpadding="2">{"".join(rows)}</table>'
            f'<p style="color: {theme.muted}; margin: 2px 2px 10px 2px">{escape(foot)}</p><p style="margin: 0">'
        )

    def _waits(self, state: ProfileState, timeline: Timeline, row: int) -> str:
        """Of a task."""
        graph = state.diagnosis.tasks.graph if state.diagnosis and state.diagnosis.tasks else None
        if graph is None or (part := int(graph.part_of_row[row])) == NONE:
            return ""
        texts = []
        for text, cause in waits_of(graph, part):
            name = "" if cause == NONE else f"{graph.name_of(cause)} ({graph.core_of(cause)})"
            texts.append(f"<b>{escape(text)}</b> {_link(f'row{graph.row[cause]}', name, self.services.theme.accent)}")
        return f'<p style="margin: 0 0 8px 0">{"<br>".join(texts)}</p><p style="margin: 0">' if texts else ""

    def _facts(self, state: ProfileState, timeline: Timeline, event: Event) -> Iterator[tuple[str, str]]:
        clock = state.profile.clock
        for name, time_ps in ((_("Start"), event.start_ps), (_("End"), event.end_ps)):
            yield name, numbers.instant(timeline.axis_time_us(time_ps), clock)
        yield _("Duration"), numbers.duration_and_cycles(event.end_ps - event.start_ps, clock)
        if state.profile.events is not Events.INSTRUCTIONS:
            launches = state.profile.launches
            if (
                launches
                and launches.fields
                and launches.rows is not None
                and len(launch := np.flatnonzero(launches.rows == event.row))
            ):
                yield from ((field.name, str(field.values[launch[0]]).strip()) for field in launches.fields)
            else:
                yield from _arguments(event.operands)
            return
        if (stall := stall_cycles(state.profile, np.array([event.lane]), timeline.columns.site[[event.row]])[0]) > 0:
            yield _("Stall"), _("{cycles:,.0f} cycles on average, by the instruction table").format(cycles=stall)
        own = numbers.duration(event.own_ps)
        is_covered = own != numbers.duration(event.end_ps - event.start_ps)
        if is_covered and event.event_class in (EventClass.WORK, EventClass.WAIT):
            yield _("Own time"), _("{time}; earlier instructions cover the rest").format(time=own)
        yield _("Address"), numbers.MISSING if event.address is None else f"{event.address:#x}"
        yield _("Operands"), event.operands.rstrip(",").replace(",", ", ") or numbers.MISSING

    def _dependencies(self, timeline: Timeline, row: int) -> Iterator[tuple[str, str]]:
        links = timeline.links
        for title, here, there in (
            ((_("Follows"), links.to_row, links.from_row), (_("Leads to"), links.from_row, links.to_row))
            if links
            else ()
        ):
            others = [timeline.event(*timeline.locate(other)) for other in there[here == row][:_MAX_LISTED].tolist()]
            names = [
                _link(f"row{e.row}", f"{e.name} ({timeline.lane_name(e.lane)})", self.services.theme.accent)
                for e in others
            ]
            if names:
                yield title, "<br>".join(names)

    def _stack(self, state: ProfileState, event: Event) -> Iterator[str]:
        theme = self.services.theme
        if not event.stack:
            yield escape(_("none recorded"))
        for is_library, run in groupby(event.stack, lambda frame: not state.analysis.ownership.is_user(frame.file)):
            frames = list(run)
            if is_library and not self._shows_library:
                text = ngettext("▸ {count} library frame", "▸ {count} library frames", len(frames))
                yield _link("unfold", text.format(count=len(frames)), theme.muted)
            else:
                yield from (self._frame_link(frame, theme.muted if is_library else theme.accent) for frame in frames)
        if state.attribution and state.inspection.picked:
            frame, is_inferred = state.attribution.user_line(*state.inspection.picked)
            if frame and is_inferred:
                yield (
                    self._frame_link(frame, theme.accent)
                    + " "
                    + escape(_("(inferred: the line of yours that ran last)"))
                )

    def _frame_link(self, frame: Frame, colour: str) -> str:
        assert self.state
        tip = f"{frame} · {reason_text(self.state.analysis.ownership.owner_of(frame.file))}"
        self._linked.append(frame)
        return _link(str(len(self._linked) - 1), frame.short, colour, tip)

    def _show_menu(self, position: QPoint) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction(_("Copy"), self.text.copy).setEnabled(self.text.textCursor().hasSelection())
        menu.addAction(_("Select all"), self.text.selectAll)
        if (target := self.text.anchorAt(position)).isdecimal():
            self.offer_owner(menu, self._linked[int(target)].file)
        menu.popup(self.text.viewport().mapToGlobal(position))

    def _follow(self, url: QUrl) -> None:
        if url.toString() == "unfold":
            self._shows_library = True
            self._render()
        elif self.state and url.toString().startswith("row"):
            self.state.inspection.step_to(int(url.toString().removeprefix("row")))
        elif self.state:
            self.state.code.focus_line(self._linked[int(url.toString())])


def _arguments(text: str) -> Iterator[tuple[str, str]]:
    with contextlib.suppress(ValueError, AttributeError, RecursionError):
        for key, value in islice(json.loads(text).items(), _MAX_LISTED):
            yield key[:40], str(value)


def _link(target: str, text: str, colour: str, title: str = "") -> str:
    tip = escape(f"<qt>{escape(title)}</qt>") if title else ""
    return (
        f'<a href="{target}" title="{tip}" style="color: {colour}; text-decoration: none">{escape(bounded(text))}</a>'
    )
