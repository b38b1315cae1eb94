"""Writes the logs of made-up calls, as the runtime would, so that every figure is known beforehand."""
import hashlib
import json
import random
from dataclasses import dataclass, field

from addresses import base58
from harness import sh, write

VAULT = "GYVb4hWw8D22pkScWSZZB1QjT7jmuFkPCR1a9DCe1GjY"
ORACLE = "Apxu8KPHGa9pB95wr3YSXNdsLpCk8czBVnwHZaNYwY14"
TOKEN = "TokenkegQfeZyiNwAJbNbGKPFXCWuBvf9Ss623VQ5DA"
SYSTEM = "11111111111111111111111111111111"
BUDGET = "ComputeBudget111111111111111111111111111111"
VOTE = "Vote111111111111111111111111111111111111111"
BUILTINS = {SYSTEM: 150, BUDGET: 150, VOTE: 2100}
LOGGER = "[2026-05-01T10:00:00.123456789Z DEBUG solana_runtime::message_processor::stable_log] "
LABELS = f"program_labels: {{{VAULT}: vault, {ORACLE}: oracle}}\n"


@dataclass
class Call:
    """`steps` are its messages and calls in order. A step that begins with `Program ` is a whole line."""
    name: str = ""
    own: int = 0
    steps: list = field(default_factory=list)
    program: str = VAULT
    error: str = ""

    @property
    def calls(self):
        return [step for step in self.steps if isinstance(step, Call)]

    @property
    def cost(self):
        return BUILTINS.get(self.program, self.own) + sum(call.cost for call in self.calls)

    def lines(self, left=200_000, depth=1):
        lines = [f"Program {self.program} invoke [{depth}]"]
        if self.name:
            lines.append(f"Program log: Instruction: {self.name}")
        spent = 0
        for step in self.steps:
            if isinstance(step, Call):
                lines += step.lines(left - spent - self.own // 3, depth + 1)
                spent += step.cost
            else:
                lines.append(step if step.startswith("Program ") else f"Program log: {step}")
        if self.program not in BUILTINS:
            lines.append(f"Program {self.program} consumed {self.cost} of {left} compute units")
        outcome = f"failed: {self.error}" if self.error else "success"
        return lines + [f"Program {self.program} {outcome}"]


def builtin(program):
    return Call(program=program)


def deposit(own=10_000, price=4_000, transfer=2_000):
    calls = [Call("Price", price, program=ORACLE), Call("Transfer", transfer, program=TOKEN)]
    return Call("Deposit", own, calls)


def reading(remaining):
    return f"Program consumption: {remaining} units remaining"


def transaction(*calls, limit=200_000):
    lines = []
    for call in calls:
        lines += call.lines(limit)
        limit -= call.cost
    return lines


def text(lines, prefix=""):
    return "".join(f"{prefix}{line}\n" for line in lines)


def log(*calls, prefix=LOGGER):
    """Each call is a transaction."""
    return text((line for call in calls for line in call.lines(1_400_000)), prefix)


def signature(number):
    return base58(hashlib.sha512(b"%d" % number).digest())


def record(lines, number=1, status="Ok"):
    """As `solana logs` prints a transaction."""
    head = ["Transaction executed in slot 9:", f"  Signature: {signature(number)}", f"  Status: {status}"]
    return text(head + ["  Log Messages:"]) + text(lines, "    ")


def reply(lines, units=None, err=None, **beside_meta):
    meta = {"err": err, "logMessages": lines} | ({} if units is None else {"computeUnitsConsumed": units})
    return json.dumps({"jsonrpc": "2.0", "result": {"meta": meta, **beside_meta}, "id": 1}) + "\n"


def random_call(chance: random.Random, depth=1):
    if chance.random() < 0.15:
        return builtin(SYSTEM)
    steps = [random_call(chance, depth + 1) for _ in range(chance.randrange(3) if depth < 4 else 0)]
    notes = [chance.choice(["amount: 5", "é \"quoted\" \\", "done, success"])] * chance.randrange(2)
    name = chance.choice(["Open", "Close", "Swap", ""])
    return Call(name, chance.randrange(200, 4000), notes + steps, chance.choice([VAULT, ORACLE]))


def random_transactions(seed, count):
    chance = random.Random(seed)
    return [[random_call(chance) for _ in range(chance.randint(1, 3))] for _ in range(count)]


def project(config="", *calls):
    write("cu-profiler.yaml", LABELS + config)
    write("a.log", log(*(calls or [deposit()])))


def save_then(*calls):
    sh("cu-ci baseline save a.log")
    write("a.log", log(*calls))


def frames(instructions):
    for frame in instructions:
        yield frame
        yield from frames(frame.get("children", []))


def costs(result):
    return {name: found["measurement"].get("total_cu") for name, found in result.scenarios().items()}


def tripped(scenario):
    return {r["policy_id"]: r["status"] for r in scenario["policy_results"] if r["status"] != "pass"}


def diagnostics(scenario):
    return {diagnostic["id"]: diagnostic for diagnostic in scenario["diagnostics"]}


def codes(found):
    return {warning["code"] for warning in found.get("warnings", [])}
