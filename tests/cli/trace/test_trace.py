"""cu-trace on fresh LiteSVM runs, held to the runtime's own `consumed` lines."""
import random
import shutil
import struct
from pathlib import Path

import pytest
import sbf
from addresses import address_bytes
from harness import FIXTURES, read, sh, write
from traces import (ACTIONS, BUDGET, BUNDLED, HEAP, INPUT, PAYER, PROGRAM, RENT, SCRIPT, SYSTEM, account, derive, limit,
                    named, own_units, run, script, stores, wire)

ZEROS, OUT, LIST = HEAP, HEAP + 0x4000, HEAP + 0x6000
SMALL, LARGE, OTHER, FRESH = named("small"), named("large"), named("other"), named("fresh")
CALLEE = named("callee")
SIZES = {PAYER: 0, SMALL: 249, LARGE: 5000, OTHER: 760, FRESH: 0, CALLEE: 36, SYSTEM: 14, RENT: 17}


def key_at(accounts, index):
    """Where the runtime puts an account's key in the program's input."""
    return INPUT + 16 + sum(88 + (SIZES[key] + 7) // 8 * 8 + 10248 for key in accounts[:index])


def c_infos(accounts):
    steps = []
    for i, key in enumerate(accounts):
        at = key_at(accounts, i)
        steps += stores(LIST + 56 * i, at, at + 64, SIZES[key], at + 80, at + 32)
    return steps


def c_invoke(accounts, program, metas, data, length):
    """`metas` are indexes into `accounts`. The payer and the fresh account sign."""
    steps = stores(OUT, program, OUT + 64, len(metas), data, length)
    for i, index in enumerate(metas):
        steps += stores(OUT + 64 + 16 * i, key_at(accounts, index),
                        1 + 256 * (accounts[index] in (PAYER, FRESH)))
    return [*steps, ("sol_invoke_signed_c", OUT, LIST, len(accounts), 0, 0)]


def rust_invoke(accounts, copy):
    """Passes all but the last account to the last. Rust has keys by value, and lengths behind an Rc."""
    steps = [*stores(OUT, OUT + 128, 0, len(accounts) - 1, ZEROS),
             ("store", OUT + 40, 0), copy(OUT + 48, key_at(accounts, len(accounts) - 1))]
    for i, key in enumerate(accounts[:-1]):
        at, cells = key_at(accounts, i), LIST + 512 + 128 * i
        steps += [copy(OUT + 128 + 34 * i, at), *stores(LIST + 48 * i, at, cells, cells + 64, at + 32),
                  ("store", cells + 24, at + 64), *stores(cells + 88, at + 80, SIZES[key])]
    return [*steps, ("sol_invoke_signed_rust", OUT, LIST, len(accounts) - 1, 0, 0)]


def slices(*lengths):
    return stores(LIST, *(word for length in lengths for word in (ZEROS, length)))


PASSED = [SMALL, LARGE, OTHER, CALLEE]
CREATING = [PAYER, FRESH, SYSTEM]
SYSTEM_ID = [("sol_memset_", ZEROS, 0, 32)]
# CreateAccount of 1,000 bytes with 10,000,000 lamports, and then a transfer of nothing.
CREATE = [("sol_memset_", HEAP + 256, 0, 64), ("store", HEAP + 260, 10 ** 7), ("store", HEAP + 268, 1000)]
EXACT = {
    "logs": [("sol_log_", ZEROS, 5), ("sol_log_", ZEROS, 333), ("sol_log_64_",), ("sol_log_pubkey", ZEROS),
             ("sol_log_compute_units_",), *slices(0, 7, 300), ("sol_log_data", LIST, 3)],
    "hashes": [*slices(0, 21, 22, 1001), ("sol_sha256", LIST, 4, OUT), ("sol_keccak256", LIST, 3, OUT),
               ("sol_sha256", LIST, 0, OUT)],
    "moved_lengths": [*slices(400, 900), ("sol_memcpy_", LIST + 500, LIST, 32), *slices(1, 1),
                      ("sol_memmove_", LIST + 504, LIST + 500, 32), ("sol_sha256", LIST + 504, 2, OUT)],
    "poseidon": [*slices(32, 32, 32), ("sol_poseidon", 0, 0, LIST, 3, OUT)],
    "recover": [("sol_secp256k1_recover", ZEROS, 0, ZEROS, OUT)],
    "memory": [step for size in (0, 2749, 2750, 9000) for step in (
        ("sol_memcpy_", OUT, ZEROS, size), ("sol_memmove_", OUT + 1, OUT, size),
        ("sol_memset_", OUT, 7, size),
        ("sol_memcmp_", OUT, ZEROS, size, OUT + 12000))],
    "return_data": [("sol_get_return_data", OUT, 1024, LIST), ("sol_set_return_data", ZEROS, 1000),
                    *(("sol_get_return_data", OUT, room, LIST) for room in (0, 217, 218, 1024))],
    "sysvars": [(f"sol_get_{name}", OUT) for name in (
        "clock_sysvar", "rent_sysvar", "epoch_schedule_sysvar", "epoch_rewards_sysvar", "last_restart_slot")],
    "any_sysvar": [("sol_get_sysvar", key_at([RENT], 0), OUT, 0, size) for size in (17, 5000)],
    "context": [("sol_get_stack_height",), ("sol_get_processed_sibling_instruction", 0, OUT, LIST, 0, 0),
                ("sol_get_epoch_stake", 0), ("sol_get_epoch_stake", ZEROS)],
    "addresses": [*slices(3), ("sol_create_program_address", LIST, 1, ZEROS, OUT), *(
        step for size in range(12) for step in (
            *slices(size), ("sol_try_find_program_address", LIST, 1, ZEROS, OUT, OUT + 32),
            ("load_byte", OUT + 32)))],
    "curves": [step for curve in (0, 1) for step in (
        ("sol_curve_validate_point", curve, ZEROS),
        ("sol_curve_multiscalar_mul", curve, ZEROS, ZEROS, 3, OUT),
        *(("sol_curve_group_op", curve, operation, ZEROS, ZEROS, OUT) for operation in range(3)))],
    "bls": [("sol_curve_pairing_map", 4, 2, ZEROS, ZEROS, OUT), *(step for curve in (5, 6, 0x85) for step in (
        ("sol_curve_validate_point", curve, ZEROS), ("sol_curve_decompress", curve, ZEROS, OUT),
        *(("sol_curve_group_op", curve, operation, ZEROS, ZEROS, OUT) for operation in range(3))))],
    "bn128": [*(("sol_alt_bn128_group_op", operation, ZEROS, size, OUT) for operation, size in (
                  (0, 128), (0x80, 128), (2, 96), (3, 192), (3, 576), (4, 256), (6, 160))),
              *(("sol_alt_bn128_compression", operation, ZEROS, size, OUT)
                for operation, size in enumerate((64, 32, 128, 64)))],
    "cpi": [*c_infos(PASSED), *c_invoke(PASSED, key_at(PASSED, 3), [1, 0, 1, 2, 2, 2, 0, 1], ZEROS, 0)],
    "rust_cpi": rust_invoke(PASSED, lambda to, key: ("copy_key", to, key)),
    "created_account": [*SYSTEM_ID, *CREATE, *c_infos(CREATING[:2]),
                        *c_invoke(CREATING[:2], ZEROS, [0, 1], HEAP + 256, 52), *stores(HEAP + 256, 2, 0),
                        *c_invoke(CREATING[:2], ZEROS, [0, 1], HEAP + 256, 600)],
    "abort": [("abort",)],
    "panic": [("sol_panic_", ZEROS, 77, 1, 1)],
    "not_offered": [("sol_alloc_free_", 8, 0), ("sol_blake3", ZEROS, 0, OUT)],
    "failed_cpi": [*SYSTEM_ID, *c_invoke([], ZEROS, [], ZEROS, 0)],
    "fault": [("store", 5 << 32, 1)],
}
# The syscall in doubt, for each run that does not show all that its price depends on.
IN_DOUBT = {
    "dropped_bump": ("sol_try_find_program_address", [
        step for size in range(8) for step in (
            *slices(size), ("sol_try_find_program_address", LIST, 1, ZEROS, OUT, OUT + 32))]),
    "unread_length": ("sol_sha256", [("store", LIST, ZEROS), ("sol_sha256", LIST, 1, OUT)]),
    "unread_keys": ("sol_invoke_signed_rust",
                    rust_invoke(PASSED, lambda to, key: ("sol_memcpy_", to, key, 32))),
    "resizable": ("sol_invoke_signed_c", [
        *c_infos(PASSED), *c_invoke(PASSED, key_at(PASSED, 3), [1], ZEROS, 0),
        ("sol_invoke_signed_c", OUT, LIST, len(PASSED), 0, 0)]),
}
# These run on a budget of 3,000 CU.
EXHAUSTED = {"loop_out_of_units": [("spin", 10 ** 6, OUT, 0)],
             "syscall_out_of_units": [("sol_secp256k1_recover", ZEROS, 0, ZEROS, OUT)]}
ACCOUNTS_OF = {"cpi": PASSED, "resizable": PASSED, "created_account": CREATING, "any_sysvar": [RENT],
               "failed_cpi": [SYSTEM], "rust_cpi": PASSED, "unread_keys": PASSED}


def scripted():
    scripts = {**EXACT, **EXHAUSTED, **{name: steps for name, (_, steps) in IN_DOUBT.items()}}
    return {name: wire([limit(3000 if name in EXHAUSTED else 1400000),
                        (PROGRAM, ACCOUNTS_OF.get(name, []), script(*steps))],
                       [FRESH] * (name == "created_account")) for name, steps in scripts.items()}


def real_transactions():
    """Rust programs as they are deployed: CPIs in Rust's layout, searches, and accounts that grow."""
    found = {f"real/{memo}": wire([(BUNDLED[memo], [], b"hello")]) for memo in ("memo1", "memo3")}
    ata = BUNDLED["ata"]
    for name in ("token", "token2022"):
        token, mint = BUNDLED[name], named(name)
        holder, _ = derive(ata, address_bytes(PAYER), address_bytes(token), address_bytes(mint))
        found[f"real/{name}_mint"] = wire([
            (SYSTEM, [PAYER, mint], struct.pack("<IQQ", 0, 10 ** 7, 82) + address_bytes(token)),
            (token, [mint], bytes([20, 6]) + address_bytes(PAYER) + b"\0")], [mint])
        found[f"real/{name}_create"] = wire([(ata, [PAYER, holder, PAYER, mint, SYSTEM, token], b"")])
        found[f"real/{name}_mint_to"] = wire([(token, [mint, holder, PAYER], struct.pack("<BQ", 7, 5))])
        found[f"real/{name}_overdrawn"] = wire([(token, [holder, holder, PAYER], struct.pack("<BQ", 3, 9))])
    found["real/stake"] = wire([(BUNDLED["stake"], [named("stake"), RENT],
                                 bytes(4) + address_bytes(PAYER) * 2 + bytes(48))])
    found["real/lookup"] = wire([(BUNDLED["lookup"], [FRESH, PAYER, PAYER, SYSTEM],
                                  struct.pack("<IQB", 0, 0, 255))])
    return found


@pytest.fixture(scope="module", params=[0, 3], ids=["v0", "v3"])
def world(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("traces")
    program = sbf.build_c(SCRIPT, folder / "script.so", request.param)
    heap = (BUDGET, [], struct.pack("<BI", 1, 256 * 1024))
    transactions = {**scripted(), **real_transactions(),
                    "heap": wire([heap, (PROGRAM, PASSED, script(*EXACT["cpi"]))])}
    accounts = {key: account(SIZES[key]) for key in (SMALL, LARGE, OTHER)}
    run(folder, {PROGRAM: program, CALLEE: program}, transactions,
        {**accounts, named("stake"): account(200, BUNDLED["stake"])})
    return folder


def profiles(world, name, flags=""):
    programs = " ".join(f"--elf {path}" for path in world.glob("*.so"))
    found = sh(f"cu-trace {programs} {flags} {world}/{name}").records("profile")
    for profile in found:
        assert sum(f["self_units"] for f in profile["functions"]) == profile["total_units"]
        assert sum(s["units"] for s in profile["stacks"]) == profile["total_units"]
    return found


def totals(found):
    return sorted((profile["program_id"], profile["total_units"]) for profile in found)


def logged(world, name):
    return sorted(set(own_units(world / name / "run.txt")))


def caller(found):
    (profile,) = (profile for profile in found if profile["program_id"] == PROGRAM)
    return profile


@pytest.mark.parametrize("name", EXACT)
def test_the_total_is_the_runtimes(world, name):
    found = profiles(world, name)
    assert totals(found) == logged(world, name)
    assert {profile["total_basis"] for profile in found} == {"derived"}
    assert caller(found).get("stopped",
                             False) == (name in ("abort", "panic", "fault", "not_offered", "failed_cpi"))
    made = {f["name"]: f["calls"] for f in caller(found)["functions"] if f.get("syscall")}
    actions = [step[0] for step in EXACT[name]]
    assert made == {action: actions.count(action) for action in actions if action in ACTIONS[4:]}


def test_the_syscalls_that_only_other_features_offer():
    scripts = {"blake3": [*slices(7, 300), ("sol_blake3", LIST, 2, OUT)],
               "sha512": [*slices(7, 300), ("sol_sha512", LIST, 2, OUT)],
               "remaining": [("sol_remaining_compute_units",)], "fees": [("sol_get_fees_sysvar", OUT)]}
    run(".", {PROGRAM: sbf.build_c(SCRIPT, "script.so")},
        {name: wire([(PROGRAM, [], script(*steps))]) for name, steps in scripts.items()}, all_features=True)
    for name in scripts:
        assert read(f"{name}/run.txt").endswith(" success\n"), name
        assert totals(profiles(Path.cwd(), name)) == logged(Path.cwd(), name)


def test_equal_calls_leave_one_trace_and_are_counted_from_the_log():
    spin, short = (PROGRAM, [], script(("spin", 50, HEAP, 8))), (PROGRAM, [], script())
    run(".", {PROGRAM: sbf.build_c(SCRIPT, "script.so")}, {"run": wire([spin, spin, short, spin])})
    folded = sh("cu-trace --elf script.so --log run/run.txt run | cu-render --format folded").out
    assert len(list(Path("run").glob("*.regs"))) == 2
    assert sum(int(line.split()[-1]) for line in folded.splitlines()) == sum(own for _, own in own_units("run/run.txt"))


def test_real_programs_are_exact(world):
    syscalls = set()
    for name in real_transactions():
        found = profiles(world, name)
        assert totals(found) == logged(world, name), name
        assert {profile["total_basis"] for profile in found} == {"derived"}, name
        syscalls |= {f["name"] for profile in found for f in profile["functions"] if f.get("syscall")}
    assert {"sol_invoke_signed_rust", "sol_try_find_program_address"} <= syscalls


@pytest.mark.parametrize("name", IN_DOUBT)
def test_an_unknown_price_is_a_lower_bound_until_a_log_settles_it(world, name):
    own = dict(logged(world, name))[PROGRAM]
    alone = caller(profiles(world, name))
    assert (alone["total_basis"], alone["unpriced_syscalls"]) == ("lower_bound", [IN_DOUBT[name][0]])
    assert alone["total_units"] <= own
    settled = caller(profiles(world, name, f"--log {world}/{name}/run.txt"))
    assert (settled["total_basis"], settled["total_units"]) == ("reported", own)
    if name == "dropped_bump":
        (search,) = (f for f in settled["functions"] if f.get("syscall"))
        assert search["self_units"] == own - settled["steps"] and "unpriced_syscalls" not in settled
        return
    assert settled.get("unattributed_units", 0) == own - alone["total_units"]
    assert [f for f in settled["functions"] if f["name"] != "(unattributed)"] == alone["functions"]


def test_a_log_among_the_traces_shows_the_callees_heap_as_unattributed(world):
    shutil.copytree(world / "heap", "heap")
    shutil.copy(world / "script.so", ".")
    Path("heap/run.txt").rename("heap/run.log")
    profile = caller(profiles(Path("."), "heap"))
    assert (profile["total_units"], profile["unattributed_units"]) == (dict(logged(world, "heap"))[PROGRAM],
                                                                       56)


def test_a_log_with_two_frames_that_fit_settles_nothing(world):
    write("two.log", "".join(f"Program {PROGRAM} invoke [1]\nProgram {PROGRAM} consumed {units} of 200000 "
                             f"compute units\nProgram {PROGRAM} success\n" for units in (50000, 60000)))
    assert caller(profiles(world, "unread_length", "--log two.log"))["total_basis"] == "lower_bound"


@pytest.mark.parametrize("name", EXHAUSTED)
def test_a_run_out_of_units_is_cut_to_its_log(world, name):
    found = profiles(world, name, f"--log {world}/{name}/run.txt")
    assert totals(found) == logged(world, name) == [(PROGRAM, 2850)]
    assert found[0]["stopped"]


def test_a_syscall_that_did_not_return_has_no_known_price(world):
    (profile,) = profiles(world, "syscall_out_of_units")
    assert (profile["total_basis"], profile["total_units"]) == ("lower_bound", profile["steps"])


def test_the_legacy_price_of_a_cpi(world):
    def price(flags):
        return next(f["self_units"]
                    for f in caller(profiles(world, "cpi", flags))["functions"] if f.get("syscall"))

    data = 5000 // 250 + 760 // 250
    assert (price(""), price("--legacy-cpi-price")) == (946 + 8 * 34 // 250 + 4 * 80 // 250 + data,
                                                        1000 + data)


def test_lengths_survive_any_shuffle_of_memory(tmp_path):
    """Overlapping moves and fills across pages, and then a hash that is priced by what they left."""
    chance, runs = random.Random(7), {}
    for number in range(30):
        start = HEAP + 0x2000 - 16 * chance.randrange(8)
        steps = stores(start, *(word for _ in range(10) for word in (ZEROS, chance.randrange(3000))))
        for _ in range(12):
            size = chance.randrange(1, 10)
            to, source = (start + 16 * chance.randrange(11 - size) for _ in range(2))
            steps.append(("sol_memmove_", to, source, 16 * size) if chance.random() < 0.9
                         else ("sol_memset_", to + 8, 0, 8))
        runs[str(number)] = wire([(PROGRAM, [], script(*steps, ("sol_sha256", start, 10, OUT)))])
    run(tmp_path, {PROGRAM: sbf.build_c(SCRIPT, "script.so")}, runs)
    found = sh("cu-trace --elf script.so .").records("profile")
    assert [(p["program_id"], p["total_units"]) for p in found] == [logged(tmp_path, name)[0]
                                                                    for name in runs]


DEMO = "--elf $FIXTURES/sbf/demo.v0.so"


def test_stacks_calls_and_lines_of_a_recorded_trace():
    (profile,) = sh(f"cu-trace {DEMO} $FIXTURES/traces/48_marker_nested").records("profile")
    assert [(profile["program_id"],
             profile["total_units"])] == own_units(FIXTURES / "runtime/48_marker_nested.log")
    stacks = {stack["stack"]: stack["units"] for stack in profile["stacks"]}
    functions = {function["name"]: function for function in profile["functions"]}
    assert stacks["entrypoint;both;hash;sol_sha256"] == 85 + 32 // 2
    assert {name: functions[name]["calls"] for name in ("spin", "both", "sol_log_")} == {
        "spin": 4, "both": 1, "sol_log_": 4}
    assert functions["both"]["inclusive_units"] == sum(units
                                                       for stack, units in stacks.items() if "both" in stack)
    source = read(FIXTURES / "sbf/demo.c").splitlines()
    (line,) = (line for line in profile["lines"] if line["function"] == "spin")
    assert line["file"] == "demo.c" and "u64 spin(" in source[line["line"] - 1]


def test_recursion_pointers_and_a_stripped_program(tmp_path):
    write("deep.c", """
        typedef unsigned long u64;
        extern void sol_log_64_(u64, u64, u64, u64, u64);
        __attribute__((noinline)) u64 leaf(u64 n) { sol_log_64_(n, 0, 0, 0, 0); return n; }
        __attribute__((noinline)) u64 descend(u64 n, u64 (*volatile last)(u64)) {
            volatile u64 sum = n ? descend(n - 1, last) + descend(n - 1, last) : last(n); return sum;
        }
        u64 entrypoint(void) { return descend(2, leaf); }""")
    sbf.build_c("deep.c", "full.so")
    sh("llvm-objcopy --strip-all full.so deep.so")
    run(tmp_path, {PROGRAM: "deep.so"}, {"run": wire([(PROGRAM, [], b"")])})
    (profile,) = sh("cu-trace --elf deep.so --symbols full.so run").records("profile")
    functions = {function["name"]: function for function in profile["functions"]}
    assert totals([profile]) == logged(tmp_path, "run")
    assert (functions["descend"]["calls"], functions["leaf"]["calls"]) == (7, 4)
    outside = functions["entrypoint"]["self_units"]
    assert functions["descend"]["inclusive_units"] == profile["total_units"] - outside
    assert {"stack": "entrypoint;descend;descend;descend;leaf;sol_log_64_", "units": 400} in profile["stacks"]
    assert profile["lines"][0] == {"file": "deep.c", "line": 4, "function": "leaf",
                                   "units": functions["leaf"]["inclusive_units"]}
    (bare,) = sh("cu-trace --elf deep.so run").records("profile")
    assert [f["self_units"] for f in bare["functions"]] == [f["self_units"] for f in profile["functions"]]
    assert "lines" not in bare
    assert "--symbols" in sh("cu-trace --elf full.so run", 3).err


def test_other_binaries_are_skipped_with_or_without_a_hash():
    shutil.copytree(FIXTURES / "traces/55_marker_cpi_depth3", "all/2")
    write("all/2/scenario", "deep call\n")
    for command in ("true", "rm all/2/*.sha256"):
        result = sh(f"{command} && cu-trace {DEMO} all")
        assert [profile["scenario"] for profile in result.records("profile")] == ["deep call"] * 2
        assert "skipped 1 trace of other binaries" in result.err


def test_nothing_to_profile_is_never_a_pass():
    assert "SBF_TRACE_DIR" in sh(f"mkdir none && cu-trace {DEMO} none | cu-render", 3).err
    assert "missing" in sh(f"cu-trace {DEMO} missing", 2).err
    assert "--elf" in sh("cu-trace none", 2).err


@pytest.mark.parametrize("damage, code, cause", [
    ("truncate -s -1 *.regs", 5, "cut short"),
    ("truncate -s -96 *.regs", 5, "cut short"),
    ("truncate -s -8 *.insns", 5, "cut short"),
    ("truncate -s 0 *.regs *.insns", 5, "empty"),
    ("printf '\\377' | dd of=$(ls *.regs) bs=1 seek=190 conv=notrunc", 5,
     "step 2 is not in the program's code"),
    ("for f in *.regs *.insns; do cat $f $f > both; mv both $f; done", 5, "follows the program's end"),
    ("rm *.insns", 2, ".insns"),
])
def test_a_damaged_trace_gives_its_cause(damage, code, cause):
    sh(f"cp -r $FIXTURES/traces/47_marker_single t && chmod -R u+w t && cd t && {damage}")
    assert cause in sh(f"cu-trace {DEMO} t", code).err
