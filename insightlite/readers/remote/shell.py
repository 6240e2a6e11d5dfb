"""A POSIX shell on a server. It stays open between questions, so that watching a folder is one login.

Scripts go to its standard input, so the user's login shell, which may be any, sees only the word `sh`.
Each answer is one gzip stream, whose own end and checksum tell a whole answer from a cut one.
"""

import atexit
import contextlib
import os
import queue
import secrets
import subprocess
import threading
import time
import zlib
from collections.abc import Callable, Iterator
from typing import IO

from insightlite.support.errors import LOGIN_REFUSED, UNREACHABLE, InputError
from insightlite.support.i18n import _
from insightlite.support.system import find_program

# BatchMode makes ssh fail where it would ask. Whatever decides which host keys are trusted is left to the user.
_OPTIONS = (
    *("BatchMode=yes", "ConnectTimeout=15", "ServerAliveInterval=5", "ServerAliveCountMax=4"),
    *("ClearAllForwardings=yes", "RemoteCommand=none"),
)
_SILENT_FOR_S = 60.0
_LOOK_UP_EVERY_S = 0.05
_PIECE_BYTES = 2**18
_PIECES_AHEAD = 32
_GZIP = 16 + zlib.MAX_WBITS

_idle: dict[str, list["Shell"]] = {}
_idle_lock = threading.Lock()


class Shell:
    def __init__(self, host: str) -> None:
        self._host = host
        destination = host.replace("[", "").replace("]", "")
        try:
            if not (program := find_program("ssh")):
                raise FileNotFoundError
            self._process = subprocess.Popen(
                [program, "-T", *(f"-o{option}" for option in _OPTIONS), "--", destination, "sh"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                bufsize=0,
                # A jump host does not inherit BatchMode. With no terminal and no helper, it cannot ask either.
                env={**os.environ, "SSH_ASKPASS_REQUIRE": "never"},
                start_new_session=True,
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
        except OSError as error:
            raise InputError(_("`ssh` could not be started. Install the OpenSSH client"), UNREACHABLE) from error
        self._pieces = queue.Queue[bytes](_PIECES_AHEAD)
        self._unread = self._remarks = b""
        self._is_closed = self._has_answered = False
        self._listener = threading.Thread(target=self._listen, args=(self._process.stderr,), daemon=True)
        self._listener.start()
        threading.Thread(target=self._pump, args=(self._process.stdout,), daemon=True).start()

    @property
    def is_open(self) -> bool:
        return self._process.poll() is None

    def greet(self, checkpoint: Callable[[], None]) -> None:
        """Passes over whatever the user's start-up files print."""
        word = secrets.token_hex(8)
        self.send(f"command -v gzip >/dev/null && printf {word}y || printf {word}n")
        while not (rest := self._unread.partition(word.encode())[2]):
            self._unread = self._unread[-len(word) :] + self._next_piece(checkpoint)
        self._unread, self._has_answered = rest[1:], True
        if not rest.startswith(b"y"):
            raise InputError(_("the server has no gzip"), UNREACHABLE)

    def send(self, script: str) -> None:
        """In braces, the shell reads all of it before it answers, so neither side waits for the other."""
        assert self._process.stdin
        unsent = memoryview(f"{{\n{script}\n}} </dev/null 2>/dev/null\n".encode(errors="surrogateescape"))
        with contextlib.suppress(OSError):  # reading the answer then says why
            while unsent:
                unsent = unsent[self._process.stdin.write(unsent) :]

    def answer(self, checkpoint: Callable[[], None]) -> Iterator[bytes]:
        """The next gzip stream, unpacked."""
        stream = zlib.decompressobj(_GZIP)
        while not stream.eof:
            checkpoint()
            try:
                piece = stream.decompress(self._unread or self._next_piece(checkpoint), _PIECE_BYTES * 4)
            except zlib.error as error:
                raise InputError(_("the server's answer is garbled"), UNREACHABLE) from error
            self._unread = stream.unused_data if stream.eof else stream.unconsumed_tail
            yield piece

    def close(self, waits: bool = False) -> None:
        assert self._process.stdin
        self._is_closed = True
        with contextlib.suppress(OSError, subprocess.TimeoutExpired):
            self._process.stdin.close()
            self._process.wait(1 if waits else 0)
        self._process.kill()
        self._process.wait()

    def _next_piece(self, checkpoint: Callable[[], None]) -> bytes:
        deadline = time.monotonic() + _SILENT_FOR_S
        while time.monotonic() < deadline:
            checkpoint()
            with contextlib.suppress(queue.Empty):
                if piece := self._pieces.get(timeout=_LOOK_UP_EVERY_S):
                    return piece
                raise self._why_it_ended()
        raise InputError(_("the server does not answer"), UNREACHABLE)

    def _why_it_ended(self) -> InputError:
        self._listener.join(1)
        remarks = self._remarks.decode(errors="replace").strip()
        last = remarks.rpartition("\n")[2].strip().rstrip(".")
        if self._has_answered:
            return InputError(_("the connection was lost"), UNREACHABLE)
        if "Host key verification failed" in remarks:
            text = _("its host key is not known, or has changed. Run `ssh {host}` in a terminal, and check the key")
            return InputError(text.format(host=self._host), LOGIN_REFUSED)
        if "Permission denied" in remarks or "authentication failures" in remarks:
            text = _(
                "the server refused the login. No password or passphrase can be typed here: "
                "set up a key with `ssh-copy-id {host}`, and unlock it with `ssh-add`"
            )
            return InputError(text.format(host=self._host), LOGIN_REFUSED)
        if "timed out" in last:
            return InputError(_("the server does not answer"), UNREACHABLE)
        return InputError(_("no shell could be started there ({cause})").format(cause=last or "ssh"), UNREACHABLE)

    def _pump(self, output: IO[bytes]) -> None:
        """A thread reads, because a pipe cannot be read with a time limit on Windows."""
        with output:
            piece = b"?"
            while piece and not self._is_closed:
                piece = output.read(_PIECE_BYTES)
                while not self._is_closed:
                    with contextlib.suppress(queue.Full):
                        self._pieces.put(piece, timeout=1)
                        break

    def _listen(self, remarks: IO[bytes]) -> None:
        with remarks:
            while piece := remarks.read(4096):
                self._remarks = (self._remarks + piece)[-4096:]


@contextlib.contextmanager
def shell_on(host: str, checkpoint: Callable[[], None]) -> Iterator[Shell]:
    """One that was interrupted may still be answering, so it is not used again."""
    with _idle_lock:
        waiting = _idle.setdefault(host, [])
        waiting[:] = [each for each in waiting if each.is_open]
        known = waiting.pop() if waiting else None
    shell = known or Shell(host)
    try:
        if not known:
            shell.greet(checkpoint)
        yield shell
    except BaseException:
        shell.close()
        raise
    with _idle_lock:
        _idle.setdefault(host, []).append(shell)


@atexit.register
def close_all() -> None:
    with _idle_lock:
        while _idle:
            for shell in _idle.popitem()[1]:
                shell.close(waits=True)
