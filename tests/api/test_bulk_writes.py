"""Actions whose rows take more than one short transaction."""

import pytest

from app.db.database import ITEMS_PER_WRITE
from tests.support.packages import zipped
from tests.support.programs import SLUG

pytestmark = pytest.mark.in_process

COUNT = 2 * ITEMS_PER_WRITE + 1


def test_every_case_of_a_large_upload_is_stored_in_order_and_queued_for_timing(server):
    maps = {f"{n:03}.txt": f"2 {n + 2}\nY{'E' * n}T\n{'S' * (n + 2)}\n0 0\n" for n in range(COUNT)}
    response = server.admin.post(f"/problems/{SLUG}/cases", files={"file": ("a.zip", zipped(maps))})
    cases = response.raise_for_status().json()["items"]
    stored = [server.admin.get(f"/cases/{case['id']}/input").text for case in cases]
    assert stored == list(maps.values())
    assert server.admin.get(f"/cases/{cases[-1]['id']}/expected").text == f"{COUNT}\n"
    timed = server.sql("SELECT case_id FROM case_timings ORDER BY id")
    assert [case_id for (case_id,) in timed] == [case["id"] for case in cases]


def test_a_large_rejudge_queues_each_submission_once(server, student):
    for _ in range(COUNT):
        student.submit(SLUG, language="python", source="print()")
    queued = server.admin.post(f"/problems/{SLUG}/rejudge").json()
    report = server.admin.get(f"/rejudges/{queued['id']}").json()
    assert (report["total"], report["queued"]) == (COUNT, COUNT)
