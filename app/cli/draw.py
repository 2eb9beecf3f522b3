"""gridjudge draw."""

import os
import sys
from pathlib import Path

from app.cli.solve import find_problems, read_map_file
from app.domain.errors import InvalidInputError
from app.domain.text import quoted
from app.domain.wording import plural, say
from app.pictures import draw_svg, draw_text
from app.problems.solving import read_maps
from app.settings import load_settings


def print_pictures(
    slug: str, file: Path | None, number: int | None, *, svg: bool, with_route: bool, language: str
) -> None:
    if language not in ("en", "zh"):
        cause = say("--lang must be en or zh, not {language}.")
        raise InvalidInputError("bad-option", cause, language=quoted(language))
    problems = find_problems(slug)
    problem = problems[slug]
    maps = read_maps(*read_map_file(file), slug, problems, load_settings().decoding(language))
    if (number or 1) > len(maps) or (svg and number is None and len(maps) > 1):
        raise InvalidInputError(
            "no-map",
            "The file has {count}. Choose one with --map.",
            count=plural("{count:,} map", "{count:,} maps", len(maps)),
        )
    for grid in [maps[number - 1]] if number else maps:
        route = problem.best_route(grid) if with_route else None
        if svg:
            print(draw_svg(problem.map_format, grid, route, language=language))
        else:
            colour = sys.stdout.isatty() and "NO_COLOR" not in os.environ
            print(draw_text(problem.map_format, grid, route, language=language, colour=colour))
