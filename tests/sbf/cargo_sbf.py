#!/usr/bin/env python3
"""Stands in for `cargo build-sbf` and `cargo test-sbf`, by the name that it is called by.

It does to the environment, the files and the tests what their source does, with the compiler of install-rust.
"""
import json
import os
import subprocess
import sys
import tomllib
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
RUST = Path(os.environ["CU_SBF_RUST"])
TRIPLE = "sbpf-solana-solana"


def run(*words: object, env: dict[str, str] | None = None, stdout: int | None = None) -> None:
    code = subprocess.run([str(word) for word in words], env=env, stdout=stdout, check=False).returncode
    if code:
        sys.exit(code)


def programs(metadata: dict[str, Any]) -> list[dict[str, Any]]:
    """The package of the current folder, or else each member that is a cdylib."""
    own = [package for package in metadata["packages"] if Path(package["manifest_path"]).parent == Path.cwd()]
    return own or [package for package in metadata["packages"]
                   if any("cdylib" in target["crate_types"] for target in package["targets"])]


def is_stripped(metadata: dict[str, Any]) -> bool:
    """rustc leaves stripping to the linker, which is ours."""
    manifest = tomllib.loads(Path(metadata["workspace_root"], "Cargo.toml").read_text())
    setting = manifest.get("profile", {}).get("release", {}).get("strip", False)
    return os.environ.get("CARGO_PROFILE_RELEASE_STRIP", str(setting).lower()) not in ("none", "false")


def build(metadata: dict[str, Any], package: dict[str, Any]) -> None:
    target, name = Path(metadata["target_directory"]), package["name"].replace("-", "_")
    built, deployed = target / TRIPLE / "release" / f"{name}.so", target / "deploy" / f"{name}.so"
    compiled = target / "bpfel-solana/release" / f"{name}.{os.environ.get('CARGO_PROFILE_RELEASE_DEBUG')}.o"
    env = {key: value for key, value in os.environ.items() if key != "RUSTC"}
    env.update(PATH=f"{RUST}/bin:{env['PATH']}", RUSTC_BOOTSTRAP="1",
               RUSTFLAGS=f"--sysroot {RUST}/solana -Zremap-cwd-prefix=")
    run(RUST / "bin/cargo", "rustc", "--release", "--lib", "--package", package["name"], "--crate-type", "staticlib",
        "-Zjson-target-spec", "--target", RUST / "solana/bpfel-solana.json", "--", f"--emit=obj={compiled}", env=env)
    for path in (built, deployed):
        path.parent.mkdir(parents=True, exist_ok=True)
    run(sys.executable, ROOT / "tools/sbf/link.py", compiled, built, 0)
    if is_stripped(metadata):
        run("llvm-objcopy", "--strip-all", built)
    run("llvm-objcopy", "--strip-all", built, deployed)


def test(metadata: dict[str, Any], package: dict[str, Any]) -> None:
    features = ["--features", "test-sbf"] if "test-sbf" in package["features"] else []
    run("cargo", "test", "--package", package["name"], *features, *sys.argv[2:], stdout=subprocess.DEVNULL,
        env={**os.environ, "SBF_OUT_DIR": str(Path(metadata["target_directory"], "deploy"))})


def main() -> None:
    metadata = json.loads(subprocess.check_output(["cargo", "metadata", "--no-deps", "--format-version", "1"]))
    for package in programs(metadata):
        build(metadata, package)
        if Path(sys.argv[0]).name == "cargo-test-sbf":
            test(metadata, package)


if __name__ == "__main__":
    main()
