"""The Node preload and nodes: each client and method, the refusals, and a node that is left running."""
import time
from pathlib import Path

import pytest

from harness import FIXTURES, sh, transactions, write
from loopback import Reply, serve
from recording import PROGRAM, REFUSAL, RUNNERS, cost, keys, lay_suite, record, record_exactly, run, samples, write_test
from surfpool import surfpool

MAINNET = "5eykt4UsFv8P8NJdTREpY1vzqKqZKvdpKuc147dw2N9d"
CLIENT_COUNT = 8
PRELUDE = """
const { CLIENTS, NODE_URL, call, newPayer, request, sign, startProxy } = require("./clients.cjs");
const { it } = require("node:test"), assert = require("node:assert"), web3 = require("@solana/web3.js");
const ix = (...data) => ({ programId: new web3.PublicKey(require("./runtimes.cjs").PROGRAM), keys: [], data });
const BASE64 = { encoding: "base64" };
"""


@pytest.fixture(scope="module")
def node():
    with surfpool() as started:
        started.load_program(PROGRAM, (FIXTURES / "sbf/demo.v0.so").read_bytes())
        yield started


def record_tests(source, url, **more):
    lay_suite(tests=False)
    write("a.test.cjs", PRELUDE + source)
    return {test.removeprefix("a.test.cjs > "): units
            for test, units in record(RUNNERS["node:test"], NODE_URL=url, **more).items()}


def make_certificate():
    sh("openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=node "
       "-addext subjectAltName=IP:127.0.0.1,DNS:cluster.invalid -keyout node.pem -out node.pem")
    return {"NODE_EXTRA_CA_CERTS": "node.pem"}


def test_every_client_and_compression(node):
    """A simulation's figure is in its reply alone."""
    found = record_tests("""const proxy = startProxy();
        const both = (name, client, path) => it(name, async () => {
            const payer = await newPayer(), url = await proxy + path;
            for (const [method, rounds] of [["simulateTransaction", 1], ["sendTransaction", 2]]) {
                const reply = await client(url, request(method, await sign(payer, ix(5, rounds)), BASE64));
                assert.ok(JSON.parse(reply).result);
            }
        });
        for (const [name, client] of Object.entries(CLIENTS)) both(name, client, "");
        for (const coding of ["gzip", "deflate", "br"]) both(coding, CLIENTS["node-fetch"], coding);
        """, node.url, **make_certificate())
    assert list(found.values()) == [[cost(1), cost(2)]] * (CLIENT_COUNT + 3)
    assert all("cuState" in sample for sample in samples())


def test_bundles_profiles_and_batches(node):
    """Surfpool takes no batch, so a proxy splits it, and answers in reverse."""
    source = """const each = (name, body) => it(name, async () => {
            const payer = await newPayer();
            await body((...all) => Promise.all(all.map((data) => sign(payer, ix(...data)))));
        });
        each("simulateBundle", async (make) =>
            call("simulateBundle", { encodedTransactions: await make([5, 1], [10], [5, 2]) }));
        each("sendBundle", async (make) =>
            assert.ok((await call("sendBundle", await make([5, 3], [5, 4]), BASE64)).result));
        each("a bundle that fails", async (make) =>
            assert.ok((await call("sendBundle", await make([5, 5], [10]), BASE64)).error));
        each("a profile", async (make) => call("surfnet_profileTransaction", ...await make([5, 6])));
        each("a profile that fails", async (make) => call("surfnet_profileTransaction", ...await make([10])));
        each("a batch", async (make) => CLIENTS.fetch(NODE_URL, JSON.stringify((await make([5, 7], [5, 8])).map(
            (wire, id) => ({ jsonrpc: "2.0", id, method: "simulateTransaction", params: [wire, BASE64] })))));
        each("sent again", async (make) => {
            const [wire] = await make([5, 9]);
            for (const _ of "123") await call("sendTransaction", wire, { ...BASE64, skipPreflight: true });
        });"""
    with serve(lambda asked: Reply([node.ask(each) for each in asked.json][::-1] if isinstance(asked.json, list)
                                   else node.ask(asked.json))) as proxy:
        found = record_tests(source, proxy.url)
    assert found == {"simulateBundle": [cost(1), REFUSAL], "sendBundle": [cost(3), cost(4)],
                     "a bundle that fails": [cost(5), REFUSAL], "a profile": [cost(6)],
                     "a profile that fails": [REFUSAL], "a batch": [cost(7), cost(8)], "sent again": [cost(9)]}
    assert [each["status"] == "failed" for each in transactions("capture")] == [
        each["total_cu"] == REFUSAL for each in transactions("capture")]


