"""Turns a posted form into a submission."""

import hashlib
import json
from collections.abc import Sequence
from typing import Annotated

from fastapi import Query, Response

from app.db.base import MAX_ID
from app.domain.errors import InvalidInputError
from app.domain.limits import MIB
from app.domain.submissions import SubmissionKind
from app.domain.text import quoted
from app.domain.wording import say
from app.files.uploads import Upload
from app.http import arrival
from app.languages.catalog import language_of_file
from app.services.submissions import drafts, history, submitting
from app.services.submissions.drafts import Draft
from app.web.highlighting import readable, syntax_of
from app.web.parts import asks_for_part
from app.web.visit import Visit

# Far above what a submission may be, so that the wrong file gets its error beside the form.
MAX_FORM_BYTES = 8 * MIB
# The id of a submission that a form starts from.
Earlier = Annotated[int | None, Query(ge=0, le=MAX_ID)]


def program_draft(visit: Visit) -> Draft:
    """From the chosen files, or else from the editor's text."""
    language, files = visit.form.text("language") or None, visit.files("file")
    if not files:
        source = visit.form.text("source").encode(errors="replace")
        if (earlier := posted_companions(visit)) is not None:
            own = history.get_program(visit.context, visit.actor, earlier)
            main = next(iter(own))
            edited = list((own | {main: source}).items())
            return drafts.files_draft(visit.context, edited, language, main)
        return drafts.source_draft(visit.context, source, language)
    # The list says which C++ or which Python, but a file's ending knows better which language.
    named = {syntax_of(known.id) for file in files if (known := language_of_file(file.name))}
    if named and syntax_of(language) not in named:
        language = None
    sent = [(file.name, file.data) for file in files]
    main = visit.form.text("entry_point").strip()
    draft = drafts.files_draft(visit.context, sent, language, main, visit.decoding)
    check_text_is_spare(visit.form.text("source"), files)
    return draft


def check_text_is_spare(typed: str, files: Sequence[Upload]) -> None:
    """Refuses typed text that the files beside it would displace."""
    if not files or not typed.strip():
        return
    if all(typed.split() != text_of(file).split() for file in files):
        cause = say("There is typed text and also the file {name}. Send only one of them.")
        raise InvalidInputError("text-and-file", cause, name=quoted(files[0].name))


def text_of(file: Upload) -> str:
    return readable(file.decoding.decode(file.data).text)


def posted_companions(visit: Visit) -> int | None:
    """The submission whose main file the editor holds, and whose other files go along."""
    return visit.form.integer("companions")


def submit(visit: Visit, slug: str, draft: Draft) -> Response:
    """The same form with the same content is one submission, however often it is sent."""
    key = None
    if form_id := visit.form.text("form_id"):
        key = hashlib.sha256(repr((form_id, slug, draft)).encode()).hexdigest()
    received_at = arrival.received_at(visit.request)
    submission_id = submitting.submit(visit.context, visit.actor, slug, draft, key, received_at)
    address = f"/submissions/{submission_id}"
    if asks_for_part(visit.request):
        return Response(status_code=201, headers={"Location": address})
    return visit.redirect(address)


def sent_answers(visit: Visit, submission_id: int) -> dict[str, str]:
    """By case id. Empty if the submission is a program."""
    context, actor = visit.context, visit.actor
    if history.get_submission(context, actor, submission_id).kind is SubmissionKind.SOURCE:
        return {}
    return dict(json.loads(history.get_files(context, actor, submission_id)[drafts.ANSWERS_FILE]))
