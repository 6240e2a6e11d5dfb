import importlib.util
import subprocess
from pathlib import Path

import pytest


@pytest.fixture
def bootstrap(monkeypatch):
    spec = importlib.util.spec_from_file_location("bootstrap", Path(__file__).parents[2] / "packaging" / "bootstrap.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    monkeypatch.setattr(module.shutil, "which", lambda program: program == "apt-get")
    return module


def test_without_permission_the_exact_command_is_printed(bootstrap, monkeypatch):
    monkeypatch.setattr(bootstrap, "root_prefix", lambda: None)
    with pytest.raises(SystemExit, match=r"sudo apt-get update && sudo apt-get install -y libegl1\n"):
        bootstrap.install_system_packages([bootstrap.QT_NEEDS["libEGL.so.1"]])


def test_with_permission_only_what_is_missing_is_installed(bootstrap, monkeypatch):
    commands = []
    monkeypatch.setattr(bootstrap, "root_prefix", list)
    monkeypatch.setattr(bootstrap, "can_load", lambda library: library != "libGL.so.1")
    monkeypatch.setattr(subprocess, "run", lambda c, **_: commands.append(c) or subprocess.CompletedProcess(c, 0))
    bootstrap.install_system_packages(bootstrap.missing_needs(bootstrap.QT_NEEDS))
    assert commands[-1][:4] == ["apt-get", "install", "-y", "libgl1"]
    assert "libegl1" not in commands[-1]
