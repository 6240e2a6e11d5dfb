"""Saying why a file that no reader knows cannot be opened."""

import json
import re
from pathlib import Path

from insightlite.readers.input.byte_range import ByteRange
from insightlite.readers.input.container import is_container
from insightlite.readers.input.heads import GZIP_MARK, head_of
from insightlite.support.i18n import _


def what_is_read() -> str:
    return _(
        "insightlite reads msprof op and msprof op simulator runs, op_summary and kernel_details tables, cannsim "
        "reports, PyPTO swimlanes, Axera ax_run_model logs, Enflame topsprof and tcu output, and Chrome traces"
    )


def last_row_lost(path: Path) -> str:
    return _("{file} is cut short. Its last row, and any after it, are missing.").format(file=path.name)


def packed_twice() -> str:
    return _("it is packed twice. Unpack it once with gunzip")


def why_unreadable(path: Path) -> str:
    head = head_of(path)
    text = head.data.lstrip()
    if not text:
        return _("the file is empty")
    if is_container(head.data):
        return _("the container holds neither a trace nor counters")
    if text.startswith(b"version https://git-lfs"):
        return _("this is a Git LFS pointer, not the file itself. Run `git lfs pull`")
    if re.match(rb"(?i)<(!doctype html|html|head|\?xml)", text):
        return _("this is a web page, not a profile. The download may have failed")
    if text.startswith(GZIP_MARK):
        return _("the gzip file is damaged") if ByteRange.of_file(path).read(0, 64) == text[:64] else packed_twice()
    if text.startswith((b"Rar!", b"7z\xbc\xaf", b"\x28\xb5\x2f\xfd")):
        return _("this kind of archive is not read. Unpack it, or pack the run as .zip or .tar.gz")
    if not (head.is_json or text.startswith(b"{")):
        return _("not a profile. {formats}").format(formats=what_is_read())
    try:
        json.loads(text.decode(errors="replace"))
    except json.JSONDecodeError as error:
        if head.is_whole:
            return _("not valid JSON at line {line}, column {column}").format(line=error.lineno, column=error.colno)
    except RecursionError:
        return _("the JSON is nested too deeply")
    except ValueError:
        pass
    return _("this JSON is not a trace. {formats}").format(formats=what_is_read())
