"""The Node preload, under real runners and on real runtimes."""
import json
import os
import shutil
from pathlib import Path

import pytest

from harness import BUILD, read, report, sh, transactions, write
from recording import BIN, FILES, LITTLE, MORE, NEWER_NODE, PRELUDE, REFUSAL, RUNNERS, SUITES, cost, write_test
from recording import check_exact_and_repeatable, costs, keys, lay_suite, lines, record, record_exactly, run, samples
from surfpool import surfpool

TITLES = ["a refusal", "little work", "more work"]


@pytest.fixture(params=["current", pytest.param("old packages", marks=pytest.mark.toolchains),
                        pytest.param("newer Node", marks=pytest.mark.toolchains)])
def packages(request, monkeypatch):
    """The folder of fixtures/suites whose packages the test uses."""
    if request.param == "newer Node":
        monkeypatch.setenv("PATH", f"{NEWER_NODE}/bin:{os.environ['PATH']}")
    return "node-old" if request.param == "old packages" else "node"


def for_old_litesvm():
    sh(f"cc -shared -fPIC -std=c11 -o isoc23.so {SUITES}/node/isoc23.c")
    return {"LD_PRELOAD": f"{Path.cwd()}/isoc23.so", "NO_TOKENS": "1"}


@pytest.mark.parametrize("runner", RUNNERS)
def test_each_runner_gives_the_same_names_and_keys(runner):
    lay_suite()
    found = check_exact_and_repeatable(RUNNERS[runner])
    separator = " " if "ava" in runner else " > "
    assert list(found) == [f"{group}.test.cjs > {group}{separator}{title}"
                           for group in ("deposits", "withdrawals") for title in TITLES]
    version = json.loads(read("node_modules/litesvm/package.json"))["version"]
    assert lines()[1] == {"cuProvenance": {"runtime": f"litesvm {version}", "seed": "0"}}
    assert any("InitializeMint2" in name for name in report("run capture").scenarios())


@pytest.mark.parametrize("runner, flags", [
    ("vitest forks", "--no-isolate --maxWorkers 1 --sequence.shuffle"), ("vitest forks", "--sequence.concurrent"),
    ("jest", "--randomize --maxWorkers 1")])
def test_order_and_workers_change_nothing(runner, flags):
    lay_suite()
    record(RUNNERS["mocha"])
    expected = lines()[1:]
    record(f"{RUNNERS[runner].replace('--maxWorkers 2', '')} {flags}")
    assert lines()[1:] == expected


@pytest.mark.parametrize("runtime, runner", [
    ("anchor-litesvm", "mocha"), ("bankrun", "jest"), ("bankrun", "ava processes"), ("anchor-bankrun", "mocha"),
    ("surfpool", "jest"), ("surfpool-kit", "vitest threads"), ("surfpool-anchor", "mocha")])
def test_each_runtime(runtime, runner):
    lay_suite()
    more = for_old_litesvm() if runtime == "anchor-litesvm" else {}
    check_exact_and_repeatable(RUNNERS[runner], RUNTIME=runtime, **more)


@pytest.mark.toolchains
@pytest.mark.parametrize("runtime", ["bankrun", "surfpool", "surfpool-kit"])
@pytest.mark.parametrize("runner", ["node:test", "mocha --parallel", "jest", "vitest forks", "ava processes"])
def test_old_runners_and_clients(runner, runtime):
    """That web3.js sends through node-fetch, and so through node:http."""
    lay_suite("node-old")
    with surfpool() as node:
        record_exactly(RUNNERS[runner], RUNTIME=runtime, NODE_URL=node.url)
        first = keys()
    with surfpool() as node:
        record_exactly(RUNNERS[runner], RUNTIME=runtime, NODE_URL=node.url, EXTRA="1")
    assert first.items() < keys().items()


@pytest.mark.toolchains
@pytest.mark.parametrize("version", ["0.1.0", "0.2.0", "0.3.3", "0.4.0", "0.5.0", "0.6.0", "0.7.0", "0.8.0", "1.1.0",
                                     "1.4.1"])
