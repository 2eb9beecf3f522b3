"""Just enough of the C preprocessor to know which lines are surely compiled."""

import re
from dataclasses import dataclass

DIRECTIVE = re.compile(r"\s*+#\s*+(\w++)\s*+(.*)")
SIMPLE_CONDITION = re.compile(r"(!?)\s*+(defined\b)?[\s(]*+(\w++)[\s)]*+")
DEFINED_BY_THE_JUDGE = {"ONLINE_JUDGE": "1", "__GNUC__": "1", "__linux__": "1"}
CODE_DIRECTIVES = ("include", "define")


@dataclass
class _Conditional:
    is_active: bool
    # No later branch counts: an earlier one was taken, or may have been.
    is_settled: bool


def without_inactive_lines(code: str) -> str:
    """Blanks each branch that is compiled out, or whose condition is too hard to tell."""
    macros = dict(DEFINED_BY_THE_JUDGE)
    nesting = [_Conditional(is_active=True, is_settled=True)]
    kept = []
    for line in code.split("\n"):
        directive = DIRECTIVE.match(line)
        word, rest = (directive[1], directive[2].strip()) if directive else ("", "")
        if word in ("if", "ifdef", "ifndef"):
            nesting.append(_Conditional(is_active=False, is_settled=not nesting[-1].is_active))
        current = nesting[-1]
        if word in ("if", "ifdef", "ifndef", "elif", "else") and len(nesting) > 1:
            holds = _holds(word, rest, macros)
            current.is_active = bool(holds) and not current.is_settled
            current.is_settled |= holds is not False
        elif word == "endif" and len(nesting) > 1:
            nesting.pop()
        elif word == "define" and current.is_active and (parts := rest.split(maxsplit=1)):
            macros[parts[0]] = "".join(parts[1:])
        elif word == "undef" and current.is_active:
            macros.pop(rest, None)
        is_code = current.is_active and (not directive or word in CODE_DIRECTIVES)
        kept.append(line if is_code else " " * len(line))
    return "\n".join(kept)


def _holds(word: str, condition: str, macros: dict[str, str]) -> bool | None:
    if word == "else":
        return True
    simple = SIMPLE_CONDITION.fullmatch(condition)
    if not simple:
        return None
    negated, asks_if_defined, name = simple.groups()
    if name.startswith("__") and name not in macros:
        return None
    if word in ("ifdef", "ifndef") or asks_if_defined:
        return (name in macros) != (word == "ifndef" or bool(negated))
    value = name if name.isdigit() else macros.get(name, "0")
    return bool(value.strip("0")) != bool(negated) if value.isdigit() else None
