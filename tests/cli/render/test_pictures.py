"""Folded stacks and the flame graph."""
import json
import re
from xml.etree import ElementTree

import pytest
from binary_records import MARKUP, PROFILE, PROGRAM, records
from calls import LABELS, ORACLE, Call, reading
from calls import log as log_of
from harness import report, sh, write
from vault_project import PROGRAMS, call, compare, configure, log, swap

SVG = "{http://www.w3.org/2000/svg}"


def stacks(command, code=0):
    lines = [line.rsplit(" ", 1) for line in sh(f"{command} --format folded", code).out.splitlines()]
    assert len(lines) == len(dict(lines))
    return {stack: int(units) for stack, units in lines}


def frames(command, code=0):
    """Each frame's rectangle and description, by its name."""
    groups = ElementTree.fromstring(sh(f"{command} --format flamegraph", code).out).iter(f"{SVG}g")
    return {group[0].text.rsplit(": ", 1)[0]: {**group[1].attrib, "says": group[0].text} for group in groups}


def hue(frame):
    red, green, _ = bytes.fromhex(frame["fill"][1:])
    return "red" if red > green + 30 else "green" if green > red + 30 else "grey"


def test_stacks_hold_the_own_units_of_the_most_expensive_sample():
    configure()
    log("a.log", swap(own=100), swap(),
        call("vault::Twice", 400, call("oracle::Quote", 30), call("oracle::Quote", 12)))
    assert stacks("cu-ci run a.log") == {
        "vault::Swap": 20_000, "vault::Swap;oracle::Quote": 5_000, "vault::Swap;ledger::Post": 3_000,
        "vault::Twice": 400, "vault::Twice;oracle::Quote": 42}


@pytest.mark.parametrize("files", ["runtime/[0-9]*.log", "rpc/*.getTransaction.json"])
def test_stacks_add_up_to_each_total(files):
    arguments = f"run --by file $FIXTURES/{files}"
    totals = {name: scenario["measurement"].get("total_cu", 0)
              for name, scenario in report(arguments, None).scenarios().items()}
    sums = dict.fromkeys(totals, 0)
    for stack, units in stacks(f"cu-ci {arguments}", None).items():
        sums[stack.split(";")[0]] += units
    assert sums == totals and len(totals) > 10


def test_a_total_without_parts_is_unattributed():
    tree = {"program_id": "transaction", "depth": 0, "status": "unknown"}
    scenario = {"name": "old", "status": "pass", "measurement": {"total_cu": 900}, "call_tree": tree}
    write("report.json", json.dumps({"summary": {}, "scenarios": [scenario]}))
    assert stacks("cu-ci inspect report.json") == {"old;(unattributed)": 900}


def test_scopes_are_frames():
    found = stacks("cu-ci run $FIXTURES/runtime/48_marker_nested.log")
    assert any(re.search(r";\[\w+\];\[\w+\]$", stack) for stack in found)


def scoped(name, start, end, *calls):
    """The steps of a compute_fn! scope, between two readings."""
    return [f"{name} {{", reading(start), *calls, reading(end), f" }} // {name}"]


def two_payments(first=3_000, second=3_000, own=30_000):
    """The oracle is called in [pay] and again in [refund]."""
    quotes = [Call("Quote", units, program=ORACLE) for units in (first, second)]
    start = 1_400_000 - own // 3 + 500
    middle = start - 1_000 - first
    return Call("Swap", own, [*scoped("pay", start, middle, quotes[0]),
                              *scoped("refund", middle - 300, middle - 1_300 - second, quotes[1])])


def test_a_scope_is_as_wide_as_its_figure_and_holds_its_calls():
    write("cu-profiler.yaml", LABELS)
    write("a.log", log_of(two_payments(second=5_000)))
    found = stacks("cu-ci run a.log")
    assert found["vault::Swap;[pay];oracle::Quote"] == 3_000 and found["vault::Swap;[refund];oracle::Quote"] == 5_000
    for files in ("a.log", "$FIXTURES/runtime/5[345]_*.log"):
        found = stacks(f"cu-ci run --by file {files}")
        for name, scenario in report(f"run --by file {files}").scenarios().items():
            outermost = [scope for scope in scenario["scopes"] if len(scope["frame"]) == 1]
            assert outermost
            for scope in outermost:
                assert scope["units_estimated"] == sum(
                    units for stack, units in found.items() if re.match(rf"{name};.*\[{scope['name']}\]", stack))


