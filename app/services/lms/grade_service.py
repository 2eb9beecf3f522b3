"""The messages of LTI's Assignment and Grade Services (AGS)."""

from collections.abc import Collection, Iterator
from datetime import datetime
from typing import NamedTuple

from app.db.models.assignments import Assignment
from app.domain.text import printable
from app.services.grading import lms_grades
from app.services.lms.claims import value_of
from app.services.lms.service_calls import Service, unreadable
from app.services.lms.wanted_scores import Score

SCORE_SCOPE = "https://purl.imsglobal.org/spec/lti-ags/scope/score"
SCORE_TYPE = "application/vnd.ims.lis.v1.score+json"
COLUMN_TYPE = "application/vnd.ims.lis.v2.lineitem+json"
COLUMNS_TYPE = "application/vnd.ims.lis.v2.lineitemcontainer+json"
CANVAS_SUBMISSION = "https://canvas.instructure.com/lti/submission"


def score_message(
    subject: str, score: Score, timestamp: datetime, told_submitted_at: datetime | None
) -> dict[str, object]:
    """Without points, it clears the cell."""
    submitted_at = score.submitted_at
    message: dict[str, object] = {
        "userId": subject,
        "timestamp": timestamp.isoformat(timespec="milliseconds"),
        "activityProgress": "Completed" if submitted_at else "Initialized",
        # Moodle drops the points of any score that is not fully graded.
        "gradingProgress": "NotReady" if score.points is None else "FullyGraded",
        # Or Canvas would count each score as another attempt, made just now.
        CANVAS_SUBMISSION: {"new_submission": submitted_at not in (None, told_submitted_at)},
    }
    if score.points is not None:
        message |= {"scoreGiven": score.points, "scoreMaximum": score.maximum}
    if submitted_at:
        message["submission"] = {"submittedAt": submitted_at.isoformat(timespec="milliseconds")}
    return message


def post_score(service: Service, column_url: str, message: dict[str, object]) -> None:
    # Moodle's addresses have a query.
    path, mark, query = column_url.partition("#")[0].partition("?")
    service.post(f"{path.rstrip('/')}/scores{mark}{query}", SCORE_TYPE, message)


def column_message(assignment: Assignment) -> dict[str, object]:
    """It names no link, because Canvas refuses one that has no line item yet."""
    return {
        "label": assignment.title,
        "scoreMaximum": lms_grades.maximum_of(assignment) or 1,
        "resourceId": assignment.slug,
        "tag": "grade",
    }


class Column(NamedTuple):
    """A line item. An id that it lacks is empty."""

    url: str
    link_id: str
    resource_id: str


def listed_columns(service: Service, columns_url: str) -> Iterator[Column]:
    """A platform lists only those of this tool."""
    for page in service.pages(columns_url, COLUMNS_TYPE):
        if not isinstance(page, list):
            raise unreadable()
        for each in page:
            url = _url_of(each)
            yield Column(url, value_of(each, "resourceLinkId"), value_of(each, "resourceId"))


def find_or_add_column(
    service: Service,
    columns_url: str,
    assignment: Assignment,
    link_ids: Collection[str],
    taken_urls: Collection[str],
) -> str:
    """Returns its URL. It looks first, because an earlier request may have landed unanswered."""
    for column in listed_columns(service, columns_url):
        is_own = column.link_id in link_ids or column.resource_id == assignment.slug
        if is_own and column.url not in taken_urls:
            return column.url
    return _url_of(service.post(columns_url, COLUMN_TYPE, column_message(assignment)))


def _url_of(column: object) -> str:
    url = column.get("id") if isinstance(column, dict) else None
    if not isinstance(url, str) or not url.startswith(("https://", "http://")) or len(url) > 2000:
        raise unreadable()
    return printable(url)
