"""What an LMS says in a launch's token, or of a member in its roster."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, BeforeValidator, Field, ValidationError

from app.domain.errors import InvalidInputError
from app.domain.text import printable, quoted
from app.domain.validation import finding
from app.domain.wording import say

LTI = "https://purl.imsglobal.org/spec/lti/claim/"
DEEP_LINKING = "https://purl.imsglobal.org/spec/lti-dl/claim/"
NRPS = "https://purl.imsglobal.org/spec/lti-nrps/claim/namesroleservice"
AGS = "https://purl.imsglobal.org/spec/lti-ags/claim/endpoint"
# The custom parameter that holds an assignment's slug.
ASSIGNMENT_PARAMETER = "assignment"


def _as_text(value: object) -> object:
    """Some platforms send ids as numbers."""
    if type(value) is int:
        return str(value)
    return printable(value) if isinstance(value, str) else value


Id = Annotated[str, Field(min_length=1, max_length=255), BeforeValidator(_as_text)]
Text = Annotated[str, BeforeValidator(_as_text)]


class Named(BaseModel):
    id: Id
    label: Text | None = None
    title: Text | None = None


class RosterService(BaseModel):
    context_memberships_url: Text | None = None


class GradeService(BaseModel):
    scope: list[Text] = []
    lineitems: Text | None = None
    lineitem: Text | None = None


class DeepLinkingSettings(BaseModel):
    deep_link_return_url: Text
    accept_types: list[Text]
    accept_presentation_document_targets: list[Text] = []
    accept_multiple: bool | None = None
    accept_lineitem: bool | None = None
    data: Any = None


class Message(BaseModel):
    type: Literal["LtiResourceLinkRequest", "LtiDeepLinkingRequest"] = Field(
        alias=LTI + "message_type"
    )
    version: Literal["1.3.0"] = Field(alias=LTI + "version")
    deployment_id: Id = Field(alias=LTI + "deployment_id")
    subject: Id = Field(alias="sub")
    roles: list[Text] = Field(alias=LTI + "roles")
    context: Named | None = Field(default=None, alias=LTI + "context")
    resource_link: Named | None = Field(default=None, alias=LTI + "resource_link")
    roster: RosterService | None = Field(default=None, alias=NRPS)
    grades: GradeService | None = Field(default=None, alias=AGS)
    deep_linking: DeepLinkingSettings | None = Field(
        default=None, alias=DEEP_LINKING + "deep_linking_settings"
    )

    @classmethod
    def read(cls, claims: Mapping[str, Any]) -> Self:
        try:
            message = cls.model_validate(claims)
        except ValidationError as error:
            fault = error.errors()[0]
            name = ".".join(str(part).rpartition("/")[2] for part in fault["loc"])
            cause = say("The token's claim {name} is wrong: {cause}.")
            raise InvalidInputError(
                "lti-claim", cause, name=quoted(name), cause=finding(fault)
            ) from error
        if message.type == "LtiDeepLinkingRequest":
            needed, message.resource_link = "deep_linking_settings", None
        else:
            needed, message.deep_linking = "resource_link", None
        if not (message.resource_link or message.deep_linking):
            raise missing(needed)
        return message


@dataclass(frozen=True)
class Person:
    subject: str
    roles: list[str]
    # As in a token.
    claims: Mapping[str, Any]

    @classmethod
    def of_member(cls, member: Mapping[str, Any]) -> Self:
        """From an item of an NRPS roster, which has some claims under other names."""
        messages, roles = member.get("message"), member.get("roles")
        first = messages[0] if isinstance(messages, list) and messages else None
        claims = {**(first if isinstance(first, dict) else {}), **member}
        claims["sub"] = member.get("user_id")
        claims[LTI + "lis"] = {"person_sourcedid": member.get("lis_person_sourcedid")}
        claims[LTI + "ext"] = {"user_username": member.get("ext_user_username")}
        listed = [str(each) for each in roles] if isinstance(roles, list) else []
        return cls(value_of(claims, "sub"), listed, claims)

    @property
    def name(self) -> str:
        parts = (value_of(self.claims, each) for each in ("given_name", "family_name"))
        return value_of(self.claims, "name") or " ".join(filter(None, parts))

    @property
    def email(self) -> str:
        return value_of(self.claims, "email")


def value_of(claims: Mapping[str, Any], path: str) -> str:
    """A plain claim such as `email`, or a part of one of LTI's such as `lis.person_sourcedid`."""
    group, _, name = path.partition(".")
    found = claims.get(LTI + group) if name else claims
    value = _as_text(found.get(name or group)) if isinstance(found, Mapping) else None
    # A variable that the LMS cannot fill arrives as it was written.
    return value.strip() if isinstance(value, str) and not value.startswith("$") else ""


def missing(name: str) -> InvalidInputError:
    return InvalidInputError("lti-claim", "The token lacks the claim {name}.", name=quoted(name))
