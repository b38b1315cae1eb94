"""Makes fixtures/programs/pool a project in the current folder, in Rust or in C, with a suite on LiteSVM."""
import shutil
from dataclasses import dataclass
from pathlib import Path

import sbf
from harness import FIXTURES, ROOT, read, sh, write

SUITE = "node --test pool.test.cjs"
PROGRAM = "target/deploy/pool.so"
SYMBOLS = "target/deploy/debug/pool.so.debug"


@dataclass
class Pool:
    language: str
    helper: str  # the file with the inlined function
    function: str
    fee_line: str
    loop: str  # one line, which runs 200 times

    def create(self, flags=""):
        shutil.copytree(FIXTURES / "programs/pool", ".", dirs_exist_ok=True)
        Path("node_modules").symlink_to(ROOT / "tools/cu-bench/executor/node_modules")
        self.build(flags)
        return self

    def build(self, flags=""):
        """Leaves the two files as `cargo build-sbf --debug` does."""
        Path(SYMBOLS).parent.mkdir(parents=True, exist_ok=True)
        if self.language == "rust":
            sbf.build_crate(SYMBOLS, flags)
        else:
            sbf.build_c("pool.c", SYMBOLS, flags=flags)
        sh(f"llvm-objcopy --strip-all {SYMBOLS} {PROGRAM}")

    def add_loop(self):
        """Also moves every line of the file. Returns the loop's line number."""
        moved = "// Fees.\n\n" + read(self.helper).replace(self.fee_line, f"{self.fee_line}\n    {self.loop}")
        write(self.helper, moved)
        self.build()
        return line_of(self.helper, self.loop)


def line_of(path, text):
    (number,) = (number for number, line in enumerate(read(path).splitlines(), 1) if text in line)
    return number


RUST = Pool("rust", "src/fees.rs", "pool::fees::with_fee", "* BASIS_POINTS;",
            "for round in 0..200 { core::hint::black_box(round); }")
C = Pool("c", "fees.h", "with_fee", "* BASIS_POINTS;", "for (volatile int i = 0; i < 200; i++) {}")
