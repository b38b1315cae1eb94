# make         builds into build/bin       make test     runs every test
# make deps    installs what they need     make lint     runs the formatters, linters and type checks
# make demo    shows a regression caught   make install  honours PREFIX and DESTDIR
# make bench   measures speed and memory   make fuzz     runs each fuzz target for ten minutes
#
# A tool's own libraries and targets are in tools/*/build.mk, and the tests' in tests/*.mk.

PREFIX ?= /usr/local
BUILD ?= build
CFLAGS ?= -O3 -g
VERSION := $(shell sed -n 's/^.define CU_VERSION "\(.*\)"/\1/p' include/cu/base.h)

WARNINGS := -Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla
LANGUAGE := -std=c11 -D_XOPEN_SOURCE=700 -D_DEFAULT_SOURCE -D_DARWIN_C_SOURCE
INCLUDES := -Iinclude -iquote lib -iquote tools -iquote $(BUILD)/generated
COMPILE = $(CC) $(LANGUAGE) $(INCLUDES) $(CPPFLAGS) $(WARNINGS) $(CFLAGS) -pthread
# A program loads only the libraries that it uses.
AS_NEEDED := $(if $(filter Darwin,$(shell uname)),-Xlinker -dead_strip_dylibs,-Xlinker --as-needed)
LIBS := -lyaml -lz -lm
LINK = $(COMPILE) $(LDFLAGS) $(AS_NEEDED) -o $@ $(filter %.c %.o %.a,$^) $(LIBS) $(LDLIBS)

PROGRAMS := $(patsubst tools/%/main.c,%,$(wildcard tools/*/main.c))
SOURCES := $(wildcard lib/*.c tools/*/*.c)
OBJECTS := $(SOURCES:%.c=$(BUILD)/obj/%.o)
ARCHIVE := $(BUILD)/libcu.a
# Headers that the build writes. A tool adds its own.
GENERATED :=
# In `make -j deps all`, nothing may start before its compiler and headers are installed.
AFTER_PACKAGES := $(if $(filter deps,$(MAKECMDGOALS)),build-packages)

.PHONY: all demo deps build-packages install clean
.DELETE_ON_ERROR:
.SECONDARY:

all: $(PROGRAMS:%=$(BUILD)/bin/%)

include $(wildcard tools/*/build.mk tests/*.mk)

$(BUILD)/obj/%.o: %.c | $(AFTER_PACKAGES) $(GENERATED)
	@mkdir -p $(@D)
	$(COMPILE) -MMD -MP -c -o $@ $<

$(ARCHIVE): $(filter-out %/main.o,$(OBJECTS))
	@rm -f $@
	@$(AR) qcs $@ $^

$(BUILD)/bin/%: $(BUILD)/obj/tools/%/main.o $(ARCHIVE)
	@mkdir -p $(@D)
	$(LINK)

# Two real logs of one instruction: creating a token account, and then doing so under Token-2022.
demo: all
	@rm -rf $(BUILD)/demo && mkdir -p $(BUILD)/demo
	@cp fixtures/runtime/15_token_ata_create.log $(BUILD)/demo/main.log
	@cp fixtures/runtime/22_token2022_ata_create.log $(BUILD)/demo/branch.log
	@cd $(BUILD)/demo && PATH="$(abspath $(BUILD))/bin:$$PATH" && show() { echo; echo "\$$ $$*"; "$$@"; } && \
	    show cu-ci run main.log --format tree && show cu-ci baseline save main.log && \
	    { show cu-ci compare branch.log; test $$? = 1; }

deps: build-packages

build-packages:
	.ci/install-packages build

SHARE = $(DESTDIR)$(PREFIX)/share

install:: all
	install -d "$(DESTDIR)$(PREFIX)/bin" "$(DESTDIR)$(PREFIX)/include/cu" "$(SHARE)/cu-tools/schemas" \
	    "$(SHARE)/doc/cu-tools/docs" "$(SHARE)/bash-completion/completions" \
	    "$(SHARE)/zsh/site-functions" "$(SHARE)/fish/vendor_completions.d"
	install -m 755 $(PROGRAMS:%=$(BUILD)/bin/%) "$(DESTDIR)$(PREFIX)/bin"
	install -m 644 include/cu/* "$(DESTDIR)$(PREFIX)/include/cu"
	install -m 644 schemas/*.json "$(SHARE)/cu-tools/schemas"
	install -m 644 README.md LICENSE "$(SHARE)/doc/cu-tools"
	install -m 644 docs/* "$(SHARE)/doc/cu-tools/docs"
	for section in 1 5 7; do install -d "$(SHARE)/man/man$$section" && \
	    install -m 644 man/*.$$section "$(SHARE)/man/man$$section" || exit; done
	for name in $(PROGRAMS); do \
	    $(BUILD)/bin/$$name --completions bash > "$(SHARE)/bash-completion/completions/$$name" && \
	    $(BUILD)/bin/$$name --completions zsh > "$(SHARE)/zsh/site-functions/_$$name" && \
	    $(BUILD)/bin/$$name --completions fish > "$(SHARE)/fish/vendor_completions.d/$$name.fish" \
	    || exit; done

clean:
	rm -rf $(BUILD)

-include $(OBJECTS:.o=.d)
