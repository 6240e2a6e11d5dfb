"""What a user stored with a release opens whole. The files are as that release wrote them, for `add-printf`."""

import json
import shutil
from pathlib import Path

import pytest

from insightlite.history.store import HistoryStore
from insightlite.support.folders import config_dir
from insightlite.support.settings import SettingsFile
from tests.helpers.rounds import model, write_round

RELEASES = sorted((Path(__file__).parents[1] / "interface" / "stored").iterdir())


@pytest.fixture(params=RELEASES, ids=lambda path: path.name)
def stored(request):
    shutil.copytree(request.param, config_dir())
    return json.loads((request.param / "settings.json").read_text("utf-8"))


def test_the_window_comes_back_as_it_was_left(stored, start, samples):
    user = start().open(samples / "add-printf")
    services, viewpoint = user.window.services, user.state.viewpoint
    assert (services.theme_choice, services.prefers_cycles) == ("dark", True)
    assert not user.state.analysis.ownership.is_user("/home/dev/samples/add/my_templates/tile.h")
    assert [marker.name for marker in viewpoint.markers] == ["steady part"]
    assert viewpoint.options.pinned == ("core0.veccore0/SCALAR",)
    assert user.state.profile.timeline.file_time_us(viewpoint.from_ps) == pytest.approx(13.893204)


def test_its_dock_layout_is_restored(stored, start, samples, monkeypatch):
    from insightlite.gui.shell.workspace import Workspace

    restored, restore = [], Workspace.restoreState
    monkeypatch.setattr(
        Workspace, "restoreState", lambda *arguments: restored.append(restore(*arguments)) or restored[-1]
    )
    start().open(samples / "add-printf")
    assert restored[-1] is True  # the call before it is for the start page, which stored no layout


def test_saving_a_setting_keeps_all_the_others(stored):
    SettingsFile.of_user().update(shows_path=False)
    assert json.loads((config_dir() / "settings.json").read_text("utf-8")).items() >= stored.items()


@pytest.mark.parametrize("stored", [path for path in RELEASES if (path / "history.sqlite3").exists()], indirect=True)
def test_the_runs_of_its_history_still_serve_as_baselines(stored, run, samples, tmp_path):
    """The first was kept with a copy of its files, the others as figures alone."""
    latest = write_round(tmp_path, 3, 0)
    assert run("compare", "@first try", latest, "--json").json["speedup"] == 4
    assert run("compare", "@wider", latest, "--json").json["speedup"] == 2
    assert "Fixed: Debug print" in run("compare", "@prints", samples / "add-clean").out
    assert run("compare", "@model", model(tmp_path, 5), "--kernel", "softmax", "--json").json["speedup"] == 2
    (first,) = HistoryStore.of_user().named("first try")
    assert (first.note, first.facts.duration_us, first.facts.work.kernel) == ("tile 64", 0.8, "add")
