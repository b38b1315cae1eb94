"""Runs each test in an empty folder and under a deadline, and ends with a plain count."""
from pathlib import Path

import pytest

COLD_BUILD_SECONDS = 7200


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(params=["build", pytest.param("build/sanitized", marks=pytest.mark.builds)])
def both_builds(request, monkeypatch):
    """Runs a test again under ASan and UBSan."""
    monkeypatch.setenv("CU_BUILD", str(Path(__file__).resolve().parent.parent / request.param))


def pytest_collection_modifyitems(items):
    """A file that is not named test_* is a benchmark, or builds many versions of a runtime."""
    for item in items:
        marks = {mark.name for mark in item.iter_markers()}
        if marks & {"builds", "toolchains"} or not item.path.name.startswith("test_"):
            item.add_marker(pytest.mark.timeout(COLD_BUILD_SECONDS))


def pytest_unconfigure(config):
    reporter = config.pluginmanager.get_plugin("terminalreporter")
    if reporter and not hasattr(config, "workerinput"):
        count = {kind: len(reporter.stats.get(kind, [])) for kind in ("passed", "failed", "error")}
        print(f"{count['passed']} passed, {count['failed'] + count['error']} failed")
