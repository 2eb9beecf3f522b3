"""Graders' comments on submissions and their lines. Students read them once they are released."""

from dataclasses import replace
from datetime import datetime

from pydantic import BaseModel, Field
from sqlalchemy import select
from sqlalchemy.orm import Session

from app.db.models import Submission
from app.db.models.marks import Comment
from app.domain.errors import InvalidInputError, NotFoundError
from app.domain.permissions import Actor, Permission
from app.domain.text import quoted
from app.domain.wording import say
from app.services.core.context import Context
from app.services.core.names import paragraphs
from app.services.core.paging import Page, PageRequest, page_of_list
from app.services.grading import assignments, marks
from app.services.submissions import history
from app.services.submissions.source_files import read_program


class NewComment(BaseModel, extra="forbid"):
    submission_id: int = Field(ge=1, le=2**63 - 1)
    text: str = Field(max_length=5_000, examples=["This loop can stop earlier."])
    line: int | None = Field(default=None, ge=1, description="Null for the whole submission.")
    file: str | None = Field(default=None, max_length=300, description="By default the main one.")


class CommentView(BaseModel):
    id: int
    course: str
    assignment: str
    author: str = Field(description="Their name, or else their user name.")
    file: str | None
    line: int | None
    text: str
    released: bool
    created_at: datetime


def list_comments(
    context: Context, actor: Actor, submission_id: int, page: PageRequest
) -> Page[CommentView]:
    """Oldest first: for its author the released ones, and for staff those of their own courses."""
    with context.database.read() as session:
        is_own = history.visible_submission(session, actor, submission_id).user_id == actor.id
        stored = session.scalars(
            select(Comment).filter_by(submission_id=submission_id).order_by(Comment.id)
        )
        views = [
            view
            for view in map(_view, stored)
            if (
                view.released
                if is_own
                else replace(actor, course=view.course).may(Permission.GRADE)
            )
        ]
        return page_of_list(views, page)


def add_comment(context: Context, actor: Actor, slug: str, new: NewComment) -> CommentView:
    actor.require(Permission.GRADE)
    if not (text := paragraphs(new.text)):
        raise InvalidInputError("field-missing", "The text is empty.")
    with context.database.write() as session:
        assignment = assignments.find_readable(session, actor, slug, to_change=True)
        submission = history.visible_submission(session, actor, new.submission_id)
        marks.member_named(session, actor, assignment, submission.user.username)
        marks.entry_named(assignment, submission.problem.slug)
        file = _file_of_line(session, submission, new) if new.line else None
        comment = Comment(
            assignment_id=assignment.id,
            submission_id=submission.id,
            author_id=actor.id,
            file=file,
            line=new.line,
            text=text,
        )
        session.add(comment)
        session.flush()
        return _view(comment)


def delete_comment(context: Context, actor: Actor, slug: str, comment_id: int) -> None:
    """An assistant deletes only their own."""
    actor.require(Permission.GRADE)
    with context.database.write() as session:
        assignment = assignments.find_readable(session, actor, slug, to_change=True)
        comment = session.get(Comment, comment_id)
        if comment is None or comment.assignment_id != assignment.id:
            raise NotFoundError("no-comment", "There is no comment {id}.", id=comment_id)
        if comment.author_id != actor.id:
            actor.require(Permission.MANAGE_ASSIGNMENTS)
        session.delete(comment)


def _file_of_line(session: Session, submission: Submission, new: NewComment) -> str:
    files = read_program(session, submission.files)
    name = new.file or next(iter(files))
    if name not in files:
        raise InvalidInputError(
            "no-file", "Submission {id} has no file {name}.", id=submission.id, name=quoted(name)
        )
    if (new.line or 0) > (count := len(files[name].splitlines())):
        cause = say("{name} has no line {line}: its last is {count}.")
        raise InvalidInputError("no-line", cause, name=quoted(name), line=new.line, count=count)
    return name


def _view(comment: Comment) -> CommentView:
    assignment, author = comment.assignment, comment.author
    return CommentView(
        id=comment.id,
        course=assignment.course.slug,
        assignment=assignment.slug,
        author=author.name or author.username,
        file=comment.file,
        line=comment.line,
        text=comment.text,
        released=assignment.feedback_released,
        created_at=comment.created_at,
    )
