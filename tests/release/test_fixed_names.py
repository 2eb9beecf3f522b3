"""Names that a release stored in databases, or that clients and scripts go by, stay as they are."""

import ast
import re
import tomllib
from pkgutil import resolve_name

from tests.release.releases import probed_surface
from tests.release.surface import assert_compatible
from tests.support.server import ROOT


def string_literals(checkout):
    return {
        node.value
        for folder in ("app", "problems")
        for path in (checkout / folder).rglob("*.py")
        if not path.match("problems/*/submissions/*/*")
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.Constant) and isinstance(node.value, str)
    }


def documented_hint_codes(checkout):
    guide = (checkout / "docs/explanations.md").read_text()
    hints = re.search(r"(?ms)^## Hints$.*?(?=^## )", guide)[0]
    cells = re.findall(r"\| ((?:`[a-z0-9-]+`(?:, )?)+) \|", hints)
    return set(re.findall(r"[a-z0-9-]+", " ".join(cells)))


def test_the_installed_command_keeps_its_entry_point(release):
    # An editable install keeps the script that it was given on its first day.
    released, current = (
        tomllib.loads((checkout / "pyproject.toml").read_text())["project"]["scripts"]
        for checkout in (release, ROOT)
    )
    assert released["gridjudge"] == current["gridjudge"] == "app.cli.main:main"
    assert callable(resolve_name(released["gridjudge"]))


def test_stored_job_kinds_stay(release):
    released = probed_surface(release, "job_kinds")
    assert "prepare-problem" in released.offers
    assert_compatible(released, probed_surface(ROOT, "job_kinds"))


def test_stored_judging_rules_keep_their_fields_and_defaults(release):
    released = probed_surface(release, "stored_rules")
    assert 'input LegacyGroup.on_reject defaults to "break"' in released.offers
    assert_compatible(released, probed_surface(ROOT, "stored_rules"))


def test_hint_codes_stay(release):
    # The codes have no registry: each is a literal where its hint is made.
    released = documented_hint_codes(release)
    assert {"bricks-cost-one", "no-output", "crash"} <= released
    assert released - string_literals(ROOT) == set()
    assert released - documented_hint_codes(ROOT) == set()
