# The Python module, built for the tests and benchmarks. Users build it with pip.

.PHONY: python test-arrow

# Debian's own, since its packages are what `make deps` installs.
PYTHON ?= $(firstword $(wildcard /usr/bin/python3) python3)
PYTHON_BUILD ?= $(BUILD)/python
PYTHON_INCLUDES = -Ilibtrace \
	-isystem $(shell $(PYTHON) -c 'import sysconfig; print(sysconfig.get_path("include"))')
PYTHON_OBJECTS := $(patsubst libtrace/python/src/%.c,$(PYTHON_BUILD)/obj/%.o, \
	$(wildcard libtrace/python/src/*.c))
PYTHON_PACKAGE := $(patsubst libtrace/python/%,$(PYTHON_BUILD)/%, \
	$(wildcard $(addprefix libtrace/python/tsb/,*.py *.pyi py.typed)))

python: $(PYTHON_PACKAGE) $(PYTHON_BUILD)/tsb/_core.so $(PYTHON_BUILD)/bin/python3
test-programs bench: python
lint-python: export MYPYPATH := libtrace/python

$(PYTHON_BUILD)/tsb/%: libtrace/python/tsb/%
	@install -D -m 644 $< $@

$(PYTHON_BUILD)/interpreter: FORCE
	$(call remember,$(PYTHON))

$(PYTHON_OBJECTS): private INCLUDES = $(PYTHON_INCLUDES) -fPIC -fvisibility=hidden
$(BUILD)/lint/libtrace/python/%.tidy: private INCLUDES = $(PYTHON_INCLUDES)

$(PYTHON_BUILD)/obj/%.o: libtrace/python/src/%.c $(BUILD)/flags $(PYTHON_BUILD)/interpreter
	@mkdir -p $(@D)
	$(COMPILE) -MMD -MP -c -o $@ $<

$(PYTHON_BUILD)/tsb/_core.so: $(PYTHON_OBJECTS) $(BUILD)/lib/libtsb.a libtrace/python/exports.map
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -shared -Wl,--version-script=$(filter %.map,$^) \
		-o $@ $(filter-out %.map,$^) $(TSB_LIBS)

# A python3 that finds the module. ASan must be loaded first, and Python never frees everything.
UNDER_ASAN = PYTHONMALLOC=malloc ASAN_OPTIONS="$$ASAN_OPTIONS:detect_leaks=0" \
	LD_PRELOAD="$(foreach name,libasan.so libstdc++.so,$(shell $(CC) -print-file-name=$(name)))"
$(PYTHON_BUILD)/bin/python3: $(BUILD)/flags $(PYTHON_BUILD)/interpreter libtrace/python/python.mk
	@mkdir -p $(@D)
	@printf '#!/bin/sh\nPYTHONPATH="%s$${PYTHONPATH:+:$$PYTHONPATH}" %s exec "%s" "$$@"\n' \
		'$(abspath $(PYTHON_BUILD))' '$(if $(findstring =address,$(CFLAGS)),$(UNDER_ASAN))' \
		"$$(command -v $(PYTHON))" >$@
	@chmod +x $@

# Debian lacks pyarrow, polars and DuckDB. They come from conda-forge, with a later Python, pandas
# and NumPy than Debian's. That Python also serves `make bench` as PEER_PYTHON.
ARROW_ENV ?= $(BUILD)/arrow-env
$(ARROW_ENV)/bin/python:
	micromamba create --quiet --yes --prefix '$(abspath $(ARROW_ENV))' --override-channels \
		-c conda-forge python=3.13 pyarrow-core libparquet polars python-duckdb pandas pytest

test-arrow: all $(call programs_in,helpers) $(ARROW_ENV)/bin/python
	@$(MAKE) $(IN_PARALLEL) python PYTHON='$(abspath $(ARROW_ENV))/bin/python' \
		PYTHON_BUILD=$(BUILD)/python-arrow
	$(call run_tests,arrow,tests/python/arrow.bats)

-include $(wildcard $(PYTHON_BUILD)/obj/*.d)
