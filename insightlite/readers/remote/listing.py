"""What a folder on a server holds."""

import posixpath
import re
import shlex
from collections.abc import Callable
from itertools import islice
from pathlib import Path

import xxhash

from insightlite.model.run import FileState, Mirror
from insightlite.readers.files.folder import NEEDED_RAW_DATA, NOT_SEARCHED, RAW_DATA
from insightlite.readers.files.local_names import is_fit
from insightlite.readers.remote.shell import shell_on
from insightlite.support import disk_cache
from insightlite.support.addresses import Address, absolute, address_of
from insightlite.support.errors import MISSING, UNREACHABLE, InputError, never_cancel
from insightlite.support.folders import cache_dir
from insightlite.support.i18n import _

_MAX_ENTRIES, _MAX_BYTES = 200_000, 100 * 10**6
_DEPTH_IN_A_FOLDER, _DEPTH_BESIDE_A_FILE = 12, 2
_ENTRY = re.compile(r"([df])/(\d{1,15})/(\d{1,10})/[^/.]*(?:\.(\d{1,6}))?[^/]*/\.(?:/(.+))?")

# A core's folder and a raw dump are parts of the run around them. GNU and BusyBox have one `stat`, and BSD another.
_SCRIPT = """(
if [ -d "$path" ]; then depth={in_a_folder} folder=$path name=
elif [ -f "$path" ]; then depth={beside_a_file} folder=${{path%/*}}/ name=/${{path##*/}}
else printf missing; exit; fi
cd "$folder" && [ -r . ] || {{ printf denied; exit; }}
printf '%s\\0' "$PWD$name"
case ${{PWD##*/}} in core[0-9]*|dump|tmp_dump) cd ..;; esac
printf '%s\\0%s\\0' "$PWD" $depth
if stat -c %s . >/dev/null; then option=-c format=%s/%Y/%y/%n; else option=-f format=%z/%m/%Fm/%N; fi
find -L . -maxdepth $depth \\( {passed_over} \\) -prune \\
  -o -type d -exec stat -L $option d/$format {{}} + -o -type f -exec stat -L $option f/$format {{}} + | head -n {most}
) | gzip -1"""


def _from_home(path: str) -> str:
    return path if path.startswith("/") else "./" + re.sub(r"\A~(/|\Z)", "", path)


def quoted(path: str) -> str:
    """As one word of a script. The shell starts in the user's home, and no path may pass for an option."""
    return shlex.quote(_from_home(path))


def list_server(address: Address, checkpoint: Callable[[], None]) -> Mirror:
    """Fetches nothing yet. Raises InputError, which names the address."""
    try:
        return _mirror_of(address.host, _ask(address, checkpoint))
    except InputError as error:
        raise InputError(f"{address}: {error}", error.code) from error


def full_name(path: Path, checkpoint: Callable[[], None] = never_cancel) -> Path:
    """As the history has it, even if it has been deleted. Only the server knows where the user's home is."""
    if (address := address_of(path)) is None or address.path.startswith("/"):
        return absolute(path)
    with shell_on(address.host, checkpoint) as shell:
        shell.send('printf %s "$PWD" | gzip')
        home = b"".join(islice(shell.answer(checkpoint), 16)).decode(errors="surrogateescape")
    return Path(f"{address.host}:{posixpath.normpath(posixpath.join(home, _from_home(address.path)))}")


def _ask(address: Address, checkpoint: Callable[[], None]) -> str:
    tests = [f"-name {shlex.quote(name)}" for name in (".?*", "*\n*", *NOT_SEARCHED)]
    tests += [f"-path '*/{name}/*' ! -name {NEEDED_RAW_DATA}" for name in RAW_DATA]
    script = _SCRIPT.format(
        in_a_folder=_DEPTH_IN_A_FOLDER,
        beside_a_file=_DEPTH_BESIDE_A_FILE,
        passed_over=" -o ".join(tests),
        most=_MAX_ENTRIES,
    )
    answer = bytearray()
    with shell_on(address.host, checkpoint) as shell:
        shell.send(f"path={quoted(address.path)}\n{script}")
        for piece in shell.answer(checkpoint):
            answer += piece
            if len(answer) > _MAX_BYTES:
                raise InputError(_("the server's answer is garbled"), UNREACHABLE)
    return answer.decode(errors="surrogateescape")


def _mirror_of(host: str, answer: str) -> Mirror:
    if answer == "missing":
        raise InputError(_("no such file or folder"), MISSING)
    if answer == "denied":
        raise InputError(_("Permission denied"))
    if not (fields := re.fullmatch(r"/([^\0]*)\0/([^\0]*)\0(\d\d?)\0([^\0]*)", answer)):
        raise InputError(_("the server's answer is garbled"), UNREACHABLE)
    target, top = ([part for part in path.split("/") if part] for path in fields.group(1, 2))
    if not all(map(is_fit, (*target, *top))):
        raise InputError(_("its path cannot be a path on this machine. Rename it, or link to it"))
    lines, entries = fields[4].split("\n")[:-1], {}
    for entry in filter(None, map(_ENTRY.fullmatch, lines)):
        kind, size, seconds, fraction, name = entry.groups()
        if not name or all(map(is_fit, name.split("/"))):  # so nothing can land outside the cache
            modified_ns = int(seconds) * 10**9 + int((fraction or "").ljust(9, "0"))
            entries[name or ""] = FileState(int(size), modified_ns, kind == "d")
    if "" not in entries:
        raise InputError(_("the server could not list it. That takes `find` and `stat`"), UNREACHABLE)
    folder = cache_dir() / disk_cache.REMOTE / xxhash.xxh3_64_hexdigest(host.encode(errors="replace"))
    is_complete = len(lines) < _MAX_ENTRIES
    return Mirror(host, folder, folder.joinpath(*top), folder.joinpath(*target), entries, int(fields[3]), is_complete)
