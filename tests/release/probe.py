"""Prints one pickled surface of whichever `app` this process imports.

It runs against every release as well as today's code. So if an internal name that it imports
moves, it must try both places.
"""

import pickle
import sys
from importlib import import_module

from tests.release.surface import Surface, command_surface, python_surface, stored_json_surface

PUBLIC_NAMES = {
    "app.problems.authoring": "Generator CasePlan Mistake Model Outcome RouteRules Solver",
    "app.domain.grid": "GridMap",
    "app.domain.cases": "Visibility",
    "app.domain.wording": "Wording",
    "app.domain.routes": "Cell Direction Step Leg Route IllegalRouteError",
}


def python_names():
    modules = {module: vars(import_module(module)) for module in PUBLIC_NAMES}
    # A name that an earlier release lacks is an addition.
    return python_surface(
        {
            f"{module}.{name}": modules[module][name]
            for module, names in PUBLIC_NAMES.items()
            for name in names.split()
            if name in modules[module]
        }
    )


def stored_rules():
    from app.judge.rules import Rules

    return stored_json_surface(Rules.model_json_schema())


def job_kinds():
    from app.jobs.queue import JobKind

    return Surface({kind.value for kind in JobKind})


def commands():
    from typer.main import get_command

    from app.cli.main import commands

    return command_surface(get_command(commands))


def settings():
    from app.settings import Settings

    surface = Surface({"settings"})
    for name, setting in Settings.model_fields.items():
        variable = surface.offer(f"{Settings.model_config['env_prefix']}{name}".upper())
        if setting.is_required():
            surface.demands.add(("settings", variable))
    return surface


if __name__ == "__main__":
    pickle.dump(globals()[sys.argv[1]](), sys.stdout.buffer)
