"""The tables. A change here needs a migration."""

from app.db.models import (
    announcements,
    assignments,
    audit,
    banks,
    courses,
    lti,
    lti_grades,
    marks,
    packages,
    trials,
    workers,
)
from app.db.models.accounts import Token, User
from app.db.models.background import (
    BackgroundJob,
    CaseTiming,
    PersonalMapsJob,
    StoredExplanation,
    StoredHint,
    StoredInputModel,
    StressRun,
    StressTrial,
)
from app.db.models.jobs import JobRow
from app.db.models.mistake_groups import GroupedProblem, Grouping, MistakeGroup
from app.db.models.problems import Case, Problem, ProblemKind, Revision, RevisionCase
from app.db.models.storage import Blob, BlobChunk, InstallationValue
from app.db.models.submissions import CaseOutcome, Judging, Submission, SubmissionFile

__all__ = [
    "BackgroundJob",
    "Blob",
    "BlobChunk",
    "Case",
    "CaseOutcome",
    "CaseTiming",
    "GroupedProblem",
    "Grouping",
    "InstallationValue",
    "JobRow",
    "Judging",
    "MistakeGroup",
    "PersonalMapsJob",
    "Problem",
    "ProblemKind",
    "Revision",
    "RevisionCase",
    "StoredExplanation",
    "StoredHint",
    "StoredInputModel",
    "StressRun",
    "StressTrial",
    "Submission",
    "SubmissionFile",
    "Token",
    "User",
    "announcements",
    "assignments",
    "audit",
    "banks",
    "courses",
    "lti",
    "lti_grades",
    "marks",
    "packages",
    "trials",
    "workers",
]
