"""A case's files as downloads, which may be too large to hold in memory."""

from app.domain.people import Actor
from app.services.core.context import Context
from app.services.core.stored_bytes import Download, download
from app.services.problems.cases import visible_answer_hash, visible_case


def download_input(context: Context, actor: Actor, case_id: int) -> Download:
    with context.database.read() as session:
        case, _ = visible_case(session, actor, case_id)
    return download(context.database, case.input_sha256)


def download_expected(context: Context, actor: Actor, case_id: int) -> Download:
    with context.database.read() as session:
        sha256 = visible_answer_hash(session, actor, case_id)
    return download(context.database, sha256)