def test_a_change_that_could_be_in_either_scope_colours_neither():
    write("cu-profiler.yaml", LABELS)
    write("a.log", log_of(two_payments()))
    sh("cu-ci baseline save a.log")
    write("a.log", log_of(two_payments(second=9_000)))
    found = frames("cu-ci compare a.log", 1)
    assert "+6,000 against" in found["vault::Swap"]["says"]
    assert not any("baseline" in found[name]["says"] for name in ("[pay]", "[refund]", "oracle::Quote"))


def test_a_frame_is_coloured_by_its_total():
    compare([swap()], [swap(own=19_734, oracle=8_094)])
    whole = frames("cu-ci compare test.log", 1)["vault::Swap"]
    assert hue(whole) == "red" and "+2,828 against the baseline, and -266 without its calls" in whole["says"]


def test_a_call_that_has_gone_lowers_its_callers_total():
    compare([swap()], [call("vault::Swap", 20_100, call("oracle::Quote", 5_000))])
    whole = frames("cu-ci compare test.log")["vault::Swap"]
    assert hue(whole) == "green" and "-2,900 against" in whole["says"]


def test_a_cut_log_is_no_saving():
    compare([swap()], [swap()])
    write("test.log", "\n".join(swap()[1](1, 200_000)[:6] + ["Log truncated", ""]))
    assert not any("baseline" in frame["says"] for frame in frames("cu-ci compare test.log", 3).values())
    page = sh("cu-ci compare test.log --format html", 3).out
    assert not re.search(r'class="(n )?down"', page) and "What changed" not in page and "≥" in page


def test_the_svg_says_what_it_adds_up_and_keeps_the_end_of_a_label():
    configure()
    log("a.log", swap(), swap(own=90_000), call("vault::ClosePositionAndWithdraw", 9_000))
    picture = sh("cu-ci run a.log --format flamegraph").out
    assert "most expensive sample of each scenario" in picture and "sum of these samples 107,000" in picture
    assert re.search(r">…\w*Withdraw<", picture)


def test_a_name_cannot_add_a_frame_or_a_line():
    configure('scenario: {"a;b\\n7": {match: {instruction: Close}}}\n')
    log("a.log", call("vault::Close", 700))
    assert stacks("cu-ci run a.log") == {"a,b\\n7;vault::Close": 700}


def test_profiles_are_summed_and_programs_kept_apart():
    assert stacks(records(PROFILE, PROFILE)) == {"entrypoint": 10_000, "entrypoint;hash": 30_000}
    assert set(stacks(records(PROFILE, {**PROFILE, "program": "pool"}))) == {
        "vault;entrypoint", "vault;entrypoint;hash", "pool;entrypoint", "pool;entrypoint;hash"}


def test_equal_calls_all_count_and_inlined_functions_are_frames():
    inlined = {**PROFILE, "calls": 7, "source_stacks": [{"stack": "entrypoint;swap;hash", "units": 20_000}]}
    assert stacks(records(inlined)) == {"entrypoint;swap;hash": 140_000}


def spent_in(function, units, **more):
    """A profile of the vault."""
    return {**PROFILE, "total_units": units, "functions": [{"name": function, "self_units": units}],
            "stacks": [{"stack": function, "units": units}], **more}


TRACED = "cu-parse a.log | cat records - | cu-tree | cu-budget"


def test_a_profile_goes_under_its_call():
    configure()
    log("a.log", swap())
    records(PROFILE, PROFILE)
    assert stacks(f"{TRACED} | cu-render") == {
        "vault::Swap;entrypoint": 5_000, "vault::Swap;entrypoint;hash": 15_000,
        "vault::Swap;oracle::Quote": 5_000, "vault::Swap;ledger::Post": 3_000}
    for profiles in ([PROFILE, spent_in("rival", 20_000)], [{**PROFILE, "program_id": PROGRAMS["oracle"]}]):
        records(*profiles)
        assert stacks(f"{TRACED} | cu-render")["vault::Swap"] == 20_000


def traced_by_line(*profiles):
    """Each profile is of the top-level call whose transaction begins on the line that it is paired with."""
    records(*({**profile, "frames": [{"line": line, "remaining": 200_000}]} for line, profile in profiles))


