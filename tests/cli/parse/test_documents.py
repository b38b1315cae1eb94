"""The JSON, TOML and YAML readers, against Python's and against their specifications."""
import datetime
import json
import math
import random
import re
import tomllib

import pytest
import yaml
from harness import BUILD, FIXTURES, sh, write

REFUSED = object()


def read_all(documents, suffix):
    """What our reader makes of each document: a line of JSON, or its error."""
    for number, document in enumerate(documents):
        write(f"{number:05}.{suffix}", document)
    return sh(f"{BUILD}/helpers/dump_document *.{suffix}").out.split("\n")[:-1]


def read_one(document, suffix):
    return read_all([document], suffix)[0]


def agree(ours, theirs):
    if isinstance(theirs, dict):
        return (isinstance(ours, dict) and ours.keys() == theirs.keys()
                and all(agree(ours[key], theirs[key]) for key in theirs))
    if isinstance(theirs, list):
        return isinstance(ours, list) and len(ours) == len(theirs) and all(map(agree, ours, theirs))
    if isinstance(theirs, (datetime.date, datetime.time)):
        return isinstance(ours, str) and tomllib.loads(f"at = {ours}")["at"] == theirs
    if isinstance(theirs, float) and not math.isfinite(theirs):
        return repr(float(ours)) == repr(theirs)
    return type(ours) is type(theirs) and ours == theirs


def damaged(rng, text, pieces):
    data = text.encode()
    at = rng.randrange(len(data) + 1)
    return data[:at] + rng.choice([b"", rng.choice(pieces)]) + data[at + rng.randrange(2):]


def cross_check(documents, suffix, oracle):
    accepted = 0
    for document, line in zip(documents, read_all(documents, suffix), strict=True):
        try:
            theirs = oracle(document.decode())
        except ValueError:
            theirs = REFUSED
        if theirs is REFUSED:
            assert line.startswith("exit 2: "), document
        else:
            assert not line.startswith("exit") and agree(json.loads(line), theirs), (document, line)
            accepted += 1
    assert len(documents) / 5 < accepted < len(documents) * 4 / 5


def leaves(value):
    if isinstance(value, dict):
        return [leaf for item in value.items() for leaf in leaves(list(item))]
    return [leaf for item in value for leaf in leaves(item)] if isinstance(value, list) else [value]


def json_value(rng, depth=0):
    kind = rng.randrange(7 if depth < 4 else 5)
    if kind == 5:
        return [json_value(rng, depth + 1) for _ in range(rng.randrange(4))]
    if kind == 6:
        return {rng.choice(["", "a", "é", "\n"]): json_value(rng, depth + 1) for _ in range(rng.randrange(4))}
    text = "".join(rng.choices('ab "\\/\0\t\x7fé\u2028😀', k=rng.randrange(40)))
    return [rng.choice([None, True, False]), rng.randrange(-2**70, 2**70) >> rng.randrange(70),
            rng.uniform(-1, 1) * 10.0 ** rng.randrange(-30, 30), text, text[:3]][kind]


def strict_json(text):
    """Python takes NaN and keeps half a surrogate pair. We refuse the first, and repair the second."""
    def refuse(word):
        raise ValueError(word)

    whole = json.dumps(json.loads(text, parse_constant=refuse), ensure_ascii=False)
    return json.loads(whole.encode("utf-16", "surrogatepass").decode("utf-16", "replace"))


def test_json_agrees_with_python():
    rng = random.Random(1)
    pieces = [bytes([byte]) for byte in b'{}[],:"\\ \n\t\0-+.eE019untf'] + [b"\\u", b"\\ud800", b"NaN"]
    documents = []
    for _ in range(1000):
        text = json.dumps(json_value(rng), ensure_ascii=rng.random() < 0.5, indent=rng.choice([None, 1]))
        documents += [text.encode(), damaged(rng, text, pieces), damaged(rng, text, pieces)]
    # The reader passes bytes through: repairing UTF-8 is left to whoever shows them.
    documents = [document.decode(errors="replace").encode() for document in documents]
    cross_check(documents, "json", strict_json)


TOML_SCALARS = r'''
0 -0 +17 1_000 -9223372036854775808 18446744073709551615 0xdead_BEEF 0o755 0b1_01 1.5 -0.0 6.626e-34 1E+0_6
inf -inf +nan true false "" "a\tb\"\\" "\u00e9\U0001F600" 'C:\dir' '' """a""b""""" "#" 1979-05-27 2024-02-29
1979-05-27T07:32:00Z 1979-05-27t00:32:00.999-07:00 07:32:00 00:32:00.5
'''.split() + ["1979-05-27 07:32:00", '"""\none \\  \r\n\n  two\r\n"""', "'''\n'a'\n\\''''"]


def toml_key(rng):
    """From few parts, so that the rules on redefining a table are met all the time."""
    parts = rng.choices(["a", "b", "c", '"a"', "'b'", '""', "1-_", '"é.x"'], k=rng.choice([1, 1, 2, 3]))
    return rng.choice([".", " . "]).join(parts)


def toml_value(rng, depth=0):
    kind = rng.randrange(6 if depth < 3 else 4)
    if kind == 4:
        items = [toml_value(rng, depth + 1) for _ in range(rng.randrange(4))]
        return "[" + rng.choice([",", " , # x\n"]).join(items) + rng.choice(["]", "\n]", ",]"])
    if kind == 5:
        items = [f"{toml_key(rng)} = {toml_value(rng, depth + 1)}" for _ in range(rng.randrange(4))]
        return "{" + ", ".join(items) + "}"
    return rng.choice(TOML_SCALARS)


