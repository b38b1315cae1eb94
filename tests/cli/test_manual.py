"""The README's commands run, and the manual agrees with the programs."""
import os
import re

import yaml
from calls import Call, log
from harness import FIXTURES, ROOT, read, sh, validate, write

README = read(ROOT / "README.md")
INSTALL, USE, TEST = re.findall(r"^```sh\n(.*?)^```", README, re.M | re.S)


def stand_in(name, script):
    write(f"bin/{name}", f"#!/bin/sh\n{script}\n")
    os.chmod(f"bin/{name}", 0o755)


def test_the_demo_and_the_install():
    stand_in("sudo", 'exec "$@"')
    result = sh(f'set -e; PATH="$PWD/bin:$PATH"; export DESTDIR="$PWD/root"; cd $ROOT\n{INSTALL}', seconds=600)
    assert re.search(r"^```text\n(.*?)^```", README, re.M | re.S)[1] in result.out
    assert "14,886" in sh("root/usr/local/bin/cu-ci run $FIXTURES/runtime/15*").out


def test_from_nothing_to_a_gate():
    """The stand-in for cargo prints what solana-program-test really printed."""
    stand_in("cargo", f"cat {FIXTURES}/runtime/bankrun-stderr.log >&2")
    assert "Memo Program" in sh(f'set -e; PATH="$PWD/bin:$PATH"\n{USE}').out
    assert os.path.exists(".github/workflows/cu-profiler.yml") and "PASS" in sh("cu-ci compare").out


def test_ci_runs_the_readmes_test_command():
    assert TEST.strip().replace("make", "make -s") in read(ROOT / ".ci/run")


def test_links_lead_somewhere_and_every_page_is_linked():
    pages = sorted(ROOT.glob("docs/*.md"))
    for page in [ROOT / "README.md", *pages]:
        for target in re.findall(r"\]\(([^#)]+)", read(page)):
            assert "://" in target or (page.parent / target).exists(), f"{page}: {target}"
    assert all(f"(docs/{page.name})" in README for page in pages)


def test_the_example_config_loads():
    config = re.search(r"^```yaml\n(.*?)^```", read(ROOT / "docs/config.md"), re.M | re.S)[1]
    validate("config", yaml.safe_load(config))
    write("cu-profiler.yaml", config)
    write("tests/pool.json", "{}")
    write("a.log", log(Call(own=900, steps=["op=2"], program="5Z6Ay5NEcbg3xhopc522sBCRXQujkTiuDRnHGfQdcnSf")))
    write("target/idl/vault.json", '{"name": "vault", "instructions": []}')
    assert "vault::Withdraw" in sh("cu-parse a.log | cu-tree | cu-budget").out


def test_every_diagnostic_is_in_the_manual():
    ids = re.findall(r'^    \{"(\w+)", CU_SEVERITY', read(ROOT / "tools/cu-diagnose/diagnostics.c"), re.M)
    assert len(ids) > 20 and all(f"`{name}`" in read(ROOT / "docs/scenarios.md") for name in ids)
