"""An installation that a released commit runs, and what the tests remember about it."""

import subprocess
from datetime import UTC, datetime

from tests.release.releases import python_command
from tests.support.server import PATIENCE_SECONDS, Server, clean_environment, wait_until


class ReleasedInstallation(Server):
    def __init__(self, folder, release, database):
        self.folder, self.command = folder, python_command(release)
        # It is about noon there, so that no day's count of submissions ends during the test.
        zone = f"Etc/GMT{datetime.now(UTC).hour - 12:+d}"
        settings = {"languages": "c,python", "time_zone": zone}
        super().__init__(folder, self.command, release, database=database, **settings)
        # By user name.
        self.people, self.passwords = {}, {}
        # Clients whose tokens must not work.
        self.shut_out = []
        # Ids, by a name that the tests choose.
        self.submissions, self.trials, self.queued = {}, {}, {}

    def run(self, *arguments):
        """Runs a released command on this installation, and returns what it printed."""
        return subprocess.check_output(
            [*self.command, *arguments, "--data-dir", self.data_dir],
            env=clean_environment(**self.settings),
            text=True,
            timeout=PATIENCE_SECONDS,
        ).strip()

    def restart(self, **settings):
        self.stop()
        self.start(**settings)

    def successor(self, **settings):
        """Returns a server of today's code, on the same data and the same port."""
        server = Server(self.folder, **self.settings | settings)
        server.port = self.port
        return server


def succeeded(response):
    """Returns the JSON of a response that must be a success."""
    assert response.is_success, response.text
    return response.json() if response.content else None


def wait_for_empty_queues(admin):
    def is_idle():
        queues = succeeded(admin.get("/status"))["queues"]
        return not any(queue["waiting"] or queue["running"] for queue in queues)

    wait_until(is_idle, "the queues to empty")
