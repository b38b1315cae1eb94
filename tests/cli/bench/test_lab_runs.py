"""`make lab` and `make parity`, on LiteSVM."""
import json
import os
import re
import struct
import warnings
from pathlib import Path

import pytest
from harness import BUILD, ROOT, read, same_as_file, sh, write
from sbf import build_c

LAB_PLAN = ROOT / "fixtures/programs/lab/plan.yaml"
VAULT = ROOT / "fixtures/programs/vault"

# The prices in Agave's program-runtime/src/execution_budget.rs, and how its syscalls apply them.
SYSCALL, HASH, MEMORY, SYSVAR, PDA, CPI, SYSTEM = 100, 85, 10, 100, 1500, 946, 150
PRICES = {
    **dict.fromkeys(["check_signer", "check_writable", "check_owner", "check_keys_eq", "load_account"], 0),
    "pda_create": PDA, "pda_find_1_try": PDA, "pda_find_2_tries": 2 * PDA,
    "sha256_32": HASH + 32 // 2, "sha256_1024": HASH + 1024 // 2, "keccak256_32": HASH + 32 // 2,
    "memcpy_1024": MEMORY, "memset_1024": MEMORY, "memcmp_32": MEMORY,
    "log_message": SYSCALL, "log_u64": SYSCALL, "log_pubkey": SYSCALL,
    "emit_event_32": 2 * SYSCALL + 32, "return_data_32": SYSCALL,
    "sysvar_clock": SYSVAR + 40, "sysvar_rent": SYSVAR + 24,
    "cpi_system_transfer": CPI + SYSTEM, "measurement_overhead": 0,
}


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    return tmp_path_factory.mktemp("make")


def make(out, target, form):
    """The second half of `make TARGET`, writing only under `out`. The programs are built already."""
    if not (out / "bin").exists():
        (out / "bin").symlink_to(BUILD / "bin")
    return sh(f"make -s -C {ROOT} {target}-table BUILD={out} {target.upper()}_FLAGS='--format {form}'")


def steps_in_bracket(trace):
    """The instructions that the VM ran between two calls of sol_log_compute_units_."""
    call, reading = 0x85, 0x52BA5096
    first, last = (index for index, step in enumerate(struct.iter_unpack("<B3xI", trace.read_bytes()))
                   if step == (call, reading))
    return last - first - 1


def test_each_net_is_the_published_price_and_one_cu_an_instruction(out):
    table = make(out, "lab", "json").json()
    assert (table["confirmed"], table["overhead_cu"], table.get("missing_provenance")) == (
        True, SYSCALL + 1, None)
    assert [row["disc"] for row in table["primitives"]] == list(range(len(PRICES) + 1))
    program = out / "sbf/fixtures/programs/lab/lab.so"
    sh(f"cu-bench --fixtures {LAB_PLAN} --program lab={program} --trace-dir traces")
    folders = {read(path).strip(): path.parent for path in Path("traces").glob("*/scenario")}
    assert {row["primitive"]: row["net_cu"] for row in table["primitives"] if "net_cu" in row} == {
        name: price + steps_in_bracket(*folders[name].glob("*.insns")) for name, price in PRICES.items()}


def test_both_vaults_keep_the_contract(out):
    table = make(out, "parity", "json").json()
    rows = {row["name"]: row["cells"] for row in table["scenarios"]}
    assert {name: [(cell["outcome"], cell["samples"]) for cell in cells] for name, cells in rows.items()} == {
        **dict.fromkeys(["authorize", "counter", "deposit", "withdraw"], [("measured", 8)] * 2),
        **dict.fromkeys(["authorize_unsigned", "withdraw_unsigned", "withdraw_by_stranger",
                         "withdraw_too_much"],
                        [("rejected", 8)] * 2)}
    stored, search = rows["withdraw"]
    assert stored["min_cu"] == stored["max_cu"] and PDA < stored["cu"] < 2 * PDA
    assert search["max_cu"] > search["min_cu"] and (search["max_cu"] - search["min_cu"]) % PDA == 0
    assert not any("missing_provenance" in each for each in table["implementations"])
    # Each refusal is for its own reason: NOT_SIGNED, NOT_THE_VAULT and TOO_LITTLE in contract.h.
    for name in ("stored", "search"):
        errors = {scenario["name"]: scenario["measurement"].get("error", "")[-3:]
                  for scenario in json.loads(read(out / f"parity/{name}.json"))["scenarios"]}
        assert [errors[f"withdraw_{case}"] for case in ("unsigned", "by_stranger", "too_much")] == [
            "0x2", "0x3", "0x5"]


def test_a_vault_that_skips_the_signer_check_loses(out):
    make(out, "parity", "json")
    check = "!call.accounts[AUTHORITY].signer"
    assert check in read(VAULT / "stored.c")
    write("cheat.c", read(VAULT / "stored.c").replace(check, "false"))
    build_c("cheat.c", "cheat.so", flags=f"-I{VAULT} -I{ROOT}/tools")
    sh(f"cu-bench --fixtures {VAULT}/plan.yaml --program vault=cheat.so > cheat.log")
    sh("cu-ci run cheat.log --format json > cheat.json", 3)
    table = sh(f"cu-parity {out}/parity/stored.json cheat.json", 1).out
    assert "cheat accepted withdraw_unsigned, which must fail, in 8 of 8 samples" in table


@pytest.mark.generated
def test_the_manual_has_the_current_tables(out):
    path = ROOT / "docs/lab.md"
    page = read(path)
    for target in ("lab", "parity"):
        table = re.sub(r"- (bench_)?commit: .*\n", "", make(out, target, "markdown").out)
        before, shown, after = re.split(f"(?<=<!-- make {target} -->\n)(.*?)(?=<!-- end -->)", page,
                                        maxsplit=1, flags=re.S)
        (toolchain,) = re.findall("- toolchain: .*\n", table)
        if toolchain not in shown and not os.environ.get("CU_REGENERATE"):
            warnings.warn(f"docs/lab.md is from another compiler, so only the {target} row names are checked")
            rows = r"^\|[ \d|]*([a-z]\w+)"
            assert re.findall(rows, shown, re.M) == re.findall(rows, table, re.M)
        else:
            page = before + table + after
    same_as_file(path, page)
