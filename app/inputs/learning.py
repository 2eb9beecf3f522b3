"""Learns models from a problem's test inputs."""

from collections.abc import Sequence
from pathlib import Path

from app.inputs.model import InputModel


def learn(inputs: Sequence[Path], samples: Sequence[Path] = ()) -> list[InputModel]:
    """Returns the models that fit the inputs, the most specific first."""
    try:
        tests = [
            [list(map(int, line.split())) for line in path.read_bytes().splitlines()]
            for path in inputs
        ]
        text = "".join(
            " ".join(f"int({min(seen)}..{max(seen)})" for seen in zip(*lines, strict=True)) + "\n"
            for lines in zip(*tests, strict=True)
        )
    except ValueError:
        return []
    return [InputModel.from_text(text)] if text else []
