"""`make test-rust-versions`: the same suite on other versions of each runtime, and under --release."""
import re

import pytest
from rust_suite import suite_in

SDK_2 = {f"solana-{name}": "2" for name in ("account", "instruction", "keypair", "pubkey", "signer", "transaction")}
SDK_3 = {"solana-pubkey": "3"}
SDK_4 = {"solana-account": "4", "solana-transaction": "4"}
VERSIONS = [
    ("litesvm", "0.6", SDK_2), ("litesvm", "0.7", SDK_2), ("litesvm", "0.8.2", SDK_3), ("litesvm", "0.9", {}),
    ("litesvm", "0.13", {}), ("litesvm", "0.16", SDK_4),
    ("mollusk", "0.10", {}), ("mollusk", "0.13", {}), ("mollusk", "0.15", SDK_4),
    ("program-test", "2.2", SDK_2), ("program-test", "2.3", SDK_2), ("program-test", "3.0", SDK_3),
]
CRATES = {"litesvm": ["litesvm"], "mollusk": ["mollusk-svm", "mollusk-svm-programs-token"],
          "program-test": ["solana-program-test"]}


@pytest.mark.parametrize("runtime, version, sdk", VERSIONS, ids=[f"{name}-{number}" for name, number, _ in VERSIONS])
def test_version(runtime, version, sdk):
    wanted = {**sdk, **dict.fromkeys(CRATES[runtime], f"~{version}")}

    def edit(path, text):
        if path.endswith("Cargo.toml"):
            for name, number in wanted.items():
                text = re.sub(rf'(?m)^({name} = (?:{{ version = )?)"[^"]*"', rf'\1"{number}"', text)
            text = re.sub(r"(?m)^members = .*", f'members = ["cases", "{runtime}"]', text)
            text = re.sub(r'(?m)^(reqwest|solana-rpc-client) = .*\n|, features = \["agave-unstable-api"\]', "", text)
        if sdk is SDK_4 and path == "Cargo.toml":
            text = text.replace('"bincode"', '"wincode"')
        if sdk is SDK_4 and path == "cases/Cargo.toml":
            text += 'solana-program-runtime = "~4.2"\n'  # Later ones need a newer rustc than 1.95.
        return "" if path.endswith("remote.rs") else text

    with suite_in(f"rust-{runtime}-{version}", "rust-versions-target", edit) as suite:
        command = f"cargo test -p on-{runtime}"
        first = suite.record(command)
        assert f" {version}" in suite.run('grep cuProvenance "$OUT/capture.ndjson"').out
        assert suite.record(f"cargo nextest run -p on-{runtime}") == first


def test_release():
    with suite_in() as suite:
        command = "cargo test --locked -p on-litesvm"
        assert suite.record(f"{command} --release") == suite.record(command)
