"""Checks that a message has been translated whole."""

import re

QUOTED = re.compile('"[^"]*"')
ENGLISH = re.compile(r"\b[A-Za-z]+ [a-z]{2,}\b|\b(and|by|lines?|rows?|cells?|files?)\b")


def assert_in_chinese(wording):
    """Names and the user's own words, which are quoted, may stay as they are."""
    assert re.search("[\u4e00-\u9fff]", wording.zh), wording.zh
    assert not ENGLISH.search(QUOTED.sub("", wording.zh)), wording.zh


def assert_has_code_and_chinese(error):
    assert re.fullmatch("[a-z]+(-[a-z]+)*", error.code), error.code
    assert_in_chinese(error.message)
