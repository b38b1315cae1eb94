"""Simulates pull requests against the real gate. Run it to print the rates that docs/gate.md gives.

One trial is one instruction with two or three code paths, which 2 to 12 tests call up to three times each.
"""
import os
import random
import tempfile
from collections import namedtuple

from calls import TOKEN, Call, log
from suite_logs import FINISHED, gate, sent

Case = namedtuple("Case", "name path units repeats")
CALLEE = 2_500
MODES = ("test names", "no names", "no names, random keys")


def draw_suite(dice):
    first = dice.randrange(6_000, 60_000)
    paths = [first, first + dice.randrange(first // 10, first), first + dice.randrange(first // 10, first)]
    cases = []
    for number in range(dice.randint(2, 12)):
        path = number if number < 2 else dice.randrange(3)
        detail = dice.randrange(1, 300) if dice.random() < 0.5 else 0
        cases.append(Case(f"case {number}", path, paths[path] + detail, dice.choice((1, 1, 2, 3))))
    return cases


def add_test(dice, cases):
    units = int(dice.choice(cases).units * dice.choice((1, 1, dice.uniform(0.7, 2)))) + dice.randrange(300)
    return cases + [Case("added", None, units, 1)]


def remove_test(dice, cases):
    """The first test stays, since it is the one that a rise is sure to reach."""
    gone = dice.randrange(1, len(cases))
    return cases[:gone] + cases[gone + 1:]


def refactor(dice, cases):
    more = dice.randint(1, 50)
    return [case._replace(units=case.units + more) for case in cases]


def rise_in(affected):
    def rise(dice, cases):
        more = int((max(case.units for case in cases if affected(case)) + CALLEE) * dice.uniform(0.10, 0.35))
        return [case._replace(units=case.units + more) if affected(case) else case for case in cases]
    return rise


rise_all = rise_in(lambda case: True)
rise_path = rise_in(lambda case: case.path == 0)
rise_test = rise_in(lambda case: case.name == "case 0")

# The changes of each kind of pull request, and whether the gate must stop it.
KINDS = {
    "nothing changes": ([], False),
    "a test is added": ([add_test], False),
    "a refactor, and a test is added": ([refactor, add_test], False),
    "a refactor, and a test is removed": ([refactor, remove_test], False),
    "one test replaces another": ([remove_test, add_test], False),
    "every path rises": ([rise_all], True),
    "one path rises": ([rise_path], True),
    "one path rises, and a test is added": ([rise_path, add_test], True),
    "one path rises, and a test is removed": ([rise_path, remove_test], True),
    "one test rises, with a refactor and a new test": ([rise_test, refactor, add_test], True),
}


def failed_tries(dice):
    tries = 0
    while dice.random() < 0.5:
        tries += 1
    return tries


def run_suite(dice, trial, cases, mode):
    lines = []
    for case in dice.sample(cases, len(cases)):
        for _ in range(case.repeats):
            noise = 1_500 * failed_tries(dice) if mode == "no names, random keys" else 0
            call = Call(f"Trial{trial}", case.units + noise, [Call("Transfer", CALLEE, program=TOKEN)])
            lines.append(sent(f"{trial} > {case.name}", call) if mode == "test names" else log(call))
    return "".join(lines)


def percent_wrong(kind, mode, trials):
    changes, must_stop = KINDS[kind]
    dice = random.Random(kind)
    main, branch = [], []
    for trial in range(trials):
        cases = draw_suite(dice)
        main.append(run_suite(dice, trial, cases, mode))
        for change in changes:
            cases = change(dice, cases)
        branch.append(run_suite(dice, trial, cases, mode))
    end = FINISHED if mode == "test names" else ""
    flags = "--tolerate-pda-noise" if mode == "no names, random keys" else ""
    rows = gate("".join(main) + end, "".join(branch) + end, None, flags).scenarios().values()
    assert len(rows) == trials
    return 100 * sum((row["status"] in ("fail", "unknown")) != must_stop for row in rows) / trials


def print_rates(trials=2_000):
    print(f"| The pull request | Must | {' | '.join(mode.capitalize() for mode in MODES)} |\n|---|---|--:|--:|--:|")
    for kind, (_, must_stop) in KINDS.items():
        rates = " | ".join(f"{percent_wrong(kind, mode, trials):.1f}%" for mode in MODES)
        print(f"| {kind} | {'stop' if must_stop else 'pass'} | {rates} |")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        print_rates()
