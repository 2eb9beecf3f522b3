"""What a new version of a plain problem keeps of the one before."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from app.domain.cases import Visibility
from app.domain.wording import Wording, say
from app.files.names import listing
from app.packages import exercises, statements
from app.packages.cases import PackageCase
from app.packages.checkers import testlib_in
from app.packages.files import File, Spool
from app.packages.package import read_package
from app.packages.pairing import Pair
from app.packages.statements import Wordings
from app.packages.validator_roles import Validators, validators_of
from app.services.core.context import Context
from app.services.importing import attachments, package_export
from app.services.problems import comparison, revisions


@dataclass(frozen=True)
class Earlier:
    """Empty for a new problem."""

    wordings: Wordings = field(default_factory=lambda: Wordings({}, {}))
    # For the fields of a `NewProblem` that are left out.
    settings: Mapping[str, object] = field(default_factory=dict)
    # Each by its path in the new version.
    public_files: Mapping[str, File] = field(default_factory=dict)
    programs: Mapping[str, File] = field(default_factory=dict)
    languages: Mapping[str, str] = field(default_factory=dict)
    cases: Mapping[str, PackageCase] = field(default_factory=dict)
    validators: Validators = field(default_factory=dict)
    testlib: File | None = None
    exercise: Mapping[str, File] = field(default_factory=dict)
    # What submissions are built with, and the codes of the languages that they may be in.
    included: Mapping[str, File] = field(default_factory=dict)
    allowed_languages: Collection[str] = ()

    def visibility_of(self, pair: Pair) -> Visibility | None:
        """A test of a known name is never shown more, unless students have seen its input."""
        known = self.cases.get(pair.name)
        if known and (
            known.visibility is Visibility.HIDDEN or known.input.sha256 == pair.input.sha256
        ):
            return known.visibility
        return None

    def validator_files_besides(self, replaced: Validators) -> list[str]:
        kept = (own for role, own in self.validators.items() if role not in replaced)
        return sorted({name for own in kept for program in own for name in program.files})

    def files_besides(self, sent: Collection[str]) -> dict[str, File]:
        names = set(map(attachments.name_of, sent))
        return {
            path: file
            for path, file in self.public_files.items()
            if attachments.name_of(path) not in names
        }


def read_earlier(context: Context, slug: str, spool: Spool) -> Earlier:
    snapshot = package_export.take(context, slug, spool)
    with context.database.read() as session:
        revision = revisions.current_revision(session, revisions.find_problem(session, slug).id)
        flags = comparison.flags_of(revision)
    files, wordings = snapshot.files, snapshot.wordings
    public = {
        path if path.startswith("attachments/") else f"statement/{name}": files[path]
        for path, name in statements.public_names(files, wordings.statements).items()
    }
    if flags is None:
        # A package's limits and programs belong to rules that a plain problem does not have.
        return Earlier(
            wordings,
            public_files=public,
            testlib=testlib_in(files),
            exercise=exercises.own_files(files),
        )
    settings = {
        "time_limit_ms": snapshot.limits.time_ms,
        "memory_limit_mb": snapshot.limits.memory_mb,
        "output_limit_kb": snapshot.limits.output_kb,
        "comparison": flags,
        "statement_language": statements.main_language(wordings.statements),
    }
    programs = {path: file for path, file in files.items() if path.startswith("submissions/")}
    cases = {case.name: case for case in snapshot.cases}
    package = read_package(files, [])
    validators = {role: own for role, own in validators_of(package).items() if own}
    languages = package.supplement.languages
    return Earlier(
        wordings,
        settings,
        public,
        programs,
        languages,
        cases,
        validators,
        testlib_in(files),
        exercises.own_files(files),
        {path: file for path, file in files.items() if path.startswith("include/")},
        [code for code in package.metadata.languages if code != "all"],
    )


def kept_notes(languages: Collection[str], paths: Collection[str]) -> list[Wording]:
    notes = []
    if languages:
        note = say("Kept from the earlier version: the statement in {names}. Is it still right?")
        notes.append(note.format(names=listing(sorted(languages))))
    if paths:
        names = listing([path.rpartition("/")[2] for path in paths], 20)
        notes.append(say("Kept from the earlier version: {names}.", names=names))
    return notes
