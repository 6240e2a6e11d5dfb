"""Reports, traces and series from the window."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPlainTextEdit

from insightlite.gui.shell.window_parts import WindowParts
from insightlite.gui.state.jobs import Checkpoint
from insightlite.gui.widgets.prompts import SimpleDialog, open_dialog
from insightlite.gui.widgets.saving import ask_and_save
from insightlite.model.run import Run
from insightlite.support.i18n import _
from insightlite.wording.phrases import run_title


def export_commented_report(window: WindowParts) -> None:
    field = QPlainTextEdit(tabChangesFocus=True)
    field.setPlainText(window.state.memory.comment)
    text = _("Your comment stands at the top of the report. Your markers are drawn in its timelines.")
    dialog, memory = SimpleDialog(window, _("Export a report"), text, field), window.state.memory

    def go_on() -> None:
        memory.comment = field.toPlainText()
        if window.session.shown:
            export_report(window, memory.comment)

    dialog.accepted.connect(go_on)
    open_dialog(dialog)


def export_report(window: WindowParts, comment: str = "") -> None:
    """Of the comparison, if that is shown."""
    shown = window.session.shown
    assert shown
    states = [shown.comparing.before, shown] if shown.comparing else [shown]
    first, *others = (state.analysis for state in states)

    def content(checkpoint: Checkpoint) -> Iterable[bytes]:
        from insightlite.analysis.compare.comparison import compare
        from insightlite.output.report import pages

        page = (
            pages.comparison_page(compare(first, others[0], checkpoint), comment=comment)
            if others
            else pages.run_page(first.completed(checkpoint), comment=comment)
        )
        return [page.encode(errors="replace")]

    name = "-to-".join(run_title(state.profile.run) for state in states)
    ask_and_save(window.services, window, _("Export a report"), f"{name}.html", content)


def export_trace(window: WindowParts) -> None:
    analysis, selection = window.state.analysis, window.state.selection

    def content(checkpoint: Checkpoint) -> Iterable[bytes]:
        from insightlite.output.export.perfetto import trace_pieces

        return trace_pieces(analysis, selection, checkpoint)

    ask_and_save(
        window.services,
        window,
        _("Export a trace for Perfetto"),
        f"{run_title(analysis.profile.run)}.perfetto.json",
        content,
    )


def show_series(window: WindowParts, paths: Sequence[Path | Run]) -> None:
    from insightlite.gui.panes.compare.series_dialog import SeriesDialog

    dialog = SeriesDialog(window, window.services, window.session.loader.context, paths)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.pair_chosen.connect(window.session.compare)
    dialog.show()


def show_verify(window: WindowParts) -> None:
    from insightlite.gui.panes.tables.verify_dialog import VerifyDialog

    dialog = VerifyDialog(window, window.services)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.show()
