"""A Markdown statement as LaTeX for the class that problemtools uses."""

import html
import re
from urllib.parse import quote

from markdown_it.tree import SyntaxTreeNode

from app.domain.text import printable
from app.statements.dialect import parse, tag_at
from app.statements.maths import parse_formula
from app.statements.sanitising import is_web_link, own_file

ESCAPES = {character: "\\" + character for character in "#$%&_{}"} | {
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "`": r"\textasciigrave{}",
    '"': r"\textquotedbl{}",
    # After \item or \\ a bracket would start an argument.
    "[": "{[}",
    "]": "{]}",
    "*": "{*}",
    "\u00a0": "~",
}
# Text fonts lack these.
SIGNS = {"≤": "le", "≥": "ge", "≠": "ne", "≈": "approx", "∞": "infty", "→": "to", "←": "gets"}
TRANSLATION = str.maketrans(
    ESCAPES | {sign: rf"\ensuremath{{\{name}}}" for sign, name in SIGNS.items()}
)
LIGATURE = re.compile(r"([-',])(?=\1)")
COMMANDS = {"em": "emph", "strong": "textbf", "s": "sout"}
TAG_COMMANDS = COMMANDS | {"i": "emph", "b": "textbf", "del": "sout", "u": "underline"}
TAG_COMMANDS |= {"sub": "textsubscript", "sup": "textsuperscript", "code": "texttt", "tt": "texttt"}
ENVIRONMENTS = {"bullet_list": "itemize", "ordered_list": "enumerate", "blockquote": "quote"}
SECTIONS = {"h1": "section", "h2": "section", "h3": "subsection"}
PLAIN_IMAGE_NAME = re.compile(r"[\w./ -]+\.(?:png|jpe?g|pdf)", re.IGNORECASE)
# What would leave maths mode, comment out its end, or reach past the statement.
LEAVES_FORMULA = re.compile(
    r"(?<!\\)(?:\\\\)*[%#$]|\^\^|\\end\s*\{document|\\(?:input|include|write|open|read|csname"
    r"|catcode|directlua|lua|scantokens)"
)
MARKUP = re.compile(r"<!--.*?(?:-->|$)|<[^<>]*>", re.DOTALL)
IMAGE_SOURCE = re.compile(r"""\ssrc\s*=\s*["']?([^"'>]+)""", re.IGNORECASE)


def markdown_to_latex(markdown: str, title: str) -> str:
    tokens = parse(markdown)
    if tokens is None:
        body = code_block(printable(markdown))
    else:
        # Footnotes are set where they are referred to, and the tree has no place for anchors.
        root = SyntaxTreeNode([token for token in tokens if token.type != "footnote_anchor"])
        footnotes = {node.meta["id"]: node for node in root.walk() if node.type == "footnote"}
        body = Writer(footnotes).children(root)
    name = escaped(" ".join(printable(title).split()))
    return f"\\problemname{{{name}}}\n\n{body.strip()}\n"


def escaped(text: str) -> str:
    return LIGATURE.sub(r"\1{}", text.translate(TRANSLATION))


def code(text: str) -> str:
    return "\\texttt{" + re.sub(r"(?<= ) |^ ", r"\\ ", escaped(text)) + "}"


def code_block(text: str) -> str:
    text = text.removesuffix("\n")
    if re.search(r"\\end\s*\{verbatim", text):
        return "\\noindent " + "\\\\\n".join(map(code, text.split("\n"))) + "\n\n"
    return environment("verbatim", text)


def environment(name: str, body: str) -> str:
    return f"\\begin{{{name}}}\n{body}\n\\end{{{name}}}\n\n"


def formula(latex: str, *, display: bool) -> str:
    braces = re.sub(r"\\.", "", latex)
    if (
        LEAVES_FORMULA.search(latex)
        or braces.count("{") != braces.count("}")
        or braces.endswith("\\")
        or parse_formula(latex, display=display) is None
    ):
        return code(latex)
    if not display:
        return f"${latex}$"
    return latex if re.match(r"\\begin\{align\*?\}", latex) else f"\\[ {latex} \\]"


