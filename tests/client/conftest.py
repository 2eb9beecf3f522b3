import subprocess

import pytest

from tests.support.server import GRIDJUDGE, PATIENCE_SECONDS, ROOT, Server, clean_environment


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("client"), languages="c,python") as server:
        yield server


@pytest.fixture
def command(tmp_path):
    """Runs gridjudge as somebody whose home folder is `tmp_path`."""

    def run(*arguments, stdin="", start=GRIDJUDGE, encoding="utf-8", **variables):
        own = {"XDG_CONFIG_HOME": str(tmp_path), "LC_ALL": "C.UTF-8", "no_proxy": "127.0.0.1"}
        return subprocess.run(
            [*start, *map(str, arguments)],
            input=stdin,
            capture_output=True,
            encoding=encoding,
            cwd=ROOT,
            env=clean_environment() | own | variables,
            timeout=PATIENCE_SECONDS,
            check=False,
        )

    return run


def _as_user(command, server, token):
    def run(*arguments, **options):
        return command(*arguments, GRIDJUDGE_URL=server.url, GRIDJUDGE_TOKEN=token, **options)

    return run


@pytest.fixture
def as_student(command, server):
    return _as_user(command, server, server.new_user().token)


@pytest.fixture
def as_instructor(command, server):
    return _as_user(command, server, server.admin_token)
