"""The settings of test groups and cases, and the scoring that they add up to."""

import math
from collections.abc import Iterable
from typing import Any, Literal

from app.domain.wording import say
from app.files.names import shown_name
from app.judge.rules import SAMPLE, SECRET, GroupScoring, LegacyGroup, ScoreGroup
from app.packages import draft_scoring, yaml_files
from app.packages.files import Files, PackageFileError
from app.packages.metadata import DRAFT, LEGACY, PROBLEM_FILE, Metadata, Words
from app.packages.yaml_files import Keys

LEGACY_FILE, NEW_FILE = "testdata.yaml", "test_group.yaml"
GRADER_KEYS = {"on_reject", "grading", "grader_flags", "accept_score", "reject_score", "range"}
SCORE_KEYS = {"max_score", "score_aggregation", "require_pass"}
NEW_NAMES = {
    "input_validator_flags": "input_validator_args",
    "output_validator_flags": "output_validator_args",
}
LEGACY_KEYS = GRADER_KEYS | NEW_NAMES.keys()


class Settings(Keys):
    """The keys of every version, for a group or for one case."""

    on_reject: Literal["break", "continue"] = "break"
    grading: Literal["default", "custom"] = "default"
    grader_flags: Words = ()
    accept_score: float = 1
    reject_score: float = 0
    range: Words = ("-inf", "inf")
    max_score: float | Literal["unbounded"] | None = None
    score_aggregation: Literal["pass-fail", "sum", "min"] | None = None
    require_pass: Words = ()
    args: Words = ()
    input_validator_args: Words | dict[str, Words] = ()
    output_validator_args: Words = ()
    input_visualizer_args: Any = None
    output_visualizer_args: Any = None
    full_feedback: bool = False
    hint: Any = None
    description: Any = None

    def arguments_for(self, input_validator: str) -> tuple[str, ...]:
        given = self.input_validator_args
        if not isinstance(given, dict):
            return given
        names = (input_validator, input_validator.rpartition(".")[0])
        if given.keys() == {"name", "flags"}:
            return given["flags"] if " ".join(given["name"]) in names else ()
        return next((given[name] for name in names if name in given), ())


