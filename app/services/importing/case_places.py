"""Names a package's new tests. A name is a path below data/, which places the test in its group."""

from collections.abc import Sequence
from itertools import count

from app.domain.cases import Visibility
from app.domain.errors import InvalidInputError
from app.domain.text import quoted
from app.domain.wording import say
from app.files.names import listing
from app.judge.rules import SAMPLE, SECRET, ShareOfCases
from app.packages import composing
from app.packages.cases import PackageCase
from app.packages.groups import Settings, folders_of
from app.packages.package import Package

# The folder of every test where all are worth the same.
FLAT = ""


def taken_by(cases: Sequence[PackageCase]) -> set[str]:
    return {each for case in cases for each in (case.name, case.place)}


def take_name(folder: str, wanted: str, taken: set[str]) -> str:
    """One that is not yet in `taken`, and adds it there."""
    if folder != FLAT:
        wanted = f"{folder}/{composing.portable(wanted) or 'test'}"
    choices = (f"{wanted}-{number}" if number > 1 else wanted for number in count(1))
    taken.add(name := next(each for each in choices if each not in taken))
    return name


def groups_of(package: Package) -> set[str]:
    """The secret folders that can take a test, also those whose tests were all retired."""
    configured = {each for each in package.groups.configured if each.startswith(f"{SECRET}/")}
    parents = set(folders_of([*configured, *package.cases]))
    with_tests = {_folder_of(path) for path in package.cases if path.startswith(SECRET)}
    return with_tests | (configured - parents)


def chosen_folder(package: Package, visibility: Visibility, group: str | None) -> str:
    """Refuses to guess the group of a scored problem's test."""
    if isinstance(package.rules.scoring, ShareOfCases):
        return FLAT
    if visibility is Visibility.SAMPLE:
        return SAMPLE
    folders = groups_of(package)
    needs_choice = package.metadata.scored and SECRET not in folders
    if not group and not needs_choice:
        return SECRET
    if chosen := folders & {group, f"{SECRET}/{group}"}:
        return min(chosen)
    cause = say("This problem's tests are in groups.")
    if group:
        cause = say("There is no group {name}.", name=quoted(group))
    message = say("{cause} Choose a `group`, one of: {names}.")
    raise InvalidInputError("no-group", message, cause=cause, names=listing(sorted(folders)))


def folder_like(package: Package, cases: Sequence[PackageCase], like_case: str) -> str | None:
    """A secret group whose tests are validated, run and checked as `like_case` is, if any.

    Of several, the one with the largest input: the others may have limits that no flag states.
    """
    if isinstance(package.rules.scoring, ShareOfCases):
        return FLAT
    wanted = _arguments(package.groups.of_case(like_case))
    secret = [case for case in cases if case.place.startswith(f"{SECRET}/")]
    by_size = sorted(secret, key=lambda case: (case.input.size, case.place), reverse=True)
    folders = dict.fromkeys(_folder_of(case.place) for case in by_size) or [SECRET]
    return next(
        (each for each in folders if _arguments(package.groups.of_group(each)) == wanted), None
    )


def _arguments(settings: Settings) -> tuple[object, ...]:
    return settings.input_validator_args, settings.args, settings.output_validator_args


def _folder_of(path: str) -> str:
    return path.rpartition("/")[0]
