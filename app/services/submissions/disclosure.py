"""Decides how much of a judging a caller sees. Every result that leaves the judge passes here.

A program can spell its input with anything that it controls: output, exit code, time or memory.
So of a hidden case, a student gets the verdict alone. If a closed assignment reveals one, they also
get its name, input and answer, but nothing of the run: that followed other hidden cases.
While an exam withholds results, they get the samples' and nothing else.
"""

from collections.abc import Mapping, Sequence
from datetime import datetime
from functools import cache, partial

from sqlalchemy.orm import Session

from app.db import blobs
from app.db.models import Judging
from app.domain.cases import Visibility
from app.domain.limits import KIB
from app.domain.permissions import Actor, Permission, ProblemKey
from app.domain.submissions import SubmissionKind
from app.domain.text import excerpt
from app.domain.verdicts import NEVER_WITHHELD, Verdict
from app.domain.wording import Wording, say
from app.judge.differences import first_difference
from app.judge.results import KEPT_OUTPUT_BYTES, Scoresheet
from app.services.problems import availability, revisions
from app.services.submissions.outcomes import (
    CaseFacts,
    Outcome,
    case_counts,
    first_outcomes_of,
    outcomes_of,
)
from app.services.submissions.submission_views import CaseResultView, ResultView

TIME_STEP_MS = 100
MEMORY_STEP_KB = 8 * KIB
IN_GENERAL = {
    Verdict.WA: say("The answer is wrong."),
    Verdict.TLE: say("The program ran out of time."),
    Verdict.MLE: say("The program ran out of memory."),
    Verdict.OLE: say("The program printed too much."),
    Verdict.RE: say("The program crashed, or exited with a code other than 0."),
}
FAILURES = frozenset(IN_GENERAL)
ACCEPTED = say("Accepted.")
PARTLY = say("Accepted with a score of {score:g} out of 100. {rest}")
AT_CASE = say("Case {number} of {total} ({name}): {cause}")
WITHHELD = say(
    "It passes {passed} of {total} samples. The rest is shown when results are released."
)
RECEIVED = say("It is judged. The result is shown when results are released.")
UNNAMED = say("hidden")
NO_SHEET = Scoresheet()


