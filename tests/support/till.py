"""Makes fixtures/programs/till.c a project in the current folder, with a suite that runs on any runtime."""
import shutil
from pathlib import Path

import sbf
from harness import FIXTURES, read, sh
from recording import MOCHA, lay_suite

SUITE = f"{MOCHA} till.test.cjs"
BUILD = "target/deploy/till.so"
CAPTURE = ".cu/capture.ndjson"
LOOP = "while (fee < amount"


def build(macro="", output=None):
    """Gives the path of that pull request's build."""
    output = output or f"builds/{macro.lower() or 'main'}.so"
    Path(output).parent.mkdir(parents=True, exist_ok=True)
    sbf.build_c("till.c", output, flags=f"-D{macro}" if macro else "")
    return output


class Till:
    def __init__(self, runtime="litesvm", idl=True):
        self.env = {"RUNTIME": runtime, "ELF": BUILD, "RUST_LOG": "off", "CHARGED": "/dev/null"}
        lay_suite(tests=False)
        for name in ("till.c", "till.test.cjs"):
            shutil.copy(FIXTURES / "programs" / name, ".")
        if idl:
            shutil.copy(FIXTURES / "programs/till.json", "idl.json")
        build(output=BUILD)

    def test(self, flags="", code=0, **env):
        return sh(f"cu-ci test --format json {flags} -- {SUITE}", code, **{**self.env, **env})

    def charges(self, program, **env):
        """What the runtime charges each test with that build, under the same keys."""
        Path("charged.tsv").unlink(missing_ok=True)
        sh(f"cu-record --output /dev/null -- {SUITE}", **{**self.env, "ELF": program, "CHARGED": "charged.tsv", **env})
        return {title: int(units) for title, units in (line.split("\t") for line in read("charged.tsv").splitlines())}


def row(result, instruction):
    return result.scenarios()[f"till::{instruction}"]


def change(result, instruction):
    return row(result, instruction)["baseline_comparison"]["delta_units"]


def line_of(text):
    (number,) = (number for number, line in enumerate(read("till.c").splitlines(), 1) if text in line)
    return number
