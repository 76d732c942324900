"""The field of src/x25519/field.h, and for the M4 the whole ladder.

A product's top word is folded first. What it has from bit 255 on then starts the carry of the other
words, so that one pass leaves the result below 2^255 + 2^242.
"""

from collections.abc import Iterable, Iterator, Sequence

from mbkernels.generators.cortex_m.code import (
    WORDS,
    Code,
    Memory,
    Number,
    Operand,
    generator,
    m4_generator,
)
from mbkernels.generators.cortex_m.cores import Core
from mbkernels.generators.cortex_m.ct import field_products, field_sums, multiply
from mbkernels.generators.cortex_m.values import Value
from mbkernels.generators.emitter import carrying

FOLD, A24 = 38, 121666
TOP = WORDS - 1


@generator
def products(core: Core) -> Iterator[Code]:
    return field_products(core, "mb_f25519", _fold)


@generator
def sums(core: Core) -> Iterator[Code]:
    yield from field_sums(core, "mb_f25519", _sum, _difference)
    code = Code(core, "mb_f25519_add_a24", 3)
    r, a, b = code.numbers()
    r.store(_add_multiple(code, a, b, A24))
    yield code


@m4_generator
def ladder(core: Core) -> Iterator[Code]:
    """As src/x25519/ladder.c, with no call in a step."""
    code = Code(core, "mb_x25519_ladder", 4)
    points = x, z, sum_x, sum_z = [code.local() for _ in range(4)]
    u, pointers, place, last = code.local(), code.local(3), code.local(1), code.local(1)
    pointers.store(code.arguments[:3])
    given, one = list(code.numbers()[3]), [1, *[0] * TOP]
    for number, words in ((u, given), (sum_x, given), (sum_z, one), (x, one), (z, [0] * WORDS)):
        number.store(words)
    place.store([254])
    last.store([0])

    code.control("1:")
    bit = _bit(code, pointers[2], place[0])
    mask = code.op("sub", 0, code.op("eor", bit, last[0]))
    last.store([bit])
    code.op("uadd8", mask, mask)  # for `sel`
    _step(code, points, u)
    place.store([code.op("subs", place[0], 1)])
    code.control("bpl 1b")

    Memory(code, pointers[0]).store(x)
    Memory(code, pointers[1]).store(z)
    yield code


def _bit(code: Code, number: Value, place: Value) -> Value:
    word = code.op("ldr", number, code.op("lsl", code.op("lsr", place, 5), 2))
    return code.op("and", code.op("lsr", word, code.op("and", place, 31)), 1)


def _step(code: Code, points: Sequence[Memory], u: Memory) -> None:
    def mul(*factors: Number) -> list[Value]:
        return list(_fold(code, multiply(code, *factors)))

    def add(a: Number, b: Number, factor: int = 1) -> list[Value]:
        return list(_add_multiple(code, a, b, factor))

    def sub(a: Number, b: Number) -> list[Value]:
        return list(_difference(code, a, b))

    def pick(a: Number, b: Number) -> list[Value]:
        return [code.op("sel", first, second) for first, second in zip(a, b, strict=True)]

    x, z, sum_x, sum_z = points
    c, b = add(sum_x, sum_z), sub(x, z)
    cb = mul(b, c)
    d, a = sub(sum_x, sum_z), add(x, z)
    da = mul(a, d)
    sum_x.store(mul(add(da, cb)))
    sum_z.store(mul(mul(sub(da, cb)), u))
    bb = mul(pick(d, b))
    aa = mul(pick(c, a))
    x.store(mul(aa, bb))
    e = sub(aa, bb)
    z.store(mul(add(bb, e, A24), e))


def _fold(code: Code, wide: Sequence[Value]) -> Iterator[Value]:
    return _add_multiple(code, wide[:WORDS], wide[WORDS:], FOLD)


def _add_multiple(code: Code, a: Number, b: Number, factor: int) -> Iterator[Value]:
    multiply_add = _MultiplyAdd(code, factor)
    top, excess = multiply_add(a[TOP], 0, b[TOP])
    top, carry = _split(code, top, excess)
    for place in range(TOP):
        word, carry = multiply_add(a[place], carry, b[place])
        yield word
    yield code.op("add", top, carry)


def _split(code: Code, top: Value, excess: Value) -> tuple[Value, Value]:
    """A top word below bit 255, and what the rest is worth."""
    twice = code.op("adds", top, top)
    excess = code.op("adcs", excess, excess)
    return code.op("lsr", twice, 1), code.op("mul", excess, 19)


class _MultiplyAdd:
    """The two words of a + carry + factor b, for a factor of up to 17 bits."""

    def __init__(self, code: Code, factor: int) -> None:
        self._code, self._is_long = code, factor >> 16
        self._factor: Operand = factor if code.core.has_umaal else factor & 0xFFFF
        if code.core.is_narrow and factor >> 8:
            self._factor = code.op("add", code.op("lsl", factor >> 8 & 0xFF, 8), factor & 0xFF)

    def __call__(self, a: Value, carry: Operand, b: Value) -> Sequence[Value]:
        code = self._code
        if code.core.has_umaal:
            return code.ops("umaal", a, carry, b, self._factor)
        even, odd = code.op("uxth", b), code.op("lsr", b, 16)
        low, middle = code.op("mul", even, self._factor), code.op("mul", odd, self._factor)
        if carry:
            low = code.op("add", low, carry)
        if self._is_long:
            middle = code.op("add", middle, even)
        high = code.op("lsr", middle, 16)
        low = code.op("adds", low, code.op("lsl", middle, 16))
        high = code.op("adcs", high, odd if self._is_long else 0)
        return code.op("adds", low, a), code.op("adcs", high, 0)


def _sum(code: Code, a: Iterable[Value], b: Iterable[Value]) -> Iterator[Value]:
    *words, top = code.chain("adds", a, b)
    top, worth = _split(code, top, code.carry())
    return _correct(code, "adds", [*words, top], worth)


def _difference(code: Code, a: Iterable[Value], b: Iterable[Value]) -> Iterator[Value]:
    """b is so far below 2^256 that paying for a borrow cannot borrow again."""
    words = code.chain("subs", a, b)
    return _correct(code, "subs", words, code.op("and", code.borrow(), FOLD))


def _correct(code: Code, first: str, words: Sequence[Value], small: Value) -> Iterator[Value]:
    for place, word in enumerate(words):
        yield code.op(carrying(first, place), word, 0 if place else small)
