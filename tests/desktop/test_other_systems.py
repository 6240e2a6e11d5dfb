"""What would be written on Windows and macOS. Neither system's own side of it is run."""

import contextlib
import plistlib
import subprocess
import sys
from importlib import metadata
from pathlib import Path

from insightlite.desktop import macos, windows
from insightlite.desktop.launcher import launcher_command
from tests.helpers.profiles import write
from tests.helpers.systems import only_windows


class Registry(dict):
    HKEY_CURRENT_USER, REG_SZ = "HKCU", 1

    def CreateKey(self, root, path):
        return contextlib.nullcontext(self.setdefault(f"{root}\\{path}", {}))

    def SetValueEx(self, key, name, reserved, kind, value):
        key[name] = value

    def DeleteKey(self, root, path):
        assert not any(key.startswith(f"{root}\\{path}\\") for key in self), "Windows deletes no key that has subkeys"
        if self.pop(f"{root}\\{path}", None) is None:
            raise FileNotFoundError


def test_explorer_gets_verbs_and_no_new_default(monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "winreg", registry := Registry())
    monkeypatch.setenv("APPDATA", str(tmp_path))
    monkeypatch.setattr(windows, "output_of", lambda *command, environment: "")  # it says nothing, and does nothing
    assert "could not be made" in windows.install([r"C:\Program Files\il\insightlite-window.exe"])[-1]
    assert all(key.startswith("HKCU\\") and r"\shell\insightlite" in key for key in registry)
    folders, files = (
        rf"HKCU\Software\Classes\{name}\shell\insightlite" for name in ("Directory", r"SystemFileAssociations\.bin")
    )
    assert registry[rf"{folders}\command"] == {"": r'"C:\Program Files\il\insightlite-window.exe" "%1\."'}
    assert "visualize_data" in registry[files]["AppliesTo"] and Path(registry[folders]["Icon"]).is_file()
    windows.uninstall()
    windows.uninstall()
    assert registry == {}


def test_finder_gets_an_alternate_handler(monkeypatch, tmp_path):
    monkeypatch.setattr(Path, "home", lambda: tmp_path)
    macos.install(["/my apps/insightlite-window"])
    contents = tmp_path / "Applications/insightlite.app/Contents"
    info = plistlib.loads((contents / "Info.plist").read_bytes())
    assert [kind["LSHandlerRank"] for kind in info["CFBundleDocumentTypes"]] == ["Alternate"]
    assert "exec '/my apps/insightlite-window'" in (contents / "MacOS" / info["CFBundleExecutable"]).read_text("utf-8")
    assert (contents / "Resources" / info["CFBundleIconFile"]).read_bytes().startswith(b"icns")
    macos.uninstall()
    assert not contents.parent.exists()


def test_the_launcher_is_the_program_without_a_console():
    is_installed = any(metadata.distributions(name="insightlite"))  # under Wine it runs from its folder
    expected = ["insightlite-window"] if is_installed else ["pythonw", "-m", "insightlite", "open"]
    assert [Path(word).stem for word in launcher_command()] == expected


@only_windows
def test_the_context_menu_hands_over_the_root_of_a_drive(monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "winreg", registry := Registry())
    monkeypatch.setenv("APPDATA", str(tmp_path))
    windows.install([sys.executable, str(write(tmp_path / "echo.py", "import sys; print(sys.argv[1])"))])
    line = registry[r"HKCU\Software\Classes\Directory\Background\shell\insightlite\command"][""]
    assert Path(subprocess.check_output(line.replace("%V", "C:\\"), text=True).strip()) == Path("C:/")
