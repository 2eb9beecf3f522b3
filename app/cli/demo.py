"""gridjudge demo."""

import logging
import shlex
import shutil
import sys
import time
from pathlib import Path

from app.cli import starting
from app.domain.errors import SetupError
from app.domain.wording import say
from app.services.operations import demo, startup
from app.settings import Settings
from app.worker.runner import Runner

POLL_SECONDS = 0.2


def run_demo(settings: Settings) -> None:
    _require_empty(settings)
    own = {"workers": settings.workers or 1, "submissions_per_minute": 0}
    settings = settings.model_copy(update=own)
    starting.begin(settings)
    logging.disable(logging.INFO)
    print("Checking the sandbox and generating the problems' cases.", file=sys.stderr)
    context, identity = starting.prepare(settings, serves=True)
    assert identity
    try:
        made = demo.start_class(context)
    except SetupError:
        context.machine.close()
        _empty(settings.data_dir)
        raise
    # Before the wait: after Ctrl+C the class is usable, and `serve` judges what is left.
    _print_logins(made)
    runner = Runner(context, identity)
    print(f"Judging and explaining {len(made.moments)} submissions.", file=sys.stderr)
    try:
        while demo.jobs_left(context):
            time.sleep(POLL_SECONDS)
    except KeyboardInterrupt:
        print("Stopped. The judge does the rest when it starts.", file=sys.stderr)
    runner.take_no_more()
    demo.backdate(context, made)
    folder = shlex.quote(str(settings.data_dir))
    print(f"\nThe class is ready. Start it with:\n\n    gridjudge serve --data-dir {folder}")
    sys.stdout.flush()
    starting.end(context, runner)


def _require_empty(settings: Settings) -> None:
    if settings.database_url:
        cause = say("The demo needs a database of its own. Unset GRIDJUDGE_DATABASE_URL.")
        raise SetupError("demo-database", cause)
    folder = settings.data_dir
    with startup.naming_failures(say("The data folder {path} cannot be used", path=folder)):
        if folder.exists() and any(folder.iterdir()):
            cause = say("{folder} is not empty. Give the demo a new folder with --data-dir.")
            raise SetupError("not-empty", cause, folder=folder)


def _empty(folder: Path) -> None:
    """So that the command can be tried again. All that is in it was made just now."""
    for path in folder.iterdir():
        if path.is_dir():
            shutil.rmtree(path, ignore_errors=True)
        else:
            path.unlink(missing_ok=True)


def _print_logins(made: demo.DemoClass) -> None:
    print("\nThese passwords are shown only once.\n")
    for account in made.accounts:
        print(f"    {account.username:<11}{account.password}  {account.role}")
    print(flush=True)
