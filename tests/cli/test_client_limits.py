"""--format limits and its modules, by arithmetic and on a real runtime."""
import json
import shutil
from pathlib import Path

import pytest
from calls import BUDGET, LABELS, ORACLE, SYSTEM, TOKEN, VAULT, Call, builtin, record, reply, transaction
from harness import ROOT, STAGES, sh, validate, write
from sbf import build_c

TSC = f"{ROOT}/tests/node_modules/.bin/tsc --strict --target es2022 --module es2022 --lib es2022"
ODD_NAME = 'caf\u00e9 "\\${x}`*/\u202e\U0001f600\n'
OPEN = Call("Open", 1_000)
SWAP = Call("Swap", 946 + 9_000, [Call("Transfer", 54, program=TOKEN)])  # 10,000 CU: 6 tries, so 42 more


def send(*transactions, path="a.log", first=1):
    write("cu-profiler.yaml", LABELS)
    write(path, "".join(record(transaction(*calls), number) for number, calls in enumerate(transactions, first)))


def rows(command="cu-ci run a.log", code=0):
    found = sh(f"{command} --format limits", code).json()
    validate("limits", found)
    return {tuple(row["instructions"]): row for row in found["transactions"]}


def test_each_sequence_has_the_limit_of_its_most_expensive_transaction():
    send([OPEN, SWAP], [SWAP, OPEN], [OPEN], [Call("Open", 1_400)], [builtin(SYSTEM), OPEN])
    found = {names: (row["samples"], row["measured_cu"], row["cu_estimate"]) for names, row in rows().items()}
    both = (1, 11_000, 11_000 + 300 + 42 * 1_500 + 110)
    assert found == {("vault::Open", "vault::Swap"): both, ("vault::Swap", "vault::Open"): both,
                     ("vault::Open",): (2, 1_400, 1_400 + 300 + 14),
                     ("System Program", "vault::Open"): (1, 1_150, 1_150 + 300 + 12)}


def test_budget_instructions_make_no_other_sequence_and_the_margin_comes_last():
    send([OPEN], [builtin(BUDGET), OPEN])
    assert rows("cu-ci run a.log --margin-pct 50") == {("vault::Open",): {
        "instructions": ["vault::Open"], "samples": 2, "measured_cu": 1_150, "headroom_cu": 12, "cu_estimate": 2_193}}


def test_a_cheaper_sample_with_more_room_for_searches_sets_the_headroom():
    send([SWAP], [Call("Swap", 1_000, [Call("Transfer", 20_000, program=TOKEN)])])
    assert rows()["vault::Swap",]["headroom_cu"] == 42 * 1_500 + 210


def test_a_failed_transaction_sets_no_limit():
    send([OPEN])
    write("b.log", reply(Call("Open", 5_000, error="custom program error: 0x1").lines(), 5_000,
                         {"InstructionError": [0, {"Custom": 1}]}))
    assert {names: row["measured_cu"] for names, row in rows("cu-ci run a.log b.log").items()} == {
        ("vault::Open",): 1_000}


def test_a_cut_log_sets_a_limit_only_with_the_runtimes_total():
    cut = SWAP.lines()[:2] + ["Log truncated"]
    write("cu-profiler.yaml", LABELS)
    write("a.log", record(SWAP.lines(), 1) + record(cut, 2))
    assert "cu_estimate" not in rows()["vault::Swap",]
    assert '// No exact figure: "vault::Swap"' in sh("cu-ci run a.log --format limits-ts").out
    write("a.log", reply(cut, 90_000))
    assert rows()["vault::Swap",]["measured_cu"] == 90_000


def test_the_ceiling_is_said():
    write("a.log", record(Call("Crank", 1_300_000).lines(1_400_000)))
    (row,) = rows().values()
    assert row["cu_estimate"] == 1_400_000 and "ceiling" in row["reason"]


