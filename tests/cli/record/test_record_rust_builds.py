"""What cu-record does to cargo's builds, on a project that compiles in seconds."""
import json
import re
from pathlib import Path

import pytest
from harness import read, write
from rust_suite import cargo_sh

pytestmark = pytest.mark.toolchains
DRAW = """pub fn draw() {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).unwrap();
    println!("drew {bytes:?}");
}
#[test]
fn draws() { draw() }
"""
SHOW_UNIQUE = """fn show(test: &str) {
    println!("\\n{test} has {:?}", [(); 2].map(|_| solana_address::Address::new_unique().to_bytes()));
}
"""
LOGGING_WRAPPER = '#!/bin/sh\necho "$@" >> "$CALLS"\nexec "$@"\n'


def project(more=""):
    write("Cargo.toml", '[package]\nname = "dice"\nedition = "2021"\n[lib]\ndoctest = false\n'
                        f'[dependencies]\ngetrandom = "=0.3.4"\n{more}')
    write("src/lib.rs", DRAW)
    write("src/bin/roll.rs", "fn main() { dice::draw() }\n")


def record(command, **env):
    """The project has no runtime, so cu-record's own exit code is not at issue."""
    return cargo_sh(f"cu-record -- {command}", None, **env).err


def drawn(output):
    (found,) = re.findall(r"drew \[.*\]", output)
    return found


def compiled(output):
    return set(re.findall(r"Compiling (\S+)", output))


@pytest.mark.parametrize("test", ["test", "test --release", "--color never unit"])
def test_the_recorded_build_lies_beside_the_plain_one(test):
    project('[profile.release]\nlto = "fat"\ncodegen-units = 1\n')
    write(".cargo/config.toml", '[alias]\nunit = "test --lib"\n')
    command = f"cargo {test} -- --nocapture"
    plain = cargo_sh(command)
    first, second = record(command), record(command)
    assert first.count("once more") == 1 and first.index("once more") < first.index("Compiling dice")
    assert "once more" not in second and not compiled(second)
    assert drawn(first) == drawn(second)
    plain_again = cargo_sh(command)
    assert not compiled(plain_again.err) and drawn(plain_again.out) not in (drawn(first), drawn(plain.out))


def test_a_program_crate_is_rebuilt_for_each_kind_of_run():
    """Cargo gives a cdylib one file name, whatever it was built with."""
    project()
    write("Cargo.toml", read("Cargo.toml").replace("[lib]", '[lib]\ncrate-type = ["cdylib", "lib"]'))
    write("tests/own.rs", "#[test]\nfn draws() { dice::draw() }\n")
    command = "cargo test --test own -- --nocapture"
    first, plain, second = record(command), cargo_sh(command).out, record(command)
    assert drawn(first) == drawn(second) != drawn(plain) and compiled(second) == {"dice"}
    assert not compiled(record(command))


def test_the_config_is_that_of_the_folder_where_cargo_runs():
    project()
    write(".cargo/config.toml", '[alias]\nunit = ["test", "--", "--nocapture"]\n')
    command = f"cd / && cu-record -- sh -c 'cd {Path.cwd()} && cargo unit'"
    assert drawn(cargo_sh(command, None).err) == drawn(cargo_sh(command, None).err)


def test_other_builds_get_the_very_arguments_that_they_had():
    """`cargo build-sbf` starts `cargo build --release`."""
    project()
    write("wrapper", LOGGING_WRAPPER)
    Path("wrapper").chmod(0o755)
    calls = []
    for prefix in ("", "cu-record -- "):
        log = Path(f"calls{len(calls)}").resolve()
        cargo_sh(f"rm -rf target; {prefix}cargo build --release", None, RUSTC_WRAPPER="./wrapper", CALLS=str(log))
        calls.append({line for line in read(log).splitlines() if "--out-dir" in line})
    assert calls[0] == calls[1] and any("--crate-name getrandom" in line for line in calls[0])


def test_programs_that_are_not_tests_are_never_seeded():
    project()
    write("tests/builds_the_binary.rs", "")
    output = record("sh -c 'cargo test && for _ in 1 2; do target/debug/roll; cargo run; done'")
    assert len(set(re.findall(r"drew \[.*\]", output))) == 4


