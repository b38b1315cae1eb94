"""The names that Anchor's IDLs and error lines give."""
import base64
import hashlib
import json

import pytest
from brackets import OTHER, PROGRAM, call, envelope, save
from harness import FIXTURES, read, report, sh, write

NEW = FIXTURES / "idl/escrow.json"
OLD = FIXTURES / "idl/escrow-0.29.json"
EVENT = bytes(range(1, 9))


def discriminator(text):
    return hashlib.sha256(text.encode()).digest()[:8]


def tree(flags=f"--idl {NEW}", code=0):
    return sh(f"cu-parse a.log | cu-tree {flags}", code)


def frames(flags=f"--idl {NEW}"):
    return [frame
            for transaction in tree(flags).records("transaction") for frame in transaction["instructions"]]


def data_line(*fields):
    return "Program data: " + " ".join(base64.b64encode(field).decode() for field in fields)


def variant(source, **changes):
    write("idl.json", json.dumps({**json.loads(read(source)), **changes}))
    return "--idl idl.json"


def test_instructions_are_named_from_their_data():
    datas = [discriminator("global:initialize") + b"more", b"\7", b"\x09\1\0", b"\x09\2", b""]
    save("a.log", *(envelope(call(50), data) for data in datas),
         envelope(call(50, program=OTHER), b"\7", program=OTHER))
    found = frames()
    assert [frame.get("instruction") for frame in found] == [
        "Initialize", "TakeOffer", "RefundV2", None, None, None]
    assert [frame.get("label") for frame in found] == ["escrow"] * 5 + [None]
    assert found[0]["accounts"] == ["maker", "pool.mint", "pool.reserve", "system_program"]


def test_the_longest_discriminator_wins():
    save("a.log", envelope(call(50), b"\1\2"), envelope(call(50), b"\1\3"))
    flags = variant(NEW, instructions=[{"name": "short", "discriminator": [1]},
                                       {"name": "long", "discriminator": [1, 2]}])
    assert [frame["instruction"] for frame in frames(flags)] == ["Long", "Short"]


@pytest.mark.parametrize("rust, name", [
    ("initialize", "Initialize"), ("take_offer", "TakeOffer"), ("refund_v2", "RefundV2"),
    ("close_token2022", "CloseToken2022"), ("close_token_2022", "CloseToken2022"),
    ("swap_a_to_b", "SwapAToB")])
def test_an_old_idl_is_hashed(rust, name):
    save("a.log", envelope(call(50, [data_line(discriminator("event:OfferTaken") + bytes(8))]),
                           discriminator(f"global:{rust}")))
    (frame,) = frames(variant(OLD, metadata={"address": PROGRAM}))
    assert (frame["label"], frame["instruction"], frame["events"]) == ("escrow", name, ["OfferTaken"])


def test_an_idl_without_an_address_goes_by_label():
    save("a.log", call(50, name="TakeOffer"))
    assert "accounts" not in frames(f"--idl {OLD}")[0]
    assert "has no address" in tree(f"--idl {OLD}").err
    assert sh(f"cu-ci compare a.log --against a.log --idl {OLD}").err.count("has no address") == 1
    for key in (PROGRAM, "*"):
        write("cu-profiler.yaml", f'program_labels: {{"{key}": Escrow}}\nanchor: {{idl: "{OLD}"}}\n')
        assert frames("")[0]["accounts"] == ["taker"]
        assert not tree("").err


def test_an_address_wins_over_a_label():
    save("a.log", call(50, name="Initialize"))
    assert "pool.mint" in frames(f"--idl {OLD} --idl {NEW}")[0]["accounts"]


def test_a_shank_idl():
    write("idl.json", json.dumps({
        "name": "lean", "metadata": {"origin": "shank", "address": PROGRAM},
        "instructions": [{"name": "CreateThing", "discriminant": {"type": "u8", "value": 3}}]}))
    save("a.log", envelope(call(50, error="custom program error: 0x64"), b"\3\4"))
    (frame,) = frames("--idl idl.json")
    assert frame["instruction"] == "CreateThing" and "named_error" not in frame


def test_events():
    logs = [data_line(EVENT), data_line(b"unknown event"), "Program data: !!",
            data_line(EVENT + bytes(900), b"x"),
            "Program log: " + data_line(EVENT), *call(20, depth=2, left=199_000)]
    tag = discriminator("anchor:event")[::-1]
    save("a.log", envelope(call(2000, logs), b"\7", inner=[tag + EVENT + bytes(40)]))
    (frame,) = frames()
    assert frame["events"] == ["OfferTaken"] * 2
    assert (frame["children"][0]["instruction"], frame["children"][0]["events"]) == (
        "EmitCpi", ["OfferTaken"])


