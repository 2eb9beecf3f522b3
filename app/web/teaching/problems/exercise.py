"""A problem's starter code and drivers."""

from collections.abc import Iterable

from fastapi import APIRouter, Response

from app.domain.errors import GridjudgeError
from app.domain.limits import MIB
from app.http.errors import validated
from app.http.limiters import importers
from app.languages.catalog import all_languages
from app.packages.exercises import code_of
from app.packages.programs import our_ids
from app.services.importing import function_exercises
from app.services.importing.function_exercises import ExerciseChange, ExerciseTexts
from app.services.workers import languages
from app.web.dependencies import CurrentVisit
from app.web.teaching.problems import confirming
from app.web.teaching.problems.frame import address, problem_page
from app.web.visit import MENDABLE, Visit

router = APIRouter(prefix="/problems/{slug}/exercise")


@router.get("")
def exercise_page(visit: CurrentVisit, slug: str) -> Response:
    return _page(visit, slug)


@router.post("", max_body_size=8 * MIB)
@importers.limit
def set_exercise(visit: CurrentVisit, slug: str) -> Response:
    try:
        change = validated(
            ExerciseChange,
            **posted_exercise(visit) or {"languages": {}},
            references=_posted(visit, "reference"),
            version=visit.form.text("version") or None,
            confirm=confirming.answer(visit),
        )
        function_exercises.set_exercise(visit.context, visit.actor, slug, change)
    except MENDABLE as error:
        return _page(visit, slug, error)
    return visit.redirect(
        address(slug, "/exercise"),
        visit.say("The exercise is saved. Old verdicts stand until a rejudge."),
    )


@router.post("/remove")
@importers.limit
def remove_exercise(visit: CurrentVisit, slug: str) -> Response:
    try:
        confirm = confirming.answer(visit)
        function_exercises.remove_exercise(visit.context, visit.actor, slug, confirm)
    except MENDABLE as error:
        return _page(visit, slug, error)
    return visit.redirect(
        address(slug, "/settings"), visit.say("The problem takes whole programs again.")
    )


def posted_exercise(visit: Visit) -> dict[str, object] | None:
    """The fields of an `Exercise`, from exercise_fields.html. None if all its texts are blank."""
    texts: dict[str, dict[str, str]] = {}
    for part in ExerciseTexts.model_fields:
        for code, text in _posted(visit, part).items():
            texts.setdefault(code, {})[part] = text
    return {"languages": texts, "whole_programs": "whole_programs" in visit.form} if texts else None


def language_names(visit: Visit, stored: Iterable[str] = ()) -> dict[str, str]:
    """By code, for the languages on offer and those that the exercise has."""
    codes = dict.fromkeys([*map(code_of, languages.offered(visit.context)), *stored])
    return {code: ", ".join(all_languages()[each].name for each in our_ids(code)) for code in codes}


def _posted(visit: Visit, part: str) -> dict[str, str]:
    """By language code."""
    names = (name for name in visit.form.fields if name.startswith(f"{part}:"))
    return {
        name.partition(":")[2]: text for name in names if (text := visit.form.text(name)).strip()
    }


def _page(visit: Visit, slug: str, error: GridjudgeError | None = None) -> Response:
    exercise = function_exercises.get_exercise(visit.context, visit.actor, slug)
    names = language_names(visit, exercise.languages)
    return problem_page(visit, slug, "exercise", error, exercise=exercise, exercise_languages=names)
