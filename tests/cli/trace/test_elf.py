"""cu-elf against LLVM's tools on real programs, and on programs built to have one fault each."""
import hashlib
import re
import struct
from pathlib import Path

import pytest
import sbf
import traces
from harness import FIXTURES, sh, write

DEMO = (FIXTURES / "sbf/demo.v0.so").read_bytes()
PRELUDE = """
    typedef unsigned long u64;
    extern void sol_log_(const void *, u64);
    #define FN __attribute__((noinline))
"""


def program(arguments):
    (found,) = sh(f"cu-elf {arguments}").records("program")
    return found


def sizes(items):
    return {item["name"]: item["size"] for item in items}


def findings(found):
    return {diagnostic["id"]: diagnostic["evidence"] for diagnostic in found.get("diagnostics", [])}


def build(source, output="a.so", version=0):
    write("source.c", PRELUDE + source)
    return sbf.build_c("source.c", output, version)


def build_named(*symbols):
    """Each function differs, and the n-th is larger than the one before."""
    functions = "".join(f'FN void f{i}(void) __asm__("{symbol}");'
                        f'void f{i}(void) {{ {"sol_log_(0, 0);" * (i + 1)} }}\n'
                        for i, symbol in enumerate(symbols))
    return program(build(functions + "u64 entrypoint(void) { return 0; }"))


def patched(offset, layout, *values):
    return DEMO[:offset] + struct.pack(layout, *values) + DEMO[offset + struct.calcsize(layout):]


