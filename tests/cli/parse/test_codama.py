"""Codama IDLs. The bytes that each discriminator stands for are worked out by hand."""
import json

import pytest
from addresses import base58
from calls import ORACLE, TOKEN, VAULT, Call, reply
from harness import report, sh, transactions, write


def node(kind, **members):
    return {"kind": kind + "Node", **members}


def number(form="u8", endian="le"):
    return node("numberType", format=form, endian=endian)


def value(count):
    return node("numberValue", number=count)


def constant(kind, what, offset=0):
    return node("constantDiscriminator", offset=offset, constant=node("constantValue", type=kind, value=what))


def instruction(name, *discriminators, **members):
    return node("instruction", name=name, discriminators=discriminators, **members)


def tagged(name, *tags):
    arguments = [node("instructionArgument", name=f"t{at}", type=number(), defaultValue=value(tag))
                 for at, tag in enumerate(tags)]
    fields = [node("fieldDiscriminator", name=f"t{at}", offset=at) for at in range(len(tags))]
    return instruction(name, *fields, arguments=arguments)


def program(*instructions, name="vault", address=VAULT, **members):
    return node("program", name=name, publicKey=address, instructions=instructions, **members)


def run(idl, data, address=VAULT, error=""):
    write("idl.json", json.dumps(idl))
    message = {"accountKeys": [address], "instructions": [{"programIdIndex": 0, "data": base58(data)}]}
    write("a.json", reply(Call(own=900, program=address, error=error).lines(), transaction={"message": message}))
    return sh("cu-parse a.json | cu-tree --idl idl.json")


def frame(main, data, *further, **more):
    idl = node("root", standard="codama", program=main, additionalPrograms=further)
    return run(idl, data, **more).records("transaction")[0]["instructions"][0]


BYTES = node("bytesType")
TEXT = node("stringType", encoding="utf8")
MODES = node("enumType", size=number("u16"), variants=[
    node("enumEmptyVariantType", name="slow"), node("enumEmptyVariantType", name="fast")])


@pytest.mark.parametrize("kind, what, data", [
    (number("u32"), value(258), b"\2\1\0\0"), (number("u16", "be"), value(258), b"\1\2"),
    (number("i16"), value(-2), b"\xfe\xff"), (number("u128"), value(7), b"\7" + bytes(15)),
    (BYTES, node("bytesValue", encoding="base16", data="0a0B"), b"\n\v"),
    (BYTES, node("bytesValue", encoding="base64", data="AQI="), b"\1\2"),
    (BYTES, node("bytesValue", encoding="base58", data="5T"), b"\1\2"),
    (node("fixedSizeType", size=4, type=TEXT), node("stringValue", string="go"), b"go\0\0"),
    (node("sizePrefixType", prefix=number(), type=TEXT), node("stringValue", string="go"), b"\2go"),
    (node("arrayType", item=number(), count=node("fixedCount", value=2)),
     node("arrayValue", items=[value(4), value(5)]), b"\4\5"),
    (node("booleanType", size=number()), node("booleanValue", boolean=True), b"\1"),
    (node("definedTypeLink", name="mode"), node("enumValue", variant="fast"), b"\1\0")])
def test_a_constant_of_each_type(kind, what, data):
    main = program(instruction("takeOffer", constant(kind, what)),
                   definedTypes=[node("definedType", name="mode", type=MODES)])
    assert frame(main, data + b"rest")["instruction"] == "TakeOffer"
    assert "instruction" not in frame(main, data[:-1] + b"\x63rest")


@pytest.mark.parametrize("data, name", [
    (b"\x1a", "Extension"), (b"\x1a\1", "SetFee"), (b"\x1a\2", "Extension"), (b"\3" + bytes(39), "Long"),
    (b"\3" + bytes(40), None), (b"\x09\x09\5", "Third"), (b"", "Empty")])
def test_the_most_specific_discriminator_wins(data, name):
    main = program(tagged("extension", 26), tagged("setFee", 26, 1),
                   instruction("long", constant(number(), value(3)), node("sizeDiscriminator", size=40)),
                   instruction("third", constant(number(), value(5), offset=2)),
                   instruction("empty", node("sizeDiscriminator", size=0)))
    assert frame(main, data).get("instruction") == name


def test_accounts_and_errors():
    accounts = [node("instructionAccount", name=name) for name in ("maker", "tokenProgram")]
    main = program({**tagged("make", 1), "accounts": accounts},
                   errors=[node("error", name="offerExpired", code=17, message="Too late")])
    found = frame(main, b"\1", error="custom program error: 0x11")
    assert (found["label"], found["accounts"]) == ("vault", ["maker", "tokenProgram"])
    assert found["named_error"] == {"name": "OfferExpired", "code": 17, "message": "Too late"}
    assert "named_error" not in frame(main, b"\1", error="custom program error: 0x7d0")


def test_further_programs():
    further = [program(instruction("quote"), name="oracle", address=ORACLE),
               program(tagged("setTransferFee", 26, 5), name="token", address=TOKEN)]
    found = [frame(program(), b"\x1a\5", *further, address=address) for address in (ORACLE, TOKEN)]
    assert [(each["label"], each["instruction"]) for each in found] == [
        ("oracle", "Quote"), ("SPL Token", "SetTransferFee")]


def test_the_config_names_a_codama_idl():
    frame(program(tagged("takeOffer", 1)), b"\1")
    write("cu-profiler.yaml", "anchor: {idl: [idl.json]}\n")
    assert list(report("run a.json").scenarios()) == ["vault::TakeOffer"]
    assert transactions("a.json")[0]["instructions"][0]["label"] == "vault"


def test_a_discriminator_that_cannot_be_used_is_named():
    circle = node("definedTypeLink", name="loop")
    main = program(instruction("far", constant(number(), value(1), offset=32)),
                   instruction("round", constant(circle, value(1))),
                   definedTypes=[node("definedType", name="loop", type=circle)])
    result = run(main, bytes(32) + b"\1")
    assert "identify Far" in result.err and "identify Round" in result.err
    assert "instruction" not in result.records("transaction")[0]["instructions"][0]


@pytest.mark.parametrize("idl, cause", [
    (node("root"), "no `program`"), (program(address="nope"), "`publicKey` is not 32 bytes"),
    (program(node("instruction")), "no `name`")])
def test_a_malformed_idl(idl, cause):
    write("idl.json", json.dumps(idl))
    errors = sh("cu-tree --idl idl.json < /dev/null", 2).err
    assert "idl.json:1: " in errors and cause in errors
