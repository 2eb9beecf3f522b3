"""How a plain problem compares output: the flags of the default validator."""

from sqlalchemy.orm import Session

from app.db import blobs
from app.db.models import ProblemKind, Revision
from app.db.models.packages import PackageFile
from app.domain.errors import InvalidInputError
from app.domain.wording import say
from app.judge.checking import TokenChecker
from app.judge.rules import SAMPLE, SECRET, Rules, ShareOfCases
from app.packages import yaml_files
from app.packages.groups import NEW_FILE
from app.services.problems import earlier_versions, package_store


def flags_of(revision: Revision) -> str | None:
    """None where a problem's folder or package decides."""
    rules = revision.rules
    is_plain = isinstance(rules.scoring, ShareOfCases) and not rules.cases
    is_own = is_plain and revision.problem.kind == ProblemKind.PACKAGE
    return " ".join(rules.validator_args) if is_own else None


def change_flags(session: Session, revision: Revision, flags: str) -> Rules:
    """Writes them into the package, so that exports have them. Returns the new rules."""
    package = package_store.current_package(session, revision.problem_id)
    if package is None or flags_of(revision) is None:
        cause = say("This problem's package or folder says how its output is compared.")
        raise InvalidInputError("not-editable", cause)
    arguments = tuple(flags.split())
    if arguments == revision.rules.validator_args:
        return revision.rules
    TokenChecker.from_arguments(arguments)
    changes = {}
    for path in (f"data/{folder}/{NEW_FILE}" for folder in (SAMPLE, SECRET)):
        stored = session.get(PackageFile, (package.id, path))
        text = blobs.get(session, stored.sha256).decode(errors="replace") if stored else ""
        values = yaml_files.load(text, path) | {"output_validator_args": list(arguments)}
        changes[path] = blobs.put(session, yaml_files.dump(values).encode())
    earlier_versions.copy_as_current(session, revision.problem, package.id, changes)
    return revision.rules.model_copy(update={"validator_args": arguments})
