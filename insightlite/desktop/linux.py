"""A desktop entry, an icon, and a MIME type for `visualize_data.bin`."""

import os
import re
from pathlib import Path

import msgspec

from insightlite.desktop.associations import Associations
from insightlite.desktop.launcher import output_of
from insightlite.support.files import save
from insightlite.support.folders import data_dir, resources_dir
from insightlite.support.i18n import N_, _, in_every_language
from insightlite.support.stored import StoredFile

ENTRY, MIME_TYPE, FOLDERS = "insightlite.desktop", "application/x-msprof-profile", "inode/directory"
_MIME_PACKAGE = f"""<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="{MIME_TYPE}">
    <comment>msprof profile</comment>
    <icon name="insightlite"/>
    <glob pattern="visualize_data.bin" weight="80"/>
    <glob pattern="visualize_data*.bin" weight="80"/>
  </mime-type>
</mime-info>
"""


class _Record(msgspec.Struct, frozen=True):
    pinned: str = ""  # the file manager that we wrote down as the default for folders


def _record() -> StoredFile[_Record]:
    return StoredFile(data_dir() / "desktop.json", _Record, 1)


def _home(variable: str, usual: str) -> Path:
    return Path(os.environ.get(variable) or Path.home() / usual)


def _associations() -> Associations:
    return Associations(_home("XDG_CONFIG_HOME", ".config") / "mimeapps.list")


def _files() -> tuple[Path, Path, Path]:
    data = _home("XDG_DATA_HOME", ".local/share")
    return (
        data / "applications" / ENTRY,
        data / "mime/packages/insightlite.xml",
        data / "icons/hicolor/scalable/apps/insightlite.svg",
    )


def install(command: list[str]) -> list[str]:
    """A program that offers to open folders becomes their default, unless another is written down first."""
    manager, associations = _file_manager(), _associations()
    if manager and not associations.default(FOLDERS):
        associations.set_default(FOLDERS, manager)
        _record().update(pinned=manager)
    associations.set_default(MIME_TYPE, ENTRY)
    associations.save()
    icon = (resources_dir() / "icons" / "insightlite.svg").read_bytes()
    for path, content in zip(
        _files(), (_entry(command, bool(manager)).encode(), _MIME_PACKAGE.encode(), icon), strict=True
    ):
        path.parent.mkdir(parents=True, exist_ok=True)
        save(path, content)
    remarks = [_("insightlite is in your applications menu.")]
    if _refresh():
        remarks.append(_("A double-click on visualize_data.bin opens it."))
    else:
        remarks.append(
            _(
                "update-mime-database is missing, so a double-click on visualize_data.bin will not work. "
                "Install shared-mime-info."
            )
        )
    if manager:
        return [*remarks, _("Folders have it under Open With.")]
    return [*remarks, _("No file manager was found, so it is not offered for folders: it would become their default.")]


def uninstall() -> list[str]:
    for path in _files():
        path.unlink(missing_ok=True)
    associations, record = _associations(), _record()
    if (pinned := record.read().pinned) and associations.default(FOLDERS) == pinned:
        associations.drop_default(FOLDERS)
    associations.forget(ENTRY)
    associations.save()
    if pinned:
        record.update(pinned="")
    _refresh()
    return [_("insightlite is removed from the desktop. Your settings are kept.")]


def _entry(command: list[str], opens_folders: bool) -> str:
    def quoted(word: str) -> str:
        """Once for the command line, and once more for the file."""
        plain = word if re.fullmatch(r"[\w/.+-]+", word) else '"' + re.sub(r'(["`$\\])', r"\\\1", word) + '"'
        return plain.replace("\\", "\\\\").replace("%", "%%").replace("\n", "\\n")

    lines = ["[Desktop Entry]", "Type=Application", "Name=insightlite"]
    for key, text in (
        ("GenericName", N_("NPU profile analyzer")),
        ("Comment", N_("Find out why an NPU kernel is slow")),
    ):
        lines += (
            f"{key}{'' if language == 'en' else f'[{language}]'}={translation}"
            for language, translation in in_every_language(text).items()
        )
    lines += [
        f"Exec={' '.join(map(quoted, command))} %F",
        "Icon=insightlite",
        "Terminal=false",
        "Categories=Development;Profiling;",
        f"MimeType={MIME_TYPE};{FOLDERS};" if opens_folders else f"MimeType={MIME_TYPE};",
        "StartupWMClass=insightlite",
    ]
    return "\n".join([*lines, ""])


def _file_manager() -> str | None:
    answers = (
        output_of(*command) or "" for command in (("xdg-mime", "query", "default", FOLDERS), ("gio", "mime", FOLDERS))
    )
    return next(
        (name for answer in answers for name in re.findall(r"[\w.+-]+\.desktop", answer) if name != ENTRY), None
    )


def _refresh() -> bool:
    entry, package, _icon = _files()
    output_of("update-desktop-database", entry.parent)
    return output_of("update-mime-database", package.parent.parent) is not None
