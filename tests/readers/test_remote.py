"""Profiles on a server, through a real sshd."""

import os
import shutil
from pathlib import Path

import pytest

from insightlite.readers.context import LoadContext
from insightlite.readers.discovery.catalog import load
from insightlite.readers.discovery.search import find_runs
from insightlite.readers.remote import shell
from insightlite.support.addresses import Address, address_of
from insightlite.support.errors import Cancelled, InputError
from tests.helpers.profiles import write, write_container, write_run

RUN = "OPPROF_20260101120000_AAAA"


def kernel(instructions=20, step=10):
    return "\n".join(
        f"VECTOR {n * step} {(n + 1) * step} VADD k.cpp:{3 + n % 2} | {os.urandom(8).hex()}"
        for n in range(instructions)
    )


def mirrored(home):
    return {path.relative_to(home): path.stat().st_size for path in home.glob("cache/remote/**/*") if path.is_file()}


def without_paths(document):
    return {key: value for key, value in document.items() if key != "path"}


@pytest.mark.parametrize(
    ("text", "address"),
    [
        ("lab:prof", Address("lab", "prof")),
        ("me@10.0.0.2:/data/a:b", Address("me@10.0.0.2", "/data/a:b")),
        ("me@[fe80::1]:~/prof", Address("me@[fe80::1]", "~/prof")),
        ("lab:", Address("lab", "")),
        ("./a/b:c", None),
        ("/a:b", None),
        ("-oProxyCommand=x:prof", None),
        ("$(reboot):prof", None),
        ("C:\\prof", None),
    ],
)
def test_what_is_an_address(text, address):
    assert address_of(Path(text)) == address


def test_a_local_path_wins(tmp_path, monkeypatch, run):
    monkeypatch.chdir(tmp_path)
    write_container(tmp_path / "lab:prof", kernel())
    assert run("summary", "lab:prof", "--json").json["duration_us"] == pytest.approx(0.2)


@pytest.mark.parametrize("below", ["", RUN, f"{RUN}/simulator/visualize_data.bin", f"{RUN}/simulator/core0.veccore0"])
def test_any_path_of_a_run_gives_the_local_result(server, tmp_path, run, below):
    write_run(tmp_path / RUN, kernel(6000), sources={"k.cpp": "a\nb\nAdd();\nMul();\n"})
    for command in ("summary", "lines"):
        local, remote = (run(command, f"{host}{tmp_path / below}", "--json").json for host in ("", "lab:"))
        assert without_paths(remote) == without_paths(local)


def test_every_real_profile_gives_the_local_result(server, shared, run):
    for folder in [*(shared / "field").iterdir(), *(shared / "real").iterdir(), *(shared / "other").iterdir()]:
        local, remote = (run("summary", f"{host}{folder}") for host in ("", "lab:"))
        assert (remote.status, remote.out.replace("lab:", "")) == (local.status, local.out), folder


def test_only_one_copy_of_the_newest_trace_is_fetched_and_only_once(server, tmp_path, run, own_folders):
    for name in (RUN, "OPPROF_20260101130000_BBBB"):
        newest = write_run(tmp_path / name, kernel(9000))
        write(tmp_path / name / "dump" / "core0.dump", "raw")
    assert run("summary", f"lab:{tmp_path}").status == 0
    size = (newest / "visualize_data.bin").stat().st_size
    assert [path.parts[-3:] for path, each in mirrored(own_folders).items() if each > size / 2] == [
        ("OPPROF_20260101130000_BBBB", "simulator", "visualize_data.bin")
    ]
    assert not any("dump" in path.parts for path in mirrored(own_folders))
    shell.close_all()
    server.count_bytes()
    assert run("summary", f"lab:{tmp_path}").status == 0
    shell.close_all()
    assert 0 < server.bytes_moved() < 20_000


def test_a_changed_file_is_fetched_again_and_a_deleted_run_is_gone(server, tmp_path, run):
    write_container(tmp_path / "a", kernel(step=10))
    write_container(tmp_path / "b", kernel())
    assert len(run("runs", f"lab:{tmp_path}", "--json").json["runs"]) == 2
    write_container(tmp_path / "a", kernel(step=20))
    shutil.rmtree(tmp_path / "b")
    assert [each["path"] for each in run("runs", f"lab:{tmp_path}", "--json").json["runs"]] == [f"lab:{tmp_path}/a"]
    assert run("summary", f"lab:{tmp_path}", "--json").json["duration_us"] == pytest.approx(0.4)


