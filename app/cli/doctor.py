"""gridjudge doctor."""

import os
from contextlib import closing

from app.domain.errors import GridjudgeError
from app.domain.wording import Wording
from app.judge.machine import Machine, open_machine
from app.sandbox import SandboxHost
from app.settings import Settings

GET_LANDLOCK = "It needs Linux 5.13 or later, with landlock in the kernel's lsm= list."
GET_BUBBLEWRAP = (
    "It needs the package bubblewrap and unprivileged user namespaces, which Docker and "
    "Ubuntu 24.04 forbid by default. Landlock alone is enough."
)
CANNOT_FORK = "Forking it fails here, so it starts anew for each case, which is slower."


def examine(settings: Settings) -> bool:
    """True if programs can be judged here in at least one language, and sign-on works."""
    return all([_examine_judging(settings), examine_sign_on(settings)])


def _examine_judging(settings: Settings) -> bool:
    with closing(open_machine(settings)) as machine:
        print("Isolation")
        if machine.host is None:
            _row(False, "sandbox", machine.why_no_sandbox)
            print("\nSource submissions are refused here. Answers still work.")
            return False
        _report_isolation(machine.host)
        print("\nLanguages (install commands are for Debian and Ubuntu)")
        _report_languages(machine)
        return bool(machine.toolchains)


def _report_isolation(host: SandboxHost) -> None:
    isolation = host.isolation
    whose = "an id that owns nothing" if os.geteuid() == 0 else "the judge's own user"
    _row(True, "user", f"programs run as {host.uid}, {whose}")
    _row(True, "seccomp", "with rlimits and no new privileges")
    if isolation.landlock_abi:
        _row(True, "Landlock", f"version {isolation.landlock_abi}")
    else:
        _row(False, "Landlock", isolation.why_no_landlock, GET_LANDLOCK)
    if isolation.bubblewrap:
        _row(True, "bubblewrap", str(isolation.bubblewrap))
    else:
        _row(False, "bubblewrap", isolation.why_no_bubblewrap, GET_BUBBLEWRAP)


def _report_languages(machine: Machine) -> None:
    for language_id, status in machine.statuses.items():
        if toolchain := status.toolchain:
            found = f"{status.language.name}: {toolchain.version}, {toolchain.tool}"
            is_slower = status.language.fork_test and not toolchain.forks
            _row(True, language_id, found, *([CANNOT_FORK] if is_slower else []))
        else:
            _row(False, language_id, status.why_not, f"To get it: {status.language.install}")


def examine_sign_on(settings: Settings) -> bool:
    if settings.student_passwords and not (settings.oidc_issuer or settings.cas_url):
        return True
    # Only now, since it brings the database's libraries along.
    from app.services.accounts import sign_on

    print("\nSingle sign-on")
    providers, works = sign_on.offered(settings), True
    for protocol, name in providers.items():
        callback = f"It must allow the address {sign_on.callback_url(settings, protocol)}"
        try:
            sign_on.check(settings, protocol)
            _row(True, protocol, f"{name} answers", callback)
        except GridjudgeError as error:
            _row(False, protocol, error.message, callback)
            works = False
    if not settings.student_passwords:
        way = "" if providers else ", so they can come in only from an LMS"
        _row(True, "passwords", f"off for students{way}")
    return works


def _row(works: bool, name: str, *lines: str | Wording | None) -> None:
    start = f"  {'ok' if works else 'no':<4}{name:<12}"
    print(start + f"\n{' ' * len(start)}".join(map(str, lines)))
