"""Asking for a file's name, and writing it in the background."""

import re
from collections.abc import Callable, Iterable
from pathlib import Path

from PySide6.QtWidgets import QWidget

from insightlite.gui.state.jobs import Checkpoint
from insightlite.gui.state.services import Services
from insightlite.gui.widgets.prompts import choose_target, show_problem
from insightlite.readers.discovery.run_files import save_output
from insightlite.support.errors import InputError
from insightlite.support.i18n import _


def file_name(text: str) -> str:
    return re.sub(r"[^\w.-]+", "-", text)[-120:]


def ask_and_save(
    services: Services, parent: QWidget, title: str, name: str, content: Callable[[Checkpoint], Iterable[bytes]]
) -> None:
    def write(path: Path) -> None:
        runs = services.open_runs

        def work(checkpoint: Checkpoint) -> str:
            try:
                save_output(path, content(checkpoint), runs)
            except InputError as error:
                return str(error)
            return ""

        def done(problem: str) -> None:
            if problem:
                services.end_work(path)
                show_problem(parent, _("Cannot save the file"), problem)
            else:
                services.saved(path)

        services.begin_work(path, _("Writing {file}…").format(file=path.name))
        services.jobs.start(path, work, done)

    choose_target(parent, title, write, services.export_folder / file_name(name))
