"""Simulates pull requests against the real gate. Run it to print the rates that docs/gate.md gives.

One trial is one instruction with three code paths, and a file of 2 to 12 tests that make up to three calls each. Every
call searches for one address. As in a recording, a test's name and its earlier draws pick its keys.
"""
import os
import random
import tempfile
from collections import Counter, namedtuple

from calls import TOKEN, Call, log
from suite_logs import FINISHED, gate, sent

Step = namedtuple("Step", "path units data")
Case = namedtuple("Case", "file title steps draws accounts", defaults=(0, 1))
CALLEE = 2_500
TRY = 1_500
WITH_LUCK, WITHOUT_LUCK, NO_NAMES, RANDOM_KEYS = MODES = (
    "recording", "recording without luck", "plain log", "plain log, random keys")


def draw_word(dice):
    return "".join(dice.choices("abcdefghijklmnopqrstuvwxyz", k=12))


def draw_suite(dice):
    """The first two tests are the cases of a loop, and share a title."""
    first = dice.randrange(6_000, 60_000)
    paths = [first, first + dice.randrange(first // 10, first), first + dice.randrange(first // 10, first)]

    def draw_step(path):
        return Step(path, paths[path] + dice.choice((0, dice.randrange(1, 300))), dice.randbytes(8))

    file, loop = draw_word(dice), draw_word(dice)
    return [Case(file, loop if number < 2 else draw_word(dice),
                 [draw_step(number if number < 2 else dice.randrange(3))]
                 + [draw_step(dice.randrange(3)) for _ in range(dice.choice((0, 0, 1, 2)))])
            for number in range(dice.randint(2, 12))]


def new_step(dice, cases):
    units = dice.choice(cases).steps[0].units * dice.choice((1, 1, dice.uniform(0.7, 2)))
    return Step(None, int(units) + dice.randrange(300), dice.randbytes(8))


def add_test(dice, cases):
    return cases + [Case(cases[0].file, draw_word(dice), [new_step(dice, cases)])]


def remove_test(dice, cases):
    """The first test stays, since it is the one that a rise is sure to reach."""
    gone = dice.randrange(1, len(cases))
    return cases[:gone] + cases[gone + 1:]


def add_case_in_front(dice, cases):
    return [cases[0]._replace(steps=[new_step(dice, cases)])] + cases


def reword(dice, cases):
    return [cases[0]._replace(title=draw_word(dice))] + cases[1:]


def change_data(dice, cases):
    return [cases[0]._replace(steps=[step._replace(data=dice.randbytes(8)) for step in cases[0].steps])] + cases[1:]


def move_file(dice, cases):
    file = draw_word(dice)
    return [case._replace(file=file) for case in cases]


def draw_more_keys(dice, cases):
    return [case._replace(draws=dice.randint(1, 3)) for case in cases]


def add_account(dice, cases):
    return [case._replace(accounts=2) for case in cases]


def add_call(dice, cases):
    return cases[:-1] + [cases[-1]._replace(steps=cases[-1].steps + [new_step(dice, cases)])]


def run_some(dice, cases):
    return cases[:1] + [case for case in cases[1:] if dice.random() < 0.4]


EDITS = {
    "nothing": [],
    "adds a test": [add_test],
    "removes a test": [remove_test],
    "adds a call to a test": [add_call],
    "adds a case at the front of a loop": [add_case_in_front],
    "rewords a title": [reword],
    "moves the file": [move_file],
    "draws more keys": [draw_more_keys],
    "passes one more account": [add_account],
    "runs only some tests": [run_some],
    "rewords a title and changes that test's data": [reword, change_data],
    "replaces a test with another": [remove_test, add_test],
}


def with_more(cases, more, affected):
    return [case._replace(steps=[step._replace(units=step.units + more * affected(step)) for step in case.steps])
            for case in cases]


def same_program(dice, cases):
    return cases


def refactor(dice, cases):
    return with_more(cases, dice.randint(1, 50), lambda step: True)


def rise(dice, cases):
    """In every call, in one code path, or in one call of one test."""
    first = cases[0].steps[0]
    affected = dice.choice((lambda step: True, lambda step: step.path == 0, lambda step: step is first))
    highest = max(step.units for case in cases for step in case.steps if affected(step))
    # The limit is a share of what was charged, and that includes the callee and a few tries.
    return with_more(cases, int((highest + CALLEE + 4 * TRY) * dice.uniform(0.10, 0.35)), affected)


def failed_tries(dice):
    tries = 0
    while dice.random() < 0.5:
        tries += 1
    return tries


def numbered(cases):
    """As the hooks name them."""
    seen = Counter()
    for case in cases:
        seen[case.title] += 1
        yield f"{case.file} > {case.title}" + (f" ({seen[case.title]})" if seen[case.title] > 1 else ""), case


def run_suite(dice, trial, cases, mode, build):
    lines = []
    for name, case in dice.sample(list(numbered(cases)), len(cases)):
        keys = random.Random(f"{name} {case.draws}")
        for step in case.steps:
            luck = 0 if mode == NO_NAMES else TRY * failed_tries(dice if mode == RANDOM_KEYS else keys)
            call = Call(f"Trial{trial}", step.units + luck, [Call("Transfer", CALLEE, program=TOKEN)])
            key = keys.randbytes(31) + bytes([case.accounts])
            lines.append(log(call) if mode in (NO_NAMES, RANDOM_KEYS) else
                         sent(name, call, key, step.data, build, luck if mode == WITH_LUCK else None))
    return "".join(lines)


def percent_stopped(edit, program, mode, trials):
    """How many of the pull requests are FAIL or UNKNOWN."""
    dice = random.Random(edit + program.__name__)
    main, branch = [], []
    for trial in range(trials):
        cases = draw_suite(dice)
        main.append(run_suite(dice, trial, cases, mode, "main"))
        cases = program(dice, cases)
        for change in EDITS[edit]:
            cases = change(dice, cases)
        branch.append(run_suite(dice, trial, cases, mode, "main" if program is same_program else "branch"))
    end = FINISHED if mode in (WITH_LUCK, WITHOUT_LUCK) else ""
    flags = "--tolerate-pda-noise" * (mode == RANDOM_KEYS) + " --allow-missing" * (run_some in EDITS[edit])
    rows = gate("".join(main) + end, "".join(branch) + end, None, flags).scenarios().values()
    assert len(rows) == trials
    return 100 * sum(row["status"] in ("fail", "unknown") for row in rows) / trials


def print_rates(trials=500):
    for heading, program in (("Rises that pass", rise), ("Unchanged programs that stop", same_program),
                             ("Refactors that stop", refactor)):
        print(f"| {heading}, when the pull request | {' | '.join(mode.capitalize() for mode in MODES)} |")
        print("|---" + "|--:" * len(MODES) + "|")
        for edit in EDITS:
            stopped = (percent_stopped(edit, program, mode, trials) for mode in MODES)
            wrong = (100 - rate if program is rise else rate for rate in stopped)
            print(f"| {edit} | {' | '.join(f'{rate:.1f}%' for rate in wrong)} |")
        print()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        print_rates()
