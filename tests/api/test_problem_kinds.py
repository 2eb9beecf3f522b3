"""A problem's stored kind decides what it can do, whatever folders there are."""

import shutil

from tests.support.api import refusal
from tests.support.packages import SUM, modern, outcome, send_package
from tests.support.programs import ACCEPTED, CLASSIC_MAP, SLUG, WRONG
from tests.support.server import ROOT, Server


def copy_of_battle_city(problems_dir, slug):
    shutil.copytree(ROOT / "problems" / SLUG, problems_dir / slug)
    (problems_dir / slug / "battle_city").rename(problems_dir / slug / slug)


def test_folders_that_come_and_go_change_no_problem_s_kind(tmp_path):
    own = tmp_path / "problems"
    copy_of_battle_city(own, "tanks")
    with Server(tmp_path, languages="c,python", problems_dir=own) as server:
        sums = send_package(server.admin, "sums", modern()).json()
        explained = server.admin.judged("tanks", **WRONG)
        explanation = f"/submissions/{explained['id']}/explanation?wait=true"
        assert server.admin.get(explanation).json()["counterexample"]
        server.stop()
        shutil.rmtree(own / "tanks")
        copy_of_battle_city(own, "sums")
        admin = server.start().admin

        now = admin.get("/problems/sums").json()
        assert (now["kind"], now["title"]) == ("package", sums["title"])
        assert "an imported problem has its slug" in server.log
        assert outcome(admin, "sums", SUM) == ("AC", 100)
        assert "zip" in refusal(admin.post("/problems/sums/cases", content=CLASSIC_MAP), 422)
        refusal(admin.get("/problems/sums/generators"), 422)

        assert admin.get("/problems/tanks").json()["kind"] == "grid"
        assert admin.judged("tanks", **ACCEPTED)["verdict"] == "AC"
        assert admin.get(explanation).status_code == 200
        assert "no folder" in refusal(admin.post("/problems/tanks/cases", content=CLASSIC_MAP), 422)
        refusal(send_package(admin, "tanks", modern()), 409)
