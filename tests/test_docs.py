"""The manual's examples run as they are written, with samples in place of the capitals."""

import re
import shlex
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(language):
    return [block for page in PAGES for block in re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"), re.S)]


# Those with no command open a window.
COMMANDS = [
    line
    for block in blocks("sh")
    for line in block.splitlines()
    if re.match(r"insightlite (?!desktop)[a-z]+\b(?!@)", line)
]


@pytest.fixture
def paths(samples, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {"PROFILE": "add-printf", "BEFORE": "add-printf", "AFTER": "add-clean"}
    return {word: samples / names.get(word, word) for word in (*names, "add-board", "add-printf", "add-clean")}


@pytest.mark.parametrize("line", COMMANDS)
def test_a_command(line, run, paths, qapp):
    words = shlex.split(line, comments=True)[1:]
    if words[0] == "details":
        paths["PROFILE"] = paths["add-board"]
    outcome = run(*(paths.get(word, word) for word in words))
    assert outcome.status == 0 and outcome.out, outcome.err


@pytest.mark.parametrize("code", blocks("python"), ids=lambda code: code.split("\n")[0])
def test_a_script(code, paths, capsys):
    for name, path in paths.items():
        code = code.replace(f'"{name}"', repr(str(path)))
    exec(code, {})
    assert "printf" in capsys.readouterr().out


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        assert (target := page.parent / (file or page.name)).is_file()
        if anchor:
            assert f"#-{anchor}\n" in target.read_text("utf-8").lower().replace(" ", "-")
