"""A release fills an installation and crashes with jobs queued. Today's code takes it over.

The steps that fill it are in upgrade/. Today's code is used only over HTTP and through its
commands. The tests are in one file so that they share one installation for each database.
"""

from contextlib import closing
from dataclasses import dataclass

import pytest

from tests.release.upgrade import jobs, people, problems, readings, submissions
from tests.release.upgrade.installation import (
    ReleasedInstallation,
    succeeded,
    wait_for_empty_queues,
)
from tests.release.upgrade.people import LI, WANG, ZHANG
from tests.support import packages
from tests.support.api import CASES, all_items, finished_judgings
from tests.support.course import OTHER
from tests.support.databases import BOTH
from tests.support.programs import CLASSIC_ANSWER, SLUG
from tests.support.server import Server, run_command
from tests.web.support import Reader

pytestmark = pytest.mark.slow


@dataclass
class Upgrade:
    """The clients of `old` now reach `today`, which has emptied the queues."""

    old: ReleasedInstallation
    today: Server
    browser: Reader
    form_token: str
    addresses: dict
    job_kinds: set
    queued_kinds: set
    # What the release answered, and what today's code did before it ran any job.
    before: dict
    after: dict


@pytest.fixture(scope="module", params=BOTH)
def upgrade(request, release, tmp_path_factory):
    with ReleasedInstallation(tmp_path_factory.mktemp("upgrade"), release, request.param) as old:
        people.add_accounts(old)
        problems.add_problems(old)
        problems.change_cases(old)
        people.add_assignments(old)
        submissions.add_stress_run_and_rejudge(old)
        submissions.add_submissions(old)
        submissions.add_trial_runs(old)
        browser, form_token = people.open_browser_session(old)
        jobs.stop_judging_and_queue_jobs(old)

        schemas = succeeded(old.admin.get(f"{old.url}/openapi.json"))["components"]["schemas"]
        addresses = readings.addresses_by_operation(old)
        before = readings.read_all(old, addresses)
        jobs.crash_during_an_import(old)
        kinds = set(schemas["JobKind"]["enum"]), set(jobs.queued_job_kinds(old))

        with closing(browser), old.successor(workers=0) as today:
            after = readings.read_all(old, addresses)
            today.stop()
            today.start(workers=2)
            wait_for_empty_queues(old.admin)
            yield Upgrade(old, today, browser, form_token, addresses, *kinds, before, after)


def read(upgrade, address):
    return succeeded(upgrade.old.admin.get(address))


class TestStoredData:
    def test_every_released_value_reads_back_the_same(self, upgrade):
        changes = list(readings.differences(readings.stored_part(upgrade.before), upgrade.after))
        assert not changes, "\n".join(changes[:50])

    def test_every_get_operation_had_something_to_read(self, upgrade):
        def has_content(address):
            reading = upgrade.before["admin", address]
            is_empty = isinstance(page := reading["content"], dict) and page.get("items") == []
            return reading["status"] == 200 and not is_empty

        unread = [
            path for path, filled in upgrade.addresses.items() if not any(map(has_content, filled))
        ]
        assert unread == []

    def test_the_readings_hold_hints_penalties_and_chinese_text(self, upgrade):
        def content(address, reader="admin"):
            return upgrade.after[reader, address]["content"]

        ids = upgrade.old.submissions
        explanation = content(f"/submissions/{ids['known mistake']}/explanation", LI)
        assert "bricks-cost-one" in [hint["code"] for hint in explanation["hints"]]
        assert explanation["counterexample"]["input"]
        assert content(f"/trials/{upgrade.old.trials['with hints']}")["hints"]
        rows = {row["user"]: row for row in content("/assignments/late/gradebook")["items"]}
        assert (rows[ZHANG]["name"], rows[ZHANG]["scores"][0]["score"]) == ("张伟", 75)
        assert content(f"/submissions/{ids['GBK']}/source").decode("gbk") == submissions.GREET_IN_C
        assert upgrade.after[LI, "/problems/exam"]["status"] == 404

    def test_the_comparison_allows_new_fields_and_nothing_else(self):
        def compare(*items):
            return list(readings.differences({"items": [{"id": 1}]}, {"items": list(items)}))

        assert compare({"id": 1, "course": "new"}) == []
        assert compare({"id": 2}) == ["[items][0][id] was 1, and is 2"]
        assert compare({}) == ["[items][0][id] is missing"]
        assert compare() == ["[items] was [{'id': 1}], and is []"]


