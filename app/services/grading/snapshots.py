"""Frozen copies of a course's gradebook, such as the one that was handed in."""

from datetime import datetime

from pydantic import BaseModel, Field
from sqlalchemy import select
from sqlalchemy.orm import Session, joinedload

from app.db.models.marks import Snapshot, SnapshotRow
from app.domain.errors import InvalidInputError, NotFoundError
from app.domain.permissions import Actor, Permission
from app.services.accounts.memberships import find_course
from app.services.core import audit
from app.services.core.context import Context
from app.services.core.names import one_line
from app.services.core.paging import Page, PageRequest, page_of_list, page_of_query
from app.services.grading import final_grades, gradebook, gradebook_files, lms_grades
from app.services.grading.gradebook import CourseRow
from app.services.grading.gradebook_files import FileFormat, GradeFile


class NewSnapshot(BaseModel, extra="forbid"):
    label: str = Field(max_length=200, examples=["Sent to the registrar"])


class SnapshotView(BaseModel):
    id: int
    label: str
    author: str | None
    created_at: datetime


class FrozenRow(CourseRow):
    problem_scores: dict[str, dict[str, float]] = Field(description="By assignment and problem.")
    total_now: float | None = Field(description="Today's. Null if they have left the course.")


def freeze(context: Context, actor: Actor, new: NewSnapshot) -> SnapshotView:
    """It is never changed or deleted. An archived course can be frozen too."""
    actor.require(Permission.MANAGE_COURSE)
    if not (label := one_line(new.label)):
        raise InvalidInputError("field-missing", "Give the copy a label.")
    with context.database.read() as session:
        course = find_course(session, actor.course)
        columns = {
            each.slug: (each.title, lms_grades.maximum_of(each))
            for each in final_grades.by_due_time(session, course)
        }
        transcripts, _ = gradebook.course_transcripts(context, session, actor, course)
        told = lms_grades.grades_of(
            context, session, course, [each.student for each in transcripts]
        )
        rows = {
            each.student.id: gradebook.course_row(each).model_dump(
                mode="json", exclude={"user", "name"}
            )
            | {
                "problem_scores": {
                    assignment.slug: {cell.slug: cell.score for cell in grade.cells if cell.counts}
                    for assignment, grade in each.grades.items()
                },
                "lms_grades": told[each.student.id],
            }
            for each in transcripts
        }
    with context.database.write() as session:
        snapshot = Snapshot(
            course_id=course.id,
            label=label,
            assignments=list(columns),
            lms_columns=columns,
            author_id=actor.id or None,
        )
        session.add(snapshot)
        session.flush()
        session.add_all(
            SnapshotRow(snapshot_id=snapshot.id, user_id=key, grades=row)
            for key, row in rows.items()
        )
        audit.record(
            session,
            actor,
            "grades.frozen",
            None,
            {"id": snapshot.id, "label": label},
            course_id=course.id,
        )
        return _view(snapshot)


def list_snapshots(context: Context, actor: Actor, page: PageRequest) -> Page[SnapshotView]:
    actor.require(Permission.MANAGE_COURSE)
    with context.database.read() as session:
        query = select(Snapshot).filter_by(course_id=find_course(session, actor.course).id)
        return page_of_query(session, query, Snapshot.id, page, _view, newest_first=True)


def read_snapshot(
    context: Context, actor: Actor, snapshot_id: int
) -> tuple[SnapshotView, list[str], list[FrozenRow]]:
    """With its assignments' slugs and its rows."""
    with context.database.read() as session:
        snapshot, course = find(session, actor, snapshot_id), find_course(session, actor.course)
        transcripts, _ = gradebook.course_transcripts(context, session, actor, course)
        totals = {each.student.id: gradebook.course_row(each).total for each in transcripts}
        rows = [
            FrozenRow(
                **row.grades,
                user=row.user.username,
                name=row.user.name,
                total_now=totals.get(row.user_id),
            )
            for row in rows_of(session, snapshot)
        ]
        return _view(snapshot), snapshot.assignments, rows


def snapshot_page(
    context: Context, actor: Actor, snapshot_id: int, page: PageRequest
) -> Page[FrozenRow]:
    return page_of_list(read_snapshot(context, actor, snapshot_id)[2], page)


def snapshot_file(
    context: Context, actor: Actor, snapshot_id: int, format: FileFormat
) -> GradeFile:
    snapshot, slugs, rows = read_snapshot(context, actor, snapshot_id)
    return gradebook_files.file_of_rows(
        f"gradebook-{snapshot.created_at:%Y-%m-%d}", slugs, rows, actor, format
    )


def find(session: Session, actor: Actor, snapshot_id: int) -> Snapshot:
    actor.require(Permission.MANAGE_COURSE)
    snapshot = session.get(Snapshot, snapshot_id)
    if snapshot is None or snapshot.course_id != find_course(session, actor.course).id:
        raise NotFoundError("no-snapshot", "There is no frozen copy {id}.", id=snapshot_id)
    return snapshot


def rows_of(session: Session, snapshot: Snapshot) -> list[SnapshotRow]:
    query = (
        select(SnapshotRow).filter_by(snapshot_id=snapshot.id).options(joinedload(SnapshotRow.user))
    )
    return list(session.scalars(query.order_by(SnapshotRow.user_id)))


def _view(snapshot: Snapshot) -> SnapshotView:
    author = snapshot.author.username if snapshot.author else None
    return SnapshotView(
        id=snapshot.id, label=snapshot.label, author=author, created_at=snapshot.created_at
    )
