"""The pages of a course, tried in every role, with and without the course in their address."""

import re
from importlib import import_module

import pytest

from tests.support.term import ok, running_term
from tests.web.support import LOGIN, Reader, assert_page_access

pytestmark = pytest.mark.in_process

# The status for: the student whose work it is, an assistant of another section, an assistant, and
# the course's instructor. Forms are sent empty, so 422 says that the sender got past the guards.
STAFF, GRADERS, INSTRUCTORS = (403, 200, 200, 200), (403, 404, 200, 200), (403, 403, 403, 200)


def ending(statuses, status):
    return tuple(status if each == 200 else each for each in statuses)


WORK = "/teach/assignments/{slug}"
CELL, PERSON = WORK + "/grades/{username}/{problem}", "/teach/people/{username}"
IN_ANY_COURSE = {
    "GET /assignments/{slug}": (200, 200, 200, 200),
    "POST /assignments/{slug}/regrade": (409, 422, 422, 422),
    "POST /assignments/{slug}/start": (409, 403, 403, 403),
    "POST /assignments/{slug}/hand-in": (409, 403, 403, 403),
    "GET /grades": (200, 404, 404, 404),
    "GET /teach": STAFF,
    "GET /teach/submissions": STAFF,
    "GET /teach/audit": INSTRUCTORS,
    "GET /teach/regrades": STAFF,
    "POST /teach/regrades/{request_id}": ending(GRADERS, 422),
    "GET /teach/course": INSTRUCTORS,
    "POST /teach/course": ending(INSTRUCTORS, 422),
    "POST /teach/course/rename": ending(INSTRUCTORS, 422),
    "POST /teach/course/archive": ending(INSTRUCTORS, 303),
    "POST /teach/course/approve": (403, 403, 403, 403),
    "POST /teach/course/anonymise": ending(INSTRUCTORS, 409),
    "POST /teach/course/copy": ending(INSTRUCTORS, 422),
    "POST /teach/course/snapshots": ending(INSTRUCTORS, 422),
    "GET /teach/course/snapshots/{snapshot_id}": INSTRUCTORS,
    "GET /teach/course/snapshots/{snapshot_id}/download": INSTRUCTORS,
    "GET /teach/course/snapshots/{snapshot_id}/lms": INSTRUCTORS,
    "GET /teach/people": STAFF,
    "GET /teach/people/_import": INSTRUCTORS,
    "POST /teach/people/_import": ending(INSTRUCTORS, 422),
    "GET /teach/people/_sync": INSTRUCTORS,
    "POST /teach/people/_sync": ending(INSTRUCTORS, 409),
    "GET /teach/assignments/_lms-grades": STAFF,
    f"GET {WORK}/lms-grades": STAFF,
    f"POST {WORK}/lms-grades": ending(STAFF, 409),
    "GET /teach/people/_new": INSTRUCTORS,
    "POST /teach/people/_new": ending(INSTRUCTORS, 422),
    "POST /teach/people/_add": ending(INSTRUCTORS, 422),
    f"GET {PERSON}": GRADERS,
    f"POST {PERSON}": (403, 404, 403, 303),
    f"POST {PERSON}/active": ending(GRADERS, 422),
    f"POST {PERSON}/password": INSTRUCTORS,
    f"POST {PERSON}/tokens": (403, 404, 404, 404),
    f"POST {PERSON}/tokens/{{token_id}}/revoke": (403, 404, 404, 404),
    f"POST {PERSON}/remove": ending(INSTRUCTORS, 303),
    "GET /teach/assignments": STAFF,
    "GET /teach/assignments/_new": INSTRUCTORS,
    "POST /teach/assignments/_new": ending(INSTRUCTORS, 422),
    "GET /teach/assignments/_gradebook": STAFF,
    "GET /teach/assignments/_gradebook/download": STAFF,
    "GET /teach/assignments/_gradebook/lms": STAFF,
    f"GET {WORK}": STAFF,
    f"GET {WORK}/lms": STAFF,
    f"GET {WORK}/download": STAFF,
    f"GET {WORK}/sources": STAFF,
    f"GET {WORK}/next": ending(STAFF, 303),
    f"GET {WORK}/import": STAFF,
    f"POST {WORK}/import": ending(STAFF, 422),
    f"GET {WORK}/settings": INSTRUCTORS,
    f"POST {WORK}/settings": ending(INSTRUCTORS, 422),
    f"POST {WORK}/release": ending(INSTRUCTORS, 303),
    f"POST {WORK}/delete": ending(INSTRUCTORS, 303),
    f"GET {WORK}/extensions": STAFF,
    f"POST {WORK}/extensions": ending(STAFF, 422),
    f"POST {WORK}/extensions/{{username}}/withdraw": (403, 404, 303, 404),
    f"GET {WORK}/sittings": STAFF,
    f"POST {WORK}/sittings/{{username}}": ending(GRADERS, 409),
    f"POST {WORK}/sittings/{{username}}/more-time": ending(GRADERS, 303),
    f"GET {CELL}": GRADERS,
    f"POST {CELL}/manual": ending(GRADERS, 303),
    f"POST {CELL}/override": ending(GRADERS, 422),
    f"POST {CELL}/restore": (403, 404, 303, 404),
    f"POST {CELL}/comments": ending(GRADERS, 422),
    f"POST {CELL}/comments/{{comment_id}}/delete": ending(INSTRUCTORS, 303),
}
OUTSIDE_COURSES = {
    "GET /": (200,) * 4,
    "GET /exam-clock": (200,) * 4,
    "GET /teach/courses": STAFF,
    "POST /teach/courses": (403,) * 4,
    "GET /teach/status": (403,) * 4,
    "GET /teach/problems": STAFF,
    "GET /teach/problems/new": INSTRUCTORS,
    "GET /teach/problems/{slug}/cases": INSTRUCTORS,
    "GET /teach/problems/{slug}/similarity": INSTRUCTORS,
    "GET /submissions/{submission_id}": (200, 404, 200, 200),
}
NAMED = " /courses/{course}"
ACCESS = (
    IN_ANY_COURSE
    | OUTSIDE_COURSES
    | {route.replace(" ", NAMED): row for route, row in IN_ANY_COURSE.items()}
)
# What the instructor of another course gets where the address names none. Otherwise 403.
OF_AN_OUTSIDER = {
    **dict.fromkeys(
        [
            "GET /",
            "GET /exam-clock",
            "GET /teach/courses",
            "GET /teach/problems",
            "GET /teach/problems/new",
        ],
        200,
    ),
    **dict.fromkeys(
        [
            "GET /assignments/{slug}",
            "POST /assignments/{slug}/regrade",
            "POST /assignments/{slug}/start",
            "POST /assignments/{slug}/hand-in",
            "GET /grades",
            "GET /submissions/{submission_id}",
        ],
        404,
    ),
    "GET /teach": 303,
}


