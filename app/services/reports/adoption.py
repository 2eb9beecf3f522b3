"""Makes hidden cases of the inputs that broke accepted programs in a stress run."""

from collections.abc import Sequence

from pydantic import BaseModel, ConfigDict, Field
from sqlalchemy import select
from sqlalchemy.orm import Session

from app.db import blobs
from app.db.models import Problem, StressTrial
from app.domain.cases import Visibility
from app.domain.errors import ConflictError, InvalidInputError
from app.domain.permissions import SOME_PROBLEM, Actor, Permission
from app.domain.text import shown
from app.domain.wording import Wording, say
from app.explain.withheld import tokens_sha256
from app.packages.cases import PackageCase
from app.packages.files import Spool
from app.packages.package import read_package
from app.problems.solving import SolvedFile
from app.services.core.context import Context
from app.services.core.stored_bytes import read_blob
from app.services.grids import map_uploads
from app.services.grids.map_uploads import NewCaseView, UploadView
from app.services.importing import case_places, case_uploads, package_export
from app.services.importing.package_export import Snapshot
from app.services.problems import input_models, kinds, package_store
from app.services.reports import stress
from app.services.submissions import explanation_jobs, shown_inputs

ADOPTED = say("its input is case {id} already.")
SHOWN = say("left out, since a student has had its input as a counterexample.")
REPEATED = say("left out, since its input is that of the case {name}.")
NO_GROUP = say("left out, since no test group has the settings that its input was checked with.")


class Adoption(BaseModel):
    model_config = ConfigDict(extra="forbid")

    submissions: list[int] | None = Field(default=None, description="By default all that failed.")


def adopt(context: Context, actor: Actor, run_id: int, adoption: Adoption) -> UploadView:
    """Makes a hidden case of each failing input that is new, and that no student has seen."""
    actor.require(Permission.MANAGE_PROBLEMS, SOME_PROBLEM)
    with context.database.read() as session:
        run = stress.find_run(session, actor, run_id)
        problem = session.get_one(Problem, run.problem_id)
        failed = {
            each.submission_id: each for each in stress.trials_of(session, run) if each.smallest
        }
    wanted = failed if adoption.submissions is None else dict.fromkeys(adoption.submissions)
    if strays := wanted.keys() - failed.keys():
        cause = say("Submission {id} did not fail in stress run {run}.")
        raise InvalidInputError("not-failed", cause, id=min(strays), run=run_id)
    has_maps = kinds.capabilities(context, problem).case_upload == "maps"
    items, notes = (_adopt_maps if has_maps else _adopt_tests)(
        context, actor, problem, [failed[each] for each in wanted]
    )
    if not failed:
        notes.append(say("No program has failed in stress run {id}.", id=run_id))
    return UploadView(items=items, notes=shown(notes, actor.language))


def _adopt_maps(
    context: Context, actor: Actor, problem: Problem, wanted: Sequence[StressTrial]
) -> tuple[list[NewCaseView], list[Wording]]:
    with context.database.read() as session:
        solved = {each.id: _as_file(session, each) for each in wanted if not each.adopted_case_id}
    with context.database.write() as session:
        problem = session.get_one(Problem, problem.id, with_for_update=True)
        ids = [each.id for each in wanted]
        today = {
            each.id: each
            for each in session.scalars(select(StressTrial).where(StressTrial.id.in_(ids)))
        }
        seen = explanation_jobs.shown_among(session, [_hashes(each)[0] for each in wanted])
        trials, left_out = [], []
        for trial in (today[each] for each in ids):
            if trial.adopted_case_id is not None:
                left_out.append(_note(trial, ADOPTED.format(id=trial.adopted_case_id)))
            elif _hashes(trial)[0] in seen:
                left_out.append(_note(trial, SHOWN))
            else:
                trials.append(trial)
        files = [solved[trial.id] for trial in trials]
        items, notes = map_uploads.store_cases(
            context, actor, session, problem, files, Visibility.HIDDEN
        )
        for trial, case in zip(trials, items, strict=True):
            trial.adopted_case_id = case.id
    return items, notes + left_out


