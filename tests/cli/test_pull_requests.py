"""How often the gate is wrong about simulated pull requests."""
import pytest
from pull_requests import KINDS, percent_wrong

TRIALS = 200
# Without names, a test that replaces another cannot be told from a rise.
TELLABLE = [kind for kind in KINDS if kind != "one test replaces another"]


@pytest.mark.parametrize("kind", KINDS)
def test_with_test_names_it_is_never_wrong(kind):
    assert percent_wrong(kind, "test names", TRIALS) == 0


@pytest.mark.parametrize("kind", TELLABLE)
def test_without_names_it_raises_no_false_alarm_and_seldom_misses(kind):
    must_stop = KINDS[kind][1]
    assert percent_wrong(kind, "no names", TRIALS) <= (2 if must_stop else 0)


@pytest.mark.parametrize("kind", TELLABLE)
def test_with_random_keys_it_is_mostly_right(kind):
    must_stop = KINDS[kind][1]
    assert percent_wrong(kind, "no names, random keys", TRIALS) <= (15 if must_stop else 2)
