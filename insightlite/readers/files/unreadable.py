"""Saying why a file that no reader knows cannot be opened."""

import json
import re
from pathlib import Path

from insightlite.model.warnings import ProfileWarning, WarningCode
from insightlite.readers.files.byte_range import ByteRange
from insightlite.readers.files.file_preview import GZIP_MARK, preview_of
from insightlite.support.i18n import _


def what_is_read() -> str:
    return _(
        "insightlite reads msprof op and msprof op simulator runs, op_summary and kernel_details tables, cannsim "
        "reports, PyPTO swimlanes, Axera ax_run_model logs, Enflame topsprof and tcu output, and Chrome traces"
    )


def last_row_lost(path: Path, code: WarningCode = WarningCode.CUT_SHORT) -> ProfileWarning:
    return code.says(_("{file} is cut short. Its last row, and any after it, are missing."), file=path.name)


def packed_twice() -> str:
    return _("it is packed twice. Unpack it once with gunzip")


def why_unreadable(path: Path) -> str:
    preview = preview_of(path)
    text = preview.data.lstrip()
    if not text:
        return _("the file is empty")
    if text.startswith(b"version https://git-lfs"):
        return _("this is a Git LFS pointer, not the file itself. Run `git lfs pull`")
    if re.match(rb"(?i)<(!doctype html|html|preview|\?xml)", text):
        return _("this is a web page, not a profile. The download may have failed")
    if text.startswith(GZIP_MARK):
        return _("the gzip file is damaged") if ByteRange.of_file(path).read(0, 64) == text[:64] else packed_twice()
    if text.startswith((b"Rar!", b"7z\xbc\xaf", b"\x28\xb5\x2f\xfd")):
        return _("this kind of archive is not read. Unpack it, or pack the run as .zip or .tar.gz")
    if not (preview.is_json or text.startswith(b"{")):
        return _("not a profile. {formats}").format(formats=what_is_read())
    try:
        json.loads(text.decode(errors="replace"))
    except json.JSONDecodeError as error:
        if preview.is_whole:
            return _("not valid JSON at line {line}, column {column}").format(line=error.lineno, column=error.colno)
    except RecursionError:
        return _("the JSON is nested too deeply")
    except ValueError:
        pass
    return _("this JSON is not a trace. {formats}").format(formats=what_is_read())
