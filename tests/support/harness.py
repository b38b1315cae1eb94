"""Runs the built programs as a user would."""
import json
import os
import pty
import signal
import subprocess
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from subprocess import DEVNULL, PIPE

import jsonschema

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("CU_BUILD", ROOT / "build"))
SANITIZED = ROOT / "build/sanitized"
FIXTURES = ROOT / "fixtures"
SYSTEM_PATH = os.pathsep.join(folder for folder in os.environ["PATH"].split(os.pathsep)
                              if not Path(folder, "cu-ci").exists())
# The sanitizers' exit, and a death by signal as Python and as bash give it.
CRASHES = {99, *(code for number in (signal.SIGABRT, signal.SIGSEGV) for code in (-number, 128 + number))}
STAGES = "cu-tree | cu-scope | cu-budget | cu-baseline | cu-diagnose"


def environment(build=None, **more):
    """Little is inherited, so that a test does the same in a terminal and in CI, and never sees a real token or URL."""
    build = build or os.environ.get("CU_BUILD", BUILD)
    kept = {key: os.environ[key] for key in ("HOME", "TMPDIR", "LD_LIBRARY_PATH") if key in os.environ}
    return {**kept, "PATH": f"{build}/bin:{os.environ['PATH']}", "LANG": "C.UTF-8", "FIXTURES": str(FIXTURES),
            "ROOT": str(ROOT), "ASAN_OPTIONS": "exitcode=99", "UBSAN_OPTIONS": "exitcode=99", **more}


@dataclass
class Result:
    code: int
    out: str
    err: str

    def records(self, kind=None):
        found = (json.loads(line) for line in self.out.split("\n") if line)
        return [record for record in found if kind in (None, record["type"])]

    def json(self):
        return json.loads(self.out)

    def scenarios(self):
        return {scenario["name"]: scenario for scenario in self.json()["scenarios"]}

    def only(self):
        (scenario,) = self.json()["scenarios"]
        return scenario


@contextmanager
def running(command, env=None, **options):
    """Starts a list of words. A test that leaves the block first, as at its deadline, kills all that this started."""
    with subprocess.Popen(command, env=env or environment(), start_new_session=True, **options) as process:
        try:
            yield process
        finally:
            if process.poll() is None:
                os.killpg(process.pid, signal.SIGKILL)


def sh(command, code=0, stdin=b"", build=None, **env):
    """Runs a bash line without pipefail, and requires its exit code. None allows any but that of a crash."""
    with running(["bash", "-c", command], environment(build, **env), stdin=PIPE, stdout=PIPE, stderr=PIPE) as process:
        out, err = process.communicate(stdin)
    result = Result(process.returncode, out.decode(), err.decode(errors="replace"))
    as_expected = result.code not in CRASHES if code is None else result.code == code
    assert as_expected, f"`{command}` exited {result.code}:\n{result.err}{result.out[:2000]}"
    return result


def on_terminal(command, code=0, **env):
    """Runs a bash line with a terminal as its output, requires its exit code, and returns all that it showed."""
    ours, theirs = pty.openpty()
    shown = b""
    with running(["bash", "-c", command], environment(TERM="xterm", **env), stdin=DEVNULL, stdout=theirs,
                 stderr=theirs) as process:
        os.close(theirs)
        # Output comes in pieces, also after the exit. Linux marks its end with EIO.
        with suppress(OSError):
            while piece := os.read(ours, 4096):
                shown += piece
        process.wait()
    os.close(ours)
    assert process.returncode == code, f"`{command}` exited {process.returncode}:\n{shown!r}"
    return shown


def wait_for(condition):
    while not condition():
        time.sleep(0.01)


def report(arguments, code=0):
    return sh(f"cu-ci {arguments} --format json", code)


def transactions(files):
    return sh(f"set -o pipefail; cu-parse {files} | cu-tree | cu-scope").records("transaction")


def parsed(content):
    write("a.log", content)
    return transactions("a.log")


def write(path, content):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_bytes(content.encode() if isinstance(content, str) else content)


def read(path):
    return Path(path).read_text()


def same_as_file(path, text):
    """For tests marked `generated`."""
    if os.environ.get("CU_REGENERATE"):
        write(path, text)
    assert text == read(path), f"{path} is out of date: run `make regenerate` and read the diff"


@cache
def validator(name):
    return jsonschema.Draft7Validator(json.loads(read(ROOT / f"schemas/{name}.schema.json")))


def validate(name, value):
    validator(name).validate(value)
