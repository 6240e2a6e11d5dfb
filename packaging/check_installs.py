#!/usr/bin/env python3
"""Installs the program as a user would, outside the checkout, and has each copy draw the sample."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import psutil

ROOT = Path(__file__).resolve().parent.parent
SCRIPTS = "Scripts" if os.name == "nt" else "bin"
EVENTS_FOR_TWO_WORKERS = 900_000


def run(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout


def check(program: Path, parser: str = "compiled scanner") -> None:
    assert parser in run(program, "--version", "--language", "en")
    sample = Path(run(program, "samples").strip(), "add-printf")
    shown = json.loads(run(program, "screenshot", sample, "--pipe", "SCALAR", "-o", "shot.png", "--json"))
    assert shown["line"] == 28 and Path("shot.png").read_bytes().startswith(b"\x89PNG"), shown
    run(program, "report", sample, "-o", "report.html", "--language", "zh_CN")
    assert "关键路径" in Path("report.html").read_text("utf-8")
    print(f"{program} works", flush=True)


def check_workers(program: Path) -> None:
    """A worker that cannot start costs only time, so it must be seen to run."""
    events = (f'{{"ph":"X","name":"a","pid":1,"tid":1,"ts":{time},"dur":1}}' for time in range(EVENTS_FOR_TWO_WORKERS))
    Path("large.json").write_text(f"[{','.join(events)}]")
    worked = False
    command, environment = (
        [str(program), "summary", "large.json", "--json"],
        {**os.environ, "INSIGHTLITE_NO_SCANNER": "1"},
    )
    with psutil.Popen(command, stdout=subprocess.PIPE, env=environment) as process:
        while process.poll() is None:
            worked |= any(Path(os.environ["INSIGHTLITE_CACHE_DIR"]).glob("columns/*/operands-worker*"))
        assert json.loads(process.stdout.read())["instructions"] == EVENTS_FOR_TWO_WORKERS
    assert worked, "no worker process wrote anything"


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        os.chdir(folder)
        os.environ.pop("PYTHONPATH", None)
        os.environ |= {
            "INSIGHTLITE_CACHE_DIR": str(folder / "cache"),
            "INSIGHTLITE_CONFIG_DIR": str(folder / "config"),
            "PYTHONUTF8": "1",
        }
        run(sys.executable, "-m", "build", "--wheel", "--outdir", folder, ROOT)
        run(sys.executable, "-m", "venv", "clean")
        pip = (folder / "clean" / SCRIPTS / "python", "-m", "pip", "--quiet", "--disable-pip-version-check")
        run(*pip, "install", "--no-compile", next(folder.glob("*-abi3-*.whl")))
        check(folder / "clean" / SCRIPTS / "insightlite")
        run(*pip, "uninstall", "--yes", "insightlite")
        run("env", "CC=no-compiler", *pip, "install", "--no-compile", "--no-cache-dir", f"git+{ROOT.as_uri()}")
        check(folder / "clean" / SCRIPTS / "insightlite", "Python parser")
        run(sys.executable, ROOT / "packaging" / "freeze.py", "--dist", folder)
        check(folder / "insightlite" / "insightlite")
        check_workers(folder / "insightlite" / "insightlite")
        os.chdir(ROOT)


if __name__ == "__main__":
    main()
