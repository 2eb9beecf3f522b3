"""LaTeX formulas as MathML, which browsers lay out without scripts or styles."""

import html
import re
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element

MAX_FORMULA_CHARACTERS = 4_000
# Definitions can expand without end.
DEFINITION = re.compile(r"\\(?:(?:re)?new(?:command|environment)|def|DeclareMathOperator)")
CHARACTER_REFERENCE = re.compile(r"&#x[0-9A-Fa-f]{1,6};")
ALIGNED = re.compile(r"(\\(?:begin|end))\s*\{aligned\}")
# Typed as they are, the library takes these for names, which get no space around them.
OPERATORS = set("≤≥≠≈×÷∈")
ESCAPE_IN_TEXT = re.compile(r"\\([#$%&_{}])")


def parse_formula(latex: str, *, display: bool) -> Element | None:
    """None for a formula that is malformed, or uses a command that is not known."""
    if len(latex) > MAX_FORMULA_CHARACTERS or DEFINITION.search(latex):
        return None
    try:
        formula = convert_to_element(
            ALIGNED.sub(r"\1{align*}", latex).replace("\\textsc", "\\textrm"),
            display="block" if display else "inline",
        )
    except Exception:  # the library's errors share no base, and it also raises built-in ones
        return None
    for name in formula.iter("mi"):
        if re.match(r"\\[a-zA-Z]", name.text or ""):
            return None
        if name.text in OPERATORS:
            name.tag = "mo"
    return formula


def render_formula(latex: str, *, display: bool) -> str:
    formula = parse_formula(latex, display=display)
    if formula is not None:
        try:
            return markup_of(formula)
        except RecursionError:
            pass
    return f"<code>{html.escape(latex)}</code>"


def markup_of(element: Element) -> str:
    """The library's own writer unescapes everything, so that `\\text{<b>}` becomes a tag."""
    text = CHARACTER_REFERENCE.sub(lambda match: html.unescape(match[0]), element.text or "")
    if element.tag == "mtext":
        text = ESCAPE_IN_TEXT.sub(r"\1", text)
    attributes = "".join(f' {name}="{html.escape(value)}"' for name, value in element.items())
    children = "".join(markup_of(child) for child in element)
    return f"<{element.tag}{attributes}>{html.escape(text)}{children}</{element.tag}>"
