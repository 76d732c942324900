"""The inputs and outputs of operations: their kinds, their hex, and where seeded ones come from."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from motebench.errors import UsageError
from motebench.simulation.arguments import hex_digits, parse_hex_bytes

Values = dict[str, Any]
"""Integers, bytes and booleans by name."""


@dataclass(frozen=True)
class Number:
    """An integer that fits the bytes of `bits` bits."""

    bits: int
    spare_words: int = 0
    """Words of zeros that the kernels keep above it."""

    @property
    def size(self) -> int:
        return (self.bits + 7) // 8

    def parse(self, name: str, value: object) -> int:
        if isinstance(value, str) and (digits := hex_digits(value, f"input {name}")):
            value = int(digits, 16)
        elif isinstance(value, bytes):
            value = int.from_bytes(value)
        if not isinstance(value, int) or value < 0:
            raise UsageError(f"input {name} cannot be {value!r}. Legal: a number in hex.")
        if value >> 8 * self.size:
            raise UsageError(
                f"input {name} has {value.bit_length()} bits. Legal: up to {8 * self.size}."
            )
        return value

    def show(self, value: int) -> str:
        return f"{value:0{2 * self.size}x}"


@dataclass(frozen=True)
class Bytes:
    size: int | None = None
    """If only one is legal."""

    def parse(self, name: str, value: object) -> bytes:
        if isinstance(value, str):
            value = parse_hex_bytes(value, f"input {name}")
        if not isinstance(value, bytes | bytearray):
            raise UsageError(f"input {name} cannot be {value!r}. Legal: bytes in hex.")
        if self.size not in (None, len(value)):
            raise UsageError(f"input {name} has {len(value)} bytes. Legal: {self.size}.")
        return bytes(value)

    def show(self, value: bytes) -> str:
        return value.hex()


@dataclass(frozen=True)
class Flag:
    def show(self, value: bool) -> bool:
        return value


InputKinds = Mapping[str, Number | Bytes]
OutputKinds = Mapping[str, Number | Bytes | Flag]


def show(values: Values, kinds: OutputKinds) -> dict[str, str | bool]:
    return {name: kind.show(values[name]) for name, kind in kinds.items() if name in values}


@dataclass(frozen=True)
class Draw:
    """Seeded inputs. docs/measuring.md defines them, and they may never change."""

    seed: int
    operation: str
    curve: str
    sample: int

    def bytes(self, name: str, size: int) -> bytes:
        label = f"motebench/{self.seed}/{self.operation}/{self.curve}/{self.sample}/{name}"
        return hashlib.shake_256(label.encode()).digest(size)

    def below(self, name: str, bound: int) -> int:
        """Eight spare bytes make the remainder as good as uniform."""
        return int.from_bytes(self.bytes(name, (bound.bit_length() + 7) // 8 + 8)) % bound

    def nonzero_below(self, name: str, bound: int) -> int:
        return 1 + self.below(name, bound - 1)
