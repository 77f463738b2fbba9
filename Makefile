# make [all]    build into build/          make deps          install what is missing
# make demo     run the headline pipeline  make test          the tests; ONLY='fft stat' picks some
# make lint     formatters and linters     make test-corpus   public data, CORPUS=DIR
# make bench    speed, as ratios           make test-install  the tarball, the package and a clone
# make install  under PREFIX and DESTDIR   make test-cluster  a real Slurm job array; needs root
# make uninstall                           make test-asan     under ASan and UBSan
# make dist     a source tarball           make test-tsan     the threaded code under TSan
# make deb      a Debian package           make fuzz          FUZZ_SECONDS for each target
#                                          make test-compiler the headline, built by CC or CONDA=gcc=8
#                                          make test-mutants  that the tests fail when a tool does
# make python   the module, for the tests  make test-arrow    it with pyarrow, polars and DuckDB
# make screenshot  the README's picture    make test-browser  ts-explore's page, in Chromium

BUILD := build
CFLAGS ?= -O2 -g
WARNINGS := -Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla \
	$(if $(WERROR),-Werror)
# Fused multiply-adds would make real costs differ between machines.
LANGUAGE := -std=c11 -D_GNU_SOURCE -pthread -ffp-contract=off -ftree-vectorize

VERSION := $(shell sed -n 's/.*define TSB_VERSION "\(.*\)"/\1/p' libtrace/tsb.h)
SONAME := libtsb.so.$(firstword $(subst ., ,$(VERSION)))

# Asked once, and not before it is needed: `make deps` may be about to install it.
LIBDEFLATE ?= $(eval LIBDEFLATE := $(shell pkg-config --exists libdeflate && echo yes))$(LIBDEFLATE)
FEATURES = $(if $(filter yes,$(LIBDEFLATE)),-DHAVE_LIBDEFLATE)
TSB_LIBS = $(if $(FEATURES),-ldeflate) -lz -lm -pthread

INCLUDES := -Ilibtrace -Itools
COMPILE = $(CC) $(LANGUAGE) $(WARNINGS) $(FEATURES) $(INCLUDES) $(CPPFLAGS) $(CFLAGS)

LIBRARY_SOURCES := $(wildcard libtrace/*.c libtrace/*/*.c)
MODULE_SOURCES := $(wildcard tools/*/*.c tools/*/*/*.c)
objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(1))

TOOLS := $(patsubst tools/%.c,$(BUILD)/bin/%,$(wildcard tools/ts-*.c))
ARCHIVES := $(BUILD)/obj/modules.a $(BUILD)/lib/libtsb.a
SHARED_LIBRARY := $(BUILD)/lib/libtsb.so.$(VERSION)

# In `make -j deps test`, whatever needs the packages waits for them.
AFTER_DEPS := $(filter deps,$(MAKECMDGOALS))

.PHONY: all deps demo clean FORCE
.DELETE_ON_ERROR:
.SECONDARY:

all: $(TOOLS) $(BUILD)/lib/libtsb.a $(SHARED_LIBRARY)

deps:
	@tools/packaging/deps.sh $(filter-out deps,$(MAKECMDGOALS))

demo: export PATH := $(abspath $(BUILD))/bin:$(PATH)
demo: all
	@exec </dev/null; set -x; ts-solve --idastar | ts-fft | ts-smooth -n4 > spec.tsv
	@head -n 6 spec.tsv

clean:
	rm -rf $(BUILD)

# $(call remember,TEXT) touches the target only when the text has changed.
remember = @mkdir -p $(@D); text='$(subst ','\'',$(1))'; \
	[ "$$text" = "$$(cat $@ 2>/dev/null)" ] || printf '%s\n' "$$text" >$@

$(BUILD)/flags: FORCE | $(AFTER_DEPS)
	$(call remember,$(CC) $(LANGUAGE) $(WARNINGS) $(FEATURES) $(CPPFLAGS) $(CFLAGS) $(LDFLAGS))

$(BUILD)/sources: FORCE
	$(call remember,$(LIBRARY_SOURCES) $(MODULE_SOURCES) $(PAGE_SOURCES))

$(BUILD)/obj/%.o: %.c $(BUILD)/flags
	@mkdir -p $(@D)
	$(COMPILE) -MMD -MP -c -o $@ $<

$(BUILD)/obj/libtrace/%.o: INCLUDES := -Ilibtrace -fPIC -fvisibility=hidden
$(BUILD)/obj/tools/plot/templates.o: $(wildcard tools/plot/*.gp)

# page_html.c includes ts-explore's page.
PAGE_SOURCES := $(sort $(wildcard $(addprefix tools/explore/page/*.,html css js)))
PAGE_SCRIPT := $(BUILD)/obj/tools/explore/page.mjs
$(PAGE_SCRIPT): tools/explore/join_page.sh $(PAGE_SOURCES) $(BUILD)/sources
	@mkdir -p $(@D)
	$< tools/explore/page >$@
$(BUILD)/obj/tools/explore/page_html.o: $(PAGE_SCRIPT)
$(BUILD)/obj/tools/explore/page_html.o: INCLUDES += -DPAGE_SCRIPT='"$(PAGE_SCRIPT)"'

$(BUILD)/lib/libtsb.a: $(call objects,$(LIBRARY_SOURCES))
$(BUILD)/obj/modules.a: $(call objects,$(MODULE_SOURCES))
$(ARCHIVES): $(BUILD)/sources
	@mkdir -p $(@D)
	@rm -f $@
	$(AR) qcs $@ $(filter %.o,$^)

# Hidden visibility is not enough: gcc exports any function that it clones for vector units.
EXPORTS := $(BUILD)/obj/libtrace/exports.map
$(EXPORTS): libtrace/tsb.h
	@mkdir -p $(@D)
	@(echo '{ global:'; sed -n '/^static\|^typedef/!s/^[a-z].*[ *]\(tsb_[a-z_]*\)(.*/\1;/p' $<; echo 'local: *; };') >$@

$(SHARED_LIBRARY): $(call objects,$(LIBRARY_SOURCES)) $(EXPORTS)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -shared -Wl,-soname,$(SONAME),--version-script=$(EXPORTS) \
		-o $@ $(filter %.o,$^) $(TSB_LIBS)

# FFTW is under the GPL, so it stays out of every other tool.
$(BUILD)/bin/ts-fft: LDLIBS += -lfftw3 -lfftw3f
$(BUILD)/bin/ts-explore: LDLIBS += -lmicrohttpd

# Each program keeps only the libraries that it calls.
define link
@mkdir -p $(@D)
$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ -Wl,--as-needed $(LDLIBS) -lyaml -lyajl -lcsv -lgif -lpng $(TSB_LIBS)
endef

$(BUILD)/bin/%: $(BUILD)/obj/tools/%.o $(ARCHIVES)
	$(link)

include tools/packaging/install.mk tests/tests.mk libtrace/python/python.mk

-include $(wildcard $(BUILD)/obj/*/*.d $(BUILD)/obj/*/*/*.d $(BUILD)/obj/*/*/*/*.d)
