"""Keeps each package's input model: when it is learned, and whether students may see its inputs."""

import hashlib
import json
from collections.abc import Iterable, Mapping
from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import Session

from app.db.models import Problem, StoredInputModel
from app.db.models.packages import PackageFile
from app.explain.learning import Learned
from app.explain.setup import Disagreement, InputSetup, Programs
from app.jobs.queue import FIRST_PRIORITY
from app.judge.rules import PackageProgram, Plain
from app.judge.task import Data
from app.packages.cases import CASE_FILE
from app.packages.statements import FOLDERS as STATEMENT_FOLDERS
from app.packages.supplement import SUPPLEMENT_FILE
from app.services.core import jobs
from app.services.core.context import Context
from app.services.core.stored_bytes import blob_path
from app.services.problems import package_store, revisions

MOST_DISAGREEMENTS = 20


class SuppliedProgram(Plain):
    """A generator or a reference from an instructor. It is no part of the package."""

    name: str
    language: str
    # By name, the main one first.
    sources: dict[str, str]

    @property
    def by_hash(self) -> dict[str, bytes]:
        return {_sha256(text): text.encode() for text in self.sources.values()}

    def for_judging(self) -> PackageProgram:
        files = {name: _sha256(text) for name, text in self.sources.items()}
        return PackageProgram(name=self.name, files=files, language=self.language)


class Approval(Plain):
    # See `maker_of`.
    maker: str
    package_id: int


class Choices(Plain):
    written: str | None = None
    generator: SuppliedProgram | None = None
    reference: SuppliedProgram | None = None
    approval: Approval | None = None


def stored(session: Session, problem_id: int) -> StoredInputModel | None:
    return session.scalar(select(StoredInputModel).filter_by(problem_id=problem_id))


def current(session: Session, problem_id: int) -> StoredInputModel | None:
    """None unless it is, or will be, learned from today's tests."""
    model = stored(session, problem_id)
    is_current = model and model.revision_id == revisions.current_revision(session, problem_id).id
    return model if is_current else None


def ready(session: Session, problem_id: int) -> StoredInputModel | None:
    model = current(session, problem_id)
    return model if model and model.is_ready else None


def is_under_way(model: StoredInputModel | None) -> bool:
    """False if `ask_for` has something to do."""
    return bool(model and (model.finished_at or model.is_awaited or model.attempts))


def ask_for(context: Context, session: Session, problem_id: int) -> StoredInputModel:
    """The current model. If it has yet to be learned, that is done before other background work."""
    model = current(session, problem_id)
    if model and is_under_way(model):
        return model
    return learn_again(context, session, problem_id, is_awaited=True)


def learn_again(
    context: Context, session: Session, problem_id: int, *, is_awaited: bool, **changes: object
) -> StoredInputModel:
    """`changes` are to the `Choices`."""
    session.get_one(Problem, problem_id, with_for_update=True)
    choices = Choices()
    if earlier := stored(session, problem_id):
        choices = choices_of(earlier)
        session.delete(earlier)
        session.flush()
    model = StoredInputModel(
        problem_id=problem_id,
        revision_id=revisions.current_revision(session, problem_id).id,
        is_awaited=is_awaited,
        choices=choices.model_copy(update=changes).model_dump(mode="json"),
    )
    jobs.enqueue(context, session, model, FIRST_PRIORITY if is_awaited else None)
    return model


def choices_of(model: StoredInputModel) -> Choices:
    return Choices.model_validate(model.choices)


def setup_of(model: StoredInputModel) -> InputSetup:
    return InputSetup.model_validate(model.setup or {})


def maker_of(setup: InputSetup) -> str:
    """Names what makes the inputs, which is what an approval is for."""
    # A generator has no convention, and stored approvals were hashed without one.
    generator = setup.generator and setup.generator.model_dump_json(exclude={"convention"})
    return _sha256(generator or setup.model)


def origin_of(session: Session, problem_id: int) -> str:
    """Names all but the tests that decides which inputs are valid, and what their answers are.

    Unlike a model's id, it stays when tests are added or limits change.
    """
    package, model = package_store.current_package(session, problem_id), stored(session, problem_id)
    assert package
    choices = choices_of(model) if model else Choices()
    files = select(PackageFile.path, PackageFile.sha256).filter_by(package_id=package.id)
    deciding = sorted(
        (path, sha256)
        for path, sha256 in session.execute(files)
        if not CASE_FILE.fullmatch(path)
        and path.partition("/")[0] not in (SUPPLEMENT_FILE, *STATEMENT_FOLDERS)
    )
    supplied = choices.model_dump(mode="json", exclude={"approval"})
    return _sha256(json.dumps([supplied, choices.approval is None, deciding], sort_keys=True))


def approval_of(session: Session, problem_id: int, setup: InputSetup) -> Approval:
    package = package_store.current_package(session, problem_id)
    assert package
    return Approval(maker=maker_of(setup), package_id=package.id)


def programs(context: Context, choices: Choices, files: Iterable[Mapping[str, str]]) -> Programs:
    """The content of these files, each of which is the package's or an instructor's."""
    supplied: dict[str, Data] = {}
    for program in filter(None, [choices.generator, choices.reference]):
        supplied |= program.by_hash
    stored_hashes = {sha256 for each in files for sha256 in each.values()} - supplied.keys()
    return Programs(supplied | {each: blob_path(context, each) for each in stored_hashes})


def record(
    session: Session, model: StoredInputModel, learned: Learned, digests: dict[str, str]
) -> None:
    model.reason, model.digests = learned.reason, digests
    model.disagreements = _with_more([], learned.disagreements)
    if (setup := learned.setup) is None:
        return
    model.setup = setup.model_dump(mode="json")
    given, needed = choices_of(model).approval, approval_of(session, model.problem_id, setup)
    # Another version of the package may have another format.
    is_approved = given == needed or bool(
        given and given.maker == needed.maker and learned.fits_tests
    )
    model.is_ready = bool(setup.validators) or is_approved


def note_disagreements(
    session: Session, model_id: int | None, found: Iterable[Disagreement]
) -> None:
    if found and (model := session.get(StoredInputModel, model_id, with_for_update=True)):
        model.disagreements = _with_more(model.disagreements, found)


def _with_more(known: list[dict[str, Any]], found: Iterable[Disagreement]) -> list[dict[str, Any]]:
    """The shortest."""
    by_input = {each["input"]: each for each in [*(each.model_dump() for each in found), *known]}
    return [by_input[text] for text in sorted(by_input, key=len)[:MOST_DISAGREEMENTS]]


def _sha256(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()
