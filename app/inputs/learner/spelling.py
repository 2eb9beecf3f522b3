"""Learns what a field of words holds: one of a few keywords, or strings over an alphabet."""

from collections import Counter
from collections.abc import Sequence
from string import digits

from app.inputs.alphabets import CLASSES
from app.inputs.grammar import Word
from app.inputs.learner.bounds import Sighting
from app.inputs.learner.evidence import Latitude, Source, shareable

MAX_KEYWORDS = 16
MAX_PATTERN_LENGTH = 24
# With fewer different words than this, the characters at each position could spell one out.
MIN_PATTERN_WORDS = 10


def learn_keywords(words: Sequence[tuple[Source, list[str]]], tests: int) -> Word | None:
    counts = Counter(word for _, some in words for word in some)
    if len(counts) > MAX_KEYWORDS or any(not word or " " in word for word in counts):
        return None
    if max(map(len, counts)) == 1 and len(counts) > 1:
        return None
    if not all(map(str.isprintable, counts)) or counts.total() < 3 * len(counts):
        return None
    allowed = shareable(words, tests)
    return Word(tuple(sorted(allowed))) if len(allowed) >= 0.75 * len(counts) else None


def learn_alphabets(words: set[str], sources: int, latitude: Latitude) -> tuple[str, ...]:
    """One alphabet, or one for the first character too, or one for each position."""
    lengths = set(map(len, words))
    if len(words) >= MIN_PATTERN_WORDS and sources >= 3 and 0 not in lengths and max(lengths) > 1:
        if len(lengths) == 1 and max(lengths) <= MAX_PATTERN_LENGTH:
            columns = [set(column) for column in zip(*words, strict=True)]
            if any(not _classes(column) & _classes(columns[0]) for column in columns):
                return tuple(_alphabet(column, latitude) for column in columns)
        first, rest = {word[0] for word in words}, _characters([word[1:] for word in words])
        if rest == set(digits) and all(word[0] in digits[1:] for word in words - {"0"}):
            return digits[1:], digits
        if not first & rest:
            return _alphabet(first, latitude), _alphabet(rest, latitude)
    return (_alphabet(_characters(list(words)), latitude),)


def letter_count(
    alphabet: str, last_letters: Sequence[Sighting], names: Sequence[str]
) -> str | None:
    """The earlier number that says how many of the alphabet's first letters are in use."""
    for name in names:
        pairs = [(alphabet.find(each.high) + 1, each.scope[name]) for each in last_letters]
        reached = {used for used, allowed in pairs if used == allowed}
        if len(reached) >= 3 and all(used <= allowed for used, allowed in pairs):
            return name
    return None


def _characters(words: list[str]) -> set[str]:
    found: set[str] = set()
    known = ""
    for word in words:
        if word.strip(known):
            found.update(word)
            known = "".join(found)
    return found


def _classes(characters: set[str]) -> set[str]:
    return {next((each for each in CLASSES if one in each), "") for one in characters}


def _alphabet(characters: set[str], latitude: Latitude) -> str:
    for members in CLASSES[:2] if latitude else ():
        seen = sorted(characters.intersection(members))
        if len(seen) >= 12 and members.index(seen[-1]) >= len(seen) + 2:
            characters = characters.union(members)
    return "".join(sorted(filter(str.isprintable, characters))) or "a"
