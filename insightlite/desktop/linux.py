"""A desktop entry, an icon, and a MIME type for `visualize_data.bin`."""

import configparser
import io
import os
import re
from pathlib import Path

import msgspec

from insightlite.desktop.launcher import output_of
from insightlite.support.errors import file_error
from insightlite.support.files import save
from insightlite.support.folders import data_dir, resources_dir
from insightlite.support.i18n import N_, _, in_every_language
from insightlite.support.stored import StoredFile

ENTRY, MIME_TYPE, FOLDERS = "insightlite.desktop", "application/x-msprof-profile", "inode/directory"
_DEFAULTS = "Default Applications"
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


def _files() -> tuple[Path, Path, Path]:
    data = _home("XDG_DATA_HOME", ".local/share")
    return (
        data / "applications" / ENTRY,
        data / "mime/packages/insightlite.xml",
        data / "icons/hicolor/scalable/apps/insightlite.svg",
    )


def install(command: list[str]) -> list[str]:
    """A program that offers to open folders becomes their default, unless another is written down first."""
    manager, associations = _file_manager(), _Associations()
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
    associations, record = _Associations(), _record()
    if (pinned := record.read().pinned) and associations.default(FOLDERS) == pinned:
        associations.set_default(FOLDERS, None)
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
            f"{key}{'' if language == 'en' else f'[{language}]'}={spelt}"
            for language, spelt in in_every_language(text).items()
        )
    lines += [
        f"Exec={' '.join(map(quoted, command))} %F",
        "Icon=insightlite",
        "Terminal=false",
        "Categories=Development;Profiling;",
        f"MimeType={MIME_TYPE};{f'{FOLDERS};' * opens_folders}",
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


class _Associations:
    """The user's `mimeapps.list`."""

    def __init__(self) -> None:
        self._path = _home("XDG_CONFIG_HOME", ".config") / "mimeapps.list"
        self._list = configparser.RawConfigParser(strict=False, delimiters="=")
        self._list.optionxform = str  # type: ignore[assignment, method-assign]
        self._is_changed = False
        try:
            self._list.read_string(self._path.read_text("utf-8") if self._path.exists() else "")
        except (configparser.Error, UnicodeError) as error:
            raise file_error(self._path, _("it cannot be read, so nothing was changed")) from error

    def default(self, mime_type: str) -> str:
        return self._list.get(_DEFAULTS, mime_type, fallback="").rstrip(";")

    def set_default(self, mime_type: str, entry: str | None) -> None:
        self._is_changed = True
        self._list.read_dict({_DEFAULTS: {mime_type: entry or ""}})
        if entry is None:
            self._list.remove_option(_DEFAULTS, mime_type)

    def forget(self, entry: str) -> None:
        for section in self._list.values():
            for mime_type, entries in list(section.items()):
                if entry in (names := list(filter(None, entries.split(";")))):
                    self._is_changed = True
                    section[mime_type] = "".join(f"{name};" for name in names if name != entry)
                    if not section[mime_type]:
                        del section[mime_type]

    def save(self) -> None:
        if self._is_changed:
            self._list.write(text := io.StringIO(), space_around_delimiters=False)
            self._path.parent.mkdir(parents=True, exist_ok=True)
            save(self._path, text.getvalue().encode())
