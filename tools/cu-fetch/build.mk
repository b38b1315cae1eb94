$(BUILD)/bin/cu-fetch: LIBS += -lcurl
TOOL_LIBS += -lcurl
