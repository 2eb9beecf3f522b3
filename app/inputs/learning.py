"""Learns models from a problem's test inputs."""

import hashlib
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from math import log2
from pathlib import Path
from statistics import median

from app.domain.errors import InvalidInputError
from app.inputs.expressions import MisfitError
from app.inputs.grammar import Block, Grammar, Line, Number, Repeat, String
from app.inputs.learner.evidence import Latitude, Source, thinned
from app.inputs.learner.fitting import Fitter
from app.inputs.learner.layouts import Document, find_layouts
from app.inputs.learner.line_shapes import ANY_LENGTH, LineShapes
from app.inputs.learner.naming import field_names
from app.inputs.learner.surveying import Survey, TooLongError
from app.inputs.model import InputModel
from app.inputs.printing import print_model
from app.inputs.reading import Reader, without_blank_end
from app.inputs.records import Record

# The smallest inputs are read whole, up to this many bytes in all. The rest are surveyed.
WHOLE_BYTES = 300_000
# The layout is searched for in a few small inputs, and in any that then do not fit it.
SEARCHED_INPUTS = 30
SEARCHED_BYTES = 40_000
MAX_MISFIT_BYTES = 4_000_000
# At least one input has to be held in memory.
MAX_SMALLEST_BYTES = 16_000_000
MAX_SEARCHES = 4
# Shared by the surveyed inputs, for lines that cannot be read in bulk.
SLOW_LINES = 60_000
# How much each fact speaks for a layout, in the units of a layout's cost.
FACT_WORTH = {"tree": 2.5, "simple": 0.8, "acyclic": 0.3} | dict.fromkeys(
    ("permutation", "parents", "connected", "symmetric", "diagonal", "border"), 1
)


@dataclass(frozen=True)
class _Test:
    path: Path
    size: int
    source: Source
    whole: bool

    @cached_property
    def document(self) -> Document:
        with self.path.open(encoding="utf-8", errors="replace") as file:
            return Document(list(without_blank_end(file)))

    def read(self, layout: Block, allowance: int) -> Record:
        if self.whole:
            return Reader(iter(self.document.lines)).whole(layout)
        with self.path.open(encoding="utf-8", errors="replace") as file:
            return Survey(without_blank_end(file), allowance).whole(layout)


def learn(inputs: Sequence[Path], samples: Sequence[Path] = ()) -> list[InputModel]:
    """Up to four models of the inputs. `samples` are the public ones among them.

    The first stays within what was seen. The next go lower and round their limits, then drop
    the facts that chance could explain, then take another layout. Where a validator can
    judge them, the later ones are worth trying first: their inputs are smaller and more varied.
    """
    tests = _distinct_tests(inputs, samples)
    if not any(test.size for test in tests) or tests[0].size > MAX_SMALLEST_BYTES:
        return []
    searched = _searched(tests)
    for _ in range(MAX_SEARCHES):
        layouts = _ranked(find_layouts([test.document for test in searched]), searched)
        misfits = []
        for position, layout in enumerate(layouts[:3]):
            records, misfit = _read_all(layout, tests)
            if misfit:
                misfits.append(misfit)
            elif models := _models(layout, records, list(Latitude)):
                return _unique(models + _alternative(layouts[position + 1 :], tests))
        added = [each for each in misfits if each not in searched and each.size <= MAX_MISFIT_BYTES]
        if not added:
            break
        searched.append(added[0])
    lines = (Repeat(ANY_LENGTH, (Line((LineShapes().field(has_spaces=True),)),)),)
    return _unique(_models(lines, _read_all(lines, tests)[0], [Latitude.SEEN, Latitude.WIDER]))


def _distinct_tests(inputs: Sequence[Path], samples: Sequence[Path]) -> list[_Test]:
    """The smallest first. Copies count once, or they would make a hidden word look shared."""
    paths: dict[bytes, Path] = {}
    for path in dict.fromkeys([*samples, *inputs]):
        with path.open("rb") as file:
            paths.setdefault(hashlib.file_digest(file, "sha1").digest(), path)
    tests, total = [], 0
    for number, (size, path) in enumerate(sorted((p.stat().st_size, p) for p in paths.values())):
        total += size
        tests.append(_Test(path, size, Source(number, path in samples), total <= WHOLE_BYTES))
    return tests


