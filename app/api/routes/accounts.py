"""Accounts, passwords and tokens."""

from typing import Annotated

from fastapi import APIRouter, Depends, Query, Request
from fastapi.security import HTTPAuthorizationCredentials
from pydantic import BaseModel, Field

from app.api.dependencies import AppContext, Caller, Paging, bearer
from app.domain.people import MAX_DETAIL_LENGTH
from app.domain.permissions import MAIN_COURSE, Role
from app.http.bodies import MAX_LOGIN_BYTES
from app.http.limiters import password_checkers
from app.http.parameters import Id
from app.services.accounts import directory, passwords, sessions, users, ways_in
from app.services.accounts.directory import UserChange, UserFilter
from app.services.accounts.passwords import NewPasswordView
from app.services.accounts.sessions import LoginView
from app.services.accounts.users import NewTokenView, NewUserView, TokenView, UserView
from app.services.accounts.ways_in import IdentityView
from app.services.core.paging import Page

router = APIRouter(tags=["accounts"])


class NewUser(BaseModel, extra="forbid"):
    username: str = Field(examples=["student1"])
    role: Role = Role.STUDENT
    name: str = ""
    section: str = ""
    email: str = ""
    with_password: bool = Field(default=False, description="Also make a first password.")
    course: str | None = Field(
        default=MAIN_COURSE, description="Joins it as a student. Null for none."
    )


class NewToken(BaseModel, extra="forbid"):
    label: str = Field(default="", max_length=100, examples=["laptop"])


class Login(NewToken):
    username: str = Field(examples=["student1"])
    password: str


class PasswordChange(BaseModel, extra="forbid"):
    old_password: str
    new_password: str


def _address(request: Request) -> str:
    return request.client.host if request.client else ""


@router.post("/login", status_code=201, max_body_size=MAX_LOGIN_BYTES)
@password_checkers.limit
def log_in(context: AppContext, request: Request, login: Login) -> LoginView:
    """Needs no token: it gives one for a password."""
    address, label = _address(request), login.label or "login"
    return sessions.log_in_for_token(context, login.username, login.password, address, label)


@router.get("/me")
def who_am_i(context: AppContext, caller: Caller) -> UserView:
    return users.get_user(context.database, caller, caller.username)


@router.post("/me/password", status_code=204, max_body_size=MAX_LOGIN_BYTES)
@password_checkers.limit
def change_password(
    context: AppContext,
    caller: Caller,
    token: Annotated[HTTPAuthorizationCredentials, Depends(bearer)],
    request: Request,
    change: PasswordChange,
) -> None:
    """Ends your other logins."""
    old, new, address = change.old_password, change.new_password, _address(request)
    passwords.change_password(
        context.database,
        caller,
        old,
        new,
        address,
        keep=token.credentials,
        student_passwords=context.settings.student_passwords,
    )


@router.get("/users")
def list_users(
    context: AppContext,
    caller: Caller,
    page: Paging,
    section: str | None = None,
    role: Role | None = None,
    active: bool | None = None,
    search: Annotated[
        str | None,
        Query(max_length=MAX_DETAIL_LENGTH, description="Part of a user name, name or email."),
    ] = None,
) -> Page[UserView]:
    """For instructors."""
    wanted = UserFilter(section, role, active, search)
    return directory.list_users(context.database, caller, page, wanted)


@router.post("/users", status_code=201)
def add_user(context: AppContext, caller: Caller, user: NewUser) -> NewUserView:
    """For instructors. The answer holds the account's first token."""
    if user.with_password and user.role is Role.STUDENT and not context.settings.student_passwords:
        raise passwords.passwords_are_off()
    return users.add_user(context.database, caller, **user.model_dump())


@router.get("/users/{username}")
def get_user(context: AppContext, caller: Caller, username: str) -> UserView:
    """Your own account, or for an instructor anybody's."""
    return users.get_user(context.database, caller, username)


@router.patch("/users/{username}")
def change_user(context: AppContext, caller: Caller, username: str, change: UserChange) -> UserView:
    """For instructors."""
    return directory.change_user(context.database, caller, username, change)


@router.post("/users/{username}/password-reset")
def reset_password(context: AppContext, caller: Caller, username: str) -> NewPasswordView:
    """For instructors. Sets a random password, and ends the account's logins."""
    return passwords.reset_password(
        context.database, caller, username, student_passwords=context.settings.student_passwords
    )


@router.get("/users/{username}/tokens")
def list_tokens(
    context: AppContext, caller: Caller, username: str, page: Paging
) -> Page[TokenView]:
    """Your own, or for an instructor anybody's."""
    return users.list_tokens(context.database, caller, username, page)


@router.post("/users/{username}/tokens", status_code=201)
def add_token(
    context: AppContext, caller: Caller, username: str, token: NewToken | None = None
) -> NewTokenView:
    return users.add_token(context.database, caller, username, token.label if token else "")


@router.delete("/users/{username}/tokens/{token_id}", status_code=204)
def revoke_token(context: AppContext, caller: Caller, username: str, token_id: Id) -> None:
    users.revoke_tokens(context.database, caller, username, token_id)


@router.get("/users/{username}/identities")
def list_identities(
    context: AppContext, caller: Caller, username: str, page: Paging
) -> Page[IdentityView]:
    """Who the account is at sign-on providers and LMSs. Your own, or for an administrator any."""
    return ways_in.list_identities(context.database, caller, username, page)


@router.delete("/users/{username}/identities/{identity_id}", status_code=204)
def unlink_identity(context: AppContext, caller: Caller, username: str, identity_id: Id) -> None:
    """For administrators. Also logs the account's browsers out."""
    ways_in.unlink(context.database, caller, username, identity_id)
