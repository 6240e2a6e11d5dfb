"""What every document has."""

from collections.abc import Iterable
from typing import Any

from insightlite.model.profile import Profile
from insightlite.model.warnings import ProfileWarning, sentences_of
from insightlite.support.errors import InputError
from insightlite.tables.table import Table

SCHEMA = 1

Document = dict[str, Any]


def document(warnings: Iterable[ProfileWarning] | None, **content: Any) -> Document:
    if warnings is None:
        return {"schema": SCHEMA, **content}
    codes = [warning.code.value for warning in warnings]
    return {"schema": SCHEMA, **content, "warnings": sentences_of(warnings), "warning_codes": codes}


def for_programs(table: Table, *profiles: Profile) -> Table:
    return table.without_times() if any(profile.lacks_clock for profile in profiles) else table


def records(table: Table | None, *profiles: Profile) -> list[Document]:
    return for_programs(table, *profiles).records() if table else []


def error_of(error: InputError) -> Document:
    return {"code": error.code, "message": str(error)}
