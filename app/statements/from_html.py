"""An HTML statement as Markdown. Nothing is fetched, and no script or style is kept.

The tree is the one that a browser builds. It is written through `pieces`, as LaTeX is, since
general converters know neither formulas nor which text our dialect would read as markup.
"""

import re
from collections.abc import Callable, Iterable, Mapping
from itertools import groupby

from selectolax.lexbor import LexborHTMLParser, LexborNode

from app.domain.text import printable, quoted
from app.domain.wording import Wording, say
from app.statements import pieces as write
from app.statements.from_latex import ConvertedStatement
from app.statements.html_formulas import formula_pieces, latex_of, latex_of_picture, with_formulas
from app.statements.html_islands import island_markdown
from app.statements.html_source import as_html
from app.statements.lengths import css_length
from app.statements.pieces import LINE_BREAK, PARAGRAPH, Piece

# Given a picture's `src`, the name under which it is stored. None if it is not.
ImageName = Callable[[str], str | None]

MAX_DEPTH = 120
# Markdown's parser drops what is nested much deeper in lists and quotations.
MAX_CONTAINERS = 6
# Larger tables would use up the tags that a statement may have.
MAX_HTML_CELLS = 500
STYLES = {"b": "strong", "strong": "strong", "i": "em", "em": "em", "var": "em", "cite": "em"}
STYLES |= {"u": "u", "ins": "u", "s": "s", "strike": "s", "del": "s", "sub": "sub", "sup": "sup"}
STYLES |= dict.fromkeys(("code", "tt", "kbd", "samp"), "code")
# In an element's style, or in the classes that Codeforces has.
STYLE_RULES = {
    "code": re.compile(r"tex-font-style-tt"),
    "strong": re.compile(r"(?<!-)font-weight:(?:bold|[6-9]00)|tex-font-style-bf"),
    "em": re.compile(r"(?<!-)font-style:italic|tex-font-style-it"),
    "s": re.compile(r"text-decoration(?:-line)?:line-through"),
    "u": re.compile(r"text-decoration(?:-line)?:underline"),
    "sup": re.compile(r"vertical-align:super"),
    "sub": re.compile(r"vertical-align:sub"),
}
BLOCKS = {"p", "div", "center", "section", "article", "header", "footer", "address", "figure"}
BLOCKS |= {"figcaption", "details", "summary", "dl", "dt", "dd", "li", "ul", "ol", "blockquote"}
BLOCKS |= {"table", "caption", "tr", "td", "th", "fieldset", "legend", "form"}
UNSEEN = {"-comment", "script", "style", "title", "template", "xml", "noscript", "noembed"}
EMBEDDED = {"svg", "canvas", "iframe", "object", "embed", "video", "audio"}
LAYS_OUT_LINES = "p, br, div:not(.md), li, table"
KATEX = {"katex", "katex-display"}


def html_to_markdown(html: str, image_name: ImageName) -> ConvertedStatement:
    """Raises `TooLargeError` for a statement of too many tags."""
    source = as_html(printable(re.sub(r"\r\n?|\f", "\n", html.replace("\ufeff", ""))))
    tree = LexborHTMLParser(f"<!DOCTYPE html><body>{source}")
    reader = _Reader(image_name, has_tex_scripts=tree.css_first("math.script") is not None)
    # In plain text, the author's own lines are all the layout that there is.
    inherited = frozenset(() if tree.css_first(LAYS_OUT_LINES) else ["lines"])
    markdown = _blocks(reader.children(tree.body, inherited)) if tree.body else ""
    return ConvertedStatement(
        title=None,
        markdown=printable(markdown) + "\n" if markdown else "",
        images=tuple(dict.fromkeys(reader.images)),
        notes=tuple(dict.fromkeys(reader.notes)),
    )


