import signal
import stat
import subprocess
import sys
from pathlib import Path

import pytest

from insightlite.support.errors import InputError
from insightlite.support.files import save
from tests.helpers.profiles import write
from tests.helpers.systems import only_posix

ENDLESS_EXPORT = """
import sys, time
import insightlite.cli, insightlite.cli.setup_commands
from pathlib import Path
from insightlite.support import disk_cache, files

def content():
    yield b"x" * 2**21
    print(disk_cache.spare_folder(), flush=True)
    time.sleep(60)

insightlite.cli.setup_commands.samples = lambda arguments: files.save(Path(sys.argv[1]), content())
insightlite.cli.main(["samples"])
"""


@only_posix("it has no modes")
@pytest.mark.parametrize("mode", [0o600, 0o664, 0o755])
def test_a_file_keeps_its_permissions(tmp_path, mode):
    (path := write(tmp_path / "out.csv", "old")).chmod(mode)
    save(path, b"new")
    assert (path.read_text("utf-8"), stat.S_IMODE(path.stat().st_mode)) == ("new", mode)


def test_a_read_only_file_is_left_alone(tmp_path):
    (path := write(tmp_path / "out.csv", "old")).chmod(0o444)
    with pytest.raises(InputError, match=r"out\.csv: Permission denied"):
        save(path, b"new")
    assert [(file.name, file.read_text("utf-8")) for file in tmp_path.iterdir()] == [("out.csv", "old")]


def test_a_file_that_another_program_has_open_is_saved(tmp_path):
    with (path := write(tmp_path / "out.csv", "old and long")).open():
        save(path, b"new")
    assert [(file.name, file.read_text("utf-8")) for file in tmp_path.iterdir()] == [("out.csv", "new")]


@pytest.mark.parametrize("how", ["terminate", "kill"])
def test_an_export_that_is_ended_leaves_the_old_file_and_nothing_else(tmp_path, how):
    path = write(tmp_path / "out.csv", "old")
    with subprocess.Popen([sys.executable, "-c", ENDLESS_EXPORT, path], stdout=subprocess.PIPE, text=True) as export:
        spare = Path(export.stdout.readline().strip())
        getattr(export, how)()
    assert [(file.name, file.read_text("utf-8")) for file in tmp_path.iterdir()] == [("out.csv", "old")]
    if how == "terminate" and sys.platform != "win32":  # there it is the same as a kill
        assert export.returncode == 128 + signal.SIGTERM and not spare.exists()
    else:
        spare.rmdir()
