"""A case's files as downloads, which may be too large to hold in memory."""

from app.domain.errors import NotFoundError
from app.domain.people import Actor
from app.services.cases import visible_case
from app.services.context import Context
from app.services.stored_data import Download, download


def download_input(context: Context, actor: Actor, case_id: int) -> Download:
    with context.database.read() as session:
        case, _ = visible_case(session, actor, case_id)
    return download(context.database, case.input_sha256)


def download_expected(context: Context, actor: Actor, case_id: int) -> Download:
    with context.database.read() as session:
        case, may_see_answer = visible_case(session, actor, case_id)
    if not may_see_answer:
        raise NotFoundError(f"The expected output of case {case_id} is not public.")
    return download(context.database, case.expected_sha256)
