"""Markers and readings. A reading costs 101, and a marker line 100 or its length."""
import pytest
from calls import ORACLE, Call, codes, log, reading
from harness import report, transactions, write

pytestmark = pytest.mark.usefixtures("both_builds")


def begin(name, more=""):
    return f"CU_PROFILER_BEGIN name={name}{more}"


def end(name, more=""):
    return f"CU_PROFILER_END name={name}{more}"


def run(*steps, **more):
    write("a.log", log(Call("A", 50_000, [reading(s) if isinstance(s, int) else s for s in steps], **more)))
    return transactions("a.log")[0]


def figures(found):
    return [(s["name"], s.get("bracketed_cu"), s.get("units_estimated")) for s in found.get("scopes", [])]


@pytest.mark.parametrize("name, wanted", [
    ("45_marker_empty_cu_then_end", [("empty", 101, 0)]),
    ("46_marker_empty_end_then_cu", [("empty", 205, 4)]),
    ("48_marker_nested", [("outer", 1141, 1141 - 3 * 101 - 2 * 100), ("inner", 612, 511)]),
    ("50_marker_repeated", [("iter", 108, 7), ("iter", 116, 15), ("iter", 123, 22), ("iter", 130, 29)]),
    ("54_marker_cpi_marked_callee", [("cpi", 2343, 2343 - 5 * 101 - 4 * 100), ("outer", 931, 428),
                                     ("inner", 402, 301)]),
    ("43_empty_bracket", [("segment 1", 101, 0), ("segment 2", 101, 0)])])
def test_recorded_markers(name, wanted):
    assert figures(transactions(f"$FIXTURES/runtime/{name}.log")[0]) == wanted


def test_a_scope_in_a_callee_has_its_callers_as_parent():
    scopes = transactions("$FIXTURES/runtime/54_marker_cpi_marked_callee.log")[0]["scopes"]
    assert [(s["frame"], s.get("parent")) for s in scopes] == [([0], None), ([0, 0], "cpi"), ([0, 0], "outer")]


def test_readings_before_both_markers():
    found = run(9000, begin("a"), 8000, end("a"), 7000, begin("b"), 6500, end("b"))
    assert figures(found) == [("a", 1000, 799), ("b", 500, 299)]


def test_markers_with_their_own_figure():
    found = run(begin("a", " cu=9000"), "CU_PROFILER_POINT name=half cu=1395000", end("a", " x cu=5000"))
    assert figures(found) == [("a", 4000, 4000 - 2 * 101 - 2 * 100)]
    assert [(p["name"], p["scope"], p["units_so_far"]) for p in found["points"]] == [("half", "a", 5000)]


def test_a_long_marker_costs_its_length():
    name = "n" * 200
    found = run(begin("a"), 9000, begin(name), end(name), 7000, end("a"))
    assert figures(found)[0] == ("a", 2000, 2000 - 101 - len(begin(name)) - len(end(name)))


def test_a_reading_across_a_call_is_not_beside_a_marker():
    assert figures(run(begin("a"), Call("B", 500, program=ORACLE), 8000, end("a"))) == [("a", None, None)]


@pytest.mark.parametrize("first, last", [("swap math {", " } // swap math"), ("BEGIN swap math", "END swap math")])
def test_other_dialects(first, last):
    assert figures(run(first, 9000, 8000, last)) == [("swap math", 1000, 899)]


def test_a_printed_struct_is_no_marker():
    found = run("Pool {", 9000, "loading", "more", 8000, "BEGIN soon")
    assert figures(found) == [("loading", 1000, 899)] and not codes(found)


@pytest.mark.parametrize("steps", [[begin("a"), 9000], [9000, end("a")],
                                   [begin("a"), 9000, begin("b"), 8000, 7000, end("a")]])
def test_unbalanced_markers_lower_confidence(steps):
    assert codes(run(*steps)) == {"unbalanced_markers"}
    assert report("run a.log").only()["confidence"]["level"] == "low"
    assert not codes(run(*steps, error="custom program error: 0x1"))


def test_readings_that_cannot_be_true_give_no_figure():
    assert figures(run(begin("a"), 100, 9000, end("a"), begin("b"), 900_000, 1, end("b"))) == [
        ("a", None, None), ("b", None, None)]


def test_unattributed_is_in_neither_a_call_nor_a_scope():
    inside, outside = Call("B", 10_000, program=ORACLE), Call("C", 20_000, program=ORACLE)
    run(begin("a"), 900_000, inside, begin("b"), 880_000, 879_000, end("b"), 870_000, end("a"), outside)
    assert report("run a.log").only()["measurement"]["unattributed_pct"] == 100 * 30_000 / 80_000
