"""Its JSON files, whole or cut short."""

import contextlib
import json
from pathlib import Path
from typing import Any

import msgspec

from insightlite.model.warnings import ProfileWarning, WarningCode
from insightlite.readers.files.cut_json import closed_early
from insightlite.readers.files.plain import plain_bytes
from insightlite.readers.files.unreadable import why_unreadable
from insightlite.support.errors import file_error
from insightlite.support.i18n import _, ngettext

_MAX_JSON_BYTES = 512 * 10**6
MISSHAPEN = (TypeError, ValueError, LookupError, AttributeError, OverflowError, RecursionError, msgspec.DecodeError)


def content_of(path: Path) -> bytes:
    file = plain_bytes(path)
    if file.size > _MAX_JSON_BYTES:
        raise file_error(path, _("a list of tasks is read up to {size} MB").format(size=_MAX_JSON_BYTES // 10**6))
    return file.read()


def json_of(path: Path, warnings: list[ProfileWarning], holds_tasks: bool = False) -> Any:
    text = content_of(path).decode("utf-8-sig", errors="replace")
    with contextlib.suppress(ValueError, RecursionError):
        return json.loads(text)
    try:
        content = json.loads(closed_early(text))
    except (ValueError, RecursionError) as error:
        raise file_error(path, why_unreadable(path)) from error
    code = WarningCode.CUT_SHORT if holds_tasks else WarningCode.PART_LEFT_OUT
    warnings.append(code.says(_("{file} is damaged or cut short. What came after that is missing."), file=path.name))
    return content


def lost_tasks(count: int) -> list[ProfileWarning]:
    text = ngettext(
        "{count:,} task was left out: its fields are not valid.",
        "{count:,} tasks were left out: their fields are not valid.",
        count,
    )
    return [WarningCode.ROWS_LEFT_OUT.says(text, count=count)] if count else []
