"""Turns LaTeX's tokens into pieces of Markdown. What it does not know keeps its text."""

import re
from urllib.parse import quote

from app.domain.text import quoted
from app.domain.wording import Wording, say
from app.statements import latex_names as names
from app.statements import pieces as write
from app.statements.latex_layout import (
    alignments_of,
    cells_of,
    character_code,
    formula,
    skip_layout,
    split,
    without_styles,
)
from app.statements.latex_pictures import Pictures, options_of, without_braces
from app.statements.latex_tokens import CLOSE, DOLLAR, OPEN, Stream, Token
from app.statements.lengths import share_of_line
from app.statements.pieces import LINE_BREAK, PARAGRAPH, SPACE, Piece

MAX_DEPTH = 20


class Reader:
    def __init__(self, pictures: Pictures, labels: dict[str, str]) -> None:
        self.title = ""
        self.images: list[str] = []
        self.footnotes: list[str] = []
        self.notes: list[Wording] = []
        self._pictures = pictures
        self._depth = 0
        self._in_table = self._in_quote = False
        self._labels = labels

    def read(self, tokens: Stream) -> list[Piece]:
        if self._depth >= MAX_DEPTH:
            return [Piece("text", t.source) for t in tokens if t.kind in ("text", "space", "par")]
        self._depth += 1
        pieces: list[Piece] = []
        switched: dict[str, int] = {}
        while tokens:
            token = tokens.popleft()
            is_switch = token.kind == "command" and token.text in names.SWITCHES
            # On Polygon, `\bf{a} b` leaves b alone.
            has_argument = is_switch and bool(tokens) and tokens[0] == OPEN
            if token.kind == "command" and token.text.isalpha():
                tokens.skip_spaces()
            if has_argument:
                pieces += write.styled(names.SWITCHES[token.text], self.read(tokens.argument()))
            elif is_switch:
                switched.setdefault(names.SWITCHES[token.text], len(pieces))
            else:
                pieces += self.token(token, tokens)
        if "code" in switched:
            start = switched.pop("code")
            pieces[start:] = write.styled("code", pieces[start:])
        for style, start in reversed(switched.items()):
            pieces[start:] = write.styled(style, pieces[start:])
        self._depth -= 1
        return pieces

    def line(self, tokens: Stream) -> str:
        return write.line(self.read(tokens)).strip()

    def token(self, token: Token, rest: Stream) -> list[Piece]:
        match token.kind, token.text:
            case "command", name:
                skip_layout(name, rest)
                return self.command(name, rest)
            case "begin", name:
                body = rest.until(Token("end", name), token, Token("end", name))
                skip_layout(name, body)
                return [PARAGRAPH, *self.environment(name, body), PARAGRAPH]
            case "sign", "{":
                return self.read(rest.until(CLOSE))
            case "sign", "$":
                return self.formula(rest)
            case "sign", "~":
                return [Piece("text", "\u00a0")]
            case ("sign", "}") | ("end", _):
                return []
            case "listing", text:
                return [write.code_block(text)]
            case "verb", text:
                return [Piece("code", text)]
            case "par", _:
                return [PARAGRAPH]
            case "space", _:
                return [SPACE]
        return [self.typed(token.text)]

    def formula(self, rest: Stream) -> list[Piece]:
        """After its first dollar sign. Codeforces writes three for each of TeX's."""
        signs = 1
        while signs < 6 and rest.accept(DOLLAR):
            signs += 1
        source = rest.until(DOLLAR)
        for _ in range(signs - 1):
            rest.accept(DOLLAR)
        return formula(source, display=signs in (2, 6))

    def command(self, name: str, rest: Stream) -> list[Piece]:
        if name in names.STYLES:
            return write.styled(names.STYLES[name], self.read(rest.argument()))
        if name in names.HEADINGS:
            return [Piece("block", f"{'#' * names.HEADINGS[name]} {self.line(rest.argument())}")]
        if name in names.SECTIONS:
            return [Piece("block", f"## {names.SECTIONS[name]}")]
        if name in names.ACCENTS:
            return [Piece("text", names.accented(name, write.plain(self.read(rest.argument()))))]
        if name in names.READS_A_FILE:
            source = quoted(rest.argument().source())
            self.notes.append(say("The statement leaves out {name}.", name=source))
            return []
        match name:
            case "problemname" if rest and rest[0] == OPEN:
                self.title = write.plain(self.read(without_styles(rest.argument())))
            case "(" | "[":
                closer = Token("command", ")" if name == "(" else "]")
                return formula(rest.until(closer), display=name == "[")
            case "ensuremath":
                return formula(rest.argument(), display=False)
            case "\\" | "newline" | "linebreak":
                rest.skip_spaces()
                return [LINE_BREAK]
            case "par" | "item":
                return [PARAGRAPH]
            case "xspace":
                return [SPACE] if rest and rest[0].source[:1] not in ".,;:!?)'}" else []
            case "footnote":
                self.footnotes.append(write.blocks(self.read(rest.argument())))
                return [Piece("inline", f"[^{len(self.footnotes)}]")]
            case "url" | "href":
                return self.link(name, rest)
            case "graphicspath":
                self._pictures.look_in(rest.argument())
            case "includegraphics":
                options = options_of(rest.option())
                return self.image(rest.argument(), options)
            case "illustration":
                options = {"width": rest.argument().source().strip() + "\\textwidth"}
                image = self.image(rest.argument(), options)
                return [PARAGRAPH, *image, *self.caption(rest.argument())]
            case "epigraph":
                words = self.read(rest.argument())
                return [write.quotation(write.blocks([*words, *self.caption(rest.argument())]))]
            case "exmp":
                texts = ("".join(each.text for each in rest.argument()) for _ in range(2))
                return [write.code_block(text) for text in texts]
            case "symbol":
                return [Piece("text", names.character(rest.argument().source().strip()))]
            case "char":
                return [Piece("text", names.character(character_code(rest)))]
            case "caption":
                return self.caption(rest.argument())
            case "ref" | "eqref" | "autoref" | "cref":
                return [Piece("text", self._labels.get(rest.argument().source(), "?"))]
            case _ if name in names.symbols():
                return [Piece("text", names.symbols()[name])]
        return []

    def caption(self, tokens: Stream) -> list[Piece]:
        return [PARAGRAPH, *write.styled("em", self.read(tokens)), PARAGRAPH]

    def link(self, command: str, rest: Stream) -> list[Piece]:
        address = rest.argument().source().strip()
        label = self.read(rest.argument()) if command == "href" else [Piece("text", address)]
        return write.link(label, address)

    def image(self, argument: Stream, options: dict[str, str]) -> list[Piece]:
        written = without_braces(argument).strip()
        if (name := self._pictures.find(written, options)) is None:
            note = say("The image {name} is not beside the statement.", name=quoted(written))
            self.notes.append(note)
            return []
        self.images.append(name)
        if name.lower().endswith(".pdf"):
            # It could not be drawn, and browsers show no PDF as an image.
            return [Piece("inline", f"[{write.escaped(name)}]({quote(name)})")]
        return [write.image(name, name, *self._pictures.size(name, options))]

    def box(self, name: str, body: Stream) -> list[Piece]:
        outer, share = self._pictures.line_share, share_of_line(body.argument().source()) or 1
        # Beside wrapped text, only \linewidth is the box's own.
        if name != "wrapfigure" or Token("command", "linewidth") in body:
            self._pictures.line_share *= share
        pieces = self.read(body)
        self._pictures.line_share = outer
        return pieces

    def environment(self, name: str, body: Stream) -> list[Piece]:
        if name.removesuffix("*") in names.MATHS:
            return formula(body, display=True, environment=names.MATHS[name.removesuffix("*")])
        if name in names.TABLES:
            return self.table(body)
        if name in names.BOXES:
            return self.box(name, body)
        if name in names.DRAWINGS:
            note = say("The statement leaves out a {name} drawing. Supply it as an image.")
            self.notes.append(note.format(name=name))
            return []
        match name:
            case "itemize" | "enumerate" | "description":
                return self.items(body, numbered=name == "enumerate")
            case "quote" | "quotation" | "verse":
                return [write.quotation(write.blocks(self.read(body)))]
            case "problem":
                # Polygon's has the title, two file names and two limits.
                self.title = write.plain(self.read(body.argument()))
                for _ in range(4):
                    body.argument()
            case "Input" | "Output" | "Interaction":
                return [Piece("block", f"## {name}"), *self.read(body)]
        return self.read(body)

    def table(self, body: Stream) -> list[Piece]:
        alignments = alignments_of(body.argument())
        nested, self._in_table = self._in_table, True
        rows = [[self.line(cell) for cell in row] for row in cells_of(body)]
        self._in_table = nested
        rows = [row for row in rows if any(row)]
        if nested:
            # The usual way to give a cell several lines.
            return [Piece("inline", "<br>".join(" ".join(row) for row in rows))]
        return [write.table(rows, alignments)] if rows else []

    def typed(self, text: str) -> Piece:
        """A straight quote is left alone, unless it closes a curly one."""
        text = re.sub('^"(?=---)', "", text)  # the dash of Russian statements
        if re.search("(?<!`)`(?!`)", text):
            self._in_quote = True
        if self._in_quote:
            text, closed = re.subn(r"(?<!')'(?![\w'])", "’", text, count=1)
            self._in_quote = not closed
        return Piece("typed", text)

    def items(self, body: Stream, *, numbered: bool) -> list[Piece]:
        before, *items = split(body, {Token("command", "item")})
        lead = self.read(before)
        lines = []
        for number, item in enumerate(items, 1):
            item.skip_spaces()
            label = write.styled("strong", self.read(item.option() or Stream()))
            text = write.blocks([*label, SPACE, *self.read(item)])
            lines.append(write.hanging(f"{number}. " if numbered else "- ", text))
        return [*lead, Piece("block", "\n".join(lines))]
