"""The editor has a mode for each language."""

from playwright.sync_api import expect

from app.web.highlighting import syntax_of
from tests.support.programs import SLUG
from tests.web.browsing import editor, write_program

# For each, a keyword that the mode before it does not know.
KEYWORDS = {
    "csharp": "foreach",
    "haskell": "deriving",
    "kotlin": "fun",
    "pascal": "procedure",
    "php": "echo",
    "ruby": "unless",
}
ADD_OPTION = """(list, [id, syntax]) => {
    list.add(new Option(id, id));
    list.lastElementChild.dataset.syntax = syntax;
}"""


def test_keywords_are_coloured(student, browse):
    page = browse(student)
    page.goto(f"/problems/{SLUG}")
    for language, word in KEYWORDS.items():
        # The shared server offers few languages, so that it starts quickly.
        page.get_by_label("Language").evaluate(ADD_OPTION, [language, syntax_of(language)])
        write_program(page, language, f"<?php {word} 1;" if language == "php" else f"{word} x")
        expect(editor(page).locator(".tok-keyword", has_text=word)).to_be_visible()
