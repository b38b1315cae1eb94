.PHONY: bench-replay
bench-replay: all | test-deps
	$(PYTHON) tests/speed/replay.py $(BUILD)
