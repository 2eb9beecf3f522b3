"""Finds the TeX of a formula in HTML: in KaTeX's and MathJax's output, in MathML, and in text."""

import re
from collections import Counter
from collections.abc import Iterator
from urllib.parse import unquote

from selectolax.lexbor import LexborNode

from app.statements.formula_marks import COMMAND, looks_like_formula
from app.statements.latex_layout import formula
from app.statements.latex_tokens import Stream, tokenise
from app.statements.pieces import Piece

MAX_MATHML_DEPTH = 30
# MathJax's marks. No alternative reads past the next mark of its own kind.
MARKED = re.compile(
    r"""
    \\\$
    | (?P<dollars>\${6}|\${1,3})(?P<between>(?:[^$\\]|\\.)++)(?P=dollars)
    | \\\((?P<inline>(?:[^\\]|\\[^()])++)\\\)
    | \\\[(?P<displayed>(?:[^\\]|\\[^][])++)\\\]
    """,
    re.VERBOSE | re.DOTALL,
)
WIDE_PUNCTUATION = re.compile(r"[、，：；（）＜＞＝＋－～]")
RELATION = re.compile(r"[=^_<>≤≥≠×+]")
FORMULA_SERVICE = re.compile(r"(?:https?:)?//latex\.codecogs\.com/[\w.]+\?(.+)", re.DOTALL)
LAYOUTS = {
    "msub": "{{{}}}_{{{}}}",
    "msup": "{{{}}}^{{{}}}",
    "msubsup": "{{{}}}_{{{}}}^{{{}}}",
    "munder": "\\underset{{{1}}}{{{0}}}",
    "mover": "\\overset{{{1}}}{{{0}}}",
    "munderover": "{{{}}}_{{{}}}^{{{}}}",
    "mfrac": "\\frac{{{}}}{{{}}}",
    "mroot": "\\sqrt[{1}]{{{0}}}",
}
SIGNS = str.maketrans(
    {sign: f"\\{sign}" for sign in "#$%&_{}"}
    | {"\\": "\\backslash "}
    | dict.fromkeys("\u2061\u2062\u2063", "")
)


def formula_pieces(latex: str, *, display: bool) -> list[Piece]:
    # Whoever writes $100%$ means no comment.
    latex = re.sub(r"\\.|%", lambda match: match[0].rjust(2, "\\"), " ".join(latex.split()))
    return formula(Stream(tokenise(latex)), display=display)


def with_formulas(text: str) -> Iterator[Piece]:
    """The text between the formulas comes as it is."""
    start = position = 0
    while match := MARKED.search(text, position):
        latex = match["between"] or match["inline"] or match["displayed"]
        if latex and not _is_formula(match, latex):
            position = match.start() + len(match["dollars"] or "\\(")
            continue
        yield Piece("text", text[start : match.start()])
        display = bool(match["displayed"]) or match["dollars"] in ("$$", "$" * 6)
        yield from formula_pieces(latex, display=display) if latex else [Piece("text", "$")]
        start = position = match.end()
    yield Piece("text", text[start:])


def _is_formula(match: re.Match[str], latex: str) -> bool:
    """Dollar signs are also money, and symbols on a map."""
    if not match["dollars"] or COMMAND.search(latex):
        return True
    if re.fullmatch(r"[\s.#*]{2,}|\s|[.#]|['\"’”].*['\"‘“]|.*(?:\s['\"]|[‘“])", latex, re.DOTALL):
        return False
    if match["dollars"] != "$":
        return bool(re.search(r"\w", latex))
    if latex[0].isdigit() and match.string[match.end() : match.end() + 1].isdigit():
        return bool(re.search(r"[\w})]$", latex)) and looks_like_formula(latex)
    is_tight = latex == latex.strip() and "\n" not in latex
    return (
        looks_like_formula(WIDE_PUNCTUATION.sub(",", latex))
        or (is_tight and (latex.isascii() or len(latex) == 1))
        or (bool(RELATION.search(latex)) and not re.search(r"[。\n]|\. ", latex))
    )


def latex_of_picture(node: LexborNode) -> str | None:
    """Editors insert a formula as a picture that still knows its source."""
    service = FORMULA_SERVICE.match(node.attributes.get("src") or "")
    address = unquote(service[1]).replace("&space;", " ") if service else ""
    return node.attributes.get("data-latex") or re.sub(r"\\inline|\\dpi\{\d+\}", "", address)


def latex_of(node: LexborNode) -> str | None:
    """Of a `<math>`, or of what KaTeX or MathJax made. None if it is no longer there."""
    if (math := node.css_first("math")) is None:
        both, drawn = node.css_first(".katex-mathml"), node.css_first(".katex-html")
        if both is None or drawn is None:
            return None
        # An editor that took `a<b` for a tag has made attributes of the words after it.
        return _after_glyphs(both.text(deep=False).replace('=""', ""), drawn.text())
    if (annotation := math.css_first('annotation[encoding*="tex" i]')) is not None:
        return annotation.text()
    return math.attributes.get("alttext") or math.attributes.get("data-latex") or _from_mathml(math)


def _after_glyphs(text: str, drawn: str) -> str | None:
    """An editor that strips MathML's tags leaves the glyphs and then the TeX, as in `x2x^2`."""
    glyphs = Counter(each for each in drawn if not each.isspace())
    letters = sum(count for each, count in glyphs.items() if each.isalnum())
    for index, character in enumerate(text):
        if glyphs[character]:
            glyphs[character] -= 1
            letters -= character.isalnum()
        elif not character.isspace() and (character.isascii() or not letters):
            return None if letters or not index else text[index:]
    return None


def _from_mathml(node: LexborNode, depth: int = 0) -> str:
    tag = node.tag or ""
    if tag.startswith("annotation") or tag == "mphantom":
        return ""
    if tag in ("mi", "mn", "mo", "mtext", "ms", "-text") or depth > MAX_MATHML_DEPTH:
        text = node.text().translate(SIGNS)
        is_word = tag == "mtext" or (text.isalpha() and len(text) > 1)
        return f"\\text{{{text}}}" if is_word else text.strip()
    children = node.iter(include_text=True)
    parts = [
        _from_mathml(each, depth + 1)
        for each in children
        if each.is_element_node or each.text().strip()
    ]
    if tag in LAYOUTS:
        return LAYOUTS[tag].format(*parts, "", "", "")
    match tag:
        case "msqrt":
            return "\\sqrt{" + " ".join(parts) + "}"
        case "mfenced":
            opener, closer = node.attributes.get("open", "("), node.attributes.get("close", ")")
            return (
                (opener or "").translate(SIGNS) + ",".join(parts) + (closer or "").translate(SIGNS)
            )
        case "mtable":
            return "\\begin{matrix}" + " \\\\ ".join(parts) + "\\end{matrix}"
    return (" & " if tag == "mtr" else " ").join(parts)
