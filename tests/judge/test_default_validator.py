import random
import subprocess
from importlib.util import find_spec
from pathlib import Path

import pytest
from pydantic import ValidationError

from app.judge.checking import TokenChecker
from app.judge.rules import Rules

WORDS = ["yes", "YES", "Yes", "no", "é", "É", "a1", "-", ".", "e5", "1.2.3", "1_0", "5x"]
NUMBERS = ["0", "-0", "1", "+1", "01", "1.", "1.0", ".5", "0.5", "5e-1", "1E2", "100", "100.5"]
NUMBERS += ["99.5", "101", "1.001", "0.999", "1.0011", "-1", "1e-9", "1e30", "1.0000001e30"]
SPACES = [" ", " ", "\n", "  ", "\t", "\r\n", " \n", "\f", "\v", "\n\n"]
TOLERANCES = ["0", "1e-6", "0.001", "0.005", "0.5", "1"]


def random_flags(rng):
    flags = [flag for flag in ("case_sensitive", "space_change_sensitive") if rng.random() < 0.35]
    for kind in rng.choice([[], [""], ["_absolute"], ["_relative"], ["_relative", "_absolute"]]):
        flags += [f"float{kind}_tolerance", rng.choice(TOLERANCES)]
    return flags


def random_pair(rng):
    """An answer, and an output that is a small change away from it."""
    answer = [rng.choice(["", "", " "])]
    for _ in range(rng.randrange(4)):
        answer += [rng.choice(rng.choice([WORDS, NUMBERS, NUMBERS])), rng.choice(SPACES)]
    output = list(answer)
    for _ in range(rng.choice([0, 1, 1, 1, 2])):
        place = rng.randrange(len(output))
        pool = NUMBERS if output[place] in NUMBERS else WORDS if place % 2 else SPACES
        near = pool.index(output[place]) + rng.randint(-3, 3) if output[place] in pool else 0
        changes = [pool[near % len(pool)]] * 4 + [output[place].swapcase(), "", rng.choice(WORDS)]
        output[place] = rng.choice(changes)
    return "".join(output).encode(), "".join(answer).encode()


def test_agrees_with_the_validator_of_problemtools(tmp_path):
    theirs = Path(find_spec("problemtools").origin).parent / "support" / "default_validator"
    answer_file, rng = tmp_path / "answer", random.Random(5)
    accepted_though_different = rejected = 0
    for _ in range(1000):
        flags, (output, answer) = random_flags(rng), random_pair(rng)
        answer_file.write_bytes(answer)
        command = [theirs, answer_file, answer_file, f"{tmp_path}/", *flags]
        code = subprocess.run(command, input=output, capture_output=True, check=False).returncode
        ours = 43 if TokenChecker.from_arguments(flags).mismatch(output, answer) else 42
        assert ours == code, (flags, output, answer)
        accepted_though_different += ours == 42 and output != answer
        rejected += ours == 43
    assert min(accepted_though_different, rejected) > 100


@pytest.mark.parametrize(
    ("output", "answer", "is_right"),
    [
        (b"0x10", b"16", False),
        (b"16", b"0x10", False),
        (b"inf", b"1e308", False),
        (b"nan", b"1", False),
        (b"NaN", b"nan", True),
        (b"infinity", b"inf", False),
        (b"1e", b"1", False),
        (b"1_0", b"10", False),
        (b"1e999 ", b"1e999", True),
    ],
)
def test_only_finite_decimals_are_numbers(output, answer, is_right):
    checker = TokenChecker.from_arguments(["float_tolerance", "0.1"])
    assert (checker.mismatch(output, answer) is None) == is_right


def test_a_long_output_is_compared_to_its_end():
    answer = b"123456 " * 100_000
    assert TokenChecker().mismatch(answer.replace(b" ", b"\r\n"), answer) is None
    assert "Item 100000 " in TokenChecker().mismatch(answer[:-2], answer).en


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("ignore_case", 'no flag "ignore_case"'),
        ("float_tolerance", "must be followed by a number"),
        ("float_tolerance -1", "must be followed by a number"),
        ("float_tolerance 1 float_absolute_tolerance 1", "set already"),
    ],
)
def test_faulty_flags_are_refused_by_name(flags, cause):
    with pytest.raises(ValidationError, match=cause):
        Rules(cases={"secret/1": {"validator_args": flags.split()}})
