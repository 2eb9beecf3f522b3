"""Reading why a submission failed."""

from typing import Literal

from anyio import move_on_after, to_thread
from pydantic import BaseModel, Field
from sqlalchemy.orm import Session

from app.db.models import StoredExplanation, Submission
from app.domain.permissions import Actor, Permission
from app.domain.verdicts import Verdict
from app.domain.wording import Wording, say
from app.explain.explanation import Counterexample, Finding
from app.judge.differences import Difference, first_difference
from app.judge.route_notation import write_steps
from app.judge.rules import Rules
from app.pictures import draw_text
from app.problems.folder import GridProblem
from app.services.core.context import Context
from app.services.problems import availability, input_models, kinds, revisions
from app.services.submissions import disclosure, explanation_jobs, grouping_jobs
from app.services.submissions.history import visible_submission

MOST_CELLS_DRAWN_INLINE = 1600
# Nothing announces to a submission that its problem's input model has been learned.
POLL_SECONDS = 0.5
State = Literal[
    "searching",
    "found",
    "not_found",
    "non_deterministic",
    "hints_only",
    "failed",
    "turned_off",
    "not_needed",
]
MESSAGES: dict[State, Wording] = {
    "searching": say("The judge is still looking."),
    "found": say(
        "Your program fails on this input. It was made afresh, not taken from a hidden case."
    ),
    "not_found": say(
        "No failing input was found among the fresh ones that there was time for. "
        "The verdict stands."
    ),
    "non_deterministic": say(
        "Your program failed on a fresh input, but did not do the same when it was run again."
    ),
    "hints_only": say("The program could not be built, so it was not run."),
    "failed": say("The search failed, through no fault of yours. The verdict stands."),
    "turned_off": say("Explanations are turned off here."),
    "not_needed": say("Only a rejected program is explained."),
}

NO_FRESH_INPUTS = say(
    "The judge cannot make new inputs for this problem, so it tried only the samples."
)


class HintView(BaseModel):
    code: str = Field(examples=["bricks-cost-one"])
    message: str
    line: int | None = Field(description="In the source, from 1.")
    detail: str = Field(description="A traceback or a sanitizer's report, if there is one.")


class CounterexampleView(BaseModel):
    input: str = Field(description="A whole valid input file.", examples=["2 2\nYB\nST\n0 0\n"])
    expected: str = Field(examples=["3\n"])
    output: str = Field(description="The first 4 KiB.", examples=["2\n"])
    stderr: str
    verdict: Verdict
    message: str | None
    difference: Difference | None = Field(
        default=None, description="Where a wrong answer first differs, if that can be told."
    )
    checked_by_validator: bool = Field(
        default=False, description="If so, `expected` is only one right answer."
    )
    maps: int | None = Field(description="This and the rest are null for a problem without maps.")
    cells: int | None
    map: int | None = Field(description="The map that the program goes wrong on, from 1.")
    route: str | None = Field(description="An optimal route on it.", examples=["SR R D"])
    picture: str | None = Field(description="That map as text, unless it is large.")


class ExplanationView(BaseModel):
    state: State
    message: str
    hints: list[HintView] = []
    counterexample: CounterexampleView | None = None


def get_explanation(context: Context, actor: Actor, submission_id: int) -> ExplanationView:
    """Asks for one if there is none, as when explanations were off at the time of the verdict."""
    view = _found_by_judge(context, actor, submission_id)
    if view.state in ("searching", "turned_off", "not_needed"):
        return view
    taught = grouping_jobs.taught_hint(context, submission_id)
    if taught.is_pending:
        view.state, view.message = "searching", MESSAGES["searching"].in_language(actor.language)
    elif taught.hint:
        hint = HintView(code=grouping_jobs.TAUGHT_CODE, message=taught.hint, line=None, detail="")
        view.hints.insert(0, hint)
    return view


