"""Selections by a mask: what needs no wait, and that their laziness cannot be seen."""

import numpy as np
import pytest

from tests.support import check, sample


def waits(change):
    return change.readbacks + change.downloads


def test_an_update_under_a_mask_waits_for_nothing():
    def program(xp, s, mask):
        s[mask] *= -1
        return s

    change = check(program, sample((32, 32), "float64"), sample((32, 32), "bool", 1))
    assert waits(change) == 0
    assert change.dispatches <= 2


def test_means_under_masks_wait_for_nothing_and_plan_nothing():
    def program(xp, x, label):
        return xp.stack([x[label == k].mean(axis=0) for k in (0, 1, 2, 4)])

    inputs = sample((500, 3), "float64"), np.arange(500) ** 2 % 7
    check(program, *inputs, rtol=1e-12)
    change = check(program, *inputs, rtol=1e-12)
    assert (waits(change), change.plans) == (0, 0)


@pytest.mark.parametrize("size", [1, 15, 16, 17, 4096, 4097, 32768, 32769, 70001])
@pytest.mark.parametrize("density", [0, 0.3, 1])
def test_positions_across_the_edges_of_tiles(size, density):
    mask = np.random.default_rng(size).random(size) < density
    change = check(lambda xp, x, m: (x[m], xp.nonzero(m), (-x)[m]), np.arange(size), mask)
    assert change.readbacks <= 1
