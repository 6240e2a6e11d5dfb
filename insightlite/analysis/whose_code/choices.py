"""What the user has said about whose code a file is."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from insightlite.model.code import normal_path
from insightlite.support.settings import Settings

MINE, LIBRARY = "mine", "library"  # as they are stored

# The first release filled a user's list with these. The layouts know all that they meant, and where they do not apply.
_SUPERSEDED = {"ascend-toolkit", "Ascend/cann*", "tikcpp", "tikcfw", "site-packages", "/usr/include", "auto_gen"}


@dataclass(frozen=True)
class CodeChoices:
    """In the order in which they win. A pattern matches anywhere in a path, and `*` stands for any text."""

    options: Mapping[str, str] = field(default_factory=dict)  # the owner by pattern, from the command line
    owners: Mapping[str, str] = field(default_factory=dict)  # by file, or by folder with its last slash
    library_patterns: tuple[str, ...] = ()

    @staticmethod
    def of(settings: Settings) -> "CodeChoices":
        patterns = tuple(pattern for pattern in settings.library_patterns or () if pattern not in _SUPERSEDED)
        return CodeChoices(owners=settings.code_owners, library_patterns=patterns)

    def with_owner(self, place: str, owner: str | None) -> "CodeChoices":
        """Choices inside that place give way to it. With no owner, the choice is forgotten."""
        if owner is None:
            return replace(self, owners={other: kept for other, kept in self.owners.items() if other != place})
        outside = {other: kept for other, kept in self.owners.items() if not _holds(place, other)}
        options = {pattern: kept for pattern, kept in self.options.items() if not matches(pattern, place)}
        return replace(self, options=options, owners={**outside, place: owner})

    def choice_for(self, file: str) -> tuple[str, str] | None:
        """The owner, and the pattern or place that says so. Of several, the longest is the most particular."""
        if patterns := [pattern for pattern in self.options if matches(pattern, file)]:
            pattern = max(patterns, key=len)
            return self.options[pattern], pattern
        if places := [place for place in self.owners if _holds(place, normal_path(file))]:
            place = max(places, key=len)
            return self.owners[place], place
        return next(((LIBRARY, pattern) for pattern in self.library_patterns if matches(pattern, file)), None)


def matches(pattern: str, file: str) -> bool:
    expression = ".*".join(map(re.escape, pattern.replace("\\", "/").split("*")))
    spellings = (file.replace("\\", "/"), normal_path(file))
    return bool(pattern) and any(re.search(expression, spelling) for spelling in spellings)


def _holds(place: str, path: str) -> bool:
    return path.startswith(place) if place.endswith("/") else path == place
