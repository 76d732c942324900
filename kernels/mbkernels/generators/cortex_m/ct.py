"""The functions of src/ct/words.h."""

from collections.abc import Callable, Iterable, Iterator

from mbkernels.generators.cortex_m import long_products, short_products
from mbkernels.generators.cortex_m.code import WORDS, Code, Number, generator
from mbkernels.generators.cortex_m.cores import Core
from mbkernels.generators.cortex_m.values import Value
from mbkernels.generators.emitter import carrying

PAIRS, HALVES = (2,) * (WORDS // 2), (WORDS // 2,) * 2

Reduction = Callable[[Code, list[Value]], Iterable[Value]]
Sum = Callable[[Code, Iterable[Value], Iterable[Value]], Iterable[Value]]


def multiply(code: Code, *factors: Number) -> list[Value]:
    """The whole product of two numbers, or the square of one. Only the M4 takes loose words."""
    method = long_products if code.core.has_umaal else short_products
    words: list[Value] = (method.square if len(factors) == 1 else method.product)(code, *factors)
    return words


def field_products(core: Core, prefix: str, reduce: Reduction, *stores: int) -> Iterator[Code]:
    """`mul` and `sqr`. `stores` says how many words of the result are stored at a time."""
    for code in (Code(core, f"{prefix}_mul", 3), Code(core, f"{prefix}_sqr", 2)):
        r, *factors = code.numbers()
        r.store(reduce(code, multiply(code, *factors)), *stores)
        yield code


def field_sums(core: Core, prefix: str, add: Sum, subtract: Sum) -> Iterator[Code]:
    for name, operation in (("add", add), ("sub", subtract)):
        code = Code(core, f"{prefix}_{name}", 3)
        r, a, b = code.numbers()
        r.store(operation(code, a.stream(*PAIRS), b.stream(*PAIRS)), *HALVES)
        yield code


@generator
def products(core: Core) -> Iterator[Code]:
    for code in (Code(core, "mb_ct_product", 3), Code(core, "mb_ct_square", 2)):
        r, *factors = code.numbers()
        r.store(multiply(code, *factors))
        yield code


@generator
def words(core: Core) -> Iterator[Code]:
    yield _masked_sum(Code(core, "mb_ct_add", 4), "adds")
    yield _masked_sum(Code(core, "mb_ct_sub", 4), "subs")
    yield _halving(Code(core, "mb_ct_halve", 2))
    yield _choice(Code(core, "mb_ct_copy", 3), swaps=False)
    yield _choice(Code(core, "mb_ct_swap", 3), swaps=True)


def halved(code: Code, number: list[Value], top: Value) -> Iterator[Value]:
    """The lowest bit of `top` comes in."""
    for word, above in zip(number, [*number[1:], top], strict=True):
        yield code.op("orr", code.op("lsr", word, 1), code.op("lsl", above, 31))


def _masked_sum(code: Code, first: str) -> Code:
    (r, a, b), mask = code.numbers(3), code.arguments[3]
    pairs = enumerate(zip(a.stream(*PAIRS), b.stream(*PAIRS), strict=True))
    r.store((code.op(carrying(first, i), x, code.op("and", y, mask)) for i, (x, y) in pairs))
    code.give(code.op("eor", code.borrow(), -1) if first == "adds" else code.borrow())
    return code


def _halving(code: Code) -> Code:
    (r,) = code.numbers(1)
    r.store(halved(code, list(r), code.arguments[1]))
    return code


def _choice(code: Code, *, swaps: bool) -> Code:
    (a, b), mask = code.numbers(2), code.arguments[2]
    for first in range(0, WORDS, 2):
        targets = a.part(first, 2), b.part(first, 2)
        pairs = list(zip(*targets, strict=True))
        changes = [code.op("and", code.op("eor", y, x), mask) for x, y in pairs]
        for side, target in enumerate(targets[: 1 + swaps]):
            target.store(code.op("eor", p[side], c) for p, c in zip(pairs, changes, strict=True))
    return code
