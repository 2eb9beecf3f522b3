"""For instructors: how new inputs are made for a problem."""

from fastapi import APIRouter

from app.api.dependencies import AppContext, Caller, Slug
from app.services.reports import model_review
from app.services.reports.model_review import (
    InputModelView,
    ProgramUpload,
    Versioned,
    WrittenModel,
)

router = APIRouter(tags=["input models"])
MODEL = "/problems/{slug}/input-model"


@router.get(MODEL)
def get_input_model(context: AppContext, caller: Caller, slug: Slug) -> InputModelView:
    return model_review.get_model(context, caller, slug)


@router.put(MODEL)
def write_input_model(
    context: AppContext, caller: Caller, slug: Slug, written: WrittenModel
) -> InputModelView:
    """A corrected model, which counts as approved."""
    return model_review.write_model(context, caller, slug, written)


@router.delete(MODEL)
def forget_input_model(context: AppContext, caller: Caller, slug: Slug) -> InputModelView:
    """Drops a written model and any approval, and learns from the tests again."""
    return model_review.forget_written_model(context, caller, slug)


@router.post(f"{MODEL}/approve")
def approve_input_model(
    context: AppContext, caller: Caller, slug: Slug, seen: Versioned | None = None
) -> InputModelView:
    """Lets the model be used without an input validator."""
    return model_review.approve(context, caller, slug, seen or Versioned())


@router.put(f"{MODEL}/generator")
def set_generator(
    context: AppContext, caller: Caller, slug: Slug, program: ProgramUpload
) -> InputModelView:
    """A program that takes a seed and a size as its arguments, and prints an input."""
    return model_review.set_program(context, caller, slug, "generator", program)


@router.delete(f"{MODEL}/generator")
def remove_generator(context: AppContext, caller: Caller, slug: Slug) -> InputModelView:
    return model_review.set_program(context, caller, slug, "generator", None)


@router.put(f"{MODEL}/reference")
def set_reference(
    context: AppContext, caller: Caller, slug: Slug, program: ProgramUpload
) -> InputModelView:
    """Answers new inputs in place of the package's accepted programs. It must pass every test."""
    return model_review.set_program(context, caller, slug, "reference", program)


@router.delete(f"{MODEL}/reference")
def remove_reference(context: AppContext, caller: Caller, slug: Slug) -> InputModelView:
    return model_review.set_program(context, caller, slug, "reference", None)
