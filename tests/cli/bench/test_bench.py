"""cu-bench on LiteSVM, solana-program-test and an offline Surfpool node."""
import base64
import hashlib
import json
import os
import random
import shutil
import struct
import tomllib
from pathlib import Path

import pytest
import sbf
import yaml
from addresses import address_bytes, base58
from harness import BUILD, FIXTURES, ROOT, environment, read, sh, write
from surfpool import SYSTEM, surfpool

VAULT = "5Z6Ay5NEcbg3xhopc522sBCRXQujkTiuDRnHGfQdcnSf"
OTHER = "7v54NWdBtkjuAFJrLGsS2SXnuk8nKam81mZJeeYxVFi9"
TOKEN_PLAN = FIXTURES / "plans/token.yaml"
MAZE_PLAN = FIXTURES / "plans/maze.toml"
WORK = {"scenario": "work", "program_id": VAULT, "data": "0564"}
WORK_UNITS = 1144  # recorded from LiteSVM, with the same program
ON_BOTH = pytest.mark.parametrize("backend", ["litesvm", "program-test"])


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("programs")
    sbf.build_c(output=folder / "demo.so")
    sbf.build_c(output=folder / "demo3.so", version=3)
    sbf.build_c(FIXTURES / "sbf/maze.c", folder / "maze.so")
    return folder


@pytest.fixture(autouse=True)
def programs(built, empty_folder):
    for path in built.glob("*.so"):
        shutil.copy(path, ".")


def plan(*instructions, **keys):
    write("bench.yaml", yaml.safe_dump({**keys, "instruction": list(instructions)}))


def capture(flags="--program demo.so", **env):
    first, *runs = map(json.loads, sh(f"cu-bench {flags}", **env).out.splitlines())
    return first["cuProvenance"], runs


def runs_of(flags="--program demo.so"):
    return capture(flags)[1]


def units(runs, name=None):
    return [run["unitsConsumed"] for run in runs if name in (None, run["cuScenario"])]


def echoed(run):
    """The data of an instruction that began with the demo program's case 14, less that byte."""
    (line,) = [line for line in run["logs"] if line.startswith("Program data: ")]
    return base64.b64decode(line.split()[2])[1:]


def echo(*fields):
    return {"scenario": "echo", "program_id": VAULT, "data": "0e", "fields": list(fields)}


def pay(sender, lamports, **keys):
    accounts = [{"pubkey": sender, "signer": True, "writable": True}, {"pubkey": OTHER, "writable": True}]
    return {"program_id": "system", "fields": [{"u32": 2}, {"u64": lamports}], "account": accounts, **keys}


@pytest.mark.parametrize("backend, runtime", [("litesvm", "litesvm 1.6.0"),
                                              ("program-test", "solana-bankrun 0.4.0")])
def test_a_capture_has_the_runtimes_figure_and_its_provenance(backend, runtime):
    plan({**WORK, "samples": 3}, {**WORK, "scenario": "fails", "data": "0a", "expected": "failure"})
    provenance, runs = capture(f"--program demo.so --backend {backend}")
    assert provenance == {"runtime": runtime, "backend": backend, "program_id": VAULT, "seeds": "0",
                          "program_sha256": hashlib.sha256(Path("demo.so").read_bytes()).hexdigest()}
    assert runs[0] == runs[1] == runs[2] and runs[0]["cuLive"] and "cuLive" not in runs[3]
    assert (runs[0]["err"], runs[0]["unitsConsumed"]) == (None, WORK_UNITS)
    assert f"Program {VAULT} consumed {WORK_UNITS} of 200000 compute units" in runs[0]["logs"]
    assert runs[3]["cuExpected"] == "failure"
    assert runs[3]["err"] in ({"InstructionError": [0, {"Custom": 42}]},
                              "Error processing Instruction 0: custom program error: 0x2a")