def error_line(origin, name, number, message):
    return f"Program log: {origin}. Error Code: {name}. Error Number: {number}. Error Message: {message}."


@pytest.mark.parametrize("logs, error, named", [
    ([error_line("AnchorError caused by account: vault", "ConstraintSeeds", 2006, "Bad seeds"),
      "Program log: Left:", f"Program log: {PROGRAM}"], "custom program error: 0x7d6",
     {"name": "ConstraintSeeds", "code": 2006, "message": "Bad seeds", "account": "vault",
      "constraint": "seeds"}),
    ([error_line("AnchorError thrown in programs/a/src/lib.rs:31", "Late", 6000, "Too late. Try again")],
     "custom program error: 0x1770", {"name": "Late", "code": 6000, "message": "Too late. Try again"}),
    ([error_line("AnchorError occurred", "Mine", 2000, "Offset")], "custom program error: 0x7d0",
     {"name": "Mine", "code": 2000, "message": "Offset"}),
    ([error_line("ProgramError occurred", "InvalidArgument", 2 << 32, "Invalid")], "invalid program argument",
     {"name": "InvalidArgument", "message": "Invalid"}),
    ([error_line("AnchorError occurred", "Late", 6000, "Logged only")], "custom program error: 0x1", None),
    ([error_line("AnchorError occurred", "Late", 6000, "Logged only")], None, None),
    (["Program log: AnchorError occurred. Error Code: Late"], "custom program error: 0x1770", None),
])
def test_error_lines_need_no_idl(logs, error, named):
    save("a.log", call(500, logs, error=error))
    assert frames("")[0].get("named_error") == named


@pytest.mark.parametrize("code, named", [
    (6000, {"name": "Expired", "code": 6000, "message": "The offer has expired"}),
    (6001, {"name": "WrongMint", "code": 6001}),
    (2001, {"name": "ConstraintHasOne", "code": 2001, "constraint": "has_one"}),
    (3012, {"name": "AccountNotInitialized", "code": 3012}), (6002, None), (0, None),
])
def test_bare_codes(code, named):
    save("a.log", call(500, error=f"custom program error: {code:#x}"))
    assert frames()[0].get("named_error") == named


def test_a_callees_code_is_not_the_callers():
    error = "custom program error: 0x1770"
    save("a.log", call(2000, call(50, error=error, program=OTHER, depth=2, left=199_000), error=error))
    (frame,) = frames()
    assert "named_error" not in frame and "named_error" not in frame["children"][0]


def test_instructions_that_never_ran_are_listed():
    save("a.log",
         call(900, call(50, name="TakeOffer", depth=2, left=199_500), name="Initialize", program=OTHER))
    wanted = {"idl": str(NEW), "label": "escrow", "program_id": PROGRAM, "instructions": 3,
              "uncovered": ["Initialize", "RefundV2"]}
    assert tree().records("coverage") == [{"type": "coverage", **wanted}]
    assert report(f"run a.log --idl {NEW}").json()["coverage"] == [wanted]
    assert "RefundV2" in sh(f"cu-ci run a.log --idl {NEW}").out


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_an_idl_saved_on_windows(encoding):
    save("a.log", call(50))
    write("idl.json", read(NEW).replace("\n", "\r\n").encode(encoding))
    assert frames("--idl idl.json")[0]["label"] == "escrow"


@pytest.mark.parametrize("content, said", [
    ("export type Escrow = {}", "idl.json:1: malformed JSON"),
    ("[1, 2, 3]", "no `instructions`"),
    ('{"instructions": {}}', "`instructions` is not a list"),
    ('{"instructions": [\n{"accounts": []}]}', "idl.json:2: this entry has no `name`"),
    ('{"instructions": [{"name": "a",\n\n"discriminator": [256]}]}', "idl.json:3: a `discriminator`"),
    ('{"instructions": [{"name": "%s"}]}' % ("a" * 257), "limit of 256 bytes"),
    ('{"address": "nowhere", "instructions": []}', "`address` is not"),
    ('{"instructions": [], "errors": [{"name": "A", "code": -1}]}', "`code`"),
])
def test_bad_idls(content, said):
    save("a.log", call(50))
    write("idl.json", content)
    assert said in tree("--idl idl.json", 2).err
