"""Names as users type them."""

import re


def is_named(pattern: str, kernel: str) -> bool:
    """The whole name, in any case. `*` stands for any text."""
    return bool(re.fullmatch(".*".join(map(re.escape, pattern.split("*"))), kernel, re.IGNORECASE | re.DOTALL))
