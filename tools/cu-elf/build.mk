ELF_LIBS := -lelf -liberty -lmd
$(BUILD)/bin/cu-elf: LIBS += $(ELF_LIBS)
TOOL_LIBS += $(ELF_LIBS)
