"""Leaves jobs of every kind in a released installation's queue."""

from concurrent.futures import ThreadPoolExecutor

import httpx

from tests.release.upgrade.installation import succeeded, wait_for_empty_queues
from tests.release.upgrade.people import LI, ZHANG
from tests.release.upgrade.problems import OWN_VALIDATOR
from tests.release.upgrade.submissions import ENCODED_SOURCES, python, send_file
from tests.support import faulty, packages
from tests.support.api import all_items, upload
from tests.support.course import OTHER
from tests.support.programs import ACCEPTED, CLASSIC_MAP, SLUG, corridor
from tests.support.server import wait_until


def stop_judging_and_queue_jobs(old):
    admin, zhang, li = old.admin, old.people[ZHANG], old.people[LI]
    [sample] = all_items(admin, f"/problems/{OTHER}/cases")
    answer = admin.get(f"/cases/{sample['id']}/expected").text
    assert li.judged(OTHER, **python(f"print({answer!r})"))["verdict"] == "AC"
    # While explanations are off, a verdict queues none.
    succeeded(admin.patch(f"/problems/{SLUG}", json={"explanations": False}))
    unexplained = zhang.judged(SLUG, **faulty.BRICKS_COST_ONE)["id"]
    succeeded(admin.patch(f"/problems/{SLUG}", json={"explanations": True}))
    wait_for_empty_queues(admin)

    old.restart(workers=0, wait_seconds=0)
    assert zhang.get(f"/submissions/{unexplained}/explanation").status_code == 202
    trial = li.post(f"/problems/{SLUG}/trials", json=ACCEPTED | {"input": CLASSIC_MAP})
    old.queued = {
        "explanation": unexplained,
        "accepted": li.submit(SLUG, **ACCEPTED)["id"],
        "wrong": li.submit("sums", **python(packages.DIFFERENCE))["id"],
        "in GBK": send_file(li, *ENCODED_SOURCES["GBK"])["id"],
        "trial": succeeded(trial)["id"],
        "stress": succeeded(admin.post(f"/problems/{OTHER}/stress"))["id"],
        # A sample earns no points, so a later rejudge must give the same scores.
        "case": upload(old, corridor(9), "sample")["id"],
        "rejudge": succeeded(admin.post("/problems/any-sign/rejudge"))["id"],
    }
    # With no worker this import gives up, but its job stays in the queue.
    assert packages.send_package(admin, "given-up", OWN_VALIDATOR).is_server_error


def crash_during_an_import(old):
    """Kills the server while an import waits for its job, so that nothing is cleaned up."""
    old.restart(wait_seconds=60)
    before = len(queued_job_kinds(old))
    with ThreadPoolExecutor() as pool:
        sending = pool.submit(packages.send_package, old.admin, "cut-short", OWN_VALIDATOR)
        wait_until(lambda: len(queued_job_kinds(old)) > before, "the import's job")
        old.kill()
    assert isinstance(sending.exception(), httpx.TransportError)


def queued_job_kinds(old):
    return [
        name for (name,) in old.sql("SELECT name FROM workflow_status WHERE status = 'ENQUEUED'")
    ]
