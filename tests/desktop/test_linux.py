"""Checked with the desktop's own tools, in a home and a system of the test's making."""

import shutil
import subprocess
import sys
import time

import pytest

from insightlite.desktop import linux
from tests.helpers.profiles import write

TOOLS = ("desktop-file-validate", "update-desktop-database", "update-mime-database", "xdg-mime", "gio")
pytestmark = pytest.mark.skipif(
    sys.platform != "linux" or not all(map(shutil.which, TOOLS)), reason=f"it needs Linux with {', '.join(TOOLS)}"
)


def output(*command):
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def default_for(mime_type):
    by_gio = output("gio", "mime", mime_type).split("\n")[0].rpartition(" ")[2]
    assert by_gio == output("xdg-mime", "query", "default", mime_type).strip()
    return by_gio


def type_of(path):
    return output("gio", "info", "-a", "standard::content-type", path).split()[-1]


@pytest.fixture(autouse=True)
def system(tmp_path, monkeypatch):
    """It has a file manager that no list names as the default, which is how a new entry takes folders over."""
    entry = "[Desktop Entry]\nType=Application\nName=Files\nExec=true %U\nMimeType=inode/directory;\n"
    output("update-desktop-database", write(tmp_path / "system/applications/files.desktop", entry).parent)
    for name in ("XDG_DATA_DIRS", "XDG_CONFIG_DIRS", "HOME"):
        monkeypatch.setenv(name, str(tmp_path / "system"))
    monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", "disabled:")
    monkeypatch.setenv("XDG_CURRENT_DESKTOP", "")
    return tmp_path / "system"


@pytest.fixture
def entry(own_folders):
    return own_folders / "XDG_DATA_HOME/applications/insightlite.desktop"


def test_it_opens_profiles_and_is_only_offered_for_folders(run, entry, tmp_path):
    assert run("desktop", "install").status == run("desktop", "install").status == 0
    assert output("desktop-file-validate", entry) == "" and "Comment[zh_CN]=找出" in entry.read_text("utf-8")
    assert default_for(type_of(write(tmp_path / "visualize_data.bin", b"\0\1"))) == "insightlite.desktop"
    assert type_of(write(tmp_path / "firmware.bin", b"\0\1")) != linux.MIME_TYPE
    assert default_for("inode/directory") == "files.desktop"
    assert "insightlite.desktop" in output("gio", "mime", "inode/directory")


@pytest.mark.parametrize("section", ["Default Applications", "Added Associations"])
def test_uninstall_leaves_the_users_own_choices(run, own_folders, tmp_path, section):
    before = f"# mine\n[{section}]\n# for C\ntext/X-c = vi.desktop;\n\n"
    choices = write(own_folders / "XDG_CONFIG_HOME/mimeapps.list", before)
    run("desktop", "install")
    assert run("desktop", "uninstall").status == run("desktop", "uninstall").status == 0
    assert choices.read_text("utf-8") == before and not list(own_folders.glob("XDG_*/**/insightlite.*"))
    assert type_of(write(tmp_path / "visualize_data.bin", b"\0\1")) != linux.MIME_TYPE


def test_without_a_file_manager_it_leaves_folders_alone(run, system):
    shutil.rmtree(system / "applications")
    assert "not offered for folders" in run("desktop", "install").out
    assert "insightlite" not in output("gio", "mime", "inode/directory")


def test_a_launch_passes_odd_paths_whole(entry, tmp_path):
    program = write(tmp_path / 'my $HOME "中文" `x`' / "app", f'#!/bin/sh\nprintf %s "$1" > {tmp_path}/got\n')
    program.chmod(0o755)
    linux.install([str(program)])
    assert output("desktop-file-validate", entry) == ""
    output("gio", "launch", entry, profile := write(tmp_path / "a & b" / "visualize_data.bin", b"\0"))
    deadline = time.monotonic() + 30
    while not ((tmp_path / "got").exists() and (tmp_path / "got").stat().st_size) and time.monotonic() < deadline:
        time.sleep(0.02)
    assert (tmp_path / "got").read_text("utf-8") == str(profile)


def test_a_damaged_list_of_defaults_is_not_overwritten(run, own_folders, entry):
    choices = write(own_folders / "XDG_CONFIG_HOME/mimeapps.list", "no heading")
    assert "mimeapps.list" in run("desktop", "install").err
    assert choices.read_text("utf-8") == "no heading" and not entry.exists()
