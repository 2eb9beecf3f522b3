"""Names a mistake when the program answers exactly as a model of that mistake does."""

from collections.abc import Iterator, Sequence
from random import Random

from app.domain.grid import GridMap
from app.domain.hints import Hint
from app.domain.verdicts import Verdict
from app.explain.fresh_maps import SMALL_CELLS, TINY_CELLS, maps_within
from app.explain.lab import Lab, Trial
from app.explain.reductions import FINE_CELLS, descendants
from app.problems.authoring import Model, Outcome

# A model has to predict this many different wrong answers before it is believed.
EVIDENCE_NEEDED = 4
MOST_ROUNDS = 4
PROBE_MAPS = 120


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
    field = _Field(lab)
    # The probe first: it drops most models before they have to answer a large map.
    field.observe(probe)
    field.observe(counterexample)
    for _ in range(MOST_ROUNDS):
        for maps in _telling_inputs(lab, field, counterexample, rng):
            if not field.models or not lab.has_time:
                break
            field.observe(lab.try_maps(maps))
        if field.shared_codes and len(field.wrongly_answered) >= EVIDENCE_NEEDED:
            mistakes = lab.problem.mistakes
            return [Hint(code, mistakes[code].hint) for code in sorted(field.shared_codes)]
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


class _Field:
    """The models that have matched the program on every map so far."""

    def __init__(self, lab: Lab) -> None:
        self.models = list(lab.problem.models)
        self.wrongly_answered: set[GridMap] = set()

    def observe(self, trial: Trial) -> None:
        printed = trial.printed_answers()
        if trial.verdict not in (Verdict.AC, Verdict.WA) or len(printed) != len(trial.maps):
            self.models = []
            return
        self.models = [model for model in self.models if _matches(model, trial, printed)]
        self.wrongly_answered.update(trial.maps[index] for index in trial.suspects())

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
