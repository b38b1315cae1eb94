$(BUILD)/bin/cu-comment: LIBS += -lcurl
