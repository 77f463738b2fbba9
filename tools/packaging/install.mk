# Installing and packaging. The top of the Makefile lists the targets.

.PHONY: install uninstall dist deb

PACKAGE := tsb-tools
PREFIX ?= /usr/local
# Only some shells expand the tilde in PREFIX=~/.local, and the recipes quote it.
override PREFIX := $(patsubst ~/%,$(HOME)/%,$(PREFIX))
BINDIR ?= $(PREFIX)/bin
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
MANDIR ?= $(PREFIX)/share/man
DOCDIR ?= $(PREFIX)/share/doc/$(PACKAGE)
COMPLETIONDIR ?= $(PREFIX)/share/bash-completion/completions

# $(call installed,FOLDER,FILES): their quoted paths there.
installed = $(foreach file,$(notdir $(2)),'$(DESTDIR)$(1)/$(file)')
INSTALLED_PAGES = $(foreach page,$(wildcard man/*.[0-9]), \
	$(call installed,$(MANDIR)/man$(subst .,,$(suffix $(page))),$(page)))
SPECIFICATION := $(wildcard format-spec/*.md format-spec/*.py)

install: all
	install -D -m 755 -t '$(DESTDIR)$(BINDIR)' $(TOOLS)
	install -D -m 644 -t '$(DESTDIR)$(INCLUDEDIR)' libtrace/tsb.h
	install -D -m 644 -t '$(DESTDIR)$(LIBDIR)' $(BUILD)/lib/libtsb.a $(SHARED_LIBRARY)
	ln -sf $(notdir $(SHARED_LIBRARY)) '$(DESTDIR)$(LIBDIR)/$(SONAME)'
	ln -sf $(SONAME) '$(DESTDIR)$(LIBDIR)/libtsb.so'
	sed -e 's|@PREFIX@|$(PREFIX)|; s|@LIBDIR@|$(LIBDIR)|; s|@INCLUDEDIR@|$(INCLUDEDIR)|' \
		-e 's|@VERSION@|$(VERSION)|; s|@LIBS@|$(strip $(TSB_LIBS))|' tools/packaging/tsb.pc.in | \
		install -D -m 644 /dev/stdin '$(DESTDIR)$(LIBDIR)/pkgconfig/tsb.pc'
	for page in man/*.[0-9]; do \
		install -D -m 644 -t '$(DESTDIR)$(MANDIR)'/man$${page##*.} $$page || exit; done
	install -D -m 644 -t '$(DESTDIR)$(DOCDIR)/format-spec' $(SPECIFICATION)
	sed 's|@TOOLS@|$(notdir $(TOOLS))|' tools/packaging/completion.bash | \
		install -D -m 644 /dev/stdin '$(DESTDIR)$(COMPLETIONDIR)/$(PACKAGE)'
	for link in $(call installed,$(COMPLETIONDIR),$(TOOLS)); do \
		ln -sf $(PACKAGE) "$$link" || exit; done
	$(refresh_loader)

uninstall:
	rm -f $(call installed,$(BINDIR),$(TOOLS)) $(call installed,$(INCLUDEDIR),tsb.h) \
		$(call installed,$(LIBDIR),libtsb.a libtsb.so $(SONAME) $(SHARED_LIBRARY)) \
		$(call installed,$(LIBDIR)/pkgconfig,tsb.pc) $(INSTALLED_PAGES) \
		$(call installed,$(DOCDIR)/format-spec,$(SPECIFICATION)) \
		$(call installed,$(COMPLETIONDIR),$(PACKAGE) $(TOOLS))
	$(refresh_loader)

# The loader finds libraries in the system's folders only through its cache.
refresh_loader = $(if $(DESTDIR),,$(if $(filter /usr/%,$(LIBDIR)),-ldconfig))

# The tracked files; in a tree that came from a tarball, all but what was built.
dist: | $(AFTER_DEPS)
	@mkdir -p $(BUILD)
	if [ -e .git ]; then git ls-files -z; else find .ci .clang-* .gitignore Makefile *.md examples \
		format-spec libtrace man tests tools \( -name __pycache__ -o -name node_modules \) -prune -o \
		-type f -print0; fi | \
		tar --null -T - --owner=0 --group=0 --transform 's|^|$(PACKAGE)-$(VERSION)/|S' \
		-czf $(BUILD)/$(PACKAGE)-$(VERSION).tar.gz

deb: all
	rm -rf $(BUILD)/deb
	$(MAKE) install DESTDIR=$(abspath $(BUILD))/deb/root PREFIX=/usr \
		LIBDIR=/usr/lib/$$(dpkg-architecture -qDEB_HOST_MULTIARCH)
	tools/packaging/deb.sh $(BUILD)/deb $(PACKAGE) $(VERSION)
