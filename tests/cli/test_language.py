import os
import subprocess
import sys

import pytest

from insightlite.support.settings import SettingsFile
from tests.helpers.english import english_in

ZH = ("--language", "zh_CN")


def keys_of(value):
    if isinstance(value, dict):
        return {key: keys_of(inner) for key, inner in value.items()}
    return list(map(keys_of, value)) if isinstance(value, list) else None


@pytest.mark.parametrize(
    "command",
    [
        "summary add-printf",
        "diagnose add-printf",
        "diagnose matmul-scalar",
        "diagnose add-board",
        "details add-board",
        "compare add-printf add-clean",
        "runs .",
    ],
)
def test_text_is_chinese_and_json_keys_stay(run, samples, monkeypatch, command):
    monkeypatch.chdir(samples)
    english, chinese = run(*command.split()), run(*command.split(), *ZH)
    assert english.out != chinese.out and english_in((chinese.out + chinese.err).split("\n")) == []
    assert keys_of(run(*command.split(), "--json", *ZH).json) == keys_of(run(*command.split(), "--json").json)


@pytest.mark.parametrize("table", ["events", "pipes", "lines"])
def test_exports_do_not_depend_on_the_language(run, samples, table):
    command = ("export", samples / "add-printf", "--table", table, "--format", "csv", "-o", "-")
    assert run(*command, *ZH).out == run(*command).out != ""


def test_errors_help_and_reports_are_chinese(run, samples, tmp_path):
    assert run(*ZH, "summary", tmp_path).err == f"insightlite: {tmp_path}: 文件夹是空的\n"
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
