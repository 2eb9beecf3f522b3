"""A problem's checker, interactor and input validator."""

from functools import partial

from fastapi import APIRouter, Request
from starlette.datastructures import FormData

from app.api.dependencies import AppContext, Caller, SendersDecoding, Slug
from app.domain.permissions import Permission
from app.files.encoding import Decoding
from app.http import bodies
from app.http.bodies import BINARY_SCHEMA, MAX_UPLOAD_BYTES
from app.http.limiters import importers
from app.http.parameters import Confirm
from app.packages.validator_roles import CONVENTIONS, ValidatorRole
from app.services.importing import validators
from app.services.importing.validator_uploads import (
    CONVENTION_FIELDS,
    FIELDS,
    TESTLIB_FIELD,
    SentValidators,
)
from app.services.importing.validators import ValidatorsView

router = APIRouter(tags=["packages"])

MAX_FILES = 30
PROPERTIES = {
    **{role.value: {"type": "array", "items": BINARY_SCHEMA} for role in ValidatorRole},
    **{
        name: {
            "type": "string",
            "enum": [each.value for each in CONVENTIONS[role]],
            "description": "Needed unless the source uses testlib.",
        }
        for role, name in CONVENTION_FIELDS.items()
    },
    TESTLIB_FIELD: {**BINARY_SCHEMA, "description": "testlib.h, unless the problem has it."},
}


def sent_in(form: FormData, decoding: Decoding) -> SentValidators:
    return SentValidators.in_form(
        lambda field: bodies.uploads_in(form, decoding, field) if form.get(field) else [],
        partial(bodies.text_in, form),
    )


@router.get("/problems/{slug}/validators")
def get_validators(context: AppContext, caller: Caller, slug: Slug) -> ValidatorsView:
    """For instructors. An export holds their sources."""
    return validators.get_validators(context, caller, slug)


@router.post(
    "/problems/{slug}/validators",
    max_body_size=MAX_UPLOAD_BYTES,
    openapi_extra=bodies.documented_body(
        {"multipart/form-data": {"schema": {"type": "object", "properties": PROPERTIES}}}
    ),
)
async def set_validators(
    context: AppContext,
    caller: Caller,
    slug: Slug,
    request: Request,
    decoding: SendersDecoding,
    confirm: Confirm = None,
) -> ValidatorsView:
    """For instructors. Each program replaces the problem's own of that role, once it is tried."""
    caller.require(Permission.MANAGE_PROBLEMS, slug)  # before the body is read
    async with bodies.open_form(request, max_files=MAX_FILES) as form:
        bodies.check_fields(form, FIELDS)
        sent = sent_in(form, decoding)
        return await importers.run(validators.set_validators, context, caller, slug, sent, confirm)


@router.delete("/problems/{slug}/validators/{role}")
async def remove_validator(
    context: AppContext, caller: Caller, slug: Slug, role: ValidatorRole, confirm: Confirm = None
) -> ValidatorsView:
    """For instructors. The earlier version keeps it."""
    caller.require(Permission.MANAGE_PROBLEMS, slug)  # before it waits for its turn
    return await importers.run(validators.remove_validator, context, caller, slug, role, confirm)
