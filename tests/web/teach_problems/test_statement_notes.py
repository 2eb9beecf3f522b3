"""A formula between tildes is shown as it is, and the instructor is told."""

from tests.support.packages import modern, zipped
from tests.web.teach_problems.support import sent, words

NOTE = 'The statement has "~K~", which is shown as it is.'


def test_importing_and_saving_give_the_note(author):
    package = zipped(modern({"statement/problem.en.md": "Add ~K~ numbers."}))
    assert NOTE in words(sent(author, "/import", files={"file": ("tildes.zip", package)}))
    for statement, is_noted in (("Add $K$ numbers.", False), ("Sum ~K~ numbers.", True)):
        fields = {"statement_language": "en", "title": "Sums", "statement": statement}
        assert (NOTE in words(sent(author, "/tildes/statement", fields))) is is_noted
