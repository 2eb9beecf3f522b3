"""Every setting. Each is read from the environment as GRIDJUDGE_<NAME>."""

import ipaddress
import os
from pathlib import Path
from typing import Annotated, Any, Literal
from urllib.parse import urlsplit
from zoneinfo import available_timezones

from pydantic import Field, ValidationError, ValidationInfo, field_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from app.domain.errors import InvalidValueError, SetupError
from app.domain.origins import checked_origin
from app.domain.validation import finding
from app.domain.wording import say
from app.files.encoding import LEGACY, Decoding, codec_named


def _default_data_dir() -> Path:
    return Path(os.environ.get("XDG_DATA_HOME") or "~/.local/share") / "gridjudge"


def usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="GRIDJUDGE_", env_ignore_empty=True, frozen=True)

    data_dir: Path = Field(default_factory=_default_data_dir)
    database_url: str | None = Field(default=None, repr=False)
    host: str = "127.0.0.1"
    port: int = Field(default=8000, ge=0, le=65535)
    workers: int = Field(default_factory=lambda: min(usable_cores(), 8), ge=0, le=256)
    # Where browsers reach the judge, if a proxy stands in front of it.
    public_url: str | None = None
    # Whose X-Forwarded-For and X-Forwarded-Proto are believed.
    trusted_proxies: Annotated[tuple[str, ...], NoDecode] = ("127.0.0.1", "::1")
    # What pages show times in, until a reader chooses another.
    time_zone: str = "UTC"
    submissions_per_minute: int = Field(default=30, ge=0, le=1_000_000)
    wait_seconds: float = Field(default=30, ge=0, le=600)
    # Empty means every language that passes its self-test.
    languages: Annotated[tuple[str, ...], NoDecode] = ()
    # What a text file may be in, besides Unicode, when its sender does not say.
    encodings: Annotated[tuple[str, ...], NoDecode] = LEGACY
    problems_dir: Path | None = None
    isolation: Literal["auto", "landlock", "bubblewrap"] = "auto"
    runtime_dir: Path | None = None
    # In a range that neither distributions nor systemd hand out. "nobody" is shared with daemons.
    sandbox_uid: int = Field(default=60999, ge=1, lt=2**31)
    # A worker that is silent for this long loses its jobs to the others.
    heartbeat_timeout_seconds: float = Field(default=30, ge=1, le=3600)
    # A job that makes no progress for this long is started again.
    job_timeout_seconds: float = Field(default=1800, ge=1, le=86_400)
    # With the time for requests, within the 10 s that Docker allows.
    drain_seconds: float = Field(default=6, ge=0, le=3600)
    log_format: Literal["text", "json"] = "text"
    # Opens /metrics, and nothing else.
    metrics_token: str | None = Field(default=None, min_length=16, repr=False)
    # Single sign-on. The checks of the two addresses read the fields above them.
    oidc_client_id: str | None = None
    oidc_client_secret: str | None = Field(default=None, repr=False)
    oidc_issuer: str | None = None
    oidc_scopes: Annotated[tuple[str, ...], NoDecode] = ("profile", "email")
    oidc_claim: str = "preferred_username"
    oidc_name: str | None = None
    cas_url: str | None = None
    cas_version: int = Field(default=3, ge=2, le=3)
    # None means the CAS user.
    cas_attribute: str | None = None
    cas_name: str | None = None
    # With "example.edu", the provider's 0042@example.edu is also the account 0042.
    sign_on_domain: str | None = None
    sign_on_creates_accounts: bool = False
    # The user names of the administrators whose accounts a provider may open.
    sign_on_administrators: Annotated[tuple[str, ...], NoDecode] = ()
    student_passwords: bool = True

    @property
    def cache_dir(self) -> Path:
        return self.data_dir / "cache"

    def decoding(self, language: str, encoding: str | None = None) -> Decoding:
        """For the files of a sender who reads this language, and may have named an encoding."""
        return Decoding(self.encodings).for_language(language).naming(encoding)

    @field_validator("encodings")
    @classmethod
    def _codecs(cls, names: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(map(codec_named, names))

    @field_validator("data_dir", "problems_dir", "runtime_dir")
    @classmethod
    def _absolute(cls, path: Path | None) -> Path | None:
        return path and path.expanduser().resolve()

    @field_validator(
        "languages",
        "encodings",
        "trusted_proxies",
        "oidc_scopes",
        "sign_on_administrators",
        mode="before",
    )
    @classmethod
    def _split(cls, value: object) -> object:
        return value.replace(",", " ").split() if isinstance(value, str) else value

    @field_validator("trusted_proxies")
    @classmethod
    def _networks(cls, proxies: tuple[str, ...]) -> tuple[str, ...]:
        if proxies == ("none",):
            return ()
        for proxy in proxies:
            if proxy != "*":
                ipaddress.ip_network(proxy)
        return proxies

    @field_validator("public_url")
    @classmethod
    def _origin(cls, url: str | None) -> str | None:
        """As a browser spells it in the header Origin."""
        if url is None:
            return None
        parts = urlsplit(url.strip())
        usual_port = {"http": 80, "https": 443}.get(parts.scheme)
        extras = (parts.path.strip("/"), parts.query, parts.fragment, parts.username)
        if usual_port is None or not parts.hostname or any(extras) or " " in parts.netloc:
            cause = say("give a scheme and a host alone, such as https://judge.example.edu")
            raise InvalidValueError("setting-invalid", cause)
        host = parts.netloc.lower()
        return f"{parts.scheme}://{host.rpartition(':')[0] if parts.port == usual_port else host}"

    @field_validator("oidc_issuer", "cas_url")
    @classmethod
    def _provider(cls, url: str | None, info: ValidationInfo) -> str | None:
        """Without the endings that people copy along with it."""
        is_oidc = info.field_name == "oidc_issuer"
        if is_oidc and bool(url) != bool(info.data.get("oidc_client_id")):
            cause = say("give it together with GRIDJUDGE_OIDC_CLIENT_ID")
            raise InvalidValueError("setting-invalid", cause)
        if url is None:
            return None
        checked_origin(url := url.strip().rstrip("/"))
        if "?" in url or "#" in url:
            raise InvalidValueError("setting-invalid", "give the address without a query")
        # A request's Host header cannot stand in: it would let in tickets meant for another site.
        if not info.data.get("public_url"):
            cause = say("it needs GRIDJUDGE_PUBLIC_URL, where the provider sends people back")
            raise InvalidValueError("setting-invalid", cause)
        ending = "/.well-known/openid-configuration" if is_oidc else "/login"
        return url.removesuffix(ending) if urlsplit(url).path else url

    @field_validator("cas_attribute")
    @classmethod
    def _no_email(cls, name: str | None) -> str | None:
        if name and name.lower() in ("mail", "email"):
            cause = say("CAS does not say whether an email is verified, so choose another")
            raise InvalidValueError("setting-invalid", cause)
        return name

    @field_validator("time_zone")
    @classmethod
    def _known_zone(cls, name: str) -> str:
        if name.upper() == "UTC":
            return "UTC"
        for zone in available_timezones():
            if zone.lower() == name.strip().lower():
                return zone
        raise InvalidValueError("setting-invalid", "give a zone's name, such as Asia/Shanghai")


def load_settings(**flags: Any) -> Settings:
    """A flag that was given wins over its environment variable."""
    try:
        return Settings(**{name: value for name, value in flags.items() if value is not None})
    except ValidationError as error:
        fault = error.errors()[0]
        name = str(fault["loc"][0])
        raise SetupError(
            "setting-invalid",
            "The setting {name} (GRIDJUDGE_{key}) is wrong: {cause}.",
            name=name,
            key=name.upper(),
            cause=finding(fault),
        ) from error
