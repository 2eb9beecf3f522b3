"""What the tests of workers and faults ask a server."""

from prometheus_client.parser import text_string_to_metric_families

from tests.support.api import finished_judgings


def verdicts(client, submission):
    """One for each of its judgings, once they have all ended."""
    return [each["verdict"] for each in finished_judgings(client, submission["id"])]


def status(server):
    response = server.admin.get("/status")
    assert response.status_code == 200, response.text
    return response.json()


def worker_states(server):
    return {worker["id"]: worker["state"] for worker in status(server)["workers"]}


def readiness(server):
    return server.admin.get(f"{server.url}/readyz")


def metrics(server, client=None):
    """Each sample by its name and its labels' values, in the order of the labels' names."""
    response = (client or server.admin).get(f"{server.url}/metrics")
    assert response.status_code == 200, response.text
    return {
        (sample.name, *(value for _, value in sorted(sample.labels.items()))): sample.value
        for family in text_string_to_metric_families(response.text)
        for sample in family.samples
    }
