# make dist      the source of the last commit, as a tarball
# make deb       a Debian package of this build
# make static    the filters and cu-ci with no shared library, in $(BUILD)/static
# make prebuilt  every program with its libraries linked in, as a tarball; CPU=arm64 cross-compiles
# make npm       the same as two npm packages, in $(BUILD)/npm
# make formula   a Homebrew formula for the source tarball, or for the one at SOURCE_URL

RELEASE := cu-tools-$(VERSION)

# Platforms go by npm's names.
SYSTEM := $(shell uname | tr A-Z a-z)
OWN_CPU := $(if $(filter arm64 aarch64,$(shell uname -m)),arm64,x64)
CPU := $(OWN_CPU)
PREBUILT := $(RELEASE)-$(SYSTEM)-$(CPU)
PREBUILT_BUILD := $(BUILD)/$(SYSTEM)-$(CPU)

.PHONY: dist deb static prebuilt prebuilt-libraries npm formula

dist:
	@mkdir -p $(BUILD)
	git archive --prefix=$(RELEASE)/ --output=$(BUILD)/$(RELEASE).tar.gz HEAD

deb: all
	rm -rf $(BUILD)/deb
	$(MAKE) install PREFIX=/usr DESTDIR=$(BUILD)/deb/debian/cu-tools
	tools/release/package-deb.sh $(BUILD)/deb $(VERSION) $(BUILD)

static: core
	rm -rf $(BUILD)/static
	$(MAKE) core BIN=$(BUILD)/static LDFLAGS='$(LDFLAGS) -static'

ifeq ($(SYSTEM),darwin)
# macOS has no static programs. The linker takes Homebrew's archives from a folder with no dylib.
PREBUILT_FLAGS = LDFLAGS='-L$(PREBUILT_BUILD)/archives'

prebuilt-libraries:
	mkdir -p $(PREBUILT_BUILD)/archives
	for name in yaml xxhash md sodium; do \
	    ln -sf "$$(brew --prefix)/lib/lib$$name.a" $(PREBUILT_BUILD)/archives || exit; done
else
TRIPLET := $(if $(filter arm64,$(CPU)),aarch64,x86_64)-linux-gnu
SYSROOT := $(CACHE)/sysroot-$(CPU)-$(firstword $(shell cksum < tools/release/sysroot.sh))
PREBUILT_FLAGS = $(if $(filter $(OWN_CPU),$(CPU)),,CC=$(TRIPLET)-gcc AR=$(TRIPLET)-ar NO_COMPLETIONS=1) \
    CPPFLAGS='-isystem $(SYSROOT)/usr/include -isystem $(SYSROOT)/usr/include/$(TRIPLET)' \
    LDFLAGS='-static -s -L$(SYSROOT)/usr/lib/$(TRIPLET)' LDLIBS=tools/release/resolver.c \
    PKG_CONFIG='env PKG_CONFIG_LIBDIR=$(SYSROOT)/usr/lib/$(TRIPLET)/pkgconfig pkg-config --static'

prebuilt-libraries: $(SYSROOT)/ready

$(SYSROOT)/ready:
	MAKEFLAGS= CC=$(TRIPLET)-gcc tools/release/sysroot.sh $(subst x64,amd64,$(CPU)) $(TRIPLET) $(SYSROOT)
endif

prebuilt: prebuilt-libraries
	rm -rf $(BUILD)/$(PREBUILT)
	$(MAKE) install BUILD=$(PREBUILT_BUILD) PREFIX=$(abspath $(BUILD))/$(PREBUILT) DESTDIR= $(PREBUILT_FLAGS)
	tar -czf $(BUILD)/$(PREBUILT).tar.gz -C $(BUILD) $(PREBUILT)

npm: prebuilt
	tools/release/package-npm.sh $(BUILD)/$(PREBUILT) $(VERSION) $(SYSTEM) $(CPU) $(BUILD)/npm

SOURCE_URL ?= file://$(abspath $(BUILD))/$(RELEASE).tar.gz

formula: dist
	sed -e 's|@URL@|$(SOURCE_URL)|' -e "s|@SHA256@|$$(shasum -a 256 < $(BUILD)/$(RELEASE).tar.gz | cut -c 1-64)|" \
	    tools/release/cu-tools.rb > $(BUILD)/cu-tools.rb
