"""The result of comparing output tensors."""

from collections.abc import Sequence

from insightlite.model.fields import Unit
from insightlite.readers.formats.tensor_files import FileCheck, Status
from insightlite.support.i18n import _, ngettext
from insightlite.tables import cells
from insightlite.tables.levels import Cell
from insightlite.tables.table import Column, ColumnsOf, Table


def outcome_text(checks: Sequence[FileCheck]) -> str:
    same, different, missing = (sum(check.status is status for check in checks) for status in Status)
    if same == len(checks):
        return ngettext(
            "Passed: {count:,} file is the same.", "Passed: all {count:,} files are the same.", same
        ).format(count=same)
    return _("Failed: {different:,} different, {missing:,} missing, {same:,} the same.").format(
        different=different, missing=missing, same=same
    )


def verification_table(checks: Sequence[FileCheck], dtype: str | None) -> Table:
    column = ColumnsOf(checks)
    names = {Status.SAME: _("same"), Status.DIFFERENT: _("different"), Status.MISSING: _("missing")}

    def figure(key: str, title: str, unit: Unit, definition: str, number_format: str = ",") -> Column:
        def cell(check: FileCheck) -> Cell:
            value = getattr(check, key)
            return cells.text(None) if value is None else Cell(format(value, number_format), value=value)

        return column(key, title, unit, lambda check: getattr(check, key), definition, cell)

    columns = [
        column("path", _("File"), Unit.TEXT, lambda check: check.path),
        column(
            "status",
            _("Status"),
            Unit.TEXT,
            lambda check: check.status.value,
            cell=lambda check: Cell(names[check.status], tone=-1 if check.status is Status.SAME else 1),
        ),
        figure("first_offset", _("First offset"), Unit.INDEX, _("Of the first byte that differs."), "#x"),
        *(figure(key, "", Unit.COUNT, "") for key in ("expected_size", "actual_size", "not_finite")),
        figure("first_index", _("First element"), Unit.INDEX, _("The index of the first that differs.")),
        figure("differing", _("Elements"), Unit.COUNT, _("How many differ.")),
        figure(
            "max_error",
            _("Largest error"),
            Unit.UNKNOWN,
            _("The largest absolute difference of two finite elements."),
            ".6g",
        ),
        figure("cosine", _("Cosine"), Unit.UNKNOWN, _("The cosine similarity of the finite elements."), ".8f"),
        column("remark", _("Remark"), Unit.TEXT, lambda check: _remark(check, dtype)),
    ]
    typed = ("first_index", "differing", "max_error", "cosine") if dtype else ()
    return Table(columns, ("path", "status", "first_offset", *typed, "remark"))


def _remark(check: FileCheck, dtype: str | None) -> str:
    if check.status is Status.MISSING:
        return (
            _("not among the actual outputs")
            if check.expected_size is not None
            else _("not among the expected outputs")
            if check.actual_size is not None
            else _("listed, but in neither folder")
        )
    if check.expected_size != check.actual_size:
        return _("{actual:,} bytes, where {expected:,} are expected").format(
            actual=check.actual_size, expected=check.expected_size
        )
    if dtype and check.differing is None and check.expected_size:
        return _("its size does not fit {type}").format(type=dtype)
    return _("{count:,} differ with NaN or infinity").format(count=check.not_finite) if check.not_finite else ""
