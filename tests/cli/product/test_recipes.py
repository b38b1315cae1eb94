"""The commands of docs/logs.md, on real runtimes, against those runtimes' own figures."""
import re
import shutil
from pathlib import Path

from harness import ROOT, read, report, sh, write
from sbf import build_c
from surfpool import surfpool

PAGE = read(ROOT / "docs/logs.md")
RECIPES = ROOT / "tests/recipes"
PROGRAM = "5Z6Ay5NEcbg3xhopc522sBCRXQujkTiuDRnHGfQdcnSf"


def block(section, language):
    return re.search(rf"\n## {section}\n.*?```{language}\n(.*?)```", PAGE, re.S)[1]


def project(suite):
    build_c()
    write("package.json", '{"type": "module"}')
    write("cu-profiler.yaml", f"program_labels: {{{PROGRAM}: demo}}\n")
    Path("node_modules").symlink_to(RECIPES / "node_modules")
    for name in ("calls.js", "record.js", f"{suite}.test.js"):
        shutil.copy(RECIPES / name, name)


def figures(path):
    found = report(f"run {path}").scenarios()
    return {name: [each["measurement"]["sample_stats"][key] for key in ("count", "min", "max")]
            for name, each in found.items()}


def charged():
    little, more, refused = map(int, read("charged.txt").split())
    assert more - little == 80 * 7  # the rounds of the loop, and its instructions
    return {"demo": [2, little, more], "demo/failed": [1, refused, refused]}


def test_litesvm():
    assert block("LiteSVM", "js") == read(RECIPES / "record.js")
    project("litesvm")
    sh(block("LiteSVM", "sh"))
    for path in ("test.log", "array.txt", "pretty.txt", "debug.txt"):
        assert figures(path) == charged(), path


def test_bankrun():
    project("bankrun")
    sh(block("bankrun", "sh"))
    assert figures("test.log") == charged()


def test_surfpool():
    project("web3")
    with surfpool() as node:
        node.load_program(PROGRAM, Path("demo.so").read_bytes())
        sh("node --test", NODE_URL=node.url)
        command, replaced = re.subn(r"http://\S+", node.url, block("Surfpool", "sh"))
        assert replaced == 1
        sh(command, PROGRAM=PROGRAM)
    assert figures("test.log") == charged()
    # The printed error has the same lines four times.
    assert figures("error.txt")["demo/failed"] == [1, *charged()["demo/failed"][1:]]