class _Reader:
    """Its text pieces are raw: they may hold formulas, and a newline for each line break.

    `inherited` holds the styles that are in force, and "lines" where newlines count.
    """

    def __init__(self, image_name: ImageName, *, has_tex_scripts: bool) -> None:
        self.images: list[str] = []
        self.notes: list[Wording] = []
        self._image_name, self._has_tex_scripts = image_name, has_tex_scripts
        self._depth = self._containers = 0

    def children(self, node: LexborNode, inherited: frozenset[str]) -> list[Piece]:
        if self._depth >= MAX_DEPTH:
            return [_text(node.text(separator=" "), inherited)]
        self._depth += 1
        pieces = []
        for child in node.iter(include_text=True):
            pieces += self._node(child, inherited)
        self._depth -= 1
        return pieces

    def _node(self, node: LexborNode, inherited: frozenset[str]) -> list[Piece]:
        tag = node.tag or ""
        if node.is_text_node:
            return [_text(node.text(), inherited)]
        if tag in UNSEEN:
            return []
        classes = (node.attributes.get("class") or "").split()
        look = _style(node.attributes) + " ".join(classes)
        if "display:none" in look or "hidden" in node.attributes:
            return []
        if tag in ("math", "mjx-container") or KATEX.intersection(classes) or "MathJax" in look:
            return self._formula(node, look)
        if "md" in classes:
            return [Piece("block", island_markdown(node.text(), self._picture))]
        if "white-space:pre" in look:
            inherited |= {"lines"}
        styles = [
            style
            for style, rule in STYLE_RULES.items()
            if style not in inherited and (STYLES.get(tag) == style or rule.search(look))
        ]
        pieces = self._element(node, tag, inherited.union(styles))
        for style in styles:
            pieces = _styled(style, pieces)
        return pieces

    def _element(self, node: LexborNode, tag: str, inherited: frozenset[str]) -> list[Piece]:
        if tag in EMBEDDED:
            note = say("The statement leaves out an embedded {name}.")
            self.notes.append(note.format(name=f"<{tag}>"))
            return []
        match tag:
            case "br":
                return [Piece("text", "\n")]
            case "hr":
                return [Piece("block", "***")]
            case "img" if latex := latex_of_picture(node):
                return formula_pieces(latex, display=False)
            case "img":
                return [Piece("inline", self._picture(node.attributes))]
            case "pre":
                return self._listing(node)
            case "h1" | "h2" | "h3" | "h4" | "h5" | "h6":
                title = _line(self.children(node, inherited | {"strong"}))
                # The statement's own sections are of the second level.
                return [Piece("block", title and f"{'#' * max(3, int(tag[1]))} {title}")]
            case "a" if "link" not in inherited:
                label = self.children(node, inherited | {"link"})
                address = (node.attributes.get("href") or "").strip()
                has_blocks = any(piece.kind == "block" for piece in label)
                return label if has_blocks else write.link(_finished(label), address)
            case "ul" | "ol" | "blockquote" | "table" if self._containers < MAX_CONTAINERS:
                self._containers += 1
                read = {"blockquote": self._quotation, "table": self._table}.get(tag, self._list)
                pieces = read(node, inherited)
                self._containers -= 1
                return pieces
        pieces = self.children(node, inherited)
        return [PARAGRAPH, *pieces, PARAGRAPH] if tag in BLOCKS else pieces

    def _formula(self, node: LexborNode, look: str) -> list[Piece]:
        # MathJax 2 keeps the source in a script after its preview and its output.
        if "MathJax_Preview" in look or ("MathJax" in look and self._has_tex_scripts):
            return []
        if (latex := latex_of(node)) is None:
            drawn = node.css_first(".katex-html") or node
            text = " ".join(drawn.text().replace("\u200b", "").split())
            note = say("The formula {text} has lost its source, and is shown as plain text.")
            self.notes.append(note.format(text=quoted(text)))
            return [Piece("inline", write.escaped(text))]
        is_block = node.attributes.get("display") in ("block", "true")
        is_block |= "katex-display" in look or "_Display" in look
        return formula_pieces(latex, display=is_block)

    def _picture(self, attributes: Mapping[str, str | None]) -> str:
        source = (attributes.get("src") or "").strip()
        description = " ".join((attributes.get("alt") or attributes.get("title") or "").split())
        if not source or (name := self._image_name(source)) is None:
            note = say("The picture {name} is not among the problem's files, and is left out.")
            self.notes.append(note.format(name=quoted(source, 200)))
            return write.escaped(f"[{description or '…'}]")
        self.images.append(name)
        stated = dict(re.findall(r"(?:^|;)(width|height):([^;]*)", _style(attributes)))
        width, height = (
            css_length(stated.get(side) or attributes.get(side) or "")
            for side in ("width", "height")
        )
        return write.image(name, description, width, height).text

    def _listing(self, node: LexborNode) -> list[Piece]:
        parts, pictures = [], []
        for each in node.traverse(include_text=True):
            if each.is_text_node:
                parts.append(each.text())
            elif each.tag == "br" or (each.tag in BLOCKS and parts and parts[-1][-1:] != "\n"):
                parts.append("\n")
            elif each.tag == "img":
                pictures.append(Piece("inline", self._picture(each.attributes)))
        text = "".join(parts).replace("\u00a0", " ")
        return [write.code_block(text) if text.strip() else PARAGRAPH, *pictures, PARAGRAPH]

    def _quotation(self, node: LexborNode, inherited: frozenset[str]) -> list[Piece]:
        return [write.quotation(_blocks(self.children(node, inherited)))]

    def _list(self, node: LexborNode, inherited: frozenset[str]) -> list[Piece]:
        # What stands between the items, such as an inner list, belongs to the one before it.
        items: list[list[Piece]] = [[]]
        for child in node.iter(include_text=True):
            if child.tag == "li":
                items.append([])
            items[-1] += self._node(child, inherited)
        lines = [
            write.hanging(f"{number}. " if node.tag == "ol" else "- ", _blocks(item))
            for number, item in enumerate(items[1:], _number(node, "start"))
        ]
        return [PARAGRAPH, *items[0], Piece("block", "\n".join(lines))]

    def _table(self, node: LexborNode, inherited: frozenset[str]) -> list[Piece]:
        caption, rows = [], []
        for part in node.iter():
            if part.tag == "caption":
                caption += self._node(part, inherited)
            for row in (each for each in part.iter() if each.tag == "tr"):
                cells = (each for each in row.iter() if each.tag in ("td", "th"))
                rows.append([(cell, self.children(cell, inherited)) for cell in cells])
        cells_in_all = [cell for row in rows for cell in row]
        if not cells_in_all:
            return caption
        # A Markdown table always has a head.
        lacks_head = len(cells_in_all) <= MAX_HTML_CELLS and any(c.tag != "th" for c, _ in rows[0])
        if lacks_head or any(_spans(cell) or _has_blocks(pieces) for cell, pieces in cells_in_all):
            return [*caption, _html_table(rows)]
        lines = [[_line(pieces) for _, pieces in row] for row in rows if row]
        return [*caption, write.table(lines, "")]


