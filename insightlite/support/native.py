"""Whether the compiled scanner is in use. It is optional: with no compiler, it is not built."""

import importlib
import os
from types import ModuleType


def scanner_module() -> ModuleType | None:
    if os.environ.get("INSIGHTLITE_NO_SCANNER"):
        return None
    try:
        return importlib.import_module("insightlite._scanner")
    except ImportError:
        return None
