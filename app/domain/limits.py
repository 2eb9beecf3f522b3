"""What one run of a program, and one upload, may use."""

from dataclasses import dataclass

KIB = 1024
MIB = 1024 * KIB


@dataclass(frozen=True)
class Limits:
    """A problem's limits for one case, before any language's allowance."""

    time_ms: int
    memory_mb: int
    output_kb: int


@dataclass(frozen=True)
class UploadLimits:
    """Bounds on one upload of maps."""

    max_bytes: int = 16 * MIB
    max_unpacked_bytes: int = 32 * MIB
    max_files: int = 500
    max_maps: int = 10_000


def describe_size(size: int) -> str:
    for unit, name in ((MIB, "MiB"), (KIB, "KiB")):
        if size >= unit and size % unit == 0:
            return f"{size // unit} {name}"
    return f"{size:,} bytes"
