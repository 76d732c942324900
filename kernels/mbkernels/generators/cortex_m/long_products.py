"""Products by `umaal`, which adds two words to a product at no cost. It is the M4's alone."""

from collections import defaultdict

from mbkernels.generators.cortex_m.code import Code, Number, Operand
from mbkernels.generators.cortex_m.values import Value

STRIP_WORDS = 4


class Columns:
    """The words of each place that are still to be summed. A product takes the last two along."""

    def __init__(self, code: Code) -> None:
        self._code = code
        self.words: dict[int, list[Value]] = defaultdict(list)

    def add(self, place: int, a: Operand, b: Operand, *, alone: bool = False) -> None:
        """One that stands `alone` leaves a word for a later product, and needs no zero."""
        column = self.words[place]
        if alone or not column:
            low, high = self._code.ops("umull", a, b)
        else:
            low, high = self._code.ops("umaal", column.pop(), column.pop() if column else 0, a, b)
        column.append(low)
        self.words[place + 1].append(high)

    def word(self, place: int) -> Value:
        (word,) = self.words[place]
        return word


def product(code: Code, a: Number, b: Number) -> list[Value]:
    """Each strip of a stays in registers while b passes it."""
    columns, size = Columns(code), len(a)
    for first in range(0, size, STRIP_WORDS):
        held = {i: a[i] for i in range(size)[first : first + STRIP_WORDS]}
        for j in range(size):
            word = b[j]
            for i in held:
                columns.add(i + j, held[i], word, alone=j == first == 0)
    return [columns.word(place) for place in range(2 * size)]


def square(code: Code, a: Number) -> list[Value]:
    """By columns. Each word of the cross products joins the squares through a product by 2."""
    cross, total, size = Columns(code), Columns(code), len(a)
    words: list[Value] = []
    for place in range(2 * size - 1):
        if place < size:
            words.append(a[place])
        for i in range(max(0, place - size + 1), (place + 1) // 2):
            cross.add(place, words[i], words[place - i])
        if place % 2 == 0:
            total.add(place, words[place // 2], words[place // 2], alone=True)
        if place:
            total.add(place, cross.word(place), 2)
    top = code.op("add", *total.words[2 * size - 1])
    return [*map(total.word, range(2 * size - 1)), top]
