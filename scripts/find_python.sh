# shellcheck shell=sh
# Sourced by serve and test, which set $root to the checkout.

# Sets $python. A name on PATH proves little: it may be too old, a shim with no version behind it,
# or Debian's python3-minimal, which lacks most of the standard library.
find_python() {
    if [ -n "${PYTHON:-}" ]; then
        set -- "$PYTHON"
    else
        set -- python3 python3.13 python3.12 python3.11 python3.14 python3.15 python \
            /usr/bin/python3 "${root:?}/.venv/bin/python"
    fi
    for python; do
        if "$python" -I -c 'import sqlite3, ssl, sys, venv; sys.exit(sys.version_info < (3, 11))' \
            </dev/null >/dev/null 2>&1; then
            return
        fi
    done
    cat >&2 <<END
gridjudge needs Python 3.11 or later, with its sqlite3, ssl and venv modules.
Tried: $*
  Debian 12, Ubuntu 24.04 and later:  apt install python3 python3-venv
  Fedora, RHEL 9 and its kin:         dnf install python3.12
If it is installed elsewhere, name it: PYTHON=/path/to/python3 $0
END
    exit 1
}