def test_old_litesvm(version):
    lay_suite("node-old" if version < "1" else "node")
    check_exact_and_repeatable(RUNNERS["mocha"], RUNTIME="litesvm-web3" if version < "1" else "litesvm",
                               LITESVM=str(SUITES / f"node-old/node_modules/litesvm-{version}"), **for_old_litesvm())
    assert lines()[1]["cuProvenance"]["runtime"] == f"litesvm {version}"


@pytest.mark.toolchains
@pytest.mark.parametrize("runtime, runner", [
    ("litesvm", "ava"), ("bankrun", "node:test"), ("surfpool-kit", "vitest forks"), ("surfpool", "jest")])
def test_a_newer_node(runtime, runner, monkeypatch):
    monkeypatch.setenv("PATH", f"{NEWER_NODE}/bin:{os.environ['PATH']}")
    lay_suite()
    check_exact_and_repeatable(RUNNERS[runner], RUNTIME=runtime)


@pytest.mark.toolchains
def test_anchor_test():
    lay_suite()
    libraries = NEWER_NODE / "x86_64-conda-linux-gnu/sysroot/lib64"
    anchor = (f"{libraries}/ld-linux-x86-64.so.2 --library-path {libraries}:/usr/lib/x86_64-linux-gnu "
              f"{SUITES}/node-old/node_modules/@anchor-lang/cli/anchor")
    script = f"NODE_URL=$ANCHOR_PROVIDER_URL {RUNNERS['mocha']}"
    with surfpool() as node:
        write("Anchor.toml", f'[provider]\ncluster = "{node.url}"\nwallet = "id.json"\n[scripts]\ntest = "{script}"\n')
        record_exactly(f"{anchor} test --skip-build --skip-deploy --skip-local-validator", RUNTIME="surfpool")


@pytest.mark.parametrize("manager", ["npm test", f"{BIN}/yarn --offline test",
                                     f"{BIN}/pnpm --config.verify-deps-before-run=false test"])
def test_package_managers_and_the_users_own_node_options(manager):
    """Without that flag, pnpm 12 would first install over the packages that all tests share."""
    lay_suite()
    write("own.cjs", 'require("node:fs").writeFileSync("own.txt", "loaded");')
    record_exactly(manager, NODE_OPTIONS="--require ./own.cjs")
    assert read("own.txt") == "loaded"


def test_typescript_and_es_modules():
    lay_suite(tests=False)
    write("tsconfig.json", '{"compilerOptions": {"module": "commonjs", "target": "es2020"}}')
    write("a.ts", PRELUDE + 'it("typed", async (): Promise<void> => { await work(20); });')
    assert record(f"{BIN}/ts-mocha -t 60000 -p tsconfig.json a.ts") == {"a.ts > typed": [LITTLE]}
    write("b.test.mjs", """import { randomBytes } from "node:crypto";
        import runtimes from "./runtimes.cjs";
        const data = Buffer.from([5, 20, ...randomBytes(8)]);
        await (await runtimes.open()).send([[runtimes.PROGRAM, [], data]]);
        it("a module", async () => (await runtimes.open()).send([[runtimes.PROGRAM, [], Buffer.from([5, 100])]]));""")
    for runner in ("mocha", "vitest forks"):
        assert record(RUNNERS[runner]) == {"b.test.mjs > (top level)": [LITTLE], "b.test.mjs > a module": [MORE]}
        shutil.copy("capture", runner)
    assert lines("mocha")[1:] == lines("vitest forks")[1:]


@pytest.mark.parametrize("runner", ["node:test", "mocha", "mocha --parallel", "jest", "vitest forks"])
def test_hooks_have_names_of_their_own(runner, packages):
    lay_suite(packages, tests=False)
    write_test(runner, """
        before(() => work(1));
        describe("group", () => {
            before(() => work(2)); beforeEach(() => work(3)); afterEach(() => work(4)); after(() => work(5));
            it("one", () => work(6));
            describe("inner", () => { it("two", () => work(7)); });
        });
        describe("twins", () => { it("same", () => work(8)); it("same", () => work(9)); });""")
    found = record(RUNNERS[runner], RUNTIME="litesvm" if packages == "node" else "bankrun")
    assert found == {f"a.test.cjs > {name}": [cost(rounds)] for name, rounds in {
        "(before all)": 1, "group > (before all)": 2, "group > (after all)": 5,
        "group > one > (before each)": 3, "group > one": 6, "group > one > (after each)": 4,
        "group > inner > two > (before each)": 3, "group > inner > two": 7, "group > inner > two > (after each)": 4,
        "twins > same": 8, "twins > same (2)": 9}.items()}


