"""Preset fastest on the curves that have no field in assembly of their own."""

from itertools import product

import pytest

from tests.kernels.field.prime.test_field import (  # noqa: F401
    OPERATIONS,
    PRIME_CURVES,
    test_edge_values,
    test_random_and_patterned_values,
    test_reduction_at_the_multiples_of_p_and_the_extremes,
    test_results_may_alias_inputs,
)
from tests.kernels.targets import edges, kernels
from tests.support import nightly_unless

BUILDS = [
    *product(["cortex-m0", "cortex-m4", "imote2"], PRIME_CURVES),
    *product(["micaz", "telosb", "cortex-m3"], ["secp128r1", "secp192k1"]),
]
QUICK = [("cortex-m0", "secp160r1"), ("cortex-m4", "secp128r1")]


@pytest.fixture(
    scope="module", params=[nightly_unless(each in QUICK, each) for each in BUILDS], ids="-".join
)
def field(request):
    board, curve = request.param
    return kernels(board, OPERATIONS, functions="mb_fe_negate", preset="fastest", curve=curve)


def test_sums_just_below_and_above_p_and_negation(field):
    setting, p = field.setting, field.setting.curve.modulus
    for a in edges(p):
        for step in (-1, 0, 1):
            field.check("field-add", a=a, b=(step - a) % p)
        packed = setting.pack(setting.element, a)
        done = field.call("mb_fe_negate", setting.blank(setting.element), packed)
        assert setting.unpack(setting.element, done.buffers[0]) == [-a % p]
