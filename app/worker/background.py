"""The jobs that run behind live judging."""

import secrets
from collections.abc import Mapping
from functools import partial

from app.db import blobs
from app.db.models import CaseTiming, PersonalMapsJob, Revision, StoredExplanation, StressTrial
from app.domain.verdicts import Verdict
from app.explain import timing
from app.explain.budget import BackgroundSandbox
from app.explain.code_hints import project_hints
from app.explain.explaining import Rejection, explain
from app.explain.explanation import Explanation, Finding
from app.explain.output_hints import MEMORY_HINT
from app.explain.setup import Programs
from app.explain.stress import stress
from app.judge.build_store import BuildStore
from app.judge.compiling import Build, compile_submission
from app.judge.task import Task
from app.languages.catalog import Language, all_languages
from app.languages.projects import is_source
from app.languages.toolchain import Toolchain
from app.services.core.context import Context
from app.services.core.jobs import Attempt
from app.services.core.stored_bytes import read_blob
from app.services.problems import case_timings, input_models, kinds, personal_maps
from app.services.reports import stress as stress_runs
from app.services.submissions import explanation_jobs, tasks
from app.services.submissions.source_files import read_program
from app.worker.assistant import Assistants
from app.worker.attempts import Record, setting
from app.worker.subjects import terms_of


class BackgroundWork:
    def __init__(self, context: Context, assistants: Assistants, builds: BuildStore) -> None:
        self._context = context
        self._assistants = assistants
        self._builds = builds

    def explain(self, attempt: Attempt) -> Record:
        context = self._context
        with context.database.read() as session:
            job = session.get_one(StoredExplanation, attempt.row_id)
            submission, revision = job.submission, job.revision
            files = read_program(session, submission.files)
            rejection = Rejection(job.verdict, files, submission.current_judging.compile_output)
            terms = None
            if job.verdict is not Verdict.CE:
                terms = terms_of(context, session, revision, submission.user_id)
        language = all_languages()[submission.language or ""]
        if rejection.verdict is Verdict.CE:
            result = self._assistants.call(_explain_compile_error, language, rejection)
        elif terms is None:
            # Its folder has been taken away since the verdict.
            result = Explanation(Finding.NOT_FOUND)
        elif build := self._builds.take(submission.id) or self.compile(
            language.id, files, revision
        ):
            subject = terms.subject_for(build)
            result = self._assistants.call(explain, subject, rejection, secrets.randbits(128))
        elif rejection.verdict is Verdict.MLE:
            # Global arrays so large that the linker refuses them.
            result = Explanation(Finding.HINTS_ONLY, (MEMORY_HINT,))
        else:
            raise RuntimeError("A program that ran no longer compiles.")
        model_id = terms.model_id if terms else None
        return partial(explanation_jobs.record, explanation=result, model_id=model_id)

    def stress(self, attempt: Attempt) -> Record:
        context = self._context
        with context.database.read() as session:
            job = session.get_one(StressTrial, attempt.row_id)
            language, revision = job.submission.language or "", job.revision
            files = read_program(session, job.submission.files)
            terms = terms_of(context, session, revision, shown_to=None)
            origin = None
            if kinds.capabilities(context, revision.problem).learns_inputs:
                if not (terms and terms.model_id):
                    return setting(gave_up=True)
                origin = input_models.origin_of(session, revision.problem_id)
        build = self.compile(language, files, revision)
        if build is None or terms is None:
            raise RuntimeError("An accepted program no longer compiles, or its problem is gone.")
        subject = terms.subject_for(build)
        weakness = self._assistants.call(stress, subject, secrets.randbits(128))
        return partial(stress_runs.record, weakness=weakness, origin=origin)

    def time_case(self, attempt: Attempt) -> Record:
        context = self._context
        with context.database.read() as session:
            job = session.get_one(CaseTiming, attempt.row_id)
            case = (
                blobs.get(session, job.case.input_sha256),
                blobs.get(session, job.case.expected_sha256),
            )
            revision, problem = (
                job.revision,
                kinds.capabilities(context, job.case.problem).reference,
            )
            still_counts = (
                case_timings.newest_timing(session, job.case_id) is job and not job.case.retired_at
            )
        times = []
        if problem and still_counts and (toolchains := context.machine.toolchains):
            checker = tasks.checker_of(revision)
            times = self._assistants.call(
                timing.time_examples, problem, toolchains, case, revision.limits, checker
            )
        return setting(warnings=case_timings.warnings_about(times, revision.limits))

    def make_personal_maps(self, attempt: Attempt) -> Record:
        with self._context.database.read() as session:
            job = session.get_one(PersonalMapsJob, attempt.row_id)
            problem = job.problem
        personal_maps.generate(self._context, problem, job.user_ids)
        return setting()

    def compile(
        self, language_id: str, files: Mapping[str, bytes], revision: Revision
    ) -> Build | None:
        context, rules = self._context, revision.rules
        included = Programs(
            {each: read_blob(context, each) for each in rules.hashes_to_compile(language_id)}
        )
        task = Task(revision.limits, tasks.checker_of(revision), (), rules=rules, fetch=included)
        return self._assistants.call(_compile, context.machine.toolchains[language_id], files, task)


def _compile(
    sandbox: BackgroundSandbox, toolchain: Toolchain, files: Mapping[str, bytes], task: Task
) -> Build | None:
    main = next((name for name in files if is_source(toolchain.language, name)), None)
    return compile_submission(sandbox.host, toolchain, files, task, main).build


def _explain_compile_error(
    _: BackgroundSandbox, language: Language, rejection: Rejection
) -> Explanation:
    hints = project_hints(language, rejection.files, rejection.compile_output)
    return Explanation(Finding.HINTS_ONLY, tuple(hints))
