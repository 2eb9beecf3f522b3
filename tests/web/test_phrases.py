"""Every phrase of the pages is there in both languages."""

import ast
from collections import defaultdict

import pytest
from jinja2 import nodes

from app.web import translations
from app.web.templating import environment
from app.web.translations import PLACEHOLDER, phrase_files, read_phrases, refusals


def used_phrases():
    for name in environment.list_templates():
        tree = environment.parse(environment.loader.get_source(environment, name)[0])
        for call in tree.find_all(nodes.Call):
            if getattr(call.node, "name", "") == "_" and isinstance(call.args[0], nodes.Const):
                yield call.args[0].value
    for path in translations.HERE.rglob("*.py"):
        for call in ast.walk(ast.parse(path.read_text())):
            if isinstance(call, ast.Call) and getattr(call.func, "attr", "") == "say":
                assert isinstance(call.args[0], ast.Constant), f"{path}: say() takes a literal."
                yield call.args[0].value


def test_every_phrase_is_translated_and_every_translation_is_used():
    used, translated = set(used_phrases()), set(translations.chinese())

    assert sorted(used - translated) == []
    assert sorted(translated - used) == []


def test_a_phrase_has_one_translation_with_the_same_placeholders():
    translated = defaultdict(set)
    for path in phrase_files():
        for phrase, text in read_phrases(path).items():
            translated[phrase].add(text)
            assert set(PLACEHOLDER.findall(text)) == set(PLACEHOLDER.findall(phrase)), phrase

    assert {phrase: texts for phrase, texts in translated.items() if len(texts) > 1} == {}


def test_each_refusal_is_recognised_with_its_values():
    for sentence, text in refusals().items():
        message = PLACEHOLDER.sub(r"<\1>", sentence)

        assert translations.translate_refusal(message, "zh") == PLACEHOLDER.sub(r"<\1>", text)
        assert translations.translate_refusal(message, "en") == message


@pytest.mark.parametrize(
    ("header", "language"),
    [
        ("zh-CN,zh;q=0.9,en;q=0.8", "zh"),
        ("en-US,en;q=0.9,zh;q=0.8", "en"),
        ("de, ZH-Hant-TW;q=0.5, en;q=0.4", "zh"),
        ("en;q=0.2, zh", "zh"),
        ("zh;q=0", "en"),
        ("zh;q=nan,;;,*", "en"),
        ("", "en"),
    ],
)
def test_the_browser_s_preferred_language(header, language):
    assert translations.preferred_language(header) == language