def test_hooks_of_ava():
    lay_suite(tests=False)
    write_test("ava", """const test = it;
        test.before(() => work(1)); test.beforeEach(() => work(2)); test.after.always(() => work(3));
        test("one for all", async (t) => { await work(4); t.pass(); });""")
    assert record(RUNNERS["ava processes"]) == {f"a.test.cjs > {name}": [cost(rounds)] for name, rounds in {
        "(before all)": 1, "one for all > (before each)": 2, "(after all)": 3, "one for all": 4}.items()}


@pytest.mark.parametrize("runner, group, each", [
    ("node:test", 'describe("g", { concurrency: true },', "it"), ("jest", 'describe("g",', "it.concurrent"),
    ("vitest threads", 'describe("g",', "it.concurrent")])
def test_concurrent_tests_keep_their_own_transactions(runner, group, each, packages):
    lay_suite(packages, tests=False)
    write_test(runner, group + """ () => {
        for (const n of [1, 2, 3]) %s(`t${n}`, async () => {
            await pause(60 - 20 * n); await work(n); await pause(30); await work(10 + n);
        });
        after(() => work(20));
    });
    describe("later", () => { it("alone", () => work(30)); });""" % each)
    assert record(RUNNERS[runner], RUNTIME="litesvm" if packages == "node" else "bankrun") == {
        **{f"a.test.cjs > g > t{n}": [cost(n), cost(10 + n)] for n in (1, 2, 3)},
        "a.test.cjs > g > (after all)": [cost(20)], "a.test.cjs > later > alone": [cost(30)]}


@pytest.mark.parametrize("runner, flag, line", [
    ("mocha", "--retries 2", ""), ("jest", "", "jest.retryTimes(2);"), ("vitest forks", "--retry 2", "")])
def test_a_retried_test_counts_once(runner, flag, line, packages):
    """The second test's ledger outlives an attempt, so with the same keys its mint would exist already."""
    lay_suite(packages, tests=False)
    write_test(runner, line + """
        const { openAccountAndCall } = require("./cases.cjs");
        const failures = { own: Number(process.env.FLAKY), shared: Number(process.env.FLAKY) };
        let shared;
        before(async () => { shared = await open(); });
        for (const name of ["own", "shared"]) it(name, async () => {
            await openAccountAndCall(name === "own" ? await open() : shared, name, [5, 20]);
            if (failures[name]-- > 0) throw new Error("flaky");
        });""")
    runtime = "litesvm" if packages == "node" else "bankrun"
    steady, steady_keys = record(f"{RUNNERS[runner]} {flag}", FLAKY="0", RUNTIME=runtime), keys()
    flaky = record(f"{RUNNERS[runner]} {flag}", FLAKY="2", RUNTIME=runtime)
    assert flaky["a.test.cjs > own"] == steady["a.test.cjs > own"] and keys() == steady_keys
    assert [each["status"] for each in transactions("capture")] == ["success"] * 6


@pytest.mark.parametrize("runner", ["mocha", "jest", "vitest forks"])
def test_a_new_test_moves_no_unique_address(runner):
    lay_suite(tests=False)
    write_test(runner, """const { PublicKey } = require("@solana/web3.js");
        if (process.env.EXTRA) it("new", () => { PublicKey.unique(); });
        it(__filename, async () => {
            const [a, b] = [PublicKey.unique(), PublicKey.unique()];
            require("node:assert").ok(Buffer.compare(a.toBuffer(), b.toBuffer()) < 0);
            await (await open()).send([[PROGRAM, [[b.toBase58(), 0]], Buffer.from([5, 1])]]);
        });""")
    assert list(record(RUNNERS[runner])) == ["a.test.cjs > a.test.cjs"]
    first = lines()
    record(RUNNERS[runner], EXTRA="1")
    assert lines() == first


