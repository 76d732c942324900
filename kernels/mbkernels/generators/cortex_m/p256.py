"""The field of secp256r1: p = x^8 - x^7 + x^6 + x^3 - 1, in words of x = 2^32.

The reduction is Barrett's, with no long product, since x^16 / p is (x + 1)(x^7 - x^4 - x^2) + 3 and
a fraction. The quotient is taken with a word below its point, and a little too large. So its whole
part is right or 1 too much, and adding p under a mask is the only correction.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, repeat

from mbkernels.generators.cortex_m.code import WORDS, Code, Number, Operand, generator, m4_generator
from mbkernels.generators.cortex_m.cores import Core
from mbkernels.generators.cortex_m.ct import (
    HALVES,
    PAIRS,
    field_products,
    field_sums,
    halved,
    multiply,
)
from mbkernels.generators.cortex_m.values import Value
from mbkernels.generators.emitter import carrying

P = (-1, -1, -1, 0, 0, 0, 1, -1)


@generator
def products(core: Core) -> Iterator[Code]:
    return field_products(core, "mb_fe", _reduced, *HALVES)


@generator
def reduction(core: Core) -> Iterator[Code]:
    code = Code(core, "mb_fe_reduce", 2)
    r, wide = code.numbers()
    r.store(_reduced(code, [*wide.part(0, 2 * WORDS), 0]), *HALVES)
    yield code


@generator
def sums(core: Core) -> Iterator[Code]:
    yield from field_sums(core, "mb_fe", _sum, _difference)
    code = Code(core, "mb_fe_negate", 2)
    r, a = code.numbers()
    r.store(_difference(code, repeat(0, WORDS), a.stream(*PAIRS)), *HALVES)
    yield code


@generator
def halving(core: Core) -> Iterator[Code]:
    code = Code(core, "mb_fe_halve", 2)
    r, a = code.numbers()
    r.store(_half(code, list(a.stream(*HALVES))))
    yield code


@m4_generator
def doubling(core: Core) -> Iterator[Code]:
    """As src/ec/prime/halved_double.c, with no call."""
    code = Code(core, "mb_ec_double", 1)
    x, y, z = (code.numbers()[0].part(WORDS * place, WORDS) for place in range(3))

    def mul(*factors: Number) -> list[Value]:
        return list(_reduced(code, multiply(code, *factors)))

    def add(a: Number, b: Number) -> list[Value]:
        return list(_sum(code, a, b))

    def sub(a: Number, b: Number) -> list[Value]:
        return list(_difference(code, a, b))

    zz = mul(z)
    t = mul(sub(x, zz), add(x, zz))
    m = add(list(_half(code, t)), t)
    z.store(mul(z, y))
    yy = mul(y)
    s = mul(yy, x)
    new_x = sub(sub(mul(m), s), s)
    x.store(new_x)
    y.store(_difference(code, mul(sub(s, new_x), m), mul(yy)))
    yield code


def _sum(code: Code, a: Iterable[Value], b: Iterable[Value]) -> Iterator[Value]:
    total = code.chain("adds", a, b)
    *less, mask = code.chain("subs", [*total, code.carry()], [*P, 0])
    return _plus_p(code, less, mask)


def _difference(code: Code, a: Iterable[Operand], b: Iterable[Value]) -> Iterator[Value]:
    return _plus_p(code, code.chain("subs", a, b), code.borrow())


def _half(code: Code, a: Sequence[Value]) -> Iterator[Value]:
    is_odd = code.op("asr", code.op("lsl", a[0], 31), 31)
    return halved(code, list(_plus_p(code, a, is_odd)), code.carry())


def _reduced(code: Code, wide: Sequence[Operand]) -> Iterator[Value]:
    """`wide` is below p^2, or has a top word of 0 to spare."""
    q = _quotient(code, wide)
    total = code.chain("adds", wide[: WORDS + 1], [*q, 0])
    for place, operation in ((3, "subs"), (6, "subs"), (7, "adds")):
        total[place:] = code.chain(operation, total[place:], q)
    return _plus_p(code, total[:WORDS], code.op("sub", total[WORDS], q[0]))


def _quotient(code: Code, wide: Sequence[Operand]) -> list[Value]:
    """s - s / x^3 - s / x^5 + 3 h / x^8, for the high half h and s = h + h / x."""
    s = code.chain("adds", wide[WORDS - 1 :], chain(wide[WORDS:], [0]))
    # The last term, and 23 to 32 more: all that is cut off is worth less than 8.
    quarter = code.op("add", code.op("mul", code.op("lsr", wide[2 * WORDS - 1], 2), 3), 8)
    last = code.op("lsl", quarter, 2), code.op("lsr", quarter, 30)
    less = code.chain("subs", s[5:], chain(last, repeat(0)))
    less = code.chain("adds", [*s[3:], 0], chain(less, repeat(code.borrow())))
    return code.chain("subs", s, chain(less, repeat(code.op("asr", less[-1], 31))))[1:]


def _plus_p(code: Code, number: Iterable[Value], mask: Value) -> Iterator[Value]:
    masked: dict[int, Operand] = {-1: mask, 0: 0, 1: code.op("lsr", mask, 31)}
    for place, word in enumerate(number):
        yield code.op(carrying("adds", place), word, masked[P[place]])
