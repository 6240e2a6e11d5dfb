import json
import os
import tempfile
from pathlib import Path
from typing import NamedTuple

import pytest

from insightlite.cli import main
from insightlite.readers.samples import unpack_samples
from insightlite.support.i18n import use_language

os.environ["QT_QPA_PLATFORM"] = "offscreen"

SHARED = Path(__file__).parents[2] / "shared"


@pytest.fixture(autouse=True)
def own_folders(tmp_path_factory, monkeypatch):
    """No test reads or writes the user's cache and settings."""
    home = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("INSIGHTLITE_CACHE_DIR", str(home / "cache"))
    monkeypatch.setenv("INSIGHTLITE_CONFIG_DIR", str(home / "config"))
    for variable in ("XDG_DATA_HOME", "XDG_CONFIG_HOME"):
        monkeypatch.setenv(variable, str(home / variable))
    monkeypatch.setenv("LANGUAGE", "en")
    use_language("en")
    monkeypatch.setattr("insightlite.cli.terminal._QUIET_FOR_S", 3600)  # or a busy machine adds progress to stderr
    (home / "tmp").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(home / "tmp"))
    return home


@pytest.fixture(scope="session")
def samples(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("INSIGHTLITE_CACHE_DIR", str(tmp_path_factory.mktemp("bundled")))
        return unpack_samples()


@pytest.fixture(scope="session")
def shared():
    if not (SHARED / "profiles").is_dir():
        pytest.skip("other people's profiles are not part of the project; ../shared/profiles is absent")
    return SHARED / "profiles"


@pytest.fixture(scope="session")
def qapp():
    from PySide6.QtCore import QCoreApplication, Qt

    from insightlite.gui.application import application

    QCoreApplication.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
    return application()


@pytest.fixture
def as_on_windows(monkeypatch):
    """Takes the program's branches for Windows on any system. Under Wine, the system's side is real too."""
    monkeypatch.setattr("insightlite.support.system.IS_WINDOWS", True)
    monkeypatch.setattr("insightlite.support.system.IGNORES_CASE", True)


class Outcome(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.status == 0, self.err
        return json.loads(self.out)


@pytest.fixture
def run(capsys):
    """Runs the command line in this process."""

    def run(*arguments):
        try:
            status = main([str(argument) for argument in arguments])
        except SystemExit as stop:
            status = stop.code
        return Outcome(status, *capsys.readouterr())

    return run


@pytest.fixture
def server(tmp_path_factory, monkeypatch):
    """`lab:PATH` is this machine's PATH, through a real sshd."""
    from insightlite.readers.remote.shell import close_all
    from tests.helpers.ssh_server import WHY_NOT, SshServer

    if WHY_NOT:
        pytest.skip(WHY_NOT)
    server = SshServer(tmp_path_factory.mktemp("sshd"))
    monkeypatch.setenv("PATH", str(server.bin), prepend=os.pathsep)
    yield server
    close_all()
    server.stop()
