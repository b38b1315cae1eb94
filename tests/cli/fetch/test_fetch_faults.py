"""cu-fetch against a server that misbehaves, and its own bad arguments."""
import gzip
import json
import signal
import socket
import subprocess
from email.utils import formatdate
from pathlib import Path

import pytest
from harness import FIXTURES, on_terminal, read, running, sh, write
from loopback import Reply, in_turn, serve

RECORDED = json.loads(read(FIXTURES / "rpc/15_token_ata_create.getTransaction.json"))
SIGNATURE = RECORDED["result"]["transaction"]["signatures"][0]
ADDRESS = RECORDED["result"]["transaction"]["message"]["accountKeys"][0]
GOOD = Reply(RECORDED)
AT_ONCE = {"Retry-After": 0}


def error(code, message="no", **more):
    return Reply({"jsonrpc": "2.0", "id": 1, "error": {"code": code, "message": message}}, **more)


def fetch(*replies, arguments=f"--signature {SIGNATURE}", code=0):
    with serve(in_turn(*replies)) as server:
        result = sh(f"cu-fetch --rpc {server.url} {arguments}", code)
    return result, server.requests


def test_the_request():
    _, (request,) = fetch(GOOD, arguments=f"--signature {SIGNATURE} --commitment finalized")
    assert request.json == {"jsonrpc": "2.0", "id": 1, "method": "getTransaction", "params": [
        SIGNATURE, {"encoding": "json", "maxSupportedTransactionVersion": 1, "commitment": "finalized"}]}
    assert request.headers["Content-Type"] == "application/json"


@pytest.mark.parametrize("address, bundle, code", [("127.0.0.1", "node.pem", 0), ("127.0.0.1", "", 3),
                                                   ("127.0.0.2", "node.pem", 3), ("127.0.0.1", "missing.pem", 3)])
def test_tls_needs_a_trusted_certificate_for_that_host(address, bundle, code):
    sh("openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=node "
       f"-addext subjectAltName=IP:{address} -keyout node.pem -out node.pem")
    with serve(in_turn(GOOD), "node.pem") as server:
        result = sh(f"cu-fetch --rpc {server.url} --signature {SIGNATURE}", code, CURL_CA_BUNDLE=bundle)
    if code:
        assert not server.requests and not result.out and "CURL_CA_BUNDLE" in result.err
    else:
        assert result.json() == RECORDED


def test_a_compressed_and_indented_reply_becomes_one_line():
    value = {"result": {"text": 'a  b\n\\" }', "list": [1, {}]}}
    body = gzip.compress(json.dumps(value, indent=2).replace("\n", "\r\n").encode())
    result, (request,) = fetch(Reply(body, headers={"Content-Encoding": "gzip"}))
    assert result.out == json.dumps(value, separators=(",", ":")) + "\n"
    assert request.headers["Accept-Encoding"] == "gzip"


@pytest.mark.parametrize("fault, said", [
    (Reply({}, 429, {"Retry-After": 1}), "rate limited (HTTP 429); trying again in 1 s"),
    (Reply({}, 429, {"retry-after": formatdate(0, usegmt=True)}), "trying again in 0 s"),
    (Reply(b"<html>", 503), "server error (HTTP 503); trying again in 0.5 s"),
    (Reply(RECORDED, headers=AT_ONCE, cut_at=900), "cut short"),
    (Reply(RECORDED, headers={"Content-Length": None, **AT_ONCE}, cut_at=900), "cut short"),
    (Reply(b"", headers=AT_ONCE), "cut short"),
    (error(-32005, "Node is behind", headers=AT_ONCE), "Node is behind (error -32005)"),
    (error(-32020, "Transaction not found", headers=AT_ONCE), "error -32020"),
    (error(-32021, "No slot history", headers=AT_ONCE), "error -32021"),
    (error(429, "Too many requests", headers=AT_ONCE), "Too many requests"),
], ids=lambda each: each if isinstance(each, str) else "")
def test_a_passing_fault_is_retried(fault, said):
    result, requests = fetch(fault, GOOD)
    assert (result.json(), len(requests)) == (RECORDED, 2)
    assert said in result.err


