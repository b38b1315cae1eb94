# The page's style and script, and the functions of the limits modules, are compiled in as lists of bytes.
EMBEDDED := $(wildcard tools/cu-render/html/report.* tools/cu-render/limits_lookup.*)
GENERATED += $(patsubst %,$(BUILD)/generated/%.inc,$(EMBEDDED:tools/%=%))

$(BUILD)/generated/cu-render/%.inc: tools/cu-render/%
	$(call step,EMBED) od -An -v -tu1 $< | sed 's/[0-9][0-9]*/&,/g' > $@