@pytest.fixture(scope="module")
def bundled(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bundled")
    traces.run(folder)
    return folder


def disassemble(path):
    """(slot, text) of each instruction, with slots counted from address 0."""
    listing = sh(f"llvm-objdump -d --triple=bpfel --no-show-raw-insn {path}").out
    return [(int(slot), text) for slot, text in re.findall(r"^ +(\d+):\s+(.*)$", listing, re.M)]


@pytest.mark.parametrize("name", traces.BUNDLED)
def test_a_real_program_agrees_with_llvm(bundled, name):
    path = bundled / f"{name}.so"
    found, content = program(path), path.read_bytes()
    assert (found["size"], found["sha256"], found["stripped"], found["rent_lamports"]) == (
        len(content), hashlib.sha256(content).hexdigest(), True, (128 + 45 + len(content)) * 6960)
    assert found["machine"] == struct.unpack_from("<H", content, 18)[0]

    listing = sh(f"llvm-readelf -SW --dyn-syms {path}").out
    sections = {name: int(size, 16)
                for name, size in re.findall(r"\] (\.\S+) +\w+ +\w{16} \w+ (\w+)", listing)}
    assert sizes(found["sections"]) == {**sections,
                                        "(headers and padding)": len(content) - sum(sections.values())}
    assert sum(function["size"] for function in found["functions"]) == sections[".text"]
    exported = {name: int(size)
                for size, name in re.findall(r"(\d+) FUNC +GLOBAL +DEFAULT +1 (\w+)", listing)}
    assert "entrypoint" in exported and exported.items() <= sizes(found["functions"]).items()
    assert {syscall for function in found["functions"] for syscall in function.get("syscalls", [])} == set(
        re.findall(r"UND (\w+)", listing))

    code = disassemble(path)
    assert found["instruction_count"] == len(code)
    spans = [range(f["address"] // 8, (f["address"] + f["size"]) // 8) for f in found["functions"]]
    span_of = {slot: span for span in spans for slot in span}
    for slot, text in code:
        if (call := re.fullmatch(r"call (-?\d+)", text)) and call[1] != "-1":
            assert span_of[slot + 1 + int(call[1])].start == slot + 1 + int(call[1])
        elif jump := re.search(r"goto ([+-]\d+)", text):
            assert slot + 1 + int(jump[1]) in span_of[slot]
    deepest_load = max((int(depth) for _, text in code
                        for depth in re.findall(r"= \*.*\(r10 - (\d+)", text)), default=0)
    assert deepest_load <= found["max_frame_bytes"] < 3840


@pytest.mark.parametrize("version", [0, 3])
def test_frames_and_functions_are_the_compilers(version):
    sbf.build_c(output="demo.so", version=version)
    found = program("demo.so")
    symbols = {name: int(size, 16)
               for size, name in re.findall(r"\w+ (\w+) T (\w+)", sh("llvm-nm -S demo.so").out)}
    assert (found["sbpf_version"], sizes(found["functions"])) == (version, symbols)
    functions = {function["name"]: function for function in found["functions"]}
    # `hash` has 32 bytes of output and a slice, `cpi` six metas and an instruction.
    assert (functions["hash"]["frame_bytes"], functions["cpi"]["frame_bytes"]) == (32 + 16, 6 * 16 + 40)
    assert (functions["hash"]["syscalls"], functions["hash"]["estimated_cu"]) == (["sol_sha256"],
                                                                                  80 // 8 + 85)
    sh("llvm-objcopy --strip-all demo.so stripped.so")
    assert sorted(f["size"] for f in program("stripped.so")["functions"]) == sorted(symbols.values())
    assert program("stripped.so --symbols demo.so")["functions"] == found["functions"]


def test_v3_needs_no_section_headers():
    content = bytearray((FIXTURES / "sbf/demo.v3.so").read_bytes())
    content[0x28:0x30], content[0x3C:0x40] = bytes(8), bytes(4)
    write("a.so", bytes(content))
    assert [f["size"] for f in program("a.so")["functions"]] == [2096, 440, 280, 112, 104, 80]


@pytest.mark.parametrize("version, store, load", [(1, 0x7B, 0x79), (2, 0x9F, 0x9C)])
def test_dynamic_frames_and_moved_opcodes(version, store, load):
    """Over `spin` and `hash`: one moves r10 as SIMD-0166 says, and one only stores and loads."""
    def slot(opcode, registers=0, offset=0, immediate=0):
        return struct.pack("<BBhi", opcode, registers, offset, immediate)

    spin = slot(0x07, 10, 0, -8192) + slot(store, 0x1A, 8184) + slot(0x95) * 11
    hash_ = slot(store, 0x1A, -24) + slot(load, 0xA1, -40) + slot(0x95) * 5
    content = patched(0x30, "<I", version)
    write("a.so", content[:0xE8] + spin + hash_ + content[0xE8 + len(spin + hash_):])
    found = program("a.so")
    frames = {function["name"]: function["frame_bytes"] for function in found["functions"]}
    assert (found["sbpf_version"], frames["spin"], frames["hash"]) == (version, 8192, 40)


def test_rust_names_in_both_manglings_and_crates():
    found = build_named(
        "_ZN5vault9processor7deposit17h0123456789abcdefE",
        "_RNvNtCs1234_5vault5state4load",
        "_ZN4core3fmt3num3imp52_$LT$impl$u20$core..fmt..Display$u20$for$u20$u64$GT$"
        "3fmt17h0123456789abcdefE.llvm.42",
        "_ZN51_$LT$u64$u20$as$u20$borsh..de..BorshDeserialize$GT$4read17h0123456789abcdefE")
    by_name = sizes(found["functions"])
    assert {f["name"]: f.get("crate") for f in found["functions"]} == {
        "vault::processor::deposit": "vault", "vault::state::load": "vault", "entrypoint": None,
        "core::fmt::num::imp::<impl core::fmt::Display for u64>::fmt": "core",
        "<u64 as borsh::de::BorshDeserialize>::read": "borsh"}
    assert sizes(found["crates"])["vault"] == sum(by_name[name] for name in by_name if "vault" in name)
    assert sum(sizes(found["crates"]).values()) == sizes(found["sections"])[".text"]


@pytest.mark.parametrize("finding, names", [
    ("formatting_code", ["core::fmt::write"]),
    ("panic_code", ["core::panicking::panic_bounds_check"]),
    ("inclusive_ranges",
     ["<core::ops::range::RangeInclusive<usize> as core::slice::index::SliceIndex<[T]>>::index"]),
    ("error_conversion", ["pinocchio::entrypoint::program_error_to_u64"]),
    ("account_reader", ["pinocchio::entrypoint::deserialize"]),
    ("framework", ["anchor_lang::error::Error::log"]),
    ("generic_copies", ["_ZN5vault4load17h0123456789abcdefE", "_ZN5vault4load17hfedcba9876543210E"]),
])
def test_advice_names_the_code(finding, names):
    assert finding not in findings(program("$FIXTURES/sbf/demo.v0.so"))
    found = build_named(*names)
    assert found["functions"][0]["name"][:30] in findings(found)[finding]


def test_advice_on_the_file_and_its_data():
    build(f"""
        static const char table[3000] = {{1}};
        u64 entrypoint(void) {{
            sol_log_(table, 1);
            sol_log_("programs/vault/src/lib.rs", 1);
            {"sol_log_(0, 0);" * 70}
            return 0;
        }}""")
    found = findings(program("a.so"))
    assert {"debug_sections", "symbols_left_in", "source_locations", "largest_functions"} <= found.keys()
    assert "(3,000)" in found["largest_constants"] and "72 places" in found["log_sites"]
    assert "1,152 bytes" in found["relocations"]
    sh("llvm-objcopy --strip-all a.so b.so && head -c 2000 /dev/zero >> b.so")
    found = findings(program("b.so"))
    assert not {"debug_sections", "symbols_left_in"} & found.keys()
    assert found["trailing_bytes"] == "2,000 bytes (0.0139 SOL)"


@pytest.mark.parametrize("depth, finding",
                         [(3600, None), (3800, "frame_near_limit"), (4096, "frame_near_limit"),
                          (5184, "frame_overflow")])
def test_a_deep_frame(depth, finding):
    """Stock clang stops at 512 bytes, so this is assembly. The store is of an outgoing argument."""
    found = program(build(f"""
        u64 entrypoint(void) {{
            __asm__ volatile("*(u64 *)(r10 - 4088) = r1; r1 = r10; r2 = 0; r1 += -{depth}" ::: "r1", "r2");
            return 0;
        }}"""))
    assert found["max_frame_bytes"] == depth
    assert {key for key in findings(found) if key.startswith("frame")} == {finding} - {None}


@pytest.mark.parametrize("last, depth", [("- 4000", 104), ("- 8", 4096), ("+ 1080", 5184)])
def test_a_v3_frame_that_grows_upward(last, depth):
    """The layout of SBFRegisterInfo::resolveInternalFrameIndex: locals start at r10 - 4096."""
    found = program(build(f"""
        u64 entrypoint(void) {{
            __asm__ volatile("r1 = *(u64 *)(r10 - 4096); r1 = *(u64 *)(r10 - 4088); *(u64 *)(r10 + 0) = r1;"
                             "r1 = *(u64 *)(r10 {last})" ::: "r1");
            return 0;
        }}""", version=3))
    assert (found["max_frame_bytes"], "frame_overflow" in findings(found)) == (depth, depth > 4096)


def test_the_manifest_and_its_workspace():
    def reviewed():
        found = findings(program("$FIXTURES/sbf/demo.v0.so --manifest programs/vault/Cargo.toml"))
        return {key: found[key]
                for key in found.keys() - findings(program("$FIXTURES/sbf/demo.v0.so")).keys()}

    tuned = '[profile.release]\nlto = "fat"\ncodegen-units = 1\n'
    write("programs/vault/Cargo.toml", '[package]\nname = "vault"\n[lib]\ncrate-type = ["cdylib"]\n' + tuned)
    assert reviewed() == {}
    write("Cargo.toml",
          '[workspace]\n[profile.release]\nlto = "thin"\nopt-level = 1\noverflow-checks = true\n')
    assert reviewed().keys() == {"lto", "codegen_units", "opt_level", "overflow_checks"}
    write("Cargo.toml", "[workspace]\n" + tuned.replace('"fat"', "true"))
    write("programs/vault/Cargo.toml", '[package]\nname = "vault"\n[lib]\ncrate-type = ["cdylib", "lib"]\n'
                                       '[dependencies]\nlog = "1"\npina = {features = ["verbose-logs"]}\n')
    assert reviewed() == {"crate_type": "programs/vault/Cargo.toml:4",
                          "verbose_logs": "programs/vault/Cargo.toml:7"}
    write("bad.toml", "[package\n")
    assert "bad.toml:1" in sh("cu-elf $FIXTURES/sbf/demo.v0.so --manifest bad.toml", 2).err


def test_a_diff_names_what_grew_even_when_stripped():
    source = """
        FN void first(void) {{ {} }}
        FN void second(void) {{ sol_log_("moves", 5); }}
        u64 entrypoint(void) {{ first(); second(); return 0; }}"""
    build(source.format("sol_log_(0, 1);"), "old.so")
    build(source.format("sol_log_(0, 1);" * 5), "new.so")
    change = program("--diff old.so new.so --lamports-per-byte 696")["baseline_comparison"]
    delta = Path("new.so").stat().st_size - Path("old.so").stat().st_size
    assert (change["delta_bytes"], change["delta_lamports"]) == (delta, delta * 696)
    assert sum(section["delta_bytes"] for section in change["sections"]) == delta
    assert [(f["name"], f["delta_bytes"]) for f in change["functions"]] == [("first", 4 * 3 * 8)]
    sh("llvm-objcopy --strip-all old.so && llvm-objcopy --strip-all new.so")
    change = program("--diff old.so new.so")["baseline_comparison"]
    assert [f["delta_bytes"] for f in change["functions"]] == [4 * 24]
    assert "two files" in sh("cu-elf --diff old.so", 2).err


def test_the_unstripped_build_is_found_and_checked():
    write("target/sbpf-solana-solana/release/demo.so", DEMO)
    sh("mkdir target/deploy && llvm-objcopy --strip-all $FIXTURES/sbf/demo.v0.so target/deploy/demo.so")
    assert "spin" in sizes(program("target/deploy/demo.so")["functions"])
    write("target/sbpf-solana-solana/release/demo.so", patched(0xEC, "<I", 99))
    assert "spin" not in sizes(program("target/deploy/demo.so")["functions"])
    assert "other code" in sh("cu-elf target/deploy/demo.so --symbols target/*/release/demo.so", 2).err
    sh("llvm-objcopy --only-keep-debug $FIXTURES/sbf/demo.v0.so demo.debug")
    assert "spin" in sizes(program("target/deploy/demo.so --symbols demo.debug")["functions"])


SECTION_TABLE = struct.unpack_from("<Q", DEMO, 0x28)[0]
BROKEN = {
    "empty": (b"", "empty"),
    "text": (b"hello", "not an ELF file"),
    "header": (DEMO[:50], "cut short"),
    "body": (DEMO[:3000], "cut short"),
    "x86": (patched(18, "<H", 62), "another machine"),
    "32 bits": (patched(4, "B", 1), "another machine"),
    "object": (patched(16, "<H", 1), "object file"),
    "version": (patched(0x30, "<I", 9), "sBPF version 9"),
    "table": (patched(0x28, "<Q", 2 ** 64 - 8), "out of range"),
    "section": (patched(SECTION_TABLE + 64 + 24, "<Q", 2 ** 62), ".text would end"),
    "overlap": (patched(SECTION_TABLE + 128 + 24, "<QQ", 0, len(DEMO)), "overlap"),
    "entry": (patched(0x18, "<Q", 2 ** 20), "entrypoint"),
    "relocation": (patched(0x10D8, "<Q", 2 ** 40), "relocation"),
    "symbol": (patched(0x10D8 + 12, "<I", 9999), "relocation"),
}


@pytest.mark.parametrize("name", BROKEN)
def test_a_broken_file_is_exit_5_with_its_cause(name):
    content, cause = BROKEN[name]
    write("a.so", content)
    result = sh("cu-elf a.so", 5)
    assert "a.so" in result.err and cause in result.err
    assert result.records("end")[0]["exit"] == 5 and not result.records("program")