class Disclosure:
    def __init__(
        self, session: Session, actor: Actor, *, with_texts: bool, with_cases: bool = True
    ) -> None:
        self._session = session
        self._actor = actor
        self._with_texts = with_texts
        self._with_cases = with_cases
        self._cases_now = cache(partial(revisions.current_visibilities, session))
        # A page of history has the same cases fifty times.
        self._treatments: dict[tuple[int, Visibility], Visibility] = {}
        self._sees_tests = cache(partial(actor.may, Permission.VIEW_TEST_DATA))
        self._verdict_alone = cache(_verdict_alone)

    def results(self, judgings: Sequence[Judging]) -> list[ResultView]:
        if not self._actor.restrictions.withheld:
            return self._whole_results(judgings)
        kept_back = [each for each in judgings if withholds(self._actor, each)]
        outcomes = outcomes_of(self._session, kept_back, with_streams=self._with_texts)
        whole = iter(self._whole_results([each for each in judgings if each not in kept_back]))
        return [
            self._samples_alone(each, outcomes[each.id]) if each in kept_back else next(whole)
            for each in judgings
        ]

    def _samples_alone(self, judging: Judging, outcomes: Sequence[Outcome]) -> ResultView:
        """Built from nothing but the samples, which run before any other case."""
        samples = [each for each in outcomes if each.visibility is Visibility.SAMPLE]
        samples = [each for each in samples if self._treated_as(each) is Visibility.SAMPLE]
        texts = self._texts(samples, set())
        cases = [self._case(each, texts) for each in samples]
        _mark_differences(judging, cases)
        passed = sum(case.verdict is Verdict.AC for case in cases)
        is_done = judging.verdict is not None
        message = (WITHHELD if cases else RECEIVED).format(passed=passed, total=len(cases))
        return ResultView(
            status=judging.status,
            verdict=None,
            score=None,
            message=self._say(message) if is_done else None,
            time_ms=None,
            memory_kb=None,
            compile_output=judging.compile_output,
            revision=judging.revision.number,
            withheld=True,
            cases=cases if self._with_cases else [],
        )

    def _whole_results(self, judgings: Sequence[Judging]) -> list[ResultView]:
        if not self._with_cases:
            return self._results_without_cases(judgings)
        outcomes = outcomes_of(self._session, judgings, with_streams=self._with_texts)
        return [self._result(judging, outcomes[judging.id]) for judging in judgings]

    def _results_without_cases(self, judgings: Sequence[Judging]) -> list[ResultView]:
        """Reads only the cases that a message could name."""
        failures = first_outcomes_of(self._session, judgings, FAILURES)
        totals = case_counts(self._session, [judging.id for judging in judgings])
        views = []
        for judging in judgings:
            failed = {at: self._case(each, {}) for at, each in failures[judging.id].items()}
            views.append(self._view(judging, _summary(judging, failed, totals[judging.id]), []))
        return views

    def _result(self, judging: Judging, outcomes: Sequence[Outcome]) -> ResultView:
        revealed = self._revealed(judging, outcomes)
        texts = self._texts(outcomes, revealed)
        cases = [
            _revealed_case(each, texts) if each.case.id in revealed else self._case(each, texts)
            for each in outcomes
        ]
        _mark_differences(judging, cases)
        return self._view(judging, _summary(judging, dict(enumerate(cases)), len(cases)), cases)

    def _view(
        self, judging: Judging, summary: Wording | None, cases: list[CaseResultView]
    ) -> ResultView:
        problem_id = judging.revision.problem_id
        exact = self._sees_tests(problem_id)
        sheet = Scoresheet.model_validate(judging.scoresheet) if judging.scoresheet else NO_SHEET
        return ResultView(
            status=judging.status,
            verdict=judging.verdict,
            score=shown_score(judging.score),
            message=self._say(judging.message or summary),
            time_ms=shown_time(self._actor, problem_id, judging.time_ms),
            memory_kb=_round_up(judging.memory_kb, 1 if exact else MEMORY_STEP_KB),
            compile_output=judging.compile_output,
            revision=judging.revision.number,
            points=shown_score(sheet.points),
            max_points=sheet.max_points,
            groups=[
                each.model_copy(update={"points": shown_score(each.points)})
                for each in sheet.groups
            ],
            cases=cases,
        )

    def _say(self, wording: Wording | None) -> str | None:
        return wording.in_language(self._actor.language) if wording else None

    def _treated_as(self, outcome: Outcome) -> Visibility:
        key = (outcome.case.id, outcome.visibility)
        if key not in self._treatments:
            self._treatments[key] = self._choose_treatment(outcome.case, outcome.visibility)
        return self._treatments[key]

    def _choose_treatment(self, case: CaseFacts, when_run: Visibility) -> Visibility:
        """The more secret of what the case was when it ran, and what it is now."""
        if self._sees_tests(case.problem_id):
            return Visibility.SAMPLE
        if case.owner_id is not None:
            return when_run
        listed = self._cases_now(case.problem_id).get(case.id)
        today = listed or revisions.last_visibility(self._session, case.id)
        return max(when_run, today, key=lambda visibility: visibility.secrecy)

    def _revealed(self, judging: Judging, outcomes: Sequence[Outcome]) -> set[int]:
        """The ids of the failed hidden cases that this submission shows. Lists show none."""
        if not self._with_texts:
            return set()
        failed = {
            each.case.id
            for each in outcomes
            if each.verdict in FAILURES and self._treated_as(each) is Visibility.HIDDEN
        }
        if not failed:
            return set()
        problem_id = outcomes[0].case.problem_id
        revealed = availability.revealed_cases(self._session, self._actor.id, problem_id)
        return failed & {
            each.case_id for each in revealed if each.submission_id == judging.submission_id
        }

    def _texts(self, outcomes: Sequence[Outcome], revealed: set[int]) -> dict[str, str]:
        if not self._with_texts or not outcomes:
            return {}
        shown = [
            each.case
            for each in outcomes
            if each.case.id in revealed or self._treated_as(each) is not Visibility.HIDDEN
        ]
        hashes = [each for case in shown for each in (case.input_sha256, case.expected_sha256)]
        found = blobs.beginnings(self._session, hashes, KEPT_OUTPUT_BYTES + 1)
        return {sha256: excerpt(data, KEPT_OUTPUT_BYTES) for sha256, data in found.items()}

    def _case(self, outcome: Outcome, texts: dict[str, str]) -> CaseResultView:
        treated_as = self._treated_as(outcome)
        visibility = outcome.visibility if self._sees_tests(outcome.case.problem_id) else treated_as
        case, verdict = outcome.case, outcome.verdict
        if treated_as is Visibility.HIDDEN:
            return self._verdict_alone(case.id, verdict)
        knows_answer = treated_as is Visibility.SAMPLE
        # Saying where an output differs would give an open case's answer away, token by token.
        may_say = knows_answer or verdict is not Verdict.WA
        view = CaseResultView(
            case_id=case.id,
            visibility=visibility,
            verdict=verdict,
            skipped=verdict is None,
            name=case.name,
            time_ms=outcome.time_ms,
            memory_kb=outcome.memory_kb,
            exit_code=outcome.exit_code,
            signal=outcome.signal,
            points=outcome.points,
            message=self._say(outcome.message if may_say else outcome.feedback),
        )
        if self._with_texts:
            view.input = texts[case.input_sha256]
            view.expected = texts[case.expected_sha256] if knows_answer else None
            view.output, view.stderr = outcome.output, outcome.stderr
            if self._sees_tests(case.problem_id):
                view.judge_message = self._say(outcome.fault) or outcome.judge_message
        return view


