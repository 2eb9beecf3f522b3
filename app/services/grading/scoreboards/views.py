"""The shapes in which a scoreboard is read, and revealed."""

from typing import Literal

from pydantic import BaseModel, Field

from app.domain.ranking import Rules


class CellView(BaseModel):
    problem: str = Field(examples=["battle-city"])
    solved: bool
    minute: int | None = Field(description="Of the solve, since the student's start.")
    attempts: int = Field(description="Judged ones, up to and with the solve. A CE is none.")
    pending: int = Field(description="Those that are frozen, withheld, not judged yet, or JE.")
    score: float = Field(description="In the assignment's points.")
    first: bool = Field(description="Nobody solved it sooner.")


class RowView(BaseModel):
    rank: int = Field(description="Ties share one: 1, 2, 2, 4.")
    user: str = Field(description="The user name, or an alias where the board hides those.")
    name: str = Field(description="Empty where the board hides it.")
    solved: int
    penalty: int = Field(description="In minutes. 0 under IOI rules.")
    score: float = Field(description="In points. Under ICPC rules, those of the solved problems.")
    cells: list[CellView] = Field(description="Empty while the caller may not see the problems.")


class ColumnView(BaseModel):
    label: str = Field(examples=["A"])
    problem: str
    title: str
    points: float
    solved: int = Field(description="By how many, on this board.")


class RevealPlace(BaseModel):
    user: str
    name: str
    rank: int
    label: str = Field(description="The problem's.")


class SummaryView(BaseModel):
    rules: Rules
    view: Literal["true", "public"]
    problems: list[ColumnView] = Field(description="Empty while the caller may not see them.")
    frozen: bool = Field(description="The public board is.")
    withheld: bool = Field(description="The public board shows no result until their release.")
    frozen_cells: int = Field(description="How many steps of the reveal are left.")
    steps: int = Field(description="How many have been taken, and can be undone.")
    last_revealed: RevealPlace | None = Field(description="On the public board.")
    next_to_reveal: RevealPlace | None = Field(description="The same, once the reveal has begun.")
    competing: int = Field(description="How many students still have time.")
    own: RowView | None = Field(description="A student's, not frozen, with their public rank.")


class Reveal(BaseModel, extra="forbid"):
    action: Literal["next", "all", "undo", "reset"] = Field(
        description="Shows one more cell, or all; takes back the last step, or all."
    )
