"""`cu-ci --jobs` gives the bytes of one job, whether the threads' shares are merged or read again."""
import gzip

import pytest
from calls import LOGGER, VOTE, Call, builtin, log, random_transactions, record, text, transaction
from harness import read, sh, write

MEGABYTE = 1 << 20
LOGS = [transaction(*calls, limit=200_000 * len(calls)) for calls in random_transactions(seed=7, count=499)]
BLOCK = "".join(text(lines + builtin(VOTE).lines() * (at % 3), LOGGER) for at, lines in enumerate(LOGS))


def plain(megabytes):
    """Each block ends in a call of its own cost, so that a report cites lines from all over the file."""
    count = megabytes * MEGABYTE // len(BLOCK) + 1
    return "".join(BLOCK + log(Call(f"Late{number % 4}", 5_000 + number)) for number in range(count))


def signed(numbers):
    padding = ["Program log: " + "x" * 200] * 20
    return "".join(record(Call("Signed", 900 + number % 50, padding).lines(), number) for number in numbers)


def is_merged(arguments, jobs=3):
    one = sh(f"cu-ci {arguments} --format json", None)
    several = sh(f"cu-ci {arguments} --format json --jobs {jobs}", one.code)
    assert (several.out, several.err) == (one.out, one.err)
    notes = sh(f"cu-ci {arguments} --jobs {jobs} --verbose", one.code).err
    assert "was measured in" in notes
    return "reads it again" not in notes


@pytest.mark.parametrize("flags", ["", "--by file --budget 9000", "--by program --raw-logs", "--scenario a --by file"])
def test_one_log_in_slices(flags):
    write("a.log", plain(13))
    assert is_merged(f"run a.log {flags}")


def test_damage_in_a_later_slice_is_cited_at_its_true_line():
    before = plain(9) + log(Call("Late1", 9))
    cut = Call("Loud", 9_000_000).lines()[:-2] + ["Log truncated"]
    write("a.log", before + text(cut, LOGGER) + plain(1))
    assert is_merged("run a.log", jobs=2)
    cited = sh("cu-ci run a.log --jobs 2 --format json", None).out
    assert f"a.log:{before.count(chr(10)) + 1}: truncated" in cited


def test_files_and_slices_together_give_the_same_baseline():
    write("logs/a.log", "error: nothing ran\n")
    write("logs/b.log", plain(9).replace("\n", "\r\n"))
    write("logs/c.log.gz", gzip.compress(f"test one ... {log(Call('Late1', 9))}ok\n".encode()))
    write("logs/d.log", '{"cuProvenance":{"runtime":"r","seed":"1"}}\n' + log(Call("Cut", 9))[:-200])
    write("logs/e.log", signed(range(1_000)))
    assert is_merged("run logs --provenance seed=2")
    sh("rm logs/d.log; cu-ci baseline save logs --baseline one; cu-ci baseline save logs --baseline three --jobs 3")
    assert read("one") == read("three")


def test_signatures_are_merged_unless_two_shares_have_the_same():
    write("a.log", signed(range(2_000)))
    assert is_merged("run a.log", jobs=2)
    write("a.log", signed([*range(2_000), 5]))
    assert not is_merged("run a.log", jobs=2)


@pytest.mark.parametrize("start, end", [
    ("CU_SCENARIO all\n", ""), ("test one ... ", "ok\n"), ('{"cuCommand":{"argv":["x"]}}\n', ""),
    ("", log(Call("Wrapped", 9)).replace("invoke", "inv\noke")), ("", log(Call("Cut", 9))[:-200])],
    ids=["scenario", "test", "recording", "unread", "cut"])
def test_a_log_whose_lines_bear_on_distant_ones_is_read_by_one_job(start, end):
    write("a.log", start + plain(9) + end)
    assert not is_merged("run a.log --budget 100000", jobs=2)
