# make         builds into build/bin           make check     the units and the core's tests
# make core    the filters and cu-ci alone     make test      the product's own tests
# make deps    installs what they need         make test-all  also packages, sanitizers and Rust
# make demo    shows a regression caught       make lint      formatters, linters and type checks
# make bench   measures speed and memory       make fuzz      each fuzz target for ten minutes
# make install honours PREFIX and DESTDIR      V=1            prints each command whole
#
# A tool's own targets are in its build.mk, and the tests' in tests/*.mk.
# All of them keep to GNU make 3.81 and BSD tools, which are what macOS has.

PREFIX ?= /usr/local
BUILD ?= build
BIN := $(BUILD)/bin
# For large builds, which are the same for every clone.
CACHE := $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/cu-tools
CFLAGS ?= -O3 -g
VERSION := $(shell sed -n 's/^.define CU_VERSION "\(.*\)"/\1/p' include/cu/base.h)

.PHONY: all core deps build-packages install clean
.DELETE_ON_ERROR:
.SECONDARY:
all:

include tools/release/libraries.mk

WARNINGS := -Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla
LANGUAGE := -std=c11 -D_XOPEN_SOURCE=700 -D_DEFAULT_SOURCE -D_DARWIN_C_SOURCE
INCLUDES := -Iinclude -iquote lib -iquote tools -iquote $(BUILD)/generated $(LIBRARY_INCLUDES)
COMPILE = $(CC) $(LANGUAGE) $(INCLUDES) $(CPPFLAGS) $(WARNINGS) $(CFLAGS) -pthread
LINK = $(COMPILE) $(LDFLAGS) $(AS_NEEDED) -o $@ $(filter %.c %.o,$^) $(filter %.a,$^) $(LIBS) \
    $(CORE_LIBS) $(LDLIBS)
# Starts a recipe's line: makes the target's folder, and prints a word and the target, or under V=1
# the command that follows. `make -s` prints neither.
SILENT := $(findstring s,$(filter-out --%,$(firstword $(MAKEFLAGS))))
step = $(if $(V),,@$(if $(SILENT),,printf '%-6s %s\n' $1 $@;))mkdir -p $(@D) &&

sources_in = $(wildcard $(addsuffix /*.c,$1) $(addsuffix /*/*.c,$1))
objects_in = $(patsubst %.c,$(BUILD)/obj/%.o,$(call sources_in,$1))
# A tool as a part of another program.
parts_of = $(filter-out %/main.o,$(call objects_in,$(addprefix tools/,$1)))

SOURCES := $(call sources_in,lib tools/*)
FILTERS := cu-parse cu-tree cu-scope cu-budget cu-baseline cu-diagnose cu-render
ALL_PROGRAMS := $(patsubst tools/%/main.c,%,$(wildcard tools/*/main.c))
CORE_PROGRAMS := $(filter $(FILTERS) cu-ci cu-record,$(ALL_PROGRAMS))
LEFT_OUT := $(strip $(foreach name,$(ALL_PROGRAMS),$(if $(call lacking,$(name)),$(name))))
PROGRAMS := $(filter-out $(LEFT_OUT),$(ALL_PROGRAMS))

LIBCORE := $(BUILD)/lib/core.a
LIBNET := $(BUILD)/lib/net.a
LIBSBF := $(BUILD)/lib/sbf.a
# Headers that the build writes. A tool adds its own.
GENERATED :=

core: $(CORE_PROGRAMS:%=$(BIN)/%)

all: core $(PROGRAMS:%=$(BIN)/%)
	@$(foreach name,$(LEFT_OUT),echo "left out $(name), which needs $(call lacking,$(name))";) :

include $(wildcard tools/*/build.mk tools/*/*/build.mk tests/*.mk)

$(BUILD)/obj/%.o: %.c | core-libraries $(GENERATED)
	$(call step,CC) $(COMPILE) -MMD -MP -c -o $@ $<

$(LIBCORE): $(call objects_in,$(filter-out lib/net lib/sbf,$(wildcard lib/*)))
$(LIBNET): $(call objects_in,lib/net)
$(LIBSBF): $(call objects_in,lib/sbf)

$(BUILD)/lib/%.a:
	$(call step,AR) rm -f $@ && $(AR) qcs $@ $^

# A program is its own folder, the lib folders that it uses, and the tools that it chains.
define program
$(BIN)/$1: LIBS += $(call libs_of,$(NEEDS_$1))
$(BIN)/$1: $(call objects_in,tools/$1) $(if $(filter libcurl,$(NEEDS_$1)),$(LIBNET)) \
    $(if $(filter cu-elf cu-trace,$1),$(LIBSBF)) $(LIBCORE)
	$$(call step,LINK) $$(LINK)
endef
$(foreach name,$(ALL_PROGRAMS),$(eval $(call program,$(name))))

$(BIN)/cu-trace: $(call parts_of,cu-parse cu-tree)
# Of the programs that cu-ci starts, it holds only the flags.
STARTED := cu-record cu-bench cu-comment cu-elf cu-trace cu-replay
$(BIN)/cu-ci: $(call parts_of,$(FILTERS)) $(filter %/options.o,$(call parts_of,$(STARTED)))

deps: build-packages

build-packages:
	.ci/install-packages build

SHARE = $(DESTDIR)$(PREFIX)/share

install:: all
	install -d "$(DESTDIR)$(PREFIX)/bin" "$(DESTDIR)$(PREFIX)/include/cu" "$(SHARE)/cu-tools/schemas" \
	    "$(SHARE)/doc/cu-tools/docs"
	install -m 755 $(PROGRAMS:%=$(BIN)/%) "$(DESTDIR)$(PREFIX)/bin"
	install -m 644 include/cu/marker.* "$(DESTDIR)$(PREFIX)/include/cu"
	install -m 644 tools/share/* "$(SHARE)/cu-tools"
	install -m 644 schemas/*.json "$(SHARE)/cu-tools/schemas"
	install -m 644 README.md LICENSE "$(SHARE)/doc/cu-tools"
	install -m 644 docs/* "$(SHARE)/doc/cu-tools/docs"
	for section in 1 5 7; do install -d "$(SHARE)/man/man$$section" && \
	    install -m 644 man/*.$$section "$(SHARE)/man/man$$section" || exit; done

# The programs write their own completions, which those of another platform cannot do here.
ifndef NO_COMPLETIONS
install:: all
	install -d "$(SHARE)/bash-completion/completions" "$(SHARE)/zsh/site-functions" \
	    "$(SHARE)/fish/vendor_completions.d"
	for name in $(PROGRAMS); do \
	    $(BIN)/$$name --completions bash > "$(SHARE)/bash-completion/completions/$$name" && \
	    $(BIN)/$$name --completions zsh > "$(SHARE)/zsh/site-functions/_$$name" && \
	    $(BIN)/$$name --completions fish > "$(SHARE)/fish/vendor_completions.d/$$name.fish" \
	    || exit; done
endif

clean:
	rm -rf $(BUILD)

-include $(SOURCES:%.c=$(BUILD)/obj/%.d)