def test_a_program_outlives_a_collection_while_bankrun_starts():
    """Like the binding, this start() holds no reference to its accounts, and reads them later."""
    write("late.cjs", """
        const paths = [process.argv[2], require("path").dirname(require("fs").realpathSync(process.argv[1]))];
        const binding = require(require.resolve("solana-bankrun/dist/internal.js", { paths }));
        const { start } = binding;
        binding.start = (programs, accounts) => {
            const weak = new WeakRef(accounts);
            return require("timers/promises").setImmediate().then(() => {
                gc();
                require("fs").writeFileSync(`${__dirname}/collected`, "");
                return start(programs, weak.deref());
            });
        };""")
    plan(WORK)
    # The executor is given no NODE_OPTIONS.
    write("bin/node", f'#!/bin/sh\nexec {shutil.which("node")} --expose-gc -r {Path.cwd()}/late.cjs "$@"\n')
    Path("bin/node").chmod(0o755)
    path = f"{Path.cwd()}/bin:{environment()['PATH']}"
    runs = capture("--program demo.so --backend program-test", PATH=path)[1]
    assert units(runs) == [WORK_UNITS] and Path("collected").exists()


def test_sbpf_v3_runs_on_litesvm_alone():
    plan(WORK)
    assert runs_of("--program demo3.so")[0]["err"] is None
    assert "runs only v0" in sh("cu-bench --program demo3.so --backend program-test", 2).err


@ON_BOTH
def test_the_token_plan(backend):
    """The ATA program checks our PDAs, and Token our mints and accounts."""
    provenance, runs = capture(f"--fixtures {TOKEN_PLAN} --backend {backend}")
    assert provenance["seeds"] == "0..7" and "program_sha256" not in provenance
    assert [run["cuScenario"] for run in runs if run["err"]] == ["transfer/overdrawn"]
    opened = units(runs, "open_account")
    assert len(opened) == 8 and len(set(opened)) > 1
    assert {(cost - min(opened)) % 1500 for cost in opened} == {0}  # each rejected bump
    assert len(set(units(runs, "transfer"))) == 1
    *_, first, second = [line.split()[3:6:2] for line in runs[-1]["logs"] if " consumed " in line]
    assert first == [str(opened[0]), str(90_000 - 150)]
    assert units(runs, "open_and_transfer") == [150 + opened[0] + int(second[0])]
    assert runs == runs_of(f"--fixtures {TOKEN_PLAN} --backend {backend}")


def test_first_seed_picks_the_keys():
    fields = [{"key": "alice"}, {"key": "payer"}, {"key": "helper"}]
    keys = {"accounts": {"alice": {}}, "programs": {"helper": {"file": "demo.so"}}}
    plan(echo(*fields), seeds=3, **keys)
    three = list(map(echoed, runs_of()))
    assert [len({data[at:at + 32] for data in three}) for at in (0, 32, 64)] == [3, 3, 1]
    plan(echo(*fields), first_seed=2, **keys)
    assert list(map(echoed, runs_of())) == three[2:]


