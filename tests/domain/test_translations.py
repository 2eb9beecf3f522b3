"""Every error, note and page is there in Chinese too."""

import ast
import pickle
import re
from string import Formatter

import pytest
from pydantic_core._pydantic_core import list_all_errors

from app.domain.errors import InvalidFileError, NotFoundError
from app.domain.wording import plural, say
from app.http.languages import preferred_language
from scripts import update_translations as tool

HINT = "Run scripts/update_translations.py, and translate what it lists."


def english(entry):
    return entry.id if isinstance(entry.id, str) else entry.id[0]


def placeholders(text):
    return {name for _, name, _, _ in Formatter().parse(text) if name is not None}


def test_the_catalogue_has_every_text_and_no_other():
    used, listed = ({each.id for each in one} for one in (tool.extract(), tool.read_catalogue()))
    assert len(used) > 1000
    assert used - listed == set(), HINT
    assert listed - used == set(), HINT


def test_every_text_is_translated():
    assert tool.untranslated(tool.read_catalogue()) == [], HINT


def test_a_translation_has_the_values_of_its_english():
    pydantics = {each["message_template_python"] for each in list_all_errors()}
    for text in filter(None, map(english, tool.read_catalogue())):
        wording = say(text)
        if text in pydantics:
            allowed = placeholders(text) - {"expected_plural"}
            assert placeholders(wording.zh) <= allowed, text
        else:
            assert set(re.findall(r"\{(\w+)", wording.zh)) == set(re.findall(r"\{(\w+)", text)), (
                text
            )


def test_no_text_is_put_together_before_it_is_looked_up():
    """The catalogue could not know it."""
    errors = tool.error_classes()
    for place, call in tool.calls({"say", "plural", *errors}):
        texts = call.args[1:2] if tool.called_name(call) in errors else call.args[:1]
        for text in texts:
            assert not isinstance(text, ast.JoinedStr | ast.BinOp | ast.IfExp), place


def test_every_error_has_a_code():
    for place, call in tool.calls(tool.error_classes()):
        if isinstance(code := call.args[0], ast.Constant):
            assert re.fullmatch("[a-z]+(-[a-z]+)*", code.value), place
        else:
            assert ast.unparse(code).endswith("code"), place


def test_an_error_keeps_its_parts_and_a_user_s_braces():
    error = NotFoundError("no-problem", "There is no problem {slug}.", slug="{x}")
    assert (error.code, error.values) == ("no-problem", {"slug": "{x}"})
    assert (str(error), error.message.zh) == ("There is no problem {x}.", "题目 {x} 不存在。")


def test_an_error_of_a_file_comes_whole_from_a_child_process():
    error = InvalidFileError("file-empty", "{name} is empty.", file="a.txt", line=2, name="it")
    copy = pickle.loads(pickle.dumps(error))
    assert (type(copy), copy.code, copy.line) == (InvalidFileError, "file-empty", 2)
    assert copy.message.zh == "a.txt 第 2 行：it 是空的。"


@pytest.mark.parametrize(("count", "words"), [(1, "1 map"), (1200, "1,200 maps")])
def test_only_english_has_plurals(count, words):
    wording = plural("{count:,} map", "{count:,} maps", count)
    assert (wording.en, wording.zh) == (words, f"{count:,} 张地图")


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
    assert preferred_language(header) == language
