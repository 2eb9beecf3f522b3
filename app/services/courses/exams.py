"""Works out what a student's exams keep from them, and records where their requests come from.

| Setting | From | Until | The student |
|---|---|---|---|
| `lock_down` | Their start | Their end | Reaches only running exams, and their work in those |
| `allowed_networks`, `one_session` | A minute before it opens | Their end | Is refused elsewhere |
| `hide_until_release` | Their end | The release | Cannot read their work, nor the problems |
| `withhold_results` | Its opening | The release | Sees only the samples' results |
"""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from datetime import datetime, timedelta
from ipaddress import ip_address, ip_network

from sqlalchemy import bindparam, exists, select
from sqlalchemy.orm import Session

from app.db.base import UtcDateTime, now
from app.db.database import Database
from app.db.models.accounts import BrowserSession, Token
from app.db.models.assignments import Assignment, ExamVisit, Sitting
from app.domain.deadlines import LAST_MOMENT
from app.domain.errors import ForbiddenError
from app.domain.permissions import Actor, CourseRole
from app.domain.restrictions import UNRESTRICTED, Origin, Restrictions, RunningExam, Span
from app.domain.wording import Wording, say
from app.services.accounts import users
from app.services.courses import enrolment
from app.services.courses.enrolment import Member

# For one student and exam, so that two machines that take turns cannot fill the disk.
MOST_VISITS = 500
# A request that arrives just before the opening is answered after it, when the paper is out.
LEAD = timedelta(minutes=1)

Held = Mapping[Assignment, Member]

_MOMENT = bindparam("moment", type_=UtcDateTime)
_KEEPS_BACK = (
    Assignment.hide_until_release | Assignment.withhold_results
) & Assignment.awaits_release
_IS_RESTRICTING = (Assignment.opens_at <= bindparam("soon", type_=UtcDateTime)) & (
    (Assignment.is_exam & enrolment.has_yet_to_close(_MOMENT)) | _KEEPS_BACK
)
_RESTRICTING = enrolment.candidates(_IS_RESTRICTING)
# Every request of a student runs this, and mostly nothing else here.
_ANY = (
    select(Assignment.id)
    .where(Assignment.course_id.in_(bindparam("course_ids")), _IS_RESTRICTING)
    .limit(1)
)
_VISITS = select(ExamVisit).filter_by(assignment_id=bindparam("exam"), user_id=bindparam("user"))
_LAST_VISIT = _VISITS.order_by(ExamVisit.id.desc()).limit(1)


def admit(database: Database, actor: Actor, moment: datetime, *, is_recorded: bool = True) -> Actor:
    """The actor as their exams restrict a request that arrived then, however long it has waited.

    A new address or login is recorded, and takes a free session.
    """
    if not actor.is_a_student:
        return actor
    with database.read() as session:
        held = _restricting(session, actor, moment)
        found = _restrictions(session, actor, held, moment)
        is_news = is_recorded and any(
            _is_news(session, actor, found, *each) for each in _open(held, moment)
        )
    if is_news:
        with database.write() as session:
            found = record_visit(session, actor, moment)
    return restricted(actor, found)


def at_moment(session: Session, actor: Actor, moment: datetime) -> Actor:
    """For a request whose body arrived later than it began."""
    return restricted(
        actor, _restrictions(session, actor, _restricting(session, actor, moment), moment)
    )


def restricted(actor: Actor, found: Restrictions) -> Actor:
    """Under a lock-down, an assistant of another course has no rights there."""
    if found.is_locked_down:
        actor = replace(
            actor, posts={slug: actor.posts[slug] for slug in _studied(actor)}, on_problems={}
        )
    return replace(actor, restrictions=found)


def record_visit(session: Session, actor: Actor, moment: datetime) -> Restrictions:
    """Notes the request in each of the student's open exams, and gives it those that are free."""
    users.lock_user(session, actor.id)
    held = _restricting(session, actor, moment)
    found = _restrictions(session, actor, held, moment)
    for exam, member in _open(held, moment):
        own = {"assignment_id": exam.id, "user_id": actor.id}
        is_refused = exam.id in found.barred
        if _has_moved(session, actor, exam, is_refused):
            session.add(ExamVisit(**own, **actor.origin._asdict(), was_refused=is_refused))
        if not is_refused and not member.has_yet_to_start:
            # Without a personal clock, the first request is the start.
            sitting = member.sitting or Sitting(**own, started_at=moment)
            sitting.login = actor.origin.login if exam.one_session else None
            session.add(sitting)
    return found


def _studied(actor: Actor) -> list[str]:
    return [slug for slug, post in actor.posts.items() if post.role is CourseRole.STUDENT]


def _restricting(session: Session, actor: Actor, moment: datetime) -> Held:
    given = {
        "course_ids": [actor.posts[slug].course_id for slug in _studied(actor)],
        "moment": moment,
        "soon": moment + LEAD,
    }
    if not given["course_ids"] or session.connection().scalar(_ANY, given) is None:
        return {}
    return enrolment.own_assignments(session, actor.id, _RESTRICTING, **given)


