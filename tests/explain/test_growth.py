"""Hints about the growth of a program's time, from made-up timings."""

from random import Random

import pytest

from app.explain.growth import growth_hint

SIZES = [4, *(500 * 2**power for power in range(11))]
QUICK = [(size, 2) for size in SIZES]
LINEAR = [(size, 15 + size // 500) for size in SIZES]


def hint_for(work, reference=QUICK, *, sizes=SIZES, start_up=15, limit=2000, noise=lambda: 1):
    own = []
    for size in sizes:
        own.append((size, min(limit, round((start_up + work(size)) * noise()))))
        if own[-1][1] == limit:
            break
    return growth_hint(own, reference, cut_off=own[-1][1] == limit)


@pytest.mark.parametrize("start_up", [1, 15, 60])
def test_quadratic_time_is_named_whatever_the_start_up(start_up):
    hint = hint_for(lambda n: n * n / 40_000, start_up=start_up)
    assert hint.code == "polynomial-growth"
    assert "about 4 times" in hint.message.en
    assert "too quick to measure" in hint.message.en


def test_cubic_time_is_set_beside_a_linear_reference():
    words = hint_for(lambda n: n**3 / 4e7, LINEAR).message.en
    assert "about 8 times" in words
    assert "only about doubles" in words


def test_exponential_time_is_named():
    hint = hint_for(lambda n: 2**n / 2e5, sizes=[4, 16, 20, 25, 31, 39])
    assert hint.code == "explosive-growth"


def test_a_reference_that_grows_alike_or_was_not_measured_leaves_no_hint():
    alike = [(size, 1 + size * size // 10**6) for size in SIZES]
    for reference in (alike, QUICK[:2], [], [(size, 900) for size in SIZES]):
        assert hint_for(lambda n: n * n / 40_000, reference) is None


def test_a_sudden_hang_is_no_growth():
    assert hint_for(lambda n: 10**6 * (n > 5000)) is None
    assert hint_for(lambda n: n / 20 + 10**6 * (n > 5000)) is None


def test_noise_does_not_make_linear_time_look_worse():
    rng = Random(1)
    for _ in range(500):
        per_item, start_up = 10 ** rng.uniform(-3, -0.5), rng.choice([1, 15, 60, 200])
        work = per_item.__mul__
        assert hint_for(work, start_up=start_up, noise=lambda: rng.uniform(0.85, 1.15)) is None


@pytest.mark.parametrize("own", [[], [(5, 2000)], [(3, 1), (3, 100), (3, 2000)], [(0, 0), (1, 0)]])
def test_timings_that_show_no_growth_give_no_hint(own):
    assert growth_hint(own, QUICK) is None
    assert growth_hint(own, QUICK, cut_off=True) is None
