"""Installs the system packages that the tests need, where it may. Prints those still missing."""

import os
import shutil
import stat
import subprocess
import sys
import tempfile
from pathlib import Path

# Debian's and Ubuntu's package, and the program that shows it is there.
PROGRAMS = {
    "gcc": "gcc",
    "g++": "g++",
    "python3": "python3",
    "default-jdk-headless": "javac",
    "pypy3": "pypy3",
    "nodejs": "node",
    "golang-go": "go",
    "rustc": "rustc",
    "mono-mcs": "mcs",
    "fp-compiler": "fpc",
    "ruby": "ruby",
    "php-cli": "php",
    "bubblewrap": "bwrap",
    "chromium": "chromium",
    "postgresql": "pg_ctlcluster",
    "curl": "curl",
    "git": "git",
    "openssl": "openssl",
    "util-linux": "setpriv",
}
# Libraries that are installed with a package, as the language's self-test needs them.
COMPANIONS = {
    "mono-mcs": ["libmono-system-numerics4.0-cil"],
    "php-cli": ["php-bcmath", "php-gmp", "php-mbstring"],
}
USUAL_FOLDERS = ("/usr/local/bin", "/usr/bin")
# Installing these would start a web server on port 80, now and at every boot. So only the program
# is taken from each package, from this path in it.
PROXIES = {"nginx": "usr/sbin/nginx", "caddy": "usr/bin/caddy"}
PROXY_FOLDER = Path(__file__).resolve().parents[1] / ".venv/proxies"


def missing_packages() -> list[str]:
    missing = [package for package, program in PROGRAMS.items() if not find_usable(program)]
    missing += [each for package in missing for each in COMPANIONS.get(package, [])]
    if "php-cli" not in missing:
        modules = subprocess.check_output(["php", "-m"], text=True).split()
        missing += [
            each for each in COMPANIONS["php-cli"] if each.removeprefix("php-") not in modules
        ]
    gcc = find_usable("gcc")
    if gcc is None or not can_link(gcc):
        missing.append("libc6-dev")
    elif not can_link(gcc, "-fsanitize=address,undefined"):
        # This package brings the libasan and libubsan that match the compiler.
        version = subprocess.check_output([gcc, "-dumpversion"], text=True)
        missing.append(f"libgcc-{version.strip().partition('.')[0]}-dev")
    return missing


def missing_proxies() -> list[str]:
    return [name for name in PROXIES if not find_proxy(name)]


def find_proxy(name: str) -> str | None:
    """The path of the machine's own nginx or Caddy, or else of the unpacked one."""
    folders = [*os.get_exec_path(), "/usr/sbin", str(PROXY_FOLDER)]
    return shutil.which(name, path=os.pathsep.join(folders))


def find_usable(program: str) -> Path | None:
    """One that a sandbox could run, which the first on PATH often is not."""
    for folder in (*os.get_exec_path(), *USUAL_FOLDERS):
        found = shutil.which(program, path=folder)
        if found is None:
            continue
        path = Path(found).resolve()
        needs_home = path.name in ("rustup", "ccache") or path.parent.name == "shims"
        # Under root, programs run as a user who owns nothing.
        if not needs_home and (os.geteuid() != 0 or is_open_to_all(path)):
            return path
    return None


def is_open_to_all(path: Path) -> bool:
    return all(each.stat().st_mode & stat.S_IXOTH for each in (path, *path.parents))


def can_link(gcc: Path, *flags: str) -> bool:
    with tempfile.TemporaryDirectory() as folder:
        built = subprocess.run(
            [gcc, *flags, "-x", "c", "-", "-o", f"{folder}/program"],
            input=b"#include <stdio.h>\n#include <linux/seccomp.h>\nint main(void) { return 0; }",
            capture_output=True,
            check=False,
        )
    return built.returncode == 0


def apt_as_root() -> list[str] | None:
    """The command that runs apt-get as root, or None if that would take a password."""
    sudo = [] if os.geteuid() == 0 else ["sudo", "--non-interactive"]
    if sudo and not (shutil.which("sudo") and run(*sudo, "true")):
        return None
    apt = [*sudo, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]
    return [*apt, "-o", "DPkg::Lock::Timeout=120"]


def install(packages: list[str]) -> str | None:
    """Returns why it could not."""
    if not shutil.which("apt-get"):
        return "there is no apt-get"
    if not (apt := apt_as_root()):
        return "that takes root, or sudo without a password"
    print(f"Installing system packages: {' '.join(packages)}", file=sys.stderr)
    # One unreachable source fails the update, yet the others may be enough.
    run(*apt, "update")
    installed = run(*apt, "install", "--yes", "--no-install-recommends", *packages)
    return None if installed else "apt-get failed"


def unpack_proxy(name: str) -> str | None:
    """Takes the program out of its package, without installing that. Returns why it could not."""
    if not shutil.which("apt-get"):
        return "there is no apt-get"
    print(f"Unpacking {name} into {PROXY_FOLDER}", file=sys.stderr)
    PROXY_FOLDER.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=PROXY_FOLDER) as folder:
        download = ("apt-get", "-qq", "download", name)
        # The lists of packages may be absent or stale.
        if not run(*download, cwd=folder) and (apt := apt_as_root()):
            run(*apt, "update")
            run(*download, cwd=folder)
        for package in list(Path(folder).glob("*.deb")):
            run("dpkg-deb", "--extract", str(package), folder)
        program = Path(folder, PROXIES[name])
        if not program.is_file():
            return "apt-get found no package that holds it"
        program.replace(PROXY_FOLDER / name)
    return None


def run(*command: str, cwd: str | None = None) -> bool:
    return subprocess.call(command, stdin=subprocess.DEVNULL, stdout=sys.stderr, cwd=cwd) == 0


def main() -> None:
    if missing := missing_packages():
        if why_not := install(missing):
            print(f"Cannot install {' '.join(missing)}: {why_not}.", file=sys.stderr)
        missing = missing_packages()
    for name in missing_proxies():
        if why_not := unpack_proxy(name):
            print(f"Cannot unpack {name}: {why_not}.", file=sys.stderr)
            missing.append(name)
    print(" ".join(missing))


if __name__ == "__main__":
    main()
