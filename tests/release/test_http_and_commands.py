"""Clients and scripts that were written for a release keep working."""

import copy
import subprocess

import httpx
import pytest
from typer.main import get_command

from app.cli.main import commands
from tests.release.releases import probed_surface, python_command, released_checkout
from tests.release.surface import (
    assert_compatible,
    breaking_changes,
    command_surface,
    openapi_surface,
)
from tests.support.server import ROOT, Server

SUBMISSIONS = "/api/v1/submissions"


def served_openapi(folder, **options):
    with Server(folder, workers=0, languages="python", **options) as server:
        return httpx.get(f"{server.url}/openapi.json", trust_env=False).raise_for_status().json()


@pytest.fixture(scope="module")
def released_openapi(release, tmp_path_factory):
    folder = tmp_path_factory.mktemp("released")
    return served_openapi(folder, command=python_command(release), cwd=release)


def test_the_http_api_keeps_everything_and_requires_nothing_new(released_openapi, tmp_path):
    released, current = map(openapi_surface, (released_openapi, served_openapi(tmp_path)))
    assert_compatible(released, current)


@pytest.mark.parametrize(
    ("part", "example"),
    [
        ("commands", "gridjudge user add --role may be student"),
        ("settings", "GRIDJUDGE_DATABASE_URL"),
    ],
)
def test_commands_and_settings_keep_everything_and_require_nothing_new(release, part, example):
    released = probed_surface(release, part)
    assert example in released.offers
    assert_compatible(released, probed_surface(ROOT, part))


def test_a_checkout_runs_its_own_code_and_never_the_installed_one(tmp_path):
    def run():
        return subprocess.run(python_command(tmp_path), capture_output=True, text=True, cwd=ROOT)

    assert f"which is not in {tmp_path}" in run().stderr
    (tmp_path / "app").mkdir()
    (tmp_path / "app/__init__.py").touch()
    (tmp_path / "app/cli.py").write_text("print('its own code')")
    assert run().stdout == "its own code\n"


def test_missing_history_is_a_skip_that_says_so():
    with pytest.raises(pytest.skip.Exception, match=r"git fetch --unshallow|needs git"):
        released_checkout("1" * 40)


class TestChangesToTheApi:
    """Each test edits a copy of the released document."""

    @pytest.fixture(autouse=True)
    def _copy(self, released_openapi):
        self.released = openapi_surface(released_openapi)
        self.document = copy.deepcopy(released_openapi)
        self.listing = self.document["paths"][SUBMISSIONS]["get"]
        self.schemas = self.document["components"]["schemas"]

    def changes(self):
        return breaking_changes(self.released, openapi_surface(self.document))

    def test_a_removed_operation_is_noticed(self):
        del self.document["paths"][SUBMISSIONS]["get"]
        assert f"gone: GET {SUBMISSIONS}" in self.changes()

    def test_a_changed_operation_id_is_noticed(self):
        old, self.listing["operationId"] = self.listing["operationId"], "renamed"
        assert self.changes() == [f"gone: GET {SUBMISSIONS} has the id {old}"]

    def test_a_removed_parameter_is_noticed(self):
        name = self.listing["parameters"].pop(0)["name"]
        assert f"gone: GET {SUBMISSIONS} query parameter {name}" in self.changes()

    def test_a_removed_status_is_noticed(self):
        del self.listing["responses"]["200"]
        assert f"gone: GET {SUBMISSIONS} status 200" in self.changes()

    def test_removed_fields_are_noticed(self):
        del self.schemas["NewUser"]["properties"]["role"]
        del self.schemas["SubmissionView"]["properties"]["verdict"]
        assert "gone: input NewUser.role" in self.changes()
        assert "gone: output SubmissionView.verdict" in self.changes()

    def test_a_removed_enum_value_is_noticed(self):
        self.schemas["JobKind"]["enum"].remove("trial")
        assert self.changes() == ["gone: output JobKind may be 'trial'"]

    def test_new_requirements_are_noticed(self):
        self.schemas["NewUser"]["required"].append("role")
        course = {"in": "query", "name": "course", "schema": {}, "required": True}
        self.listing["parameters"].append(course)
        assert self.changes() == [
            f"newly required: query parameter course of GET {SUBMISSIONS}",
            "newly required: role of input NewUser",
        ]

    def test_additions_pass(self):
        self.document["paths"]["/api/v1/people"] = self.document["paths"]["/api/v1/users"]
        self.listing["parameters"].append({"in": "query", "name": "course", "schema": {}})
        self.schemas["NewUser"]["properties"]["address"] = {"required": ["street"]}
        self.schemas["SubmissionView"]["properties"]["course"] = {"type": "string"}
        self.schemas["SubmissionView"]["required"].append("course")
        self.schemas["JobKind"]["enum"].append("print")
        assert self.changes() == []


def test_changes_to_the_commands_are_noticed():
    root = get_command(commands)
    before = command_surface(root)
    serve = {each.name: each for each in root.commands["serve"].params}
    root.commands["serve"].params.remove(serve["port"])
    serve["host"].required = True
    root.commands["solve"].params.pop(1)
    del root.commands["user"].commands["revoke"]
    after = command_surface(root)
    assert {
        "gone: gridjudge serve --port",
        "gone: gridjudge solve #2",
        "gone: gridjudge user revoke",
        "newly required: --host of gridjudge serve",
    } <= set(breaking_changes(before, after))
    assert breaking_changes(after, before) == []
