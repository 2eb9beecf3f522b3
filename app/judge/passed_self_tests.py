"""Remembers which slow self-tests passed, until something changes that they depend on."""

import hashlib
import os
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from app import __version__
from app.judge.self_test import LanguageStatus, check_language
from app.languages.catalog import Language
from app.languages.toolchain import Toolchain, candidate_toolchains
from app.sandbox import SandboxHost
from app.sandbox.view import SYSTEM


@dataclass(frozen=True)
class PassedSelfTests:
    host: SandboxHost
    folder: Path

    def recall(self, language: Language) -> LanguageStatus | None:
        with suppress(OSError, ValueError):
            fingerprint, version, _ = self._record(language).read_text("utf-8").split("\n")
            for toolchain in candidate_toolchains(language):
                if self._fingerprint(toolchain) == fingerprint:
                    return LanguageStatus(language, replace(toolchain, version=version))
        return None

    def check(self, language: Language) -> LanguageStatus:
        status = check_language(self.host, language)
        if toolchain := status.toolchain:
            # The record only saves time.
            with suppress(OSError):
                self.folder.mkdir(parents=True, exist_ok=True)
                record = f"{self._fingerprint(toolchain)}\n{toolchain.version}\n"
                self._record(language).write_text(record, "utf-8")
        return status

    def _record(self, language: Language) -> Path:
        return self.folder / f"self-test-{language.id}"

    def _fingerprint(self, toolchain: Toolchain) -> str:
        """Adding, updating or removing a program or a library changes one of these paths."""
        paths = (path for path in (*SYSTEM, *toolchain.readable) if path.exists())
        facts = (
            (__version__, os.uname().release, self.host.uid, self.host.isolation.layers),
            (toolchain.language.model_dump_json(), toolchain.extra_flags, toolchain.quick_flags),
            [(path, path.stat().st_ctime_ns) for path in paths],
        )
        return hashlib.sha256(repr(facts).encode()).hexdigest()
