"""Reads everything that a server's API offers, and compares two such readings."""

import io
import re
import zipfile
from itertools import chain

from tests.release.upgrade.installation import succeeded
from tests.release.upgrade.people import LI, WANG
from tests.support.api import CASES, all_items, events
from tests.support.course import OTHER
from tests.support.programs import SLUG

PREFIX = "/api/v1"
# It describes the running processes, not what is stored.
NOT_STORED = {"/status"}


def get_operations(old):
    """Returns the path of each GET operation in the server's OpenAPI document."""
    paths = succeeded(old.admin.get(f"{old.url}/openapi.json"))["paths"]
    reading = {path for path in paths if path.startswith(PREFIX) and "get" in paths[path]}
    return {path.removeprefix(PREFIX) for path in reading} - NOT_STORED


def addresses_by_operation(old):
    """Fills in the path of each GET operation with everything that the installation has."""

    def listed(path, key="id"):
        return [each[key] for each in all_items(old.admin, path)]

    def of_each_problem(what):
        return [each for slug in slugs for each in listed(f"/problems/{slug}/{what}")]

    slugs, submissions = listed("/problems", "slug"), listed("/submissions")
    personal_cases = listed(f"/problems/{SLUG}/personal-cases/{WANG}")
    # By the first word of a path.
    subjects = {
        "problems": slugs,
        "cases": of_each_problem("cases") + personal_cases,
        "submissions": submissions,
        "trials": [*old.trials.values(), old.queued["trial"]],
        "stress": of_each_problem("stress"),
        "rejudges": of_each_problem("rejudges"),
        "users": listed("/users", "username"),
        "assignments": listed("/assignments", "slug"),
    }
    left, right = (old.submissions[name] for name in ("late", "known mistake"))
    addresses = {
        "/problems/{slug}/files/{name}": ["/problems/greeting/files/map.png"],
        "/problems/{slug}/personal-cases/{username}": [f"/problems/{SLUG}/personal-cases/{WANG}"],
        "/problems/{slug}/similarity/pair": [
            f"/problems/{SLUG}/similarity/pair?left={left}&right={right}"
        ],
        # It is computed on each request, which is slow with large maps.
        "/problems/{slug}/strength": [f"/problems/{OTHER}/strength"],
        # The stream of an unfinished submission would not end.
        "/submissions/{submission_id}/events": [f"/submissions/{left}/events"],
        "/submissions/{submission_id}/files/{file_name}": [
            f"/submissions/{each}/files/{name}"
            for each in submissions
            for name in listed(f"/submissions/{each}/files", "name")
        ],
    }
    for path in get_operations(old) - addresses.keys():
        values = subjects[path.split("/")[1]] if "{" in path else [None]
        addresses[path] = [re.sub(r"\{\w+\}", str(value), path) for value in values]
    addresses["/gradebook"].append("/gradebook?format=csv")
    return addresses


def read_all(old, addresses):
    """Returns the status and content of each address, by reader and address."""
    everything = sorted(chain(*addresses.values()))
    # One student tries everything, in Chinese. The other reads what personal maps change.
    personal = [each for each in everything if each.startswith(("/assignments", "/cases", CASES))]
    return {
        (name, address): _reading(old.people[name].get(address))
        for name, wanted in {"admin": everything, LI: everything, WANG: personal}.items()
        for address in wanted
    }


def _reading(response):
    media_type = response.headers["content-type"].partition(";")[0]
    if response.is_error:
        # Its wording is free to improve.
        content = None
    elif media_type == "application/json":
        content = response.json()
    elif media_type == "text/event-stream":
        content = [list(event) for event in events(response)]
    elif response.content.startswith(b"PK\3\4"):
        with zipfile.ZipFile(io.BytesIO(response.content)) as archive:
            content = {name: archive.read(name) for name in archive.namelist()}
    else:
        content = response.content
    return {"status": response.status_code, "type": media_type, "content": content}


def stored_part(readings):
    """Leaves out what a release worked out from its own code, and never stored."""
    kept = {}
    for (reader, address), reading in readings.items():
        content = reading["content"]
        if content and address.endswith("/explanation") and content["state"] == "not_needed":
            continue
        if content and address.endswith("/strength"):
            # The numbers of variants grow as a problem's folder learns more mistakes.
            items = [
                {key: value for key, value in each.items() if type(value) is not int}
                for each in content["items"]
            ]
            reading = reading | {"content": content | {"items": items}}
        kept[reader, address] = reading
    return kept


def differences(released, current, where=""):
    """Yields each released value that is missing or has changed. New fields are allowed."""
    if isinstance(released, dict) and isinstance(current, dict):
        for key, value in released.items():
            if key in current:
                yield from differences(value, current[key], f"{where}[{key}]")
            else:
                yield f"{where}[{key}] is missing"
    elif isinstance(released, list) and isinstance(current, list) and len(released) == len(current):
        yield from differences(dict(enumerate(released)), dict(enumerate(current)), where)
    elif released != current:
        yield f"{where} was {released!r:.200}, and is {current!r:.200}"