def test_a_request_that_hangs_is_retried():
    result, _ = fetch(Reply(hang=True), arguments=f"--signature {SIGNATURE} --timeout 1 --retries 1", code=3)
    assert "timed out (--timeout is 1 s); trying again" in result.err and "after 2 attempts" in result.err


def test_a_listed_signature_that_is_null_at_first_is_asked_for_again():
    listed, missing = Reply({"result": [{"signature": SIGNATURE}]}), Reply({"result": None}, headers=AT_ONCE)
    result, _ = fetch(listed, Reply(b"", 500), missing, missing, GOOD, arguments=f"--address {ADDRESS} --limit 1")
    assert result.json() == RECORDED
    assert "does not give it" in fetch(listed, missing, arguments=f"--address {ADDRESS}", code=3)[0].err


@pytest.mark.parametrize("status", [403, 429])
def test_a_secondary_rate_limit_is_a_wait_of_a_minute(status):
    with serve(in_turn(Reply({"message": "You have exceeded a secondary rate limit."}, status))) as server:
        with running(["cu-fetch", "--rpc", server.url, "--signature", SIGNATURE], stderr=subprocess.PIPE) as process:
            note = process.stderr.readline().decode()
    assert f"rate limited (HTTP {status}); trying again in 60 s" in note


def test_retries_are_bounded_across_kinds_of_fault():
    limited, behind = Reply({}, 429, AT_ONCE), error(-32005, headers=AT_ONCE)
    result, requests = fetch(limited, behind, limited, behind, limited, code=3)
    assert len(requests) == 5 and "after 5 attempts" in result.err and result.out == ""
    assert len(fetch(limited, arguments=f"--signature {SIGNATURE} --retries 0", code=3)[1]) == 1


@pytest.mark.parametrize("fault, said", [
    (Reply({}, 429, {"Retry-After": 3600}), "asks for a wait of 3600 s"),
    (Reply({"result": None}), "has no transaction"),
    (error(-32011, "No history"), "No history (error -32011); use a node that keeps the full history"),
    (error(-32015), "up to version 1"),
    (error(-32602, "Bad \x1b[31mparams"), "Bad \\x1b[31mparams"),
    (Reply({"error": "plain words"}), "plain words"),
    (Reply(b"Unauthorized\n", 401), "HTTP 401: check the key in the URL; the server said: Unauthorized"),
    (Reply(b"", 308, {"Location": "/elsewhere"}), "a redirect"),
    (Reply(b"<html>\n  Sign in\n</html>"), "not JSON-RPC: <html> Sign in </html>"),
    (Reply(b"<" * 3_000_000), "not JSON-RPC"),
    (Reply({"other": "x" * 3_000_000}), "not JSON-RPC"),
    (Reply({"other": {"result": 1}}), "not JSON-RPC"),
    (Reply(b'{"result": nothing}'), "not JSON-RPC"),
    (Reply(b'{"result": 1}{"result": 2}'), "not JSON-RPC"),
], ids=lambda each: each if isinstance(each, str) else "")
def test_a_lasting_fault_is_exit_3_at_once_and_leaves_no_file(fault, said):
    result, requests = fetch(fault, arguments=f"--signature {SIGNATURE} --output a.json", code=3)
    assert said in result.err and len(requests) == 1 and not list(Path().iterdir())


def test_a_refused_connection():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{unused.getsockname()[1]}"
        assert f"getBlock at {url} failed: " in sh(f"cu-fetch --rpc {url} --block 1", 3).err


def test_skipped_slots():
    block = Reply({"result": {"transactions": []}})
    result, requests = fetch(block, error(-32007), error(-32009), block, arguments="--block 1_000..1003")
    assert [each.json["params"][0] for each in requests] == [1000, 1001, 1002, 1003]
    assert len(result.out.splitlines()) == 2 and "2 of 4 slots" in result.err
    assert "no block at 5..6" in fetch(error(-32007), arguments="--block 5..6", code=3)[0].err


def test_a_node_that_ignores_before_is_not_followed_for_ever():
    page = Reply({"result": [{"signature": SIGNATURE}]})
    assert "earlier signatures" in fetch(page, GOOD, page, arguments=f"--address {ADDRESS}", code=3)[0].err


