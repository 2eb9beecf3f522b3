"""Hints for a program whose answers are right but written in the wrong form."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from decimal import Decimal

from app.domain.hints import Hint
from app.domain.limits import KIB
from app.domain.text import quoted
from app.domain.wording import say
from app.judge.checking import TokenChecker

NO_OUTPUT = say(
    "Your program printed nothing on any input that was tried. It has to print its answer to "
    "standard output."
)
WRONG_CASE = say(
    "Your program prints {printed} where the answer is written {wanted}. Capital and small "
    "letters count as different."
)
NO_LINE_BREAKS = say("Your answers run together. End each one with a line break.")
NO_SPACES = say("The items of your answer run together. Put a space between them.")
EXTRA_TEXT = say(
    "Your program prints more than the answers, for example {printed}. Leave out prompts, labels "
    "and debug output, or send them to standard error."
)
LIST_PRINTED = say(
    "Your program prints {printed}. The answer has no brackets, commas or quotes: print only the "
    "items, with spaces or line breaks between them."
)
DECIMAL_POINT = say(
    "Your program prints {printed} where the answer is the integer {wanted}. Compute and print it "
    "as an integer, without a decimal point."
)
SCIENTIFIC = say(
    "Your program prints {printed} where the answer is {wanted}. Print all the digits, not "
    "scientific notation."
)
FEW_DECIMALS = say(
    "Your program prints {printed} where the answer is {wanted}. Print more digits after the "
    "decimal point."
)
ONLY_FIRST = say(
    "Your program prints only the first of the {count} lines that are expected. If the input "
    "holds several cases or queries, answer each of them."
)

EXACT = TokenChecker()
MAX_OUTPUT_LENGTH = 256 * KIB
LIST_PUNCTUATION = re.compile(r"""[][(){},'"]""")
NUMBER = re.compile(r"-?[0-9]{1,40}(?:\.([0-9]{1,40}))?([Ee][+-]?[0-9]{1,3})?")
# Parts an answer from text that is glued to it, as in "Sum=8".
PIECE = re.compile(rf"{NUMBER.pattern}|[A-Za-z]+|\S")
PROMPT_PIECES = frozenset([*":=?>：？", "enter", "input", "answer", "result", "debug"])
# A wrong value agrees with the right one in fewer digits than this by chance.
TELLING_DIGITS = 3


@dataclass(frozen=True)
class _Output:
    expected: str
    printed: str

    @property
    def expected_lines(self) -> list[str]:
        return [line.strip() for line in self.expected.splitlines() if line.strip()]


@dataclass(frozen=True)
class _Evidence:
    outputs: Sequence[_Output]
    wrong: Sequence[_Output]
    checker: TokenChecker

    def accepts(self, printed: str, expected: str) -> bool:
        return self.checker.mismatch(printed.encode(), expected.encode()) is None

    def always_prints(self, rewrite: Callable[[_Output], str]) -> bool:
        """Whether every output, the right ones too, is this rewriting of the expected one."""
        return all(self.accepts(each.printed, rewrite(each)) for each in self.outputs)

    def wrong_tokens(self) -> list[tuple[str, str]]:
        """Each printed token that differs, with the wanted one. Empty if their counts differ."""
        if any(len(each.printed.split()) != len(each.expected.split()) for each in self.wrong):
            return []
        pairs = dict.fromkeys(
            pair
            for each in self.wrong
            for pair in zip(each.printed.split(), each.expected.split(), strict=True)
        )
        return [pair for pair in pairs if not self.accepts(*pair)]


def format_hints(runs: Sequence[tuple[str, str]], checker: TokenChecker = EXACT) -> list[Hint]:
    """Names the one fault of form that explains every wrong output, if there is one.

    A run is the expected and the printed output of a program that ended normally. The first is
    wrong, and the hint quotes it.
    """
    if not runs or any(len(text) > MAX_OUTPUT_LENGTH for text in runs[0]):
        return []
    outputs = [_Output(*run) for run in runs if max(map(len, run)) <= MAX_OUTPUT_LENGTH]
    wrong = [
        each for each in outputs if checker.mismatch(each.printed.encode(), each.expected.encode())
    ]
    if outputs[0] not in wrong:
        return []
    evidence = _Evidence(outputs, wrong, checker)
    rules = (_no_output, _run_together, _letter_case, _list, _numbers, _only_first, _extra_text)
    return next(([hint] for rule in rules if (hint := rule(evidence))), [])


def _no_output(evidence: _Evidence) -> Hint | None:
    is_silent = not any(each.printed.strip() for each in evidence.outputs)
    return Hint("no-output", NO_OUTPUT) if is_silent and evidence.wrong[0].expected_lines else None


def _run_together(evidence: _Evidence) -> Hint | None:
    first = evidence.wrong[0]
    if len(first.printed.split()) >= len(first.expected.split()):
        return None
    if evidence.always_prints(lambda each: "".join(each.expected_lines)):
        return Hint("no-line-breaks", NO_LINE_BREAKS)
    if evidence.always_prints(lambda each: each.expected.replace(" ", "")):
        return Hint("no-spaces", NO_SPACES)
    return None


def _letter_case(evidence: _Evidence) -> Hint | None:
    pairs = evidence.wrong_tokens()
    if not pairs or any(printed.lower() != wanted.lower() for printed, wanted in pairs):
        return None
    printed, wanted = map(quoted, pairs[0])
    return Hint("wrong-letter-case", WRONG_CASE.format(printed=printed, wanted=wanted))


def _list(evidence: _Evidence) -> Hint | None:
    if any(LIST_PUNCTUATION.search(each.expected) for each in evidence.outputs):
        return None
    # With nothing expected, the brackets may be a wrong answer to a problem about brackets.
    if not any(each.expected_lines for each in evidence.wrong) or not all(
        evidence.accepts(LIST_PUNCTUATION.sub(" ", each.printed), each.expected)
        for each in evidence.wrong
    ):
        return None
    line = next(filter(LIST_PUNCTUATION.search, evidence.wrong[0].printed.splitlines()), None)
    return Hint("list-printed", LIST_PRINTED.format(printed=quoted(line))) if line else None


def _numbers(evidence: _Evidence) -> Hint | None:
    pairs = evidence.wrong_tokens()
    if not pairs or not all(_is_same_number(*pair) for pair in pairs):
        return None
    printed, wanted = pairs[0]
    if "e" in printed.lower():
        code, words = "scientific-notation", SCIENTIFIC
    elif "." in wanted:
        code, words = "too-few-decimals", FEW_DECIMALS
    else:
        code, words = "integer-as-decimal", DECIMAL_POINT
    is_telling = len(pairs) >= TELLING_DIGITS or any(
        Decimal(got) == Decimal(right) or len(Decimal(got).as_tuple().digits) >= TELLING_DIGITS
        for got, right in pairs
    )
    hint = Hint(code, words.format(printed=quoted(printed), wanted=quoted(wanted)))
    return hint if is_telling else None


def _is_same_number(printed: str, wanted: str) -> bool:
    """Whether `printed` is `wanted` with a needless point, an exponent or fewer decimals."""
    got, right = NUMBER.fullmatch(printed), NUMBER.fullmatch(wanted)
    if not got or not right or right[2]:
        return False
    value, error = Decimal(printed), abs(Decimal(printed) - Decimal(wanted))
    decimals, wanted_decimals = len(got[1] or ""), len(right[1] or "")
    if not got[2] and decimals >= wanted_decimals:
        return decimals > wanted_decimals == 0 and not error
    last_place = Decimal(1).scaleb(int(value.as_tuple().exponent))
    if got[2] or not decimals:
        # C++ streams keep six digits. A coarser integer may come from an integer division.
        last_place = min(last_place, Decimal(1).scaleb(value.adjusted() - 5))
    return 2 * error <= last_place


def _only_first(evidence: _Evidence) -> Hint | None:
    counts = [len(each.expected_lines) for each in set(evidence.wrong)]
    count = len(evidence.wrong[0].expected_lines)
    # One line of two, seen once, may as well be all but the last.
    if count < 2 or counts == [2]:
        return None
    if not evidence.always_prints(lambda each: "".join(each.expected_lines[:1])):
        return None
    return Hint("only-first-answer", ONLY_FIRST.format(count=count))


def _extra_text(evidence: _Evidence) -> Hint | None:
    """Finds text that all wrong outputs add to the right answer, and that no answer holds."""
    of_answers = {piece.lower() for each in evidence.outputs for piece in _pieces(each.expected)}
    added = set.intersection(*(_added_pieces(evidence, each) for each in evidence.wrong))
    added -= of_answers
    # Otherwise it may belong to another answer, as "not" does in "not possible".
    beside_any_answer = len(evidence.wrong) == len(evidence.outputs) and (
        len({tuple(each.expected.split()) for each in evidence.wrong}) > 1
    )
    has_word = any(map(str.isalpha, added))
    if not has_word or not (added & PROMPT_PIECES or beside_any_answer):
        return None
    lines = evidence.wrong[0].printed.splitlines()
    words = set(filter(str.isalpha, added))
    line = next(line for line in lines if words & set(map(str.lower, _pieces(line))))
    return Hint("extra-text", EXTRA_TEXT.format(printed=quoted(line)))


def _added_pieces(evidence: _Evidence, output: _Output) -> set[str]:
    """What is printed around the whole right answer. Empty if that answer is not there."""
    missing, added = _pieces(output.expected)[::-1], set()
    for piece in _pieces(output.printed):
        if missing and evidence.accepts(piece, missing[-1]):
            missing.pop()
        else:
            added.add(piece.lower())
    return set() if missing else added


def _pieces(text: str) -> list[str]:
    return [match[0] for match in PIECE.finditer(text)]
