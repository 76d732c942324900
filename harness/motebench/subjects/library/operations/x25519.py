"""Key agreement on Curve25519, whatever curve the other operations use."""

from motebench.errors import CheckError
from motebench.subjects.library.operations.base import (
    UNWRITTEN,
    Linkage,
    Operation,
    Setting,
    Target,
)
from motebench.subjects.library.operations.values import (
    Bytes,
    Draw,
    InputKinds,
    OutputKinds,
    Values,
)
from motebench.subjects.library.reference.x25519 import SIZE, x25519


class X25519(Operation):
    name = "x25519"
    summary = "the X25519 function of RFC 7748, in constant time"
    uses_curve = False
    most_checks = 20
    secrets = ("k",)

    def inputs(self, setting: Setting) -> InputKinds:
        return {"k": Bytes(SIZE), "u": Bytes(SIZE)}

    def outputs(self, setting: Setting) -> OutputKinds:
        return {"result": Bytes()}

    def complete(self, setting: Setting, draw: Draw, given: Values) -> Values:
        return {name: draw.bytes(name, SIZE) for name in ("k", "u")} | given

    def expect(self, setting: Setting, inputs: Values) -> Values:
        return {"result": x25519(inputs["k"], inputs["u"])}

    def linkage(self, setting: Setting) -> Linkage:
        return Linkage(("x25519",), ("mb_x25519",))

    def execute(self, setting: Setting, inputs: Values, target: Target) -> Values:
        done = target.measure("mb_x25519", UNWRITTEN * SIZE, inputs["k"], inputs["u"], returns="u8")
        if bool(done.return_value) != any(done.buffers[0]):
            raise CheckError("mb_x25519 must return false for a result of zeros, and only then.")
        return {"result": done.buffers[0]}


OPERATIONS = (X25519(),)
