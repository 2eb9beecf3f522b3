"""The jobs that run behind live judging."""

import logging
import secrets
from collections.abc import Callable, Mapping
from functools import partial

from sqlalchemy.orm import Session

from app.db import blobs
from app.db.models import BackgroundJob, CaseTiming, StoredExplanation, StressTrial, Submission
from app.domain.verdicts import Verdict
from app.explain import timing
from app.explain.code_hints import project_hints
from app.explain.explaining import Rejection, explain
from app.explain.explanation import Explanation, Finding
from app.explain.lab import Subject, Workshop
from app.explain.output_hints import MEMORY_HINT
from app.explain.stress import stress
from app.judge.build_store import BuildStore
from app.judge.compiling import Build, compile_files
from app.languages.catalog import Language, all_languages
from app.languages.projects import is_source
from app.languages.toolchain import Toolchain
from app.services.core import jobs
from app.services.core.context import Context
from app.services.problems import case_timings
from app.services.reports import stress as stress_runs
from app.services.submissions import explanation_jobs, tasks
from app.worker.assistant import Assistants
from app.worker.patience import patiently

log = logging.getLogger(__name__)


class BackgroundWork:
    def __init__(self, context: Context, assistants: Assistants, builds: BuildStore) -> None:
        self._context = context
        self._assistants = assistants
        self._builds = builds

    def explain(self, job_id: int) -> None:
        self._attempt(StoredExplanation, job_id, self._explain)

    def stress(self, job_id: int) -> None:
        self._attempt(StressTrial, job_id, self._stress)

    def time_case(self, job_id: int) -> None:
        self._attempt(CaseTiming, job_id, self._time_case)

    def _attempt(
        self, table: type[BackgroundJob], job_id: int, work: Callable[[int], None]
    ) -> None:
        while patiently(partial(jobs.begin_attempt, self._context, table, job_id)):
            try:
                patiently(partial(work, job_id))
                return
            except Exception:
                log.exception("Job %d in %s failed.", job_id, table.__tablename__)

    def _explain(self, job_id: int) -> None:
        context = self._context
        with context.database.read() as session:
            job = session.get_one(StoredExplanation, job_id)
            submission, revision = job.submission, job.revision
            files = _files_of(session, submission)
            rejection = Rejection(job.verdict, files, submission.current_judging.compile_output)
            problem = context.grid_problems.get(revision.problem.slug)
            withheld = problem and explanation_jobs.withheld(session, job, problem.map_format)
        language = all_languages()[submission.language or ""]
        if rejection.verdict is Verdict.CE:
            result = self._assistants.call(_explain_compile_error, language, rejection)
        elif not (problem and withheld):
            # Its folder has been taken away since the verdict.
            result = Explanation(Finding.NOT_FOUND)
        elif build := self._builds.take(submission.id) or self._compile(language.id, files):
            subject = Subject(problem, build, revision.limits, tasks.checker_of(revision), withheld)
            result = self._assistants.call(explain, subject, rejection, secrets.randbits(128))
        elif rejection.verdict is Verdict.MLE:
            # Global arrays so large that the linker refuses them.
            result = Explanation(Finding.HINTS_ONLY, (MEMORY_HINT,))
        else:
            raise RuntimeError("A program that ran no longer compiles.")
        record = partial(explanation_jobs.record, explanation=result)
        jobs.finish(context, StoredExplanation, job_id, record)
        context.changes.announce(submission.id)

    def _stress(self, job_id: int) -> None:
        context = self._context
        with context.database.read() as session:
            job = session.get_one(StressTrial, job_id)
            language, revision = job.submission.language or "", job.revision
            files = _files_of(session, job.submission)
            problem = context.grid_problems[revision.problem.slug]
        build = self._compile(language, files)
        if build is None:
            raise RuntimeError("An accepted program no longer compiles.")
        subject = Subject(problem, build, revision.limits, tasks.checker_of(revision))
        weakness = self._assistants.call(stress, subject, secrets.randbits(128))
        jobs.finish(context, StressTrial, job_id, partial(stress_runs.record, weakness=weakness))

    def _time_case(self, job_id: int) -> None:
        context = self._context
        with context.database.read() as session:
            job = session.get_one(CaseTiming, job_id)
            case = (
                blobs.get(session, job.case.input_sha256),
                blobs.get(session, job.case.expected_sha256),
            )
            revision, problem = job.revision, context.grid_problems[job.case.problem.slug]
            still_counts = (
                case_timings.newest_timing(session, job.case_id) is job and not job.case.retired_at
            )
        times = []
        if still_counts and (toolchains := context.machine.toolchains):
            checker = tasks.checker_of(revision)
            times = self._assistants.call(
                timing.time_examples, problem, toolchains, case, revision.limits, checker
            )
        warnings = case_timings.warnings_about(times, revision.limits)
        jobs.finish(context, CaseTiming, job_id, lambda _, job: setattr(job, "warnings", warnings))

    def _compile(self, language_id: str, files: Mapping[str, bytes]) -> Build | None:
        return self._assistants.call(_compile, self._context.machine.toolchains[language_id], files)


def _files_of(session: Session, submission: Submission) -> dict[str, bytes]:
    return {file.name: blobs.get(session, file.sha256) for file in submission.files}


def _compile(workshop: Workshop, toolchain: Toolchain, files: Mapping[str, bytes]) -> Build | None:
    main = next((name for name in files if is_source(toolchain.language, name)), None)
    return compile_files(workshop.host, toolchain, files, main).build


def _explain_compile_error(_: Workshop, language: Language, rejection: Rejection) -> Explanation:
    hints = project_hints(language, rejection.files, rejection.compile_output)
    return Explanation(Finding.HINTS_ONLY, tuple(hints))
