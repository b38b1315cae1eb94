"""Files that are written from the code's own tables: the schemas, and the flags in the man pages."""
import json
import re

import jsonschema
import pytest
from harness import BUILD, ROOT, read, same_as_file, sh

pytestmark = pytest.mark.generated
PROGRAMS = sorted(path.parent.name for path in ROOT.glob("tools/*/main.c"))


def laid_out(value, indent=""):
    """One line for each property."""
    inner = indent + "  "
    if not isinstance(value, dict) or not value or '"properties": {' not in json.dumps(value) and not all(
            isinstance(item, dict) for item in value.values()):
        return json.dumps(value)
    members = (f"{inner}{json.dumps(key)}: {laid_out(item, inner)}" for key, item in value.items())
    return "{\n" + ",\n".join(members) + f"\n{indent}}}"


def unique_keys(pairs):
    assert len(dict(pairs)) == len(pairs), [key for key, _ in pairs]
    return dict(pairs)


def test_schemas():
    names = sh(f"{BUILD}/helpers/write_schema").out.split()
    for name in names:
        schema = json.loads(sh(f"{BUILD}/helpers/write_schema {name}").out, object_pairs_hook=unique_keys)
        jsonschema.Draft7Validator.check_schema(schema)
        same_as_file(ROOT / f"schemas/{name}.schema.json", laid_out(schema) + "\n")
    assert {path.name for path in (ROOT / "schemas").iterdir()} == {f"{name}.schema.json" for name in names}


@pytest.mark.parametrize("program", PROGRAMS)
def test_man_page_lists_the_flags(program):
    path = ROOT / f"man/{program}.1"
    head, _, tail = re.split(r'^\.\\" (?:BEGIN|END) OPTIONS\n', read(path), flags=re.M)
    flags = sh(f"{program} --completions man").out
    same_as_file(path, f'{head}.\\" BEGIN OPTIONS\n{flags}.\\" END OPTIONS\n{tail}')
    assert program in sh(f"{program} --help").out and sh(f"{program} --version").out.startswith(program)


def keys_for_man(schema, node, path=""):
    """A scenario's limits are those of `defaults`, which are listed once."""
    described = node.get("description", "")
    inner = node.get("anyOf", [node])[-1]
    named = inner.get("additionalProperties")
    if isinstance(named, dict):
        return keys_for_man(schema, {**named, "description": described}, f"{path}.NAME")
    if "allOf" in inner:
        inner = schema["definitions"][inner["allOf"][0]["$ref"].split("/")[-1]]
    if "properties" not in inner:
        choices = f" One of {', '.join(inner['enum'])}." if "enum" in inner else ""
        return f".TP\n.B {path[1:]}\n" + (described + choices).replace("-", "\\-") + "\n"
    limits = schema["definitions"]["policy"]["properties"] if path == ".scenario.NAME" else {}
    return "".join(keys_for_man(schema, item, f"{path}.{key}") for key, item in inner["properties"].items()
                   if key not in limits)


def test_man_page_lists_the_config_keys():
    path = ROOT / "man/cu-config.5"
    schema = sh(f"{BUILD}/helpers/write_schema config").json()
    head, _, tail = re.split(r'^\.\\" (?:BEGIN|END) KEYS\n', read(path), flags=re.M)
    same_as_file(path, f'{head}.\\" BEGIN KEYS\n{keys_for_man(schema, schema)}.\\" END KEYS\n{tail}')
