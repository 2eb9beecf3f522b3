"""The benchmark's own check tells a sound counterexample from each kind of faulty one."""

from pathlib import Path

from app.packages.package import read_package
from app.packages.unpacking import unpack_path
from app.packages.workbench import Workbench
from benchmarks.auditing import Auditor, Fault

BACKPACK = Path(__file__).parents[2] / "benchmarks/packages/backpack"


def test_each_fault_is_found(bench, spool):
    package = read_package(unpack_path(BACKPACK, spool, []), [])
    auditor = Auditor(Workbench(bench.host, {}), package, spool, package.limits)
    (wrong,) = (each for each in package.examples if each.program.name == "reuses_items.py")

    def faults(given, expected):
        return set(auditor.faults(wrong, given, expected))

    assert faults(b"1 2\n1 5\n", b"5\n") == set()
    # Only the second group's flags allow this value.
    assert faults(b"1 2\n1 500\n", b"500\n") == set()
    assert faults(b"1 2\n0 5\n", b"5\n") == {Fault.INVALID}
    assert faults(b"1 1\n1 5\n", b"5\n") == {Fault.UNTRUE}
    assert faults(b"1 2\n1 5\n", b"6\n") == {Fault.UNTRUE}
    secret = package.cases["secret/group1/02"]
    assert Fault.HIDDEN in faults(secret.input.read().replace(b"\n", b" "), secret.answer.read())
