"""Hints from what a program visibly does on maps, whatever the grid problem."""

import re
from collections.abc import Sequence

from app.domain.hints import Hint
from app.domain.limits import KIB
from app.domain.text import quoted
from app.domain.verdicts import Verdict
from app.domain.wording import say
from app.explain.format_hints import EXTRA_TEXT, NO_LINE_BREAKS, WRONG_CASE
from app.explain.lab import Lab, Trial

NO_OUTPUT = say(
    "Your program prints nothing. It has to print one line for each map to standard output."
)
ONLY_FIRST_MAP = say(
    "Your program answers only the first map. An input holds several: keep reading until the "
    "line of zeros."
)
END_MARK_IGNORED = say(
    "Your program does not stop at the line of zeros. That line ends the input; it is not a map."
)
ENDLESS_OUTPUT = say(
    "On this input your program never stops printing. Check that every way through your main "
    "loop, also one that skips ahead, reads the next map."
)
ENDLESS_LOOP = say(
    "Your program does not finish even on an input this small, so it is stuck, not slow. "
    "Look for a loop or a search that can come back to the same state for ever."
)
TOO_MUCH_MEMORY = say(
    "Your program runs out of memory even on a small input. Look for an array that is far "
    "larger than the limits of the problem need, or a list or queue that never stops growing."
)
MEMORY_HINT = Hint("memory-on-small-input", TOO_MUCH_MEMORY)
CARRIED_OVER = say(
    "Your program is right on each of these maps alone, but not on one after the other. "
    "Something from the earlier map is still there when the next one begins."
)
# What is left of an answer when text is glued to it, as in "Case#1:8".
PIECE = re.compile(r"-?[0-9]+|[A-Za-z]+")
NUMBER = re.compile(r"-?[0-9]+")


def format_hints(lab: Lab, probe: Trial) -> list[Hint]:
    """`probe` is a run on many small maps."""
    if probe.verdict is not Verdict.WA:
        return []
    text = probe.run.stdout[: 256 * KIB].decode(errors="replace")
    printed, wanted = text.split(), probe.expected.split()
    if not printed:
        return [Hint("no-output", NO_OUTPUT)]
    if "".join(printed) == "".join(wanted):
        return [Hint("no-line-breaks", NO_LINE_BREAKS)]
    if _answers_only_first_map(lab, probe):
        return [Hint("only-first-map", ONLY_FIRST_MAP)]
    if printed[: len(wanted)] == wanted and _answers_end_mark(lab, printed[len(wanted) :]):
        return [Hint("end-mark-ignored", END_MARK_IGNORED)]
    return [*_case_hints(printed, wanted), *_extra_text_hints(text, probe)]


def runaway_hints(lab: Lab, counterexample: Trial) -> list[Hint]:
    """For a small input on which the program ran out of time, memory or room for output."""
    if counterexample.verdict is Verdict.MLE:
        return [MEMORY_HINT]
    began_well = (
        counterexample.run.stdout.split()[:1] == counterexample.expected.encode().split()[:1]
    )
    if began_well and lab.try_maps([], tight_limits=True).verdict is Verdict.OLE:
        return [Hint("end-mark-ignored", END_MARK_IGNORED)]
    if counterexample.verdict is Verdict.OLE or len(counterexample.run.stdout) > 16 * KIB:
        return [Hint("endless-output", ENDLESS_OUTPUT)]
    return [Hint("endless-loop", ENDLESS_LOOP)]


def carry_over_hints(lab: Lab, counterexample: Trial) -> list[Hint]:
    maps = counterexample.maps
    answered_each = len(counterexample.printed_answers()) == len(maps)
    if (
        2 <= len(maps) <= 4
        and answered_each
        and not any(lab.try_maps([each]).failed for each in maps)
    ):
        return [Hint("depends-on-earlier-map", CARRIED_OVER)]
    return []


def _answers_only_first_map(lab: Lab, probe: Trial) -> bool:
    """Whatever follows the first map makes no difference to the output."""
    if len(probe.maps) < 10 or len(probe.printed_answers()) > 3:
        return False
    # From several starts, since a program may also stop after a certain kind of answer.
    starts = {answer: index for index, answer in enumerate(probe.answers[:-5])}
    for start in list(starts.values())[:3]:
        alone = lab.try_maps(probe.maps[start : start + 1]).run.stdout
        if not alone.split() or lab.try_maps(probe.maps[start:]).run.stdout != alone:
            return False
    return True


def _answers_end_mark(lab: Lab, surplus: Sequence[str]) -> bool:
    looks_like_answer = len(surplus) == 1 and PIECE.fullmatch(surplus[0])
    return bool(looks_like_answer) and len(lab.try_maps([]).printed_answers()) == 1


def _case_hints(printed: Sequence[str], wanted: Sequence[str]) -> list[Hint]:
    spelling = {token.lower(): token for token in wanted}
    for token in printed:
        if spelling.get(token.lower(), token) != token:
            words = WRONG_CASE.format(printed=quoted(token), wanted=quoted(spelling[token.lower()]))
            return [Hint("wrong-letter-case", words)]
    return []


def _extra_text_hints(text: str, probe: Trial) -> list[Hint]:
    wanted = probe.expected.lower().split()
    if text.lower().split() == wanted:
        return []
    pieces = iter(PIECE.findall(text.lower()))
    holds_every_answer = all(token in pieces for token in wanted)
    if not holds_every_answer and len(text.split()) < 2 * len(wanted):
        return []
    forms = set(map(_form, wanted))
    extra = next((line for line in probe.printed_answers() if _form(line) not in forms), None)
    # Nothing but answers, too many of them, is a fault of logic that this would misname.
    return [Hint("extra-text", EXTRA_TEXT.format(printed=quoted(extra)))] if extra else []


def _form(line: str) -> str:
    """Where answers are numbers, any other number may be meant as one too."""
    return NUMBER.sub("0", line.lower())