def test_requests_that_queue_for_a_connection_keep_their_test(node):
    found = record_tests("""const dispatcher = new (require("undici").Agent)({ connections: 1 });
        const post = async (body) => (await require("undici").request(NODE_URL, {
            method: "POST", headers: { "content-type": "application/json" }, body, dispatcher })).body.text();
        for (const n of [1, 2]) it(`t${n}`, async () => {
            const payer = await newPayer(), wires = [await sign(payer, ix(5, n)), await sign(payer, ix(5, n, 0))];
            await Promise.all(wires.map((wire) => post(request("sendTransaction", wire, BASE64))));
        });""", node.url)
    assert found == {"t1": [cost(1)] * 2, "t2": [cost(2)] * 2}


def test_a_proxy_in_the_tests_own_process_counts_nothing_twice(node):
    found = record_tests("""const { text } = require("node:stream/consumers");
        const proxy = require("node:http").createServer(async (asked, reply) =>
            reply.end(await CLIENTS.fetch(NODE_URL, await text(asked)))).listen(0, "127.0.0.1");
        it("t", async () => {
            const body = request("sendTransaction", await sign(await newPayer(), ix(5, 1)), BASE64);
            await CLIENTS.fetch(`http://127.0.0.1:${proxy.address().port}`, body);
        });
        """, node.url)
    assert found == {"t": [cost(1)]} and len(samples()) == 1


def test_a_request_that_is_only_printed_is_left_alone():
    body = '{"jsonrpc":"2.0","id":1,"method":"sendTransaction","params":["1"]}'
    text = f"POST / HTTP/1.1\r\nHost: cluster.invalid\r\nContent-Length: {len(body)}\r\n\r\n{body}"
    run("""cu-record --output capture -- sh -c 'node -p process.env.TEXT | cat >printed'""", TEXT=text)
    assert Path("printed").read_bytes().decode() == f"{text}\n" and not samples()


def test_a_simulation_whose_reply_is_cut_is_damage():
    lay_suite(tests=False)
    write("run.cjs", PRELUDE + 'call("simulateTransaction", "AA==", BASE64).catch(() => {});')
    with serve(lambda request: Reply({"id": 7, "result": {"value": None}}, cut_at=9)) as server:
        run("cu-record --output capture -- node run.cjs", NODE_URL=server.url)
    assert [sample["cuLost"] for sample in samples()] == ["the node's reply to its simulation could not be read"]


def forward(node, hides_for):
    """Stands for a validator, which has no result until the block is confirmed."""
    first_asked = {}

    def answer(request):
        method, params = request.json["method"], request.json.get("params", [])
        hidden = method == "getTransaction" and time.time() < first_asked.setdefault(params[0], time.time()) + hides_for
        return Reply({"jsonrpc": "2.0", "id": request.json["id"],
                      "result": None if hidden else node.call(method, *params)})
    return serve(answer)


SEND_AND_FORGET = """const web3 = require("@solana/web3.js");
    async function forget(...rounds) {
        const connection = new web3.Connection(process.env.NODE_URL, "confirmed"), payer = web3.Keypair.generate();
        await connection.requestAirdrop(payer.publicKey, 1e9);
        for (const n of rounds) await connection.sendTransaction(new web3.Transaction().add(
            { programId: new web3.PublicKey(PROGRAM), keys: [], data: Buffer.from([5, n]) }), [payer]);
    }"""


@pytest.mark.parametrize("runner", RUNNERS)
def test_a_slow_node_s_results_are_taken_before_the_runner_ends(runner, node):
    lay_suite(tests=False)
    write_test(runner, SEND_AND_FORGET + 'it("t", (...[t]) => forget(1, 2).then(() => t?.pass?.()));')
    with forward(node, 0.7) as slow:
        # The cases share a node, which refuses a transaction that an earlier one sent under the same blockhash.
        found = record(RUNNERS[runner], flags=f"--seed '{runner}'", NODE_URL=slow.url)
    assert found == {"a.test.cjs > t": [cost(1), cost(2)]}


