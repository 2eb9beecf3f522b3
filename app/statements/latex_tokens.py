"""Splits LaTeX into tokens, and expands the macros that it defines.

pylatexenc's parser expands no macros and reads listings as LaTeX, so only its tables are used.
"""

import re
from collections import deque
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Literal, get_args

Kind = Literal["command", "begin", "end", "verb", "listing", "par", "space", "sign", "text"]

# How many characters all expansions together may produce. It ends macros that call themselves.
MAX_EXPANDED_CHARACTERS = 300_000
TOKEN = re.compile(
    r"""
    (?P<comment>%[^\n]*(?:\n(?![ \t]*\n)[ \t]*)?
      | \\begin\{comment\}.*?(?:\\end\{comment\}|\Z))
    | \\begin\{(?P<name>[vV]erbatim\*?|lstlisting|minted|alltt)\}
      (?:(?<!\{verbatim\})\[[^\]]{0,500}\])?(?:(?<=\{minted\}|.{7}\])\{\w+\})?
      (?P<listing>.*?)(?:\\end\{(?P=name)\}|\Z)
    | \\(?:verb\*?|lstinline(?:\[[^\]\n]{0,200}\])?)(?:(?P<brace>\{)|(?P<mark>[^a-zA-Z\s]))
      (?P<verb>[^\n]{0,500}?)(?(brace)\}|(?P=mark))
    | (?P<address>\\(?:url|href)\{[^{}\n]{0,2000}\})
    | \\begin\s*\{(?P<begin>[a-zA-Z]+\*?)\}
    | \\end\s*\{(?P<end>[a-zA-Z]+\*?)\}
    | \\(?P<command>[a-zA-Z]+|.)
    | (?P<par>[ \t]*\n[ \t]*\n\s*)
    | (?P<space>\s+)
    | (?P<sign>\#[1-9]|[{}\[\]$&~*])
    | (?P<text>[^\\%{}\[\]$&~*\#\s]+|.)
    """,
    re.VERBOSE | re.DOTALL,
)
DEFINERS = {"newcommand", "renewcommand", "providecommand", "def", "DeclareMathOperator"}
# Whether each holds on a web page, which problemtools makes with plasTeX. None if it takes TeX to
# tell; both branches are then kept.
CONDITIONS: Mapping[str, bool | None] = {
    **dict.fromkeys(("iftrue", "ifplastex"), True),
    **dict.fromkeys(("iffalse", "ifpdf"), False),
    **dict.fromkeys(("if", "ifx", "ifnum", "ifdim", "ifodd", "ifcase", "ifmmode", "ifdefined")),
}


@dataclass(frozen=True)
class Token:
    kind: Kind
    text: str

    @property
    def source(self) -> str:
        if self.kind in ("begin", "end"):
            return f"\\{self.kind}{{{self.text}}}"
        return {"command": "\\" + self.text, "par": " ", "space": " "}.get(self.kind, self.text)


OPEN, CLOSE, STAR, DOLLAR = (Token("sign", sign) for sign in "{}*$")
OPEN_OPTION, CLOSE_OPTION = Token("sign", "["), Token("sign", "]")
KINDS: tuple[Kind, ...] = get_args(Kind)


@dataclass(frozen=True)
class Macro:
    arguments: int
    default: list[Token] | None
    body: list[Token]


def tokenise(tex: str) -> Iterator[Token]:
    for match in TOKEN.finditer(tex):
        if match["address"]:
            # Inside an address, % and ~ are ordinary characters.
            command, _, address = match[0][1:-1].partition("{")
            address = re.sub(r"\\([%#&_~])", r"\1", address)
            yield from (Token("command", command), OPEN, Token("verb", address), CLOSE)
        elif not match["comment"]:
            kind = next(kind for kind in KINDS if match[kind] is not None)
            yield Token(kind, match[kind])


