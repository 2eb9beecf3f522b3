"""Problem details have a code, and speak the caller's language."""

import pytest

from tests.support.api import CASES, SUBMIT
from tests.support.programs import SLUG

pytestmark = pytest.mark.in_process

REFUSED = [
    ("GET /problems/none", {}, "no-problem", '题目 "none" 不存在。'),
    ("GET /nothing", {}, "no-route", "路径 /api/v1/nothing 不存在。/openapi.json 列出了所有路径。"),
    ("PUT /me", {}, "no-method", "/api/v1/me 不接受 PUT 请求。"),
    ("GET /users?limit=0", {}, "field-invalid", "query.limit：必须大于或等于 1。"),
    ("POST /users", {"json": {}}, "field-invalid", "username：此项必填。"),
    (f"PATCH /problems/{SLUG}", {"json": {"title": " "}}, "field-invalid", "title：不能为空。"),
    (
        "POST /login",
        {"json": {"username": "a", "password": "b"}},
        "login-wrong",
        "用户名或密码错误。",
    ),
    (f"POST {SUBMIT}", {"json": {"language": "c", "source": ""}}, "file-empty", "源代码 是空的。"),
    (f"POST {SUBMIT}", {"content": b" " * 2**22}, "too-large", "上传的内容超过了 2 MiB 的上限。"),
]


@pytest.mark.parametrize(
    ("route", "request_", "code", "chinese"), REFUSED, ids=[each[0] for each in REFUSED]
)
def test_the_detail_follows_the_header_and_the_code_does_not(
    server, route, request_, code, chinese
):
    def problem(**headers):
        return server.admin.request(*route.split(), headers=headers, **request_).json()

    english, translated = problem(), problem(**{"Accept-Language": "de, zh-CN;q=0.8, en;q=0.5"})
    assert (english["code"], translated["code"], translated["detail"]) == (code, code, chinese)
    assert english["detail"].isascii()


def test_an_error_from_a_child_process_is_translated(server):
    problem = server.admin.post(f"{CASES}?lang=zh&name=a.txt", content="2 2\nYT\nE\n").json()
    assert problem["detail"].startswith("a.txt 第 3 行：")


def test_a_missing_permission_is_named(server):
    problem = server.new_user().get("/gradebook?lang=zh").json()
    assert (problem["code"], problem["detail"]) == ("permission-denied", "只有教师可以查看成绩册。")


def test_each_faulty_row_of_a_roster_is_translated(server):
    problem = server.admin.post("/users/import?lang=zh", content="学号,姓名\n,学生甲\n").json()
    assert problem["code"] == "roster-faults"
    assert problem["errors"] == [{"row": 2, "sheet": None, "message": "缺少学号。"}]
