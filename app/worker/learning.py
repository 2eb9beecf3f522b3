"""The job that learns a package's input model."""

import secrets
from functools import partial

from app.db.models import StoredInputModel
from app.domain.cases import Visibility
from app.explain.learning import INTERACTIVE, NO_REFERENCE, Learned, Material, Test, learn
from app.explain.setup import InputGroup
from app.judge.rules import PackageProgram
from app.judge.task import Task
from app.packages.package import Package, read_package
from app.packages.programs import Program, hashes, input_validators
from app.packages.workbench import NEWER
from app.services.core.context import Context
from app.services.core.jobs import Attempt, SupersededError
from app.services.core.stored_bytes import blob_path
from app.services.problems import input_models, package_store
from app.services.problems.case_selection import Listing
from app.services.submissions import tasks
from app.worker.assistant import Assistants
from app.worker.attempts import Record

# The likeliest to be quick to build and to run come first.
REFERENCE_LANGUAGES = ("c", "cpp", "cpp20", "python", "rust", "go")


def learn_inputs(context: Context, assistants: Assistants, attempt: Attempt) -> Record:
    with context.database.read() as session:
        if (job := session.get(StoredInputModel, attempt.row_id)) is None:
            raise SupersededError
        revision, choices = job.revision, input_models.choices_of(job)
        cases = list(map(Listing.of, revision.entries))
        stored = package_store.current_package(session, job.problem_id)
        assert stored
        files = package_store.files_of(context, session, stored.id)
    package, rules = read_package(files, []), revision.rules
    references = (
        [_variants(choices.reference.for_judging())] if choices.reference else _references(package)
    )
    if rules.interactive or not references:
        learned = Learned(reason=INTERACTIVE if rules.interactive else NO_REFERENCE)
        return partial(input_models.record, learned=learned, digests={})

    found = input_validators(files, package.supplement)
    validators = [[] if each.obstacle else _variants(each.for_judging()) for each in found]
    used = [each for variants in (*validators, *references) for each in variants]
    programs = input_models.programs(
        context, choices, [*tasks.files_for_judging(rules), *(each.files for each in used)]
    )
    paths = {case.place: path for path, case in package.cases.items()}
    tests = [_test(context, package, paths, found, case) for case in cases]
    material = Material(
        Task(revision.limits, tasks.checker_of(revision), (), rules=rules, fetch=programs),
        tests,
        validators,
        references,
        doubts_reference=choices.reference is not None,
        written_model=choices.written,
        generator=choices.generator.for_judging() if choices.generator else None,
    )
    learned = assistants.call(learn, material, secrets.randbits(128))
    digests = {
        case.input_sha256: learned.digests[test.input]
        for case, test in zip(cases, tests, strict=True)
        if test.input in learned.digests
    }
    return partial(input_models.record, learned=learned, digests=digests)


def _test(
    context: Context,
    package: Package,
    paths: dict[str, str],
    validators: list[Program],
    case: Listing,
) -> Test:
    name = case.path or case.name
    settings = package.groups.of_case(paths.get(name, name))
    arguments = tuple(settings.arguments_for(each.name) for each in validators)
    return Test(
        name,
        case.visibility is Visibility.SAMPLE,
        blob_path(context, case.input_sha256),
        blob_path(context, case.expected_sha256),
        InputGroup(like_case=name, arguments=arguments),
    )


def _references(package: Package) -> list[list[PackageProgram]]:
    programs = [
        PackageProgram(
            name=each.name,
            files=hashes(each.program.files),
            language=each.program.language,
            entry_point=each.entry_point,
        )
        for each in package.accepted
        if each.program.language
    ]
    order = (*REFERENCE_LANGUAGES, *(each.language for each in programs))
    return [_variants(each) for each in sorted(programs, key=lambda it: order.index(it.language))]


def _variants(program: PackageProgram) -> list[PackageProgram]:
    newer = NEWER.get(program.language or "")
    return [program, program.model_copy(update={"language": newer})] if newer else [program]
