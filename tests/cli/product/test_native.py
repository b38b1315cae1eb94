"""The cmocka units, plain and under the sanitizers, and a short run of each fuzz target."""
import os

import pytest
from harness import BUILD, FIXTURES, ROOT, SANITIZED, read, sh

UNITS = sorted(path.stem for path in (ROOT / "tests/unit").glob("test_*.c"))
FUZZERS = sorted(path.stem for path in (ROOT / "tests/fuzz").glob("*.c"))
FUZZ_SECONDS = int(os.environ.get("CU_FUZZ_SECONDS", 0))


@pytest.mark.parametrize("build", [BUILD, pytest.param(SANITIZED, marks=pytest.mark.builds)],
                         ids=["plain", "sanitized"])
@pytest.mark.parametrize("name", UNITS)
def test_unit(name, build):
    assert "PASSED" in sh(f"{build}/unit/{name}").err


@pytest.mark.builds
@pytest.mark.timeout(FUZZ_SECONDS + 600)
@pytest.mark.parametrize("name", FUZZERS)
def test_fuzz_target(name):
    """A target's `Seeds:` line names its folders in fixtures/. What it has found is in fixtures/fuzz."""
    named = read(ROOT / f"tests/fuzz/{name}.c").split("Seeds:")[1].split("\n")[0].split()
    folders = [FIXTURES / folder for folder in named if folder != "*/"]
    folders += [path for path in [FIXTURES / "fuzz" / name] if path.exists()]
    effort = f"-max_total_time={FUZZ_SECONDS}" if FUZZ_SECONDS else "-seed=1 -runs=20000 -max_total_time=10"
    sh(f"mkdir new && {SANITIZED}/fuzz/{name} {effort} -max_len=16384 -timeout=20 "
       f"-artifact_prefix={SANITIZED}/ new {' '.join(map(str, folders))}")
