"""Fills a released installation with judged work: submissions, trial runs, a stress run."""

from tests.release.upgrade.installation import succeeded, wait_for_empty_queues
from tests.release.upgrade.people import LI, WANG, ZHANG
from tests.support import faulty, packages
from tests.support.api import CASES, all_items, finished_judgings
from tests.support.programs import ACCEPTED, BROKEN, CLASSIC_MAP, SLUG

GREET_IN_PYTHON = 'print("你好，" + input())\n'
GREET_IN_C = (
    "#include <stdio.h>\r\n// 读入姓名，然后问好\r\n"
    'int main(void) { char s[99]; scanf("%s", s); printf("你好，%s\\n", s); }\r\n'
)
# Each is accepted only if its literal is read in the right encoding.
ENCODED_SOURCES = {
    "UTF-8": ("greeting", "问候.py", GREET_IN_PYTHON.encode()),
    "UTF-8 with BOM": ("greeting", "a.c", GREET_IN_C.encode("utf-8-sig")),
    "GBK": ("greeting", "a.c", GREET_IN_C.encode("gbk")),
    "GBK, one word": ("greeting", "a.py", GREET_IN_PYTHON.encode("gbk")),
    "UTF-16 with BOM": ("greeting", "a.py", GREET_IN_PYTHON.encode("utf-16")),
    "Windows-1252": ("cafe", "a.py", 'print("café crème")\n'.encode("cp1252")),
}
# No case that is left has so many maps, but the inputs of a stress run do.
WRONG_AFTER_30_MAPS = faulty.ending_each_map_with(
    r'static int maps; printf("%d\n", answer + (++maps > 30));'
)
NEGATIVE_SUM = "print(-sum(map(int, input().split())))\n"


def python(source):
    return {"language": "python", "source": source}


def send_file(client, slug, name, content, **query):
    files = {"file": (name, content)}
    return succeeded(client.post(f"/problems/{slug}/submissions", files=files, params=query))


def add_submissions(old):
    zhang, li, wang = (old.people[name] for name in (ZHANG, LI, WANG))

    def keep(name, submission, verdict):
        assert submission["verdict"] == verdict, (name, submission)
        old.submissions[name] = submission["id"]

    two_files = {"main.py": "import adding\n", "adding.py": packages.SUM}
    for name, student, slug, body, verdict in [
        ("late", zhang, SLUG, ACCEPTED, "AC"),
        ("known mistake", li, SLUG, faulty.BRICKS_COST_ONE, "WA"),
        ("compile error", li, SLUG, BROKEN, "CE"),
        ("crash", zhang, SLUG, python("print([][0])"), "RE"),
        ("one group", zhang, "sums", python(packages.SMALL_SUMS), "WA"),
        ("two files", li, "sums", {"language": "python", "files": two_files}, "AC"),
        ("own validator", wang, "any-sign", python(NEGATIVE_SUM), "AC"),
        ("endless", wang, "cafe", python("while True: pass"), "TLE"),
        ("too much output", wang, "cafe", python("print('x' * 10**7)"), "OLE"),
        ("right answers", wang, SLUG, {"answers": right_answers(old, wang)}, "AC"),
        ("wrong answers", li, SLUG, {"answers": dict.fromkeys(open_cases(li), "不知道")}, "WA"),
    ]:
        keep(name, student.judged(slug, **body), verdict)
    for encoding, source in ENCODED_SOURCES.items():
        keep(encoding, send_file(zhang, *source, wait=True), "AC")


def open_cases(student):
    return [str(case["id"]) for case in all_items(student, CASES) if case["visibility"] == "open"]


def right_answers(old, student):
    return {case: old.admin.get(f"/cases/{case}/expected").text for case in open_cases(student)}


def add_trial_runs(old):
    for name, body in {"ran": ACCEPTED | {"input": CLASSIC_MAP}, "with hints": BROKEN}.items():
        response = old.people[LI].post(f"/problems/{SLUG}/trials?wait=true", json=body)
        old.trials[name] = succeeded(response)["id"]


def add_stress_run_and_rejudge(old):
    """A stress run breaks an accepted program. Its input is adopted, and a rejudge rejects it."""
    admin = old.admin
    lucky = old.people[WANG].judged(SLUG, **WRONG_AFTER_30_MAPS)
    assert lucky["verdict"] == "AC"
    run = succeeded(admin.post(f"/problems/{SLUG}/stress"))
    wait_for_empty_queues(admin)
    assert len(succeeded(admin.post(f"/stress/{run['id']}/adopt"))["items"]) == 1
    succeeded(admin.post(f"/problems/{SLUG}/rejudge"))
    assert finished_judgings(admin, lucky["id"])[-1]["verdict"] == "WA"
    old.submissions["rejudged"] = lucky["id"]
