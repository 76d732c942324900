"""Products by digits of 16 bits, for the M0, which has no long multiplier, and the M3, whose own
ends early.

The even digits of a number, or the odd ones, times one digit are whole words that do not overlap.
`muls` keeps the carry, so such a row is one chain of additions. Rows whose digits are both even or
both odd lie at whole words. The others lie half a word up, and are summed first and shifted once.
For 256 bits, one level of subtractive Karatsuba stands above that.
"""

from collections.abc import Callable, Iterable, Sequence
from itertools import chain, repeat

from mbkernels.generators.cortex_m.code import WORDS, Code, Memory, Operand
from mbkernels.generators.cortex_m.values import Value

HALF = WORDS // 2
WORD_MAX = 2**32 - 1
PRODUCT_MAX = (2**16 - 1) ** 2

Digits = Callable[[int], Value]


class Sum:
    """A number that knows how large each word can be, and so passes on only possible carries."""

    def __init__(self, code: Code, size: int) -> None:
        self._code, self._size = code, size
        self.words: dict[int, Value] = {}
        self._most: dict[int, int] = {}

    def add(self, first: int, terms: Iterable[Value], most: int = WORD_MAX) -> None:
        """Making a term must keep the carry flag."""
        rest, carries = iter(terms), False
        for place in range(first, self._size):
            term = next(rest, None)
            if not (term or carries):
                break
            addends: list[Operand] = [word for word in (self.words.get(place), term) if word]
            if carries or len(addends) == 2:
                addends = [self._code.op("adcs" if carries else "adds", *[*addends, 0, 0][:2])]
            assert isinstance(addends[0], Value)
            total = self._most.get(place, 0) + (most if term else 0) + carries
            self.words[place], self._most[place] = addends[0], min(total, WORD_MAX)
            carries = total > WORD_MAX

    def add_row(self, first: int, digits: Iterable[Value], factor: Value) -> None:
        self.add(first, (self._code.op("mul", digit, factor) for digit in digits), PRODUCT_MAX)


def product(code: Code, a: Memory, b: Memory) -> list[Value]:
    low = plain_product(code, a.digit, b.digit)
    high = plain_product(code, a.part(HALF, HALF).digit, b.part(HALF, HALF).digit)
    high = code.chain("adds", high, chain(low[HALF:], repeat(0)))
    b_difference, b_sign = _difference(code, b)
    a_difference, a_sign = _difference(code, a)
    is_subtracted = code.op("eor", code.op("eor", a_sign, b_sign), -1)
    middle = plain_product(code, _digits(code, a_difference), _digits(code, b_difference))

    code.op("adds", is_subtracted, is_subtracted)
    flipped = (code.op("eor", word, is_subtracted) for word in middle)
    total = [code.op("adcs", x, y) for x, y in zip(flipped, high, strict=True)]
    return _join(code, low, high, total, code.op("adcs", is_subtracted, 0))


def square(code: Code, a: Memory) -> list[Value]:
    low = plain_square(code, a.digit)
    high = plain_square(code, a.part(HALF, HALF).digit)
    high = code.chain("adds", high, chain(low[HALF:], repeat(0)))
    middle = plain_square(code, _digits(code, _difference(code, a)[0]))
    total = code.chain("subs", high, middle)
    return _join(code, low, high, total, code.borrow())


def _join(
    code: Code, low: Sequence[Value], high: Sequence[Value], total: Sequence[Value], top: Value
) -> list[Value]:
    """With x = 2^128, the product is L0 + x (L0 + H - middle) + x^2 H, where H includes L1.
    `total` and the signed `top` are H - middle."""
    inner = code.chain("adds", total, [*low[:HALF], *high[:HALF]])
    top = code.op("adcs", top, 0)
    sign = code.op("asr", top, 31)
    return [*low[:HALF], *inner, *code.chain("adds", high[HALF:], chain([top], repeat(sign)))]


def _difference(code: Code, a: Memory) -> tuple[list[Value], Value]:
    """Of the halves, without its sign; and that as a mask."""
    words = a.stream(HALF, 2, 2)
    difference = code.chain("subs", [next(words) for _ in range(HALF)], words)
    sign = code.borrow()
    return code.chain("subs", (code.op("eor", w, sign) for w in difference), repeat(sign)), sign


def _digits(code: Code, words: Sequence[Value]) -> Digits:
    def digit(place: int) -> Value:
        word = words[place // 2]
        return code.op("lsr", word, 16) if place % 2 else code.op("uxth", word)

    return digit


def plain_product(code: Code, a: Digits, b: Digits, size: int = HALF) -> list[Value]:
    digits = [a(place) for place in range(2 * size)]
    even, odd = digits[::2], digits[1::2]
    between = Sum(code, 2 * size)
    for place in range(size):
        between.add_row(place, even, b(2 * place + 1))
        between.add_row(place, odd, b(2 * place))

    # A word of `between` goes in by halves. The high half fits beside a product and its carry.
    total = Sum(code, 2 * size)
    total.add(0, _shifted(code, [between.words[place] for place in range(size)]))
    for place in range(size):
        top = place + size
        total.add(top, [code.op("lsr", between.words[top - 1], 16)], 0xFFFF)
        total.add_row(place, even, b(2 * place))
        total.add_row(place + 1, odd, b(2 * place + 1))
        total.add(top, [code.op("lsl", between.words[top], 16)])
    return [total.words[place] for place in range(2 * size)]


def plain_square(code: Code, a: Digits, size: int = HALF) -> list[Value]:
    digits = [a(place) for place in range(2 * size)]
    even, odd = digits[::2], digits[1::2]
    between = Sum(code, 2 * size - 1)
    for place in range(size):
        between.add_row(place, even, odd[place])

    words = list(between.words.values())
    cross = Sum(code, 2 * size)
    cross.add(0, [*_shifted(code, words), code.op("lsr", words[-1], 16)])
    pairs = [(i, j) for j in range(2 * size) for i in range(j % 2, j, 2)]
    while pairs:
        row = {(i + j) // 2: (i, j) for i, j in pairs}
        pairs = [pair for pair in pairs if pair not in row.values()]
        cross.add(
            min(row), (code.op("mul", digits[i], digits[j]) for _, (i, j) in sorted(row.items()))
        )
    doubled = code.chain("adds", cross.words.values(), cross.words.values())
    return code.chain("adds", doubled, (code.op("mul", digit, digit) for digit in digits))


def _shifted(code: Code, words: Sequence[Value]) -> list[Value]:
    """Up by half a word, without the half that leaves."""
    shifted = []
    for place, word in enumerate(words):
        shifted.append(code.op("lsl", word, 16))
        if place:
            shifted[-1] = code.op("orr", shifted[-1], code.op("lsr", words[place - 1], 16))
    return shifted
