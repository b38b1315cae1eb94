"""The HTML page."""
import html
import json
import os
import re
import shutil

import pytest
from binary_records import MARKUP, PROFILE, PROGRAM, records
from calls import LABELS, ORACLE, TOKEN, VAULT, Call, reading
from calls import log as log_of
from harness import FIXTURES, ROOT, sh, write
from sbf import build_c
from till import Till, build
from vault_project import call, compare, configure, log, swap


def write_gate():
    deposits = [call("vault::Deposit", cost) for cost in (9_700, 9_700, 11_200)]
    same = [*deposits, call("vault::Close", 700), call("vault::Bad", 900, error=MARKUP)]
    compare([swap(), *same], [swap(oracle=9_000, ledger=1_000), *same, call("vault::New", 50)],
            f"scenario: {{vault::Deposit: {{budget: 20000, description: {json.dumps(MARKUP)}}}}}\n")
    shutil.copy(FIXTURES / "history/vault.ndjson", "h.ndjson")
    sh("cu-ci compare test.log --history h.ndjson --commit f00 --format html --output ../gate.html", 1)


def write_suite():
    def capture(path, tests):
        write(path, "".join(json.dumps({"cuTest": test, "meta": {
            "err": None, "logMessages": sent.lines(), "computeUnitsConsumed": sent.cost}}) + "\n"
            for test, sent in tests.items()))

    def large(own, transfer):
        return Call("Swap", own, [Call("Transfer", transfer, program=TOKEN)])

    small = Call("Swap", 9_000, ["fallback {", reading(199_000), reading(198_000), " } // fallback",
                                 Call("Rare", 500, program=ORACLE)])
    others = {"a small swap": small, "a close": Call("Close", 700)}
    write("cu-profiler.yaml", f"program_labels: {{{VAULT}: vault}}\n")
    capture("main", {"a large swap": large(27_500, 2_500), "an old swap": Call("Swap", 700), **others})
    capture("branch", {"a large swap": large(33_000, 3_000), **others})
    sh("cu-ci baseline save main")
    sh("cu-ci compare branch --format html --output ../suite.html", 1)


def write_scopes():
    write("cu-profiler.yaml", "scenario: {never sent: {budget: 4321}}\n")
    sh("cu-ci run $FIXTURES/runtime/55_marker_cpi_depth3.log --format html --output ../scopes.html", 3)
    with open("../scopes.html", encoding="utf-8") as page:
        assert "<b><bdi>[" in page.read()


def write_size():
    build_c()
    configure("lamports_per_byte: 5\n")
    log("a.log", swap())
    sh("cu-ci run a.log --program demo.so --max-size-bytes 10 --format html --output ../size.html", 1)


def write_long():
    configure()
    log("a.log", swap())
    write("h", "".join(json.dumps({"version": 1, "scenarios": {"vault::Swap": 28_000 + run % 2}}) + "\n"
                       for run in range(250)))
    sh("cu-ci run a.log --history h --format html --output ../long.html")


def write_many():
    log("many.log", *(call(f"vault::Step{number}", 1000 + number) for number in range(1_000)))
    sh("cu-ci run many.log --format html --output ../many.html")


def write_binary():
    write("src/lib.rs", "fn entrypoint() {\n    parse();\n" + "    // more\n" * 6 + f"    hash({MARKUP});\n}}\n")
    write("src/edited.rs", "one\ntwo\nthree\nfour\n")
    lines = [("src/lib.rs", 9, 15_000, f"hash({MARKUP});"), ("src/lib.rs", 2, 5_000, "parse();"),
             ("src/edited.rs", 3, 1, "as it was profiled"), ("src/other.rs", 12, 1, "gone")]
    profile = {**PROFILE, "scenario": "vault::Swap", "test": "a large swap",
               "source_functions": [{"name": "parse", "self_units": 5_000, "inclusive_units": 5_000}],
               "source_lines": [dict(zip(("file", "line", "units", "text"), line), function="f") for line in lines]}
    sh(f"{records(PROGRAM, profile)} --format html --output ../binary.html")


def write_loop():
    def turn(left, cost, *inside):
        return ["turn {", reading(left), *inside, reading(left - cost), " } // turn"]

    rare = ["rare {", reading(189_000), reading(188_000), " } // rare"]
    turns = [*turn(199_000, 2_000), *turn(195_000, 2_000), *turn(190_000, 5_000, *rare)]
    write("a.log", log_of(Call("Swap", 30_000, turns)))
    sh("cu-ci run a.log --format html --output ../loop.html")


def write_twins():
    """One file at two addresses, at one of which it is called in two ways."""
    profile = {**PROFILE, "scenario": "vault::Swap"}
    other = {**profile, "program_id": ORACLE}
    configure()
    log("a.log", swap())
    sh("cu-parse a.log | cu-tree | cu-budget > scenarios")
    render = records(profile, other, {**other, "total_units": 21_000})
    sh(f"cat scenarios >> records && {render} --format html --output ../twins.html")


