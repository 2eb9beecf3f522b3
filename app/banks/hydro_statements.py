"""Hydro's statements: Markdown or HTML, with `file://` links and samples in code blocks."""

import html
import re
from collections.abc import Mapping
from itertools import islice
from urllib.parse import quote, unquote

from app.banks.foreign import (
    EXACT_LINES,
    MOST_SAMPLES,
    ForeignProblem,
    Test,
    agrees_with_its_test,
    have_same_tokens,
    language_of_text,
)
from app.banks.pictures import Pictures
from app.domain.wording import say
from app.files.encoding import Decoding
from app.files.names import listing
from app.packages import bounds
from app.packages.files import File, Files, read_small, under
from app.packages.statements import LANGUAGE_CODE, PICTURE
from app.statements.from_html import html_to_markdown

STATEMENT_FILE = re.compile(r"problem(?:[_.]([A-Za-z_-]+))?\.(md|pdf)")
LINK = re.compile(r"file://([^\s()\"'<>?]+)(?:\?[^\s()\"'<>]*)?(?: =\d*%?x\d*%?(?=\)))?")
HTML_SAMPLE = re.compile(
    r'<pre><code class="language-((?:in|out)put\d+)">([^<]*(?:<(?!/code>|pre>)[^<]*)*)</code></pre>'
)
SAMPLE = re.compile(
    r"^```input(\d+) *\n((?:(?!```).*\n)*)``` *\n\s*(?:#+ .*\n\s*)?"
    r"```output\1 *\n((?:(?!```).*\n)*)``` *$\n?",
    re.MULTILINE,
)
# It stands right before a sample, and would be left with nothing under it.
SAMPLE_HEADING = re.compile(r"(?:^#+ [^\n]{0,40}\n\s*){1,2}\Z", re.MULTILINE)
ELISION = re.compile(r"\.\.\.|…|省略")
IS_HTML = re.compile(r"\s*<(h[1-6]|p|div)\b", re.IGNORECASE)


def add_statements(
    problem: ForeignProblem, files: Files, content: str, decoding: Decoding
) -> list[str]:
    """Also the samples and the additional files. Returns the statements' languages."""
    extra = under(files, "additional_file")
    texts: dict[str, str] = {}
    for path in sorted(files, reverse=True):  # Markdown comes last, and so wins over a PDF
        if found := STATEMENT_FILE.fullmatch(path):
            if found[2] == "pdf":
                extra[path], text = files[path], f"[{path}](file://{path})"
            else:
                text = decoding.decode(
                    read_small(files, path, 16 * bounds.MAX_STATEMENT_BYTES)
                ).text
            code = (found[1] or "").replace("_", "-")
            texts[code if re.fullmatch(LANGUAGE_CODE, code) else language_of_text(text)] = text
    if content and not texts:
        texts[language_of_text(content)] = content
    problem.untouched |= {f"attachments/{name}": file for name, file in extra.items()}
    pictures = Pictures(problem, {f"file://{name}": file for name, file in extra.items()})
    for language, text in texts.items():
        text = text.replace("\r\n", "\n")
        is_html = IS_HTML.match(text) and not re.search(r"(?m)^(#+ |```)", text)
        text = _from_html(problem, text, pictures) if is_html else text
        text = _with_own_links(problem, _without_samples(problem, text + "\n"), extra, pictures)
        problem.texts[f"statement/problem.{language}.md"] = problem.spool.add_text(
            text.rstrip() + "\n"
        )
    for name, file in extra.items():
        if PICTURE.fullmatch(name) and pictures.has_stored(file):
            del problem.untouched[f"attachments/{name}"]
    return list(texts)


def _from_html(problem: ForeignProblem, text: str, pictures: Pictures) -> str:
    """The samples become code blocks, as in a Markdown statement."""
    pieces, parts = HTML_SAMPLE.split(text, 2 * MOST_SAMPLES), []
    for place in range(0, len(pieces), 3):
        converted = html_to_markdown(pieces[place], pictures)
        problem.notes += converted.notes
        parts.append(converted.markdown.strip())
        if sample := pieces[place + 1 : place + 3]:
            lines = html.unescape(sample[1]).strip("\n")
            parts.append(f"```{sample[0]}\n{lines}\n```")
    return "\n\n".join(filter(None, parts))


def _with_own_links(
    problem: ForeignProblem, text: str, extra: Mapping[str, File], pictures: Pictures
) -> str:
    missing: dict[str, None] = {}

    def own(link: re.Match[str]) -> str:
        name = unquote(link[1]).removeprefix("./")
        if name not in extra:
            missing[name] = None
            return quote(name)
        return pictures(f"file://{name}") or quote(name)

    # Hydro embeds a document as @[PDF](…). Here it is a link.
    text = LINK.sub(own, re.sub(r"@(\[\w{1,20}\]\()", r"\1", text))
    if missing:
        note = say("The statement names {name}, which is missing.", name=listing(list(missing)))
        problem.notes.append(note)
    return text


def _without_samples(problem: ForeignProblem, text: str) -> str:
    """Hydro only shows its samples. Those that can be judged become cases, and the rest stay."""
    kept, place, language = [], 0, language_of_text(text)
    for found in islice(SAMPLE.finditer(text), MOST_SAMPLES):
        before, place = text[place : found.start()], found.end()
        number, given, printed = found.groups()
        sample = Test(f"sample{number}", *map(problem.spool.add_text, (given, printed)))
        if _can_be_judged(problem, sample, given + printed):
            if not any(have_same_tokens(each.input, sample.input) for each in problem.samples):
                problem.samples.append(sample)
            kept.append(before[:-200] + SAMPLE_HEADING.sub("", before[-200:]))
            continue
        labels = (say("Sample input"), say("Sample output"))
        kept.append(before)
        for label, lines in zip(labels, (given, printed), strict=True):
            words = label.in_language(language)
            kept.append(f"**{words} {number}**\n\n```\n{lines}```\n\n")
    return "".join([*kept, text[place:]])


def _can_be_judged(problem: ForeignProblem, sample: Test, text: str) -> bool:
    if problem.is_interactive or sample.answer is None or not sample.answer.read().strip():
        return False
    if problem.comparison == EXACT_LINES:
        return False  # a statement need not keep the spacing
    if (agrees := agrees_with_its_test(problem, sample)) is not None:
        return agrees
    # What a checker wants in an answer file need not be what a program prints.
    return not problem.has_checker and not ELISION.search(text)
