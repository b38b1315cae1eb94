"""The README's commands run, and the manual agrees with the programs."""
import os
import re
import tomllib

import pytest
from calls import Call, log
from harness import ROOT, SYSTEM_PATH, read, sh, validate, write
from suite import lay_suite, npm_packages, slow_down

README = read(ROOT / "README.md")
USE, TEST = re.findall(r"^```sh\n(.*?)^```", README, re.M | re.S)


def test_the_demo_prints_the_readmes_report():
    command = re.search(r"`(make deps demo)`", README)[1]
    result = sh(f"cd $ROOT && {command} DEMO=$OLDPWD/demo")
    assert re.search(r"^```text\n(.*?)^```", README, re.M | re.S)[1] in result.out


@pytest.mark.builds
def test_from_nothing_to_a_gate():
    """The clone's make only copies the packages that `make packaged` has built already."""
    write("clone/Makefile", f"deps:\nnpm:\n\tmkdir -p build/npm && cp {' '.join(map(str, npm_packages()))} build/npm\n")
    env = {"CU_TOOLS": os.path.abspath("clone"), "PATH": SYSTEM_PATH, "npm_config_offline": "true"}
    project = lay_suite("project", packages_in=".")
    write(project / "package.json", '{"scripts": {"test": "node --test"}}')
    assert "vault::Withdraw" in sh(f"set -e; cd project\n{USE}", **env).out
    slow_down(project)
    printed = sh("cd project && npx cu-ci test", 1, **env).out.replace("\\\n", "")
    sh(f"cd project && {re.search('accept it: (.*)', printed)[1]} && npx cu-ci test", **env)


def test_ci_runs_the_readmes_test_command():
    assert TEST.strip().replace("make", "make -s") in read(ROOT / ".ci/run")


def anchors_of(page):
    headings = re.findall("^#+ (.*)", read(page), re.M)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def test_links_lead_somewhere_and_every_page_is_linked():
    pages = sorted(ROOT.glob("docs/*.md"))
    for page in [ROOT / "README.md", *pages]:
        for target, heading in re.findall(r"\]\((?!\w+://)([^#)]*)#?([^)]*)\)", read(page)):
            linked = page.parent / target if target else page
            assert linked.exists() and (not heading or heading in anchors_of(linked)), f"{page}: {target}#{heading}"
    assert all(f"(docs/{page.name})" in README for page in pages)


def test_the_example_config_loads():
    config = re.search(r"^```toml\n(.*?)^```", read(ROOT / "docs/config.md"), re.M | re.S)[1]
    validate("config", tomllib.loads(config))
    write("cu-profiler.toml", config)
    write("tests/pool.json", "{}")
    write("a.log", log(Call(own=900, steps=["op=2"], program="5Z6Ay5NEcbg3xhopc522sBCRXQujkTiuDRnHGfQdcnSf")))
    write("target/idl/vault.json", '{"name": "vault", "instructions": []}')
    assert "vault::Withdraw" in sh("cu-parse a.log | cu-tree | cu-budget").out


def test_every_diagnostic_is_in_the_manual():
    ids = re.findall(r'^    \{"(\w+)", CU_SEVERITY', read(ROOT / "tools/cu-diagnose/diagnostics.c"), re.M)
    assert len(ids) > 20 and all(f"`{name}`" in read(ROOT / "docs/scenarios.md") for name in ids)