def test_a_malformed_account():
    account = {"lamports": 1, "owner": ADDRESS, "data": ["?", "base64"]}
    for value in ([account], [], None):
        result, _ = fetch(Reply({"result": {"value": value}}), arguments=f"--accounts {ADDRESS}", code=3)
        assert "malformed account" in result.err


def test_a_large_reply_is_not_held_and_survives_a_cut():
    block = {"transactions": [RECORDED["result"]] * 20_000}
    body = json.dumps({"result": block}, separators=(",", ":")).encode()
    assert len(body) > 50 << 20
    with serve(in_turn(Reply(body, headers=AT_ONCE, cut_at=5 << 20), Reply(body), GOOD)) as server:
        sh(f"mkdir tmp; command time -f %M -o kib cu-fetch --rpc {server.url} --block 1..2 > a.json",
           TMPDIR="tmp")
        sh(f"command time -f %M -o small-kib cu-fetch --rpc {server.url} --block 1")
    large, small = Path("a.json").read_bytes().splitlines()
    assert large == body and json.loads(small) == RECORDED
    assert int(read("kib")) - int(read("small-kib")) < 16 << 10 and not list(Path("tmp").iterdir())


@pytest.mark.parametrize("url", ["http://{}/?api-key=s3cret-key", "http://{}/v2/s3cret-key/",
                                 "http://{}?s3cret-key", "http://me:s3cret-key@{}",
                                 "http://{}/?api-key=s3cret%2Dkey"])
def test_a_key_in_the_url_is_never_printed(url):
    replies = error(-32005, "s3cret-key is behind", headers=AT_ONCE), Reply(b"bad key s3cret-key", 403)
    with serve(in_turn(*replies)) as server:
        given = url.format(server.url.removeprefix("http://"))
        result = sh(f"cu-fetch --rpc '{given}' --signature {SIGNATURE} --trace", 3)
    assert "s3cret" not in result.err + result.out
    assert "*** is behind" in result.err and f"at {server.url} failed" in result.err
    assert "s3cret" in server.requests[0].path or "Authorization" in server.requests[0].headers


def test_an_interrupt_removes_the_unfinished_file():
    with serve(in_turn(GOOD, Reply(hang=True))) as server:
        with running(["cu-fetch", "--rpc", server.url, "--block", "1..2", "--output", "a.json"]) as process:
            server.hanging.wait()
            process.send_signal(signal.SIGINT)
            assert process.wait() == 130
    assert not list(Path().iterdir())


def test_progress_shows_on_a_terminal():
    with serve(in_turn(GOOD)) as server:
        shown = on_terminal(f"cu-fetch --rpc {server.url} --block 1..3 > /dev/null")
    assert shown.endswith(b"fetched 2 of 3 slots\r\x1b[K")


@pytest.mark.parametrize("arguments, said", [
    ("", "say what to fetch"),
    (f"--block 1 --address {ADDRESS}", "--block cannot go with --address"),
    ("--block 1 2", "takes one value"),
    ("--block 1 'http://127.0.0.1/?key=s3cret'", "(a URL)"),
    ("--block 9..3", "the lower first"),
    ("--block 1..", "FIRST..LAST"),
    ("--block 0..18446744073709551615", "at most 1,000,000"),
    ("--block 1 --limit 5", "goes with --address"),
    ("--block 1 --timeout 0", "more than 0"),
    ("--block 1 --commitment processed", "confirmed or finalized"),
    ("--block 1 --rpc '127.0.0.1/?key=s3cret'", "begins with http://"),
    ("--block 1 --rpc file://$PWD/sent.txt", "begins with http://"),
    (f"--address {ADDRESS} --limit 0", "at least 1"),
    (f"--signature {ADDRESS}", "not a signature"),
    (f"--accounts {ADDRESS} 0x12", "`0x12` is not an address"),
    (f"--program {ADDRESS}", "--output"),
    ("--simulate sent.txt", "sent.txt:2: not a serialized transaction"),
    ("--simulate /dev/null", "holds no transaction"),
    ("--simulate missing.txt", "missing.txt"),
])
def test_bad_arguments_send_nothing(arguments, said):
    write("sent.txt", "A" * 200 + "\n{}\n")
    result, requests = fetch(GOOD, arguments=arguments, code=2)
    assert said in result.err and "s3cret" not in result.err and not requests
