"""The job that runs what a new problem needs before it can be submitted to."""

from app.services.context import Context


def prepare_problem(context: Context, job_id: int) -> None:
    raise NotImplementedError
