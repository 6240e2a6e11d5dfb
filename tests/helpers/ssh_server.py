"""A real sshd on loopback, with throw-away keys, and an `ssh` on the PATH that knows it by a name of its own."""

import getpass
import os
import re
import shlex
import shutil
import socket
import subprocess
import time
from pathlib import Path

import psutil

SSHD = shutil.which("sshd", path=os.pathsep.join([os.environ.get("PATH", ""), "/usr/sbin"]))
WHY_NOT = None if SSHD and shutil.which("ssh") and os.name == "posix" else "OpenSSH's server is not installed"


class SshServer:
    """The host `lab` logs in. `stranger` has a host key that is not known, and `guest` a key that is refused."""

    def __init__(self, folder: Path):
        self.folder = folder
        for key in ("host", "user", "guest"):
            subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", folder / key], check=True)
        with socket.socket() as free:
            free.bind(("127.0.0.1", 0))
            self.port = free.getsockname()[1]
        (folder / "sshd_config").write_text(
            f"ListenAddress 127.0.0.1:{self.port}\nHostKey {folder}/host\nAuthorizedKeysFile {folder}/user.pub\n"
            "PidFile none\nStrictModes no\nUsePAM no\nPasswordAuthentication yes\nPermitRootLogin yes\n"
            f"SetEnv HOME={folder}\n"  # logins are killed at any moment, so they must not run the user's start-up files
        )
        (folder / "known_hosts").write_text(f"lab {(folder / 'host.pub').read_text('utf-8')}")
        (folder / "config").write_text(
            f"Host guest\n IdentityFile {folder}/guest\nHost stranger\n HostKeyAlias stranger\n"
            f"Host lab stranger\n IdentityFile {folder}/user\n"
            f"Host *\n HostName 127.0.0.1\n Port {self.port}\n User {getpass.getuser()}\n HostKeyAlias lab\n"
            f" IdentitiesOnly yes\n IdentityAgent none\n UserKnownHostsFile {folder}/known_hosts\n"
        )
        self.bin = folder / "bin"
        self.bin.mkdir()
        self._write_client()
        if os.geteuid() == 0:
            Path("/run/sshd").mkdir(exist_ok=True)  # sshd refuses to start as root without it
        self._process = subprocess.Popen([SSHD, "-D", "-f", folder / "sshd_config", "-E", folder / "sshd.log"])
        self._wait_until_listening()

    def _write_client(self, options=""):
        command = f"{shutil.which('ssh', path=os.defpath)} -F {shlex.quote(str(self.folder / 'config'))} {options}"
        (self.bin / "ssh").write_text(f'#!/bin/sh\nexec {command} "$@"\n')
        (self.bin / "ssh").chmod(0o755)

    def _wait_until_listening(self):
        for _try in range(200):
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", self.port)) == 0:
                    return
            time.sleep(0.025)
        raise RuntimeError((self.folder / "sshd.log").read_text("utf-8"))

    def count_bytes(self):
        """From now on each client that ends says what it moved."""
        (self.folder / "ssh.log").write_text("")
        self._write_client(f"-o LogLevel=VERBOSE -E {shlex.quote(str(self.folder / 'ssh.log'))}")

    def bytes_moved(self):
        totals = re.findall(r"Transferred: sent (\d+), received (\d+)", (self.folder / "ssh.log").read_text("utf-8"))
        return sum(int(sent) + int(received) for sent, received in totals)

    def drop_connections(self):
        for child in psutil.Process(self._process.pid).children(recursive=True):
            try:
                child.kill()
            except psutil.NoSuchProcess:
                continue

    def stop(self):
        self.drop_connections()
        self._process.terminate()
        self._process.wait()
