"""Finds files that mean nothing in the format, such as a test under a wrong name."""

import re
from collections.abc import Collection

from app.domain.wording import Wording, say
from app.files.names import listing
from app.packages.cases import CHECKING_FOLDERS
from app.packages.files import Files

KNOWN = re.compile(
    r"problem\.yaml|domjudge-problem\.ini|\.timelimit|gridjudge\.json"
    r"|problem(\.[\w-]+)?\.(md|tex|txt|pdf)|(?i:readme|licen[cs]e)[^/]*"
    r"|((problem_)?statement|attachments|solution|generators|include|submissions|graders|gridjudge"
    r"|exercise|(in|out)put_(validators?|visualizer)|input_format_validators)/.*"
    rf"|data/(({CHECKING_FOLDERS})/.*|(.*/)?(testdata|test_group)\.yaml)"
    # A sample may be for show alone.
    r"|data/sample/.*\.(interaction|statement|download)"
)
OF_A_CASE = re.compile(
    r"data/(.+?)\.(files/.*|(in|ans)(\.statement|\.download)?|out|interaction|yaml|hint|desc"
    r"|png|jpe?g|svg)"
)


def strays_in(files: Files, cases: Collection[str]) -> list[str]:
    def has_meaning(path: str) -> bool:
        of_case = OF_A_CASE.fullmatch(path)
        return bool(KNOWN.fullmatch(path) or (of_case and of_case[1] in cases))

    return sorted(path for path in files if not has_meaning(path))


def note_strays(files: Files, cases: Collection[str], notes: list[Wording]) -> None:
    if strays := strays_in(files, cases):
        note = say("Not used, since the format has no files of these names: {names}.")
        notes.append(note.format(names=listing(strays)))
