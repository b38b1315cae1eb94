"""--history and `cu-ci trend`."""
import json
import shutil

import pytest
from harness import FIXTURES, STAGES, read, sh, write
from vault_project import call, configure, log, swap


def runs():
    return [json.loads(line) for line in read("h.ndjson").splitlines()]


def trend_of(*costs, flags=""):
    write("h.ndjson", "".join(json.dumps({"version": 1, "commit": f"c{run}", "scenarios": {"a": cost}}) + "\n"
                              for run, cost in enumerate(costs)))
    return sh(f"cu-ci trend h.ndjson --format json {flags}").only()


@pytest.fixture(autouse=True)
def project(empty_folder):
    configure()
    log("a.log", swap(), call("vault::Close", 700))
    shutil.copy(FIXTURES / "history/vault.ndjson", "vault.ndjson")


def test_each_run_appends_a_line_whatever_its_verdict():
    sh("cu-ci run a.log --history h.ndjson --commit one", GITHUB_SHA="unused")
    sh("cu-ci run a.log --history h.ndjson --budget 10", 1, GITHUB_SHA="ab" * 20)
    sh(f"cu-parse a.log | {STAGES} | cu-render --history h.ndjson")
    assert [run.get("commit") for run in runs()] == ["one", "ab" * 20, None]
    for run in runs():
        assert run["scenarios"] == {"vault::Close": 700, "vault::Swap": 28_000}
    assert sh("cu-ci trend h.ndjson --format json").json()["runs"] == ["one", "abababa", "run 3"]


def test_only_exact_figures_are_kept():
    sh("cu-ci run --by file a.log $FIXTURES/runtime/39_log_truncated.log --history h.ndjson")
    assert runs()[0]["scenarios"] == {"a": 28_000}


def test_runs_at_once_lose_nothing():
    sh("seq 12 | xargs -P 6 -I % cu-ci run a.log --history h.ndjson --commit % > /dev/null")
    assert sorted(int(run["commit"]) for run in runs()) == list(range(1, 13))


@pytest.mark.parametrize("make, code, words", [
    ("cp a.log h.ndjson", 5, "h.ndjson:1"), ("""echo '{"version":1,"scenarios":3}' > h.ndjson""", 5, "h.ndjson:1"),
    ("jq . vault.ndjson > h.ndjson", 5, "h.ndjson:2"),
    ("""echo '{"version":2,"scenarios":{}}' > h.ndjson""", 5, "upgrade"),
    ("gzip < vault.ndjson > h.ndjson", 2, "compressed")])
def test_a_file_that_cannot_be_added_to_is_left_alone(make, code, words):
    sh(f"{make}; cp h.ndjson before")
    assert words in sh("cu-ci run a.log --history h.ndjson", code).err
    sh("cmp before h.ndjson")


@pytest.mark.parametrize("torn", ["{", '{"vers', '{"version":1,"scenarios":{"caf\\303', "\\0\\0\\0", '{"ver\\0\\0'])
def test_a_torn_line_blocks_no_later_run(torn):
    sh(f"cu-ci run a.log --history h.ndjson --commit one; printf '{torn}' >> h.ndjson; cp h.ndjson before")
    assert "h.ndjson:2: skipped" in sh("cu-ci run a.log --history h.ndjson --commit two").err
    sh("cmp -n $(wc -c < before) before h.ndjson")
    assert sh("cu-ci trend h.ndjson --format json").json()["runs"] == ["one", "two"]


@pytest.mark.parametrize("cut, kept", [(9, 9), (1, 10)])
def test_a_run_glued_to_a_line_with_no_end_is_kept(cut, kept):
    write("h.ndjson", read("vault.ndjson")[:-cut] + read("vault.ndjson"))
    assert len(sh("cu-ci trend h.ndjson --format json").json()["runs"]) == kept


def test_a_run_that_broke_adds_nothing():
    sh("cu-ci run a.log missing.log --history h.ndjson", 2)
    sh("test ! -e h.ndjson")


@pytest.mark.parametrize("form", ["table", "markdown"])
def test_steps_and_creep_in_words(form):
    text = sh(f"cu-ci trend vault.ndjson --format {form}").out
    assert "vault::Swap stepped up at c3d95a1: 28,000 to 34,000 CU, +6,000 (+21.4%)." in text
    assert "vault::Deposit crept by +1,200 (+12.0%) in 4 changes, none of them over 5%." in text
    assert "vault::Close was last measured at c3d95a1." in text
    assert text.count("crept") == text.count("stepped") == 1


def test_a_change_at_the_limit_is_creep_and_one_over_it_is_a_step():
    assert trend_of(1000, 1050)["steps"] == []
    assert not trend_of(1000, 1050)["creeping"]
    assert [step["to_run"] for step in trend_of(1000, 1000, 1051, 500)["steps"]] == ["c2", "c3"]
    assert len(trend_of(1000, 1020, flags="--max-regression-pct 1")["steps"]) == 1


def test_creep_compounds_around_a_step_and_noise_cancels():
    found = trend_of(1000, 1040, 10_000, 10_400)
    assert (found["creep_units"], found["creep_pct"], found["creeping"]) == (440, 8.16, True)
    found = trend_of(1000, 1040, 1000, 1040, 1000)
    assert (found["creep_units"], found["creep_pct"], found["creeping"]) == (0, 0, False)


def test_a_rise_from_zero_has_no_percentage():
    (step,) = trend_of(0, 0, 150)["steps"]
    assert step["delta_units"] == 150 and "delta_pct" not in step


def test_selection():
    found = sh("cu-ci trend vault.ndjson --format json --last 2 --scenario Swap").only()
    assert (found["units"], found["steps"]) == ([34_000, 34_100], [])
    assert "vault::Swop" in sh("cu-ci trend vault.ndjson --scenario vault::Swop", 2).err


@pytest.mark.parametrize("arguments, code", [
    ("", 2), ("missing", 2), ("vault.ndjson --last 0", 2), ("/dev/null", 5), ("a.log", 5)])
def test_bad_input(arguments, code):
    result = sh(f"cu-ci trend {arguments}", code)
    assert result.out == "" and result.err.startswith("error: ")


def test_names_stay_text():
    write("h.ndjson", json.dumps({"version": 1, "commit": "<b>", "scenarios": {"a\x1b[2J|<i>": 1}}))
    assert "\x1b" not in sh("cu-ci trend h.ndjson").out
    assert "<" not in sh("cu-ci trend h.ndjson --format markdown").out


@pytest.mark.parametrize("form", ["table", "markdown"])
def test_no_name_is_a_workflow_command(form):
    write("h.ndjson", "".join(json.dumps({"version": 1, "commit": "##[error]x", "scenarios": {"::notice::x": cost}})
                              + "\n" for cost in (100, 200)))
    text = sh(f"cu-ci trend h.ndjson --format {form}", GITHUB_ACTIONS="true").out
    assert "notice" in text and "##[" not in text
    assert not any(line.strip().startswith("::") for line in text.split("\n"))


def test_one_unit_is_not_drawn_at_full_height():
    trend_of(20_000, 20_001, 20_000)
    assert " ▁▁▁ " in sh("cu-ci trend h.ndjson").out
