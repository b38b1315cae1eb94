"""Each diagnostic fires on its cause, and not just short of it."""
import pytest
from calls import (BUDGET, ORACLE, TOKEN, VAULT, Call, builtin, deposit, diagnostics, project, reading, reply,
                   save_then, transaction)
from harness import report, sh, write

pytestmark = pytest.mark.usefixtures("both_builds")
TRANSFER = Call("Transfer", 100, program=TOKEN)


def nested(depth):
    return Call("A", 5_000, [nested(depth - 1)] if depth else [])


def scope(name, units=200):
    return [f"CU_PROFILER_BEGIN name={name}", reading(900_000), reading(900_000 - units),
            f"CU_PROFILER_END name={name}"]


def found(flags=""):
    return diagnostics(report(f"run a.log {flags}", None).only())


@pytest.mark.parametrize("name, short, enough, evidence", [
    ("expensive_failure_path", Call("A", 4_999, error="no"), Call("A", 5_000, error="no"), "5,000 CU"),
    ("cpi_explosion", Call("A", 900, [TRANSFER] * 7), Call("A", 900, [TRANSFER] * 8), "8 CPIs"),
    ("high_cpi_depth", nested(3), nested(4), "4 deep"),
    ("high_cpi_share", Call("A", 301, [TRANSFER] * 7), Call("A", 300, [TRANSFER] * 7), "SPL Token::Transfer"),
    ("high_unattributed", Call("A", 1_000, scope("a", 401)), Call("A", 1_000, scope("a", 400)), "60%"),
    ("event_log_bloat", Call("", 9_000, ["x"] * 24 + scope("a")), Call("", 9_000, ["x"] * 25), "2,500 CU"),
    ("late_validation", Call("A", 900, scope("Check") + [TRANSFER]), Call("A", 900, [TRANSFER] + scope("Check")),
     "Check"),
    ("validation_after_cpi", Call("A", 900, [Call("B", 5, program=ORACLE, error="no")], error="no"),
     Call("A", 900, [TRANSFER], error="wrong owner"), "wrong owner"),
    ("low_confidence", Call("A", 900, scope("a")), Call("A", 900, scope("a")[:2]), "unbalanced")])
def test_from_one_sample(name, short, enough, evidence):
    project("", short)
    assert name not in found()
    project("", enough)
    assert evidence in found()[name]["evidence"] and found()[name]["recommendation"]


def test_from_the_limits():
    project("scenario: {vault::Deposit: {critical: true, warn_at_budget_pct: 90}}\n")
    related = {"absolute_budget_exceeded", "near_budget_limit", "near_limit_critical"}
    assert not related & set(found("--budget 18000"))
    assert related & set(found("--budget 17000")) == {"near_budget_limit", "near_limit_critical"}
    assert "absolute_budget_exceeded" in found("--budget 15999")


def test_a_missing_critical_scenario():
    project("scenario: {vault::Liquidate: {critical: true}, vault::Other: {}}\n")
    missing = {name for name, s in report("run a.log", 3).scenarios().items()
               if "missing_critical_scenario" in diagnostics(s)}
    assert missing == {"vault::Liquidate"}


def test_from_the_baseline():
    project()
    save_then(deposit(price=6_000))
    assert "+2,000 in vault::Deposit > oracle::Price" in found()["regression_exceeded"]["evidence"]
    assert "stale_baseline" in found("--focus vault") and "baseline_improved" not in found()
    save_then(deposit())
    assert "baseline save" in sh("cu-ci compare a.log").out


@pytest.mark.parametrize("requested, units, fires", [(True, 300_000, True), (True, 700_001, False),
                                                     (False, 300_000, False)])
def test_a_limit_far_above_the_cost_counts_only_when_it_was_requested(requested, units, fires):
    calls = [builtin(BUDGET)] * requested + [Call("A", units)]
    write("a.log", reply(transaction(*calls, limit=1_400_000)))
    assert ("over_requested_compute" in found()) == fires


def test_many_writable_accounts():
    for count in (15, 16):
        keys = [{"pubkey": VAULT, "writable": n < count} for n in range(20)]
        write("a.log", reply(deposit().lines(), transaction={"message": {"accountKeys": keys}}))
        assert ("high_writable_accounts" in found()) == (count == 16)


def test_pda_noise():
    project("", *(Call("A", cu) for cu in (9_000, 10_501, 12_002)))
    assert "pda_noise" not in found()
    project("", *(Call("A", cu) for cu in (9_000, 10_500, 13_500)))
    assert "tolerate_pda_noise" in found()["pda_noise"]["recommendation"]


@pytest.mark.parametrize("calls, evidence", [
    ([Call("A", cu) for cu in (8_777, 9_000, 12_000)], "it costs 9,000 CU in one sample and 12,000 in another"),
    ([deposit(9_900, 7_000), deposit(12_000, 4_000)], "oracle::Price costs 4,000 CU in one sample and 7,000 in")])
def test_pda_noise_names_two_figures_that_are_whole_steps_apart(calls, evidence):
    project("", *calls)
    assert evidence in found()["pda_noise"]["evidence"]


@pytest.mark.parametrize("one, other", [(9_000, 99_000), (150, 1_650)])
def test_steps_that_no_search_could_take_are_not_pda_noise(one, other):
    project("", Call("A", one), Call("A", other))
    assert "pda_noise" not in found()
    project("", Call("A", one))
    save_then(Call("A", other))
    assert "pda_noise" not in found()


def test_an_unnamed_row_of_several_shapes():
    project("", Call("", 900, [TRANSFER]), Call("", 70, [TRANSFER]))
    assert "mixed_instructions" not in found()
    project("", Call("", 900, [TRANSFER]), Call("", 70))
    assert "CU_SCENARIO" in found()["mixed_instructions"]["recommendation"]