def test_shards_groupings_and_stored_reports_give_the_same_rows():
    send([OPEN, SWAP], [OPEN])
    send([Call("Open", 1_400)], path="b.log", first=3)
    whole = rows("cu-ci run a.log b.log")
    sh("for s in a b; do cu-parse $s.log | cu-tree | cu-scope | cu-budget > $s.shard; done")
    sh("cu-ci run a.log b.log --format json --output report.json")
    for command in ("cat a.shard b.shard | cu-budget | cu-render", f"cu-parse a.log b.log | {STAGES} | cu-render",
                    "cu-ci run a.log b.log --by program", "cu-ci inspect report.json"):
        assert rows(command) == whole and len(whole) == 2


def module(form, path):
    send([OPEN], [Call("Quote", 100, program=ORACLE), OPEN])
    write("cu-profiler.yaml", json.dumps({"program_labels": {VAULT: "vault", ORACLE: ODD_NAME}}, ensure_ascii=False))
    sh(f"cu-ci run a.log --format {form} --output {path}")


def test_the_typescript_module_compiles_and_answers():
    module("limits-ts", "limits.mts")
    write("main.mjs", 'import { computeUnitLimit } from "./limits.mjs";\n'
          f'const asked = [["vault::Open"], [{json.dumps(ODD_NAME + "::Quote")}, "vault::Open"], ["vault::Swap"]];\n'
          "console.log(JSON.stringify(asked.map(computeUnitLimit)));\n")
    assert sh(f"{TSC} limits.mts && node main.mjs").json() == [1_310, 1_411, None]


@pytest.mark.toolchains
def test_the_rust_module_compiles_and_answers():
    module("limits-rust", "limits.rs")
    write("main.rs", "mod limits;\nfn main() {\n    let names: Vec<String> = std::env::args().skip(1).collect();\n"
          "    let names: Vec<&str> = names.iter().map(String::as_str).collect();\n"
          '    println!("{:?}", limits::compute_unit_limit(&names));\n}\n')
    answers = sh('rustc -D warnings main.rs && ./main vault::Open && ./main "$ODD::Quote" vault::Open && ./main x',
                 ODD=ODD_NAME)
    assert answers.out.split() == ["Some(1310)", "Some(1411)", "None"]


@pytest.mark.parametrize("flag", ["", "--profile"])
def test_no_transaction_runs_out_under_fresh_keys(flag):
    """Records one seeded draw of the bumps, and then sends each transaction from 200 new wallets on LiteSVM."""
    client = ROOT / "tests/limits"
    Path("target/deploy").mkdir(parents=True)
    build_c(client / "search.c", "target/deploy/search.so")
    for script in client.glob("*.js"):
        shutil.copy(script, script.name)
    Path("node_modules").symlink_to(client / "node_modules")
    write("package.json", '{"type": "module"}')
    write("cu-profiler.yaml", "program_labels: {5Z6Ay5NEcbg3xhopc522sBCRXQujkTiuDRnHGfQdcnSf: search, "
          "7v54NWdBtkjuAFJrLGsS2SXnuk8nKam81mZJeeYxVFi9: stored}\n")
    sh(f"cu-ci test {flag} -- node --test wallet.test.js")
    sh(f"cu-ci run --format limits-ts --output limits.ts && {TSC} --typeRoots none limits.ts")
    # cu-record draws the users' keys from another seed, so that a failure here would repeat.
    users = "cu-record --seed users --output /dev/null -- sh -c 'node users.js {} > failures' && cat failures"
    assert sh(users.format("limits.js 200")).json() == [0, 0, 0]

    # The test can fail: each part of the limit is needed.
    def failures(limit_of):
        table = {",".join(names): limit_of(row) for names, row in rows("cu-ci run").items()}
        write("less.js", f"export const computeUnitLimit = (names) => ({json.dumps(table)})[names];\n")
        return sh(users.format("less.js 40")).json()

    searching, stored, with_an_account = failures(lambda row: row["measured_cu"] + 300)
    assert searching + with_an_account > 0 and stored == 0
    if flag:  # The trace shows that `stored` makes no search.
        assert rows("cu-ci run")["stored",]["headroom_cu"] < 100
        assert failures(lambda row: row["measured_cu"] + row["headroom_cu"])[1] == 40
    else:
        assert rows("cu-ci run")["stored",]["headroom_cu"] > 27_000
