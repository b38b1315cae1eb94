"""--format limits and its modules, by arithmetic. test_client_limits_live.py holds them to real runtimes."""
import hashlib
import json

import pytest
from addresses import address_bytes, base58
from calls import BUDGET, LABELS, ORACLE, SYSTEM, TOKEN, VAULT, Call, builtin, record, reply, signature, transaction
from harness import FIXTURES, STAGES, sh, validate, write
from wallets import TSC

ATA = "ATokenGPvbdGVxr1b2hvZbsiqW5xWH25efTNsLJA8knL"
ED25519 = "Ed25519SigVerify111111111111111111111111111"
ODD_NAME = 'caf\u00e9 "\\${x}`*/\u202e\U0001f600\n'
OPEN = Call("Open", 200)  # too cheap for any search
SWAP = Call("Swap", 946 + 9_000, [Call("Transfer", 54, program=TOKEN)])  # 10,000 CU: 6 tries, so 42 more


def send(*transactions, path="a.log", first=1):
    write("cu-profiler.yaml", LABELS)
    write(path, "".join(record(transaction(*calls), number) for number, calls in enumerate(transactions, first)))


def rows(command="cu-ci run a.log", code=0):
    found = sh(f"{command} --format limits", code).json()
    validate("limits", found)
    return {tuple(row["instructions"]): row for row in found["transactions"]}


def sent(*calls, config=None, **members):
    """A line of a capture. Each call is a Call and its data, and `members` are those that a recording adds."""
    keys = [ORACLE] + [call.program for call, _ in calls]
    message = {"header": {"numRequiredSignatures": 1}, "accountKeys": keys, "instructions": [
        {"programIdIndex": index, "accounts": [], "data": base58(data)} for index, (_, data) in enumerate(calls, 1)]}
    if config:
        message["transactionConfig"] = config
    logs = transaction(*(call for call, _ in calls), limit=1_400_000)
    number = int(hashlib.sha256(repr((calls, config, members)).encode()).hexdigest(), 16)
    return json.dumps({"transaction": {"signatures": [signature(number)], "message": message},
                       "meta": {"err": None, "logMessages": logs}, **members}) + "\n"


def capture(*lines):
    write("cu-profiler.yaml", LABELS)
    write("a.log", "".join(lines))
    return rows()


def traced(luck, *searches):
    return {"luck": luck, "searches": [{"count": count, "try_cu": price} for count, price in searches]}


def test_each_sequence_has_the_limit_of_its_most_expensive_transaction():
    send([OPEN, SWAP], [SWAP, OPEN], [OPEN], [Call("Open", 240)], [builtin(SYSTEM), OPEN])
    found = {names: (row["samples"], row["measured_cu"], row["cu_estimate"]) for names, row in rows().items()}
    both = (1, 10_200, 10_200 + 300 + 42 * 1_500 + 102)
    assert found == {("vault::Open", "vault::Swap"): both, ("vault::Swap", "vault::Open"): both,
                     ("vault::Open",): (2, 240, 240 + 300 + 3),
                     ("System Program", "vault::Open"): (1, 350, 350 + 300 + 4)}


def test_budget_instructions_make_no_other_sequence_and_the_margin_comes_last():
    send([OPEN], [builtin(BUDGET), OPEN])
    assert rows("cu-ci run a.log --margin-pct 50") == {("vault::Open",): {
        "instructions": ["vault::Open"], "samples": 2, "measured_cu": 350, "base_cu": 200, "budget_cu": 300,
        "headroom_cu": 2, "cu_estimate": 753, "budget_instructions": ["SetComputeUnitLimit", "SetComputeUnitPrice"]}}
    send([builtin(BUDGET)] * 3 + [OPEN])
    assert rows()["vault::Open",]["budget_cu"] == 450


def test_a_plain_log_may_hide_a_search_made_of_hashes():
    send([Call("Claim", 450)])
    assert rows()["vault::Claim",]["headroom_cu"] == 18 * 450 + 5


