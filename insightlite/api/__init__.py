"""The Python API. Import its names from `insightlite`."""

from insightlite.api.comparison import Comparison, compare
from insightlite.api.profile import Profile, load
from insightlite.support.errors import InputError

__all__ = ["Comparison", "InputError", "Profile", "compare", "load"]
