"""Finds out which kinds of map a program is too slow for."""

from dataclasses import dataclass
from random import Random

from app.domain.hints import Hint
from app.domain.verdicts import Verdict
from app.domain.wording import Wording, say
from app.explain.fresh_maps import MOST_MAPS, largest_maps
from app.explain.lab import Lab, Trial
from app.problems.authoring import Generator

# Each slow kind costs a whole time limit to find.
KINDS_NAMED = 2
SLOW = say(
    "Your program is too slow on {rows}×{columns} maps of this kind: {kinds}. "
    "Think about how much of its work on them cannot change the answer."
)


@dataclass(frozen=True)
class Slowness:
    hint: Hint
    trial: Trial


def find_slowness(lab: Lab, rng: Random) -> Slowness | None:
    problem = lab.problem
    slow: list[tuple[Generator, Trial]] = []
    for generator in problem.generators:
        batch = next(lab.pack(largest_maps(problem, rng, generator, MOST_MAPS)), None)
        if batch and (trial := lab.try_maps(batch)).verdict is Verdict.TLE:
            slow.append((generator, trial))
        if len(slow) == KINDS_NAMED or not lab.has_time:
            break
    if not slow:
        return None
    rows, columns = problem.map_format.largest_size
    kinds = Wording(
        "; ".join(each.description[0].lower() + each.description[1:] for each, _ in slow),
        "；".join(each.description_zh for each, _ in slow),
    )
    hint = Hint("slow-on-kind", SLOW.format(rows=rows, columns=columns, kinds=kinds))
    generator, trial = slow[0]
    return Slowness(hint, _single_slow_map(lab, rng, generator) or _fewer_maps(lab, trial))


def _single_slow_map(lab: Lab, rng: Random, generator: Generator) -> Trial | None:
    """Tries growing sizes: a run that passes is cheap, unlike one that shrinking finds slow."""
    map_format = lab.problem.map_format
    rows, columns = map_format.rows.minimum, map_format.columns.minimum
    while lab.has_time and (rows, columns) != map_format.largest_size:
        rows = min(map_format.rows.maximum, rows + max(1, rows // 2))
        columns = min(map_format.columns.maximum, columns + max(1, columns // 2))
        for maps in lab.pack([generator.make(rng, rows, columns)]):
            if (trial := lab.try_maps(maps)).verdict is Verdict.TLE:
                return trial
    return None


def _fewer_maps(lab: Lab, slow: Trial) -> Trial:
    """Keeps twice as many maps as it takes, so that the input is not near the limit."""
    count = 1
    while 4 * count < len(slow.maps) and lab.has_time:
        if lab.try_maps(slow.maps[:count]).verdict is Verdict.TLE:
            trial = lab.try_maps(slow.maps[: 2 * count])
            return trial if trial.verdict is Verdict.TLE else slow
        count *= 4
    return slow
