"""The routes of a course, tried in every role, with and without the course in their path."""

import pytest

from tests.support.access import assert_statuses
from tests.support.term import day, ok, plain, running_term

pytestmark = pytest.mark.in_process

# The status for: the student whose work it is, a classmate, an assistant of another section, an
# assistant, and the course's instructor. An administrator gets the last. The instructor of another
# course gets 404 if the path names the course, and else the classmate's.
STAFF, GRADERS, INSTRUCTORS = (
    (403, 403, 200, 200, 200),
    (403, 403, 404, 200, 200),
    (403, 403, 403, 403, 200),
)


def ending(statuses, status):
    return tuple(status if each == 200 else each for each in statuses)


WORK, CELL = "/assignments/{slug}", "/assignments/{slug}/grades/{username}/{problem}"
IN_ANY_COURSE = {
    "GET /assignments": (200,) * 5,
    "POST /assignments": ending(INSTRUCTORS, 201),
    f"GET {WORK}": (200, 404, 200, 200, 200),
    f"PATCH {WORK}": INSTRUCTORS,
    f"DELETE {WORK}": ending(INSTRUCTORS, 204),
    f"GET {WORK}/extensions": STAFF,
    f"PUT {WORK}/extensions/{{username}}": GRADERS,
    f"DELETE {WORK}/extensions/{{username}}": ending(GRADERS, 204),
    f"POST {WORK}/start": (409, 404, 403, 403, 403),
    f"POST {WORK}/hand-in": (409, 404, 403, 403, 403),
    f"GET {WORK}/sittings": STAFF,
    f"PATCH {WORK}/sittings/{{username}}": ending(GRADERS, 409),
    f"GET {WORK}/gradebook": STAFF,
    f"GET {WORK}/sources": STAFF,
    f"GET {WORK}/ungraded": STAFF,
    f"POST {WORK}/grades": (403, 403, 422, 200, 200),
    f"GET {WORK}/grades/{{username}}": GRADERS,
    f"PUT {CELL}": GRADERS,
    f"DELETE {CELL}": ending(GRADERS, 204),
    f"PUT {CELL}/manual": GRADERS,
    f"PUT {WORK}/excused/{{username}}": GRADERS,
    f"DELETE {WORK}/excused/{{username}}": ending(GRADERS, 204),
    f"POST {WORK}/comments": ending(GRADERS, 201),
    f"DELETE {WORK}/comments/{{comment_id}}": ending(INSTRUCTORS, 204),
    f"POST {WORK}/regrade-requests": (409, 404, 422, 422, 422),
    "GET /regrade-requests": (200,) * 5,
    "PUT /regrade-requests/{request_id}/answer": GRADERS,
    "GET /gradebook": STAFF,
    "GET /gradebook/lms": STAFF,
    "GET /grades": (200, 200, 404, 404, 404),
    "GET /gradebook/snapshots": INSTRUCTORS,
    "POST /gradebook/snapshots": ending(INSTRUCTORS, 201),
    "GET /gradebook/snapshots/{snapshot_id}": INSTRUCTORS,
    "POST /lms/roster": ending(INSTRUCTORS, 409),
    "GET /lms/grades": STAFF,
    f"GET {WORK}/lms-grades": STAFF,
    f"POST {WORK}/lms-grades/resend": ending(STAFF, 409),
    "GET /sections": STAFF,
    "POST /sections/rename": ending(INSTRUCTORS, 204),
    "POST /users/import": INSTRUCTORS,
    "GET /audit": INSTRUCTORS,
}
IN_A_NAMED_COURSE = {
    "GET ": (200,) * 5,
    "PATCH ": INSTRUCTORS,
    "POST /copy": ending(INSTRUCTORS, 201),
    "POST /anonymise": ending(INSTRUCTORS, 409),
    "GET /members": STAFF,
    "GET /members/{username}": GRADERS,
    "PUT /members/{username}": INSTRUCTORS,
    "DELETE /members/{username}": ending(INSTRUCTORS, 204),
}
READERS = (200, 404, 404, 200, 200)
OUTSIDE_COURSES = {
    "GET /courses": (200,) * 5,
    "POST /courses": (403,) * 5,
    "GET /problems/{slug}/worth": (200,) * 5,
    "GET /submissions/{submission_id}": READERS,
    "GET /submissions/{submission_id}/comments": READERS,
    "GET /submissions/{submission_id}/source": READERS,
    "GET /submissions/{submission_id}/judgings": READERS,
    "GET /submissions/{submission_id}/explanation": READERS,
    "POST /submissions/{submission_id}/rejudge": ending(INSTRUCTORS, 202),
    "POST /problems/{slug}/rejudge": (403,) * 5,
    "PATCH /problems/{slug}": (403,) * 5,
    "GET /problems/{slug}/similarity": INSTRUCTORS,
    "GET /users": (403,) * 5,
    "PATCH /users/{username}": INSTRUCTORS,
    "POST /users/{username}/password-reset": INSTRUCTORS,
    "POST /users/{username}/tokens": (201, 404, 404, 404, 404),
    "GET /status": (403,) * 5,
}
NAMED = " /api/v1/courses/{course}"
ACCESS = {
    **{
        route.replace(" ", " /api/v1"): row
        for route, row in (IN_ANY_COURSE | OUTSIDE_COURSES).items()
    },
    **{
        route.replace(" ", NAMED): row for route, row in (IN_ANY_COURSE | IN_A_NAMED_COURSE).items()
    },
}
# Where being no student of the course, or an administrator, gives another answer.
OF_AN_OUTSIDER = {"GET /api/v1/grades": 404}
OF_AN_ADMINISTRATOR = {
    "POST /api/v1/courses": 201,
    "POST /api/v1/problems/{slug}/rejudge": 202,
    "PATCH /api/v1/problems/{slug}": 200,
    "GET /api/v1/users": 200,
    "POST /api/v1/users/{username}/tokens": 201,
    "GET /api/v1/status": 200,
}


