"""A list says which of the filters in its address it does not have."""

from datetime import UTC, datetime, timedelta

import pytest

from tests.support.programs import SLUG

pytestmark = pytest.mark.in_process

NOTE = 'There is no filter "sectoin" here, so it was ignored.'


def list_paths(server):
    document = server.client().get(f"{server.url}/openapi.json").json()
    for path, methods in document["paths"].items():
        if "cursor" in [each["name"] for each in methods.get("get", {}).get("parameters", ())]:
            yield path.removeprefix("/api/v1")


def test_every_list_names_an_unknown_filter_and_is_otherwise_the_same(server, student):
    admin, now = server.admin, datetime.now(UTC)
    times = {"opens_at": now.isoformat(), "due_at": (now + timedelta(days=1)).isoformat()}
    assignment = {"slug": SLUG, "title": "Week 1", "problems": [SLUG], **times}
    admin.post("/assignments", json=assignment | {"scoreboard": "icpc"}).raise_for_status()
    submission = student.submit(SLUG, language="python", source="print(1)")
    admin.post(f"/problems/{SLUG}/rejudge").raise_for_status()
    values = {"slug": SLUG, "username": student.username, "submission_id": submission["id"]}
    frozen = admin.post("/gradebook/snapshots", json={"label": "Handed in"}).json()
    values |= {"rejudge_id": 1, "course": "main", "snapshot_id": frozen["id"]}
    paths = [path.format(**values) for path in list_paths(server)]
    assert {"/submissions", "/users", "/gradebook"} < set(paths)
    for path in [*paths, "/activity"]:
        plain = admin.get(path).raise_for_status().json()
        assert "notes" not in plain, path
        assert admin.get(path, params={"sectoin": "A"}).json() == plain | {"notes": [NOTE]}, path


def test_known_parameters_get_no_note(student):
    query = "user=a&problem=b&verdict=AC&language=c&limit=5&cursor=9&cases=false&lang=en"
    assert student.get(f"/submissions?{query}").json() == {"items": [], "next": None}


def test_the_note_is_translated_and_stays_short(student):
    query = {"\0[]" + "x" * 500: "", **{f"f{number}": "" for number in range(99)}, "lang": "zh"}
    [note] = student.get("/submissions", params=query).json()["notes"]
    assert '"f0", "f1"' in note
    assert "已忽略" in note
    assert len(note) < 200
