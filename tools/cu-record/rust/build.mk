# The Rust files are compiled in, so that the wrapper needs no file but itself.
GENERATED += $(patsubst tools/cu-record/rust/hooks/%,$(BUILD)/generated/hooks/%.inc,$(wildcard tools/cu-record/rust/hooks/*.rs))

$(BUILD)/generated/hooks/%.inc: tools/cu-record/rust/hooks/%
	$(call step,EMBED) od -An -v -tu1 $< | sed 's/[0-9][0-9]*/&,/g' > $@