def _as_file(session: Session, trial: StressTrial) -> SolvedFile:
    assert trial.map_count
    given, expected = (blobs.get(session, each).decode() for each in _hashes(trial))
    return SolvedFile(_case_name(trial), trial.map_count, given, expected)


def _adopt_tests(
    context: Context, actor: Actor, problem: Problem, wanted: Sequence[StressTrial]
) -> tuple[list[NewCaseView], list[Wording]]:
    """As a new version of the package, so that its export has them."""
    notes = [
        _note(each, ADOPTED.format(id=each.adopted_case_id))
        for each in wanted
        if each.adopted_case_id is not None
    ]
    if not (trials := [each for each in wanted if each.adopted_case_id is None]):
        return [], notes
    with package_store.open_spool(context) as spool:
        snapshot = package_export.take(context, problem.slug, spool)
        with context.database.read() as session:
            _check_origin(session, problem, trials)
        chosen = _new_tests(context, problem, snapshot, spool, trials, notes)
        if not chosen:
            return [], notes
        adding = case_uploads.appending(
            context, actor, problem.slug, snapshot, spool, [*chosen], notes, warnings=notes
        )
        with adding as (session, added):
            # Storing a package takes a while.
            _check_origin(session, problem, trials)
            if shown_inputs.hashes(session, problem.id) & {each.input.sha256 for each in chosen}:
                cause = say("A student has just been shown one of these inputs. Adopt them again.")
                raise ConflictError("problem-changed", cause)
            ids = {case.name: case.id for case in added}
            for test, broken in chosen.items():
                for trial in broken:
                    session.get_one(StressTrial, trial.id).adopted_case_id = ids[test.name]
    return case_uploads.views_of(context, added, Visibility.HIDDEN), notes


def _new_tests(
    context: Context,
    problem: Problem,
    snapshot: Snapshot,
    spool: Spool,
    trials: Sequence[StressTrial],
    notes: list[Wording],
) -> dict[PackageCase, list[StressTrial]]:
    """Each with the trials that found its input. Inputs that differ only in spacing are one."""
    with context.database.read() as session:
        seen = shown_inputs.digests(session, problem.id)
        model = input_models.stored(session, problem.id)
        digests = model.digests if model else {}
    existing = {
        digests.get(case.input.sha256) or tokens_sha256(case.input.read()): case.name
        for case in snapshot.cases
    }
    package, taken = read_package(snapshot.files, []), case_places.taken_by(snapshot.cases)
    tests: dict[str, PackageCase] = {}
    chosen: dict[PackageCase, list[StressTrial]] = {}
    for trial in trials:
        given, expected = (read_blob(context, each) for each in _hashes(trial))
        digest = tokens_sha256(given)
        folder = case_places.folder_like(package, snapshot.cases, trial.like_case or "")
        if digest in tests:
            chosen[tests[digest]].append(trial)
        elif digest in existing:
            notes.append(_note(trial, REPEATED.format(name=existing[digest])))
        elif digest in seen:
            notes.append(_note(trial, SHOWN))
        elif folder is None:
            notes.append(_note(trial, NO_GROUP))
        else:
            name = case_places.take_name(folder, _case_name(trial), taken)
            files = spool.add([given]), spool.add([expected])
            tests[digest] = PackageCase(name, Visibility.HIDDEN, *files, place=name)
            chosen[tests[digest]] = [trial]
    return chosen


def _check_origin(session: Session, problem: Problem, trials: Sequence[StressTrial]) -> None:
    today = input_models.origin_of(session, problem.id)
    if any(trial.origin_sha256 != today for trial in trials):
        cause = say(
            "The input model or the package's programs have changed since this run, so its inputs "
            "and answers may no longer be right. Start a new stress run."
        )
        raise ConflictError("model-changed", cause)


def _hashes(trial: StressTrial) -> tuple[str, str]:
    assert trial.input_sha256 and trial.expected_sha256
    return trial.input_sha256, trial.expected_sha256


def _case_name(trial: StressTrial) -> str:
    return f"stress-{trial.run_id}-submission-{trial.submission_id}"


def _note(trial: StressTrial, why: Wording) -> Wording:
    return say("Submission {id}: {why}", id=trial.submission_id, why=why)
