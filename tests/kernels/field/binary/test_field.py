from itertools import product

import pytest
from hypothesis import given

from motebench.simulation.arguments import Buffer
from tests.kernels.binary_builds import FASTEST, nightly_except
from tests.kernels.targets import HOSTS, TARGETS, kernels, numbers

OPERATIONS = "field-add field-sub field-mul field-sqr field-inv field-reduce"
ORIGINAL = {"binary_mul": "comb", "binary_reduce": "words"}
PRINTED = {"binary_steps": "printed", "binary_invert": "textbook"}
WIDE_WORDS = FASTEST | {"binary_mul": "comb-unrolled"}
BUILDS = {
    **{target: (target, {}) for target in TARGETS},
    **{f"{target}-original": (target, ORIGINAL) for target in (*HOSTS, "micaz")},
    **{f"{target}-printed": (target, PRINTED) for target in (*HOSTS, "micaz")},
    **{f"{t}-printed-original": (t, PRINTED | ORIGINAL) for t in ("host8", "micaz")},
    "micaz-fastest": ("micaz", FASTEST),
    **{f"{t}-fastest": (t, WIDE_WORDS) for t in ("host32", "cortex-m0", "imote2", "c6416")},
}
QUICK = (
    *("host8", "host16", "host32", "micaz-original", "micaz-fastest"),
    *("host32-fastest", "micaz-printed", "host8-printed-original"),
)
ONES = (1 << 163) - 1
EDGES = [0, 1, 2, 0xC9, ONES, ONES // 3, ONES ^ ONES // 3, 1 << 160, 1 << 162, 7 << 160, ONES >> 3]


@pytest.fixture(
    scope="module",
    params=nightly_except(BUILDS, *QUICK),
)
def field(request):
    target, options = BUILDS[request.param]
    return kernels(target, OPERATIONS, preset="tinyecck", **options)


def test_edge_values(field):
    for a, b in product(EDGES, EDGES):
        for name in ("field-add", "field-sub", "field-mul"):
            field.check(name, a=a, b=b)


def test_every_power_of_z(field):
    # Reduction and squaring are linear, so these cover them whole.
    for power in range(325):
        field.check("field-reduce", a=1 << power)
    for power in range(163):
        field.check("field-sqr", a=1 << power)
        field.check("field-mul", a=1 << power)
        field.check("field-mul", b=1 << power)


def test_the_square_of_every_byte_in_every_place(field):
    # Tables are indexed by a byte.
    for byte in range(256):
        field.check("field-sqr", a=int.from_bytes(bytes([byte]) * 21) & ONES)


def test_inverses_whose_quotients_are_long(field):
    for a in (*EDGES[1:], *(1 << power for power in range(0, 163, 7))):
        field.check("field-inv", a=a)


@given(numbers(163), numbers(163), numbers(325))
def test_random_and_patterned_values(field, a, b, wide):
    field.check("field-add", a=a, b=b)
    field.check("field-mul", a=a, b=b)
    field.check("field-sqr", a=a)
    field.check("field-inv", a=a or 1)
    field.check("field-reduce", a=wide)


def test_results_may_alias_inputs(field):
    setting, a = field.setting, ONES - 0x1234567
    square = setting.curve.field_mul(a, a)
    for name, count, expected in [
        ("mb_fe_add", 3, 0),
        ("mb_fe_mul", 3, square),
        ("mb_fe_sqr", 2, square),
        ("mb_fe_invert", 2, setting.curve.field_inv(a)),
    ]:
        shared = Buffer(setting.pack(setting.element, a))
        done = field.call(name, *[shared] * count)
        assert setting.unpack(setting.element, done.buffers[0]) == [expected], name


def test_a_product_may_replace_either_factor(field):
    setting, a, b = field.setting, ONES - 0x1234567, ONES // 7
    expected = setting.pack(setting.element, setting.curve.field_mul(a, b))
    for replaced in (0, 1):
        factors = [Buffer(setting.pack(setting.element, value)) for value in (a, b)]
        assert field.call("mb_fe_mul", factors[replaced], *factors).buffers[0] == expected


def test_the_inverse_of_zero_is_zero(field):
    setting = field.setting
    zero = setting.pack(setting.element, 0)
    assert field.call("mb_fe_invert", setting.blank(setting.element), zero).buffers[0] == zero
