"""A small project whose logs have costs that are known by construction."""
from harness import sh, write

PROGRAMS = {"vault": "5Z6Ay5NEcbg3xhopc522sBCRXQujkTiuDRnHGfQdcnSf",
            "oracle": "7v54NWdBtkjuAFJrLGsS2SXnuk8nKam81mZJeeYxVFi9",
            "ledger": "8qbHbw2BbbTHBW1sbeqakYXVKRQM8Ne7pLK7m6CVfeR"}
LABELS = "".join(f"  {address}: {label}\n" for label, address in PROGRAMS.items())


def call(name, own, *callees, error=None):
    """`name` is LABEL::Instruction. Gives the cost, and a function from depth and CU left to log lines."""
    label, instruction = name.split("::", 1)
    program = f"Program {PROGRAMS[label]}"
    cost = own + sum(units for units, _ in callees)

    def lines(depth, left):
        found = [f"{program} invoke [{depth}]", f"Program log: Instruction: {instruction}"]
        inner = left - own // 2
        for units, callee_lines in callees:
            found += callee_lines(depth + 1, inner)
            inner -= units
        return found + [f"{program} consumed {cost} of {left} compute units",
                        f"{program} failed: {error}" if error else f"{program} success"]
    return cost, lines


def swap(own=20_000, oracle=5_000, ledger=3_000):
    return call("vault::Swap", own, call("oracle::Quote", oracle), call("ledger::Post", ledger))


def log(path, *calls):
    """Each call is a transaction of its own."""
    write(path, "".join(f"{line}\n" for _, lines in calls for line in lines(1, 200_000)))


def configure(more=""):
    write("cu-profiler.yaml", f"project: {{name: vault}}\nprogram_labels:\n{LABELS}{more}")


def compare(before, after, more=""):
    """Saves a baseline of the calls `before`, and leaves those `after` in test.log."""
    configure(more)
    log("main.log", *before)
    log("test.log", *after)
    sh("cu-ci baseline save main.log")
