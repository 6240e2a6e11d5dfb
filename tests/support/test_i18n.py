import gettext
import importlib.util
import re
from pathlib import Path
from string import Formatter

import pytest

from insightlite.support import i18n


@pytest.fixture(scope="module")
def translations():
    spec = importlib.util.spec_from_file_location("tool", Path(__file__).parents[2] / "packaging" / "translations.py")
    spec.loader.exec_module(module := importlib.util.module_from_spec(spec))
    return module


@pytest.fixture(scope="module")
def catalogue(translations):
    return translations.updated(*translations.CATALOGUES)


def pairs_of(catalogue):
    return [(m.id[-1], m.string[0]) if m.pluralizable else (m.id, m.string) for m in catalogue if m.id]


def test_every_text_of_the_code_and_the_report_is_translated(translations, catalogue):
    assert all(map(catalogue.get, ("the folder is empty", "Zoom in", "{count} core", "Pipe ratios")))
    assert translations.untranslated(catalogue) == [], "run packaging/translations.py"


def test_a_translation_keeps_its_placeholders_and_commands(catalogue):
    def parts(text):
        fields = sorted(
            (name, spec, how or "") for _text, name, spec, how in Formatter().parse(text) if name is not None
        )
        return fields, sorted(re.findall(r"%\(\w+\)\w|--[a-z-]+|\*\.\w+", text)), text.count("`"), text.count("&")

    assert [(english, chinese) for english, chinese in pairs_of(catalogue) if parts(english) != parts(chinese)] == []


def test_the_compiled_catalogue_is_up_to_date(translations, catalogue):
    with translations.CATALOGUES[0].with_suffix(".mo").open("rb") as file:
        compiled = gettext.GNUTranslations(file)
    keys = [f"{m.context}\x04{m.id}" if m.context else m.id for m in catalogue if m.id]
    shown = [compiled.gettext(key) if isinstance(key, str) else compiled.ngettext(*key, 2) for key in keys]
    assert shown == [chinese for _english, chinese in pairs_of(catalogue)], "run packaging/translations.py"


@pytest.mark.parametrize(
    ("environment", "expected"),
    [
        ({"LANG": "zh_CN.UTF-8"}, "zh_CN"),
        ({"LANG": "en_US.UTF-8", "LC_ALL": "zh_CN.GBK"}, "zh_CN"),
        ({"LANG": "zh_CN.UTF-8", "LANGUAGE": "en:zh_CN"}, "en"),
        ({"LANG": "de_DE.UTF-8"}, "en"),
        ({"LANG": "C"}, "en"),
    ],
)
def test_it_follows_the_system(monkeypatch, environment, expected):
    for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"):
        monkeypatch.setenv(name, environment.get(name, ""))
    i18n.use_language(i18n.SYSTEM)
    assert i18n.language() == expected
