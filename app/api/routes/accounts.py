"""Accounts and tokens."""

from fastapi import APIRouter
from pydantic import BaseModel, ConfigDict, Field

from app.api.dependencies import AppContext, Caller, Id, Paging
from app.domain.people import Role
from app.services import accounts
from app.services.accounts import NewTokenView, NewUserView, TokenView, UserView
from app.services.paging import Page

router = APIRouter(tags=["accounts"])


class NewUser(BaseModel):
    model_config = ConfigDict(extra="forbid")

    username: str = Field(examples=["student1"])
    role: Role = Role.STUDENT


class NewToken(BaseModel):
    model_config = ConfigDict(extra="forbid")

    label: str = Field(default="", max_length=100, examples=["laptop"])


@router.get("/me")
def who_am_i(context: AppContext, caller: Caller) -> UserView:
    return accounts.get_user(context.database, caller, caller.username)


@router.get("/users")
def list_users(context: AppContext, caller: Caller, page: Paging) -> Page[UserView]:
    """For instructors."""
    return accounts.list_users(context.database, caller, page)


@router.post("/users", status_code=201)
def add_user(context: AppContext, caller: Caller, user: NewUser) -> NewUserView:
    """For instructors. The answer holds the account's first token."""
    return accounts.add_user(context.database, caller, user.username, user.role)


@router.get("/users/{username}/tokens")
def list_tokens(
    context: AppContext, caller: Caller, username: str, page: Paging
) -> Page[TokenView]:
    """Your own, or for an instructor anybody's."""
    return accounts.list_tokens(context.database, caller, username, page)


@router.post("/users/{username}/tokens", status_code=201)
def add_token(
    context: AppContext, caller: Caller, username: str, token: NewToken | None = None
) -> NewTokenView:
    return accounts.add_token(context.database, caller, username, token.label if token else "")


@router.delete("/users/{username}/tokens/{token_id}", status_code=204)
def revoke_token(context: AppContext, caller: Caller, username: str, token_id: Id) -> None:
    accounts.revoke_tokens(context.database, caller, username, token_id)
