"""Whose code a file is, and why, in words."""

from collections.abc import Iterable

from insightlite.analysis.whose_code.ownership import Owner, Ownership, Reason
from insightlite.model.code import base_name, normal_path
from insightlite.support.i18n import _, listed, ngettext, sentences

_FILES_NAMED = 4


def reason_text(owner: Owner) -> str:
    if owner.reason is Reason.CHOSEN:
        text = _("Yours, by your choice: {choice}") if owner.is_user else _("A library, by your choice: {choice}")
        return text.format(choice=owner.choice)
    return {
        Reason.ENTRY: _("Yours: it holds the kernel's entry"),
        Reason.PROJECT: _("Yours: it is in the project of the kernel's entry"),
        Reason.GENERATED: _("Not yours: the build generated it"),
        Reason.TOOLCHAIN: _("A library: it is part of a toolchain"),
        Reason.HEADER_LIBRARY: _("A library: its path is that of a header library or a dependency"),
        Reason.OUTSIDE: _("A library: it lies outside the project of the kernel's entry"),
    }[owner.reason]


def decision_text(ownership: Ownership, files: Iterable[str]) -> str:
    """For the terminal, where no menu shows it."""
    files = sorted(set(files), key=lambda file: (ownership.owner_of(file).reason is not Reason.ENTRY, file))
    own = [file for file in files if ownership.is_user(file)]
    if not own:
        return ""
    names = [normal_path(own[0]), *map(base_name, own[1:_FILES_NAMED])]
    if len(own) > _FILES_NAMED:
        names.append("…")
    others = len(files) - len(own)
    libraries = ngettext(
        "{count} other file is a library or generated, and its time goes to the line that calls it.",
        "{count} other files are libraries or generated, and their time goes to the lines that call them.",
        others,
    )
    return sentences(
        _("Your code: {files}.").format(files=listed(names)),
        libraries.format(count=others) if others else "",
        _("--mine and --library overrule that."),
    )
