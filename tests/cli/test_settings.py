"""Settings are checked at the start, and the log keeps their secrets."""

import json
import logging
import os

import pytest

from app.cli.logs import LogFormatter
from app.domain.errors import SetupError
from app.services.operations import startup
from app.settings import load_settings
from tests.support.postgresql import cluster


@pytest.fixture(autouse=True)
def no_settings_from_outside(monkeypatch):
    for name in [name for name in os.environ if name.startswith("GRIDJUDGE_")]:
        monkeypatch.delenv(name)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("submissions_per_minute", 10**20),
        ("public_url", "judge.example.edu"),
        ("public_url", "https://example.edu/judge"),
        ("public_url", "https://example.edu:port"),
        ("time_zone", "Beijing"),
        ("time_zone", "../etc/passwd"),
        ("trusted_proxies", "proxy.example.edu"),
        ("metrics_token", "short"),
        ("log_format", "xml"),
        ("database_url", "sqlite://"),
        ("database_url", "sqlite+nope:///judge.db"),
        ("database_url", "postgresql://judge:half@secret@127.0.0.1/judge"),
    ],
)
def test_a_bad_one_is_named(name, value):
    with pytest.raises(SetupError, match=f"GRIDJUDGE_{name.upper()}") as refusal:
        startup.connect(load_settings(**{name: value}))
    assert "secret" not in str(refusal.value)


@pytest.mark.parametrize(
    ("name", "given", "meant"),
    [
        ("public_url", "HTTPS://Judge.Example.edu:443/", "https://judge.example.edu"),
        ("public_url", "http://[::1]:8000", "http://[::1]:8000"),
        ("time_zone", "asia/shanghai", "Asia/Shanghai"),
        ("trusted_proxies", "10.0.0.0/8, ::1", ("10.0.0.0/8", "::1")),
        ("trusted_proxies", "none", ()),
    ],
)
def test_each_spelling_is_understood(name, given, meant):
    assert getattr(load_settings(**{name: given}), name) == meant


@pytest.mark.parametrize("form", ["judge:wrong-secret@{place}", "judge@{place}?password=secret"])
def test_a_refused_connection_does_not_show_the_password(tmp_path, form):
    url = "postgresql://" + form.format(place=f"127.0.0.1:{cluster().port}/postgres")
    with pytest.raises(SetupError, match="authentication failed") as refusal:
        startup.open_database(load_settings(data_dir=tmp_path, database_url=url))
    assert "secret" not in str(refusal.value)


@pytest.mark.parametrize("log_format", ["text", "json"])
def test_secrets_are_hidden_even_in_a_traceback(log_format):
    url, token = "postgresql://judge:p%22ss-word@db/judge", "a-token-for-prometheus"
    formatter = LogFormatter(
        load_settings(database_url=url, metrics_token=token, log_format=log_format)
    )
    error = ValueError(f'{url} p"ss-word {token} gj_0123456789-abc')
    record = logging.makeLogRecord(
        {"msg": f"Failed: {error}", "exc_info": (ValueError, error, None)}
    )
    line = formatter.format(record)
    assert line.count("postgresql://judge:***@db/judge *** *** ***") == 2
    if log_format == "json":
        assert json.loads(line)["exception"].startswith("ValueError")