def test_anchors_idl_step_shares_the_plain_build():
    project()
    command = "cargo test __anchor_private_print_idl --lib -- --show-output --quiet"
    cargo_sh(command)
    output = record(command)
    assert "test result: ok" in output and not compiled(output)


def test_cargos_new_layout():
    project()
    command = "cargo test -Z build-dir-new-layout --lib -- --nocapture"
    first, second = (record(command, RUSTC_BOOTSTRAP="1") for _ in range(2))
    assert "/out/dice" in first and first.count("once more") == 1
    assert drawn(first) == drawn(second) and not compiled(second)


def project_of_unique_addresses():
    write("Cargo.toml", '[package]\nname = "keys"\nedition = "2021"\n[[bench]]\nname = "table"\nharness = false\n'
                        '[dependencies.solana-address]\nversion = "=2.9.1"\ndefault-features = false\n'
                        'features = ["atomic", "std"]\n')
    test = '#[test] fn {0}() {{ show("{0}") }}\n'.format
    write("benches/table.rs", SHOW_UNIQUE + 'fn main() { show("main") }')
    write("tests/lone.rs", SHOW_UNIQUE + test("only") + "#[ignore] " + test("ignored"))
    write("tests/pair.rs", SHOW_UNIQUE + test("first") + test("second"))


def addresses(output):
    return {name: json.loads(values) for name, values in re.findall(r"(\w+) has (\[.*)", output)}


def test_arguments_may_come_in_a_file():
    """Cargo does that when they are too long for the system, as this one is."""
    project_of_unique_addresses()
    write(".cargo/config.toml", f"""[build]\nrustflags = ["--cfg", 'long="{"x" * 200_000}"']\n""")
    first, second = (record("cargo test --test pair -- --show-output") for _ in range(2))
    assert addresses(first) == addresses(second) and not compiled(second)
    counts = [address[3] for pair in addresses(first).values() for address in pair]
    assert counts == [1, 2, 1, 2]


def test_new_unique_is_the_plain_runs_where_that_repeats_and_repeats_elsewhere():
    project_of_unique_addresses()
    for command in ("test --bench table", "test --test lone -- --nocapture", "nextest run --test pair --no-capture",
                    "test --test lone -- --nocapture --ignored", "test --test pair second -- --nocapture"):
        assert addresses(record(f"cargo {command}")) == addresses(cargo_sh(f"cargo {command}").out) != {}
    together, again = (addresses(record(f"cargo test --test pair -- --show-output --test-threads={threads}"))
                       for threads in (2, 1))
    assert together == again and len({bytes(address) for pair in together.values() for address in pair}) == 4


def test_a_test_without_a_harness_is_seeded():
    project('[[test]]\nname = "own"\nharness = false\n')
    write("tests/own.rs", "fn main() { dice::draw() }\n")
    assert drawn(record("cargo test --test own")) == drawn(record("cargo test --test own"))


@pytest.mark.parametrize("can_follow_threads", [True, False])
def test_a_thread_is_seeded_by_its_test_or_not_at_all(can_follow_threads):
    """Rust before 1.85 cannot follow threads. A wrapper that rejects the feature stands for it."""
    project()
    write("tests/own.rs", """#[test]
        fn spawns() {
            dice::draw();
            std::thread::Builder::new().name("worker".into()).spawn(dice::draw).unwrap().join().unwrap();
        }""")
    write("old", '#!/bin/sh\ncase "$*" in *thread_spawn_hook*) exit 1 ;; esac\nexec "$@"\n')
    Path("old").chmod(0o755)
    wrapper = "" if can_follow_threads else "./old"
    first, second = (re.findall(r"drew \[.*\]", record("cargo test --test own -- --nocapture", RUSTC_WRAPPER=wrapper))
                     for _ in range(2))
    assert first[0] == second[0] != first[1]
    assert (first[1] == second[1]) == can_follow_threads


