"""A copy with other names and comments has the same shape in every language."""

import pytest

from app.languages.catalog import language_of_file
from app.similarity.lexing import tokens_of
from app.similarity.sources import Source
from tests.support.server import ROOT

COMMENTS = {"cs": "//", "kt": "//", "pas": "//", "hs": "--", "rb": "#", "php": "#"}


def shape(name, text):
    source = Source("", 1, language_of_file(name).id, ((name, text.encode()),))
    return [(token.is_name or token.text, token.line) for token in tokens_of(source)[0]]


@pytest.mark.parametrize("ending", COMMENTS)
def test_names_and_comments_do_not_count(ending):
    name = f"acts.{ending}"
    text = (ROOT / "tests/judge/programs" / name).read_text("utf-8")
    copy = text.replace("kept", "pile").replace("\n", f" {COMMENTS[ending]} my own\n")
    if ending == "pas":
        copy = copy.upper()
    assert shape(name, copy) == shape(name, text)
    assert len(shape(name, text)) > 100
