"""Users, and the ways in which they show who they are."""

from datetime import datetime

from sqlalchemy import ForeignKey, String, UniqueConstraint, event, false, text
from sqlalchemy.orm import Mapped, mapped_column, relationship

from app.db.base import Base, CreatedAt, PrimaryKey
from app.domain.people import search_key
from app.domain.permissions import Role


class User(Base):
    __tablename__ = "users"

    id: Mapped[PrimaryKey]
    username: Mapped[str]
    # The name with case and width folded, so that no two accounts look alike.
    username_key: Mapped[str] = mapped_column(unique=True)
    role: Mapped[Role]
    name: Mapped[str] = mapped_column(default="", server_default=text("''"))
    email: Mapped[str] = mapped_column(default="", server_default=text("''"))
    created_at: Mapped[CreatedAt]
    deactivated_at: Mapped[datetime | None]
    password_hash: Mapped[str | None]
    # Counts new passwords. The hash cannot tell: it also changes when it is upgraded.
    password_version: Mapped[int] = mapped_column(default=0, server_default=text("0"))
    password_set_at: Mapped[datetime | None]
    # In any way, so a reset leaves it true.
    has_logged_in: Mapped[bool] = mapped_column(default=False, server_default=false())
    # The user name, name and email, folded for searching.
    search_key: Mapped[str] = mapped_column(default="", server_default=text("''"))

    @property
    def active(self) -> bool:
        return self.deactivated_at is None


@event.listens_for(User, "before_insert")
@event.listens_for(User, "before_update")
def _fill_search_key(_mapper: object, _connection: object, user: User) -> None:
    user.search_key = search_key(user.username, user.name or "", user.email or "")


class Token(Base):
    __tablename__ = "tokens"

    id: Mapped[PrimaryKey]
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"), index=True)
    label: Mapped[str]
    sha256: Mapped[str] = mapped_column(String(64), unique=True)
    created_at: Mapped[CreatedAt]
    revoked_at: Mapped[datetime | None]
    # It was given for a password, and ends with that password.
    from_login: Mapped[bool] = mapped_column(default=False, server_default=false())

    user: Mapped[User] = relationship()


class BrowserSession(Base):
    __tablename__ = "browser_sessions"

    id: Mapped[PrimaryKey]
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"), index=True)
    sha256: Mapped[str] = mapped_column(String(64), unique=True)
    expires_at: Mapped[datetime] = mapped_column(index=True)


class Identity(Base):
    """Who an account is at an outside provider: a sign-on service or an LMS."""

    __tablename__ = "identities"
    __table_args__ = (
        UniqueConstraint("provider", "subject"),
        UniqueConstraint("user_id", "provider"),
    )

    id: Mapped[PrimaryKey]
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"))
    # The protocol and the provider's own name, such as "oidc:https://login.example.edu".
    provider: Mapped[str]
    subject: Mapped[str]
    created_at: Mapped[CreatedAt]

    user: Mapped[User] = relationship()


class SignOnAttempt(Base):
    """A browser that was sent to a sign-on provider, and has not come back yet."""

    __tablename__ = "sign_on_attempts"

    # Of the protocol, the state and the browser's secret together.
    sha256: Mapped[str] = mapped_column(String(64), primary_key=True)
    destination: Mapped[str]
    expires_at: Mapped[datetime] = mapped_column(index=True)


class PasswordAttempt(Base):
    """A recent try of a password that was wrong, or is still being checked."""

    __tablename__ = "password_attempts"

    id: Mapped[PrimaryKey]
    # A hash, since people type passwords into the field for the name.
    account: Mapped[str] = mapped_column(String(64), index=True)
    address: Mapped[str] = mapped_column(index=True)
    made_at: Mapped[datetime] = mapped_column(index=True)