def test_fields_are_encoded_as_borsh_does():
    rng = random.Random(3)
    fields, expected = [], b""
    for bits in (8, 16, 32, 64, 128):
        for kind, least, most in (("u", 0, 2**bits - 1), ("i", -2**(bits - 1), 2**(bits - 1) - 1)):
            for value in (least, most, rng.randint(least, most), max(least, -1)):
                fields.append({f"{kind}{bits}": value})
                expected += value.to_bytes(bits // 8, "little", signed=kind == "i")
    fields += [{"bool": True}, {"hex": "aB"}, {"text": "é"}, {"string": "hi"}, {"zeros": 2}, {"key": OTHER},
               {"anchor": "initialize"}, {"anchor_account": "Vault"}]
    expected += (b"\1\xab\xc3\xa9\2\0\0\0hi\0\0" + address_bytes(OTHER)
                 + bytes([175, 175, 109, 31, 13, 152, 155, 237])
                 + hashlib.sha256(b"account:Vault").digest()[:8])
    plan(echo(*fields))
    assert echoed(runs_of()[0]) == expected


def on_curve(key):
    prime = 2**255 - 19
    y = int.from_bytes(key, "little") % 2**255
    d = -121665 * pow(121666, -1, prime)
    return pow((y * y - 1) * pow(d * y * y + 1, -1, prime), (prime - 1) // 2, prime) != prime - 1


def test_pdas_and_bumps_agree_with_the_curve_equation():
    seeds = [{"text": "vault"}, {"key": "alice"}, {"u16": 258}]
    plan(echo({"key": "alice"}, {"key": "state"}, {"bump": "state"}), seeds=64,
         accounts={"alice": {}, "state": {"pda": {"program": VAULT, "seeds": seeds}}})
    for data in map(echoed, runs_of()):
        tries = (hashlib.sha256(b"vault" + data[:32] + bytes([2, 1, bump]) + address_bytes(VAULT)
                                + b"ProgramDerivedAddress").digest() + bytes([bump])
                 for bump in range(255, 0, -1))
        assert on_curve(data[:32]) and data[32:] == next(found for found in tries if not on_curve(found[:32]))


@pytest.mark.parametrize("program", ["token", "token_2022"])
def test_token_accounts_are_what_the_token_programs_expect(program):
    def call(name, program_id, fields, *accounts):
        metas = [{"pubkey": key, "writable": True, "signer": key in ("alice", "payer")} for key in accounts]
        return {"scenario": name, "program_id": program_id, "fields": fields, "account": metas}

    accounts = {"alice": {},
                "usd": {"owner": program, "mint": {"decimals": 6, "authority": "alice",
                                                   "freeze_authority": "alice"}},
                "held": {"associated": True, "token": {"mint": "usd", "authority": "alice", "amount": 9}},
                "sol": {"token": {"mint": "native_mint", "authority": "alice", "amount": 10**9}}}
    plan(call("exists", "associated_token", [{"u8": 1}], "payer", "held", "alice", "usd", "system", program),
         call("burn", program, [{"u8": 15}, {"u64": 9}, {"u8": 6}], "held", "usd", "alice"),
         call("mint", program, [{"u8": 7}, {"u64": 2**64 - 10}], "usd", "held", "alice"),
         call("overflow", program, [{"u8": 7}, {"u64": 2**64 - 9}], "usd", "held", "alice"),
         call("freeze", program, [{"u8": 10}], "held", "usd", "alice"),
         call("sync", "token", [{"u8": 17}], "sol"),
         call("unwrap", "token", [{"u8": 9}], "sol", "alice", "alice"), accounts=accounts)
    assert [run["cuScenario"] for run in runs_of("--backend litesvm") if run["err"]] == ["overflow"]


@ON_BOTH
def test_every_sample_starts_from_the_same_state(backend):
    """Each scenario would run dry, or be spared from it, if it saw what another had spent."""
    sol = 10**9
    saved = {"lamports": 3 * sol, "data": ["", "base64"], "owner": SYSTEM}
    write("saved/accounts.json", json.dumps({"pubkey": VAULT, "account": saved}, indent=2))
    poorer = pay("alice", 3 * sol, scenario="poorer")
    poorer["account"][0]["lamports"] = 2 * sol
    spend = [pay(name, sol, scenario=name, setup=[pay(name, sol)] * 2) for name in ("alice", VAULT)]
    plan(*spend, poorer, *spend, pay(VAULT, 2 * sol, scenario="dry", setup=[pay(VAULT, 2 * sol)]),
         samples=2, setup=[pay("payer", sol)], snapshots="saved/accounts.json",
         accounts={"alice": {"lamports": 3 * sol}})
    runs = runs_of(f"--backend {backend}")
    assert [run["cuScenario"] for run in runs if run["err"]] == ["poorer"] * 2 + ["dry"] * 2
    assert units(runs) == [150] * 12


@ON_BOTH
def test_more_programs_limits_and_the_clock(backend):
    cpi = {"scenario": "cpi", "program_id": "vault", "data": "080564", "account": [{"pubkey": "callee"}]}
    plan(cpi, {**WORK, "compute_limit": 1000}, {**WORK, "heap_bytes": 65536},
         {"scenario": "clock", "program_id": "maze"}, unix_timestamp=0x1234,
         programs={"callee": {"id": OTHER, "file": "demo.so"}, "maze": {}, "vault": {"id": VAULT}})
    provenance, runs = capture(f"--program vault=demo.so --program maze.so --backend {backend}")
    assert provenance["program_id"] == runs[3]["logs"][0].split()[1]  # the first in the plan that a flag gave
    assert f"Program {OTHER} invoke [2]" in runs[0]["logs"] and not runs[0]["err"]
    assert runs[1]["err"] and units(runs)[1:3] == [1000, 150 + 8 + WORK_UNITS]
    assert "Program log: 0x1234, 0x0, 0x0, 0x0, 0x0" in runs[3]["logs"]


def test_logs_are_not_truncated_on_litesvm():
    plan({**WORK, "data": "0cc8"})
    assert len(runs_of()[0]["logs"]) == 200 + 3


CU_PROFILER_PLAN = f"""
[[instruction]]
scenario = "work"
program_id = "{VAULT}"
data = "0564"

  [[instruction.account]]
  pubkey = "{OTHER}"
  signer = true
  writable = true
  lamports = 1000000
  owner = "{VAULT}"
  data = "00FF"

  [[instruction.account]]
  pubkey = "{SYSTEM}"
  lamports = 1
"""


def test_the_plan_and_flags_of_cu_profiler():
    write("bench.toml", CU_PROFILER_PLAN)
    assert sh("cu-bench").out == f"bench plan OK: 1 instruction(s)\n  work: calls {VAULT}, 2 accounts\n"
    assert "vault.so is in neither" in sh("cu-bench --program-name vault", 2, SBF_OUT_DIR="out").err
    write("out/vault.so", Path("demo.so").read_bytes())
    expected = capture("--program-name vault", SBF_OUT_DIR="out")
    assert expected[1][0]["err"] is None

    # Solana's toolchain is on no registry that the tests use, so a script stands in for cargo.
    write("bin/cargo", '#!/bin/sh\necho "cargo $*"; mkdir -p target/deploy; cp ../demo.so target/deploy/v.so')
    os.chmod("bin/cargo", 0o755)
    os.mkdir("project")
    build = f"PATH={Path.cwd()}/bin:$PATH cu-bench --build --manifest-path project --program-name v"
    result = sh(build)
    assert result.err == "cargo build-sbf\n" and json.loads(result.out.split("\n")[1]) == expected[1][0]
    write("bin/cargo", "#!/bin/sh\nexit 101")
    assert "exited with 101" in sh(build, 3).err


def test_an_address_of_the_wrong_size_validates_but_does_not_run():
    plan({**WORK, "program_id": "Swap" + "1" * 30})
    sh("cu-bench")
    assert "not of 32 bytes" in sh("cu-bench --program demo.so", 2).err


def test_the_examples_in_the_manual_are_valid():
    write("guide.yaml", read(ROOT / "docs/bench.md").split("```yaml\n")[1].split("```")[0])
    write("page.toml", read(ROOT / "man/cu-bench-plan.5").split(".nf\n")[1].split(".fi\n")[0])
    assert "initialize/twice: calls vault" in sh("cu-bench --fixtures guide.yaml").out
    assert "initialize: calls vault, 3 accounts, 16 seeds" in sh("cu-bench --fixtures page.toml").out


def named(**accounts):
    return {"accounts": accounts}


@pytest.mark.parametrize("change, keys, message", [
    ({"data": "056"}, {}, "`data` must be hex"),
    ({"scenario": " "}, {}, "`scenario` is empty"),
    ({"sample": 2}, {}, "the nearest valid key is `samples`"),
    ({"samples": 0}, {}, "at least 1"),
    ({"samples": 2**63, "seeds": 2}, {}, "more than 100000 transactions"),
    ({"compute_limit": 1_400_001}, {}, "at most 1400000"),
    ({"heap_bytes": 40_000}, {}, "a multiple of 1024"),
    ({"then": [{"data": "00"}]}, {}, "needs the key `program_id`"),
    ({"then": [{"program_id": "memo"}] * 64}, {}, "at most 64 instructions"),
    ({"account": [{"pubkey": "alise"}]}, named(alice={}), "the nearest name is `alice`"),
    ({"account": [{"pubkey": base58(bytes([n] * 32))} for n in range(126)]}, {}, "at most 127 accounts"),
    ({"fields": [{"u8": 256}]}, {}, "`u8` must be a whole decimal number that fits it, not 256"),
    ({"fields": [{"i8": 128}]}, {}, "`i8` must be"),
    ({"fields": [{"i8": -129}]}, {}, "`i8` must be"),
    ({"fields": [{"u64": -1}]}, {}, "`u64` must be"),
    ({"fields": [{"u8": 1, "u16": 1}]}, {}, "exactly one type"),
    ({"fields": [{"u8": 1, "min": 2}]}, {}, "must lie between them"),
    ({"fields": [{"text": "a", "free": True}]}, {}, "can be `free`"),
    ({"fields": [{"zeros": 10_239}]}, {}, "limit of 10240 bytes"),
    ({"fields": [{"bump": "payer"}]}, {}, "has no bump"),
    ({}, named(a={"pda": {"program": VAULT, "seeds": [{"key": "a"}]}}), "derived from itself"),
    ({}, named(a={"pda": {"program": VAULT, "seeds": [{"zeros": 33}]}}), "at most 32 bytes"),
    ({}, named(a={"associated": True}), "needs `token`"),
    ({}, named(a={"data": "0000", "space": 1}), "`space` must be from 2"),
], ids=lambda value: value if isinstance(value, str) else "")
def test_a_bad_plan_is_named(change, keys, message):
    plan({**WORK, **change}, **keys)
    result = sh("cu-bench", 2)
    assert result.err.startswith("error: bench.yaml:") and result.err[18].isdigit() and message in result.err


@pytest.mark.parametrize("flags, message", [
    ("--backend litesvm", "has no file; pass --program"),
    ("--program missing.so", "cannot read missing.so"),
    ("--program bench.yaml", "is no ELF file"),
    ("--program demo.so --program maze.so", "both demo.so and maze.so"),
    ("--program demo.so --rpc http://127.0.0.1:1", "add --backend rpc"),
    ("--program demo.so --backend program-test --trace-dir t", "needs the litesvm backend"),
    ("--program demo.so --runs 5", "go with --search"),
    ("--program demo.so --search wrk", "the nearest is `work`"),
    ("--program demo.so --search work", "nothing to vary"),
])
def test_bad_flags_are_named(flags, message):
    plan(WORK)
    assert message in sh(f"cu-bench {flags}", 2).err


@ON_BOTH
def test_what_did_not_run_is_exit_3_and_writes_nothing(backend):
    def fails(flags, message):
        result = sh(f"cu-bench {flags} --backend {backend}", 3)
        assert message in result.err and not result.out

    plan(WORK, {**WORK, "setup": [{"program_id": VAULT, "data": "0a"}]})
    fails("--program demo.so", "a set-up step failed")
    plan({**WORK, "expected": "failure"}, **named(payer={"lamports": 1}))
    fails("--program demo.so", "the runtime refused the transaction")
    plan({**WORK, "expected": "failure"})
    write("cut.so", Path("demo.so").read_bytes()[:500])
    fails("--program cut.so", "load")


def test_traces_are_of_measured_transactions_alone():
    plan({**WORK, "samples": 2, "setup": [{"program_id": VAULT, "data": "01"}]},
         {**WORK, "scenario": "other/one", "data": "00"})
    write("traces/3/scenario", "of an earlier run")
    write("traces/1/scenario", "of an earlier run")
    write("traces/1/00ff.regs", "")
    write("traces/1/notes.txt", "kept")
    runs = runs_of("--program demo.so --trace-dir traces")
    assert sorted(os.listdir("traces")) == ["1", "2", "programs"] and read("traces/1/notes.txt") == "kept"
    assert [read(f"traces/{number}/scenario") for number in (1, 2)] == ["work", "other/one"]
    (work,), (other,) = Path("traces/1").glob("*.regs"), Path("traces/2").glob("*.regs")
    steps = [path.stat().st_size // (12 * 8) for path in (work, other)]
    assert steps == [WORK_UNITS - 4 * 100, units(runs)[2]]  # a step costs 1, and four syscalls 100 each


def test_the_search_finds_a_planted_branch_that_samples_miss():
    count, dear = 600, 30_000
    result = sh(f"cu-bench --fixtures {MAZE_PLAN} --program maze.so --search walk --runs {count} --seed 1")
    write("worst.toml", result.out)
    (cost,) = units(runs_of("--fixtures worst.toml --program maze.so"))
    assert cost > dear and f"the most expensive of {count} runs took {cost} CU" in result.err
    assert "left out" in result.err
    assert result.out == sh(f"cu-bench --fixtures {MAZE_PLAN} --program maze.so --search walk "
                            f"--runs {count} --seed 1").out

    rng = random.Random(1)
    walk = tomllib.loads(read(MAZE_PLAN))["instruction"][0]
    drawn = [struct.pack("<BhI", rng.randrange(256), rng.randint(-30_000, 30_000), rng.getrandbits(32))
             for _ in range(count)]
    plan({**walk, "seeds": count}, *({**walk, "fields": [], "data": data.hex()} for data in drawn),
         programs={"maze": {}})
    assert max(units(runs_of("--program maze.so"))) < 200


def test_the_search_varies_keys_and_prints_yaml():
    source = yaml.safe_load(read(TOKEN_PLAN))
    source["accounts"]["bob"]["free"] = True
    write("bench.yaml", yaml.safe_dump(source))
    plain = units(runs_of("--backend litesvm"), "open_account")
    write("worst.yaml", sh("cu-bench --search open_account --runs 300").out)
    (cost,) = units(runs_of("--fixtures worst.yaml --backend litesvm"))
    assert cost > max(plain) and (cost - min(plain)) % 1500 == 0
    assert "address" in yaml.safe_load(read("worst.yaml"))["accounts"]["bob"]


def test_running_out_is_the_worst_case():
    plan({**WORK, "data": "05", "fields": [{"hex": "01", "free": True}], "compute_limit": 1500})
    assert "took 1500 CU and ran out" in sh("cu-bench --program demo.so --search work --runs 40").err


def test_the_rpc_backend():
    with surfpool() as node:
        flags = f"--backend rpc --rpc {node.url}"
        plan(WORK, payer=node.payer)
        assert f"has no account {VAULT}" in sh(f"cu-bench {flags}", 3).err
        node.load_program(VAULT, Path("demo.so").read_bytes())
        plan({**WORK, "samples": 2}, {**WORK, "data": "0a", "expected": "failure"}, payer=node.payer)
        provenance, runs = capture(flags)
        assert provenance["runtime"] == "solana-core " + node.call("getVersion")["solana-core"]
        assert provenance["program_sha256"] == hashlib.sha256(Path("demo.so").read_bytes()).hexdigest()
        assert runs == runs_of(f"{flags} --program demo.so") == runs_of("--program demo.so")
        assert "maze.so is not what" in sh(f"cu-bench {flags} --program maze.so", 3).err

        plan(pay(node.payer, 10**9, scenario="signer_pays"))
        assert units(runs_of(flags)) == [150]
        plan(WORK)
        assert "set `payer`" in sh(f"cu-bench {flags}", 2).err
        plan(WORK, payer=OTHER)
        assert "AccountNotFound" in sh(f"cu-bench {flags}", 3).err
        plan(WORK, payer=node.payer, setup=[pay(node.payer, 1)])
        assert "only simulates" in sh(f"cu-bench {flags}", 2).err

        node.set_account(OTHER, lamports=5 * 10**9)
        sh(f"cu-fetch --rpc {node.url} --accounts {OTHER} {node.payer} > saved.json")
    plan(*(pay(OTHER, lamports, scenario="pay") for lamports in (5 * 10**9, 5 * 10**9 + 1)),
         snapshots=["saved.json"])
    assert [bool(run["err"]) for run in runs_of("--backend litesvm")] == [False, True]


def test_npm_installs_litesvm_on_debians_node_18():
    """It skips an optional package whose entry in the lock file asks for a later one."""
    locked = json.loads(read(ROOT / "tools/cu-bench/executor/package-lock.json"))["packages"]
    assert {"engines" in entry for name, entry in locked.items() if "/litesvm-" in name} == {False}


def test_an_installed_copy_is_set_up_by_one_command():
    write("usr/bin/cu-bench", (BUILD / "bin/cu-bench").read_bytes())
    os.chmod("usr/bin/cu-bench", 0o755)
    plan(WORK)
    home = "XDG_CACHE_HOME=$PWD/cache"
    run = f"{home} usr/bin/cu-bench --program demo.so"
    assert "the executor is missing" in sh(run, 3).err
    sh(f"make -s -C {ROOT} install-executor PREFIX=$PWD/usr")
    assert "run `cu-bench --setup`" in sh(run, 3).err
    # npm may need this machine's own registry, proxy and certificates.
    sh(f"{home} usr/bin/cu-bench --setup", **{**os.environ, "npm_config_prefer_offline": "true"})
    assert sh("ls cache/cu-tools/*/node_modules").out and not sh("find usr -name node_modules").out
    assert f'"unitsConsumed":{WORK_UNITS}' in sh(run).out
    assert "need Node.js" in sh(f"PATH=/nowhere {run}", 3).err
    write("usr/share/cu-tools/executor/main.js", "process.exit(7);")
    assert "the executor stopped with status 7" in sh(run, 3).err