def test_a_plain_script():
    lay_suite(tests=False)
    write_test("script", "work(20);", "run.cjs")
    assert record("node run.cjs") == {"run.cjs > (top level)": [LITTLE]}
    seeded = keys()
    record("node run.cjs")
    assert keys() == seeded
    for flags in ("--seed 1", "--no-seed"):
        record("node run.cjs", flags=flags)
        assert keys() != seeded
    random = keys()
    record("node run.cjs", flags="--no-seed")
    assert keys() != random and lines()[1]["cuProvenance"]["seed"] == "none"


def test_a_script_that_makes_a_key_too_early_is_told():
    lay_suite(tests=False)
    source = 'console.log("key", require("@solana/web3.js").Keypair.generate().publicKey.toBase58()); work(20);'
    write_test("script", source, "run.test.cjs")
    write_test("script", 'require("litesvm");' + source, "run.cjs")
    assert "load the runtime first" in run("cu-record -- node run.test.cjs").err
    assert run("cu-record -- node run.cjs").err == run("cu-record -- node run.cjs").err


@pytest.mark.parametrize("runner", ["node:test", "mocha", "jest", "vitest threads"])
def test_only_tests_are_seeded(runner):
    """A build step makes a key, and so does a program that a test starts, though it loads a runtime too."""
    lay_suite(tests=False)
    make_key = """const { publicKey } = require("@solana/web3.js").Keypair.generate();
        require("node:fs").appendFileSync("keys", publicKey + " ");"""
    write("build.cjs", make_key)
    write_test("script", f"work(20).then(() => {{ {make_key} }});", "tool.cjs")
    write_test(runner, """it("starts a tool", () => {
        require("node:child_process").execFileSync("node", ["tool.cjs"], { env: { ...process.env } });
    });""")
    for _ in range(2):
        assert record(f'sh -c "node build.cjs && {RUNNERS[runner]}"') == {"a.test.cjs > starts a tool": [LITTLE]}
    assert len(set(read("keys").split())) == 4


def test_logs_are_whole_and_the_test_still_sees_them_cut():
    lay_suite(tests=False)
    write_test("script", """open().then(async (ledger) => {
        const send = ledger.svm.sendTransaction.bind(ledger.svm);
        ledger.svm.sendTransaction = (signed) => {
            const result = send(signed);
            console.log(JSON.stringify(result.logs()));
            return result;
        };
        await ledger.send([[PROGRAM, [], Buffer.from([12, 200])]]);
        ledger.svm.withLogBytesLimit(500n);
        await ledger.send([[PROGRAM, [], Buffer.from([12, 100])]]);
    });""", "run.cjs")
    bare = run("node run.cjs").out
    assert bare.count("Log truncated") == 2
    assert run("cu-record --output capture -- node run.cjs").err == bare
    assert [len(line["meta"]["logMessages"]) for line in samples()] == [203, 103]


def test_every_way_of_sending_to_bankrun_keeps_its_outcome():
    lay_suite(tests=False)
    write_test("script", """const web3 = require("@solana/web3.js");
        require("./runtimes.cjs").startBankrun().then(async (context) => {
            const { banksClient, payer } = context;
            const make = async (data, ...first) => {
                const call = { programId: new web3.PublicKey(PROGRAM), keys: [], data: Buffer.from(data) };
                const transaction = new web3.Transaction().add(...first, call);
                [transaction.recentBlockhash] = await banksClient.getLatestBlockhash();
                transaction.sign(payer);
                return transaction;
            };
            console.log(await banksClient.getBalance(payer.publicKey));
            await banksClient.simulateTransaction(await make([5, 1]));
            await banksClient.simulateTransaction(await make([5, 2]));
            const limit = web3.ComputeBudgetProgram.setComputeUnitLimit({ units: 9000 });
            console.log((await banksClient.processTransaction(await make([5, 2], limit))).computeUnitsConsumed);
            await banksClient.processTransaction(await make([10])).catch((e) => console.log(e.code, e.message));
            const both = [await make([5, 3]), await make([5, 3, 0])];
            console.log(await Promise.all(both.map((each) => banksClient.sendTransaction(each))));
            context.warpToSlot(100n);
        });""", "run.cjs")
    assert run("cu-record --output capture -- node run.cjs").err == run("node run.cjs").out
    assert [(each["status"], each["total_cu"]) for each in transactions("capture")] == [
        ("success", cost(1)), ("success", cost(2) + 150), ("failed", REFUSAL), *[("success", cost(3))] * 2]