def test_tls_and_rayons_shared_pool_keep_real_randomness():
    project('rayon-core = "=1.13.0"\nring = "=0.17.14"\n')
    write("tests/own.rs", """#[test]
        fn draws() {
            dice::draw();
            rayon_core::join(dice::draw, || ());
            let key: [u8; 16] = ring::rand::generate(&ring::rand::SystemRandom::new()).unwrap().expose();
            println!("drew {key:?}");
        }""")
    first, second = (re.findall(r"drew \[.*\]", record("cargo test --test own -- --nocapture")) for _ in range(2))
    assert [one == other for one, other in zip(first, second)] == [True, False, False]


def test_a_changed_patch_rebuilds_only_its_crate_and_those_above():
    project()
    record("cargo test")
    assert compiled(record("env CU_RECORD_PATCH_getrandom_3000=new cargo test")) == {"getrandom", "dice"}


@pytest.mark.parametrize("setting", ["RUSTC_WRAPPER", "CARGO_BUILD_RUSTC_WRAPPER", "config"])
def test_the_users_wrapper_and_flags_are_kept(setting):
    project()
    write("bin/wrapper", LOGGING_WRAPPER)
    Path("bin/wrapper").chmod(0o755)
    env = {"CALLS": str(Path("calls").resolve()), "RUSTFLAGS": "--cfg mine", "CARGO_TARGET_DIR": "other folder"}
    if setting == "config":
        write(".cargo/config.toml", '[build]\nrustc-wrapper = "bin/wrapper"\n')
    else:
        env[setting] = "bin/wrapper"
    first, second = (record("cargo test -- --nocapture", **env) for _ in range(2))
    assert drawn(first) == drawn(second) and not compiled(second) and not Path("target").exists()
    assert re.search("--crate-name getrandom .*--cfg mine", read("calls"))


def test_sccache_never_mixes_the_two_builds(tmp_path_factory):
    project()
    own = tmp_path_factory.mktemp("sccache")
    env = {"RUSTC_WRAPPER": "sccache", "SCCACHE_DIR": str(own), "SCCACHE_SERVER_UDS": str(own / "socket")}
    cargo_sh("sccache --start-server", **env)
    try:
        command = "sh -c 'rm -rf target; cargo test -- --nocapture'"
        plain = cargo_sh(command, **env).out
        assert drawn(plain) != drawn(record(command, **env)) == drawn(record(command, **env))
        assert re.search(r"Cache hits \(Rust\) +[1-9]", cargo_sh("sccache --show-stats", **env).out)
    finally:
        cargo_sh("sccache --stop-server", **env)


@pytest.mark.parametrize("name, source", [
    ("litesvm", "pub fn send() {}"),
    ("solana-keypair", "pub struct Key; impl Key { pub fn new() -> Self { Key } } pub fn send() {}"),
], ids=["the anchor is missing", "the patch does not compile"])
def test_a_version_that_cannot_be_patched_is_named_on_every_run(name, source):
    project(f'{name} = {{ path = "future" }}\n')
    write("future/Cargo.toml", f'[package]\nname = "{name}"\nversion = "99.1.0"\nedition = "2021"\n')
    write("future/src/lib.rs", source)
    write("tests/sends.rs", f"#[test]\nfn sends() {{ {name.replace('-', '_')}::send() }}\n")
    for _ in range(2):
        output = record("cargo test --test sends")
        assert "test sends ... ok" in output and output.count(f"no patch that fits {name} 99.1.0") == 1
    assert not compiled(output)
    write("future/src/lib.rs", source + " compile_error!(\"the crate's own fault\");")
    assert "the crate's own fault" in record("cargo test --test sends")


def test_a_nightly_compiler_keeps_both_builds_too():
    project()
    write("rustc", '#!/bin/sh\n[ "$1" = -vV ] || exec rustc "$@"\nrustc -vV | sed "s/^release: .*/&-nightly/"\n')
    Path("rustc").chmod(0o755)
    env = {"RUSTC": str(Path("rustc").resolve())}
    cargo_sh("cargo test", **env)
    assert "dice" in compiled(record("cargo test", **env))
    assert not compiled(cargo_sh("cargo test", **env).err)
