# Which libraries each program needs, and whether this machine has them.
PKG_CONFIG ?= pkg-config

CORE_NEEDS := yaml-0.1 zlib libxxhash libmd
NEEDS_cu-fetch := libcurl
NEEDS_cu-comment := libcurl
NEEDS_cu-replay := libcurl
NEEDS_cu-bench := libcurl libsodium
OPTIONAL := libcurl libsodium

# `make deps GOAL` must install before it looks. Make remakes an included file first and then
# starts again, so the packages are installed as the recipe of one.
ifneq ($(filter deps,$(MAKECMDGOALS)),)
ifndef MAKE_RESTARTS
-include $(BUILD)/packages.mk
$(BUILD)/packages.mk: build-packages
	@mkdir -p $(@D) && rm -f $@ && touch $@
endif
endif

FOUND := $(shell for name in $(CORE_NEEDS) $(OPTIONAL); do \
    $(PKG_CONFIG) --exists $$name 2>/dev/null && echo $$name; done)

ask = $(if $(strip $2),$(shell $(PKG_CONFIG) $1 $2))
libs_of = $(call ask,--libs,$(filter $(FOUND),$1))
lacking = $(filter-out $(FOUND),$(NEEDS_$1))

LIBRARY_INCLUDES := $(patsubst -I%,-isystem %,$(call ask,--cflags-only-I,$(FOUND)))
CORE_LIBS := $(call libs_of,$(CORE_NEEDS)) -lm

# A program loads only the libraries that it uses.
ifeq ($(shell uname),Darwin)
AS_NEEDED := -Wl,-dead_strip_dylibs
CORE_LIBS += -liconv
else
AS_NEEDED := -Wl,--as-needed
endif

.PHONY: core-libraries
core-libraries:
	$(if $(filter-out $(FOUND),$(CORE_NEEDS)),$(error $(PKG_CONFIG) does not find \
	    $(filter-out $(FOUND),$(CORE_NEEDS)); run `make deps`))
