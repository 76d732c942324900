"""The field, integers and scalars. Their assembly has paths that random values seldom take."""

from itertools import product
from math import gcd

import pytest
from hypothesis import given
from hypothesis import strategies as st

from motebench.simulation.arguments import Buffer
from tests.kernels.fastest_builds import ASSEMBLY, fastest, nightly
from tests.kernels.field.prime.test_field import (  # noqa: F401
    test_edge_values,
    test_random_and_patterned_values,
    test_results_may_alias_inputs,
    test_the_inverse_of_zero_is_zero,
)
from tests.kernels.targets import edges, numbers
from tests.nist import read_vectors


@pytest.fixture(scope="module", params=[*ASSEMBLY, "host8", *map(nightly, ["host16", "host32"])])
def field(request):
    return fastest(request.param)


def words(build, value, size):
    """A number of at least `size` bytes, and its length."""
    step = build.setting.word_bits // 8
    return Buffer(value.to_bytes(size + -size % step, "little")), -(-size // step)


def first_buffer(done):
    return int.from_bytes(done.buffers[0], "little")


def near_powers(p):
    """Values at which a correction by 2^31 + 1 carries or borrows through some number of bytes."""
    powers = [1 << shift for shift in range(32, 161, 8)]
    steps = (-(1 << 31) - 1, -(1 << 30), -1, 0, 1, 1 << 31)
    return [(power + step) % p for power in powers for step in steps] + edges(p)


def test_corrections_run_through_any_number_of_words(field):
    p = field.setting.curve.modulus
    other = p - 0xABCDEF
    for result in near_powers(p):
        field.check("field-add", a=other, b=(result - other) % p)
        field.check("field-sub", a=(result + other) % p, b=other)
        for a in (other, other // 3):
            field.check("field-mul", a=a, b=result * pow(a, -1, p) % p)
        if pow(root := pow(result, (p + 1) // 4, p), 2, p) == result:
            field.check("field-sqr", a=root)
        for name, a in (("mb_fe_halve", 2 * result % p), ("mb_fe_negate", -result % p)):
            shared, _ = words(field, a, 20)
            assert first_buffer(field.call(name, shared, shared)) == result, (name, a)


def test_products_of_halves_that_are_equal_extreme_or_in_either_order(field):
    halves = (0, 1, 1 << 79, (1 << 80) - 256, (1 << 80) - 1)
    values = [high << 80 | low for high, low in product(halves, halves)]
    for a in values:
        field.check("int-sqr", a=a)
        for b in values[::2]:
            field.check("int-mul", a=a, b=b)


@given(st.data())
def test_products_at_and_around_the_unrolled_length(field, data):
    for a_size, b_size in [(20, 20), data.draw(st.tuples(*[st.integers(19, 24)] * 2))]:
        a, b = data.draw(numbers(8 * a_size)), data.draw(numbers(8 * b_size))
        left, right = words(field, a, a_size), words(field, b, b_size)
        junk = b"\xa5" * len(left[0].data + right[0].data)
        assert first_buffer(field.call("mb_int_mul", junk, *left, *right)) == a * b
        assert first_buffer(field.call("mb_int_sqr", left[0].data * 2, *left)) == a * a


def check_inverse(build, x, m, size):
    shared, _ = words(build, x, size)
    done = build.call("mb_int_invert", shared, shared, *words(build, m, size), returns="u8")
    expected = (1, pow(x, -1, m)) if gcd(x, m) == 1 else (0, 0)
    assert (done.return_value, first_buffer(done)) == expected, (x, m)


@given(st.data(), st.sampled_from([1, 2, 3, 8, 20, 21, 22, 23, 32]))
def test_inversion_for_any_odd_modulus_or_says_no(field, data, size):
    m = max(3, data.draw(numbers(8 * size)) | 1)
    check_inverse(field, data.draw(numbers(8 * size)) % m, m, size)


def test_inversion_when_a_difference_ends_in_many_zeros(field):
    for m in (field.setting.curve.n, (1 << 168) - 1):
        for shift in (1, 6, 7, 8, 9, 15, 16, 17, 31, 32, 33, 64, 159):
            check_inverse(field, m - (1 << shift), m, 21)
            check_inverse(field, 1 << shift, m, 21)


@pytest.mark.parametrize("size", [255, 256])
def test_inversion_around_the_range_of_an_8_bit_count(size):
    check_inverse(fastest("micaz"), 3**1200, (1 << 8 * size) - 3, size)


@given(st.data())
def test_any_number_up_to_twice_a_scalar_is_reduced_modulo_n(field, data):
    n, size = field.setting.curve.n, len(words(field, 0, 21)[0].data)
    top = (1 << 16 * size) - 1
    multiple = data.draw(numbers(16 * size)) // n * n
    for a in (multiple, max(0, multiple - 1), top, n - 1, n, data.draw(numbers(16 * size))):
        operand = words(field, a, max(1, (a.bit_length() + 7) // 8))
        assert first_buffer(field.call("mb_scalar_reduce", bytes(size), *operand)) == a % n


@pytest.mark.parametrize("board", ["micaz", "telosb"])
def test_sha1_in_assembly_on_nists_messages_and_on_several_blocks(board):
    build = fastest(board)
    for vector in read_vectors("hashes/SHA1/SHA1ShortMsg.rsp"):
        message = bytes.fromhex(vector["Msg"])[: int(vector["Len"]) // 8]
        assert build.check("sha1", message=message)["digest"].hex() == vector["MD"]
    for size in (119, 120, 128, 1000):
        build.check("sha1", message=bytes(i % 251 for i in range(size)))
