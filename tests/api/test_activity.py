"""The counts behind the charts."""

from datetime import UTC, datetime, time, timedelta
from zoneinfo import ZoneInfo

import pytest

from tests.support.api import refusal
from tests.support.course import OTHER
from tests.support.programs import BROKEN, SLUG, WRONG
from tests.support.server import Server

# Its days begin at 18:15 in UTC.
ZONE = ZoneInfo("Asia/Kathmandu")


@pytest.fixture(scope="module")
def judge(tmp_path_factory, database_kind):
    folder = tmp_path_factory.mktemp("activity")
    with Server(folder, database=database_kind, languages="c", time_zone=ZONE.key) as server:
        yield server


def test_submissions_are_counted_by_verdict_and_by_the_course_s_days(judge):
    student = judge.new_user()
    midnight = datetime.combine(datetime.now(ZONE).date() - timedelta(3), time.min, ZONE)
    for slug, program, moment in [
        (SLUG, WRONG, midnight),
        (SLUG, BROKEN, midnight - timedelta(microseconds=1)),
        (SLUG, WRONG, midnight - timedelta(days=100)),
        (OTHER, BROKEN, midnight + timedelta(hours=23)),
    ]:
        stored = moment.astimezone(UTC).strftime("%Y-%m-%d %H:%M:%S.%f")
        submission_id = student.judged(slug, **program)["id"]
        judge.sql("UPDATE submissions SET created_at = ? WHERE id = ?", stored, submission_id)

    def counts(**query):
        view = judge.admin.get("/activity", params={"days": 7, **query}).json()
        assert (view["time_zone"], len(view["days"]), view["pending"]) == (ZONE.key, 7, 0)
        return (
            view["total"],
            {verdict: count for verdict, count in view["verdicts"].items() if count},
            {each["day"]: each["submissions"] for each in view["days"] if each["submissions"]},
        )

    day, day_before = str(midnight.date()), str(midnight.date() - timedelta(1))
    assert counts() == (4, {"WA": 2, "CE": 2}, {day_before: 1, day: 2})
    assert counts(problem=SLUG) == (3, {"WA": 2, "CE": 1}, {day_before: 1, day: 1})
    assert len(judge.admin.get("/activity?days=366").json()["days"]) == 366
    assert "days" in refusal(judge.admin.get("/activity?days=367"), 422)
    assert "no problem" in refusal(judge.admin.get("/activity?problem=nothing"), 404)
