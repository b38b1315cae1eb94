"""The config's jq rules."""
import json
import os
import shutil

import pytest
from harness import BUILD, STAGES, read, report, sh, write
from vault_project import call, configure, log, swap

CALLS_OUT = ".measurement.cpi_count > 0"


def with_rules(*rules):
    configure(f"rules: {json.dumps(rules)}\n")
    log("a.log", swap(), call("vault::Close", 700))


def hits(scenario):
    return [found for found in scenario["diagnostics"] if found["id"].startswith("my_")]


def stand_in_for_jq(script):
    write("bin/jq", f"#!/bin/sh\n{script}\n")
    os.chmod("bin/jq", 0o755)
    return {"PATH": f"{os.getcwd()}/bin:{BUILD}/bin:{os.environ['PATH']}"}


@pytest.mark.parametrize("severity, shown, status, code", [
    ("error", "error", "fail", 1), ("warning", "warning", "warn", 0), (None, "warning", "warn", 0),
    ("info", "info", "pass", 0)])
def test_severity_sets_status_and_exit(severity, shown, status, code):
    with_rules({"id": "my_rule", "when": CALLS_OUT, "message": "calls out",
                **({"severity": severity} if severity else {})})
    found = report("run a.log", code).scenarios()
    (hit,) = hits(found["vault::Swap"])
    assert (hit["id"], hit["title"], hit["severity"]) == ("my_rule", "calls out", shown)
    assert found["vault::Swap"]["status"] == status
    assert (hits(found["vault::Close"]), found["vault::Close"]["status"]) == ([], "pass")


def test_the_pipeline_agrees_with_cu_ci():
    with_rules({"id": "my_rule", "when": CALLS_OUT, "severity": "error"})
    assert sh(f"cu-parse a.log | {STAGES} | cu-render --format json", 1).out == report("run a.log", 1).out


def test_a_hit_is_any_output_that_jq_counts_as_true():
    expressions = {"true # a comment": True, "0": True, "false, null, 1": True, "repeat(true)": True,
                   'def big: . > 27999;\n.measurement.total_cu | big': True, '.type == "scenario"': True,
                   '.call_tree | .. | .instruction? == "Quote"': True, ".confidence != null": True,
                   "\"'; $(touch ran) `touch ran`\" | length > 0": True,
                   "empty": False, "null": False, ".no_such_key > 1": False}
    with_rules(*({"id": f"my_{index}", "when": when} for index, when in enumerate(expressions)))
    found = {hit["id"] for hit in hits(report("run a.log").scenarios()["vault::Swap"])}
    assert {when: f"my_{index}" in found for index, when in enumerate(expressions)} == expressions
    assert not os.path.exists("ran")


@pytest.mark.parametrize("when, cause", [
    (".a >", "syntax error"), ("(.a", "syntax error"), ('"open', "syntax error"),
    ("true) or (true", "syntax error"), ("no_such(1)", "no_such/1"), (".name + 1", "cannot be added"),
    ('error("mine")', "mine"), ("input", "input cannot"), ("[inputs]", "inputs cannot"),
    ("halt", "halt cannot"), ("halt_error", "halt_error cannot")])
def test_a_bad_rule_is_named(when, cause):
    with_rules({"id": "my_first", "when": "true"}, {"id": "my_bad", "when": when},
               {"id": "my_last", "when": "true"})
    result = sh("cu-ci run a.log", 2)
    assert "my_bad" in result.err and cause in result.err
    assert "my_first" not in result.err and "my_last" not in result.err and "PASS" not in result.out


def test_jq_starts_once():
    with_rules({"id": "my_a", "when": "true"}, {"id": "my_b", "when": "false"})
    sh("cu-ci run a.log", **stand_in_for_jq(f'echo started >> starts; exec {shutil.which("jq")} "$@"'))
    assert read("starts") == "started\n"


def test_jq_is_needed_only_with_rules():
    with_rules({"id": "my_rule", "when": "true"})
    error = sh(f"PATH={BUILD}/bin cu-ci run a.log", 2).err
    assert "my_rule" in error and "jq 1.6" in error
    configure()
    sh(f"PATH={BUILD}/bin cu-ci run a.log")


def with_a_record_larger_than_a_pipe(when):
    configure(f"rules: [{{id: my_rule, when: '{when}', severity: error}}]\n"
              f"scenario: {{vault::Swap: {{description: {'x' * 300_000}}}}}\n")
    log("a.log", swap())


def test_a_rule_that_floods_stderr_still_answers():
    with_a_record_larger_than_a_pipe("debug | debug | true")
    assert len(hits(report("run a.log", 1).only())) == 1


def test_a_jq_that_dies_is_an_error_and_no_signal():
    with_a_record_larger_than_a_pipe("true")
    error = sh("cu-ci run a.log", 2, **stand_in_for_jq("read -r _; echo null; echo out of memory >&2")).err
    assert "my_rule" in error and "out of memory" in error
