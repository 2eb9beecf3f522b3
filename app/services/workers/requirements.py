"""What every worker of an installation must have: any of them may get any job."""

import json
from collections.abc import Collection, Iterable, Sequence
from dataclasses import asdict, dataclass, field

from sqlalchemy.orm import Session

from app.db.database import Database
from app.db.models import InstallationValue
from app.domain.errors import SetupError
from app.domain.text import quoted
from app.domain.wording import joined, say
from app.judge.machine import Machine, wanted_languages
from app.languages.catalog import all_languages, language_named
from app.services.core.context import Context
from app.services.workers import heartbeats

NAME = "requirements"


@dataclass
class Requirements:
    # The languages on offer, each with its version. That is empty until a worker has told it.
    languages: dict[str, str] = field(default_factory=dict)
    # True if an operator chose them. Otherwise they are what a machine was found to have.
    chosen: bool = False
    grid_problems: list[str] = field(default_factory=list)


def read(session: Session) -> Requirements:
    stored = session.get(InstallationValue, NAME)
    return Requirements(**json.loads(stored.value)) if stored else Requirements()


def settle_problems(database: Database, slugs: Collection[str]) -> None:
    """For a server, before it installs these problems. Call it in `Database.exclusively`."""
    with database.write() as session:
        required = read(session)
        if not _is_alone(database, session):
            _require_problems(required, slugs)
        for worker in heartbeats.alive(session):
            if lacking := _lacking(slugs, worker.grid_problems):
                cause = say(
                    "The worker {id} lacks the folder of the problem {names}. Restart the workers "
                    "with it first."
                )
                raise SetupError("worker-lacks", cause, id=worker.id, names=lacking)
        required.grid_problems = sorted(slugs)
        _store(session, required)


def settle(context: Context, *, serves: bool) -> bool:
    """Refuses a process that lacks something. Call it in `Database.exclusively`.

    True if the languages on offer are now those of this process.
    """
    settings = context.settings
    with context.database.write() as session:
        required = read(session)
        _require_problems(required, context.grid_problems)
        may_choose = serves and not required.chosen and _is_alone(context.database, session)
        is_first = not required.languages
        if settings.workers:
            if may_choose or is_first:
                required.languages = context.machine.versions
            _require_languages(required, context.machine)
            # Any other worker would fail its jobs once a language came.
            if not required.languages and not may_choose:
                why = context.machine.why_no_sandbox or say("`gridjudge doctor` says why.")
                raise SetupError("no-languages", "No language works on this worker. {why}", why=why)
            required.languages = {key: context.machine.versions[key] for key in required.languages}
        elif settings.languages and (may_choose or is_first):
            versions = required.languages | context.machine.versions
            required.languages = {
                each.id: versions.get(each.id, "") for each in wanted_languages(settings)
            }
        else:
            required.languages = required.languages or context.machine.versions
        _store(session, required)
    return may_choose or is_first


def offer_late(context: Context, language_id: str) -> bool:
    """Adds a language whose self-test passed after the start, unless somebody has decided since."""
    with context.database.exclusively(), context.database.write() as session:
        required = read(session)
        is_lacking = any(language_id not in each.languages for each in heartbeats.alive(session))
        if required.chosen or is_lacking:
            return False
        versions = required.languages | {language_id: context.machine.versions[language_id]}
        required.languages = {key: versions[key] for key in all_languages() if key in versions}
        _store(session, required)
    return True


def choose_languages(database: Database, names: Sequence[str]) -> None:
    wanted = set()
    for name in names:
        if (language := language_named(name)) is None:
            known = ", ".join(all_languages())
            cause = say("There is no language {name}. Choose from {known}.")
            raise SetupError("no-language", cause, name=quoted(name), known=known)
        wanted.add(language.id)
    with database.exclusively(), database.write() as session:
        required = read(session)
        versions = dict(required.languages)
        for worker in heartbeats.alive(session):
            if lacking := _lacking(wanted, worker.languages):
                cause = say("The worker {id} lacks {names}. Install that there and restart it.")
                raise SetupError("worker-lacks", cause, id=worker.id, names=lacking)
            versions |= worker.languages
        required.languages = {
            key: versions.get(key, "") for key in all_languages() if key in wanted
        }
        required.chosen = True
        _store(session, required)


def forget(database: Database) -> None:
    """The next process to start records its own."""
    with database.exclusively(), database.write() as session:
        if running := heartbeats.alive(session):
            cause = say("Stop every worker first: {id} is running.")
            raise SetupError("in-use", cause, id=running[0].id)
        _store(session, Requirements())


def _is_alone(database: Database, session: Session) -> bool:
    """A judge that is one process offers whatever it finds at each start."""
    return database.is_sqlite and not heartbeats.alive(session)


def _require_problems(required: Requirements, slugs: Iterable[str]) -> None:
    if lacking := _lacking(required.grid_problems, slugs):
        cause = say(
            "This machine lacks the folder of the problem {names}, which the installation has. Put "
            "it into GRIDJUDGE_PROBLEMS_DIR."
        )
        raise SetupError("worker-lacks", cause, names=lacking)


def _require_languages(required: Requirements, machine: Machine) -> None:
    if lacking := [key for key in required.languages if key not in machine.versions]:
        causes = joined(joined([key, machine.why_not(key) or ""], ": ") for key in lacking)
        cause = say(
            "This worker lacks {names}, which the installation offers. {causes} Install what "
            "`gridjudge doctor` names, or change the list with `gridjudge offer`."
        )
        raise SetupError("worker-lacks", cause, names=", ".join(lacking), causes=causes)


def _lacking(needed: Iterable[str], present: Iterable[str]) -> str:
    return ", ".join(sorted(set(needed) - set(present)))


def _store(session: Session, required: Requirements) -> None:
    session.merge(InstallationValue(name=NAME, value=json.dumps(asdict(required))))
