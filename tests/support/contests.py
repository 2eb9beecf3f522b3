"""Contests in a `Term`. Times are its minutes."""

from sqlalchemy import update

from app.db.models import Judging, Submission
from tests.support.exams import at, set_exam
from tests.support.term import ok

SCORES = {"AC": 100, "WA": 0, "TLE": 0, "CE": 0, "JE": 0, None: None}


def set_contest(term, *problems, due=300, **fields):
    return set_exam(term, *problems, due=due, **{"scoreboard": "icpc"} | fields)


def send(term, when, student, problem, verdict, score=None, sheet=None):
    """Returns the submission's id. Without a verdict it is pending. The clock stays at `when`."""
    at(term, when)
    term.clock.moment -= term.clock.moment.resolution  # sending takes that long
    sent = term.send(student, problem, 0)
    _set_result(term, sent, verdict, score, sheet)
    return sent


def rejudge(term, sent, verdict, score=None, sheet=None):
    term.rejudge(sent, 0)
    _set_result(term, sent, verdict, score, sheet)


def _set_result(term, sent, verdict, score, sheet):
    result = {"verdict": verdict, "score": SCORES[verdict] if score is None else score}
    with term.database.write() as session:
        session.execute(update(Submission).filter_by(id=sent).values(result))
        judgings = update(Judging).filter_by(submission_id=sent)
        session.execute(judgings.values(**result, scoresheet=sheet))


def sheet_of(scores, maxima, total=None):
    """A scoresheet with subtasks, as the judge stores it."""
    total = sum(scores) if total is None else total
    groups = [("secret", total, 100)]
    groups += [(f"secret/{n}", *pair) for n, pair in enumerate(zip(scores, maxima, strict=True))]
    return {
        "points": total,
        "max_points": 100,
        "groups": [
            {"name": name, "verdict": "WA", "points": points, "max_points": most, "case_ids": []}
            for name, points, most in groups
        ],
    }


def board(reader, path, **query):
    """Its rows by user, from the top."""
    return {row["user"]: row for row in ok(reader.get(f"{path}/scoreboard", params=query))["items"]}


def summary(reader, path, **query):
    return ok(reader.get(f"{path}/scoreboard/summary", params=query))


def reveal(term, path, action):
    return term.admin.post(f"{path}/scoreboard/reveal", json={"action": action})
