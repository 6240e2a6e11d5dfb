import errno
import json
import sys
from pathlib import Path
from subprocess import PIPE, Popen

from insightlite.support.settings import Settings, SettingsFile
from tests.helpers.profiles import write
from tests.helpers.systems import only_posix

# As a release stored it. Later releases must read it whole.
VERSION_1 = """{"version": 1, "theme": "dark", "axis_unit": "cycles", "shows_path": false,
"recent": ["/a"], "folders": ["/b"],
"library_patterns": ["sdk"], "path_maps": {"/ci": "/me"}, "editor": "vi {file}",
"window_geometry": "AA==", "dock_layouts": {"timeline+source": "AQ=="}}"""


def test_version_1_opens_whole(tmp_path):
    assert SettingsFile(write(tmp_path / "settings.json", VERSION_1)).read() == Settings(
        theme="dark",
        axis_unit="cycles",
        shows_path=False,
        recent=("/a",),
        folders=("/b",),
        library_patterns=("sdk",),
        path_maps={"/ci": "/me"},
        editor="vi {file}",
        window_geometry="AA==",
        dock_layouts={"timeline+source": "AQ=="},
    )


def test_two_windows_and_unknown_keys_keep_each_others_values(tmp_path):
    path = write(tmp_path / "settings.json", '{"later": 1}')
    one, other = SettingsFile(path), SettingsFile(path)
    one.update(theme="dark")
    other.update(folders=("/b",))
    assert json.loads(path.read_text("utf-8")) == {"version": 1, "later": 1, "theme": "dark", "folders": ["/b"]}


def test_a_damaged_file_is_set_aside(tmp_path):
    settings = SettingsFile(write(tmp_path / "settings.json", '{"theme": '))
    assert settings.read() == Settings()
    settings.update(theme="dark")
    assert [path.read_text("utf-8") for path in tmp_path.glob("settings.damaged-*")] == ['{"theme": ']


def test_settings_that_cannot_be_saved_last_while_the_program_runs(tmp_path):
    settings = SettingsFile(write(tmp_path / "a file", "") / "settings.json")
    settings.update(theme="dark")
    assert settings.read().theme == "dark"


@only_posix("a link takes a privilege")
def test_a_linked_file_stays_linked_even_when_it_is_damaged(tmp_path):
    real = write(tmp_path / "dotfiles" / "insightlite.json", "{")
    (link := tmp_path / "settings.json").symlink_to(real)
    SettingsFile(link).update(theme="dark")
    assert link.is_symlink() and json.loads(real.read_text("utf-8"))["theme"] == "dark"


def test_a_file_that_cannot_be_opened_is_not_damaged_and_is_saved_later(tmp_path, monkeypatch):
    def refuse(path):
        raise PermissionError(errno.EACCES, "locked by another process")

    settings, problems = SettingsFile(path := write(tmp_path / "settings.json", '{"editor": "vi"}')), []
    settings.on_problem = problems.append
    settings.read()
    with monkeypatch.context() as locked:
        locked.setattr(Path, "read_bytes", refuse)
        assert settings.set_aside_if_damaged() is None
        settings.update(theme="dark")
        assert (settings.read().editor, settings.read().theme) == ("vi", "dark")
    assert problems == [f"{path} could not be saved: Permission denied"]
    settings.update(follows=True)
    assert json.loads(path.read_text("utf-8")) == {"version": 1, "editor": "vi", "theme": "dark", "follows": True}
    assert not list(tmp_path.glob("*damaged*"))


def test_two_programs_that_write_at_once_lose_nothing(tmp_path):
    writer = """
import sys
from pathlib import Path
from insightlite.support.settings import SettingsFile
settings = SettingsFile(Path(sys.argv[1]))
print(flush=True), input()
for number in range(60):
    settings.update(**{f"{sys.argv[2]}{number}": 1})
    settings.change(lambda old: {"folders": [*old.folders, sys.argv[2]]})
"""
    command, pipes = [sys.executable, "-c", writer, tmp_path / "s.json"], {"stdin": PIPE, "stdout": PIPE}
    with Popen([*command, "a"], **pipes) as one, Popen([*command, "b"], **pipes) as other:
        for each in (one, other):
            each.stdout.readline()
        for each in (one, other):
            each.stdin.write(b"\n")
            each.stdin.flush()
    stored = json.loads((tmp_path / "s.json").read_text("utf-8"))
    assert (len(stored), sorted(stored["folders"])) == (2 + 120, ["a"] * 60 + ["b"] * 60)