def test_a_cheaper_sample_has_its_own_functions_though_they_cost_as_much_as_anothers():
    compare([swap(), swap(oracle=90_000)], [])
    log("a.log", swap(oracle=9_000), swap(oracle=90_000))
    traced_by_line((1, spent_in("cheap", 20_000)), (13, spent_in("expensive", 20_000)))
    found = frames(f"{TRACED} | cu-baseline | cu-render", 1)
    assert "32,000 CU" in found["vault::Swap"]["says"] and "cheap" in found and "expensive" not in found
    assert stacks(f"{TRACED} | cu-baseline | cu-render", 1)["vault::Swap;expensive"] == 20_000


def test_a_report_of_the_first_release_has_its_functions():
    assert stacks("cu-ci inspect $FIXTURES/stored/profiled-report-1.0.0.json") == {
        "vault::Swap;entrypoint": 5_000, "vault::Swap;entrypoint;hash": 15_000,
        "vault::Swap;oracle::Quote": 20_000, "vault::Swap;ledger::Post": 3_000}


def test_the_function_that_grew_is_red():
    def traced(hashing):
        own = {"entrypoint": 3_000, "entrypoint;log": 1_000, "entrypoint;hash": 1_000,
               "entrypoint;hash;sol_sha256": hashing}
        functions = [{"name": stack.split(";")[-1], "self_units": units, "syscall": "sol_" in stack}
                     for stack, units in own.items()]
        log("a.log", call("vault::Swap", 5_000 + hashing))
        records({**PROFILE, "total_units": 5_000 + hashing, "functions": functions,
                 "stacks": [{"stack": stack, "units": units} for stack, units in own.items()]})
        return TRACED

    configure()
    sh(f"{traced(100)} | cu-baseline save")
    found = frames(f"{traced(900)} | cu-baseline | cu-render", 1)
    assert hue(found["sol_sha256"]) == "red" and hue(found["log"]) == "grey"
    assert all("+800 against" in found[name]["says"] for name in ("sol_sha256", "hash", "entrypoint", "vault::Swap"))


def test_a_program_is_split_by_section_crate_and_function():
    assert stacks(records(PROGRAM)) == {"vault;.text": 20, "vault;.text;vault;vault::run<T>": 500,
                                        "vault;.text;core;core::fmt::write": 280, "vault;.rodata": 200}


def test_a_very_deep_stack_keeps_its_units():
    deep = {**PROFILE, "stacks": [{"stack": ";".join(["f"] * 100_000), "units": 20_000}]}
    assert stacks(records(deep)) == {";".join(["f"] * 200): 20_000}


def test_frames_are_as_wide_as_their_cost_and_coloured_by_change():
    compare([swap()], [swap(oracle=9_000, ledger=1_000)])
    found = frames("cu-ci compare test.log", 1)
    whole, quote, post = (found[name] for name in ("vault::Swap", "oracle::Quote", "ledger::Post"))
    assert float(quote["width"]) / float(whole["width"]) == pytest.approx(9 / 30, abs=0.002)
    assert float(quote["x"]) + float(quote["width"]) <= float(post["x"])
    assert float(whole["y"]) < float(quote["y"]) == float(post["y"])
    assert [hue(frame) for frame in (whole, quote, post)] == ["red", "red", "green"]
    assert quote["says"] == "oracle::Quote: 9,000 CU, 30.0%; +4,000 against the baseline"


def test_the_sample_that_changed_is_drawn_though_another_costs_more():
    compare([swap(), swap(own=90_000)], [swap(oracle=9_000), swap(own=90_000)])
    found = frames("cu-ci compare test.log", 1)
    assert "32,000 CU" in found["vault::Swap"]["says"] and hue(found["oracle::Quote"]) == "red"
    assert sum(stacks("cu-ci compare test.log", 1).values()) == 98_000


def test_a_lower_bound_says_so():
    found = frames(records({**PROFILE, "total_basis": "lower_bound", "unpriced_syscalls": ["hash"]}))
    assert found["hash"]["says"].startswith("hash: ≥ 15,000 CU")
    assert found["all"]["says"].startswith("all: ≥ 20,000 CU")


def test_names_stay_text_in_the_flame_graph():
    assert MARKUP in frames(records({**PROFILE, "stacks": [{"stack": MARKUP, "units": 1}]}))
