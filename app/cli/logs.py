"""The log: text or JSON on standard error, without secrets."""

import json
import logging
import re
from contextlib import suppress
from datetime import UTC, datetime

from sqlalchemy import make_url
from sqlalchemy.exc import ArgumentError

from app.settings import Settings
from app.worker.watchdog import current_job

API_TOKEN = r"gj_[\w-]{8,}"
PASSWORD_IN_URL = r"(?<=:)[^\s:/@]+(?=@[\w\[])"
# The queue complains at each of its polls while the database is away.
REPEAT_AFTER_SECONDS = 10


class LogFormatter(logging.Formatter):
    def __init__(self, settings: Settings) -> None:
        super().__init__("%(asctime)s %(levelname)s %(message)s")
        self._as_json = settings.log_format == "json"
        patterns = [*map(re.escape, _secrets_in(settings)), API_TOKEN, PASSWORD_IN_URL]
        self._secret = re.compile("|".join(patterns))

    def format(self, record: logging.LogRecord) -> str:
        if not self._as_json:
            return self._hide(super().format(record))
        entry = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": record.getMessage(),
            **getattr(record, "fields", {}),
        }
        if job := current_job():
            entry["job"] = str(job)
        if record.exc_info:
            entry["exception"] = self.formatException(record.exc_info)
        return json.dumps(
            {
                key: self._hide(each) if isinstance(each, str) else each
                for key, each in entry.items()
            }
        )

    def _hide(self, text: str) -> str:
        return self._secret.sub("***", text)


class _Repeats(logging.Filter):
    """Drops a message that begins like one just before it."""

    def __init__(self) -> None:
        super().__init__()
        self._since = 0.0
        self._seen: set[str] = set()

    def filter(self, record: logging.LogRecord) -> bool:
        if record.created - self._since > REPEAT_AFTER_SECONDS:
            self._since, self._seen = record.created, set()
        beginning = record.getMessage()[:60]
        is_new = beginning not in self._seen
        self._seen.add(beginning)
        return is_new


def configure_logging(settings: Settings) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(LogFormatter(settings))
    logging.basicConfig(level=logging.INFO, handlers=[handler])
    logging.captureWarnings(True)
    for chatty in ("alembic", "uvicorn.error", "dbos"):
        logging.getLogger(chatty).setLevel(logging.WARNING)
    # DBOS would otherwise log through a handler of its own.
    queue_log = logging.getLogger("dbos")
    queue_log.handlers, queue_log.propagate = [handler], False
    queue_log.addFilter(_Repeats())


def _secrets_in(settings: Settings) -> list[str]:
    found = [settings.metrics_token, settings.oidc_client_secret]
    with suppress(ArgumentError, ValueError):
        url = make_url(settings.database_url or "")
        found += [url.password, *url.normalized_query.get("password", ())]
    # A very short one would garble every line.
    return [secret for secret in found if secret and len(secret) >= 6]
