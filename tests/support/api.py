"""Steps and checks that many tests of the API share."""

import json
import re

from tests.support.programs import SLUG
from tests.support.server import wait_until

CASES = f"/problems/{SLUG}/cases"
SUBMIT = f"/problems/{SLUG}/submissions"


def refusal(response, *statuses):
    """Checks that the response is problem details with one of these statuses. Returns `detail`."""
    assert response.status_code in statuses, response.text[:500]
    assert response.headers["content-type"] == "application/problem+json"
    body = response.json()
    assert body.keys() == {"type", "title", "status", "code", "detail"}
    assert re.fullmatch("[a-z]+(-[a-z]+)*", body["code"])
    assert body["status"] == response.status_code
    assert body["detail"].endswith((".", "。"))
    return body["detail"]


def all_items(client, path, limit=200, **filters):
    items, params = [], {"limit": limit, **filters}
    while True:
        response = client.get(path, params=params)
        assert response.status_code == 200, response.text
        page = response.json()
        assert page.keys() == {"items", "next"}
        assert len(page["items"]) <= limit
        items += page["items"]
        if page["next"] is None:
            return items
        params["cursor"] = page["next"]


def case_ids(server, visibility):
    cases = all_items(server.admin, CASES)
    return [case["id"] for case in cases if case["visibility"] == visibility]


def right_answers(server):
    return {
        str(case_id): server.admin.get(f"/cases/{case_id}/expected").text
        for case_id in case_ids(server, "open")
    }


def upload(server, text, visibility="hidden"):
    """Returns the one new case."""
    response = server.admin.post(CASES, params={"visibility": visibility}, content=text)
    assert response.status_code == 201, response.text
    [case] = response.json()["items"]
    return case


def events(response):
    """Yields the name and data of each server-sent event."""
    name = None
    for line in response.iter_lines():
        if line.startswith("event: "):
            name = line.removeprefix("event: ")
        elif line.startswith("data: "):
            yield name, json.loads(line.removeprefix("data: "))


def finished_judgings(client, submission_id):
    def finished():
        judgings = all_items(client, f"/submissions/{submission_id}/judgings")
        return judgings if all(each["verdict"] for each in judgings) else None

    return wait_until(finished, f"the judgings of submission {submission_id}")


def sql(server, statement, *values):
    """Runs one statement on the server's own database."""
    return server.sql(statement, *values)