@pytest.mark.parametrize("name", ["a b", "it's", "$(touch hit)", "`touch hit`;x", "-rf", "*", "性能", "two\nlines"])
def test_a_path_stays_text(server, tmp_path, run, name):
    write_container(tmp_path / name / name.replace("\n", " "), kernel())
    assert run("summary", f"lab:{tmp_path / name}", "--json").json["duration_us"] == pytest.approx(0.2)
    assert not list(tmp_path.rglob("hit"))
    assert not (Path.home() / "hit").exists()


def test_an_archive_and_tensors_on_the_server(server, tmp_path, run):
    write_container(tmp_path / "k", kernel())
    archive = shutil.make_archive(str(tmp_path / "packed"), "gztar", tmp_path / "k")
    assert run("runs", f"lab:{archive}", "--json").json["runs"][0]["path"] == f"lab:{archive}"
    assert run("summary", f"lab:{archive}").status == 0
    write(tmp_path / "want" / "y.raw", b"\1" * 600_000)
    write(tmp_path / "got" / "y.raw", b"\1" * 300_000 + b"\2" + b"\1" * 299_999)
    assert run("verify", tmp_path / "want", f"lab:{tmp_path}/want").status == 0
    assert run("verify", tmp_path / "want", f"lab:{tmp_path}/got").status == 1


@pytest.mark.parametrize(
    ("host", "cause"), [("guest", "refused the login"), ("stranger", "host key"), ("lab", "no such file or folder")]
)
def test_a_refusal_names_its_cause(server, tmp_path, run, host, cause):
    known = (server.folder / "known_hosts").read_text("utf-8")
    outcome = run("summary", f"{host}:{tmp_path}/none")
    assert outcome.status == 2
    assert f"{host}:{tmp_path}/none: " in outcome.err
    assert cause in outcome.err
    assert (server.folder / "known_hosts").read_text("utf-8") == known


def test_messages_name_the_server_and_not_the_cache(server, tmp_path, run):
    write(tmp_path / RUN / "simulator" / "visualize_data.bin", b"\0" * 99)
    outcome = run("summary", f"lab:{tmp_path}")
    assert outcome.status == 2
    assert f"lab:{tmp_path}/{RUN}" in outcome.err
    assert "cache" not in outcome.err.replace(str(tmp_path), "")


@pytest.mark.parametrize("is_cancelled", [False, True])
def test_an_interrupted_fetch_leaves_no_partial_run(server, tmp_path, is_cancelled):
    container = write_container(tmp_path, kernel(), sources={"big.h": os.urandom(20_000_000)})

    def interrupt(done, total):
        assert total == container.stat().st_size
        if is_cancelled:
            raise Cancelled
        server.drop_connections()

    found = find_runs(Path(f"lab:{tmp_path}"))
    with pytest.raises(Cancelled if is_cancelled else InputError) as error:
        load(found.newest, LoadContext(on_progress=interrupt))
    assert is_cancelled or "the connection was lost" in str(error.value)
    profile = load(found.newest)
    assert len(profile.code.sources) == 1
    assert not [warning for warning in profile.warnings if "cut" in str(warning)]


def fake_ssh(tmp_path, monkeypatch, script):
    write(tmp_path / "bin" / "ssh", f"#!/bin/sh\n{script}\n").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path / "bin"), prepend=os.pathsep)


@pytest.mark.skipif(os.name != "posix", reason="the stand-in for ssh is a shell script")
def test_names_from_the_server_cannot_leave_the_cache(tmp_path, monkeypatch, run, own_folders):
    fake_ssh(tmp_path, monkeypatch, "echo 'Welcome to the lab'; exec sh")
    escape = "/".join([".."] * 30) + f"{tmp_path}/out/trace.json"
    write(tmp_path / "bin" / "find", f"#!/bin/sh\necho 'f/2/1/1/./{escape}'\n").chmod(0o755)
    assert run("summary", f"liar:{tmp_path}").status == 2
    shell.close_all()
    assert not (tmp_path / "out").exists()
    assert not mirrored(own_folders)


@pytest.mark.skipif(os.name != "posix", reason="the stand-in for ssh is a shell script")
def test_a_silent_server_is_given_up(tmp_path, monkeypatch, run):
    fake_ssh(tmp_path, monkeypatch, "exec sleep 60")
    monkeypatch.setattr(shell, "_SILENT_FOR_S", 0.3)
    assert "does not answer" in run("summary", "mute:prof").err
