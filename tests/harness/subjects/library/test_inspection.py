"""Overrides are held to their headers, and our own kernels pass the same checks."""

import shutil
from dataclasses import replace
from itertools import cycle, product

import pytest

import motebench
from motebench.base.cache import open_cache
from motebench.simulation import convention
from motebench.subjects.library import firmware
from motebench.subjects.library.catalogs import catalog
from motebench.subjects.library.overrides import checking
from motebench.subjects.library.overrides.contracts import EDGE_CONTRACTS, IN_PLACE
from motebench.subjects.library.overrides.examples import EXAMPLES
from tests.support import BOARDS, ROOT, nightly_unless

MUL = """#include <mb/int.h>
void mb_int_mul(mb_word *r, const mb_word *a, size_t an, const mb_word *b, size_t bn)
{ %s }
"""
ROWS = "mb_int_mul_rows(r, a, an, b, bn);"


def refusal(tmp_path, text, operation="int-mul", board="micaz", name="own.c", **choices):
    (tmp_path / name).write_text(text)
    with pytest.raises((motebench.CheckError, motebench.Fault)) as caught:
        motebench.run(operation, board, overrides=tmp_path / name, jobs=1, **choices)
    return caught.value


@pytest.mark.parametrize("board", BOARDS)
def test_a_write_before_the_result_is_a_fault_with_its_line(tmp_path, board):
    error = refusal(tmp_path, MUL % f"{ROWS} ((volatile char *)r)[-1] = 0;", board=board)
    assert error.exit_code == 3 and "offset -1 of argument 1" in str(error)
    assert "own.c:3" in str(error)


def test_a_changed_const_operand_is_wrong(tmp_path):
    error = refusal(tmp_path, MUL % f"{ROWS} *(mb_word *)b = 0;")
    assert error.exit_code == 1 and "changes its operand `const mb_word *b`" in str(error)


def test_an_accumulator_that_is_never_zeroed_is_wrong(tmp_path):
    body = """mb_word t[64];
    for (size_t i = 0; i < bn; i++) t[an + i] = mb_int_add_multiple(t + i, a, b[i], an);
    mb_int_copy(r, t, an + bn);"""
    error = refusal(tmp_path, MUL % body, options={"bits": 160})
    assert error.exit_code == 1 and "depends on uninitialised stack" in str(error)


def test_a_lost_register_is_wrong_unless_allowed(tmp_path):
    body = f'{ROWS} __asm__ volatile("clr r2");'
    error = refusal(tmp_path, MUL % body)
    assert error.exit_code == 1 and "does not restore r2" in str(error)
    assert motebench.run("int-mul", "micaz", overrides=tmp_path / "own.c", allow="abi").cycles


@pytest.mark.parametrize(
    ("board", "instruction"), [("micaz", "inc r2"), ("c6416", "add .L1 1, a14, a14")]
)
def test_a_lost_register_is_found_in_a_function_that_only_the_library_calls(
    tmp_path, board, instruction
):
    source = ROOT / "kernels/src/hash/sha1.c"
    body = source.read_text().partition("void mb_sha1_init(")[2].partition("\n}")[0]
    text = f'#include <mb/sha1.h>\nvoid mb_sha1_init({body}\n__asm__ volatile("{instruction}"); }}'
    assert "mb_sha1_init breaks the calling" in str(refusal(tmp_path, text, "sha1", board))


@pytest.mark.parametrize(
    ("operation", "text", "words"),
    [
        (
            "field-inv",
            """void mb_fe_invert(mb_fe *r, const mb_fe *a) {
                if (!mb_int_euclid(r->w, a->w, mb_field_modulus.w, MB_FIELD_WORDS))
                    r->w[0] = 1; }""",
            "input a = 0000",
        ),
        (
            "field-sub",
            """void mb_fe_sub(mb_fe *r, const mb_fe *a, const mb_fe *b) {
                *r = *a; mb_int_sub_mod(r->w, r->w, b->w, mb_field_modulus.w, MB_FIELD_WORDS); }""",
            "overwrite b",
        ),
        (
            "int-inv",
            """bool mb_int_invert(mb_word *r, const mb_word *x, const mb_word *m, size_t n) {
                mb_int_euclid(r, x, m, n); return true; }""",
            "returned = 00000001",
        ),
        (
            "ecdsa-sign",
            """void mb_int_from_bytes(mb_word *r, size_t n, const uint8_t *bytes, size_t size) {
                mb_int_zero(r, n);
                for (size_t i = 0; i < size / 4 * 4; i++) ((uint8_t *)r)[i] = bytes[size - 1 - i];
            }""",
            "input size = 0013",
        ),
    ],
    ids=["inverse of zero", "result over b", "no inverse", "part of a word"],
)
def test_edges_that_a_header_names(tmp_path, operation, text, words):
    error = refusal(tmp_path, "#include <mb/field.h>\n" + text, operation, "imote2")
    assert error.exit_code == 1 and words in str(error)


