"""Names a mistake when the program answers exactly as a model of that mistake does."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from random import Random

from app.domain.grid import GridMap
from app.domain.hints import Hint
from app.domain.text import quoted
from app.domain.verdicts import Verdict
from app.explain.format_hints import EXTRA_TEXT, WRONG_CASE
from app.explain.fresh_maps import SMALL_CELLS, TINY_CELLS, maps_within
from app.explain.lab import Lab, Trial
from app.explain.reductions import FINE_CELLS, descendants
from app.problems.authoring import Model, Outcome

# A model has to predict this many different wrong answers before it is believed.
EVIDENCE_NEEDED = 4
FEW_MISTAKES = 2
EVIDENCE_FOR_MANY = 12
MOST_ROUNDS = 4
PROBE_MAPS = 120
# What stands before the answer in "Case 3: 8".
LABEL = re.compile(r"^[^\W\d].{0,40}[ :=]")


def probe_maps(lab: Lab, counterexample: Trial, rng: Random) -> list[GridMap]:
    """Random small maps, and relatives of the counterexample, on which the fault is likely."""
    problem = lab.problem
    maps = [
        *maps_within(problem, rng, TINY_CELLS, PROBE_MAPS),
        *maps_within(problem, rng, SMALL_CELLS, PROBE_MAPS),
    ]
    for grid in counterexample.maps[:2]:
        if grid.area <= FINE_CELLS:
            maps += descendants(problem.map_format, grid, rng, 0)[:20]
    rng.shuffle(maps)
    return next(lab.pack(maps), list(counterexample.maps))


def behaviour_hints(lab: Lab, probe: Trial, counterexample: Trial, rng: Random) -> list[Hint]:
    """The mistakes that all models which match the program have in common."""
    style = _Style.of(probe)
    field = _Field(lab, style)
    # The probe first: it drops most models before they have to answer a large map.
    field.observe(probe)
    field.observe(counterexample)
    for _ in range(MOST_ROUNDS):
        for maps in _telling_inputs(lab, field, counterexample, rng):
            if not field.models or not lab.has_time:
                break
            field.observe(lab.try_maps(maps))
        if field.is_convincing:
            mistakes = lab.problem.mistakes
            named = (Hint(code, mistakes[code].hint) for code in sorted(field.shared_codes))
            return [*style.hints, *named]
    return []


def _telling_inputs(
    lab: Lab, field: "_Field", counterexample: Trial, rng: Random
) -> Iterator[Sequence[GridMap]]:
    if not field.models:
        return
    yield probe_maps(lab, counterexample, rng)
    for code in sorted(field.likeliest_codes):
        if expose := lab.problem.mistakes[code].exposed_by:
            yield from lab.pack(expose(rng))


@dataclass(frozen=True)
class _Style:
    """How the program writes its answers, so that a fault of form hides no other mistake."""

    has_labels: bool
    # The problem's spelling of each answer, by its lower case.
    spellings: Mapping[str, str]
    hints: tuple[Hint, ...]

    @classmethod
    def of(cls, probe: Trial) -> "_Style":
        lines = probe.printed_answers()
        labels = {re.sub("[0-9]+", "0", "".join(LABEL.findall(line))) for line in lines}
        answers = dict.fromkeys(LABEL.sub("", line) for line in lines)
        # Before a single answer, the words may be part of it, as in "No way".
        has_labels = len(labels) == 1 and "" not in labels and len(answers) > 1
        spellings = {answer.lower(): answer for answer in probe.answers}
        hints = (
            [Hint("extra-text", EXTRA_TEXT.format(printed=quoted(lines[0])))] if has_labels else []
        )
        for answer in answers if has_labels else lines:
            if (wanted := spellings.get(answer.lower(), answer)) != answer:
                words = WRONG_CASE.format(printed=quoted(answer), wanted=quoted(wanted))
                hints.append(Hint("wrong-letter-case", words))
                break
        return cls(has_labels, spellings, tuple(hints))

    def answers(self, trial: Trial) -> list[str]:
        lines = trial.printed_answers()
        answers = (LABEL.sub("", line) for line in lines) if self.has_labels else lines
        return [self.spellings.get(answer.lower(), answer) for answer in answers]


class _Field:
    """The models that have matched the program on every map so far."""

    def __init__(self, lab: Lab, style: _Style) -> None:
        self._style = style
        self.models = [each for each in lab.problem.models if len(each.codes) <= FEW_MISTAKES]
        # These are many, and more likely to match by chance, so they wait until all others fail.
        self._reserve = [each for each in lab.problem.models if len(each.codes) > FEW_MISTAKES]
        self._observed: list[tuple[Trial, list[str]]] = []
        self._answers: dict[GridMap, str] = {}
        self._wrongly_answered: set[GridMap] = set()

    def observe(self, trial: Trial) -> None:
        printed = self._style.answers(trial)
        if trial.verdict not in (Verdict.AC, Verdict.WA) or len(printed) != len(trial.maps):
            self.models, self._reserve = [], []
            return
        self._observed.append((trial, printed))
        self._answers.update(zip(trial.maps, printed, strict=True))
        self._wrongly_answered.update(
            grid
            for grid, line, right in zip(trial.maps, printed, trial.answers, strict=True)
            if line != right
        )
        self.models = [model for model in self.models if _matches(model, trial, printed)]
        if not self.models:
            reserve, self._reserve = self._reserve, []
            self.models = [
                model for model in reserve if all(_matches(model, *each) for each in self._observed)
            ]

    @property
    def is_convincing(self) -> bool:
        if not self.shared_codes:
            return False
        if all(len(model.codes) <= FEW_MISTAKES for model in self.models):
            return len(self._wrongly_answered) >= EVIDENCE_NEEDED
        # Enough mistakes give one answer to nearly every map, as do faults that have no model.
        unusual = len(self._answers) - max(Counter(self._answers.values()).values())
        return min(len(self._wrongly_answered), unusual) >= EVIDENCE_FOR_MANY

    @property
    def shared_codes(self) -> frozenset[str]:
        sets = [model.codes for model in self.models]
        return frozenset.intersection(*sets) if sets else frozenset()

    @property
    def likeliest_codes(self) -> set[str]:
        """Leaves out second mistakes that survive only because no map has shown them."""
        sets = {model.codes for model in self.models}
        return {
            code for codes in sets if not any(other < codes for other in sets) for code in codes
        }


def _matches(model: Model, trial: Trial, printed: Sequence[str]) -> bool:
    other_line, answered = None, 0
    for predicted, line, right in zip(
        model.answers(trial.maps), printed, trial.answers, strict=False
    ):
        if predicted is Outcome.SOME_OTHER_LINE:
            other_line = other_line or line
            if line == right or line != other_line:
                return False
        elif predicted != line:
            return False
        answered += 1
    return answered == len(printed)
