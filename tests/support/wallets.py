"""The client of tests/limits: its suite, and its transactions from new wallets on LiteSVM."""
import json
import shutil
from pathlib import Path

from harness import ROOT, sh, write
from sbf import build_c

TSC = (f"{ROOT}/tests/node_modules/.bin/tsc --strict --noUncheckedIndexedAccess --exactOptionalPropertyTypes "
       "--noUnusedLocals --target es2022 --module es2022 --lib es2022 --typeRoots none")


def record_client(flags="", file="wallet.test.js", **env):
    if not Path("package.json").exists():
        client = ROOT / "tests/limits"
        Path("target/deploy").mkdir(parents=True)
        build_c(client / "search.c", "target/deploy/search.so")
        for script in client.glob("*.js"):
            shutil.copy(script, script.name)
        Path("node_modules").symlink_to(client / "node_modules")
        write("package.json", '{"type": "module"}')
        write("cu-profiler.yaml", "program_labels: {5Z6Ay5NEcbg3xhopc522sBCRXQujkTiuDRnHGfQdcnSf: search}\n")
    sh(f"cu-ci test {flags} -- node --test {file}", **env)


def compile_limits(flags=""):
    sh(f"cu-ci run {flags} --format limits-ts --output limits.ts && {TSC} limits.ts")


def send_from_wallets(count, version=0, change=None, **env):
    """For each kind of transaction: its limit, the most that a wallet needed, and how many failed.
    `change` is JavaScript for members that replace those of the module's `limits`."""
    write("changed.js", 'import * as module from "./limits.js";\nexport function transactionLimits(...question) {\n'
          f"const limits = module.transactionLimits(...question);\nreturn {{ ...limits, {change or ''} }};\n}}\n")
    return json.loads(sh(f"node users.js changed.js {count} {version}", **env).out)


def failing(results):
    return {kind for kind, result in results.items() if result["failed"]}