def write_labels():
    configure()
    log("a.log", call("vault::Swap", 955_396), call("vault::Close", 700))
    runs = [("WWW-release-candidate-" * 4, 700), ("0123abcd" * 5, 701), ("fed", 701)]
    write("h", "".join(json.dumps({"version": 1, "commit": commit,
                                   "scenarios": {"vault::Swap": 955_396, "vault::Close": cost}}) + "\n"
                       for commit, cost in runs))
    sh(f"cu-ci run a.log --history h --commit {'MMM-feature-branch-' * 4} --format html --output ../labels.html")


def write_replay():
    Till().test()
    sh(f"cu-ci replay --program {build('ROUNDS_UP')} --format html --output ../replay.html", 1)


@pytest.mark.parametrize("names", [("chromium", "google-chrome", "chromium-browser"), ("firefox-esr", "firefox")],
                         ids=lambda names: names[0])
def test_the_page_in_a_browser(names):
    """Writes the pages that tests/browser/report.js opens, each from a project of its own."""
    for write_page in (write_gate, write_suite, write_scopes, write_size, write_long, write_many, write_binary,
                       write_loop, write_twins, write_labels, write_replay):
        os.mkdir(write_page.__name__)
        os.chdir(write_page.__name__)
        write_page()
        os.chdir("..")
    browser = next(filter(None, map(shutil.which, names)))
    result = sh(f"node --test-reporter=tap {ROOT}/tests/browser/report.js", None, CU_BROWSER=browser,
                CU_MARKUP=MARKUP, HOME=os.getcwd())
    assert result.code == 0 and "# fail 0" in result.out, result.out + result.err


def test_profiles_of_one_file_at_two_addresses_have_their_own_titles_in_a_terminal():
    printed = sh(records(PROFILE, {**PROFILE, "program_id": ORACLE})).out
    assert len(set(re.findall(r"vault at \S+: 20,000 CU", printed))) == 2


def test_the_split_at_each_cpi_adds_up_with_scopes_and_a_callee_that_gains_a_cpi():
    def sample(own, scope, quote, *inner):
        steps = ["math {", reading(199_900), reading(199_900 - scope), " } // math"]
        return log_of(Call("Swap", own, [*steps, Call("Quote", quote, list(inner), program=ORACLE)]))

    write("cu-profiler.yaml", LABELS)
    write("a.log", sample(9_000, 500, 3_000))
    write("b.log", sample(9_900, 700, 3_300, Call("Transfer", 70, program=TOKEN)))
    sh("cu-ci baseline save a.log")
    table = sh("cu-ci compare b.log --format html", 1).out.split("split at each CPI")[1].split("</table>")[0]
    rows = [re.findall(r"<td[^>]*>(.*?)</td>", row) for row in table.split("<tr>")[2:]]
    assert {html.unescape(row[0]): int(row[3].replace(",", "")) for row in rows} == {
        "before oracle::Quote": 300,
        "after oracle::Quote": 600,
        "vault::Swap > oracle::Quote: before SPL Token::Transfer": 1_100,
        "vault::Swap > oracle::Quote: after SPL Token::Transfer": 2_200,
        "vault::Swap > oracle::Quote: where it makes no CPI": -3_000,
        "vault::Swap > oracle::Quote > SPL Token::Transfer": 70}


def test_a_budget_shows_in_a_report_of_cu_profilers():
    result = {"policy_id": "absolute_max_cu", "status": "pass", "expected": 98_765, "message": "within"}
    scenario = {"name": "old", "status": "pass", "measurement": {"total_cu": 900}, "policy_results": [result]}
    write("report.json", json.dumps({"summary": {}, "scenarios": [scenario]}))
    assert sh("cu-ci inspect report.json --format html").out.count(">98,765") == 2


def test_the_page_needs_little_more_memory_than_the_json():
    log("many.log", *(call(f"vault::Step{number}", 900, call("oracle::Quote", 30)) for number in range(10_000)))
    peaks = [int(re.search(r"peak (\d+)", sh(f"/usr/bin/time -f 'peak %M' cu-ci run many.log --format {form} "
                                             "--output out").err)[1]) for form in ("json", "html")]
    assert peaks[1] < 1.25 * peaks[0]


def test_the_function_that_shrank_most_is_listed_though_many_grew():
    grown = [{"name": f"grew_{n}", "delta_bytes": 8, "current_bytes": 8} for n in range(60)]
    gone = {"name": "the_largest_change", "delta_bytes": -4_000, "baseline_bytes": 4_000}
    change = {"baseline_size": 4_520, "delta_bytes": -3_520, "functions": [*grown, gone]}
    page = sh(f"{records({**PROGRAM, 'baseline_comparison': change})} --format html").out
    assert "<td>the_largest_change</td>" in page and "and 11 more" in page
