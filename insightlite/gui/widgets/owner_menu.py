"""The menu items that say whose code a file is, and let the user overrule it."""

from functools import partial

from PySide6.QtWidgets import QMenu

from insightlite.analysis.whose_code.choices import LIBRARY, MINE
from insightlite.analysis.whose_code.layouts import folder_of
from insightlite.analysis.whose_code.ownership import Ownership
from insightlite.gui.state.services import Services
from insightlite.gui.widgets.labels import menu_text
from insightlite.model.code import base_name, normal_path
from insightlite.support.i18n import _
from insightlite.wording.owner_phrases import reason_text

_FOLDERS_OFFERED = 8


def add_owner_items(menu: QMenu, services: Services, ownership: Ownership, file: str) -> None:
    owner, path = ownership.owner_of(file), normal_path(file)
    other = LIBRARY if owner.is_user else MINE
    menu.addSeparator()
    menu.addAction(menu_text(reason_text(owner))).setEnabled(False)
    title = _("{file} is a library") if owner.is_user else _("{file} is mine")
    menu.addAction(menu_text(title.format(file=base_name(path))), partial(_choose, services, path, other))
    if folders := _folders_above(path):
        submenu = menu.addMenu(_("This folder is a library") if owner.is_user else _("This folder is mine"))
        for folder in folders:
            submenu.addAction(menu_text(folder), partial(_choose, services, folder, other))
    if owner.choice in services.code_choices.owners:
        menu.addAction(_("Forget my choice"), partial(_choose, services, owner.choice, None))


def _choose(services: Services, place: str, owner: str | None, *_checked: bool) -> None:
    services.choose_owner(place, owner)


def _folders_above(path: str) -> list[str]:
    folders: list[str] = []
    folder = folder_of(path)
    while folder.strip("/.") and len(folders) < _FOLDERS_OFFERED:
        folders.append(folder)
        folder = folder_of(folder[:-1])
    return folders
