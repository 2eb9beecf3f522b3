"""Steps that the tests of explanations and stronger tests share."""

from tests.support.api import CASES, all_items
from tests.support.programs import SLUG
from tests.support.server import wait_until


def explanation_of(client, submission, **request):
    response = client.get(f"/submissions/{submission['id']}/explanation?wait=true", **request)
    assert response.status_code == 200, response.text
    return response.json()


def retire_all_but_the_first_sample(server):
    """Leaves tests so weak that wrong programs pass."""
    for case in all_items(server.admin, CASES)[1:]:
        assert server.admin.delete(f"/cases/{case['id']}").status_code == 204


def finished_stress_run(server, slug=SLUG):
    started = server.admin.post(f"/problems/{slug}/stress")
    assert started.status_code == 202, started.text

    def finished():
        run = server.admin.get(f"/stress/{started.json()['id']}").json()
        return run if run["done"] else None

    return wait_until(finished, "the stress run")


def learned_model(client, slug):
    def learned():
        response = client.get(f"/problems/{slug}/input-model")
        assert response.status_code == 200, response.text
        return response.json()["state"] != "learning" and response.json()

    return wait_until(learned, "the input model")
