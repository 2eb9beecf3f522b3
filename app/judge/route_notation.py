"""Routes as students write them: "SR R D", "srrd", "shoot right, right, down" or "射右 右 下"."""

import re
from collections.abc import Iterable

from app.domain.routes import Direction, IllegalRouteError, Step
from app.domain.text import quoted
from app.domain.wording import say

SPELLINGS = {
    "U": ("UP", "上", "↑"),
    "D": ("DOWN", "下", "↓"),
    "L": ("LEFT", "左", "←"),
    "R": ("RIGHT", "右", "→"),
    "S": ("SHOOT", "FIRE", "射击", "开火", "射"),
    "": ("MOVE", "->", " ", ",", ";", "、", "向"),
}
LETTER_OF = {word: letter for letter, words in SPELLINGS.items() for word in words}
WORD = re.compile("|".join(map(re.escape, LETTER_OF)))
# Chinese puts the direction first: 向右射击.
SHOT_AFTER_DIRECTION = re.compile("向([上下左右])(?:射击|开火|射)")
DIRECTIONS = {direction.name[0]: direction for direction in Direction}
NOT_A_STEP = say(
    "{text} is not a step. Moves are U, D, L and R, and a shot has an S before its direction."
)


def split_claim(line: str) -> tuple[str, str] | None:
    """An answer that stands before the route, or "", and the route. None if there is no route."""
    first, _, rest = line.partition(" ")
    if rest and not _is_meant_as_route(first) and _is_meant_as_route(rest):
        return (first.rstrip(":,"), rest) if _letters(first) else ("", line)
    return ("", line) if _is_meant_as_route(line) else None


def read_steps(route: str) -> list[Step]:
    steps = []
    for number, text in enumerate(re.findall("S?.", _letters(route)), start=1):
        if text[-1] not in DIRECTIONS:
            raise IllegalRouteError(number, NOT_A_STEP.format(text=quoted(text)))
        steps.append(Step(DIRECTIONS[text[-1]], is_shot=len(text) == 2))
    return steps


def write_steps(steps: Iterable[Step]) -> str:
    return " ".join(map(str, steps))


def _letters(text: str) -> str:
    in_order = SHOT_AFTER_DIRECTION.sub(r"S\1", text.upper())
    return WORD.sub(lambda word: LETTER_OF[word[0]], in_order)


def _is_meant_as_route(text: str) -> bool:
    """Mostly steps, so that a route with a slip of the pen is told where the slip is."""
    letters = _letters(text)
    return 2 * sum(map(letters.count, "UDLRS")) > len(letters)
