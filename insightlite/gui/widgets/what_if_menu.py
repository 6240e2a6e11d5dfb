"""The "What if…" items of a line, an address or a pipe."""

import math
from functools import partial

import numpy as np
from numpy.typing import NDArray
from PySide6.QtWidgets import QMenu

from insightlite.analysis.what_if.requests import Kind, Request
from insightlite.gui.state.profile_state import ProfileState
from insightlite.gui.widgets.labels import menu_text
from insightlite.model.code import Frame
from insightlite.model.instruction_set import Op
from insightlite.model.timeline import PipeKind
from insightlite.support.i18n import _
from insightlite.wording.what_if_phrases import request_text


def of_a_line(state: ProfileState, frame: Frame | None) -> list[Request]:
    attribution = state.attribution
    if not (state.can_predict and attribution and frame and frame in attribution.frame_ids):
        return []
    return _of_sites(state, str(frame), attribution.sites_under(frame))


def of_an_address(state: ProfileState, address: int) -> list[Request]:
    timeline = state.profile.timeline
    if not (state.can_predict and timeline and address >= 0):
        return []
    return _of_sites(state, hex(address), timeline.sites.address == address)


def of_a_lane(state: ProfileState, lane: int) -> list[Request]:
    causes = state.analysis.causes
    if not (state.can_predict and causes and (pipe := causes.program.queue_of(lane))):
        return []
    its_lane = causes.program.timeline.lanes[lane]
    merged = [Request(Kind.MERGE_COPIES, pipe)] if its_lane.kind in (PipeKind.LOAD, PipeKind.STORE) else []
    return [*_speed_ups(pipe), *merged] if its_lane.role else []


def _speed_ups(target: str) -> list[Request]:
    return [Request(Kind.FASTER, target, 2), Request(Kind.FASTER, target, math.inf)]


def _of_sites(state: ProfileState, target: str, is_member: NDArray[np.bool_]) -> list[Request]:
    timeline, meanings = state.profile.timeline, state.profile.instruction_set
    assert timeline and meanings
    names = (timeline.sites.names[name] for name in np.unique(timeline.sites.name[is_member]).tolist())
    ops = {meanings.op("", name) for name in names}
    dropped = [Request(Kind.DROP_BARRIER, target)] if Op.BARRIER in ops else []
    return dropped if ops == {Op.BARRIER} else [*_speed_ups(target), *dropped]


def add_requests(menu: QMenu, state: ProfileState, requests: list[Request]) -> None:
    for request in requests:
        menu.addAction(menu_text(request_text(request, state.diagnosis)), partial(_add, state, request))


def offer_what_if(menu: QMenu, state: ProfileState, requests: list[Request]) -> None:
    if requests:
        add_requests(menu.addMenu(_("What if…")), state, requests)


def _add(state: ProfileState, request: Request, *_checked: bool) -> None:
    state.predictions.add(request)