def test_a_cheaper_sample_with_more_room_for_searches_sets_the_limit():
    send([SWAP], [Call("Swap", 1_000, [Call("Transfer", 20_000, program=TOKEN)])])
    row = rows()["vault::Swap",]
    assert (row["measured_cu"], row["cu_estimate"]) == (21_000, 10_000 + 300 + 42 * 1_500 + 100)


@pytest.mark.parametrize("rejected", [0, 3, 14])
def test_a_search_counts_once_whatever_its_luck(rejected):
    """A search rejects over 14 bumps once in 32,768 times."""
    found = capture(*(sent((Call(name, base + rejected * price), b"\0"), cuCalls=[traced(rejected * price, (1, price))])
                      for name, base, price in [("Find", 2_000, 1_500), ("Hash", 500, 322)]))
    assert found["vault::Find",]["cu_estimate"] == 2_000 + 300 + 14 * 1_500 + 20
    assert found["vault::Hash",]["cu_estimate"] == 500 + 300 + 14 * 322 + 5


def test_a_limit_covers_the_worst_luck_that_the_tests_had():
    (row,) = capture(sent((Call("Find", 32_000), b"\0"), cuCalls=[traced(30_000, (1, 1_500))])).values()
    assert row["cu_estimate"] == 32_000 + 300 + 20


def test_searches_count_in_every_program_and_a_call_with_no_trace_keeps_the_worst_case():
    call = Call("Open", 5_000, [Call("Price", 1_000, program=ORACLE)])
    (row,) = capture(sent((call, b"\0"), cuCalls=[traced(0, (1, 1_500)), traced(0, (1, 300))])).values()
    assert row["headroom_cu"] == 14 * (1_500 + 300) + 60
    (row,) = capture(sent((call, b"\0"), cuCalls=[traced(0, (1, 1_500)), None])).values()
    assert row["headroom_cu"] == 14 * 1_500 + 18 * 1_000 + 60


@pytest.mark.parametrize("cost", [10_000, 10_500, 12_000, 900_000])
def test_a_transaction_with_no_search_gets_at_most_5_percent(cost):
    (row,) = capture(sent((Call("Crank", cost), b"\0"), cuCalls=[traced(0)], cuLoadedBytes=1)).values()
    assert cost * 1.005 + 450 <= row["cu_estimate"] + 1e-6 and row["cu_estimate"] <= cost * 1.05


def test_a_row_allows_for_each_budget_instruction_that_it_advises():
    heap = (builtin(BUDGET), b"\1" + (65_536).to_bytes(4, "little"))
    found = capture(sent(heap, (OPEN, b"\0"), cuLoadedBytes=100_000, cuAbsentAccounts=3),
                    sent((Call("Tiny", 100), b"\1"), cuLoadedBytes=500))
    row = found["vault::Open",]
    assert row["budget_instructions"][2:] == ["SetLoadedAccountsDataSizeLimit", "RequestHeapFrame"]
    # Twice the data and 10,304 bytes for each absent account are 7.05 pages. The second page of heap costs 8 CU.
    assert (row["loaded_accounts_data_size"], row["heap_bytes"]) == (8 * 32_768, 65_536)
    assert row["cu_estimate"] == 200 + 8 + 600 + 2
    tiny = found["vault::Tiny",]
    assert len(tiny["budget_instructions"]) == 2
    assert (tiny["cu_estimate"], tiny["loaded_accounts_data_size"]) == (401, 32_768)


def test_version_1_needs_no_budget_instruction_unless_another_version_was_sent_too():
    first = sent((OPEN, b"\0"), config={"computeUnitLimit": 999, "loadedAccountsDataSizeLimit": 40_000})
    row = capture(first)["vault::Open",]
    assert (row["version_1"], row["cu_estimate"], row["loaded_accounts_data_size"]) == (True, 202, 40_000)
    assert "budget_instructions" not in row and "states that total" in sh("cu-ci explain Open a.log").out
    row = capture(first, sent((OPEN, b"\0")))["vault::Open",]
    assert row["cu_estimate"] == 202 + 450 and "version_1" not in row


