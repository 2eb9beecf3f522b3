"""Markdown rules for the ways in which other judges mark a formula: `$ n $`, `$$$n$$$`, `\\(n\\)`.

The same signs are also money, map symbols and escaped brackets, so what stands between them must
look like a formula.
"""

import re

from markdown_it.rules_inline import StateInline

# What follows a backslash is skipped, so that `\\` and `\$` are neither a mark nor a command.
DOLLARS = re.compile(r"(\${6}|\${3})((?:[^$\\]|\\.)++)\1", re.DOTALL)
SPACED = re.compile(r"(?<![0-9A-Za-z$])\$((?:[^$`\\]|\\.)++)\$(?![0-9A-Za-z$\\])")
PARENTHESES = re.compile(r"\\\(((?:[^`\\]|\\[^()])++)\\\)")
BRACKETS = re.compile(r"\\\[((?:[^$`\\]|\\[^][])++)\\\]")
COMMAND = re.compile(r"(?<!\\)(?:\\\\)*+\\[a-zA-Z]")
# A command, with the words that it may take, and a script in braces.
NOT_PROSE = re.compile(r"\\[a-zA-Z]++(?:\s*+\{[^{}]*+\})?|[_^]\{[^{}]*+\}")
PROSE = re.compile(
    r"[a-zA-Z]{2}[,.;:]?\s++[a-zA-Z0-9]|[a-zA-Z0-9][,.;:]?\s++[a-zA-Z]{2,}+(?![\[(_^])"
    r"|\b(?:and|or|to|is)(?:[\s,.]|$)|[\u3000-\u9fff\uac00-\ud7af\uff00-\uffef]"
)
ENDS_A_TERM = re.compile(r"[\w)\]}|'!%][.]?$")
DISPLAYED = {"$$$$$$", "\\["}


def marked_formula(state: StateInline, silent: bool) -> bool:
    found = _formula_at(state.src, state.pos, state.posMax)
    if found is None:
        return False
    mark, latex = found
    if not silent:
        token = state.push("math_inline_double" if mark in DISPLAYED else "math_inline", "math", 0)
        token.content, token.markup = latex, mark
    state.pos += len(latex) + 2 * len(mark)
    return True


def looks_like_formula(text: str) -> bool:
    return bool(re.search(r"\w", text)) and not PROSE.search(NOT_PROSE.sub("#", text))


def _formula_at(text: str, start: int, end: int) -> tuple[str, str] | None:
    """Its opening mark and its LaTeX."""
    if match := DOLLARS.match(text, start, end):
        return match[1], match[2]
    if match := SPACED.match(text, start, end):
        latex = match[1].strip()
        is_spaced = latex != match[1]
        if is_spaced and (
            COMMAND.search(latex) or (looks_like_formula(latex) and ENDS_A_TERM.search(latex))
        ):
            return "$", match[1]
    elif match := PARENTHESES.match(text, start, end):
        if COMMAND.search(match[1]) or looks_like_formula(match[1]):
            return "\\(", match[1]
    elif match := BRACKETS.match(text, start, end):
        # Or `a\[i\]` would lose its brackets.
        is_apart = text[start - 1 : start] in ("", "\n") and text[
            match.end() : match.end() + 1
        ] in ("", "\n")
        if COMMAND.search(match[1]) or (
            is_apart and re.search("[=^+]", match[1]) and looks_like_formula(match[1])
        ):
            return "\\[", match[1]
    return None
