"""A small profile and program, as records that cu-render draws."""
import json

from harness import write
from vault_project import PROGRAMS

MARKUP = "</script><img src=x onerror=alert(1)>&\"'"
PROFILE = {"type": "profile", "program": "vault", "program_id": PROGRAMS["vault"], "total_units": 20_000,
           "functions": [{"name": "hash", "self_units": 15_000, "inclusive_units": 15_000, "calls": 2},
                         {"name": "entrypoint", "self_units": 5_000, "inclusive_units": 20_000, "calls": 1}],
           "stacks": [{"stack": "entrypoint", "units": 5_000}, {"stack": "entrypoint;hash", "units": 15_000}]}
PROGRAM = {"type": "program", "name": "vault", "size": 1000,
           "sections": [{"name": ".text", "size": 800}, {"name": ".rodata", "size": 200}],
           "crates": [{"name": "vault", "size": 500}, {"name": "core", "size": 280}],
           "functions": [{"name": "vault::run<T>", "crate": "vault", "size": 500},
                         {"name": "core::fmt::write", "crate": "core", "size": 280}]}


def records(*found):
    write("records", "".join(json.dumps(record) + "\n" for record in found))
    return "cu-render records"
