"""Turns what a package says about judging into the judge's rules."""

from collections import defaultdict
from collections.abc import Mapping

from app.domain.wording import Wording, say
from app.files.names import listing
from app.judge.rules import (
    SECRET,
    CaseRules,
    Convention,
    LegacyScoring,
    PassFail,
    ProgramLimits,
    Rules,
    Scoring,
    ShareOfCases,
)
from app.packages.cases import PackageCase
from app.packages.checkers import check_needs_no_source
from app.packages.exercises import allowed_languages, read_drivers
from app.packages.files import Files, PackageFileError, under
from app.packages.groups import Groups
from app.packages.metadata import LEGACY, PROBLEM_FILE, Metadata
from app.packages.programs import (
    Program,
    included_files,
    input_validators,
    our_ids,
    program_of,
    programs_in,
    with_conventions,
)
from app.packages.supplement import Supplement

VALIDATOR_FOLDER, LEGACY_VALIDATORS_FOLDER = "output_validator", "output_validators"
# Stands in until the accepted examples have been run; their points do not depend on it.
PROVISIONAL_FULL_SCORE = 1.0


def read_rules(
    files: Files,
    metadata: Metadata,
    supplement: Supplement,
    groups: Groups,
    cases: Mapping[str, PackageCase],
    notes: list[Wording],
) -> tuple[Rules, list[Program]]:
    """Also the programs that the rules name."""
    validators = with_conventions(_validators(files, metadata, supplement, notes), supplement)
    validators.sort(key=lambda each: not _is_interactor(each))
    for validator in validators:
        check_needs_no_source(validator)
    if supplement.conventions:
        # Nothing needs them yet, but a wrong convention is to be refused now.
        input_validators(files, supplement)
    scoring: Scoring
    graders: list[Program] = []
    if supplement.equal_shares:
        scoring = ShareOfCases()
    elif groups.has_graders:
        scoring, graders = _legacy_scoring(files, metadata, supplement, groups, cases, validators)
    elif metadata.scored:
        scoring = groups.score_groups(cases, supplement.full_score)
    else:
        scoring = PassFail()
    usual = metadata.validator_flags + groups.of_group(SECRET).output_validator_args
    limits = metadata.limits
    drivers = read_drivers(files, notes)
    rules = Rules(
        validator_args=usual,
        validators=tuple(validator.for_judging() for validator in validators),
        interactive=metadata.interactive or any(map(_is_interactor, validators)),
        scoring=scoring,
        cases=_case_rules(files, metadata, groups, cases, usual, notes),
        included=included_files(files, notes),
        drivers=drivers,
        languages=allowed_languages(files, drivers, _languages(metadata)),
        needs_pypy=supplement.needs_pypy,
        limits=ProgramLimits(
            code_kb=limits.code,
            compilation_seconds=limits.compilation_time,
            compilation_memory_mb=limits.compilation_memory,
            validation_seconds=limits.validation_time,
            validation_memory_mb=limits.validation_memory,
            validation_output_mb=limits.validation_output,
        ),
    )
    return rules, validators + graders


def is_unbounded(scoring: LegacyScoring) -> bool:
    """Whether the groups leave open which points are the best."""
    root = scoring.groups[""]
    if scoring.objective == "min":
        return scoring.scored and None in (root.lowest, root.highest)
    has_own_points = scoring.validator_scores or scoring.grader is not None
    return scoring.scored and has_own_points and root.highest is None


def _is_interactor(validator: Program) -> bool:
    return validator.convention is Convention.TESTLIB_INTERACTOR


def _validators(
    files: Files, metadata: Metadata, supplement: Supplement, notes: list[Wording]
) -> list[Program]:
    found = programs_in(files, LEGACY_VALIDATORS_FOLDER, supplement.languages)
    if own := under(files, VALIDATOR_FOLDER):
        inner = programs_in(files, VALIDATOR_FOLDER, supplement.languages)
        # Some tools want the program one folder further down.
        is_wrapped = len(inner) == 1 and len(inner[0].files) == len(own)
        found = inner if is_wrapped else [program_of(VALIDATOR_FOLDER, own, supplement.languages)]
    if metadata.version != LEGACY:
        return found
    if "custom" not in metadata.validation:
        if found:
            notes.append(
                say("The output validator is not used: problem.yaml lacks `validation: custom`.")
            )
        return []
    if not found:
        cause = say("`validation: custom` needs a program in output_validators/.")
        raise PackageFileError("validator-missing", cause, PROBLEM_FILE)
    return found


def _legacy_scoring(
    files: Files,
    metadata: Metadata,
    supplement: Supplement,
    groups: Groups,
    cases: Mapping[str, PackageCase],
    validators: list[Program],
) -> tuple[LegacyScoring, list[Program]]:
    is_domjudge = supplement.domjudge_scoring
    tree = groups.domjudge_groups(cases) if is_domjudge else groups.legacy_groups(cases)
    graders = []
    if any(group.custom_grader for group in tree.values()):
        graders = programs_in(files, "graders", supplement.languages)
    if len(graders) > 1:
        raise PackageFileError("grader-count", "there can be only one grader.", "graders")
    if metadata.version == LEGACY and not is_domjudge:
        validator_scores = "score" in metadata.validation
    else:
        # DOMjudge's packages, and drafts with legacy groups, have no key that would say so.
        sources = (source for each in validators for source in each.sources().values())
        validator_scores = metadata.scored and any(b"score.txt" in source for source in sources)
    scoring = LegacyScoring(
        groups=tree,
        scored=metadata.scored,
        validator_scores=validator_scores,
        keeps_points=is_domjudge,
        objective=metadata.grading.objective,
        grader=graders[0].for_judging() if graders else None,
        full_score=PROVISIONAL_FULL_SCORE,
    )
    if supplement.full_score is not None or not is_unbounded(scoring) or scoring.objective == "max":
        scoring = scoring.model_copy(update={"full_score": supplement.full_score})
    return scoring, graders


def _case_rules(
    files: Files,
    metadata: Metadata,
    groups: Groups,
    cases: Mapping[str, PackageCase],
    usual: tuple[str, ...],
    notes: list[Wording],
) -> dict[str, CaseRules]:
    own_files: defaultdict[str, dict[str, str]] = defaultdict(dict)
    for path, file in under(files, "data").items():
        case_path, _, name = path.partition(".files/")
        if name:
            own_files[case_path][name] = file.sha256
    rules, revealing = {}, []
    for path, case in cases.items():
        settings = groups.of_case(path)
        arguments = metadata.validator_flags + settings.output_validator_args
        own = CaseRules(
            validator_args=None if arguments == usual else arguments,
            args=settings.args,
            files=own_files[path],
        )
        if own != CaseRules():
            rules[case.place] = own
        if settings.full_feedback and path.startswith(f"{SECRET}/"):
            revealing.append(path)
    if revealing:
        note = say("These stay hidden in spite of `full_feedback`: {names}.")
        notes.append(note.format(names=listing(revealing)))
    return rules


def _languages(metadata: Metadata) -> tuple[str, ...] | None:
    if "all" in metadata.languages:
        return None
    ids = tuple(dict.fromkeys(each for code in metadata.languages for each in our_ids(code)))
    if not ids:
        cause = say("none of its languages is supported: {names}.")
        raise PackageFileError("languages", cause, PROBLEM_FILE, names=listing(metadata.languages))
    return ids