@pytest.fixture(scope="module")
def courses(in_process_server):
    """By whether the path names it: a course, and its callers."""
    with pytest.MonkeyPatch.context() as patch, running_term(in_process_server, patch) as named:
        outsider = named.another().member(role="instructor")
        yield {
            is_named: (
                term,
                [
                    term.member("Z", role="assistant"),
                    term.member(role="assistant"),
                    term.member(role="instructor"),
                ],
                outsider,
            )
            for is_named, term in ((True, named), (False, named.another("main")))
        }


@pytest.fixture(scope="module")
def problem(courses):
    return courses[True][0].problem()


def furnish(term, problem):
    """A student with one of everything. Returns them, the path's values and the bodies."""
    owner = term.member()
    name = owner.username
    term.place(owner, name)
    path, sent = term.assign(problem, slug=name, sections=[name]), term.send(owner, problem, 100)
    comment, regrade = (
        {"submission_id": sent, "text": "Good"},
        {"problem": problem, "text": "Please"},
    )
    bodies = {
        "POST /assignments": plain(
            {
                "slug": f"{name}-new",
                "title": "T",
                "problems": [problem],
                "opens_at": day(0),
                "due_at": day(1),
            }
        ),
        "/extensions/{username}": plain({"due_at": day(9)}),
        "/{problem}": {"points": 1, "reason": "R"},
        "/manual": {"points": None},
        "/excused/{username}": {"reason": "R"},
        "/comments": comment,
        "/regrade-requests": regrade,
        "/answer": {"text": "No"},
        "/snapshots": {"label": "L"},
        "/rename": {"name": name, "new_name": f"{name}-new"},
        "/copy": {"slug": name, "title": "T"},
        "POST /courses": {"slug": name, "title": "T"},
    }
    return (
        owner,
        path,
        comment,
        regrade,
        bodies,
        {
            "course": term.slug,
            "slug": name,
            "username": name,
            "problem": problem,
            "submission_id": sent,
        },
    )


def attempt(term, problem, route, callers, statuses):
    """`callers` are tried in turn on a new student, who stands where None does."""
    owner, path, comment, regrade, bodies, values = furnish(term, problem)
    admin, name, short = (
        term.admin,
        owner.username,
        route.replace(NAMED, " ").replace("/api/v1", ""),
    )
    if "{comment_id}" in route:
        values["comment_id"] = ok(admin.post(f"{path}/comments", json=comment))["id"]
    if "regrade" in route:
        values["request_id"] = ok(owner.post(f"{path}/regrade-requests", json=regrade))["id"]
    if "{snapshot_id}" in route:
        values["snapshot_id"] = ok(
            admin.post(f"{term.path}/gradebook/snapshots", json={"label": "L"})
        )["id"]
    if "/problems/" in route:
        values["slug"] = problem
    request = {"json": next((body for end, body in bodies.items() if short.endswith(end)), {})}
    if short.endswith(("/import", "}/grades")):
        request = {"content": f"username,points,reason\n{name},1,R\n"}
    if route.startswith("DELETE") and request["json"]:
        ok(admin.put(route.format(**values).partition("/api/v1")[2], **request))
    callers = [each or owner for each in callers]
    if short.endswith("}/grades") and 422 in statuses:
        # Its refusal lists the rows, unlike any other.
        at = statuses.index(422)
        assert (
            callers.pop(at)
            .post(route.format(**values).partition("/api/v1")[2], **request)
            .status_code
            == 422
        )
        statuses = statuses[:at] + statuses[at + 1 :]
    assert_statuses(term.server, callers, route.format(**values), statuses, **request)
    admin.delete(path)


@pytest.mark.parametrize("route", ACCESS)
def test_who_may_use_a_route(courses, problem, route):
    is_named = NAMED in route
    term, staff, outsider = courses[is_named]
    row, classmate = ACCESS[route], term.member("Y")
    outside = 404 if is_named else OF_AN_OUTSIDER.get(route, row[1])
    tried = [
        (term.server.client(), 401),
        (outsider, outside),
        *zip([None, classmate, *staff], row, strict=True),
    ]
    tried.append((term.admin, OF_AN_ADMINISTRATOR.get(route, row[-1])))
    # Whoever may change something gets a student of their own.
    changing = [each for each in tried if each[1] < 300 and not route.startswith("GET")]
    for group in ([each for each in tried if each not in changing], *([each] for each in changing)):
        attempt(term, problem, route, *zip(*group, strict=True))
