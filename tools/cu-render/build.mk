# The page's style and script are compiled in, as lists of bytes.
GENERATED += $(patsubst tools/cu-render/page/%,$(BUILD)/generated/%.inc,$(wildcard tools/cu-render/page/report.*))

$(BUILD)/generated/report.%.inc: tools/cu-render/page/report.%
	@mkdir -p $(@D)
	od -An -v -tu1 $< | sed 's/[0-9][0-9]*/&,/g' > $@

install::
	install -d "$(SHARE)/cu-tools"
	install -m 644 tools/cu-ci/share/* "$(SHARE)/cu-tools"