class Groups:
    """Groups and cases go by their path below data/; the root is ""."""

    def __init__(self, files: Files, metadata: Metadata) -> None:
        self._files, self._metadata = files, metadata
        in_data = [path for path in files if path.startswith("data/")]
        new_files = [path for path in in_data if path.endswith(f"/{NEW_FILE}")]
        if new_files and metadata.version == LEGACY:
            cause = say("this file needs `problem_format_version: 2025-09` in problem.yaml.")
            raise PackageFileError("format-version", cause, new_files[0])
        self._paths: dict[str, str] = {}
        # A folder that has both files has the old one only for older tools.
        for path in [*(path for path in in_data if path.endswith(f"/{LEGACY_FILE}")), *new_files]:
            self._paths[path.rpartition("/")[0][len("data/") :]] = path
        # By file: they mean nothing in this version, and cannot affect judging.
        self.unused_keys: dict[str, list[str]] = {}
        self._has_draft_scoring = False
        self._own = {group: self._read(path) for group, path in self._paths.items()}
        self.has_graders = metadata.version == LEGACY or self._any_has(GRADER_KEYS) is not None
        if (self.has_graders or not metadata.scored) and (found := self._any_has(SCORE_KEYS)):
            why = say("legacy grading keys") if metadata.scored else say("a pass-fail problem")
            cause = say("max_score, score_aggregation and require_pass do not go with {why}.")
            raise PackageFileError("keys-conflict", cause, found, why=why)
        if metadata.scored and metadata.grading.objective == "min" and not self.has_graders:
            cause = say("`objective: min` needs a finite `range` in data/testdata.yaml.")
            raise PackageFileError("score-range", cause, PROBLEM_FILE)

    @property
    def configured(self) -> set[str]:
        """The folders that have settings of their own, even if no case is left in them."""
        return set(self._own)

    def of_group(self, group: str) -> Settings:
        return Settings.model_validate(self._inherited(group))

    def of_case(self, path: str) -> Settings:
        own_file = f"data/{path}.yaml"
        has_own = own_file in self._files and own_file not in self._paths.values()
        own = self._read(own_file) if has_own and self._metadata.version != LEGACY else {}
        return Settings.model_validate(self._inherited(path.rpartition("/")[0]) | own)

    def legacy_groups(self, cases: Iterable[str]) -> dict[str, LegacyGroup]:
        return {group: self._legacy_group(group) for group in folders_of(cases)}

    def domjudge_groups(self, cases: Iterable[str]) -> dict[str, LegacyGroup]:
        """Nothing is inherited, and a group of cases earns its `accept_score` only once."""
        folders = folders_of(cases)
        parents = {folder.rpartition("/")[0] for folder in folders if folder}
        groups = {}
        for name in folders:
            own = Settings.model_validate({"accept_score": 0, **self._own.get(name, {})})
            points = 0 if name in parents else own.accept_score
            flags = ("min",) if points else own.grader_flags
            if not name and SAMPLE not in self._own:
                flags += ("ignore_sample",)
            groups[name] = LegacyGroup(
                on_reject=own.on_reject if name in self._own else "continue",
                grader_flags=flags,
                accept_score=points,
            )
        return groups

    def score_groups(self, cases: Iterable[str], full_score: float | None) -> GroupScoring:
        cases = list(cases)
        names = [each for each in folders_of(cases) if each.startswith(f"{SECRET}/")]
        # In the drafts, a folder is a group even without settings.
        is_draft = self._has_draft_scoring and not self._own.keys().isdisjoint(names)
        names = [n for n in names if n in self._own or (is_draft and n.count("/") == 1)]
        inside = tuple(f"{name}/" for name in names)
        if names and (loose := [c for c in cases if not c.startswith((f"{SAMPLE}/", *inside))]):
            cause = say(
                "data/secret may hold either tests or groups, and this test is in no group."
            )
            raise PackageFileError("test-ungrouped", cause, f"data/{loose[0]}.in")
        # A group whose cases were all deleted is passed.
        emptied = self._own.keys() - folders_of(cases)
        groups = {name: self._score_group(name, emptied) for name in (SECRET, *names)}
        if is_draft:
            groups = draft_scoring.with_inferred_scores(groups)
        return GroupScoring(groups=groups, full_score=full_score)

    def _score_group(self, name: str, emptied: set[str]) -> ScoreGroup:
        own = Settings.model_validate(self._own.get(name, {}))
        most = 100 if own.max_score is None and name == SECRET else own.max_score
        if isinstance(most, float) and most < 0:
            raise PackageFileError("max-score", "`max_score` is negative.", self._paths[name])
        return ScoreGroup(
            max_score=None if most == "unbounded" else most,
            aggregation=own.score_aggregation or ("sum" if name == SECRET else "pass-fail"),
            require_pass=tuple(each for each in own.require_pass if each not in emptied),
        )

    def _legacy_group(self, group: str) -> LegacyGroup:
        settings = self.of_group(group)
        try:
            lowest, highest = map(float, settings.range)
        except ValueError:
            lowest = highest = math.nan
        if not lowest <= highest:
            cause = say("`range` must be two numbers, the lower first.")
            raise PackageFileError("score-range", cause, f"data/{group}")
        return LegacyGroup(
            on_reject=settings.on_reject,
            custom_grader=settings.grading == "custom",
            grader_flags=settings.grader_flags,
            accept_score=settings.accept_score,
            reject_score=settings.reject_score,
            lowest=lowest if math.isfinite(lowest) else None,
            highest=highest if math.isfinite(highest) else None,
        )

    def _inherited(self, group: str) -> dict[str, Any]:
        grading = self._metadata.grading
        values = grading.model_dump(include=GRADER_KEYS, exclude_none=True)
        if grading.on_reject:
            values["on_reject"] = "break" if grading.on_reject == "first_error" else "continue"
        for folder in folders_of([f"{group}/case" if group else "case"]):
            values |= self._own.get(folder, {})
        return values

    def _any_has(self, keys: set[str]) -> str | None:
        return next((self._paths[name] for name, own in self._own.items() if keys & set(own)), None)

    def _read(self, path: str) -> dict[str, Any]:
        values = yaml_files.load(yaml_files.text_of(self._files, path), path)
        if any(key.startswith("static_validat") for key in values):
            raise PackageFileError("static-validator", "static validators are not supported.", path)
        if isinstance(values.get("output_validator_flags"), dict):
            cause = say("output_validator_flags that name a validator are not supported.")
            raise PackageFileError("validator-flag", cause, path)
        version = self._metadata.version
        known = LEGACY_KEYS if version == LEGACY else Settings.model_fields
        if unused := yaml_files.descriptive_keys(values, known):
            self.unused_keys[path], values = unused, yaml_files.without(values, unused)
        if version == DRAFT and "scoring" in values:
            self._has_draft_scoring = True
            values |= draft_scoring.in_final_keys(values.pop("scoring"), path)
        if version == LEGACY and (strays := sorted(values.keys() - LEGACY_KEYS)):
            cause = say("the key {key} is not known in the legacy format.")
            raise PackageFileError("key-unknown", cause, path, key=shown_name(strays[0]))
        values = {NEW_NAMES.get(key, key): value for key, value in values.items()}
        yaml_files.parse(Settings, values, path)
        return values


def folders_of(cases: Iterable[str]) -> list[str]:
    """The root and every folder above the cases, each before those in it."""
    split = [case.split("/") for case in cases]
    folders = {"/".join(parts[:depth]) for parts in split for depth in range(len(parts))}
    return sorted(folders, key=lambda folder: folder.split("/"))
