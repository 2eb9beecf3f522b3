"""What a student is told about a failure, and what they are not."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support import faulty
from tests.support.api import CASES, finished_judgings, refusal, sql, upload
from tests.support.explaining import explanation_of
from tests.support.programs import ACCEPTED, BROKEN, ECHO, SLUG

PROBLEM = f"/problems/{SLUG}"


@pytest.fixture
def student(own_server):
    return own_server.new_user()


def test_a_wrong_answer_gets_a_small_map_a_route_and_a_hint(student):
    submission = student.judged(SLUG, **faulty.BRICKS_COST_ONE)
    explanation = explanation_of(student, submission)
    example, [hint] = explanation["counterexample"], explanation["hints"]
    assert (explanation["state"], hint["code"]) == ("found", "bricks-cost-one")
    assert example["verdict"] == "WA"
    assert example["cells"] <= 12
    assert int(example["output"]) < int(example["expected"]) == len(example["route"].split())
    assert example["route"] in example["picture"]

    path = f"/submissions/{submission['id']}/explanation/picture"
    assert student.get(path, params={"format": "text"}).text == example["picture"]
    assert student.get(path).text.startswith("<svg")

    in_chinese = explanation_of(student, submission, headers={"Accept-Language": "zh-CN"})
    assert "砖墙" in in_chinese["hints"][0]["message"]
    assert in_chinese["counterexample"]["input"] == example["input"]


def test_of_two_maps_the_failing_one_is_drawn(student):
    submission = student.judged(SLUG, **faulty.wrong_when("earlier_rows > rows"))
    example = explanation_of(student, submission)["counterexample"]
    assert (example["maps"], example["map"]) == (2, 2)
    assert example["picture"].startswith("M = 2,")
    path = f"/submissions/{submission['id']}/explanation/picture?format=text&map=1"
    assert student.get(path).text.startswith("M = 3,")


def test_a_compile_error_gets_hints_alone(student):
    submission = student.judged(SLUG, **BROKEN)
    explanation = explanation_of(student, submission)
    assert (explanation["state"], explanation["counterexample"]) == ("hints_only", None)
    assert [(hint["code"], hint["line"]) for hint in explanation["hints"]] == [("compile-error", 1)]
    picture = student.get(f"/submissions/{submission['id']}/explanation/picture")
    assert "no counterexample" in refusal(picture, 404)


def judged_files(student, files):
    sent = [("file", (name, text)) for name, text in files.items()]
    response = student.post(f"{PROBLEM}/submissions?wait=true", files=sent)
    assert response.status_code == 201, response.text
    return response.json()


def test_a_program_of_several_files_is_explained_even_if_its_build_is_gone(own_server, student):
    files = {"main.c": '#include "tank.h"\n', "tank.h": faulty.BRICKS_COST_ONE["source"]}
    # While they are off, no build is kept.
    own_server.admin.patch(PROBLEM, json={"explanations": False})
    submission = judged_files(student, files)
    own_server.admin.patch(PROBLEM, json={"explanations": True})
    [hint] = explanation_of(student, submission)["hints"]
    assert hint["code"] == "bricks-cost-one"


@pytest.mark.parametrize(
    ("other", "said"),
    [
        ("\nint turns(void) { return missing; }", "other.c, line 2: The compiler's first error"),
        ("int steps(void) { return 0; }", "undefined reference to 'turns'"),
    ],
)
def test_a_compile_error_among_several_files_is_placed(student, other, said):
    files = {"main.c": "int turns(void);\nint main(void) { return turns(); }", "other.c": other}
    [hint] = explanation_of(student, judged_files(student, files))["hints"]
    assert (hint["code"], hint["line"]) == ("compile-error", None)
    assert said in hint["message"]


def test_arrays_too_large_to_link_get_a_hint(student):
    source = (
        "char a[3000000000], b[3000000000];\nint main(int n, char **v) { return ++a[n] + ++b[n]; }"
    )
    submission = student.judged(SLUG, language="c", source=source)
    assert submission["verdict"] == "MLE"
    [hint] = explanation_of(student, submission)["hints"]
    assert hint["code"] == "memory-on-small-input"


def test_a_program_that_changes_its_mind_is_reported_so(student):
    explanation = explanation_of(student, student.judged(SLUG, **faulty.PRINTS_THE_CLOCK))
    assert explanation["state"] == "non_deterministic"


@pytest.mark.parametrize("body", [ACCEPTED, {"answers": {"3": "1"}}], ids=["accepted", "answers"])
def test_some_submissions_need_none(student, body):
    explanation = explanation_of(student, student.judged(SLUG, **body))
    assert (explanation["state"], explanation["hints"]) == ("not_needed", [])
    assert explanation["counterexample"] is None


def test_a_program_that_tells_its_input_tells_only_the_counterexample(student):
    example = explanation_of(student, student.judged(SLUG, **ECHO))["counterexample"]
    assert example["output"] == example["stderr"] == example["input"]
    assert example["cells"] <= 12


def test_it_outlasts_a_rejudge_with_the_same_verdict(own_server, student):
    submission = student.judged(SLUG, **faulty.RIVERS_CROSSED)
    before = explanation_of(student, submission)
    own_server.admin.post(f"/submissions/{submission['id']}/rejudge")
    finished_judgings(student, submission["id"])
    assert explanation_of(student, submission) == before


def test_an_instructor_can_turn_them_off_and_on(own_server, student):
    def searches(submission):
        query = "SELECT count(*) FROM explanations WHERE submission_id = ?"
        return sql(own_server, query, submission["id"])[0][0]

    earlier = student.judged(SLUG, **faulty.RIVERS_CROSSED)
    assert explanation_of(student, earlier)["state"] == "found"
    assert own_server.admin.patch(PROBLEM, json={"explanations": False}).status_code == 200
    later = student.judged(SLUG, **faulty.RIVERS_CROSSED)
    for submission in (earlier, later):
        explanation = explanation_of(student, submission)
        assert (explanation["state"], explanation["hints"]) == ("turned_off", [])
        assert explanation["counterexample"] is None
        refusal(student.get(f"/submissions/{submission['id']}/explanation/picture"), 404)
    assert searches(later) == 0
    assert explanation_of(own_server.admin, earlier)["state"] == "found"

    own_server.admin.patch(PROBLEM, json={"explanations": True})
    with ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(lambda _: explanation_of(student, later), range(4)))
    assert {answer["hints"][0]["code"] for answer in answers} == {"rivers-crossed"}
    assert searches(later) == 1


def test_a_counterexample_is_no_hidden_case_and_no_map_of_an_open_one(own_server, student):
    program = faulty.wrong_when("answer == 1")
    usual = explanation_of(student, student.judged(SLUG, **program))["counterexample"]
    assert usual["cells"] == 4

    # Between them, these are all the maps that the search would rather end on.
    plain = [each for each in faulty.two_by_two_maps() if each.count("E") == 2]
    hidden = [each for each in plain if each.startswith(("2 2\nYT", "2 2\nTY"))]
    for each in hidden:
        upload(own_server, each)
    in_open_case = [each for each in faulty.two_by_two_maps() if each not in hidden]
    upload(own_server, "".join(in_open_case), "open")
    example = explanation_of(student, student.judged(SLUG, **program))["counterexample"]
    assert (example["maps"], example["cells"]) == (1, 6)

    notes = own_server.admin.post(CASES, content=example["input"]).json()["notes"]
    assert "a student has had this input" in notes[-1]
