# make dist     the source of the last commit, as a tarball
# make deb      a Debian package of this build
# make static   the filters and cu-ci with no shared library, in $(BUILD)/static

RELEASE := cu-tools-$(VERSION)

.PHONY: dist deb static

dist:
	@mkdir -p $(BUILD)
	git archive --prefix=$(RELEASE)/ --output=$(BUILD)/$(RELEASE).tar.gz HEAD

deb: all
	rm -rf $(BUILD)/deb
	$(MAKE) install PREFIX=/usr DESTDIR=$(BUILD)/deb/debian/cu-tools
	tools/release/package-deb.sh $(BUILD)/deb $(VERSION) $(BUILD)

static:
	$(MAKE) core BUILD=$(BUILD)/static-build LDFLAGS=-static
	rm -rf $(BUILD)/static && cp -R $(BUILD)/static-build/bin $(BUILD)/static