def logged_in(site, person):
    password = ok(site.admin.post(f"/users/{person.username}/password-reset"))["password"]
    return Reader(site, person, password).log_in()


@pytest.fixture(scope="module")
def courses(site):
    """By whether the address names it: a course, and its readers."""
    with pytest.MonkeyPatch.context() as patch, running_term(site, patch) as named:
        outsider, found = logged_in(site, named.another().member(role="instructor")), {}
        for is_named, term in ((True, named), (False, named.another("main"))):
            people = [
                term.member("A"),
                term.member("Z", role="assistant"),
                term.member(role="assistant"),
                term.member(role="instructor"),
            ]
            found[is_named] = (
                term,
                [Reader(site), outsider, *(logged_in(site, each) for each in people)],
            )
        yield found


@pytest.mark.parametrize("route", ACCESS)
def test_who_may_use_a_page(courses, route):
    term, readers = courses[NAMED in route]
    # These two would shut the shared reader out.
    owner = term.member("A") if route.endswith(("/password", "/remove")) else readers[2].api
    admin, name, problem = term.admin, owner.username, term.problem()
    path, sent = term.assign(problem, slug=problem), term.send(owner, problem, 100)
    term.extend(path, owner, 9)
    ok(admin.put(f"{path}/grades/{name}/{problem}", json={"points": 1, "reason": "R"}))
    values = {
        "course": term.slug,
        "slug": problem,
        "username": name,
        "problem": problem,
        "submission_id": sent,
        "token_id": 1,
    }
    for key, caller, address, body in (
        ("comment_id", admin, f"{path}/comments", {"submission_id": sent, "text": "T", "line": 1}),
        ("request_id", owner, f"{path}/regrade-requests", {"problem": problem, "text": "T"}),
        ("snapshot_id", admin, f"{term.path}/gradebook/snapshots", {"label": "L"}),
    ):
        values[key] = ok(caller.post(address, json=body))["id"]
    outside = 404 if NAMED in route else OF_AN_OUTSIDER.get(route, 403)
    data = {"problem": problem} if route.endswith("/regrade") else None

    assert_page_access(readers, route.format(**values), (LOGIN, outside, *ACCESS[route]), data)
    admin.delete(path)


def test_no_staff_manage_a_problem_of_the_whole_judge(courses):
    term, readers = courses[True]
    term.assign(problem := term.problem())
    for route in import_module("tests.web.access.test_teach_problems_pages").ACCESS:
        if "{slug}" in route and not route.startswith(
            tuple(
                f"GET /teach/problems/{{slug}}/{each}" for each in ("cases", "similarity", "export")
            )
        ):
            address = re.sub(r"\{\w+_id\}", "1", route).format(slug=problem, role="generator")
            assert_page_access(readers[-2:], address, (403, 403))