def test_a_failed_transaction_sets_no_limit():
    send([OPEN])
    write("b.log", reply(Call("Open", 5_000, error="custom program error: 0x1").lines(), 5_000,
                         {"InstructionError": [0, {"Custom": 1}]}))
    assert {names: row["measured_cu"] for names, row in rows("cu-ci run a.log b.log").items()} == {
        ("vault::Open",): 200}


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


def test_shards_groupings_and_stored_reports_give_the_same_limits():
    capture(sent((OPEN, b"\0\1"), (SWAP, b"\1")), sent((OPEN, b"\0\2"), cuLoadedBytes=9, cuPrograms={VAULT: "a" * 16}))
    write("b.log", sent((Call("Open", 1_400), b"\0\3"), cuCalls=[traced(0, (1, 322))]))
    sh("for s in a b; do cu-parse $s.log | cu-tree | cu-scope | cu-budget > $s.shard; done")
    sh("cu-ci run a.log b.log --format json --output report.json")
    whole = sh("cu-ci run a.log b.log --format limits-ts").out
    assert len(rows("cu-ci run a.log b.log")) == 2 and "a" * 16 in whole
    for command in ("cat b.shard a.shard | cu-budget | cu-render", f"cu-parse a.log b.log | {STAGES} | cu-render",
                    "cu-ci run a.log b.log --by program", "cu-ci inspect report.json"):
        assert sh(f"{command} --format limits-ts").out == whole


def test_a_report_of_release_1_0_still_gives_limits():
    """That release wrote it from [OPEN, SWAP] and a Claim of 450 CU, which it gave no room for searches."""
    found = rows(f"cu-ci inspect {FIXTURES}/stored/limits-report-1.0.0.json")
    assert {names: row["cu_estimate"] for names, row in found.items()} == {
        ("vault::Open", "vault::Swap"): 10_200 + 300 + 42 * 1_500 + 102, ("vault::Claim",): 450 + 300 + 18 * 450 + 5}


def anchor(name):
    return hashlib.sha256(b"global:" + name.encode()).digest()[:8]


ANCHOR, SALTED = base58(b"a" * 32), base58(b"s" * 32)
SALT = bytes(range(200, 208))
HEAP, DATA = 65_536, 32_768
OPENING = (VAULT, b"\0\x63")

# Instructions, as names or as a program and data; the version; and the units, data size and heap, or None.
QUESTIONS = [
    (["vault::Open"], 0, (202 + 450, DATA, None)),
    ([OPENING], 0, (202 + 450, DATA, None)),
    ([OPENING], 1, (202, DATA, None)),
    ([(BUDGET, b"\3"), (ED25519, b"\1"), OPENING], 0, (202 + 450, DATA, None)),
    ([(BUDGET, b"\3"), OPENING], 1, (202 + 150, DATA, None)),
    ([ODD_NAME + "::Quote", "vault::Open"], 0, (303 + 300, None, None)),
    ([ODD_NAME + "::Quote", "vault::Open"], 1, (303, 1 << 26, None)),
    # The others were never sent like this. A heap of two pages costs each call 8 CU.
    ([OPENING, "vault::Open"], 0, (2 * 202 + 450, 2 * DATA, None)),
    ([OPENING, (VAULT, b"\7")], 0, (202 + 101 + 2 * 8 + 600, 2 * DATA, HEAP)),
    ([(ATA, b"\1"), (ATA, b""), (ATA, b"\0")], 0, (51 + 2 * 61 + 300, None, None)),
    ([(ANCHOR, anchor("take_offer") + b"other"), (ANCHOR, anchor("only_logged"))], 1, (71 + 81, 1 << 26, None)),
    ([(SALTED, SALT + b"other")], 1, (91, 1 << 26, None)),
    ([(ANCHOR, anchor("take_offer")[:7] + b"?")], 0, None),
    ([(SALTED, SALT[:1] + b"another")], 0, None),
    ([OPENING, (VAULT, b"\5")], 0, None),
    ([(ORACLE, b"\0\x63")], 0, None),
    (["vault::Swap"], 0, None),
    ([], 0, None),
]
ANSWERS = [answer and list(answer) for _, _, answer in QUESTIONS]


