"""Steps that the tests of assignments share."""

import itertools
from datetime import UTC, datetime, timedelta

from tests.support.api import all_items
from tests.support.programs import SLUG

OTHER = "tempter-of-the-bone"
_numbers = itertools.count(1)


def in_days(days):
    return datetime.now(UTC) + timedelta(days=days)


def as_json(**fields):
    return {
        name: value.isoformat() if isinstance(value, datetime) else value
        for name, value in fields.items()
    }


def assignment_body(**fields):
    """By default it is open, and not yet due."""
    usual = {"slug": f"week-{next(_numbers)}", "title": "Shortest paths", "problems": [SLUG]}
    times = {"opens_at": in_days(-10), "due_at": in_days(5), "closes_at": in_days(10)}
    return as_json(**usual | times | fields)


def assign(server, **fields):
    """Returns the new assignment's path."""
    response = server.admin.post("/assignments", json=assignment_body(**fields))
    assert response.status_code == 201, response.text
    return f"/assignments/{response.json()['slug']}"


def upcoming(server, **fields):
    return assign(server, opens_at=in_days(1), **fields)


def change(server, path, **fields):
    response = server.admin.patch(path, json=as_json(**fields))
    assert response.status_code == 200, response.text
    return response.json()


def extend(server, path, student, **fields):
    response = server.admin.put(f"{path}/extensions/{student.username}", json=as_json(**fields))
    assert response.status_code == 200, response.text
    return response.json()


def delete_assignments(server):
    for each in all_items(server.admin, "/assignments"):
        assert server.admin.delete(f"/assignments/{each['slug']}").status_code == 204


def new_student(server, **details):
    student = server.new_user()
    change(server, f"/users/{student.username}", **details)
    return student


def rows(server, path):
    return {row["user"]: row for row in all_items(server.admin, f"{path}/gradebook")}


def cell(server, path, student):
    """Of the first problem."""
    return rows(server, path)[student.username]["scores"][0]
