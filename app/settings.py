"""Every setting. Each is read from the environment as GRIDJUDGE_<NAME>."""

import os
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field, ValidationError, field_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from app.domain.errors import SetupError


def _default_data_dir() -> Path:
    return Path(os.environ.get("XDG_DATA_HOME") or "~/.local/share") / "gridjudge"


def usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="GRIDJUDGE_", env_ignore_empty=True, frozen=True)

    data_dir: Path = Field(default_factory=_default_data_dir)
    database_url: str | None = None
    host: str = "127.0.0.1"
    port: int = Field(default=8000, ge=0, le=65535)
    workers: int = Field(default_factory=lambda: min(usable_cores(), 8), ge=0, le=256)
    # Where browsers reach the judge, if a proxy stands in front of it.
    public_url: str | None = None
    # What pages show times in, until a reader chooses another.
    time_zone: str = "UTC"
    submissions_per_minute: int = Field(default=30, ge=0, le=1_000_000)
    wait_seconds: float = Field(default=30, ge=0, le=600)
    # Empty means every language that passes its self-test.
    languages: Annotated[tuple[str, ...], NoDecode] = ()
    problems_dir: Path | None = None
    isolation: Literal["auto", "landlock", "bubblewrap"] = "auto"
    runtime_dir: Path | None = None
    # In a range that neither distributions nor systemd hand out. "nobody" is shared with daemons.
    sandbox_uid: int = Field(default=60999, ge=1, lt=2**31)

    @property
    def cache_dir(self) -> Path:
        return self.data_dir / "cache"

    @field_validator("data_dir", "problems_dir", "runtime_dir")
    @classmethod
    def _absolute(cls, path: Path | None) -> Path | None:
        return path and path.expanduser().resolve()

    @field_validator("languages", mode="before")
    @classmethod
    def _split(cls, value: object) -> object:
        return value.replace(",", " ").split() if isinstance(value, str) else value


def load_settings(**flags: Any) -> Settings:
    """A flag that was given wins over its environment variable."""
    try:
        return Settings(**{name: value for name, value in flags.items() if value is not None})
    except ValidationError as error:
        fault = error.errors()[0]
        name = str(fault["loc"][0])
        raise SetupError(
            f"The setting {name} (GRIDJUDGE_{name.upper()}) is wrong: {fault['msg']}."
        ) from error
