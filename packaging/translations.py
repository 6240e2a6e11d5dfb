#!/usr/bin/env python3
"""Brings the catalogues in `resources/locale` up to date with the code, and compiles them.

Run it after changing any text, translate what it lists in the .po file, and run it again.
"""

import io
import sys
from pathlib import Path

from babel.messages.catalog import Catalog
from babel.messages.extract import extract_from_dir
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po

ROOT = Path(__file__).resolve().parent.parent
CATALOGUES = sorted((ROOT / "resources" / "locale").glob("*/LC_MESSAGES/insightlite.po"))
_SOURCES = {"insightlite": [("**.py", "python")], "resources/report": [("**.html", "jinja2.ext:babel_extract")]}
_HEADER_FIELDS = ("Language", "Plural-Forms", "MIME-Version", "Content-Type", "Content-Transfer-Encoding")


class _Catalogue(Catalog):
    """Babel's own header has a made-up translator, and times that change with every run."""

    @property  # type: ignore[misc]
    def mime_headers(self) -> list[tuple[str, str]]:
        return [field for field in super().mime_headers if field[0] in _HEADER_FIELDS]


def updated(path: Path) -> Catalog:
    """In the order of the code, so that a text stands among its neighbours."""
    old = read_po(io.BytesIO(path.read_bytes()))
    new = _Catalogue(old.locale, header_comment=old.header_comment, fuzzy=False)
    for folder, methods in _SOURCES.items():
        for _file, _line, text, _comments, context in extract_from_dir(ROOT / folder, methods):
            known = old.get(text, context)
            new.add(text, known.string if known else None, context=context).flags.clear()
    return new


def untranslated(catalogue: Catalog) -> list[str]:
    return [str(message.id) for message in catalogue if message.id and not "".join(message.string or "")]


def main() -> int:
    lacking = []
    for path in CATALOGUES:
        catalogue = updated(path)
        with path.open("wb") as source, path.with_suffix(".mo").open("wb") as compiled:
            write_po(source, catalogue, width=0)
            write_mo(compiled, catalogue)
        lacking += untranslated(catalogue)
    print("\n".join(lacking) or "Everything is translated.")
    return int(bool(lacking))


if __name__ == "__main__":
    sys.exit(main())
