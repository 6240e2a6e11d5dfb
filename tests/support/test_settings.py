import json

from insightlite.support.settings import Settings, SettingsFile
from tests.helpers.profiles import write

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
    assert json.loads(path.read_text()) == {"version": 1, "later": 1, "theme": "dark", "folders": ["/b"]}


def test_a_damaged_file_is_set_aside(tmp_path):
    settings = SettingsFile(write(tmp_path / "settings.json", '{"theme": '))
    assert settings.read() == Settings()
    settings.update(theme="dark")
    assert [path.read_text() for path in tmp_path.glob("settings.damaged-*")] == ['{"theme": ']


def test_settings_that_cannot_be_saved_last_while_the_program_runs(tmp_path):
    settings = SettingsFile(write(tmp_path / "a file", "") / "settings.json")
    settings.update(theme="dark")
    assert settings.read().theme == "dark"