def image(address: str, description: str) -> str:
    name = own_file(address)
    if name is None or not PLAIN_IMAGE_NAME.fullmatch(name):
        return description
    return f"\\includegraphics[width=0.6\\textwidth]{{{name}}}"


def raw_html(markup: str) -> str:
    """Keeps the text and the images."""
    parts = []
    for text, tag in zip(MARKUP.split(markup), [*MARKUP.findall(markup), ""], strict=True):
        parts.append(escaped(html.unescape(text)))
        name, source = tag_at(tag, 0), IMAGE_SOURCE.search(tag)
        if name == "img" and source:
            parts.append(image(source[1], ""))
        elif name in ("br", "td", "th"):
            parts.append("\\newline{}" if name == "br" else " ")
    return "".join(parts)


class Writer:
    def __init__(self, footnotes: dict[int, SyntaxTreeNode]) -> None:
        self._footnotes = footnotes

    def children(self, node: SyntaxTreeNode) -> str:
        parts: list[str] = []
        open_tags = 0
        for child in node.children:
            tag = tag_at(child.content, 0) if child.type == "html_inline" else None
            if tag not in TAG_COMMANDS:
                parts.append(self.node(child))
            elif not child.content.startswith("</"):
                parts.append(f"\\{TAG_COMMANDS[tag]}{{")
                open_tags += 1
            elif open_tags:
                parts.append("}")
                open_tags -= 1
        return "".join(parts) + "}" * open_tags

    def node(self, node: SyntaxTreeNode) -> str:
        match node.type:
            case "text":
                return escaped(node.content)
            case "softbreak":
                return "\n"
            case "hardbreak":
                return "\\\\\n"
            case "code_inline":
                return code(node.content)
            case "fence" | "code_block":
                return code_block(node.content)
            case "math_inline" | "math_inline_double":
                return formula(node.content.strip(), display=node.type != "math_inline")
            case "math_block":
                return formula(node.content.strip(), display=True) + "\n\n"
            case "html_inline":
                return raw_html(node.content)
            case "html_block":
                return raw_html(node.content).strip() + "\n\n"
            case "hr":
                return "\\noindent\\hrulefill\n\n"
            case "table":
                return self.table(node)
            case "footnote_block":
                return ""
            case "footnote_ref":
                note = self._footnotes.pop(node.meta["id"], None)
                # A writer that knows no footnotes: LaTeX has none inside another.
                return f"\\footnote{{{Writer({}).children(note).strip()}}}" if note else ""
        return self.around(node, self.children(node))

    def around(self, node: SyntaxTreeNode, inner: str) -> str:
        match node.type:
            case "paragraph":
                return inner + "\n\n"
            case "heading":
                return f"\\{SECTIONS.get(node.tag, 'subsubsection')}*{{{inner}}}\n\n"
            case "list_item":
                return f"\\item {inner.strip()}\n"
            case "image":
                return image(str(node.attrs["src"]), inner)
            case "link" if is_web_link(address := str(node.attrs["href"])):
                address = re.sub("[%#&]", r"\\\g<0>", quote(address, safe="%#&/:?=@+,;"))
                return f"\\href{{{address}}}{{{inner}}}"
            case kind if kind in COMMANDS:
                return f"\\{COMMANDS[kind]}{{{inner}}}"
            case kind if kind in ENVIRONMENTS:
                return environment(ENVIRONMENTS[kind], inner.strip())
        return inner

    def table(self, node: SyntaxTreeNode) -> str:
        rows = [row.children for section in node.children for row in section.children]
        styles = (str(cell.attrs.get("style", "l")) for cell in rows[0])
        columns = "".join(style.removeprefix("text-align:")[0] for style in styles)
        head, *body = (" & ".join(map(self.children, row)) + " \\\\" for row in rows)
        lines = "\n".join(["\\hline", head, "\\hline", *body, "\\hline"])
        return environment("center", f"\\begin{{tabular}}{{{columns}}}\n{lines}\n\\end{{tabular}}")
