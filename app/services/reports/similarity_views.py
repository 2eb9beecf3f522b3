"""The shapes of the similarity report."""

from datetime import datetime

from pydantic import BaseModel, Field

from app.services.core.paging import Page
from app.similarity.tiling import Match


class Side(BaseModel):
    """A student's submission, or one of the problem's example solutions."""

    key: str = Field(description="Names it in the pair view.", examples=["17"])
    language: str = Field(examples=["cpp"])
    submission_id: int | None = None
    user: str | None = Field(default=None, examples=["student1"])
    name: str | None = None
    score: float | None = Field(default=None, description="The submission's own score.")
    created_at: datetime | None = None
    example: str | None = Field(default=None, description="The example solution's path.")


class SimilarPair(BaseModel):
    score: float = Field(description="From 0 to 100: how much uncommon code is shared.")
    left: Side = Field(description="The earlier of the two.")
    right: Side


class SimilarityReport(Page[SimilarPair]):
    students: int
    sources: int = Field(description="How many were compared, with the example solutions.")
    incomplete: list[Side] = Field(description="Too long or too odd to be compared in full.")


class SourceText(BaseModel):
    name: str
    text: str


class SideWithFiles(Side):
    files: list[SourceText]


class PairView(BaseModel):
    left: SideWithFiles
    right: SideWithFiles
    matches: list[Match] = Field(description="`file` counts from 0, and lines from 1.")
