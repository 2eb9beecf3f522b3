"""Servers and workers that share only PostgreSQL."""

import shutil
from contextlib import ExitStack

import pytest

from tests.support.api import SUBMIT, all_items, events
from tests.support.databases import POSTGRESQL, empty_database
from tests.support.operating import metrics, status, verdicts
from tests.support.processes import allow_long_waits, gated_program, gated_programs, release
from tests.support.programs import ACCEPTED, GATED, SLUG, WRONG
from tests.support.server import ROOT, Server, Worker, run_command, wait_until


@pytest.fixture(scope="module")
def fleet(tmp_path_factory):
    """All four start at once, on an empty database. The servers have no sandbox."""
    folder = tmp_path_factory.mktemp("fleet")
    url = empty_database(POSTGRESQL).replace("postgresql:", "postgres:")
    settings = {"database_url": url, "workers": 0, "languages": "", "submissions_per_minute": 4}
    servers = [Server(folder / name, runtime_dir=folder / "none", **settings) for name in "ab"]
    workers = [
        Worker(servers[0], folder / f"w{slots}", workers=slots, languages="c", runtime_dir="")
        for slots in (1, 2)
    ]
    with ExitStack() as stack:
        for process in servers + workers:
            stack.push(process)
            process.launch()
        for process in servers + workers:
            process.wait_until_ready()
        [token] = [server.admin_token for server in servers if server.admin_token]
        for server in servers:
            server.admin = server.client(token, "admin")
        allow_long_waits(servers[0])
        yield servers, workers


@pytest.fixture
def server(fleet):
    return fleet[0][0]


def test_a_joint_first_start_sets_up_once(fleet, server):
    slugs = [problem["slug"] for problem in all_items(server.admin, "/problems")]
    assert sorted(slugs) == sorted(each.parent.name for each in ROOT.glob("problems/*/*.toml"))
    for process in (*fleet[0], *fleet[1]):
        assert "Traceback" not in process.log
        assert server.settings["database_url"].split(":")[2].split("@")[0] not in process.log


def test_a_server_without_a_sandbox_offers_the_workers_languages(server):
    [language] = all_items(server.admin, "/languages")
    assert (language["id"], language["version"][0].isdigit()) == ("c", True)
    assert server.new_user().judged(SLUG, **ACCEPTED)["verdict"] == "AC"


def test_each_worker_takes_as_many_as_it_was_told(fleet, server):
    small, large = fleet[1]
    student = server.new_user()
    submissions = [student.submit(SLUG, **GATED) for _ in range(4)]
    [first], others = gated_programs(small, 1), gated_programs(large, 2)

    seen = status(server)
    live = seen["queues"][0]
    assert (live["name"], live["waiting"], live["running"]) == ("live", 1, 3)
    assert live["oldest_waiting_seconds"] > 0
    jobs = {
        each["id"]: [job["submission_id"] for job in each["jobs"] if job["submission_id"]]
        for each in seen["workers"]
    }
    assert (len(jobs[small.id]), len(jobs[large.id])) == (1, 2)
    assert sorted(jobs[small.id] + jobs[large.id]) == [each["id"] for each in submissions[:3]]
    assert metrics(server)["gridjudge_queue_depth", "live"] == 1

    release(first)
    for program in (gated_program(small, other_than=first), *others):
        release(program)
    assert [verdicts(student, each) for each in submissions] == [["AC"]] * 4


def test_progress_and_explanations_come_from_other_processes(fleet, server):
    student = server.new_user()
    elsewhere = fleet[0][1].client(student.token)
    path = f"/submissions/{student.submit(SLUG, **WRONG)['id']}"
    with elsewhere.stream("GET", f"{path}/events") as response:
        name, last = list(events(response))[-1]
    assert (name, last["verdict"]) == ("verdict", "WA")
    explanation = elsewhere.get(f"{path}/explanation?wait=true")
    assert explanation.status_code == 200
    assert explanation.json()["counterexample"]


def test_the_quota_and_the_metrics_are_the_same_on_every_server(fleet, server):
    token = server.new_user().token
    clients = [each.client(token) for each in fleet[0]] * 3
    answers = [each.post(f"{SUBMIT}?wait=true", json={"answers": {"3": "0"}}) for each in clients]
    assert [each.status_code for each in answers] == [201] * 4 + [429] * 2
    first, second = (metrics(each) for each in fleet[0])
    assert first["gridjudge_verdicts_total", "WA"] == second["gridjudge_verdicts_total", "WA"] >= 4
    assert (first["gridjudge_workers", "alive"], first["gridjudge_slots",]) == (2, 3)


def test_a_worker_that_lacks_a_language_refuses_to_start(server, tmp_path):
    worker = Worker(server, tmp_path, languages="python", runtime_dir="")
    worker.launch()
    wait_until(lambda: worker.process.poll() is not None or "is ready" in worker.log)
    worker.stop()
    assert worker.process.returncode == 1
    assert "This worker lacks c, which the installation offers." in worker.log
    assert len(status(server)["workers"]) == 2


def test_a_language_is_offered_only_if_every_worker_has_it(server):
    result = run_command("offer", "c", "py", **server.settings, data_dir=server.data_dir)
    assert (result.returncode, b"lacks python" in result.stderr) == (1, True)
    assert status(server)["languages"] == ["c"]


def test_a_new_problem_must_reach_the_workers_first(server, tmp_path):
    shutil.copytree(ROOT / "problems" / SLUG, tmp_path / "own" / "second-city")
    settings = server.settings | {"problems_dir": tmp_path / "own", "data_dir": tmp_path / "data"}
    result = run_command("serve", port=0, **settings)
    assert b"lacks the folder of the problem second-city" in result.stderr
    assert server.admin.get("/problems/second-city").status_code == 404
