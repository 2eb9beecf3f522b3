import pytest

from app.domain.limits import Limits
from app.domain.verdicts import Verdict
from app.explain.timing import Timing
from app.languages.catalog import all_languages
from app.services.problems.case_timings import warnings_about

LIMITS = Limits(time_ms=1000, memory_mb=64, output_kb=64)


@pytest.mark.parametrize("language", ["c", "python"])
def test_an_example_may_take_half_of_what_its_language_is_allowed(language):
    allowed = all_languages()[language].allowance.apply(LIMITS).time_ms
    timings = [Timing(f"{ms}", language, Verdict.AC, ms) for ms in (allowed // 2, allowed // 2 + 1)]
    [warning] = warnings_about(timings, LIMITS)
    assert f"takes {allowed // 2 + 1} of its {allowed} ms" in warning.en