@pytest.mark.parametrize("runner", ["mocha --parallel", "jest", "vitest threads", "ava processes", "node:test"])
def test_tests_that_ran_and_got_no_names_are_damage(runner):
    """A hook with no code for any runner stands for one whose runner has changed inside."""
    lay_suite()
    shutil.copytree(BUILD / "share/cu-tools/node", "old/share/cu-tools/node")
    write("old/share/cu-tools/node/runners.cjs", "exports.watchRunners = () => {};")
    os.mkdir("old/bin")
    shutil.copy(BUILD / "bin/cu-record", "old/bin")
    told = run(f"old/bin/cu-record --output capture -- {RUNNERS[runner]}").err
    assert f"no test under {runner.split()[0]} got a name" in told
    sh("cu-ci run capture --budget 1000000", 3)


def test_mocha_may_run_a_script_that_has_no_tests():
    lay_suite(tests=False)
    write("a.test.mjs", """import runtimes from "./runtimes.cjs";
        await (await runtimes.open()).send([[runtimes.PROGRAM, [], Buffer.from([5, 20])]]);""")
    assert record(RUNNERS["mocha"]) == {"a.test.mjs > (top level)": [LITTLE]} and len(samples()) == 1


def test_the_tasks_of_turborepo_are_recorded():
    """Its launcher is a Node script, and it gives its tasks NODE_OPTIONS and little else. A cached one does not run."""
    lay_suite(tests=False)
    write_test("script", "work(20);", "run.cjs")
    write("bin/turbo", """const { PATH, NODE_OPTIONS, SBF, RUNTIME } = process.env;
        if (process.argv.includes("--force"))
            require("node:child_process").execSync("node run.cjs", { env: { PATH, NODE_OPTIONS, SBF, RUNTIME } });""")
    assert record("node bin/turbo test --force") == {"run.cjs > (top level)": [LITTLE]}
    assert "cache hit" in run("cu-record -- node bin/turbo test").err


def test_a_spool_that_cannot_grow_is_damage_with_its_cause():
    lay_suite(tests=False)
    write_test("script", "work(20);", "run.cjs")
    told = run("cu-record --output capture -- sh -c \"trap '' XFSZ; ulimit -f 4; node run.cjs\"").err
    assert "EFBIG" in told and "TMPDIR" in told and "nothing was recorded" not in told
    sh("cu-ci run capture --budget 1000000", 3)


def test_a_runtime_of_unknown_shape_is_named():
    """Another addon stands in for a LiteSVM whose classes have changed."""
    write("future/package.json", '{"version": "9.0.0"}')
    shutil.copy(SUITES / "node/node_modules/bufferutil/prebuilds/linux-x64/bufferutil.node", "future/litesvm.node")
    result = run("""cu-ci test -- node -e 'require("./future/litesvm.node"); console.log("the tests ran")'""", 3)
    assert "the tests ran" in result.err and "does not know litesvm 9.0.0" in result.err


def test_a_hook_that_breaks_leaves_the_tests_running():
    lay_suite()
    write("break.cjs", 'require("litesvm").TransactionMetadata.prototype.logs = () => { throw new Error("no logs"); };')
    result = run(f"cu-ci test -- {BIN}/mocha -t 60000 --require ./break.cjs {FILES}", 3)
    assert "6 passing" in result.err and "The hook for Node failed" in result.err


def test_an_installation_whose_path_has_spaces():
    lay_suite(tests=False)
    home = Path('my "own" tools').resolve()
    shutil.copytree(BUILD / "share/cu-tools/node", home / "share/cu-tools/node")
    os.mkdir(home / "bin")
    shutil.copy(BUILD / "bin/cu-record", home / "bin")
    write_test("script", "work(20);", "run.cjs")
    os.mkdir("t m p")
    run(f"'{home}/bin/cu-record' --output capture -- node run.cjs", TMPDIR=f"{Path.cwd()}/t m p")
    assert costs() == {"run.cjs > (top level)": [LITTLE]}
    assert not os.listdir("t m p")
