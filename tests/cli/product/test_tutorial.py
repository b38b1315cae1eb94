"""Runs the tutorial's commands on real projects."""
import hashlib
import io
import json
import os
import re
import tarfile
from contextlib import contextmanager
from pathlib import Path

import pytest
from harness import ROOT, SYSTEM_PATH, read, sh, write
from loopback import Reply, serve
from rust_suite import suite_in
from suite import lay_suite, npm_packages, slow_down

PARTS = dict(re.findall(r"^## (\w+)(.*?)(?=^## )", read(ROOT / "docs/tutorial.md"), re.M | re.S))
GIT = {"GIT_ALLOW_PROTOCOL": "file", "GIT_CONFIG_COUNT": "2",
       "GIT_CONFIG_KEY_0": "user.name", "GIT_CONFIG_VALUE_0": "test",
       "GIT_CONFIG_KEY_1": "user.email", "GIT_CONFIG_VALUE_1": "test@localhost"}


def commands(part):
    return "set -e\n" + "".join(re.findall(r"^```sh\n(.*?)^```", PARTS[part], re.M | re.S))


@pytest.mark.builds
def test_typescript():
    sh(f"mkdir -p clone/build/npm && cp {' '.join(map(str, npm_packages()))} clone/build/npm")
    env = {"CU_TOOLS": str(Path("clone").resolve()), "PATH": SYSTEM_PATH, "npm_config_offline": "true", **GIT}
    os.chdir(lay_suite("project", packages_in="."))
    write("package.json", '{"scripts": {"test": "node --test"}}')
    assert "vault::Withdraw" in sh("git init -q\n" + commands("TypeScript"), **env).out
    assert set(sh("git ls-files .cu").out.split()) <= {".cu/.gitignore", ".cu/baseline.json"}
    sh("rm -r node_modules && npm ci && npx cu-ci test --baseline .cu/baseline.json", **env)
    slow_down(Path.cwd())
    assert "charges for a large sum" in sh("npx cu-ci test", 1, **env).out
    sh(commands("Require").replace("cu-ci", "npx cu-ci") + "npx cu-ci test", **env)


@contextmanager
def executor_registry():
    """Yarn cannot go on without an optional package, so this has the checkout's executor under each of its names."""
    folder = next(ROOT.glob("tools/cu-bench/executor/node_modules/litesvm-linux-*"))
    version = json.loads(read(folder / "package.json"))["version"]
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz", compresslevel=1) as archive:
        archive.add(folder, "package")

    def answer(request):
        name = request.path[1:]
        if not name.startswith("litesvm-"):
            return Reply(status=404)
        dist = {"tarball": f"{registry.url}/{name}.tgz", "shasum": hashlib.sha1(packed.getvalue()).hexdigest()}
        return Reply(packed.getvalue() if name.endswith(".tgz") else {
            "name": name, "dist-tags": {"latest": version},
            "versions": {version: {"name": name, "version": version, "dist": dist}}})

    with serve(answer) as registry:
        yield registry


@pytest.mark.builds
@pytest.mark.parametrize("manager", ["pnpm", "Yarn"])
def test_other_package_managers(manager):
    row = re.search(rf"^\| {manager} \|.*", PARTS["TypeScript"], re.M)[0]
    env = {"PATH": f"{SYSTEM_PATH}:{ROOT}/fixtures/suites/node/node_modules/.bin", "HOME": str(Path.cwd()),
           "YARN_CACHE_FOLDER": f"{Path.cwd()}/yarn"}
    os.chdir(lay_suite("project", packages_in="."))
    write("package.json", '{"scripts": {"test": "node --test"}}')
    sh(f"mkdir vendor && cp {' '.join(map(str, npm_packages()))} vendor", **env)
    with executor_registry() as registry:
        env.update(npm_config_registry=registry.url, YARN_REGISTRY=registry.url, npm_config_offline="true")
        sh(" && ".join(re.findall("`(.*?)`", row)), **env)
    assert "vault::Withdraw" in sh("npx cu-ci test", **env).out


@pytest.mark.toolchains
def test_rust():
    def one_runtime(path, text):
        return text.replace("[workspace]\n", '[workspace]\ndefault-members = ["litesvm"]\n')

    env = {"CU_TOOLS": str(ROOT), "CU_TOOLS_URL": f"file://{ROOT}", **GIT}
    with suite_in("rust-tutorial", edit=one_runtime) as suite:
        def run(script, code=0, **more):
            installed = 'PATH="$OUT/.local/bin:${PATH#*:}"'
            return suite.run(f"{installed}\n{script.replace('$HOME', '$OUT')}", code, **env, **more)

        run("rm -rf .git .gitmodules .github .cu cu-profiler.* && git init -q")
        assert "InitializeMint2" in run(commands("Rust")).out
        assert "cargo build-sbf" in read(suite.folder / ".github/workflows/cu-profiler.yml")
        assert "more_work" in run("cu-ci test -- cargo test", 1, WORK="130").out
        run(commands("Require") + "cu-ci test -- cargo test", WORK="130")
