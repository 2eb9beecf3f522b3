"""The job that runs a program on its author's own input."""

from app.services.context import Context


def run_trial(context: Context, job_id: int) -> None:
    raise NotImplementedError
