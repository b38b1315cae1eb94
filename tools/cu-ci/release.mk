# make dist     the source of the last commit, as a tarball
# make deb      a Debian package of this build
# make static   the filters and cu-ci with no shared library, in $(BUILD)/static

RELEASE := cu-tools-$(VERSION)
STATIC_PROGRAMS := cu-parse cu-tree cu-scope cu-budget cu-baseline cu-diagnose cu-render cu-ci

.PHONY: dist deb static

dist:
	@mkdir -p $(BUILD)
	git archive --prefix=$(RELEASE)/ --output=$(BUILD)/$(RELEASE).tar.gz HEAD

deb: all
	rm -rf $(BUILD)/deb
	$(MAKE) install PREFIX=/usr DESTDIR=$(BUILD)/deb/debian/cu-tools
	tools/cu-ci/package-deb.sh $(BUILD)/deb $(VERSION) $(BUILD)

static: $(STATIC_PROGRAMS:%=$(BUILD)/static/%)

$(BUILD)/static/%: $(BUILD)/obj/tools/%/main.o $(ARCHIVE)
	@mkdir -p $(@D)
	$(LINK) -static
