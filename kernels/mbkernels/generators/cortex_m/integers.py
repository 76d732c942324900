"""Products without loops for the length of any curve's field."""

from collections.abc import Iterator

from mbkernels.configuration import Configuration
from mbkernels.generators.cortex_m import long_products, short_products
from mbkernels.generators.cortex_m.code import Code, Memory, generator
from mbkernels.generators.cortex_m.cores import Core
from mbkernels.generators.cortex_m.values import Value

MOST_WORDS = 16  # as in unrolled.h


def products(configuration: Configuration) -> str:
    size = min(-(-configuration.curve.field_bits // 32), MOST_WORDS)

    def functions(core: Core) -> Iterator[Code]:
        for code in (Code(core, "mb_int_mul_unrolled", 3), Code(core, "mb_int_sqr_unrolled", 2)):
            r, *factors = (number.part(0, size) for number in code.numbers())
            r.store(_multiply(code, *factors))
            yield code

    return generator(functions)(configuration)


def _multiply(code: Code, a: Memory, b: Memory | None = None) -> list[Value]:
    if code.core.has_umaal:
        return long_products.product(code, a, b) if b else long_products.square(code, a)
    if b:
        return short_products.plain_product(code, a.digit, b.digit, len(a))
    return short_products.plain_square(code, a.digit, len(a))
