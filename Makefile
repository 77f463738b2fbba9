# make [all]    build into build/          make deps         install what is missing
# make demo     run the headline pipeline  make test         the tests
# make lint     formatters and linters     make test-corpus  public data, CORPUS=DIR
# make bench    speed, as ratios           make install      under PREFIX and DESTDIR

BUILD ?= build
CFLAGS ?= -O2 -g
WARNINGS := -Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla
# Fused multiply-adds would make real costs differ between machines.
LANGUAGE := -std=c11 -D_GNU_SOURCE -pthread -ffp-contract=off

LIBDEFLATE ?= $(shell pkg-config --exists libdeflate && echo yes)
ifeq ($(LIBDEFLATE),yes)
FEATURES := -DHAVE_LIBDEFLATE
TSB_LIBS := -ldeflate
endif
TSB_LIBS += -lz -lm -pthread

INCLUDES := -Ilibtrace -Itools
COMPILE = $(CC) $(LANGUAGE) $(WARNINGS) $(FEATURES) $(INCLUDES) $(CPPFLAGS) $(CFLAGS)

LIBRARY_SOURCES := $(wildcard libtrace/*.c)
MODULE_SOURCES := $(wildcard tools/*/*.c tools/*/*/*.c)
MAIN_SOURCES := $(wildcard tools/ts-*.c)
UNIT_SOURCES := $(wildcard tests/unit/*.c)
HELPER_SOURCES := $(wildcard tests/helpers/*.c)
objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(1))

TOOLS := $(MAIN_SOURCES:tools/%.c=$(BUILD)/bin/%)
UNITS := $(UNIT_SOURCES:%.c=$(BUILD)/%)
HELPERS := $(HELPER_SOURCES:%.c=$(BUILD)/%)
ARCHIVES := $(BUILD)/obj/modules.a $(BUILD)/lib/libtsb.a

.PHONY: all test test-programs clean
.DELETE_ON_ERROR:
.SECONDARY:

all: $(TOOLS) $(BUILD)/lib/libtsb.a

$(BUILD)/obj/%.o: %.c
	@mkdir -p $(@D)
	$(COMPILE) -MMD -MP -c -o $@ $<

$(BUILD)/obj/libtrace/%.o: INCLUDES := -fPIC -fvisibility=hidden -ftree-vectorize

$(BUILD)/lib/libtsb.a: $(call objects,$(LIBRARY_SOURCES))
$(BUILD)/obj/modules.a: $(call objects,$(MODULE_SOURCES))
$(ARCHIVES):
	@mkdir -p $(@D)
	@rm -f $@
	$(AR) qcs $@ $^

$(BUILD)/obj/tools/plot/templates.o: $(wildcard tools/plot/*.gp)

$(BUILD)/bin/ts-fft: LDLIBS += -lfftw3
$(BUILD)/bin/ts-import: LDLIBS += -lyaml -lyajl -lcsv
$(BUILD)/bin/ts-gen $(BUILD)/bin/ts-solve $(UNITS) $(HELPERS): LDLIBS += -lcsv
$(UNITS): LDLIBS += -lcmocka

define link
@mkdir -p $(@D)
$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LDLIBS) $(TSB_LIBS)
endef

$(BUILD)/bin/%: $(BUILD)/obj/tools/%.o $(ARCHIVES)
	$(link)

$(BUILD)/tests/%: $(BUILD)/obj/tests/%.o $(ARCHIVES)
	$(link)

test-programs: all $(UNITS) $(HELPERS)

test: test-programs
	for unit in $(UNITS); do $$unit || exit; done
	BUILD=$(abspath $(BUILD)) bats tests

clean:
	rm -rf $(BUILD)

-include $(wildcard $(BUILD)/obj/*/*.d $(BUILD)/obj/*/*/*.d $(BUILD)/obj/*/*/*/*.d)
