"""Our readers of DWARF and of Rust's symbols, against LLVM's and GNU's."""
import json
import os
import re
from pathlib import Path

import pool
import pytest
import sbf
from harness import BUILD, FIXTURES, read, sh

SYMBOLIZE = BUILD / "helpers/symbolize"


def frames_of(program):
    rows = [line.split("\t") for line in sh(f"{SYMBOLIZE} {program}").out.splitlines()]
    return [(int(address), function, os.path.abspath(Path(folder, file)), int(line),
             os.path.abspath(Path(folder, first_file)), int(first_line))
            for address, function, file, line, first_file, first_line, folder in rows if function]


def check_against_llvm(program):
    ours = frames_of(program)
    start, size = (int(each, 16) for each in re.search(
        r"\.text +PROGBITS +(\w+) \w+ (\w+)", sh(f"llvm-readelf -S {program}").out).groups())
    addresses = "\n".join(map(hex, range(start, start + size, 8)))
    answers = sh(f"llvm-symbolizer --output-style=JSON --no-demangle --obj={program}", stdin=addresses.encode())
    frames = [(int(answer["Address"], 16), frame) for answer in map(json.loads, answers.out.splitlines())
              for frame in answer["Symbol"] if frame["StartFileName"]]
    names = sh(str(SYMBOLIZE), stdin="".join(frame["FunctionName"] + "\n" for _, frame in frames).encode()).out
    assert len({frame[0] for frame in ours}) < len(ours), "nothing was inlined"
    assert ours == [(address, name, os.path.abspath(frame["FileName"]), frame["Line"],
                     os.path.abspath(frame["StartFileName"]), frame["StartLine"])
                    for (address, frame), name in zip(frames, names.splitlines())]


@pytest.mark.parametrize("flags", ["-gdwarf-2", "-gdwarf-3", "-gdwarf-4", "-gdwarf-5", "-gdwarf-5 -ffunction-sections",
                                   "-gdwarf-4 -ffunction-sections", "-gdwarf-5 -gdwarf64"])
def test_each_instruction_has_the_frames_that_llvm_gives(flags):
    pool.C.create()
    check_against_llvm(sbf.build_c("pool.c", "pool.so", flags=flags))


@pytest.mark.toolchains
def test_so_has_each_instruction_of_a_rust_program():
    pool.RUST.create()
    check_against_llvm(pool.SYMBOLS)


def test_compressed_sections_give_the_same_frames():
    pool.C.create()
    sh(f"llvm-objcopy --compress-debug-sections=zlib {pool.SYMBOLS} small.so")
    assert re.search(r"\.debug_info .* C ", sh("llvm-readelf -S small.so").out)
    assert frames_of("small.so") == frames_of(pool.SYMBOLS) != []


def test_v0_names_are_those_of_llvm():
    symbols = FIXTURES / "symbols/v0.txt"
    assert sh(f"{SYMBOLIZE} < {symbols}").out == sh(f"llvm-cxxfilt < {symbols}").out != read(symbols)


def test_legacy_names_are_those_of_binutils():
    symbols = FIXTURES / "symbols/legacy.txt"
    assert sh(f"{SYMBOLIZE} < {symbols}").out == sh(f"c++filt -i -s rust < {symbols}").out != read(symbols)


@pytest.mark.parametrize("symbol", [
    "_ZN5vault4loadE", "_ZN5vault99load17h0123456789abcdefE", "_R", "_RNvC5vault", "_RNvC5vault4load!", "_RB_",
    "_RINvC1a1b" + "R" * 1000 + "uE", "_RINvC1a1bFGzzzzzzzz_EuE", "_RNvC1au9_999999999"])
def test_what_is_no_rust_symbol_stays_as_it_is(symbol):
    assert sh(str(SYMBOLIZE), stdin=symbol.encode()).out == symbol + "\n"


def test_a_name_that_doubles_at_each_step_is_cut_off():
    digits = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
    body, last = "INvC1a1bTuuE", len("INvC1a1b")
    for _ in range(60):
        place = digits[(last - 1) // 62] + digits[(last - 1) % 62]
        body, last = body + f"TB{place}_B{place}_E", len(body)
    name = sh(str(SYMBOLIZE), stdin=f"_R{body}E".encode()).out
    assert name.startswith("a::b::<((), ()), (((), ()), ((), ())), ") and len(name) == 2048 + 1
