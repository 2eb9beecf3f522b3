"""Learning management systems that launch the judge by LTI 1.3, and what is linked to them."""

from datetime import datetime
from typing import Any

from sqlalchemy import JSON, ForeignKey, String, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column, relationship

from app.db.base import Base, CreatedAt, PrimaryKey
from app.db.models.accounts import User
from app.db.models.assignments import Assignment
from app.db.models.courses import Course
from app.domain.permissions import CourseRole


class LtiPlatform(Base):
    """One registration of the judge in an LMS."""

    __tablename__ = "lti_platforms"
    __table_args__ = (UniqueConstraint("issuer", "client_id"),)

    id: Mapped[PrimaryKey]
    name: Mapped[str]
    issuer: Mapped[str]
    client_id: Mapped[str]
    deployment_ids: Mapped[list[str]] = mapped_column(JSON)
    auth_url: Mapped[str]
    token_url: Mapped[str]
    jwks_url: Mapped[str]
    # Empty for `token_url`.
    token_audience: Mapped[str]
    # Where else its services may be, besides the origins of the addresses above.
    service_origins: Mapped[list[str]] = mapped_column(JSON)
    # Empty if no existing account is matched.
    match_claim: Mapped[str]
    create_accounts: Mapped[bool]
    create_courses: Mapped[bool]
    enabled: Mapped[bool]
    # What its people's identities are stored under. It never changes.
    provider: Mapped[str]
    created_at: Mapped[CreatedAt]

    # Its public keys, as last fetched by any server.
    keys: Mapped[list[dict[str, Any]]] = mapped_column(JSON, default=list)
    keys_fetched_at: Mapped[datetime | None]
    # Tries to fetch them since that time.
    key_fetches: Mapped[int] = mapped_column(default=0)
    key_fetches_since: Mapped[CreatedAt]


class LtiKey(Base):
    """One of the judge's own key pairs. The newest signs."""

    __tablename__ = "lti_keys"

    id: Mapped[PrimaryKey]
    kid: Mapped[str] = mapped_column(unique=True)
    private_pem: Mapped[str]
    public_pem: Mapped[str]
    created_at: Mapped[CreatedAt]
    retired_at: Mapped[datetime | None]


class LtiInvitation(Base):
    """A one-time address for dynamic registration."""

    __tablename__ = "lti_invitations"

    id: Mapped[PrimaryKey]
    sha256: Mapped[str] = mapped_column(String(64), unique=True)
    made_by_id: Mapped[int] = mapped_column(ForeignKey("users.id"), index=True)
    expires_at: Mapped[datetime]
    used_at: Mapped[datetime | None]


class LtiLogin(Base):
    """A launch under way. Its four secrets are stored as hashes."""

    __tablename__ = "lti_logins"

    id: Mapped[PrimaryKey]
    platform_id: Mapped[int] = mapped_column(
        ForeignKey("lti_platforms.id", ondelete="CASCADE"), index=True
    )
    state: Mapped[str] = mapped_column(String(64), unique=True)
    nonce: Mapped[str] = mapped_column(String(64))
    # Of the cookie in the browser that began it.
    browser: Mapped[str] = mapped_column(String(64))
    expires_at: Mapped[datetime] = mapped_column(index=True)
    used_at: Mapped[datetime | None]
    # From the token's arrival until the browser that brought it has shown its cookie.
    ticket: Mapped[str | None] = mapped_column(String(64))
    claims: Mapped[dict[str, Any] | None] = mapped_column(JSON(none_as_null=True))


class LtiContext(Base):
    """A course in an LMS. Several may be linked to one of ours."""

    __tablename__ = "lti_contexts"
    __table_args__ = (UniqueConstraint("platform_id", "deployment_id", "lms_id"),)

    id: Mapped[PrimaryKey]
    platform_id: Mapped[int] = mapped_column(ForeignKey("lti_platforms.id", ondelete="CASCADE"))
    deployment_id: Mapped[str]
    lms_id: Mapped[str]
    title: Mapped[str]
    # Null while it is not linked.
    course_id: Mapped[int | None] = mapped_column(ForeignKey("courses.id"), index=True)
    # From the latest launch that named them: NRPS, and AGS with the scopes that it allows.
    memberships_url: Mapped[str | None]
    line_items_url: Mapped[str | None]
    grade_scopes: Mapped[list[str]] = mapped_column(JSON, default=list)
    created_at: Mapped[CreatedAt]

    platform: Mapped[LtiPlatform] = relationship()
    course: Mapped[Course | None] = relationship()


class LtiMember(Base):
    """Somebody whom a launch or a roster has shown to be in an LMS's course."""

    __tablename__ = "lti_members"

    context_id: Mapped[int] = mapped_column(
        ForeignKey("lti_contexts.id", ondelete="CASCADE"), primary_key=True
    )
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"), primary_key=True, index=True)
    # The LMS's id for them.
    subject: Mapped[str]
    # As the LMS last told it. Their role here may have been changed by hand since.
    role: Mapped[CourseRole]
    # Whether they have been given a place in the course that is linked now.
    placed: Mapped[bool] = mapped_column(default=False)

    user: Mapped[User] = relationship()


class LtiResourceLink(Base):
    """A link in an LMS's course that has been launched."""

    __tablename__ = "lti_resource_links"
    __table_args__ = (UniqueConstraint("context_id", "lms_id"),)

    id: Mapped[PrimaryKey]
    context_id: Mapped[int] = mapped_column(ForeignKey("lti_contexts.id", ondelete="CASCADE"))
    lms_id: Mapped[str]
    # The slug that the link asks for, or empty.
    wanted: Mapped[str]
    # The assignment of that slug in the linked course, if there is one.
    assignment_id: Mapped[int | None] = mapped_column(
        ForeignKey("assignments.id", ondelete="SET NULL"), index=True
    )
    # Its column in the LMS's gradebook.
    line_item_url: Mapped[str | None]

    context: Mapped[LtiContext] = relationship()
    assignment: Mapped[Assignment | None] = relationship()


class LtiSelection(Base):
    """A deep linking request that waits for an instructor to choose assignments."""

    __tablename__ = "lti_selections"

    id: Mapped[PrimaryKey]
    context_id: Mapped[int] = mapped_column(
        ForeignKey("lti_contexts.id", ondelete="CASCADE"), index=True
    )
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"), index=True)
    # In its address, so that an older tab cannot answer a newer request.
    key: Mapped[str] = mapped_column(unique=True)
    settings: Mapped[dict[str, Any]] = mapped_column(JSON)
    expires_at: Mapped[datetime]

    context: Mapped[LtiContext] = relationship()
