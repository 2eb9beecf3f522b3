"""Finds the parts of lists, tables, formulas and titles among the tokens."""

import re
from collections import Counter
from collections.abc import Iterator

from app.statements import latex_names as names
from app.statements.latex_tokens import CLOSE, DOLLAR, OPEN, STAR, Stream, Token
from app.statements.pieces import Piece

ROW_ENDS = {Token("command", "\\"), Token("command", "tabularnewline")}
MAX_COLUMN_SPAN = 20
NUMBERED = re.compile(r"\\begin\{(?:wrap)?(figure|table|equation)\*?\}|\\label\{([^{}]*)\}")


def skip_layout(name: str, tokens: Stream) -> None:
    if name in names.LENGTHS and tokens and names.LENGTH.fullmatch(tokens[0].text):
        tokens.popleft()
    elif name == "cmidrule":
        tokens.until(OPEN)
        tokens.until(CLOSE)
    for argument in names.LAYOUT_ARGUMENTS.get(name, ""):
        if argument == "*":
            tokens.accept(STAR)
        elif argument == "[":
            tokens.option()
        else:
            tokens.argument()


def character_code(tokens: Stream) -> str:
    """Takes the number after `\\char`."""
    code = names.CHARACTER_CODE.match(tokens[0].text) if tokens else None
    if code is None:
        return ""
    if rest := tokens.popleft().text[code.end() :]:
        tokens.appendleft(Token("text", rest))
    elif code[0] == "`" and tokens:
        return "`" + tokens.popleft().text
    else:
        tokens.skip_spaces()
    return code[0]


def split(tokens: Stream, separators: set[Token]) -> list[Stream]:
    """Splits at the separators that are in no inner group or environment."""
    parts, depth = [Stream()], 0
    for token in tokens:
        depth += (token == OPEN or token.kind == "begin") - (token == CLOSE or token.kind == "end")
        if depth <= 0 and token in separators:
            parts.append(Stream())
        else:
            parts[-1].append(token)
    return parts


def cells_of(body: Stream) -> list[list[Stream]]:
    rows = []
    for number, row in enumerate(split(body, ROW_ENDS)):
        if number:
            skip_layout("\\", row)
        cells = []
        for cell in split(row, {Token("sign", "&")}):
            span = re.search(r"\\multicolumn\{([0-9]{1,3})\}", cell.source())
            covered = min(int(span[1]), MAX_COLUMN_SPAN) - 1 if span else 0
            cells += [cell, *(Stream() for _ in range(covered))]
        rows.append(cells)
    return rows


def alignments_of(columns: Stream) -> str:
    return "".join(re.findall("[lcrpmbX]", re.sub(r"\{[^{}]*\}|\\[a-zA-Z]+", "", columns.source())))


def formula(tokens: Stream, *, display: bool, environment: str = "") -> list[Piece]:
    latex = names.NOT_FOR_MATHML.sub("", Stream(outside_text(tokens)).source())
    latex = re.sub(r"\\t(?=\{)", r"\\texttt", latex)
    # A trailing backslash would escape the closing dollar sign.
    latex = latex.rstrip("\\ ").strip()
    if not latex:
        return []
    if environment:
        latex = f"\\begin{{{environment}}} {latex} \\end{{{environment}}}"
    return [Piece("block", f"$${latex}$$") if display else Piece("inline", f"${latex}$")]


def outside_text(tokens: Stream) -> Iterator[Token]:
    """Rewrites `\\text{if $a$}` without its dollar signs, which would end a Markdown formula."""
    inside = False
    for token in tokens:
        if token == DOLLAR:
            inside = not inside
            yield from [CLOSE] if inside else [Token("command", "text"), OPEN]
        elif token.kind in ("verb", "listing"):
            yield Token("text", " ".join(token.text.replace("$", "\\$").split()))
        else:
            yield token


def without_styles(tokens: Stream) -> Stream:
    styles = {Token("command", name) for name in names.STYLES | names.SWITCHES} | {DOLLAR}
    return Stream(token for token in tokens if token not in styles)


def label_numbers(tokens: Stream) -> dict[str, str]:
    """The number of the figure, table or equation that each label follows."""
    counts: Counter[str] = Counter()
    numbers, latest = {}, ""
    for kind, label in NUMBERED.findall(tokens.source()):
        if kind:
            counts[kind] += 1
            latest = str(counts[kind])
        elif latest:
            numbers[label] = latest
    return numbers
