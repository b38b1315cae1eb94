# The Rust files are compiled in, so that the wrapper needs no file but itself.
GENERATED += $(BUILD)/generated/rust_hooks.inc

$(BUILD)/generated/rust_hooks.inc: $(sort $(wildcard tools/cu-record/rust/hooks/*.rs))
	$(call step,EMBED) for file in $^; do \
	    echo "{CU_LITERAL(\"$$(basename $$file .rs)\"), {(const char *)(const unsigned char[]){"; \
	    od -An -v -tu1 $$file | sed 's/[0-9][0-9]*/&,/g'; \
	    echo "}, $$(wc -c < $$file)}},"; \
	done > $@
