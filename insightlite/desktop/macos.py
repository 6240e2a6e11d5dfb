"""A small application bundle in `~/Applications`, which Finder offers under Open With."""

import plistlib
import shlex
import shutil
from pathlib import Path

from insightlite import __version__
from insightlite.support.files import save
from insightlite.support.folders import resources_dir
from insightlite.support.i18n import _

_INFO = {
    "CFBundleName": "insightlite",
    "CFBundleIdentifier": "local.insightlite",
    "CFBundleExecutable": "insightlite",
    "CFBundleIconFile": "insightlite.icns",
    "CFBundlePackageType": "APPL",
    "CFBundleShortVersionString": __version__,
    "NSHighResolutionCapable": True,
    # An alternate handler is offered, and is never the default.
    "CFBundleDocumentTypes": [
        {
            "CFBundleTypeRole": "Viewer",
            "LSHandlerRank": "Alternate",
            "LSItemContentTypes": ["public.folder", "public.data"],
        }
    ],
}


def _bundle() -> Path:
    return Path.home() / "Applications" / "insightlite.app"


def install(command: list[str]) -> list[str]:
    contents = _bundle() / "Contents"
    files = {
        "Info.plist": plistlib.dumps(_INFO),
        "MacOS/insightlite": f'#!/bin/sh\nexec {shlex.join(command)} "$@"\n'.encode(),
        "Resources/insightlite.icns": (resources_dir() / "icons" / "insightlite.icns").read_bytes(),
    }
    for name, content in files.items():
        (contents / name).parent.mkdir(parents=True, exist_ok=True)
        save(contents / name, content)
    (contents / "MacOS/insightlite").chmod(0o755)
    return [_("insightlite is in your applications menu."), _("Folders have it under Open With.")]


def uninstall() -> list[str]:
    if _bundle().exists():
        shutil.rmtree(_bundle())
    return [_("insightlite is removed from the desktop. Your settings are kept.")]
