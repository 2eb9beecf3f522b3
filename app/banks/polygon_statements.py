"""Polygon's statements, and the samples that they show."""

import re
from pathlib import PurePosixPath
from xml.etree.ElementTree import Element

from babel import Locale

from app.banks.foreign import ForeignProblem, Test, have_same_tokens
from app.banks.pictures import Pictures
from app.domain.wording import say
from app.files.encoding import Decoding
from app.files.names import natural_order
from app.packages import bounds
from app.packages.files import Files, read_small, under
from app.packages.statements import PICTURE
from app.statements.from_html import html_to_markdown

SECTIONS = {
    "legend": None,
    "input": say("Input"),
    "output": say("Output"),
    "interaction": say("Interaction"),
    "scoring": say("Scoring"),
    "notes": say("Notes"),
}
# Polygon names a language in English.
CODES = {name.lower(): code for code, name in Locale("en").languages.items() if len(code) == 2}


def add_statements(
    problem: ForeignProblem, root: Element, files: Files, decoding: Decoding
) -> None:
    """From the sections, or else the whole LaTeX, the HTML or the PDF."""
    for name in root.iterfind("names/name"):
        problem.titles[CODES.get(name.get("language", ""), "en")] = name.get("value", "")

    def text_of(path: str) -> str:
        return decoding.decode(read_small(files, path, bounds.MAX_STATEMENT_BYTES)).text.strip()

    for language in _languages(root, files):
        if (code := CODES.get(language)) is None:
            continue
        folders = [f"statements/{language}", f"statement-sections/{language}"]
        whole = {
            PurePosixPath(path).suffix: path
            for each in root.iterfind("statements/statement")
            if each.get("language") == language and (path := each.get("path", "")) in files
        }
        parts = [
            (f"\\section*{{{heading.in_language(code)}}}\n\n" if heading else "") + text
            for name, heading in SECTIONS.items()
            if (path := f"{folders[1]}/{name}.tex") in files and (text := text_of(path))
        ]
        target = f"statement/problem.{code}"
        if parts or ".tex" in whole:
            latex = "\n\n".join(parts) or text_of(whole[".tex"])
            beside = under(files, folders[0]) | under(files, folders[1])
            problem.texts[f"{target}.tex"] = problem.spool.add_text(
                _with_pictures(problem, latex + "\n", beside, code)
            )
        elif ".html" in whole:
            pictures = Pictures(problem, under(files, str(PurePosixPath(whole[".html"]).parent)))
            converted = html_to_markdown(text_of(whole[".html"]), pictures)
            problem.texts[f"{target}.md"] = problem.spool.add_text(converted.markdown)
            problem.notes += converted.notes
        elif ".pdf" in whole:
            problem.untouched[f"{target}.pdf"] = files[whole[".pdf"]]
        if (tutorial := f"{folders[1]}/tutorial.tex") in files:
            problem.texts[f"solution/solution.{code}.tex"] = files[tutorial]


def _languages(root: Element, files: Files) -> list[str]:
    stated = [each.get("language", "") for each in root.iterfind("statements/statement")]
    found = [path.partition("/")[0] for path in under(files, "statement-sections")]
    return list(dict.fromkeys(stated + found))


def _with_pictures(problem: ForeignProblem, latex: str, beside: Files, code: str) -> str:
    """All languages share one folder here, so a translated picture gets another name."""
    for name, file in beside.items():
        if not PICTURE.fullmatch(name):
            continue
        if problem.untouched.setdefault(f"statement/{name}", file).sha256 != file.sha256:
            problem.untouched[f"statement/{code}-{name}"] = file
            stem = re.escape(name.rpartition(".")[0])
            latex = re.sub(rf"\{{(?={stem}(\.\w+)?\}})", f"{{{code}-", latex)
    return latex


def add_samples(problem: ForeignProblem, root: Element, files: Files, marked: list[Test]) -> None:
    """A statement may show other text than its test has. The test then stays hidden."""
    folders = (
        f"{parent}/{language}"
        for language in _languages(root, files)
        for parent in ("statements", "statement-sections")
    )
    shown = []
    for beside in (under(files, folder) for folder in folders):
        names = [name for name in beside if re.fullmatch(r"example\.\d+", name)]
        if names and all(f"{name}.a" in beside for name in names):
            shown = [(beside[it], beside[f"{it}.a"]) for it in sorted(names, key=natural_order)]
            break
    if len(shown) != len(marked):
        problem.shown_samples = shown
        problem.samples = [] if shown or problem.is_interactive else marked
        return
    for test, (given, printed) in zip(marked, shown, strict=True):
        is_same = have_same_tokens(test.input, given) and not problem.is_interactive
        if is_same and (test.answer is None or have_same_tokens(test.answer, printed)):
            problem.samples.append(test)
        else:
            problem.shown_samples.append((given, printed))