def _found_by_judge(context: Context, actor: Actor, submission_id: int) -> ExplanationView:
    view = _view("searching", actor)
    with context.database.read() as session:
        submission = visible_submission(session, actor, submission_id)
        if state := _why_none(context, session, actor, submission):
            return _view(state, actor)
        model = None
        if needs_model := explanation_jobs.needs_model(context, submission):
            model = input_models.current(session, submission.problem_id)
        if not needs_model or input_models.is_under_way(model):
            if model and not model.finished_at:
                return view
            stored = explanation_jobs.latest(session, submission)
            if stored and not explanation_jobs.is_outdated(context, session, stored):
                view = _stored_view(context, session, stored, actor)
                # Its student's first look at a withheld one is recorded.
                if not (stored.is_withheld and actor.id == submission.user_id):
                    return view
    with context.database.write() as session:
        submission = session.get_one(Submission, submission_id, with_for_update=True)
        if explanation_jobs.can_be_explained(context, submission):
            revision_id = submission.current_judging.revision_id
            allowed = availability.explanations_allowed(
                session, submission.user_id, submission.problem
            )
            explanation_jobs.schedule(
                context, session, submission, revision_id, is_withheld=not allowed
            )
    return view


async def wait_for_explanation(
    context: Context, actor: Actor, submission_id: int
) -> ExplanationView:
    """Still `searching` if the configured wait runs out."""
    with context.changes.listen(submission_id) as listener:
        view = await to_thread.run_sync(get_explanation, context, actor, submission_id)
        with move_on_after(context.settings.wait_seconds):
            while view.state == "searching" and not context.changes.closing:
                await listener.wait(POLL_SECONDS)
                view = await to_thread.run_sync(get_explanation, context, actor, submission_id)
    return view


def counterexample_view(
    problem: GridProblem | None, example: Counterexample, language: str, rules: Rules | None = None
) -> CounterexampleView:
    """`problem` draws it, if it has maps. With `rules`, the first difference is marked."""
    shown = vars(example) | {"message": example.message and example.message.in_language(language)}
    if rules:
        shown["checked_by_validator"] = bool(rules.validators)
        if example.verdict is Verdict.WA:
            shown["difference"] = first_difference(rules, example.output, example.expected)
    if problem is None:
        return CounterexampleView(
            **shown, maps=None, cells=None, map=None, route=None, picture=None
        )
    maps = problem.map_format.read(example.input)
    index = _first_wrong_map(example)
    grid = maps[index]
    route = problem.best_route(grid)
    is_small = grid.area <= MOST_CELLS_DRAWN_INLINE
    return CounterexampleView(
        **shown,
        maps=len(maps),
        cells=sum(each.area for each in maps),
        map=index + 1,
        route=write_steps(leg.step for leg in route) if route else None,
        picture=draw_text(problem.map_format, grid, route, language=language) if is_small else None,
    )


def _first_wrong_map(example: Counterexample) -> int:
    right, printed = example.expected.splitlines(), example.output.splitlines()
    same = 0
    while same < min(len(right) - 1, len(printed)) and printed[same].split() == right[same].split():
        same += 1
    # A crash loses buffered output, and a shrunk input ends with the map that causes it.
    return same if printed or example.verdict is Verdict.WA else len(right) - 1


def _why_none(
    context: Context, session: Session, actor: Actor, submission: Submission
) -> State | None:
    # That there is something to explain would tell the verdict.
    if submission.verdict is not None and disclosure.withholds(actor, submission.current_judging):
        return "turned_off"
    if not (
        actor.may(Permission.VIEW_ALL_EXPLANATIONS, submission.problem_id)
        or availability.explanations_allowed(session, submission.user_id, submission.problem)
    ):
        return "turned_off"
    if submission.verdict is None:
        return "searching"
    return None if explanation_jobs.can_be_explained(context, submission) else "not_needed"


def _view(state: State, actor: Actor) -> ExplanationView:
    return ExplanationView(state=state, message=MESSAGES[state].in_language(actor.language))


def _stored_view(
    context: Context, session: Session, stored: StoredExplanation, actor: Actor
) -> ExplanationView:
    if stored.finding is None:
        return _view("failed" if stored.gave_up else "searching", actor)
    view = _view(Finding(stored.finding).value, actor)
    if (
        stored.finding == Finding.HINTS_ONLY
        and explanation_jobs.needs_model(context, stored.submission)
        and stored.model_id is None
    ):
        view.message = NO_FRESH_INPUTS.in_language(actor.language)
    view.hints = [
        HintView(**vars(hint) | {"message": hint.message.in_language(actor.language)})
        for hint in stored.hints
    ]
    problem = kinds.capabilities(context, stored.submission.problem).drawing
    if stored.counterexample:
        example = explanation_jobs.unpack_example(session, stored.counterexample)
        # The search compares by today's rules, not by those of the verdict.
        rules = revisions.current_revision(session, stored.submission.problem_id).rules
        view.counterexample = counterexample_view(problem, example, actor.language, rules)
    return view
