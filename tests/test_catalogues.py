"""Every text for users can be translated, and is."""

import ast
import gettext
import re
from string import Formatter

import polib
import pytest

from model.base.messages import in_language
from model.reading.notes import note
from resources.scripts.catalogues import CATALOGUES, calls, template

each_catalogue = pytest.mark.parametrize("path", CATALOGUES, ids=lambda path: path.parts[-3])


def test_each_message_is_a_literal_whose_named_fields_are_given():
    for file, call in calls("tr", "trn", "later"):
        if isinstance(call.args[0], ast.Starred):
            continue  # Its forms were marked by `later`.
        given, place = {keyword.arg for keyword in call.keywords}, (file, call.lineno)
        for form in call.args[: 1 if call.func.id == "tr" else 2]:
            assert isinstance(form, ast.Constant), place
            fields = {name for _, name, _, _ in Formatter().parse(form.value) if name is not None}
            assert all(map(str.isidentifier, fields)), place
            assert fields <= given | {"count"} or not given or None in given, place


def test_no_refusal_has_words_of_its_own():
    for file, call in calls("InputError"):
        parts = call.args[0].values if isinstance(call.args[0], ast.JoinedStr) else call.args
        assert not any(isinstance(p, ast.Constant) and re.search(r"\w", p.value) for p in parts), file


def marks(text):
    """The fields, the options that it names, and the key that opens it in a menu."""
    fields = {(name, name != "count" and spec) for _, name, spec, _ in Formatter().parse(text) if name}
    return (
        fields,
        sorted(re.findall(r"%(?:\(\w+\))?[sr]|--[a-z-]+", text)),
        re.findall(r"&(\w)", text.upper()),
    )


@pytest.fixture(scope="module")
def messages():
    return template()


@each_catalogue
def test_each_message_has_a_translation_with_the_same_fields(path, messages):
    catalogue = {entry.msgid: entry for entry in polib.pofile(str(path)).translated_entries()}
    assert {*catalogue} == {entry.msgid for entry in messages}, "Run ./run translate, and fill in the gaps."
    for wanted in messages:
        entry = catalogue[wanted.msgid]
        assert entry.msgid_plural == wanted.msgid_plural
        forms = [*entry.msgstr_plural.values()] or [entry.msgstr]
        for original, translated in zip(filter(None, (entry.msgid, entry.msgid_plural)), forms, strict=True):
            assert marks(translated) == marks(original), original


@each_catalogue
def test_the_compiled_catalogue_is_up_to_date(path):
    with path.with_suffix(".mo").open("rb") as file:
        compiled = gettext.GNUTranslations(file)
    for entry in polib.pofile(str(path)):
        if entry.msgid_plural:
            forms = [compiled.ngettext(entry.msgid, entry.msgid_plural, count) for count in (1, 2)]
            assert forms == [*entry.msgstr_plural.values()], "Run ./run translate."
        else:
            assert compiled.gettext(entry.msgid) == entry.msgstr, "Run ./run translate."


def test_a_sentence_with_one_form_is_translated_whatever_its_count():
    with in_language("zh_CN"):
        assert str(note("encoding", encoding="gbk")) == "已按 gbk 编码读取文本。"
        assert str(note("passed_over", count=2, first=1, last=2, text="a")) == "已跳过第 1 至 2 行（“a”）。"
