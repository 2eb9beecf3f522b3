"""For instructors: seeing, correcting and approving a problem's input model."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field
from sqlalchemy.orm import Session

from app.db.models import Problem, StoredInputModel, Submission
from app.domain.errors import ConflictError, InvalidInputError
from app.domain.limits import KIB
from app.domain.permissions import Actor, Permission
from app.domain.text import quoted
from app.domain.verdicts import Verdict
from app.domain.wording import Wording, say
from app.explain.setup import InputSetup
from app.inputs.model import InputModel
from app.languages.catalog import language_named
from app.services.core.context import Context
from app.services.problems import input_models, kinds, revisions
from app.services.problems.input_models import SuppliedProgram
from app.services.submissions.source_files import read_program

SHOWN_EXAMPLES = 6
MAX_MODEL_CHARACTERS = 64 * KIB
MAX_SOURCE_CHARACTERS = 256 * KIB
GAVE_UP = say("The judge failed while it learned the inputs; its log has the cause.")
NO_FOLDER = say("The problem's folder is gone, and its generators with it.")

State = Literal["learning", "ready", "needs_approval", "unavailable"]
Role = Literal["generator", "reference"]


class ExampleView(BaseModel):
    input: str
    expected: str


class DisagreementView(BaseModel):
    input: str
    outputs: dict[str, str] = Field(description="By reference: its output, or how it failed.")


class InputModelView(BaseModel):
    state: State
    reason: str | None = Field(default=None, description="Why it is not ready, and what helps.")
    source: Literal["grid", "generator", "written", "learned"]
    text: str | None = None
    examples: list[ExampleView] = []
    version: int | None = Field(default=None, description="Changes whenever it is learned again.")
    validators: list[str] = Field(default=[], description="Those that check each new input.")
    references: list[str] = Field(default=[], description="Those that must agree on its answer.")
    own_generator: str | None = Field(default=None, description="From an instructor, by name.")
    own_reference: str | None = Field(default=None, description="From an instructor, by name.")
    disagreements: list[DisagreementView] = []


class Versioned(BaseModel):
    model_config = ConfigDict(extra="forbid")

    version: int | None = Field(default=None, description="Refused if the model's is another.")


class WrittenModel(Versioned):
    text: str = Field(max_length=MAX_MODEL_CHARACTERS)


class ProgramUpload(BaseModel):
    """A language and a source. A reference can be an accepted submission instead."""

    model_config = ConfigDict(extra="forbid")

    language: str | None = None
    source: str | None = Field(default=None, max_length=MAX_SOURCE_CHARACTERS)
    submission: int | None = Field(default=None, ge=1, lt=2**63)


def get_model(context: Context, actor: Actor, slug: str) -> InputModelView:
    """Has it learned, if that has not happened yet."""
    actor.require(Permission.MANAGE_PROBLEMS, slug)
    with context.database.read() as session:
        problem = revisions.find_problem(session, slug)
        can = kinds.capabilities(context, problem)
        if can.input_space:
            return InputModelView(state="ready", source="grid")
        if not can.learns_inputs:
            reason = NO_FOLDER.in_language(actor.language)
            return InputModelView(state="unavailable", source="grid", reason=reason)
        model = input_models.current(session, problem.id)
        if model and input_models.is_under_way(model):
            return _view(model, actor)
    with context.database.write() as session:
        problem = _package_problem(context, session, slug)
        return _view(input_models.ask_for(context, session, problem.id), actor)


def write_model(context: Context, actor: Actor, slug: str, written: WrittenModel) -> InputModelView:
    """It counts as approved."""
    actor.require(Permission.MANAGE_PROBLEMS, slug)
    with context.database.write() as session:
        problem = _package_problem(context, session, slug, written.version)
        setup = InputSetup(model=InputModel.from_text(written.text).text)
        approval = input_models.approval_of(session, problem.id, setup)
        return _changed(context, session, actor, problem, written=written.text, approval=approval)


def forget_written_model(context: Context, actor: Actor, slug: str) -> InputModelView:
    """Learns from the tests again."""
    actor.require(Permission.MANAGE_PROBLEMS, slug)
    with context.database.write() as session:
        problem = _package_problem(context, session, slug)
        return _changed(context, session, actor, problem, written=None, approval=None)


def approve(context: Context, actor: Actor, slug: str, seen: Versioned) -> InputModelView:
    actor.require(Permission.MANAGE_PROBLEMS, slug)
    with context.database.write() as session:
        problem = _package_problem(context, session, slug, seen.version)
        model = input_models.current(session, problem.id)
        if model is None or model.setup is None:
            why = _reason(model) or say("It is still being learned.")
            raise ConflictError("no-input-model", "There is no model to approve. {why}", why=why)
        approval = input_models.approval_of(session, problem.id, input_models.setup_of(model))
        choices = input_models.choices_of(model).model_copy(update={"approval": approval})
        model.choices, model.is_ready = choices.model_dump(mode="json"), True
        return _view(model, actor)


def set_program(
    context: Context, actor: Actor, slug: str, role: Role, upload: ProgramUpload | None
) -> InputModelView:
    """None removes it."""
    actor.require(Permission.MANAGE_PROBLEMS, slug)
    with context.database.write() as session:
        problem = _package_problem(context, session, slug)
        program = upload and _supplied(session, problem, role, upload)
        return _changed(context, session, actor, problem, **{role: program})


def _supplied(
    session: Session, problem: Problem, role: Role, upload: ProgramUpload
) -> SuppliedProgram:
    if role == "reference" and upload.submission and not upload.source:
        return _from_submission(session, problem, upload.submission)
    if upload.submission or not (upload.language and upload.source and upload.source.strip()):
        cause = say("Give a language and a source. A reference can be a submission instead.")
        raise InvalidInputError("program-missing", cause)
    if (language := language_named(upload.language)) is None:
        cause = say("There is no language {name}.")
        raise InvalidInputError("no-language", cause, name=quoted(upload.language))
    name = language.source_name
    return SuppliedProgram(name=name, language=language.id, sources={name: upload.source})


def _from_submission(session: Session, problem: Problem, submission_id: int) -> SuppliedProgram:
    found = session.get(Submission, submission_id)
    if not (
        found and found.problem_id == problem.id and found.verdict is Verdict.AC and found.language
    ):
        cause = say("Submission {id} is no accepted program for {slug}.")
        raise InvalidInputError("not-accepted", cause, id=submission_id, slug=problem.slug)
    files = read_program(session, found.files)
    sources = {name: data.decode(errors="replace") for name, data in files.items()}
    return SuppliedProgram(name=f"#{found.id}", language=found.language, sources=sources)


def _package_problem(
    context: Context, session: Session, slug: str, version: int | None = None
) -> Problem:
    problem = revisions.find_problem(session, slug, to_change=True)
    if not kinds.capabilities(context, problem).learns_inputs:
        cause = say("{slug} is a grid problem, whose inputs come from its folder.")
        raise ConflictError("not-editable", cause, slug=slug)
    model = input_models.current(session, problem.id)
    if version is not None and not (model and model.id == version):
        cause = say("The input model has changed since you saw it. Look at it again.")
        raise ConflictError("model-changed", cause)
    return problem


def _changed(
    context: Context, session: Session, actor: Actor, problem: Problem, **changes: object
) -> InputModelView:
    model = input_models.learn_again(context, session, problem.id, is_awaited=True, **changes)
    return _view(model, actor)


def _reason(model: StoredInputModel | None) -> Wording | None:
    if model is None or model.is_ready:
        return None
    return GAVE_UP if model.gave_up else model.reason


def _state(model: StoredInputModel) -> State:
    if model.finished_at is None:
        return "learning"
    if model.setup is None:
        return "unavailable"
    return "ready" if model.is_ready else "needs_approval"


def _view(model: StoredInputModel, actor: Actor) -> InputModelView:
    choices, setup = input_models.choices_of(model), input_models.setup_of(model)
    reason, step = _reason(model), max(1, len(setup.pool) // SHOWN_EXAMPLES)
    return InputModelView(
        state=_state(model),
        reason=reason.in_language(actor.language) if reason else None,
        source="generator" if choices.generator else "written" if choices.written else "learned",
        text=choices.written or setup.model or None,
        examples=[
            ExampleView(input=each.input, expected=each.expected)
            for each in setup.pool[::step][:SHOWN_EXAMPLES]
        ],
        version=model.id,
        validators=[each.name for each in setup.validators],
        references=[each.name for each in setup.references],
        own_generator=choices.generator.name if choices.generator else None,
        own_reference=choices.reference.name if choices.reference else None,
        disagreements=[DisagreementView(**each) for each in model.disagreements],
    )
