"""What the Node preload seeds, and what it leaves to chance."""
import hashlib
import json
import uuid
from pathlib import Path

import pytest

from harness import read, write
from recording import RUNNERS, lay_suite, run, write_test

DRAWS = """const crypto = require("node:crypto"), dice = require("./lib/node_modules/dice");
    const keep = (name, values) => require("node:fs").writeFileSync(`${name}.json`, JSON.stringify(values));
    if (process.env.EXTRA) it("new", () => { Math.random(); crypto.randomInt(9); crypto.randomUUID(); });
    for (const name of ["a", "b"]) it(name, async () => {
        if (process.env.EXTRA) await dice.idle();
        keep(name, {
            fractions: Array.from({ length: 2000 }, Math.random), rolled: dice.roll(),
            integers: Array.from({ length: 200 }, () => crypto.randomInt(-2, 3)), large: crypto.randomInt(2 ** 47),
            later: await require("node:util").promisify(crypto.randomInt)(2 ** 47),
            ids: [crypto.randomUUID(), globalThis.crypto.randomUUID()] });
        require("node:assert").throws(() => crypto.randomInt(3, 3), /max/);
    });"""


def draws(command, **env):
    run(f"cu-record {command}", **env)
    return [json.loads(read(f"{name}.json")) for name in "ab"]


def lay_draws(runner):
    write_test(runner, DRAWS)
    write("lib/node_modules/dice/index.js", """exports.roll = () => Math.random();
        exports.idle = () => new Promise((done) => setTimeout(() => done(Math.random()), 1));""")


def test_chance_depends_on_the_seed_and_the_test_s_name_alone():
    """The second run has a new test in front, and a package that draws by itself, as an RPC client does."""
    lay_suite(tests=False)
    lay_draws("mocha")
    a, b = draws(f"-- {RUNNERS['mocha']}")
    assert draws(f"-- {RUNNERS['mocha']}", EXTRA="1") == [a, b]
    for other in (b, draws(f"--seed 1 -- {RUNNERS['mocha']}")[0], draws(f"--no-seed -- {RUNNERS['mocha']}")[0]):
        assert all(other[name] != a[name] for name in a)
    assert len(set(a["fractions"])) == 2000 and all(0 <= each < 1 for each in a["fractions"])
    assert sum(a["fractions"]) / 2000 == pytest.approx(0.5, abs=0.03)
    assert set(a["integers"]) == {-2, -1, 0, 1, 2}
    assert [uuid.UUID(each).version for each in set(a["ids"])] == [4, 4]


@pytest.mark.parametrize("runner, flags", [("jest", ""), ("vitest forks", ""), ("vitest threads", "vmThreads"),
                                           ("node:test", "")])
def test_each_runner_gives_the_same_draws(runner, flags):
    lay_suite(tests=False)
    lay_draws("mocha")
    expected = draws(f"-- {RUNNERS['mocha']}")
    lay_draws(runner)
    assert draws(f"-- {RUNNERS[runner].replace('pool threads', f'pool {flags}')}") == expected


def test_keys_are_those_that_saved_baselines_have():
    """The secret is SHAKE256 of the seed, the test's name, the use, the length and the count of earlier draws."""
    lay_suite(tests=False)
    write_test("node:test", """it("t", () => {
        Math.random(); require("node:crypto").randomUUID();
        const { secretKey } = require("@solana/web3.js").Keypair.generate();
        require("node:fs").writeFileSync("secret", secretKey.slice(0, 32));
    });""")
    run("cu-record -- node a.test.cjs")
    assert Path("secret").read_bytes() == hashlib.shake_256(b'["0","a.test.cjs > t","bytes",32]0').digest(32)


def test_a_script_s_name_is_no_reason_to_seed_it():
    write("create-test-wallet.cjs",
          'console.log(require("node:crypto").randomBytes(32).toString("hex"), Math.random());')
    first, second = (run("cu-record -- node create-test-wallet.cjs").err.split()[:2] for _ in range(2))
    assert first[0] != second[0] and first[1] != second[1]