def test_a_result_that_never_comes_is_damage(node):
    lay_suite(tests=False)
    crash = 'require("node:child_process").execSync(`kill -9 ${process.pid}`)'
    write_test("script", SEND_AND_FORGET + f"forget(1).then(() => {crash});", "run.cjs")
    with forward(node, 1000) as slow:
        run("cu-record --output capture -- sh -c 'node run.cjs; true'", NODE_URL=slow.url)
    assert samples() == [
        {"cuTest": "run.cjs > (top level)", "cuLost": "the test process ended before the result came"}]
    sh("cu-ci run capture --budget 100000", 3)


SENDS = """const wire = "AA==", sends = [["sendTransaction", wire, BASE64], ["sendBundle", [wire], BASE64]];
    const attempt = (client, url, what) => client(url, request(...what)).then(() => "sent", () => "caught");"""


def methods_seen(server):
    return {request.json["method"] for request in server.requests if request.json}


def mock_node(version=None, genesis="1" * 32):
    results = {"getVersion": {"solana-core": "4.0.0", **(version or {})}, "getGenesisHash": genesis}

    def answer(request):
        method = (request.json or {}).get("method")
        outcome = {"result": results[method]} if method in results else {"error": {"code": -32601, "message": "no"}}
        return Reply({"id": 7, **outcome})
    return answer


def test_a_node_that_is_not_on_loopback_is_refused():
    """Every name resolves to this test's own proxy, so nothing leaves the machine even if the refusal breaks."""
    lay_suite(tests=False)
    write("run.cjs", PRELUDE + SENDS + """const dns = require("node:dns"), lookup = dns.lookup;
        dns.lookup = (name, ...rest) => lookup("127.0.0.1", ...rest);
        startProxy().then(async (url) => {
            for (const client of Object.values(CLIENTS)) for (const what of sends)
                console.log(await attempt(client, url.replace("127.0.0.1", "cluster.invalid"), what));
            process.exit();
        });""")
    with serve(mock_node()) as server:
        env = {"NODE_URL": server.url, **make_certificate()}
        told = run("cu-ci test -- node run.cjs", 3, **env).err
        assert told.count("caught") == 2 * CLIENT_COUNT and "cluster.invalid" in told and "--no-seed" in told
        assert not methods_seen(server)
        assert run("cu-record --no-seed -- node run.cjs", **env).err.count("sent\n") == 2 * CLIENT_COUNT
        assert {"sendTransaction", "sendBundle"} < methods_seen(server)


@pytest.mark.parametrize("version, genesis, is_refused", [
    ({}, MAINNET, True), ({"surfnet-version": "1.5.0"}, MAINNET, False), ({}, "1" * 32, False)])
def test_a_proxy_for_a_public_cluster_is_refused_and_a_fork_is_not(version, genesis, is_refused):
    lay_suite(tests=False)
    write("run.cjs", PRELUDE + SENDS + "attempt(CLIENTS.fetch, NODE_URL, sends[0]).then(console.log);")
    with serve(mock_node(version, genesis)) as server:
        told = run("cu-record -- node run.cjs", NODE_URL=server.url).err
    assert ("a proxy for mainnet" in told) == is_refused != ("sendTransaction" in methods_seen(server))


def test_a_node_that_is_left_running_gets_other_keys_and_a_fresh_one_the_first():
    """The suite creates accounts, which would exist already. The proxy gives each node the same address."""
    lay_suite()
    behind = []
    with serve(lambda request: Reply(behind[-1].ask(request.json))) as proxy:
        def payers():
            record_exactly(RUNNERS["mocha"], RUNTIME="surfpool", NODE_URL=proxy.url)
            assert [each["status"] for each in transactions("capture")].count("success") == 16
            return {payer for each in keys().values() for payer in each}
        with surfpool() as first:
            behind.append(first)
            rounds = [payers() for _ in range(3)]
        assert len(set.union(*rounds)) == 18
        with surfpool() as fresh:
            behind.append(fresh)
            assert payers() == rounds[0]
