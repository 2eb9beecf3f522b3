"""Exams in a `Term`, whose clock counts in days. Here it counts in minutes."""

from datetime import timedelta

from tests.support.term import START, ok, plain

MINUTE = 1 / (24 * 60)


def minute(number):
    return START + timedelta(minutes=number)


def set_exam(term, *problems, opens=0, due=180, **fields):
    times = {"opens_at": minute(opens), "due_at": minute(due), "closes_at": minute(due)}
    return term.assign(*problems, **times | fields)


def at(term, number):
    term.clock.moment = minute(number)


def extend(term, path, student, **fields):
    return ok(term.admin.put(f"{path}/extensions/{student.username}", json=plain(fields)))


def sees(person, problem):
    """By every way of asking alike."""
    listed = {each["slug"] for each in ok(person.get("/problem-summaries?limit=200"))["items"]}
    found = person.get(f"/problems/{problem}").status_code == 200
    assert found == (problem in listed)
    return found
