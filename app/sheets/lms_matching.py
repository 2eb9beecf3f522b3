"""Chooses the cells by which Canvas and Moodle find each student, so that none finds another."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from app.domain.errors import InvalidInputError
from app.domain.lms_ids import CANVAS_IDS, MOODLE_IDS, LmsIds, LmsMatch
from app.domain.people import search_key
from app.sheets.writing import csv_text

# PHP reads a backslash before a quotation mark as an escape, and so loses the end of the cell.
PHP_ESCAPE = re.compile(r'\\(?="|$)')


@dataclass(frozen=True)
class Person:
    username: str
    name: str
    email: str
    section: str
    ids: LmsIds


@dataclass
class Matching:
    """The first columns of a file. Students go by user name."""

    match: LmsMatch
    header: list[str]
    # Lacks those who cannot be matched.
    cells: dict[str, list[str]] = field(default_factory=dict)
    # Those for whom our user name or email stands in for the LMS's id.
    assumed: set[str] = field(default_factory=set)


def for_canvas(people: Sequence[Person], match: LmsMatch | None) -> Matching:
    """Canvas tries the ID, the SIS User ID, the SIS Login ID and then the name."""
    if match is LmsMatch.ID_NUMBER:
        raise InvalidInputError("field-invalid", "For Canvas, `match` is `username` or `email`.")
    keys = ["canvas_id", "sis_user_id", "sis_login_id"]
    assumed = [each for each in people if not each.ids.keys() & set(keys)]
    usernames = {each.username: each.username for each in assumed}
    emails = {each.username: each.email or each.username for each in assumed}
    stand_ins = [{}, usernames, emails if match is LmsMatch.EMAIL else usernames]
    columns = [_column(people, key, ours) for key, ours in zip(keys, stand_ins, strict=True)]
    more = [key for key in CANVAS_IDS if key not in keys and any(key in one.ids for one in people)]
    header = ["Student", *(CANVAS_IDS[key] for key in keys + more), "Section"]
    result = Matching(match or LmsMatch.USERNAME, header, assumed=set(usernames))
    namesakes = Counter(_name_key(each.name) for each in people)
    for person in people:
        if any(ids := [column.get(person.username, "") for column in columns]):
            name = person.name or person.username
            if person.name and namesakes[_name_key(name)] > 1:
                # Or one whom Canvas does not know would get the other's row.
                name = f"{name} ({person.username})"
            name = name.replace("Points Possible", "Points possible")
            others = [person.ids.get(key, "") for key in more]
            result.cells[person.username] = [name, *ids, *others, person.section]
    return result


def for_moodle(people: Sequence[Person], match: LmsMatch | None) -> Matching:
    """Moodle matches by one column, and a gap in it stops the import, so no column has one."""
    keys = {each: f"moodle_{each}" for each in LmsMatch}
    stored = {
        each for each in LmsMatch if 2 * sum(keys[each] in p.ids for p in people) > len(people)
    }
    usernames = {each.username: each.username for each in people}
    columns = {
        LmsMatch.ID_NUMBER: {} if LmsMatch.ID_NUMBER in stored else usernames,
        LmsMatch.USERNAME: {} if LmsMatch.USERNAME in stored else usernames,
        LmsMatch.EMAIL: {each.username: each.email for each in people},
    }
    columns = {each: _column(people, keys[each], ours) for each, ours in columns.items()}
    usable = [each for each in LmsMatch if each in stored] or [LmsMatch.EMAIL, LmsMatch.USERNAME]
    chosen = match or max(usable, key=lambda each: len(columns[each]))
    complete = [
        each
        for each in LmsMatch
        if each in stored or not stored or each is LmsMatch.EMAIL
        if each is not chosen and columns[each].keys() >= columns[chosen].keys()
    ]
    shown = [chosen, *complete]
    result = Matching(chosen, [*(MOODLE_IDS[keys[each]] for each in shown), "Full name"])
    for person in people:
        if person.username in columns[chosen]:
            ids = [columns[each][person.username] for each in shown]
            result.cells[person.username] = [*ids, PHP_ESCAPE.sub("/", person.name)]
            if keys[chosen] not in person.ids:
                result.assumed.add(person.username)
    return result


def _column(people: Sequence[Person], key: str, stand_ins: Mapping[str, str]) -> dict[str, str]:
    """Without the ids that two share, or that a file cannot hold unchanged.

    A stored id goes before another student's stand-in.
    """
    stored = {each.username: each.ids[key] for each in people if key in each.ids}
    taken = {text.casefold() for text in stored.values()}
    ids = {user: text for user, text in stand_ins.items() if text.casefold() not in taken} | stored
    holders = Counter(text.casefold() for text in ids.values())
    return {
        user: text
        for user, text in ids.items()
        if text and holders[text.casefold()] == 1
        if csv_text(text) == text and not PHP_ESCAPE.search(text)
    }


def _name_key(name: str) -> tuple[str, ...]:
    """Canvas knows a name in both orders."""
    return tuple(sorted(search_key(name).replace(",", " ").split()))
