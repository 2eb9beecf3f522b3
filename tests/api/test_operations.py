"""The status, the metrics and the log."""

import json
from datetime import UTC, datetime, timedelta

import pytest

from tests.support.api import refusal
from tests.support.operating import metrics, readiness, status
from tests.support.programs import ACCEPTED, SLUG
from tests.support.server import Server, wait_until

METRICS_TOKEN = "a-token-for-prometheus"
ANSWERS = {"answers": {"3": "0"}}


@pytest.fixture(scope="module")
def server(tmp_path_factory, database_kind):
    settings = {"log_format": "json", "metrics_token": METRICS_TOKEN, "languages": "c"}
    settings["trusted_proxies"] = "127.0.0.1" if database_kind == "sqlite" else "none"
    with Server(tmp_path_factory.mktemp("operated"), database=database_kind, **settings) as server:
        yield server


def entries(server):
    return [json.loads(line) for line in server.log.splitlines() if line.startswith("{")]


def test_the_status_describes_each_worker(server, database_kind):
    seen = status(server)
    assert (seen["database"], seen["languages"]) == (database_kind, ["c"])
    [worker] = seen["workers"]
    assert (worker["state"], worker["slots"], list(worker["languages"])) == ("alive", 2, ["c"])
    assert "seccomp" in worker["isolation"]
    assert worker["started_at"] <= worker["last_heartbeat_at"]


def test_each_judging_is_counted_once_however_old(server, student):
    before = metrics(server)
    student.judged(SLUG, **ACCEPTED)
    student.judged(SLUG, **ANSWERS)
    past = datetime.now(UTC).replace(microsecond=1) - timedelta(hours=1)
    times = [str(past + timedelta(seconds=each)) for each in (0, 20, 22)]
    server.sql("UPDATE judgings SET created_at = ?, started_at = ?, finished_at = ?", *times)
    metrics(server)
    after = metrics(server)

    def gained(*name):
        return after[name] - before[name]

    assert gained("gridjudge_verdicts_total", "AC") == gained("gridjudge_verdicts_total", "WA") == 1
    count = after["gridjudge_judging_seconds_count",]
    assert after["gridjudge_judging_seconds_sum",] == pytest.approx(2 * count, abs=0.01)
    assert after["gridjudge_queue_wait_seconds_sum",] == pytest.approx(20 * count, abs=0.01)
    assert after["gridjudge_judging_seconds_bucket", "1.0"] == 0
    assert after["gridjudge_judging_seconds_bucket", "2.5"] == count


def test_requests_are_counted_by_route(server, student):
    for path in ("/submissions/998", "/submissions/999", "/made-up"):
        student.get(path)
    student.request("MADEUP", "/me")
    counted = metrics(server)
    route = "/api/v1/submissions/{submission_id}"
    assert counted["gridjudge_http_requests_total", "GET", route, "404"] == 2
    assert "made" not in str(counted).lower()


def test_the_metrics_token_opens_nothing_else(server):
    prometheus = server.client(METRICS_TOKEN)
    assert metrics(server, prometheus)["gridjudge_workers", "alive"] == 1
    refusal(prometheus.get("/status"), 401)


def test_the_log_is_json_and_holds_no_secret(server, student):
    submission = student.judged(SLUG, answers={"3": "my-own-work"})
    student.get(f"/me?token={student.token}&key=in-the-query")
    student.get(f"/{student.token}")
    student.post("/login", json={"username": "admin", "password": "a-guessed-password"})
    job = f"judge-{submission['id']}"
    [ended] = wait_until(lambda: [each for each in entries(server) if each.get("job") == job])
    assert (ended["level"], ended["verdict"]) == ("info", "WA")
    assert ("POST", "/api/v1/login", 401) in [
        (each.get("method"), each.get("path"), each.get("status")) for each in entries(server)
    ]
    for secret in (student.token, METRICS_TOKEN, "in-the-query", "a-guessed", "my-own-work"):
        assert secret not in server.log
    assert server.log.count(server.admin_token) == 1


def test_only_a_trusted_proxy_may_name_the_client(server, student):
    student.get("/forwarded", headers={"X-Forwarded-For": "192.0.2.7"})
    [entry] = [each for each in entries(server) if each.get("path") == "/api/v1/forwarded"]
    is_trusted = server.settings["trusted_proxies"] != "none"
    assert entry["client"] == ("192.0.2.7" if is_trusted else "127.0.0.1")


def test_a_server_that_an_upgrade_has_left_behind_is_not_ready(server):
    [(schema,)] = server.sql("SELECT version_num FROM alembic_version")
    server.sql("UPDATE alembic_version SET version_num = '9999'")
    assert "schema" in refusal(readiness(server), 503)
    server.sql("UPDATE alembic_version SET version_num = ?", schema)
    assert readiness(server).status_code == 200
