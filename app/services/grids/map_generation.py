"""New cases from a problem's generators."""

import hmac
import secrets

from pydantic import BaseModel, Field

from app.domain.cases import Visibility
from app.domain.errors import InvalidInputError, SizeLimitError
from app.domain.grid import HeaderNumber
from app.domain.limits import UploadLimits
from app.domain.permissions import Actor, Permission
from app.domain.text import printable, quoted
from app.domain.wording import Wording
from app.problems.child import in_child
from app.problems.solving import generate_file
from app.services.core.context import Context
from app.services.core.installation_secrets import case_secret
from app.services.core.paging import Page, PageRequest, page_of_list
from app.services.grids import map_uploads
from app.services.grids.map_uploads import UploadView
from app.services.problems import kinds


class GeneratorView(BaseModel):
    kind: str = Field(examples=["maze"])
    description: str


class Generation(BaseModel, extra="forbid"):
    kind: str = Field(examples=["maze"])
    rows: int | None = Field(default=None, description="By default the most.", examples=[20])
    columns: int | None = Field(default=None, description="By default the most.", examples=[30])
    maps: int = Field(default=1, ge=1, le=UploadLimits().max_maps)
    seed: int | None = Field(
        default=None,
        ge=0,
        lt=2**63,
        description="The same request gives the same maps again, on this installation only.",
    )
    visibility: Visibility = Visibility.HIDDEN
    name: str | None = Field(default=None, max_length=100)


def list_generators(
    context: Context, actor: Actor, slug: str, page: PageRequest
) -> Page[GeneratorView]:
    actor.require(Permission.MANAGE_PROBLEMS, slug)
    views = [
        GeneratorView(
            kind=each.kind,
            description=Wording(each.description, each.description_zh).in_language(actor.language),
        )
        for each in kinds.map_solver(context, slug).generators
    ]
    return page_of_list(views, page)


def generate_case(context: Context, actor: Actor, slug: str, wanted: Generation) -> UploadView:
    actor.require(Permission.MANAGE_PROBLEMS, slug)
    problem = kinds.map_solver(context, slug)
    offered = [generator.kind for generator in problem.generators]
    if wanted.kind not in offered:
        raise InvalidInputError(
            "no-generator",
            "There is no kind {kind}. Try: {names}.",
            kind=quoted(wanted.kind),
            names=", ".join(offered),
        )
    rows = _side("rows", wanted.rows, problem.map_format.rows)
    columns = _side("columns", wanted.columns, problem.map_format.columns)
    if wanted.maps * rows * columns > (most := UploadLimits().max_bytes):
        raise SizeLimitError("too-large", "That many maps would take more than {limit}.", most)
    seed = secrets.randbelow(10**9) if wanted.seed is None else wanted.seed
    label = f"{wanted.kind}-{rows}x{columns}-{seed}"
    # Anyone can read the generators, and anyone could guess a seed such as 1.
    secret = case_secret(context.database)
    # With the whole request, or an open case could be the first maps of a hidden one.
    request = f"generated/{slug}/{label}/{wanted.maps}/{wanted.visibility}"
    key = hmac.digest(secret, request.encode(), "sha256")
    name = " ".join(printable(wanted.name or "").split()) or label
    file = in_child(generate_file, problem, name, wanted.kind, (rows, columns), wanted.maps, key)
    return map_uploads.add_cases(context, actor, slug, [file], wanted.visibility)


def _side(name: str, wanted: int | None, allowed: HeaderNumber) -> int:
    if wanted is not None and not allowed.allows(wanted):
        raise InvalidInputError(
            "out-of-range",
            "{name} must be from {least} to {most}.",
            name=name,
            least=allowed.minimum,
            most=allowed.maximum,
        )
    return wanted or allowed.maximum