def toml_line(rng):
    key = toml_key(rng)
    return rng.choice([f"[{key}]", f"[[ {key} ]] # x", f"{key} = {toml_value(rng)}", f"\t{key}=1", "# é"])


def is_toml_1_0(text):
    """tomllib knows only 1.0. Damage may make one of the few things that 1.1 adds, which have their own test."""
    return not re.search(r"\\[ex]|\d\d:\d\d(?![:\d])(?<![:+-]\d\d:\d\d)|,\s*}|[{,]\s*[\n#][^\]]*}|{[^}]*[\n#]", text)


def test_what_toml_1_1_adds():
    """The specification's own kinds of example."""
    text = 'a = {\n  b = "\\e[\\x41", # why\n  c = {d = 14:15},\n}\ne = 2010-02-03 14:15Z'
    assert json.loads(read_one(text, "toml")) == {"a": {"b": "\x1b[A", "c": {"d": "14:15"}}, "e": "2010-02-03 14:15Z"}
    for bad in ("a = {,}", "a = {b = 1,,}", 'a = "\\x4"', "a = 14:15.5", "a = {b\n= 1}", "a = {b = 1\nc = 2}"):
        assert read_one(bad, "toml").startswith("exit 2: "), bad


def toml_of_64_bits(text):
    value = tomllib.loads(text)
    fits = all(-2**63 <= leaf < 2**64 for leaf in leaves(value) if isinstance(leaf, int))
    return value if fits else REFUSED


def test_toml_agrees_with_tomllib():
    rng = random.Random(2)
    pieces = [bytes([byte]) for byte in b"{}[],=.\"'\\ \n\r\t\0\x7f\xff#-+_:eExoTZ0139"] + [b"\\ud800"]
    documents = [(FIXTURES / "documents/every-kind.toml").read_bytes()]
    for _ in range(2000):
        text = rng.choice(["\n", "\r\n"]).join(toml_line(rng) for _ in range(rng.randrange(1, 8)))
        scalar = f"a = {rng.choice(TOML_SCALARS)}"
        documents += [text.encode(), damaged(rng, text, pieces), damaged(rng, scalar, pieces)]
    documents = [document for document in documents if is_toml_1_0(document.decode(errors="replace"))]
    assert len(documents) > 4000
    cross_check(documents, "toml", toml_of_64_bits)


def test_yaml_anchors_and_merges_agree_with_pyyaml():
    for text in ((FIXTURES / "plans/token.yaml").read_text().replace("_000", "000"),
                 "a: &a {x: 1, y: 1}\nb: &b {y: 2, z: 2}\nc: {x: 0, <<: [*a, *b]}\nd: {'<<': *a}"):
        assert json.loads(read_one(text, "yaml")) == yaml.safe_load(text)


def test_yaml_scalars_follow_the_core_schema_and_keep_their_text():
    found = read_one("[~, Null, TRUE, no, 12, -1.5e3, '12', !!str 12, 1e, 0564, 0x1f, 1.10]", "yaml")
    assert found == '[null,null,true,"no",12,-1.5e3,"12","12","1e","0564","0x1f",1.10]'
    assert read_all(["", "# only a comment\n", "---\n"], "yaml") == ["null"] * 3


LAUGHS = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40))
DEEP_BY_ALIAS = "a0: &a0 []\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}]\n" for n in range(70))


@pytest.mark.parametrize("suffix, text, message", [
    ("yaml", "a: 1\nb: 2\na: 3\n", ":3: duplicate key `a`, first set on line 1"),
    ("yaml", "a:\n\tb: 1\n", ":2: malformed YAML: a tab indents this line; use spaces"),
    ("yaml", "a: 1\n---\nb: 1\n", ":2: a second document"),
    ("yaml", "a: [1\nb: 2\n", "begun on line 1"),
    ("yaml", "a: &a [*a]\n", ":1: `*a` names no anchor"),
    ("yaml", "a:\n  <<: 1\n", ":2: `<<` merges only maps"),
    ("yaml", "a: !include b.yaml\n", ":1: the tag `!include` is not supported"),
    ("yaml", "a: {{ b }}\n", ":1: a key must be text"),
    ("yaml", b"a: 1\nb: \xff\n", ":2: malformed YAML: invalid leading UTF-8 octet"),
    ("yaml", LAUGHS, "aliases expand past the limit of 64 MiB"),
    ("yaml", DEEP_BY_ALIAS, ":64: nested deeper than the limit of 64"),
    ("yaml", "[" * 100_000, ":1: nested deeper than the limit of 64"),
    ("toml", "[a]\nb = 1\n[a]\n", ":3: malformed TOML: duplicate key `a`, first set on line 1"),
    ("toml", "\nname = vault\n", ":2: malformed TOML: `vault` is no boolean, date or 64-bit number; put"),
    ("toml", 'a = """\n\nb = 1\n', ":1: malformed TOML: a string is not closed"),
    ("toml", "a = [\n1\n2]\n", ":3: malformed TOML: the array begun on line 1 needs a `,`"),
    ("toml", "a = " + "[" * 100_000, "nested deeper than the limit of 64"),
    ("toml", "a" + ".a" * 100_000 + " = 1", "nested deeper than the limit of 64"),
    ("json", '{\n"a": 1,\n}', ":3: malformed JSON"),
], ids=lambda value: str(value)[:24])
def test_a_fault_is_named_with_its_line(suffix, text, message):
    line = read_one(text, suffix)
    assert line.startswith(f"exit 2: 00000.{suffix}:") and message in line
