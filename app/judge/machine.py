"""What this machine can judge: its sandbox, and the languages that work in it."""

from collections.abc import Iterable, Mapping
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field
from pathlib import Path

from app.bundled import MIGRATIONS_DIR, PACKAGE_DIR, PROBLEMS_DIR
from app.domain.errors import SetupError
from app.domain.wording import Wording, say
from app.judge.compiler_cache import CompilerCache
from app.judge.passed_self_tests import PassedSelfTests
from app.judge.self_test import LanguageStatus, check_languages
from app.judge.shortcuts import prepare_shortcuts
from app.languages.catalog import Language, all_languages, language_named
from app.languages.toolchain import Toolchain, candidate_toolchains
from app.sandbox import SandboxHost, SandboxUnavailableError
from app.settings import Settings


@dataclass(frozen=True)
class Machine:
    # None if programs cannot be confined here. Then no language works.
    host: SandboxHost | None
    why_no_sandbox: Wording | None
    statuses: Mapping[str, LanguageStatus]
    compiler_cache: CompilerCache | None = None
    # The slow self-tests that run in the background. They are not among `statuses`.
    late: Mapping[str, Future[LanguageStatus]] = field(default_factory=dict)
    late_tester: ThreadPoolExecutor | None = None

    @property
    def toolchains(self) -> dict[str, Toolchain]:
        statuses = filter(None, map(self._status, all_languages()))
        return {each.language.id: each.toolchain for each in statuses if each.toolchain}

    @property
    def versions(self) -> dict[str, str]:
        return {key: toolchain.version for key, toolchain in self.toolchains.items()}

    def why_not(self, language_id: str) -> Wording | None:
        if status := self._status(language_id):
            return status.why_not
        if language_id in self.late:
            return say("Its self-test is still running.")
        if language_id not in all_languages():
            return say("This version of gridjudge does not know it.")
        return self.why_no_sandbox or say("GRIDJUDGE_LANGUAGES leaves it out.")

    def wait_for(self, language_ids: Iterable[str]) -> None:
        wait([self.late[key] for key in language_ids if key in self.late])

    def _status(self, language_id: str) -> LanguageStatus | None:
        test = self.late.get(language_id)
        if test and test.done() and not test.cancelled() and not test.exception():
            return test.result()
        return self.statuses.get(language_id)

    def close(self) -> None:
        if self.late_tester:
            self.late_tester.shutdown(cancel_futures=True)
        if self.compiler_cache:
            self.compiler_cache.close()
        if self.host:
            self.host.close()


# Stands in where nothing is judged.
UNEXAMINED = Machine(None, None, {})


def open_machine(settings: Settings, cache_dir: Path | None = None) -> Machine:
    """With a `cache_dir`, slow self-tests are not repeated, and not waited for."""
    wanted = wanted_languages(settings)
    try:
        host = open_host(settings, cache_dir)
    except SandboxUnavailableError as error:
        return Machine(None, error.message, {})
    slow = [each for each in wanted if cache_dir and _has_slow_self_test(each)]
    checked = check_languages(host, (each for each in wanted if each not in slow))
    statuses = {status.language.id: status for status in checked}
    late, tester = {}, ThreadPoolExecutor(1)
    if cache_dir:
        passed = PassedSelfTests(host, cache_dir)
        for language in slow:
            if status := passed.recall(language):
                statuses[language.id] = status
            else:
                late[language.id] = tester.submit(passed.check, language)
    cache = CompilerCache(host)
    machine = Machine(host, None, statuses, cache, late, tester)
    for toolchain in machine.toolchains.values():
        prepare_shortcuts(toolchain, cache)
    return machine


def _has_slow_self_test(language: Language) -> bool:
    return language.slow_self_test and any(candidate_toolchains(language))


def open_host(settings: Settings, cache_dir: Path | None) -> SandboxHost:
    private = (settings.data_dir, settings.problems_dir, PACKAGE_DIR, PROBLEMS_DIR, MIGRATIONS_DIR)
    return SandboxHost(
        uid_when_root=settings.sandbox_uid,
        choice=settings.isolation,
        private=filter(None, private),
        runtime_parent=settings.runtime_dir,
        cache_dir=cache_dir,
    )


def wanted_languages(settings: Settings) -> list[Language]:
    for name in settings.languages:
        if language_named(name) is None:
            cause = say("GRIDJUDGE_LANGUAGES names {name}, which is not one of {known}.")
            raise SetupError("language-unknown", cause, name=name, known=", ".join(all_languages()))
    named = [language_named(name) for name in settings.languages]
    return [each for each in all_languages().values() if not named or each in named]