def _searched(tests: Sequence[_Test]) -> list[_Test]:
    small = [test for test in tests if test.size <= SEARCHED_BYTES and test.whole]
    if len(small) < 3:
        small = [test for test in tests[:3] if test.size <= MAX_MISFIT_BYTES] or [tests[0]]
    return list(thinned(small, SEARCHED_INPUTS))


def _read_all(
    layout: Block, tests: Sequence[_Test]
) -> tuple[list[tuple[Source, Record]], _Test | None]:
    """The inputs' records, up to the first input that does not fit."""
    allowance = SLOW_LINES // max(1, sum(not test.whole for test in tests))
    records = []
    for test in tests:
        try:
            with suppress(TooLongError):
                records.append((test.source, test.read(layout, allowance)))
        except MisfitError:
            return records, test
    return records, None


def _ranked(layouts: Sequence[tuple[float, Block]], tests: Sequence[_Test]) -> list[Block]:
    """Prefers the layouts under which the values are smaller and more regular."""
    if len(layouts) == 1:
        return [layouts[0][1]]
    judged = []
    for cost, layout in layouts:
        records, misfit = _read_all(layout, tests)
        with suppress(MisfitError):
            if records and not misfit:
                fitter = Fitter(layout, records)
                grammar = Grammar(fitter.fit(Latitude.SEEN))
                judged.append((cost - _regularity(grammar, fitter.grammar), _bits(fitter), layout))
    if not judged:
        return [layout for _, layout in layouts]

    def score(entry: tuple[float, dict[Source, float], Block]) -> float:
        cost, bits, _ = entry
        first = judged[0][1]
        return cost + 8 * median(bits[each] / first.get(each, bits[each]) for each in bits)

    return [layout for _, _, layout in sorted(judged, key=score)]


def _regularity(grammar: Grammar, layout: Grammar) -> float:
    worth = sum(FACT_WORTH.get(fact.name, 0.1) for fact in grammar.facts)
    # Counts are mostly used once each, in the order in which they are given.
    used = [name for repeat in grammar.repeats for name in sorted(repeat.count.names)]
    worth += 0.3 * len(layout.counts) + 0.3 * (used == [n for n in grammar.fields if n in used])
    kinds = [field.kind for field in grammar.fields.values()]
    worth += any(isinstance(each, String) and each.length.names for each in kinds)
    return worth + 0.3 * any(isinstance(each, Number) and each.span.names for each in kinds)


def _bits(fitter: Fitter) -> dict[Source, float]:
    """About how many bits each input takes, if each field is written as wide as it needs."""
    bits = {each.source: 1.0 for each in fitter.places[None]}
    for name in fitter.grammar.fields:
        for each in fitter.occurrences(name):
            if values := each.values(name):
                if isinstance(values[0], str):
                    letters = len(set("".join(values)))
                    bits[each.source] += log2(1 + letters) * len(values) * max(map(len, values))
                else:
                    bits[each.source] += len(values) * log2(2 + max(map(abs, values)))
    return bits


def _models(
    layout: Block, records: Sequence[tuple[Source, Record]], latitudes: Sequence[Latitude]
) -> list[InputModel]:
    models = []
    with suppress(MisfitError, InvalidInputError):
        fitter = Fitter(layout, records)
        for latitude in latitudes if records else ():
            block = fitter.fit(latitude)
            models.append(InputModel.from_text(print_model(block, field_names(Grammar(block)))))
    return models


def _alternative(layouts: Sequence[Block], tests: Sequence[_Test]) -> list[InputModel]:
    """The next best layout. To save time, its bounds come from the smaller inputs only."""
    smaller = [test for test in tests if test.whole]
    for layout in layouts[:2]:
        records, misfit = _read_all(layout, smaller)
        if not misfit and (models := _models(layout, records, [Latitude.WIDER])):
            return models
    return []


def _unique(models: Sequence[InputModel]) -> list[InputModel]:
    return list(dict.fromkeys(models))
