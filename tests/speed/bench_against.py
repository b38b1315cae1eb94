"""`make bench-against`: what a merge base adds to a run of a Rust suite on LiteSVM."""
import re
import shutil
import time
from pathlib import Path

import pytest
from harness import read, write
from rust_suite import SOURCE, Suite, suite_in

GIT = "git -c user.name=test -c user.email=test@example.invalid"
TEST = "-- cargo test --locked -p on-litesvm"


@pytest.fixture
def suite():
    """A copy, whose branch reuses the builds of the tests."""
    with suite_in() as kept:
        yield Suite(Path(shutil.copytree(SOURCE, "project")).resolve(), kept.target)


def test_a_first_a_second_and_a_cached_merge_base(suite):
    def timed(flags=""):
        start = time.perf_counter()
        told = suite.run(f"cu-ci test {flags} {TEST}", XDG_CACHE_HOME=str(Path("cache").resolve())).err
        return time.perf_counter() - start, len(re.findall("Compiling ", told.partition("the merge base with")[2]))

    def measure(name):
        timed()
        alone, _ = timed()
        seconds, crates = timed("--against main")
        print(f"\n--against, {name}: {seconds:.1f} s and {crates} crates, beside {alone:.1f} s for the branch alone, "
              f"{seconds / alone:.1f} times")

    suite.run(f"git init -q -b main && git add -A && {GIT} commit -qm one")
    measure("the first merge base")
    write("project/cases/src/lib.rs", read("project/cases/src/lib.rs") + "\npub const ADDED: u8 = 0;\n")
    suite.run(f"{GIT} commit -qam two")
    measure("a second merge base")
    measure("the same one again")