def is_withheld(actor: Actor, problem_id: int, made_at: datetime, verdict: Verdict | None) -> bool:
    """Of a submission of their own: whether an exam shows them only its samples' results."""
    return verdict not in NEVER_WITHHELD and actor.restrictions.withholds(problem_id, made_at)


def withholds(actor: Actor, judging: Judging) -> bool:
    if not actor.restrictions.withheld or (sent := judging.submission).user_id != actor.id:
        return False
    return is_withheld(actor, sent.problem_id, sent.created_at, judging.verdict)


def shown_score(score: float | None) -> float | None:
    """A validator's score may follow the output so closely that its last digits could spell."""
    return None if score is None else round(score, 2)


def shown_time(actor: Actor, problem: ProblemKey, time_ms: int | None) -> int | None:
    return _round_up(time_ms, 1 if actor.may(Permission.VIEW_TEST_DATA, problem) else TIME_STEP_MS)


def _verdict_alone(case_id: int, verdict: Verdict | None) -> CaseResultView:
    return CaseResultView(
        case_id=case_id, visibility=Visibility.HIDDEN, verdict=verdict, skipped=verdict is None
    )


def _revealed_case(outcome: Outcome, texts: dict[str, str]) -> CaseResultView:
    case = outcome.case
    data = {"input": texts[case.input_sha256], "expected": texts[case.expected_sha256]}
    return _verdict_alone(case.id, outcome.verdict).model_copy(update={"name": case.name, **data})


def _mark_differences(judging: Judging, cases: Sequence[CaseResultView]) -> None:
    """From the texts that are shown anyway, so that a mark tells nothing more."""
    for case in cases:
        if case.verdict is not Verdict.WA or case.expected is None or case.output is None:
            continue
        # Typed answers are not compared as they stand: a route can take an answer's place.
        if judging.submission.kind is SubmissionKind.SOURCE:
            case.difference = first_difference(judging.revision.rules, case.output, case.expected)


def _summary(judging: Judging, cases: Mapping[int, CaseResultView], total: int) -> Wording | None:
    """`cases` are by position, and hold at least the first with each verdict of failure."""
    verdict, score = judging.verdict, shown_score(judging.score) or 0
    if verdict is None:
        return None
    failure = _first_failure(cases, total, verdict)
    if verdict is not Verdict.AC:
        return failure or IN_GENERAL.get(verdict)
    if score == 100:
        return ACCEPTED
    partly = PARTLY.format(score=score, rest=failure or "")
    return Wording(partly.en.strip(), partly.zh)


def _first_failure(
    cases: Mapping[int, CaseResultView], total: int, verdict: Verdict
) -> Wording | None:
    """A grader may choose another verdict than the first; a case that has it goes first."""
    failed = [
        (case.verdict is not verdict, at + 1, case.message or IN_GENERAL[case.verdict], case.name)
        for at, case in cases.items()
        if case.verdict in IN_GENERAL
    ]
    if not failed:
        return None
    _, number, cause, name = min(failed)
    return AT_CASE.format(number=number, total=total, name=name or UNNAMED, cause=cause)


def _round_up(value: int | None, step: int) -> int | None:
    return None if value is None else -(-value // step) * step
