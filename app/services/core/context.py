"""What every use case works with."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from app.db.blob_cache import BlobCache
from app.db.database import Database
from app.jobs.queue import JobQueue
from app.judge.machine import Machine
from app.problems.folder import GridProblem
from app.services.core.wakeups import Changes
from app.settings import Settings


@dataclass(frozen=True)
class Context:
    settings: Settings
    database: Database
    queue: JobQueue
    machine: Machine
    grid_problems: Mapping[str, GridProblem]
    changes: Changes = field(default_factory=Changes)

    @cached_property
    def blob_cache(self) -> BlobCache:
        return BlobCache(self.settings.cache_dir / "blobs")
