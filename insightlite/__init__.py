"""A desktop analyzer for NPU kernel profiles.

The public surface is the command line, and the names below. Every submodule is private and may change.
"""

from typing import TYPE_CHECKING, Any

__version__ = "0.2.0"
__all__ = ["Comparison", "InputError", "Profile", "compare", "load"]

if TYPE_CHECKING:
    from insightlite.api import Comparison, InputError, Profile, compare, load
else:

    def __getattr__(name: str) -> Any:
        """Imported on first use, so that the command line and worker processes start without pandas."""
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from insightlite import api

        return getattr(api, name)

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
