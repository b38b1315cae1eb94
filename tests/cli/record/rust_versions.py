"""
`make test-rust-versions`: the same suite on other versions of each runtime, with their features, and in release.
`make test-newest-rust`: on the newest versions that this compiler can build, with no lock file.
"""
import re

import pytest
from harness import ROOT, read, write
from rust_state import check_replay, check_state
from rust_suite import captured, cargo_sh, suite_in

SDK_2 = {f"solana-{name}": "2" for name in "account instruction keypair message pubkey signer transaction".split()}
SDK_3 = {"solana-pubkey": "3"}
SDK_4 = {"solana-account": "4", "solana-message": "4", "solana-transaction": "4"}
VERSIONS = {
    "litesvm": {"0.6": SDK_2, "0.7": SDK_2, "0.8.2": SDK_3, "0.9": {}, "0.13": {}, "0.16": SDK_4},
    "mollusk": {"0.10": {}, "0.13": {}, "0.15": SDK_4},
    "program-test": {"2.2": SDK_2, "2.3": SDK_2, "3.0": SDK_3},
}
CRATES = {"litesvm": ["litesvm"], "mollusk": ["mollusk-svm", "mollusk-svm-bencher", "mollusk-svm-programs-token"],
          "program-test": ["solana-program-test"]}
# Dependencies that are there only to hold others back, since the newest that cargo allows do not compile together.
PINS = {
    "litesvm-0.8.2": "".join(f'solana-{name} = "=3.0.0"\n' for name in (
        "blake3-hasher", "cluster-type", "epoch-rewards", "keccak-hasher", "shred-version", "slot-hashes")),
    "mollusk-0.15": 'litesvm = "0.16"\n',
}
UNTRACED = ("litesvm-0.6", "litesvm-0.7", "litesvm-0.8.2")


def numbers(version):
    return tuple(int(part) for part in re.findall(r"\d+", version)[:3])


def port(runtime, version, sdk, pins=""):
    """The edit that moves the suite to that version of one runtime."""
    def edit(path, text):
        if runtime == "mollusk" and numbers(version) >= (0, 15):  # It takes a payer too.
            text = text.replace("demo(&[5, 4])], &[])", "demo(&[5, 4])], &[], None)")
        if not path.endswith("Cargo.toml"):
            return "" if path.endswith("remote.rs") else text
        for crate, number in {**sdk, **dict.fromkeys(CRATES[runtime], f"~{version}")}.items():
            text = re.sub(rf'(?m)^({crate} = (?:{{ version = )?)"[^"]*"', rf'\1"{number}"', text)
        text = re.sub(r"(?m)^members = .*", f'members = ["cases", "{runtime}"]', text)
        text = re.sub(r"(?m)^(reqwest|solana-rpc-client) = .*\n", "", text)
        if runtime == "program-test" and numbers(version) < (3, 1):
            text = text.replace(', features = ["agave-unstable-api"]', "")
        if numbers(sdk.get("solana-transaction", "3")) >= (4,):
            text = text.replace('"bincode"', '"wincode"')
        return text + pins if path == "cases/Cargo.toml" else text
    return edit


def check(suite, runtime, version):
    command = f"cargo test -p on-{runtime}"
    assert suite.record(f"cargo nextest run -p on-{runtime}").keys() == suite.record(command).keys()
    assert re.search(rf'"runtime":"\S+ {version}\b', read("capture.ndjson"))
    check_state(runtime)
    check_replay()
    if runtime == "mollusk":
        suite.run(f'cu-record --output "$OUT/capture.ndjson" -- {command} --bench table')
        assert captured("little") and captured("much")
    if runtime != "program-test" and f"{runtime}-{version}" not in UNTRACED:
        suite.profile(command)


@pytest.mark.parametrize("runtime, version", [(name, number) for name in VERSIONS for number in VERSIONS[name]])
def test_version(runtime, version):
    name = f"{runtime}-{version}"
    edit = port(runtime, version, VERSIONS[runtime][version], PINS.get(name, ""))
    with suite_in(f"rust-{name}", "rust-versions-target", edit) as suite:
        check(suite, runtime, version)


def newest(crate):
    """Its newest version of which no dependency needs a newer compiler, and the SDK's versions that go with it."""
    compiler, requirement = numbers(cargo_sh("rustc --version").out), "*"
    write("src/lib.rs", "")
    while True:
        write("Cargo.toml", f'[package]\nname = "probe"\nedition = "2024"\n[dependencies]\n{crate} = "{requirement}"\n')
        graph = cargo_sh("rm -f Cargo.lock; cargo metadata --format-version 1 --filter-platform host-tuple").json()
        (chosen,) = (package for package in graph["packages"] if package["name"] == crate)
        version = "{}.{}".format(*numbers(chosen["version"]))
        if all(numbers(package["rust_version"] or "1") <= compiler for package in graph["packages"]):
            wanted = {each["name"]: each["req"] for each in chosen["dependencies"] if each["kind"] is None}
            return version, {name: wanted.get(name, "*") for name in SDK_2}
        print(f"{crate} {version} needs a newer compiler")
        requirement = f"<{version}"


@pytest.mark.parametrize("runtime", CRATES)
def test_newest(runtime):
    version, sdk = newest(CRATES[runtime][0])
    print(f"testing {CRATES[runtime][0]} {version}")
    edit = port(runtime, version, sdk)

    def unpinned(path, text):
        return "" if path == "Cargo.lock" else re.sub(r"(?m)^rust-version.*\n", "", edit(path, text))

    with suite_in(f"rust-newest-{runtime}", "rust-versions-target", unpinned) as suite:
        check(suite, runtime, version)


def test_newest_vm_is_traced_only_when_asked():
    """The VM comes out before the runtimes that use it, and needs no newer compiler."""
    write("Cargo.toml", '[package]\nname = "vm"\nedition = "2024"\n[dependencies]\nsolana-sbpf = "*"\n')
    write("src/lib.rs", read(ROOT / "tests/rust/vm.rs"))
    for variable, steps in (("", 0), ("CU_TRACE_QUEUE=.", 3)):
        done = cargo_sh(f"cu-record -- env {variable} cargo test --lib -- --nocapture", None)
        assert re.findall(r"traced (\d+) steps", done.err) == [str(steps)] * 2, done.err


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