def _html_table(rows: list[list[tuple[LexborNode, list[Piece]]]]) -> Piece:
    lines = ("<tr>" + "".join(_html_cell(*cell) for cell in row) + "</tr>" for row in rows)
    return Piece("block", "\n".join(["<table>", *lines, "</table>"]))


def _html_cell(cell: LexborNode, pieces: list[Piece]) -> str:
    text = _blocks(pieces)
    if not re.fullmatch(r"[\w ,.]*", text):
        # Between blank lines, a cell holds Markdown again.
        text = f"\n\n{text}\n\n"
    return f"<{cell.tag}{_spans(cell)}>{text}</{cell.tag}>"


def _spans(cell: LexborNode) -> str:
    spans = {name: _number(cell, name) for name in ("colspan", "rowspan")}
    return "".join(f' {name}="{span}"' for name, span in spans.items() if span > 1)


def _number(node: LexborNode, attribute: str) -> int:
    stated = re.fullmatch(r"\s*([0-9]{1,6})\s*", node.attributes.get(attribute) or "")
    return int(stated[1]) if stated else 1


def _style(attributes: Mapping[str, str | None]) -> str:
    return "".join((attributes.get("style") or "").lower().split()) + ";"


def _has_blocks(pieces: Iterable[Piece]) -> bool:
    return any(piece.kind == "block" and piece.text for piece in pieces)


def _text(text: str, inherited: frozenset[str]) -> Piece:
    if "lines" in inherited:
        text = re.sub("  +", lambda run: "\u00a0" * len(run[0]), text.expandtabs(4))
        return Piece("text", text)
    return Piece("text", re.sub(r"[ \t\r\n]+", " ", text))


def _finished(pieces: Iterable[Piece]) -> list[Piece]:
    """Raw text becomes text, formulas and line breaks."""
    result: list[Piece] = []
    for is_text, run in groupby(pieces, lambda piece: piece.kind == "text"):
        found = list(run)
        for piece in with_formulas("".join(each.text for each in found)) if is_text else found:
            result += _broken(piece) if piece.kind == "text" else [piece]
    return result


def _broken(piece: Piece) -> list[Piece]:
    first, *others = piece.text.split("\n")
    lines = (part for text in others for part in (LINE_BREAK, Piece("text", text)))
    return [Piece("text", first), *lines]


def _styled(style: str, pieces: list[Piece]) -> list[Piece]:
    if all(piece.kind == "text" and not piece.text.strip() for piece in pieces):
        return pieces
    if style != "code":
        return write.styled(style, _finished(pieces))
    # MathJax leaves code alone.
    parts = (_broken(piece) if piece.kind == "text" else [piece] for piece in pieces)
    return write.styled(style, [piece for part in parts for piece in part])


def _paragraphs(pieces: Iterable[Piece]) -> list[Piece]:
    """Finished, with trimmed lines. An empty line ends a paragraph."""
    result: list[Piece] = []
    for is_block, run in write.runs(_finished(pieces)):
        if is_block:
            result += run
            continue
        lines: list[list[Piece]] = [[]]
        for piece in run:
            if piece == LINE_BREAK:
                lines.append([])
            else:
                lines[-1].append(piece)
        for is_filled, texts in groupby(map(_trimmed, lines), bool):
            result.append(Piece("inline", "<br>".join(texts)) if is_filled else PARAGRAPH)
    return result


def _trimmed(pieces: list[Piece]) -> str:
    text = write.line(pieces).rstrip().lstrip(" ")
    # Markdown would strip the indent of a figure that is drawn with characters.
    return "&nbsp;" + text[1:] if text.startswith("\u00a0") else text


def _blocks(pieces: Iterable[Piece]) -> str:
    return write.blocks(_paragraphs(pieces))


def _line(pieces: Iterable[Piece]) -> str:
    return "<br>".join(" ".join(each.text.split("\n")) for each in _paragraphs(pieces) if each.text)
