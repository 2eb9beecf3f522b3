"""What a process must have to join an installation."""

from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from app.domain.errors import SetupError
from app.judge.machine import UNEXAMINED, Machine
from app.judge.self_test import LanguageStatus
from app.languages.catalog import all_languages
from app.languages.toolchain import Toolchain
from app.services.core.context import Context
from app.services.operations import startup
from app.services.workers import heartbeats, languages, requirements
from app.settings import Settings


@pytest.fixture
def context(tmp_path):
    settings = Settings(data_dir=tmp_path, database_url=None, workers=1, languages=())
    with closing(startup.open_database(settings)) as database:
        yield Context(settings, database, None, UNEXAMINED, {})


def having(context, *ids):
    statuses = {
        key: LanguageStatus(language, Toolchain(language, Path(key), (), version="1"))
        for key, language in all_languages().items()
        if key in ids
    }
    return replace(context, machine=Machine(None, None, statuses))


def offered_after_start(context, *, serves):
    requirements.settle(context, serves=serves)
    return list(languages.offered(context))


def test_a_judge_on_its_own_offers_what_it_finds_until_an_operator_chooses(context):
    assert offered_after_start(having(context, "c"), serves=True) == ["c"]
    assert offered_after_start(having(context, "python"), serves=True) == ["python"]
    requirements.choose_languages(context.database, ["C"])
    assert offered_after_start(having(context, "c", "python"), serves=True) == ["c"]
    with pytest.raises(SetupError, match="lacks c,"):
        requirements.settle(having(context, "python"), serves=True)
    requirements.forget(context.database)
    assert offered_after_start(having(context, "python"), serves=True) == ["python"]


def test_beside_a_worker_the_list_stays(context):
    assert offered_after_start(having(context, "c"), serves=False) == ["c"]
    heartbeats.beat(having(context, "c"), "first")
    assert offered_after_start(having(context, "c", "python"), serves=True) == ["c"]
    with pytest.raises(SetupError, match="first is running"):
        requirements.forget(context.database)
    with pytest.raises(SetupError, match="no language"):
        requirements.choose_languages(context.database, ["cobol"])


def test_a_worker_needs_a_language_and_every_problems_folder(context):
    with pytest.raises(SetupError, match="No language works"):
        requirements.settle(context, serves=False)
    requirements.settle_problems(context.database, ["maze"])
    with pytest.raises(SetupError, match="folder of the problem maze"):
        requirements.settle(having(context, "c"), serves=False)


def test_a_late_language_is_offered_only_if_all_have_it_and_nobody_chose(context):
    early, late = having(context, "c"), having(context, "c", "kotlin")
    assert requirements.settle(early, serves=True)
    heartbeats.beat(early, "first")
    assert not requirements.settle(early, serves=False)
    assert not requirements.offer_late(late, "kotlin")
    heartbeats.update_languages(late, "first")
    assert requirements.offer_late(late, "kotlin")
    assert list(languages.offered(context)) == ["c", "kotlin"]
    requirements.choose_languages(context.database, ["c"])
    assert not requirements.offer_late(late, "kotlin")
