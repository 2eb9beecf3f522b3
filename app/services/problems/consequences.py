"""Says what a change to a problem does to right programs, and asks for confirmation."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from sqlalchemy import select
from sqlalchemy.orm import Session

from app.db.models import Case, Revision, Submission
from app.domain.cases import Visibility
from app.domain.errors import InvalidInputError, UnconfirmedError
from app.domain.wording import Wording, joined, say
from app.files.names import listing
from app.judge import task
from app.judge.rules import SECRET, GroupScoring, LegacyScoring, Rules
from app.judge.scoring.totals import best_score, has_scored_case
from app.judge.scoring.tree import ScoringError
from app.packages.groups import folders_of
from app.services.problems import revisions

CONFIRM = (
    "`false` refuses a change that has any warning, and `true` makes it. By default only one "
    "that lowers the score of a program that passes every case is refused."
)
NO_SCORED_CASE = say("The problem has no case but samples, so every program scores 0.")
ROUNDING = 1e-6


@dataclass
class Consequences:
    warnings: list[Wording] = field(default_factory=list)
    # A program that passes every case no longer gets what it did.
    lowers_score: bool = False

    def accepted(self, confirm: bool | None) -> list[Wording]:
        """The warnings, or an error that undoes the transaction. See `CONFIRM`."""
        if (confirm is False and self.warnings) or (confirm is None and self.lowers_score):
            cause = say(
                "{warnings} Nothing was changed. To go ahead, repeat it with `confirm=true`, or "
                "`--confirm` in a command."
            )
            raise UnconfirmedError("not-confirmed", cause, warnings=joined(self.warnings))
        return self.warnings


def of_new_problem(revision: Revision) -> list[Wording]:
    """Refuses scoring that fails for a program that passes every case."""
    if not has_scored_case(_cases(revision)):
        return [NO_SCORED_CASE]
    best = _best_or_refusal(revision)
    if best is None or best > 100 - ROUNDING:
        return []
    return [say("A program that passes every case scores only {score:.4g} of 100.", score=best)]


def of_change(
    session: Session, before: Revision, after: Revision, chosen_case: int | None = None
) -> Consequences:
    """Nobody needs telling that `chosen_case` gets the visibility that they chose."""
    found = Consequences(_lower_limits(before, after))
    if _comparison(before.rules) != _comparison(after.rules):
        found.warnings.append(
            say("Output is compared in another way, so programs may get other verdicts.")
        )
    sent = select(Submission.id).filter_by(problem_id=before.problem_id).limit(1)
    if before.rules.drivers != after.rules.drivers and session.scalar(sent):
        found.warnings.append(
            say("The drivers change, so programs that were written for the problem may now fail.")
        )
    was, now = revisions.case_list(before), revisions.case_list(after)
    if was == now and before.rules == after.rules:
        return found
    _add_scores(found, before, after)
    opened = [each for each in now if each in was and now[each].secrecy < was[each].secrecy]
    if others := [each for each in opened if each != chosen_case]:
        warning = say("Students can read more of {names}.")
        found.warnings.append(warning.format(names=_names(session, others)))
    if after.rules.gives_points:
        secret = {each.case_id for each in after.entries if each.path.startswith(f"{SECRET}/")}
        if paid := [each for each in opened if each in secret and now[each] is Visibility.SAMPLE]:
            warning = say("A program that prints the public answer of {names} earns its points.")
            found.warnings.append(warning.format(names=_names(session, paid)))
    return found


def _add_scores(found: Consequences, before: Revision, after: Revision) -> None:
    old_cases, cases = _cases(before), _cases(after)
    if not has_scored_case(cases):
        # Not refused by default: to replace all cases, one retires them first.
        found.warnings += [NO_SCORED_CASE] * has_scored_case(old_cases)
        return
    scoring = after.rules.scoring
    if not isinstance(scoring, GroupScoring | LegacyScoring) or not after.rules.gives_points:
        return
    had, has = (set(folders_of(case.name for case in each)) for each in (old_cases, cases))
    emptied = sorted(name for name in (had - has) & scoring.groups.keys() if "/" in name)
    if emptied:
        found.warnings.append(say("No case is left in the group {names}.", names=listing(emptied)))
    try:
        was = best_score(old_cases, before.rules)
    except ScoringError:
        if before.rules == after.rules:
            return
        was = 0
    best, was = _best_or_refusal(after), 100 if was is None else was
    if best is None and before.rules == after.rules and len(cases) < len(old_cases):
        found.lowers_score = bool(emptied) or scoring.full_score is not None
        found.warnings.append(
            say("The package's programs give the points, so right programs may get fewer.")
        )
    elif best is not None and best < was - ROUNDING:
        found.lowers_score = True
        warning = say("A program that passes every case scores {score:.4g}, not {was:.4g}.")
        found.warnings.append(warning.format(score=best, was=was))


def _best_or_refusal(revision: Revision) -> float | None:
    try:
        return best_score(_cases(revision), revision.rules)
    except ScoringError as fault:
        cause = say("A program that passes every case would get JE. {why} Nothing was changed.")
        raise InvalidInputError("cannot-judge", cause, why=fault.message) from fault


def _lower_limits(before: Revision, after: Revision) -> list[Wording]:
    limits = (
        (say("time limit"), "ms", before.time_limit_ms, after.time_limit_ms),
        (say("memory limit"), "MB", before.memory_limit_mb, after.memory_limit_mb),
        (say("output limit"), "KiB", before.output_limit_kb, after.output_limit_kb),
    )
    warning = say("The {limit} falls from {was:,} to {now:,} {unit}, so right programs may fail.")
    return [
        warning.format(limit=limit, unit=unit, was=was, now=now)
        for limit, unit, was, now in limits
        if now < was
    ]


def _comparison(rules: Rules) -> tuple[object, ...]:
    return rules.all_validator_args, rules.validators, rules.interactive


def _cases(revision: Revision) -> list[task.Case]:
    """Without their data."""
    return [
        task.Case(each.case_id, each.visibility, bytes, bytes, each.path)
        for each in revision.entries
    ]


def _names(session: Session, case_ids: Sequence[int]) -> Wording:
    names = select(Case.name).where(Case.id.in_(case_ids)).order_by(Case.id)
    return listing(session.scalars(names).all())
