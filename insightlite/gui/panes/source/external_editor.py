"""Opening a line in the user's own editor. No shell is involved, so a path is never a command."""

import errno
import os
import shlex
import subprocess
from pathlib import Path

from insightlite.support.errors import InputError, cause_of
from insightlite.support.i18n import _
from insightlite.support.system import find_program

# A file's default program is not among them: for a .py file that may be the interpreter.
_KNOWN = (
    "code --goto {file}:{line}",
    "subl {file}:{line}",
    "clion --line {line} {file}",
    "kate --line {line} {file}",
    "gedit +{line} {file}",
    "gvim +{line} {file}",
)
_BATCH_SPECIALS = set('&|<>^%!"')


def usual_editor() -> str:
    return next((command for command in _KNOWN if find_program(command.split()[0])), "")


def open_in_editor(command: str, file: Path, line: int) -> None:
    try:
        program, *words = (word.strip('"') for word in shlex.split(command, posix=os.name != "nt"))
    except ValueError:
        raise InputError(_("the editor command {command!r} is not valid").format(command=command)) from None
    if not (found := find_program(program)):
        raise _not_started(program, OSError(errno.ENOENT, ""))
    program = found
    if program.lower().endswith((".cmd", ".bat")) and _BATCH_SPECIALS & set(str(file)):  # Windows runs those in a shell
        raise InputError(_("{file}: its name is not safe to give to {program}").format(file=file, program=program))
    words = words if any("{file}" in word for word in words) else [*words, "{file}"]
    arguments = [word.replace("{line}", str(line)).replace("{file}", str(file.absolute())) for word in words]
    try:
        quiet = subprocess.DEVNULL
        subprocess.Popen([program, *arguments], stdin=quiet, stdout=quiet, stderr=quiet, start_new_session=True)
    except OSError as error:
        raise _not_started(program, error) from error


def _not_started(program: str, error: OSError) -> InputError:
    text = _("{program}: {cause}. Change it in Settings > Editor.")
    return InputError(text.format(program=program, cause=cause_of(error)))
