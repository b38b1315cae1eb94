"""`make test-rust-versions`: the same suite on other versions of each runtime, with their features, and in release."""
import re

import pytest
from harness import read
from rust_suite import suite_in

SDK_2 = {f"solana-{name}": "2" for name in ("account", "instruction", "keypair", "pubkey", "signer", "transaction")}
SDK_3 = {"solana-pubkey": "3"}
SDK_4 = {"solana-account": "4", "solana-transaction": "4"}
VERSIONS = {
    "litesvm": {"0.6": SDK_2, "0.7": SDK_2, "0.8.2": SDK_3, "0.9": {}, "0.13": {}, "0.16": SDK_4},
    "mollusk": {"0.10": {}, "0.13": {}, "0.15": SDK_4},
    "program-test": {"2.2": SDK_2, "2.3": SDK_2, "3.0": SDK_3},
}
CRATES = {"litesvm": ["litesvm"], "mollusk": ["mollusk-svm", "mollusk-svm-programs-token"],
          "program-test": ["solana-program-test"]}
# Dependencies that are there only to hold others back, since the newest that cargo allows do not compile together.
PINS = {
    "litesvm-0.8.2": "".join(f'solana-{name} = "=3.0.0"\n' for name in (
        "blake3-hasher", "cluster-type", "epoch-rewards", "keccak-hasher", "shred-version", "slot-hashes")),
    "mollusk-0.15": 'litesvm = "0.16"\n',
}
UNTRACED = ("litesvm-0.6", "litesvm-0.7", "litesvm-0.8.2")


@pytest.mark.parametrize("runtime, version", [(name, number) for name in VERSIONS for number in VERSIONS[name]])
def test_version(runtime, version):
    name, sdk = f"{runtime}-{version}", VERSIONS[runtime][version]

    def edit(path, text):
        if name == "mollusk-0.15":  # It takes a payer too.
            text = text.replace("demo(&[5, 4])], &[])", "demo(&[5, 4])], &[], None)")
        if not path.endswith("Cargo.toml"):
            return "" if path.endswith("remote.rs") else text
        for crate, number in {**sdk, **dict.fromkeys(CRATES[runtime], f"~{version}")}.items():
            text = re.sub(rf'(?m)^({crate} = (?:{{ version = )?)"[^"]*"', rf'\1"{number}"', text)
        text = re.sub(r"(?m)^members = .*", f'members = ["cases", "{runtime}"]', text)
        text = re.sub(r'(?m)^(reqwest|solana-rpc-client) = .*\n|, features = \["agave-unstable-api"\]', "", text)
        if sdk is SDK_4:
            text = text.replace('"bincode"', '"wincode"')
        return text + PINS.get(name, "") if path == "cases/Cargo.toml" else text

    with suite_in(f"rust-{name}", "rust-versions-target", edit) as suite:
        command = f"cargo test -p on-{runtime}"
        assert suite.record(command) == suite.record(f"cargo nextest run -p on-{runtime}")
        assert re.search(rf'"runtime":"\S+ {version}\b', read("capture.ndjson"))
        if name in UNTRACED:
            assert "cannot be traced" in suite.run(f"cu-ci test --profile -- {command}", None).err
        elif runtime != "program-test":
            suite.profile(command)


@pytest.mark.parametrize("runtime, features", [
    ("litesvm", "litesvm/register-tracing"),
    ("mollusk", "mollusk-svm/register-tracing,mollusk-svm/inner-instructions"),
])
def test_a_runtimes_own_tracing_is_no_obstacle(runtime, features):
    with suite_in() as suite:
        suite.profile(f"cargo test -p on-{runtime} --features {features}")


def test_release():
    with suite_in() as suite:
        command = "cargo test --locked -p on-litesvm"
        assert suite.record(f"{command} --release") == suite.record(command)
