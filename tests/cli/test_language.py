import os
import subprocess
import sys

import pytest

from insightlite.support.settings import SettingsFile
from tests.helpers.boards import counter_blocks, write_board
from tests.helpers.english import english_in

ZH = ("--language", "zh_CN")


PROSE = {"changes", "verdict", "title", "evidence", "fix", "warnings", "doubts"}


def without_prose(value):
    if isinstance(value, dict):
        return {key: None if key in PROSE else without_prose(inner) for key, inner in value.items()}
    return list(map(without_prose, value)) if isinstance(value, list) else value


@pytest.mark.parametrize(
    "command",
    [
        "summary add-printf",
        "diagnose add-printf",
        "diagnose matmul-scalar",
        "diagnose add-board",
        "details add-board",
        "compare add-printf add-clean",
        "compare add-board add-board",
        "compare add-printf add-board",
        "runs .",
    ],
)
def test_text_is_chinese_and_json_changes_only_in_its_prose(run, samples, monkeypatch, command):
    monkeypatch.chdir(samples)
    english, chinese = run(*command.split()), run(*command.split(), *ZH)
    assert english.out != chinese.out and english_in((chinese.out + chinese.err).split("\n")) == []
    documents = [without_prose(run(*command.split(), "--json", *language).json) for language in (ZH, ())]
    assert documents[0] == documents[1] and "。 " not in chinese.out


@pytest.mark.parametrize("table", ["events", "pipes", "lines"])
def test_exports_do_not_depend_on_the_language(run, samples, table):
    command = ("export", samples / "add-printf", "--table", table, "--format", "csv", "-o", "-")
    assert run(*command, *ZH).out == run(*command).out != ""


def test_errors_help_and_reports_are_chinese(run, samples, tmp_path):
    assert run(*ZH, "summary", tmp_path).err == f"insightlite: {tmp_path}: 文件夹是空的\n"
    assert "没有这个文件" in run("export", samples / "add-printf", "-o", tmp_path / "absent/a.csv", *ZH).err
    assert "缺少以下参数" in run("summary", *ZH).err
    assert "显示此帮助并退出" in (shown := run("--help", *ZH).out) and "用法：" in shown
    run("report", samples / "add-printf", "-o", tmp_path / "r.html", *ZH)
    page = (tmp_path / "r.html").read_text("utf-8")
    assert 'lang="zh-CN"' in page and "调试打印没有关闭" in page


def test_the_stored_choice_comes_before_the_system(run, samples):
    SettingsFile.of_user().update(language="zh_CN")
    assert "瓶颈" in run("diagnose", samples / "add-printf").out
    assert "bounds" in run("diagnose", samples / "add-printf", "--language", "en").out


@pytest.mark.parametrize("encoding", ["gbk", "cp1252", "ascii"])
def test_any_console_encoding_prints(samples, encoding):
    command = [sys.executable, "-m", "insightlite", "diagnose", samples / "add-printf", *ZH]
    done = subprocess.run(command, capture_output=True, env={**os.environ, "PYTHONIOENCODING": encoding})
    assert done.returncode == 0 and ("瓶颈" in done.stdout.decode(encoding)) == (encoding == "gbk")


@pytest.mark.parametrize("encoding", ["gbk", "ascii"])
def test_signs_and_units_survive_a_console_that_lacks_them(samples, encoding):
    command = [sys.executable, "-m", "insightlite", "compare", samples / "add-printf", samples / "add-clean"]
    said = subprocess.check_output(command, env={**os.environ, "PYTHONIOENCODING": encoding}).decode(encoding)
    assert "-33.50 us" in said and "?" not in said


@pytest.mark.parametrize("name", ["zh", "zh-CN", "zh_CN.UTF-8"])
def test_other_names_of_chinese(run, samples, name):
    assert "瓶颈" in run("diagnose", samples / "add-printf", "--language", name).out


def test_our_own_titles_of_counters_are_chinese_in_text_only(run, tmp_path):
    share = {"block_id": 0, "block_type": "vector0", "name": "Vector All Active", "unit": 3, "value": 40}
    board = write_board(tmp_path, {**counter_blocks(), 6: {"subblock_detail": [share]}})
    assert "计算占比" in run("details", board, "--tables", *ZH).out
    assert "Compute shares, vector0" in run("details", board, "--json", *ZH).out


def test_a_misspelt_command_is_not_taken_for_a_path(run):
    assert "Did you mean summary?" in run("sumary", "here").err
