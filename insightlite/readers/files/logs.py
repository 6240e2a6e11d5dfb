"""Console output, as a terminal or a shell saved it."""

from pathlib import Path

from insightlite.readers.files.plain import plain_bytes
from insightlite.readers.files.text import clean_text
from insightlite.support.errors import file_error
from insightlite.support.i18n import _

MAX_LOG_BYTES = 256 * 10**6
NUMBER = r"\d{1,18}(?:[.,]\d{1,18})?"
US_PER_UNIT = {"ns": 1e-3, "us": 1.0, "µs": 1.0, "ms": 1e3, "s": 1e6}


def log_text(path: Path) -> str:
    file = plain_bytes(path)
    if file.size > MAX_LOG_BYTES:
        raise file_error(path, _("a log is read up to {size} MB").format(size=MAX_LOG_BYTES // 10**6))
    return clean_text(file.read())


def parse_number(text: str) -> float:
    """These tools group no digits, so a comma is a decimal one."""
    return float(text.replace(",", "."))
