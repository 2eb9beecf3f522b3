"""The stress pages of a problem that came as a package."""

from tests.support import packages
from tests.support.explaining import finished_stress_run, learned_model
from tests.web.support import Document

KNOWS_THE_TESTS = "a, b = map(int, input().split())\nprint(a + b if a in (1, 3, 20) else -1)\n"


def test_a_failure_is_shown_and_adopted(site, instructor):
    packages.imported(site.admin, "stressed", packages.modern())
    learned_model(site.admin, "stressed")
    assert packages.outcome(site.admin, "stressed", KNOWS_THE_TESTS)[0] == "AC"
    here = "/teach/problems/stressed"
    assert instructor.page(here).find("a", href=f"{here}/stress")

    address = f"{here}/stress/{finished_stress_run(site, 'stressed')['id']}"

    assert "Adopt this input" in instructor.page(address).text
    assert "Cases added: 1" in Document(instructor.send_form(address)).text
    assert "Adopted as case" in instructor.page(address).text


def test_without_a_model_the_page_says_what_would_help(site, instructor):
    packages.imported(
        site.admin, "unsolved", packages.modern({"submissions/accepted/sum.py": None})
    )
    learned_model(site.admin, "unsolved")

    response = instructor.send_form("/teach/problems/unsolved/stress")

    assert response.status_code == 409
    assert "name an accepted submission" in Document(response).text
