"""Makes test cases, from an upload or from a generator. The reference solver gives the answers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from random import Random

from app.domain.errors import InvalidInputError
from app.domain.grid import GridMap
from app.domain.routes import Route
from app.domain.wording import Wording, say
from app.files.encoding import TYPED, Decoding
from app.problems.folder import GridProblem
from app.problems.reading.upload import read_upload


@dataclass(frozen=True)
class SolvedFile:
    name: str
    map_count: int
    input: str
    expected: str

    @classmethod
    def of(cls, problem: GridProblem, name: str, maps: Sequence[GridMap]) -> "SolvedFile":
        return cls(name, len(maps), problem.map_format.write(maps), problem.expected_output(maps))


@dataclass(frozen=True)
class SolvedUpload:
    files: tuple[SolvedFile, ...]
    notes: tuple[Wording, ...]
    # The name of the file that each came from, and why each other one is not used.
    sources: tuple[str, ...]
    skipped: Mapping[str, Wording]


def solve_upload(
    data: bytes, file_name: str, slug: str, problems: Mapping[str, GridProblem], decoding: Decoding
) -> SolvedUpload:
    formats = {each.slug: each.map_format for each in problems.values()}
    upload = read_upload(data, file_name, slug, formats, decoding=decoding)
    files = tuple(SolvedFile.of(problems[slug], file.name, file.maps) for file in upload.files)
    sources = tuple(file.source for file in upload.files)
    return SolvedUpload(files, upload.notes, sources, upload.skipped)


def read_maps(
    data: bytes, file_name: str, slug: str, problems: Mapping[str, GridProblem], decoding: Decoding
) -> list[GridMap]:
    """Those of all the upload's files."""
    formats = {each.slug: each.map_format for each in problems.values()}
    upload = read_upload(data, file_name, slug, formats, decoding=decoding)
    return [grid for file in upload.files for grid in file.maps]


@dataclass(frozen=True)
class SolvedMap:
    grid: GridMap
    answer: str
    route: Route | None


def solve_one_map(data: bytes, slug: str, problems: Mapping[str, GridProblem]) -> SolvedMap:
    maps = read_maps(data, "map", slug, problems, TYPED)
    if len(maps) != 1:
        cause = say("The text holds {count} maps, and the painter takes one.")
        raise InvalidInputError("map-count", cause, count=len(maps))
    problem, grid = problems[slug], maps[0]
    return SolvedMap(grid, problem.solve(grid), problem.best_route(grid))


def generate_file(
    problem: GridProblem, name: str, kind: str, size: tuple[int, int], count: int, seed: bytes
) -> SolvedFile:
    [generator] = (each for each in problem.generators if each.kind == kind)
    rng = Random(seed)
    maps = [generator.make(rng, *size) for _ in range(count)]
    if not all(map(problem.map_format.allows, maps)):
        raise ValueError(f"The generator {kind} of {problem.slug} made an invalid map.")
    return SolvedFile.of(problem, name, maps)
