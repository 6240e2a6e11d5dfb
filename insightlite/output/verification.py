"""The result of `insightlite verify`, for people and as JSON."""

from collections.abc import Sequence

from insightlite.output import cells, numbers
from insightlite.output.documents import SCHEMA, Document
from insightlite.output.rows import Cell, Column, Table
from insightlite.readers.tensor_files import FileCheck, Status
from insightlite.support.i18n import _, ngettext


def verification_document(checks: Sequence[FileCheck]) -> Document:
    return {"schema": SCHEMA, "files": [{**vars(check), "status": check.status.value} for check in checks]}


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
    """What is wrong comes first."""
    names = {Status.SAME: _("same"), Status.DIFFERENT: _("different"), Status.MISSING: _("missing")}
    typed = [
        Column(_("First element"), _("The index of the first that differs.")),
        Column(_("Elements"), _("How many differ.")),
        Column(_("Largest error"), _("The largest absolute difference of two finite elements.")),
        Column(_("Cosine"), _("The cosine similarity of the finite elements.")),
    ]
    columns = [
        Column(_("File"), ""),
        Column(_("Status"), "", is_text=True),
        Column(_("First offset"), _("Of the first byte that differs.")),
    ]
    rows = [
        [
            Cell(check.path, tip=check.path),
            Cell(names[check.status], tone=-1 if check.status is Status.SAME else 1),
            Cell(numbers.MISSING if check.first_offset is None else hex(check.first_offset), value=check.first_offset),
            *[
                cells.count(check.first_index),
                cells.count(check.differing),
                Cell(numbers.MISSING if check.max_error is None else f"{check.max_error:.6g}", value=check.max_error),
                Cell(numbers.MISSING if check.cosine is None else f"{check.cosine:.8f}", value=check.cosine),
            ]
            * bool(dtype),
            Cell(_remark(check, dtype)),
        ]
        for check in sorted(checks, key=lambda check: check.status is Status.SAME)
    ]
    return Table("verify", "", "", [*columns, *typed * bool(dtype), Column("", "", is_text=True)], rows)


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