def test_contracts_name_declared_functions():
    headers = "".join(path.read_text() for path in (ROOT / "kernels/include/mb").glob("*.h"))
    names = [*IN_PLACE, *(c.name for c in EDGE_CONTRACTS if c.name.startswith("mb_"))]
    assert [name for name in names if f" {name}(" not in headers] == []


def every_preset_and_cpu(quick):
    pairs = product(catalog().presets, BOARDS)
    return pytest.mark.parametrize(
        ("preset", "board"), [nightly_unless(pair in quick, *pair) for pair in pairs]
    )


@every_preset_and_cpu(quick=[("fastest", "cortex-m4")])
def test_our_kernels_meet_every_contract(preset, board, monkeypatch):
    monkeypatch.setattr(checking, "DIRECT_BUDGET", (24, 2_000_000))
    monkeypatch.setattr(checking, "FEWEST_INPUTS", 2)
    # Every function is ours, so there is no need to find out which of them run.
    monkeypatch.setattr(checking._Bench, "_survey", lambda bench, *_: bench._reached.update(public))
    monkeypatch.setattr(convention, "NESTED_CYCLES", 200_000)
    others = ["ecdsa-verify", "ecdh", "int-inv", "int-mod"]
    case = motebench.make_case("ecdsa-sign", board, preset=preset, link_with=others)
    with open_cache() as cache:
        builder = firmware.builder_for(case, cache)
        objects = firmware.compile_kernels(case, builder)

        def link(more):
            return builder.link(objects, [*case.linkage.roots, *more], "the kernels")

        declared = "".join(path.read_text() for path in (ROOT / "kernels/include/mb").glob("*.h"))
        image = link(())
        functions = [s.name for s in image.symbols if s.is_function and s.is_global]
        public = [name for name in functions if f" {name}(" in declared]
        checking.check_overrides(case, image, {"the kernels": public}, link)


@pytest.mark.parametrize(
    ("preset", "board"),
    [
        nightly_unless(board == "imote2", preset, board)
        for preset in ("tinyecc", "tinyecck", "constant-time")
        for board in BOARDS
    ],
)
def test_our_kernels_meet_every_example(preset, board):
    others = ["ecies-decrypt", "rsa-private"]
    case = motebench.make_case("ecies-encrypt", board, preset=preset, link_with=others)
    with open_cache() as cache:
        builder = firmware.builder_for(case, cache)
        objects = firmware.compile_kernels(case, builder)
        image = builder.link(objects, case.linkage.roots, "the kernels")
    names = {example.name for example in EXAMPLES}.intersection(image.by_name)
    assert len(names) >= 8
    bench = checking._Bench(case, image, names)
    for probe in checking._probes(case, names):
        if probe.operation.name in names:
            assert probe.function in bench.check(probe, 10**10, is_optional=False)


@every_preset_and_cpu(quick=list(zip(catalog().presets, cycle(BOARDS))))
def test_our_kernels_pass_inspection(preset, board):
    case = motebench.make_case("ecdsa-sign", board, preset=preset)
    plain, inspected = motebench.Runner().measure_all([case, replace(case, is_inspected=True)])
    assert plain.samples == inspected.samples


def test_line_tables_do_not_move_the_veneers_of_a_copy(tmp_path):
    shutil.copytree(ROOT / "kernels", tmp_path / "copy")
    ours, copy = (
        motebench.run("field-inv", "imote2", preset="smallest", kernels=kernels).ran
        for kernels in (ROOT / "kernels", tmp_path / "copy")
    )
    assert any("from_thumb" in symbol.name for symbol in ours.symbols)
    assert copy.segments == ours.segments