class TestAccounts:
    def test_tokens_work_unless_they_were_revoked(self, upgrade):
        for name, client in upgrade.old.people.items():
            assert succeeded(client.get("/me"))["username"] == name
        assert [client.get("/me").status_code for client in upgrade.old.shut_out] == [401, 401]

    def test_passwords_work(self, upgrade):
        anonymous = upgrade.today.client()
        for name, password in upgrade.old.passwords.items():
            assert people.log_in(anonymous, name, password).status_code == 201
        assert people.log_in(anonymous, ZHANG, "not his password").status_code == 401

    def test_a_browser_stays_logged_in_and_can_send_its_open_form(self, upgrade):
        assert "李娜" in upgrade.browser.page("/account").text
        form = {"csrf_token": upgrade.form_token, "label": "after the upgrade"}
        assert not upgrade.browser.post("/account/tokens", data=form).is_error
        assert form["label"] in [
            each["label"] for each in read(upgrade, f"/users/{LI}/tokens")["items"]
        ]

    def test_the_commands_work_on_the_upgraded_data(self, upgrade):
        today = upgrade.today
        result = run_command("user", "token", "teacher", data_dir=today.data_dir, **today.settings)
        teacher = today.client(result.stdout.decode().strip())
        assert succeeded(teacher.get("/me"))["role"] == "instructor"


class TestQueuedJobs:
    def test_the_release_left_a_job_of_every_kind(self, upgrade):
        assert upgrade.queued_kinds == upgrade.job_kinds

    @pytest.mark.parametrize(
        ("name", "verdict"), [("accepted", "AC"), ("wrong", "WA"), ("in GBK", "AC")]
    )
    def test_a_submission_is_judged(self, upgrade, name, verdict):
        address = f"/submissions/{upgrade.old.queued[name]}"
        assert upgrade.before["admin", address]["content"]["status"] == "queued"
        assert read(upgrade, f"{address}/judgings")["items"][0]["verdict"] == verdict

    def test_a_rejudge_finishes(self, upgrade):
        report = read(upgrade, f"/rejudges/{upgrade.old.queued['rejudge']}")
        assert (report["done"], report["changed"], report["judge_errors"]) == (1, 0, 0)

    def test_an_explanation_is_found(self, upgrade):
        explanation = read(upgrade, f"/submissions/{upgrade.old.queued['explanation']}/explanation")
        assert explanation["state"] == "found"
        assert "bricks-cost-one" in [hint["code"] for hint in explanation["hints"]]

    def test_a_trial_runs(self, upgrade):
        trial = read(upgrade, f"/trials/{upgrade.old.queued['trial']}")
        assert (trial["status"], trial["stdout"]) == ("done", CLASSIC_ANSWER)

    def test_a_stress_run_breaks_the_wrong_program(self, upgrade):
        run = read(upgrade, f"/stress/{upgrade.old.queued['stress']}")
        assert (run["done"], run["submissions"], run["failed"]) == (True, 1, 1)

    def test_a_new_case_is_timed(self, upgrade):
        def warnings(page):
            return {case["id"]: case["warnings"] for case in page["items"]}[
                upgrade.old.queued["case"]
            ]

        assert warnings(upgrade.before["admin", CASES]["content"]) is None
        assert warnings(read(upgrade, CASES)) == []

    @pytest.mark.parametrize("slug", ["refused", "given-up", "cut-short"])
    def test_a_failed_import_left_no_problem_and_can_be_repeated(self, upgrade, slug):
        admin = upgrade.old.admin
        assert admin.get(f"/problems/{slug}").status_code == 404
        assert packages.imported(admin, slug, problems.OWN_VALIDATOR)["created"]


class TestJudgingAgain:
    def test_a_rejudge_gives_every_submission_the_verdict_and_score_it_had(self, upgrade):
        admin = upgrade.old.admin
        names = {number: name for name, number in upgrade.old.submissions.items()}
        earlier = all_items(admin, "/submissions")
        for slug in {each["problem"] for each in earlier}:
            succeeded(admin.post(f"/problems/{slug}/rejudge"))
        had, has = {}, {}
        for each in earlier:
            # The newest judging, since a submission keeps its old result if that one is JE.
            *older, newest = finished_judgings(admin, each["id"])
            assert older
            name = names.get(each["id"], each["id"])
            had[name], has[name] = ((one["verdict"], one["score"]) for one in (each, newest))
            if each["problem"] == OTHER and each["verdict"] == "AC":
                # It printed the answer of a sample, the only case, and the release gave it 100.
                had[name] = ("AC", 0)
        assert has == had

    def test_personal_maps_keep_their_answers(self, upgrade):
        sent = read(upgrade, f"/submissions/{upgrade.old.submissions['right answers']}/source")
        assert upgrade.old.people[WANG].judged(SLUG, answers=sent)["verdict"] == "AC"
