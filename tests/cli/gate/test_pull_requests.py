"""How often the gate is wrong about simulated pull requests."""
import pytest
from pull_requests import (EDITS, NO_NAMES, RANDOM_KEYS, WITH_LUCK, WITHOUT_LUCK, percent_stopped, refactor, rise,
                           same_program)

TRIALS = 100
# Nothing tells a test that replaces another from one that was rewritten and rose, once the program has changed.
TELLABLE = [edit for edit in EDITS if edit != "replaces a test with another"]
# A plain log shows none of the other edits.
IN_PLAIN_LOGS = ["nothing", "adds a test", "removes a test", "runs only some tests"]


@pytest.mark.parametrize("edit", EDITS)
def test_with_luck_no_rise_passes(edit):
    assert percent_stopped(edit, rise, WITH_LUCK, TRIALS) == 100


@pytest.mark.parametrize("edit", TELLABLE)
def test_with_luck_no_refactor_stops(edit):
    assert percent_stopped(edit, refactor, WITH_LUCK, TRIALS) == 0


@pytest.mark.parametrize("edit", EDITS)
def test_without_luck_the_same_program_passes_and_only_whole_steps_hide(edit):
    assert percent_stopped(edit, same_program, WITHOUT_LUCK, TRIALS) == 0
    assert percent_stopped(edit, rise, WITHOUT_LUCK, TRIALS) >= 99


@pytest.mark.parametrize("edit", IN_PLAIN_LOGS)
@pytest.mark.parametrize("mode, alarms, misses", [(NO_NAMES, 0, 3), (RANDOM_KEYS, 2, 20)])
def test_a_plain_log_is_mostly_right(edit, mode, alarms, misses):
    assert percent_stopped(edit, refactor, mode, TRIALS) <= alarms
    assert percent_stopped(edit, rise, mode, TRIALS) >= 100 - misses
