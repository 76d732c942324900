"""Preset fastest against every other, on the same inputs and for the same job."""

import pytest

from motebench.errors import Fault
from motebench.subjects.library.catalogs import catalog
from motebench.subjects.library.operations import all_operations
from tests.kernels.targets import kernels
from tests.support import BOARDS

pytestmark = [pytest.mark.nightly, pytest.mark.parametrize("board", BOARDS)]

# The time of one step turns on a carry or two, so these take several samples.
STEPS = ("field-", "int-", "point-add", "point-double")
STEP_SAMPLES = 8


def cycles(build, name, limit=None):
    """Over an operation's samples. None if a call is cut short at the limit."""
    found = []

    def measure(symbol, *arguments, returns=None):
        most = limit or build.case.max_cycles
        done = build.machine.call(symbol, *arguments, returns=returns, max_cycles=most)
        found.append(done.cycles)
        return done

    build.measure = measure
    try:
        for sample in range(STEP_SAMPLES if name.startswith(STEPS) else 1):
            build.check(name, sample)
    except Fault as fault:
        assert limit and "cycle" in str(fault)
        return None
    finally:
        del build.measure
    return sum(found)


def rivals(curve):
    """One that checks less of a key, or holds the factors of a public one, does another job."""
    for name, preset in catalog().presets.items():
        options, same_job = preset.options, {}
        if curve and catalog().curves[curve].cofactor > 1 and options.get("validate") == "partial":
            same_job["validate"] = "full"
        if not curve and options.get("rsa-crt") == "both":
            same_job["rsa_crt"] = "private"
        fits = "constant-time" not in options or curve in (None, preset.curve)
        if fits and name != "fastest":
            yield name, same_job


@pytest.mark.parametrize("curve", [None, *catalog().curves])
def test_no_preset_is_faster(board, curve):
    names = [name for name, each in all_operations().items() if each.uses_curve == bool(curve)]
    fastest = kernels(board, " ".join(names), preset="fastest", curve=curve)
    ours, faster = {name: cycles(fastest, name) for name in names}, []
    for preset, options in rivals(curve):
        rival = kernels(board, " ".join(names), preset=preset, curve=curve, **options)
        for name in names:
            # Such a point carries a Z^4, which its additions pay for. Only secp128r2's a needs it.
            is_modified = rival.case.configuration.options["coordinates"] == "modified"
            if is_modified and (name, curve) == ("point-double", "secp128r2"):
                continue
            theirs = cycles(rival, name, ours[name])
            if theirs and theirs < ours[name]:
                faster.append(f"{preset} takes {theirs} for {name}, not {ours[name]}")
    assert not faster
