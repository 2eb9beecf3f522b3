"""Fills a released installation with accounts and assignments."""

from tests.release.upgrade.installation import succeeded
from tests.support.course import assign, extend, in_days
from tests.support.programs import SLUG
from tests.web.support import Reader

ROSTER = (
    "学号,姓名,班级,邮箱\r\n"
    "2024001,张伟,计算机一班,zhang@example.edu\r\n"
    "2024002,李娜,计算机一班,\r\n"
    "2024003,王芳,计算机二班,\r\n"
)
# The first two are in one section. The third has personal maps.
ZHANG, LI, WANG = "2024001", "2024002", "2024003"


def log_in(client, username, password):
    return client.post("/login", json={"username": username, "password": password})


def add_accounts(old):
    admin, anonymous = old.admin, old.client()
    roster = admin.post("/users/import", files={"file": ("名单.csv", ROSTER.encode("gbk"))})
    for student in succeeded(roster)["items"]:
        name, password = student["username"], student["password"]
        token = succeeded(log_in(anonymous, name, password))["token"]
        old.people[name], old.passwords[name] = old.client(token, name), password
    old.people[LI].headers["Accept-Language"] = "zh"

    change = {"old_password": old.passwords[ZHANG], "new_password": "坦克 crosses the river"}
    succeeded(old.people[ZHANG].post("/me/password", json=change))
    old.passwords[ZHANG] = change["new_password"]

    token = old.run("user", "add", "teacher", "--role", "instructor")
    old.people |= {"admin": admin, "teacher": old.client(token, "teacher")}
    old.passwords["teacher"] = succeeded(admin.post("/users/teacher/password-reset"))["password"]

    revoked = succeeded(admin.post(f"/users/{WANG}/tokens", json={"label": "旧电脑"}))
    succeeded(admin.delete(f"/users/{WANG}/tokens/{revoked['id']}"))
    departed = old.new_user()
    succeeded(admin.patch(f"/users/{departed.username}", json={"active": False}))
    old.shut_out = [old.client(revoked["token"]), departed]


def open_browser_session(old):
    """Returns a logged-in browser, and the token of a form that it has open."""
    browser = Reader(old, old.people[LI], old.passwords[LI]).log_in()
    return browser, browser.csrf_token()


def add_assignments(old):
    late = assign(
        old,
        slug="late",
        title="第一周：最短路",
        problems=[SLUG, "sums"],
        sections=["计算机一班"],
        # Half a day from either end of a day of lateness, so that no penalty changes meanwhile.
        due_at=in_days(-1.5),
        late_penalty_percent_per_day=12.5,
    )
    extend(old, late, old.people[LI], due_at=in_days(2), reason="病假")
    assign(old, slug="personal", problems=[SLUG], sections=["计算机二班"], personal_maps=True)
    assign(old, slug="unopened", problems=["exam"], opens_at=in_days(3), hide_problems=True)
