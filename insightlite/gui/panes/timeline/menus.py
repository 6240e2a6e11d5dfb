"""The timeline's context menu, and the menus whose items depend on the profile."""

from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtWidgets import QInputDialog, QMenu

from insightlite.gui.panes.timeline.canvas import Canvas
from insightlite.gui.panes.timeline.marks import arrow_type, marker_label
from insightlite.gui.panes.timeline.view import TimelineView
from insightlite.gui.widgets.labels import menu_text
from insightlite.gui.widgets.prompts import open_dialog
from insightlite.gui.widgets.what_if_menu import of_a_lane, offer_what_if
from insightlite.support.i18n import _
from insightlite.support.saved_views import Marker


def ask_marker(view: TimelineView, x: float | None) -> None:
    """For the picked instruction, else the selected range, else the point `x`."""
    if (canvas := view.canvas) is None:
        return
    state, scale, (first, last) = canvas.state, canvas.time_scale(), canvas.timeline.extent_ps
    times = [scale.time_at(scale.width_px / 2 if x is None else max(0, x - canvas.plot.left()))] * 2
    if state.inspection.picked and (x is None or state.selection.has_range):
        times = [
            int(column[state.inspection.picked[1]])
            for column in (state.inspection.picked[0].start_ps, state.inspection.picked[0].end_ps)
        ]
    elif state.selection.has_range:
        times = [max(first, state.selection.from_ps), min(last, state.selection.to_ps)]
    name = _("Marker {number}").format(number=len(canvas.viewpoint.markers) + 1)
    _ask_name(view, canvas, None, Marker(name, *map(canvas.timeline.file_time_us, times)))


def _ask_name(view: TimelineView, canvas: Canvas, old: Marker | None, new: Marker) -> None:
    viewpoint, dialog = canvas.viewpoint, QInputDialog(view.window())
    dialog.setWindowTitle(_("Marker"))
    dialog.setLabelText(_("Name"))
    dialog.setTextValue(new.name)
    dialog.textValueSelected.connect(
        lambda name: viewpoint.replace_marker(old, Marker(name.strip() or new.name, new.from_us, new.to_us))
    )
    open_dialog(dialog)


def step_to_marker(view: TimelineView, direction: int) -> None:
    if (canvas := view.canvas) and (markers := canvas.viewpoint.markers):
        last = canvas.state.memory.marker
        at = markers.index(last) + direction if last in markers else min(direction, 0)
        marker = canvas.state.memory.marker = markers[at % len(markers)]
        view.go_to(*map(canvas.timeline.time_ps, (marker.from_us, marker.to_us)))


def fill_markers(menu: QMenu, view: TimelineView) -> None:
    for marker in view.canvas.viewpoint.markers if view.canvas else ():
        _add_marker_items(menu.addMenu(menu_text(marker.name)), view, marker)


def _add_marker_items(menu: QMenu, view: TimelineView, marker: Marker) -> None:
    if canvas := view.canvas:
        menu.addAction(
            _("Go to it"), partial(view.go_to, *map(canvas.timeline.time_ps, (marker.from_us, marker.to_us)))
        )
        menu.addAction(_("Rename…"), partial(_ask_name, view, canvas, marker, marker))
        menu.addAction(_("Delete"), partial(canvas.viewpoint.replace_marker, marker, None))


def fill_arrow_types(menu: QMenu, view: TimelineView) -> None:
    if canvas := view.canvas:
        viewpoint, lanes = canvas.viewpoint, len(canvas.timeline.lanes)
        pairs = (
            pair for a in viewpoint.arrows.values() for pair in np.unique(a.set_lane * lanes + a.wait_lane).tolist()
        )
        for name in sorted(
            {*viewpoint.options.hidden_arrows, *(arrow_type(canvas.timeline, *divmod(p, lanes)) for p in pairs)}
        ):
            action = menu.addAction(menu_text(name), partial(viewpoint.toggle, "hidden_arrows", name))
            action.setCheckable(True)
            action.setChecked(name not in viewpoint.options.hidden_arrows)


def context_menu(view: TimelineView, canvas: Canvas, position: QPointF) -> QMenu:
    menu, viewpoint, timeline = QMenu(view), canvas.viewpoint, canvas.timeline
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    for marker in viewpoint.markers:
        if (label := marker_label(canvas, marker)) and label.contains(position):
            _add_marker_items(menu, view, marker)
            return menu
    row, options = canvas.rows.at(canvas.content_y(position.y())), viewpoint.options
    if row and row.lane is not None and position.y() >= canvas.axis_px:
        name, pipe = timeline.lane_name(row.lane), timeline.lanes[row.lane].name
        everywhere = [timeline.lane_name(index) for index, lane in enumerate(timeline.lanes) if lane.name == pipe]
        offer_what_if(menu, canvas.state, of_a_lane(canvas.state, row.lane))
        if row.section:
            menu.addAction(
                _("Merge the sub-rows") if name in options.expanded else _("Spread over sub-rows"),
                partial(viewpoint.toggle, "expanded", name),
            )
            menu.addAction(_("Hide this lane"), partial(viewpoint.toggle, "hidden", name))
            hidden = tuple(dict.fromkeys([*options.hidden, *everywhere]))
            menu.addAction(
                menu_text(_("Hide {pipe} on all cores").format(pipe=pipe)), partial(viewpoint.change, hidden=hidden)
            )
        menu.addAction(
            _("Unpin") if name in options.pinned else _("Pin to the top"), partial(viewpoint.toggle, "pinned", name)
        )
        menu.addSeparator()
    menu.addAction(_("Add a marker…"), partial(ask_marker, view, position.x()))
    menu.addActions(
        [action for action in view.window().actions() if action.objectName() in ("zoom-selection", "reset-lanes")]
    )
    return menu
