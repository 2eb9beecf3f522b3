"""What a web page, a chat or an input method left in the source."""

import re
import unicodedata
from collections.abc import Iterator, Sequence

from app.domain.hints import Hint
from app.domain.wording import Wording, say
from app.explain.code_hints.diagnostics import Diagnostic
from app.explain.code_hints.listing import C_FAMILIES, Family, Listing

LINE_NUMBERS = say(
    "The lines start with line numbers that were copied along with the code. "
    "Delete the number at the start of each line."
)
MARKDOWN_FENCE = say(
    "The ``` marks that frame code in a chat or on a web page are not part of the program. "
    "Delete those lines."
)
HTML_ENTITY = say(
    "{entity} is how a web page writes {meaning}. Change every such code back to its character."
)
CURLY_QUOTES = say(
    "The code has curly quotes such as {character}, which the compiler does not understand. "
    "Retype them all as straight quotes (' or \")."
)
INVISIBLE_CHARACTER = say(
    "The code has a full-width, no-break or zero-width space (U+{number:04X}), which is hard to "
    "see but is not an ordinary space. Delete the blanks on this line and type them again."
)
FULL_WIDTH = say(
    "The code has the full-width character {character} where {plain} is meant. "
    "Switch your input method to English and retype it."
)
PROSE = say("This line is ordinary text, not code. Delete it, or turn it into a comment.")

CHINESE_WORDS = re.compile(r"\A[^(]*?[\u4e00-\u9fff]{4}|\A\s*+[\u4e00-\u9fff]++\s*+\Z")
CHARACTER_TRAPS = (
    ("curly-quotes", re.compile("[‘’“”]"), CURLY_QUOTES),
    (
        "invisible-character",
        re.compile("[\xa0\u2002-\u200b\u202f\u3000]"),
        INVISIBLE_CHARACTER,
    ),
    ("full-width-punctuation", re.compile("[！-／：-＠［-＾｛-～。【】]"), FULL_WIDTH),
)
PLAIN_FORMS = {"。": ".", "【": "[", "】": "]"}
ENTITIES = {"lt": "<", "gt": ">", "amp": "&", "quot": '"', "#39": "'", "nbsp": " "}
ENTITY = re.compile(f"&({'|'.join(ENTITIES)});")
FENCE = re.compile(r"\s*+```[\w+#]*+\s*+")
NUMBERED = re.compile(r"\s*+(\d{1,5}+)[.:|)]?\s*+(.*)")
# No valid program has one of these right after a number.
STATEMENT_START = re.compile(
    r"#\s*+include|(?:import|from|def|using|int|void|public|class|package|func|fn|const|let"
    r"|while|return|print)\b"
)
# Here `Listing.code` is exact enough to name a character that the compiler never got to.
WELL_READ_FAMILIES = (*C_FAMILIES, Family.JAVA, Family.PYTHON)


def pasting_hints(listing: Listing, errors: Sequence[Diagnostic]) -> list[Hint]:
    error_lines = {error.line for error in errors if error.line}
    if not error_lines:
        return []
    return [
        *_line_numbers(listing, error_lines),
        *_fence(listing),
        *_entity(listing, error_lines),
        *_characters(listing, error_lines),
    ]


def _line_numbers(listing: Listing, error_lines: set[int]) -> Iterator[Hint]:
    for run in _counting_runs(listing):
        in_code = [found[2] for line in run if (found := NUMBERED.match(listing.code_on(line)))]
        before_statements = len(run) >= 2 and any(map(STATEMENT_START.match, in_code))
        # Some pages give the numbers as a column of their own, above or below the code.
        on_their_own = in_code.count("") >= 3 and not error_lines.isdisjoint(run)
        if before_statements or on_their_own:
            yield Hint("pasted-line-numbers", LINE_NUMBERS, run[0])
            return


def _counting_runs(listing: Listing) -> Iterator[list[int]]:
    """Groups of lines whose leading numbers count up by one."""
    run: list[int] = []
    expected = None
    for line, text in enumerate(listing.lines, start=1):
        if numbered := NUMBERED.match(text):
            if int(numbered[1]) != expected:
                yield run
                run = []
            run.append(line)
            expected = int(numbered[1]) + 1
    yield run


def _fence(listing: Listing) -> Iterator[Hint]:
    for line, text in enumerate(listing.lines, start=1):
        if FENCE.fullmatch(text) and "`" in listing.code_on(line):
            yield Hint("markdown-fence", MARKDOWN_FENCE, line)
            return


def _entity(listing: Listing, error_lines: set[int]) -> Iterator[Hint]:
    variables = set(re.findall(r"(?<![&\w])(?:lt|gt|amp|quot)\b", listing.code))
    for line in sorted(error_lines):
        for name in ENTITY.findall(listing.code_on(line)):
            # "mask&lt;" is fine in a program that has a variable lt.
            if name not in variables:
                sign = ENTITIES[name]
                meaning = Wording(sign, f" {sign} ") if sign.strip() else say("a space")
                yield Hint(
                    "html-entity", HTML_ENTITY.format(entity=f"&{name};", meaning=meaning), line
                )
                return


def _characters(listing: Listing, error_lines: set[int]) -> Iterator[Hint]:
    suspects = {
        line: code
        for line, code in enumerate(listing.code_lines, start=1)
        if not code.isascii() and (line in error_lines or listing.family in WELL_READ_FAMILIES)
    }
    prose = [line for line, code in suspects.items() if _is_prose(code)]
    if error_lines.intersection(prose):
        yield Hint("pasted-text", PROSE, prose[0])
        suspects = {line: code for line, code in suspects.items() if not _is_prose(code)}
    for hint_code, pattern, wording in CHARACTER_TRAPS:
        for line, code in suspects.items():
            found = pattern.search(code)
            if found and _is_at_fault(found[0], code, listing.family):
                character = found[0]
                plain = PLAIN_FORMS.get(character) or unicodedata.normalize("NFKC", character)
                message = wording.format(character=character, plain=plain, number=ord(character))
                yield Hint(hint_code, message, line)
                break


def _is_prose(code: str) -> bool:
    return bool(CHINESE_WORDS.search(code)) and not any(sign in code for sign in '=;{"')


def _is_at_fault(character: str, code: str, family: Family) -> bool:
    if family is Family.JAVASCRIPT and character.isspace():
        return False
    # A lost quote turns the text of a string into what looks like code.
    return character in "‘’“”" or code.count('"') % 2 == 0
