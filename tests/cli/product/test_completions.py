"""Types into real shells, and sees what Tab makes of it."""
import os
import pty

import pytest
from harness import BUILD, environment, read, running, sh, write

# What is typed before Tab, and what it becomes. Where nothing fits, it stays.
CASES = {
    "cu-ci tre": "cu-ci trend",
    "cu-ci base": "cu-ci baseline",
    "cu-ci baseline appr": "cu-ci baseline approve",
    "cu-ci appr": "cu-ci appr",
    "cu-ci run comp": "cu-ci run comp",
    "cu-ci trend --las": "cu-ci trend --last",
    "cu-ci --quiet trend --las": "cu-ci --quiet trend --last",
    "cu-ci run --las": "cu-ci run --las",
    "cu-ci run --format fol": "cu-ci run --format folded",
    "cu-ci run --format=fol": "cu-ci run --format=folded",
    "cu-ci trend --format fol": "cu-ci trend --format fol",
    "cu-ci run --config my-con": "cu-ci run --config my-config.yaml",
    "cu-ci run a-cap": "cu-ci run a-capture.log",
    "cu-render --hist": "cu-render --history",
    "cu-render --completions z": "cu-render --completions zsh",
    "cu-render --budg": "cu-render --budg",
}
SCRIPTS = {"bash": "{}.bash", "zsh": "_{}", "fish": "{}.fish"}
TERMINALS = {
    "bash": (["bash", "--norc", "-i"], "source scripts/cu-ci.bash; source scripts/cu-render.bash"),
    "zsh": (["zsh", "-f", "-i"], "fpath+=($PWD/scripts); autoload -U compinit; compinit -u -D"),
}


def install(shell):
    write("my-config.yaml", "")
    write("a-capture.log", "")
    for program in ("cu-ci", "cu-render"):
        write("scripts/" + SCRIPTS[shell].format(program), sh(f"{program} --completions {shell}").out)


def type_into(command, lines):
    """Types each line at its prompt, and returns what the terminal showed."""
    ours, theirs = pty.openpty()
    settings = environment(TERM="xterm", PS1="ready> ", INPUTRC=os.devnull, HOME=os.getcwd(), EDITOR="")
    shown = b""
    with running(command, settings, stdin=theirs, stdout=theirs, stderr=theirs) as shell:
        os.close(theirs)
        for line in lines:
            start = len(shown)
            while b"ready> " not in shown[start:].rpartition(b"\n")[2] or (start and b"\n" not in shown[start:]):
                shown += os.read(ours, 4096)
            os.write(ours, f"{line}\n".encode())
        shell.wait()
    os.close(ours)
    return shown.decode()


@pytest.mark.parametrize("shell", TERMINALS)
def test_tab_completes(shell):
    install(shell)
    command, setup = TERMINALS[shell]
    recorders = [f'{name}() {{ echo "{name} $*" >> ran; }}' for name in ("cu-ci", "cu-render")]
    shown = type_into(command, [setup, *recorders, *(f"{typed}\t" for typed in CASES), "exit"])
    assert [line.rstrip("=") for line in read("ran").splitlines()] == list(CASES.values()), shown


def test_fish_completes():
    install("fish")
    write("ask.fish", "source scripts/cu-ci.fish; source scripts/cu-render.fish\n"
          + "".join(f"echo (complete -C '{typed}' | cut -f1)\n" for typed in CASES))
    result = sh("fish --no-config ask.fish", HOME=os.getcwd())
    assert result.err == ""
    for (typed, wanted), offered in zip(CASES.items(), result.out.splitlines(), strict=True):
        # fish also offers words that only hold the typed letters.
        fitting = [word for word in offered.split() if word.startswith(typed.split()[-1])]
        assert fitting == ([] if wanted == typed else wanted.split()[-1:]), typed


@pytest.mark.parametrize("shell", SCRIPTS)
def test_every_program_has_a_script_that_parses(shell):
    for program in (BUILD / "bin").iterdir():
        result = sh(f"{program} --completions {shell} > script && {shell} -n script", HOME=os.getcwd())
        assert result.err == "" and program.name in read("script")
