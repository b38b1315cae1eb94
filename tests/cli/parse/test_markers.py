"""include/cu/marker.h and marker.rs, built for BPF and run on LiteSVM."""
import json
from pathlib import Path

import pytest
import sbf
from harness import FIXTURES, ROOT, read, sh, transactions, write

VAULT = "5Z6Ay5NEcbg3xhopc522sBCRXQujkTiuDRnHGfQdcnSf"
IN_BOTH = pytest.mark.parametrize("language", ["c", pytest.param("rust", marks=pytest.mark.toolchains)])
FLAGS = {
    "c": {"always": "-Wall -Wextra -Wpedantic -Werror", "on": "-DCU_MARKERS=1", "no_inner": "-DINNER=0",
          "no_outer": "-DNO_OUTER", "static": "-DCU_MARKERS_STATIC_SYSCALLS"},
    "rust": {"always": "--edition 2021", "on": """--cfg 'feature="cu-markers"'""",
             "no_inner": "--cfg no_inner", "no_outer": "--cfg no_outer", "unmarked": "--cfg unmarked",
             "static": """-A explicit_builtin_cfgs_in_flags --cfg 'target_feature="static-syscalls"'"""},
}
MARKS = ["BEGIN name=outer", "BEGIN name=inner", "END name=inner", "POINT name=late", "END name=outer"]


def build(language, *choices, version=0):
    flags = " ".join(FLAGS[language][choice] for choice in ("always", *choices))
    if language == "c":
        return sbf.build_c(FIXTURES / "sbf/marked.c", "marked.so", version, flags)
    return sbf.build_rust(FIXTURES / "sbf/marked.rs", "marked.so", version, flags)


def run(program, data=""):
    write("bench.toml", f'[[instruction]]\nscenario = "work"\nprogram_id = "{VAULT}"\ndata = "{data}"\n')
    sh(f"cu-bench --program {program} > run.log")
    result = json.loads(read("run.log").splitlines()[1])
    assert result["err"] is None
    return result


def marks(result):
    return [line.split("CU_PROFILER_")[1] for line in result["logs"] if "CU_PROFILER_" in line]


@IN_BOTH
def test_a_scope_is_close_to_the_cost_of_its_work(language):
    """The true cost is what the runtime charges less for the unmarked program without that work."""
    whole, no_inner, neither = (run(build(language, *left_out))["unitsConsumed"]
                                for left_out in ([], ["no_inner"], ["no_inner", "no_outer"]))
    assert whole > no_inner + 200 > neither + 300
    assert marks(run(build(language, "on"), data="01")) == [mark for mark in MARKS if "POINT" not in mark]
    scopes = {scope["name"]: scope for scope in transactions("run.log")[0]["scopes"]}
    assert scopes["inner"]["parent"] == "outer"
    assert abs(scopes["inner"]["units_estimated"] - (whole - no_inner)) <= 10
    assert abs(scopes["outer"]["units_estimated"] - (whole - neither)) <= 10 + 6


@IN_BOTH
@pytest.mark.parametrize("choices, version", [([], 0), ([], 3), (["static"], 3)])
def test_each_mark_has_its_reading(language, choices, version):
    result = run(build(language, "on", *choices, version=version))
    assert marks(result) == MARKS
    assert sum(line.startswith("Program consumption: ") for line in result["logs"]) == len(MARKS)


def test_c_markers_compile_to_nothing_by_default():
    lines = read(FIXTURES / "sbf/marked.c").splitlines()
    write("plain/marked.c", "\n".join(line for line in lines if "CU_" not in line and "marker.h" not in line))
    marked = sbf.build_c(FIXTURES / "sbf/marked.c", "marked.so", flags="-g0")
    assert marked.read_bytes() == sbf.build_c("plain/marked.c", "plain.so", flags="-g0").read_bytes()


@pytest.mark.toolchains
def test_rust_markers_compile_to_nothing_by_default():
    assert build("rust").read_bytes() == build("rust", "unmarked").read_bytes()


@pytest.mark.toolchains
def test_rust_markers_make_no_syscall_off_chain():
    """Unit tests of a program run on the host, where those symbols do not exist."""
    write("lib.rs", f'#![no_std]\n#[macro_use] #[path = "{ROOT}/include/cu/marker.rs"] mod marker;\n'
                    '#[unsafe(no_mangle)] pub fn f() -> u8 { cu_point!("a"); cu_scope!("b", 7) }\n')
    sh(f"{sbf.RUST}/bin/rustc -D warnings --edition 2024 --crate-type lib --emit=asm {FLAGS['rust']['on']} "
       "lib.rs")
    assert "f:" in Path("lib.s").read_text() and "sol_log" not in Path("lib.s").read_text()