def _open(held: Held, moment: datetime) -> Iterable[tuple[Assignment, Member]]:
    return [
        (exam, member)
        for exam, member in held.items()
        if exam.is_exam and member.window.holds(moment)
    ]


def _is_news(
    session: Session, actor: Actor, found: Restrictions, exam: Assignment, member: Member
) -> bool:
    is_refused, sitting = exam.id in found.barred, member.sitting
    lacks_seat = sitting is None or (exam.one_session and sitting.login != actor.origin.login)
    takes_seat = lacks_seat and not is_refused and not member.has_yet_to_start
    return takes_seat or _has_moved(session, actor, exam, is_refused)


def _has_moved(session: Session, actor: Actor, exam: Assignment, is_refused: bool) -> bool:
    given = {"exam": exam.id, "user": actor.id}
    last = session.scalar(_LAST_VISIT, given)
    if last and (last.address, last.login, last.was_refused) == (*actor.origin, is_refused):
        return False
    # Past the bound, an address that is new is still recorded once.
    earlier = _VISITS.with_only_columns(ExamVisit.address)
    addresses = session.scalars(earlier, given).all()
    is_known = actor.origin.address in addresses
    return len(addresses) < (MOST_VISITS if is_known else 2 * MOST_VISITS)


def _restrictions(session: Session, actor: Actor, held: Held, moment: datetime) -> Restrictions:
    if not held:
        return UNRESTRICTED
    running, barred = [], {}
    barred_problems: dict[int, ForbiddenError] = {}
    sealed: list[tuple[Span, Wording]] = []
    withheld: list[Span] = []
    for exam, member in held.items():
        problem_ids = frozenset(entry.problem_id for entry in exam.problems)
        work = Span(problem_ids, member.window.opens_at, member.window.closes_at)
        is_open = member.window.holds(moment)
        if member.counted.holds(moment) and (exam.is_exam or exam.hide_until_release):
            running.append(
                RunningExam(
                    exam.id,
                    exam.course.slug,
                    exam.slug,
                    exam.title,
                    work,
                    exam.lock_down,
                    _sitting_name(exam, member),
                )
            )
        is_near = member.window.opens_at <= moment + LEAD and moment <= member.window.closes_at
        if is_near and (refusal := _refusal(session, actor.origin, exam, member)):
            barred[exam.id] = refusal
            barred_problems |= dict.fromkeys(problem_ids, refusal)
            sealed.append((work, refusal.message))
        if exam.hide_until_release and exam.awaits_release:
            why = say(
                "It is stored, and hidden until the results of {title} are released.",
                title=exam.title,
            )
            # During a second sitting, the first one's answers stay hidden.
            until = work.since - timedelta.resolution if is_open else work.until
            sealed.append((Span(problem_ids, exam.opens_at, until), why))
        if exam.withhold_results and exam.awaits_release:
            # Later ones too, or sending the same program again would tell.
            withheld.append(Span(problem_ids, exam.opens_at, LAST_MOMENT))
    return Restrictions(tuple(running), barred, barred_problems, tuple(sealed), tuple(withheld))


def _sitting_name(exam: Assignment, member: Member) -> str:
    """It outlasts an edit of the exam's times, or the drafts that carry it would vanish."""
    extension = member.user.extensions.get(exam.id)
    second = extension.opens_at if extension else None
    return f"{exam.id}-{second.timestamp():.0f}" if second else str(exam.id)


def _refusal(
    session: Session, origin: Origin, exam: Assignment, member: Member
) -> ForbiddenError | None:
    if exam.allowed_networks and not is_within(origin.address, exam.allowed_networks):
        cause = say("{title} cannot be taken from your address, {address}.")
        return ForbiddenError(
            "network-not-allowed", cause, title=exam.title, address=origin.address
        )
    holder = member.sitting.login if member.sitting and exam.one_session else None
    if holder and holder != origin.login and _is_logged_in(session, holder):
        cause = say(
            "{title} is open in another browser or token. Log out there, or ask the invigilator "
            "to free it."
        )
        return ForbiddenError("other-session", cause, title=exam.title)
    return None


def is_within(address: str, networks: Iterable[str]) -> bool:
    try:
        parsed = ip_address(address)
    except ValueError:
        return False
    # A server that listens on IPv6 sees an IPv4 client as ::ffff:10.0.0.7.
    parsed = getattr(parsed, "ipv4_mapped", None) or parsed
    return any(parsed in ip_network(network) for network in networks)


def _is_logged_in(session: Session, login: str) -> bool:
    in_browser = exists().where(BrowserSession.sha256 == login, BrowserSession.expires_at > now())
    by_token = exists().where(Token.sha256 == login, Token.revoked_at.is_(None))
    return bool(session.scalar(select(in_browser | by_token)))
