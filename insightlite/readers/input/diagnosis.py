"""Saying why a file that no reader knows cannot be opened."""

import json

from insightlite.readers.input.byte_range import ByteRange
from insightlite.readers.input.container import is_container
from insightlite.support.i18n import _

_HEAD_BYTES = 2**20


def why_unreadable(file: ByteRange) -> str:
    head = file.read(0, _HEAD_BYTES)
    text = head.removeprefix(b"\xef\xbb\xbf").lstrip()
    if not head:
        return _("the file is empty")
    if is_container(head):
        return _("the container holds neither a trace nor counters")
    if text.startswith(b"version https://git-lfs"):
        return _("this is a Git LFS pointer, not the file itself. Run `git lfs pull`")
    if text.startswith((b"PK\x03\x04", b"\x1f\x8b")):
        return _("this is an archive. Unpack it first")
    if text.startswith((b"{", b"[")):
        if len(head) == file.size:
            try:
                json.loads(text.decode(errors="replace"))
            except json.JSONDecodeError as error:
                return _("not valid JSON at line {line}, column {column}").format(line=error.lineno, column=error.colno)
            except (RecursionError, ValueError):
                pass
        return _("this JSON is not a trace of `msprof op simulator`")
    return _("not a profile. Expected visualize_data.bin, trace.json or a CSV from msprof, or kernel_details.csv")