class Stream(deque[Token]):
    """Tokens, taken from the left the way TeX takes arguments."""

    def skip_spaces(self) -> None:
        while self and self[0].kind == "space":
            self.popleft()

    def accept(self, token: Token) -> bool:
        found = bool(self) and self[0] == token
        if found:
            self.popleft()
        return found

    def until(self, closer: Token, opener: Token = OPEN, nested_closer: Token = CLOSE) -> "Stream":
        """Takes the tokens up to `closer`, or all if it is missing, and drops the closer."""
        taken, depth = Stream(), 0
        while self:
            token = self.popleft()
            if token == closer and depth <= 0:
                break
            depth += (token == opener) - (token == nested_closer)
            taken.append(token)
        return taken

    def argument(self) -> "Stream":
        self.skip_spaces()
        if self.accept(OPEN):
            return self.until(CLOSE)
        if not self:
            return Stream()
        token = self.popleft()
        if token.kind == "text" and len(token.text) > 1:
            self.appendleft(Token("text", token.text[1:]))
            token = Token("text", token.text[0])
        elif token.kind == "command" and token.text.isalpha():
            self.skip_spaces()
        return Stream([token])

    def option(self) -> "Stream | None":
        return self.until(CLOSE_OPTION) if self.accept(OPEN_OPTION) else None

    def source(self) -> str:
        parts, after_word = [], False
        for token in self:
            parts.append(" " * (after_word and token.source[:1].isalpha()) + token.source)
            after_word = token.kind == "command" and token.text.isalpha()
        return "".join(parts)


class Conditionals:
    """Follows `\\if…`, `\\else` and `\\fi`, and the switches that `\\newif` makes."""

    def __init__(self) -> None:
        self._known = dict(CONDITIONS)
        self._open: list[bool | None] = []

    def take(self, name: str, pending: Stream) -> bool:
        """Whether the command is one of these. A branch that does not hold is dropped."""
        switch = re.fullmatch("(.+)(true|false)", name)
        if name in self._known:
            if self._known[name] is not False or self._skip_branch(pending) == "else":
                self._open.append(self._known[name])
        elif name in ("else", "fi") and self._open:
            if name == "fi" or (self._open[-1] and self._skip_branch(pending)):
                self._open.pop()
        elif name == "newif":
            self._known.setdefault(pending.argument().source().removeprefix("\\"), False)
        elif switch and f"if{switch[1]}" in self._known:
            self._known[f"if{switch[1]}"] = switch[2] == "true"
        else:
            return False
        return True

    def _skip_branch(self, pending: Stream) -> str:
        """Returns the command that ends it."""
        depth = 0
        while pending:
            token = pending.popleft()
            if token.kind == "command":
                if not depth and token.text in ("else", "fi"):
                    return token.text
                depth += (token.text in self._known) - (token.text == "fi")
        return "fi"


def expanded(tex: str, texts: Mapping[str, str]) -> Stream:
    """`texts` are what some commands stand for, unless the statement defines them."""
    pending, done, conditionals = Stream(tokenise(tex)), Stream(), Conditionals()
    macros = {name: Macro(0, None, [Token("text", text)]) for name, text in texts.items()}
    allowance = MAX_EXPANDED_CHARACTERS
    while pending:
        token = pending.popleft()
        if token.kind == "command" and token.text in DEFINERS:
            pending.accept(STAR)
            name = pending.argument().source().strip().removeprefix("\\")
            macros[name] = read_definition(token.text, pending)
        elif token.kind == "command" and token.text in macros and allowance > 0:
            allowance -= expand(macros[token.text], pending, allowance)
        elif token.kind != "command" or not conditionals.take(token.text, pending):
            done.append(token)
    return done


def read_definition(definer: str, pending: Stream) -> Macro:
    if definer == "DeclareMathOperator":
        return Macro(0, None, [Token("command", "operatorname"), OPEN, *pending.argument(), CLOSE])
    if definer == "def":
        parameters = pending.until(OPEN).source().count("#")
        return Macro(min(parameters, 9), None, list(pending.until(CLOSE)))
    pending.skip_spaces()
    count = (pending.option() or Stream()).source().strip()
    default = pending.option()
    return Macro(
        int(count) if re.fullmatch("[0-9]", count) else 0,
        None if default is None else list(default),
        list(pending.argument()),
    )


def expand(macro: Macro, pending: Stream, allowance: int) -> int:
    """Puts the macro's replacement in front of `pending`, and returns what that cost."""
    values: list[list[Token]] = []
    if macro.default is not None:
        given = pending.option()
        values.append(macro.default if given is None else list(given))
    values += [list(pending.argument()) for _ in range(macro.arguments - len(values))]
    parameters = {Token("sign", f"#{number}"): value for number, value in enumerate(values, 1)}
    parts = [parameters.get(token, [token]) for token in macro.body]
    cost = 1 + len(parts)
    for part in parts:
        cost += sum(1 + len(token.text) for token in part) if cost <= allowance else 0
    if cost <= allowance:
        for part in reversed(parts):
            pending.extendleft(reversed(part))
    return cost
