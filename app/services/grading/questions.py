"""A student's question about an assignment, and the staff's answer to them or to everybody."""

from datetime import datetime

from pydantic import BaseModel, Field

from app.db.base import now
from app.db.models.announcements import Question
from app.domain.errors import ConflictError, ForbiddenError, InvalidInputError, NotFoundError
from app.domain.permissions import Actor, Permission
from app.domain.wording import say
from app.services.core import news_marks
from app.services.core.context import Context
from app.services.core.names import checked_text, paragraphs
from app.services.core.paging import Page, PageRequest, page_of_query
from app.services.core.versions import VERSION_HELP, require_unchanged, version_of
from app.services.grading import announcements, notice_boards
from app.services.grading.announcements import About, Text
from app.services.problems import catalog

# For one student and assignment.
MOST_WAITING, MOST_IN_ALL = 5, 50


class NewQuestion(BaseModel, extra="forbid"):
    text: Text = Field(examples=["Can the graph have loops?"])
    problem: About = None


class QuestionAnswer(BaseModel, extra="forbid"):
    text: Text
    public: bool = Field(default=False, description="Announces it, without the asker's name.")
    question: Text | None = Field(
        default=None, description="With `public`: the question as all read it. By default as asked."
    )
    version: str | None = Field(default=None, description=VERSION_HELP)


class QuestionView(BaseModel):
    id: int
    problem: str | None
    problem_title: str | None
    user: str
    name: str
    text: str
    created_at: datetime
    answer: str | None
    answered_by: str | None = Field(description="Their name, or else their user name.")
    answered_at: datetime | None
    announcement_id: int | None = Field(description="If the answer went to everybody.")
    version: str = Field(description="Changes with the answer.")


def list_questions(
    context: Context, actor: Actor, slug: str, page: PageRequest, answered: bool | None = None
) -> Page[QuestionView]:
    """Newest first: a student's own, or those of the staff's students."""
    with context.database.read() as session:
        query = notice_boards.find(session, actor, slug).questions
        if answered is not None:
            query = query.where(Question.answered_at.is_not(None) == answered)
        return page_of_query(
            session, query, Question.id, page, lambda each: view(actor, each), newest_first=True
        )


def ask(context: Context, actor: Actor, slug: str, new: NewQuestion) -> QuestionView:
    """Repeating a question that still waits gives that one."""
    with context.database.write() as session:
        board = notice_boards.find(session, actor, slug, to_change=True)
        assignment = board.assignment
        if actor.may(Permission.ANNOUNCE):
            raise ForbiddenError("not-a-student", "Only a student can ask a question.")
        # Before the problem is looked up, which would tell whether the paper has it.
        if not board.is_shown:
            raise actor.restrictions.barred.get(assignment.id) or ConflictError(
                "paper-unseen", "You can ask only while you can read the assignment's problems."
            )
        problem_id = notice_boards.problem_id_of(assignment, new.problem)
        text = checked_text(new.text)
        earlier = session.scalars(board.questions).all()
        waiting = [each for each in earlier if each.answered_at is None]
        for each in waiting:
            if (each.problem_id, each.text) == (problem_id, text):
                return view(actor, each)
        if len(waiting) >= MOST_WAITING:
            cause = say("{count} of your questions have no answer yet. Wait for one.")
            raise ConflictError("too-many-questions", cause, count=len(waiting))
        if len(earlier) >= MOST_IN_ALL:
            cause = say("You have asked {count} questions here. Talk to your instructor.")
            raise ConflictError("too-many-questions", cause, count=len(earlier))
        question = Question(
            assignment_id=assignment.id, user_id=actor.id, problem_id=problem_id, text=text
        )
        session.add(question)
        session.flush()
        news_marks.renew(session, news_marks.of_staff(assignment.course_id))
        return view(actor, question)


def answer(
    context: Context, actor: Actor, slug: str, question_id: int, given: QuestionAnswer
) -> QuestionView:
    """Replaces an earlier answer to the student alone."""
    actor.require(Permission.ANNOUNCE)
    if given.question is not None and not given.public:
        raise InvalidInputError("field-invalid", "Only a public answer rewords the question.")
    with context.database.write() as session:
        board = notice_boards.find(session, actor, slug, to_change=True)
        assignment = board.assignment
        question = session.scalar(board.questions.where(Question.id == question_id))
        if question is None:
            raise NotFoundError("no-question", "There is no question {id}.", id=question_id)
        if question.announcement_id:
            cause = say("This question has been answered to everybody. Correct that announcement.")
            raise ConflictError("already-answered", cause)
        require_unchanged(given.version, _version(question))
        text = checked_text(given.text)
        if given.public:
            asked = question.text if given.question is None else paragraphs(given.question)
            made = announcements.add(session, actor, assignment, question.problem_id, text, asked)
            question.announcement_id = made.id
        question.answer, question.answered_by_id, question.answered_at = text, actor.id, now()
        news_marks.renew(
            session,
            news_marks.of_staff(assignment.course_id),
            news_marks.of_student(question.user_id),
        )
        session.flush()
        session.refresh(question)
        return view(actor, question)


def view(actor: Actor, question: Question) -> QuestionView:
    problem, staff = question.problem, question.answered_by
    return QuestionView(
        id=question.id,
        problem=problem.slug if problem else None,
        problem_title=catalog.title_of(problem, actor.language) if problem else None,
        user=question.user.username,
        name=question.user.name,
        text=question.text,
        created_at=question.created_at,
        answer=question.answer,
        answered_by=staff.name or staff.username if staff else None,
        answered_at=question.answered_at,
        announcement_id=question.announcement_id,
        version=_version(question),
    )


def _version(question: Question) -> str:
    return version_of(question.answer, question.announcement_id)
