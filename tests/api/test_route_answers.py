"""For an open case, a student may hand in the moves instead of the answer."""

import pytest

from tests.support.api import upload
from tests.support.programs import CLASSIC_MAP, SLUG

TEMPTER = "tempter-of-the-bone"
BEST = "SR R R SR R D D L"


@pytest.fixture(scope="module")
def graded(own_server):
    """The result of one answer to a case whose answers are 8, -1, 3, or else YES, NO."""
    tanks = CLASSIC_MAP.removesuffix("0 0\n") + "2 2\nYS\nST\n2 3\nEEE\nYBT\n"
    dogs = own_server.admin.post(
        f"/problems/{TEMPTER}/cases?visibility=open", content="2 2 3\nSD\n..\n2 2 2\nSD\n..\n"
    )
    ids = {SLUG: upload(own_server, tanks, "open")["id"], TEMPTER: dogs.json()["items"][0]["id"]}
    student = own_server.new_user()

    def grade(answer, slug=SLUG):
        submission = student.judged(slug, answers={ids[slug]: answer})
        [case] = (each for each in submission["cases"] if each["case_id"] == ids[slug])
        assert case["expected"] is None
        return case["verdict"], case["message"]

    return grade


@pytest.mark.parametrize(
    "answer",
    [
        f"{BEST}\n-1\nSR R R",
        "8\n-1\nsrrr",
        f"8: {BEST}\r\n\r\n－1\r\n3 shoot right, right, right\r\n",
        "8\n-1\n向右射击 右 右",
        # The second shot flies over an empty cell.
        "SR SR R R R D D L\n-1\n3",
    ],
)
def test_a_best_route_stands_for_its_answer(graded, answer):
    assert graded(answer) == ("AC", None)


@pytest.mark.parametrize(
    ("answer", "said"),
    [
        ("D R R\n-1\n3", "Map 1, step 3: The tank cannot enter the river at row 2, column 3."),
        ("8\n-1\nR R", "Map 3, step 1: The brick wall at row 2, column 2 is still standing"),
        ("8\n-1\nSR R X R", 'Map 3, step 3: "X" is not a step.'),
        ("8\n-1\nSR R", "Map 3: The route ends at row 2, column 2, which is not the target."),
        ("8\n-1\nU R R D", "Map 3: the route is legal and gives 4, but it is not the best."),
        ("8\n-1\n3 U R R D", "Map 3: the route gives 4, which is not the answer written before"),
        (BEST, "The case has 3, and the answer has 1."),
    ],
)
def test_the_first_fault_of_a_route_is_named(graded, answer, said):
    verdict, message = graded(answer)
    assert verdict == "WA"
    assert said in message


def test_a_route_tells_nothing_about_the_plain_answers_beside_it(graded):
    assert graded("7\n-1\nSR R R") == graded("8\n5\nSR R R") == ("WA", None)
    assert graded("7\n-1\nR R") == graded("8\n-1\nR R")


def test_an_illegal_route_does_not_tell_whether_there_is_a_legal_one(graded):
    _, possible = graded("U\nNO", TEMPTER)
    _, impossible = graded("YES\nU", TEMPTER)
    assert possible.replace("Map 1", "Map 2") == impossible


def test_a_walk_proves_a_yes(graded):
    assert graded("D R U\nNO", TEMPTER) == graded("YES DRU\nNO", TEMPTER) == ("AC", None)
    assert "Map 1, step 1: The door at row 1, column 2 is still shut" in graded("R\nNO", TEMPTER)[1]
