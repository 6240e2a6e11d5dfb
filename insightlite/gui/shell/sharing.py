"""Reports, traces and series from the window."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt

from insightlite.gui.jobs import Checkpoint
from insightlite.gui.widgets.saving import ask_and_save
from insightlite.output.phrases import run_title
from insightlite.support.i18n import _

if TYPE_CHECKING:
    from insightlite.gui.shell.window import MainWindow


def export_report(window: "MainWindow") -> None:
    """Of the comparison, if that is shown."""
    shown, choices = window.session.shown, window.services.code_choices
    assert shown
    states = [shown.comparing.before, shown] if shown.comparing else [shown]
    sides = [(state.profile, state.diagnosis) for state in states]

    def content(checkpoint: Checkpoint) -> Iterable[bytes]:
        from insightlite.analysis.compare.comparison import compare
        from insightlite.analysis.study import study_of
        from insightlite.output.report import pages

        studies = [study_of(profile, choices, checkpoint, diagnosis) for profile, diagnosis in sides]
        page = (
            pages.comparison_page(compare(studies[0], studies[1], checkpoint))
            if studies[1:]
            else pages.run_page(studies[0])
        )
        return [page.encode(errors="replace")]

    name = "-to-".join(run_title(state.profile.run) for state in states)
    ask_and_save(window.services, window, _("Export a report"), f"{name}.html", content)


def export_trace(window: "MainWindow") -> None:
    profile, selection, choices = window.state.profile, window.state.selection, window.services.code_choices

    def content(checkpoint: Checkpoint) -> Iterable[bytes]:
        from insightlite.output.export.perfetto import trace_pieces
        from insightlite.output.export.tables import Tables

        return trace_pieces(profile, Tables(profile, choices).traced(), selection, checkpoint)

    ask_and_save(
        window.services, window, _("Export a trace for Perfetto"), f"{run_title(profile.run)}.perfetto.json", content
    )


def show_series(window: "MainWindow", paths: Sequence[Path]) -> None:
    from insightlite.gui.compare.series_dialog import SeriesDialog

    dialog = SeriesDialog(window, window.services, window.session.loader.context, paths)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.pair_chosen.connect(window.session.compare)
    dialog.show()


def show_verify(window: "MainWindow") -> None:
    from insightlite.gui.tables.verify_dialog import VerifyDialog

    dialog = VerifyDialog(window, window.services)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.show()
