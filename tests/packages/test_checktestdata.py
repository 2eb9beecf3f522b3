"""Input validators in Checktestdata, converted and run in the sandbox."""

import pytest

from app.judge.package_programs import PackageProgramError, open_package_program
from app.packages.files import PackageFileError
from app.packages.package import read_package
from app.packages.programs import input_validators
from app.packages.workbench import Workbench
from tests.support.packages import scoring

VALID, INVALID = 42, 43
DISTINCT = """# 互不相同
INT(1, 5, n) SPACE FLOATP(0, 0.5, 1, 2) NEWLINE
REPI(i, n, SPACE) INT(-9, 9, a[i]) END NEWLINE
ASSERT(UNIQUE(a))
"""


@pytest.fixture
def opened(bench, unpack):
    def opened(path, script):
        package = read_package(unpack(scoring() | {f"input_validators/{path}": script}), [])
        validator = input_validators(package.files, package.supplement)[0]
        program = Workbench(bench.host, {}).build(package, validator).for_judging()
        return open_package_program(bench.host, program, package.fetch)

    return opened


@pytest.mark.parametrize("path", ["distinct.ctd", "distinct/list.ctd"])
def test_a_script_tells_valid_inputs_from_others(opened, path):
    wanted = {
        b"2 0.5\n-9 9\n": VALID,
        b"2 0.51\n1 2\n": INVALID,
        b"2 0.5\n1 1\n": INVALID,
        b"2 0.5\n1  2\n": INVALID,
        b"2 0.5\n1 2\n\n": INVALID,
        b"\xff": INVALID,
        b"": INVALID,
    }
    with opened(path, DISTINCT) as validator:
        assert {text: validator.run(text).exit_code for text in wanted} == wanted
        assert b"10 outside of range [-9, 9]" in validator.run(b"1 0.1\n10\n").stderr


def test_a_script_ignores_flags(opened):
    with opened("distinct.ctd", DISTINCT) as validator:
        assert validator.run(b"1 0.1\n1\n", ["--max-n", "3"]).exit_code == VALID


def test_a_mistake_in_a_script_is_located(opened):
    with pytest.raises(PackageProgramError, match=r"(?s)bad\.ctd.*2:\d"):
        opened("bad.ctd", "INT(1, 5) NEWLINE\nINT(1 5)\n")


def test_an_output_validator_cannot_be_a_script(unpack):
    with pytest.raises(PackageFileError, match="Checktestdata is not supported"):
        read_package(unpack(scoring() | {"output_validator/check.ctd": DISTINCT}), [])