def module(form, path):
    capture(sent((OPEN, b"\0\1\2"), cuLoadedBytes=1),
            sent((Call("Quote", 100, program=ORACLE), b"\4"), (OPEN, b"\0\1\2")),
            sent((Call("Grow", 100), b"\7"), cuLoadedBytes=1, cuHeapBytes=HEAP),
            sent((Call("", 50, program=ATA), b"\1"), (Call("", 60, program=ATA), b"")),
            sent((Call("TakeOffer", 70, program=ANCHOR), anchor("take_offer") + b"amount")),
            sent((Call("Salted", 90, program=SALTED), SALT + b"amount")))
    write("b.log", record(Call("OnlyLogged", 80, program=ANCHOR).lines()))
    write("cu-profiler.yaml", json.dumps({"program_labels": {VAULT: "vault", ORACLE: ODD_NAME}}, ensure_ascii=False))
    sh(f"cu-ci run a.log b.log --format {form} --output {path}")


def test_the_typescript_module_compiles_and_answers():
    module("limits-ts", "limits.mts")
    asked = [[[item if isinstance(item, str) else {"programAddress": item[0], "data": list(item[1])} for item in items],
              version] for items, version, _ in QUESTIONS]
    write("main.mjs", f"""
        import {{ COMPUTE_UNIT_LIMITS, computeUnitLimit, transactionLimits }} from "./limits.mjs";
        const answers = {json.dumps(asked)}.map((question) => transactionLimits(...question));
        const ofWeb3 = {{ programId: {{ toString: () => "{VAULT}" }}, data: Buffer.from([0]) }};
        const alone = [["vault::Open"], [ofWeb3, ofWeb3], ["vault::Swap"]].map(computeUnitLimit);
        const figures = answers.map((found) => found && Object.values(found));
        console.log(JSON.stringify([figures, alone, COMPUTE_UNIT_LIMITS]));
    """)
    answers, alone, table = sh(f"{TSC} limits.mts && node main.mjs").json()
    assert answers == ANSWERS and alone == [652, 854, None]
    assert {"instructions": ["vault::Open"], "units": 652} in table


@pytest.mark.toolchains
def test_the_rust_module_compiles_and_answers():
    def in_rust(item):
        if isinstance(item, str):
            return 'Name("' + "".join(f"\\u{{{ord(character):x}}}" for character in item) + '")'
        return f"Call(&{list(address_bytes(item[0]))}, &{list(item[1])})"

    module("limits-rust", "limits.rs")
    asked = "".join(f"ask(&[{', '.join(map(in_rust, items))}], V{version});\n" for items, version, _ in QUESTIONS)
    write("main.rs", """
        mod limits;
        use limits::{InstructionRef::{self, *}, MessageVersion::{self, *}};
        fn ask(instructions: &[InstructionRef], version: MessageVersion) {
            let found = limits::transaction_limits(instructions, version);
            println!("{:?}", found.map(|all| (all.units, all.loaded_accounts_data_size, all.heap_bytes)));
        }
        fn main() {""" + asked + """
            for names in [&["vault::Open"][..], &["vault::Open"; 2], &["x"]] {
                println!("{:?}", limits::compute_unit_limit(names));
            }
        }""")
    printed = sh("rustc --edition 2021 -D warnings main.rs && ./main").out.splitlines()
    found = [eval(line, {"Some": lambda value: value}) for line in printed]
    assert found == [answer for _, _, answer in QUESTIONS] + [652, 854, None]
    # A client that uses the released function alone, or has no std, gets no warning.
    write("lib.rs", "#![no_std]\nmod limits;\npub fn f() -> Option<u32> { limits::compute_unit_limit(&[]) }\n")
    sh("rustc --edition 2021 -D warnings --crate-type lib --emit metadata lib.rs")
