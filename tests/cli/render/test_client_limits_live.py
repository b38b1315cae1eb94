"""Client limits on real runtimes. LIMITS_WALLETS=2000 with `-s` gives the table of docs/client-limits.md."""
import os
from pathlib import Path

import pytest
from calls import TOKEN
from harness import FIXTURES, read, sh, transactions, validate
from surfpool import surfpool
from wallets import compile_limits, failing, record_client, send_from_wallets

WALLETS = int(os.environ.get("LIMITS_WALLETS", 100))
MINT_TO = ["SPL Token::MintTo"]


def limits(flags=""):
    found = sh(f"cu-ci run --format limits {flags}").json()
    validate("limits", found)
    return found


def row_of(found, instructions):
    (row,) = (row for row in found["transactions"] if row["instructions"] == instructions)
    return row


@pytest.mark.parametrize("flags, version", [("", 0), ("", 1), ("--no-state", 0)])
def test_no_transaction_runs_out_under_new_wallets(flags, version):
    record_client(flags, MESSAGE_VERSION=str(version))
    compile_limits()
    results = send_from_wallets(WALLETS, version)
    for kind, result in results.items():
        print(f"| {kind} | {result['limit']:,} | {result['most']:,} | {result['limit'] / result['most']:.2f} |")
    assert not failing(results)
    assert (results["stored"]["limit"] <= 1.05 * results["stored"]["most"]) == (not flags)


def test_each_part_of_the_advice_is_needed_and_none_depends_on_the_draw():
    record_client()
    compile_limits()
    assert failing(send_from_wallets(1, change="heapBytes: undefined")) == {"heap", "summed"}
    assert len(failing(send_from_wallets(1, 1, change="loadedAccountsDataSize: undefined"))) == 8
    assert failing(send_from_wallets(1, change="units: limits.units - 150")) == {"stored", "heap", "mint"}
    # Under this, one search of either kind has no room for a second try.
    assert {"find", "hash"} <= failing(send_from_wallets(
        8, change="units: limits.units - (limits.units > 21_000 ? 14 * 1_500 : limits.units > 4_500 ? 4_500 : 0)"))

    first = limits()
    explained = sh("cu-ci explain search::Hash --format json").json()["compute_limit"]
    holding = [row for row in first["transactions"] if "search::Hash" in row["instructions"]]
    assert explained == max(row["cu_estimate"] for row in holding)
    record_client("--profile", DRAW="another")
    pairs = list(zip(first["transactions"], limits()["transactions"], strict=True))
    assert any(a["measured_cu"] != b["measured_cu"] for a, b in pairs)
    assert all(abs(a["cu_estimate"] - b["cu_estimate"]) <= a["base_cu"] / 200 for a, b in pairs)


def test_the_loaded_data_is_the_least_that_the_runtime_accepts():
    record_client(file="loaded.test.js")
    last = {found["test"]: found for found in transactions(".cu/capture.ndjson")}
    assert len(last) == 2 and all(found["loaded_bytes"] == found["data_limit"] for found in last.values())
    assert [found.get("absent_accounts") for found in last.values()] == [1, None]


def test_limits_are_measured_on_the_clusters_programs():
    """The node has bankrun's build of Token, whose MintTo costs some forty times that of LiteSVM's."""
    packages = FIXTURES / "suites/node/node_modules"
    sh(f"""node -e 'require("{packages}/solana-bankrun").start([], []).then(async (context) => {{
        const {{ PublicKey }} = require("{packages}/@solana/web3.js");
        fs.writeFileSync("token.elf", (await context.banksClient.getAccount(new PublicKey("{TOKEN}"))).data);
        process.exit();
    }})'""")
    record_client()
    local = limits()
    compile_limits()
    assert "mint" in failing(send_from_wallets(1, TOKEN_ELF="token.elf"))
    with surfpool() as node:
        node.load_program(TOKEN, Path("token.elf").read_bytes())
        found = limits(f"--cluster {node.url}")
        compile_limits(f"--cluster {node.url}")
    results = send_from_wallets(20, TOKEN_ELF="token.elf")
    assert not failing(results) and results["mint"]["limit"] <= 1.05 * results["mint"]["most"]
    assert row_of(local, MINT_TO)["cu_estimate"] < 500 and row_of(found, MINT_TO)["cu_estimate"] > 4_000

    def token_hash(document):
        return {program["address"]: program["hash"] for program in document["measured_on"]["programs"]}[TOKEN]
    origin = found["measured_on"]
    assert origin["cluster"] == node.url and origin["runtime"].startswith("litesvm")
    assert "cluster" not in local["measured_on"] and token_hash(found) != token_hash(local)
    assert all(text in read("limits.ts") for text in (node.url, origin["runtime"], token_hash(found)))
