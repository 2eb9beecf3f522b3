"""Fills a released installation with problems and cases."""

from tests.release.upgrade.installation import succeeded
from tests.support import packages
from tests.support.api import CASES, all_items, upload
from tests.support.course import OTHER
from tests.support.programs import SLUG, corridor

GREETINGS = {
    "sample1.in": "张三\r\n",
    "sample1.out": "你好，张三\r\n",
    "2.in": "欧阳修\r\n",
    "2.out": "你好，欧阳修\r\n",
}
OWN_VALIDATOR = packages.modern({"output_validator/sign.py": packages.ANY_SIGN})


def add_problems(old):
    admin = old.admin
    packages.imported(admin, "sums", packages.scoring())
    packages.imported(admin, "any-sign", OWN_VALIDATOR)
    folder = packages.written(packages.draft(), old.folder / "exam")
    old.run("problem", "import", folder, "--hidden")

    in_gbk = {name: text.encode("gbk") for name, text in GREETINGS.items()}
    picture = [("attachments", ("map.png", packages.PNG))]
    statement = {
        "title": "问候",
        "statement": "向他问好。![图](map.png)",
        "statement_language": "zh",
    }
    succeeded(packages.send_plain(admin, "greeting", in_gbk, picture, **statement))
    succeeded(packages.send_plain(admin, "cafe", {"1.in": "1\n", "1.out": "café crème\n"}))

    broken = packages.modern({"output_validator/broken.c": "not a program"})
    assert packages.send_package(admin, "refused", broken).status_code == 422


def change_cases(old):
    """Leaves few cases, so that judging is quick and wrong programs can be accepted."""
    admin = old.admin
    # The last hidden case stays: it has the largest maps.
    hidden = [case for case in all_items(admin, CASES) if case["visibility"] == "hidden"]
    for case in hidden[:-1] + all_items(admin, f"/problems/{OTHER}/cases")[1:]:
        succeeded(admin.delete(f"/cases/{case['id']}"))
    upload(old, corridor(7).replace("\n", "\r\n").encode("utf-16"), "open")
    succeeded(admin.patch(f"/problems/{SLUG}", json={"time_limit_ms": 2000}))
