# The page's style and script are compiled in, as lists of bytes.
GENERATED += $(patsubst tools/cu-render/html/%,$(BUILD)/generated/%.inc,$(wildcard tools/cu-render/html/report.*))

$(BUILD)/generated/report.%.inc: tools/cu-render/html/report.%
	$(call step,EMBED) od -An -v -tu1 $< | sed 's/[0-9][0-9]*/&,/g' > $@

# So are the functions of the limits modules.
GENERATED += $(BUILD)/generated/limits_lookup.ts.inc $(BUILD)/generated/limits_lookup.rs.inc

$(BUILD)/generated/limits_lookup.%.inc: tools/cu-render/limits_lookup.%
	$(call step,EMBED) od -An -v -tu1 $< | sed 's/[0-9][0-9]*/&,/g' > $@
