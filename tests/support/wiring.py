"""Starts the application as `gridjudge serve` does, but without a socket or a worker.

All that `InProcessServer` knows of the application's internals is here.
"""

from contextlib import closing, contextmanager

from app.cli import serve, starting
from app.services.operations import startup
from app.services.workers import requirements
from app.settings import Settings


class _GivenSettings(Settings):
    """Ignores the GRIDJUDGE_ variables of whoever runs the tests."""

    @classmethod
    def settings_customise_sources(cls, settings_cls, init_settings, **_):
        return (init_settings,)


@contextmanager
def running_application(data_dir, given_settings):
    """Yields the ASGI application and the first instructor's token."""
    settings = _GivenSettings(data_dir=data_dir, workers=0, **given_settings)
    # As `gridjudge offer` does. With no languages on record, the start would test the compilers.
    with closing(startup.connect(settings)) as database:
        requirements.choose_languages(database, settings.languages)
    context, _ = starting.prepare(settings, serves=True)
    # Not `starting.end`, which ends the process.
    with closing(context.database), closing(context.queue):
        admin = startup.create_first_instructor(context.database)
        config = serve.Server(context, runner=None).config
        config.load()
        yield config.loaded_app, admin.token
