"""Runs fixtures/suites/rust in a copy that keeps its builds, and holds recordings to what the suite was charged."""
import fcntl
import json
import os
from contextlib import contextmanager
from pathlib import Path

from harness import FIXTURES, environment, read, sh, transactions

CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "cu-tools"
SOURCE = FIXTURES / "suites/rust"


def cargo_sh(command, code=0, **env):
    kept = {key: value for key, value in os.environ.items() if key.startswith(("CARGO_", "RUSTUP_", "SSL_CERT_"))}
    path = f"{environment()['PATH']}:{CACHE}/rust-tools/bin"
    return sh(command, code, PATH=path, **{**kept, **env})


class Suite:
    def __init__(self, folder, target):
        self.folder, self.target = folder, target

    def run(self, command, code=0, **env):
        """In the suite's folder. $OUT is the test's own."""
        return cargo_sh(f"cd '{self.folder}' && {command}", code, OUT=str(Path.cwd()), SBF=str(FIXTURES / "sbf"),
                        CHARGED=str(Path.cwd() / "charged.tsv"), CARGO_TARGET_DIR=str(self.target),
                        OPENSSL_NO_VENDOR="1", RUST_LOG="", **env)

    def record(self, command, options="", **env):
        """Requires the capture to hold exactly the suite's charges. Gives each test's costs."""
        Path("charged.tsv").unlink(missing_ok=True)
        done = self.run(f'cu-record {options} --output "$OUT/capture.ndjson" -- {command}', **env)
        assert "no patch" not in done.err
        charged, found = {}, {}
        for group, name, units in (line.split("\t") for line in read("charged.tsv").splitlines()):
            charged.setdefault(f"{group} > {name}", []).append(int(units))
        for transaction in transactions("capture.ndjson"):
            found.setdefault(transaction["test"].partition("::")[2], []).append(transaction["total_cu"])
        assert found == charged
        return found

    def profile(self, command):
        """Requires each test's profile of the demo program, built from traces, to add up to its last charge."""
        done = self.run(f'cu-ci test --profile --program "$SBF/demo.v0.so" -- {command} --test deposits')
        assert "could not be tied" not in done.err
        lines = [json.loads(line) for line in read(self.folder / ".cu/capture.ndjson").splitlines()]
        by_id = {line["cuProfile"]["id"]: line["cuProfile"] for line in lines if "cuProfile" in line}
        profiles = {line["cuTest"].rpartition(" > ")[2]: by_id[call["profile"]]
                    for line in lines for call in line.get("cuCalls", []) if call and "profile" in call}
        charges = (line.split("\t") for line in read("charged.tsv").splitlines())
        last = {name: int(units) for group, name, units in charges if group == "deposits"}
        assert {test: sum(function["self_units"] for function in profile["functions"])
                for test, profile in profiles.items()} == last
        assert not any(profile.get("unattributed_units") for profile in profiles.values())
        return done


def captured(test):
    """The capture's own records for one test."""
    records = (json.loads(line) for line in read("capture.ndjson").splitlines())
    return [record for record in records if record.get("cuTest", "").endswith(f" > {test}")]


@contextmanager
def suite_in(name="rust-suite", target="rust-target", edit=lambda path, text: text):
    """One test at a time has it. Only files that differ are written, so that cargo compiles nothing twice."""
    folder = CACHE / name
    folder.mkdir(parents=True, exist_ok=True)
    with open(CACHE / f"{target}.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        for source in (path for path in SOURCE.rglob("*") if path.is_file()):
            copy = folder / source.relative_to(SOURCE)
            text = edit(str(source.relative_to(SOURCE)), read(source))
            if not copy.exists() or read(copy) != text:
                copy.parent.mkdir(parents=True, exist_ok=True)
                copy.write_text(text)
        yield Suite(folder, CACHE / target)
