# Tests, linters and benchmarks. The top of the Makefile lists the targets.

.PHONY: test test-programs test-corpus test-mutants test-compiler test-install test-cluster \
	test-asan test-tsan fuzz run-fuzzers bench lint lint-format lint-shell lint-python lint-man \
	lint-layers

CORPUS ?= ../shared/data
JOBS ?= $(shell nproc)
FUZZ_SECONDS ?= 60

programs_in = $(patsubst %.c,$(BUILD)/%,$(wildcard tests/$(1)/*.c))
UNITS := $(call programs_in,unit)
# ONLY and SKIP name files without their folder or ending, and may use %.
chosen = $(strip $(foreach file,$(1), \
	$(if $(filter $(or $(ONLY),%),$(filter-out $(SKIP),$(basename $(notdir $(file))))),$(file))))
run_tests = @BUILD=$(abspath $(BUILD)) JOBS=$(JOBS) tests/run.sh $(1) $(call chosen,$(2))
# Uses every core, unless the caller has said how many.
IN_PARALLEL = --no-print-directory $(if $(filter -j%,$(MAKEFLAGS)),,-j$(JOBS))

$(UNITS): LDLIBS += -lcmocka
$(BUILD)/tests/%: $(BUILD)/obj/tests/%.o $(ARCHIVES)
	$(link)

# Never under a sanitizer: it must stand in front of the sanitizer's allocator.
$(BUILD)/tests/preload/%.so: tests/preload/%.c $(BUILD)/flags
	@mkdir -p $(@D)
	$(CC) $(LANGUAGE) $(WARNINGS) -O1 -fPIC -shared -o $@ $< -ldl

test-programs: all $(call chosen,$(UNITS)) $(call programs_in,helpers) \
	$(addsuffix .so,$(call programs_in,preload))

test: test-programs
	$(call run_tests,test,$(wildcard tests/*.bats) $(UNITS))

test-corpus: test-programs
	@test -d '$(CORPUS)' || { echo '$(CORPUS) is missing; set CORPUS=DIR' >&2; exit 2; }
	$(call run_tests,corpus,$(wildcard tests/corpus/*.bats))
test-corpus test-mutants bench: override CORPUS := $(abspath $(CORPUS))
export CORPUS

$(BUILD)/tests/log_call: tests/log_call.c $(BUILD)/flags
	@mkdir -p $(@D)
	$(CC) $(LANGUAGE) $(WARNINGS) -static -o $@ $<

# Slow, so not part of CI. ONLY picks files, and MUTATE tools.
test-mutants: test-programs $(BUILD)/tests/log_call
	@BUILD=$(abspath $(BUILD)) JOBS=$(JOBS) nice tests/mutants.py \
		$(call chosen,$(wildcard tests/*.bats $(if $(wildcard $(CORPUS)),tests/corpus/*.bats)))

# Builds the headline's tools with CC, or with a compiler from conda-forge such as CONDA=gcc=8.
COMPILERS ?= $(BUILD)/compilers
HEADLINE_TOOLS := ts-gen ts-solve ts-stat ts-depthcount ts-fft ts-smooth
test-compiler: HERE = $(BUILD)/with-$(subst =,-,$(or $(CONDA),cc))
test-compiler: | $(AFTER_DEPS)
	cc=$(if $(CONDA),$$(tests/conda_cc.sh $(abspath $(COMPILERS)) $(CONDA)),'$(CC)') && \
		$(MAKE) $(IN_PARALLEL) BUILD=$(HERE) CC="$$cc" CFLAGS=-O2 $(HEADLINE_TOOLS:%=$(HERE)/bin/%)
	@BUILD=$(abspath $(HERE)) tests/run.sh compiler tests/headline.bats

test-install: all
	$(call run_tests,install,$(wildcard tests/install/*.bats))

test-cluster: all
	BUILD=$(abspath $(BUILD)) tests/cluster/with-slurm.sh bats tests/cluster

# ---- Sanitizers and fuzzing ----

ASAN_FLAGS := -O1 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all
THREADED_TESTS := events recorder records writer scan fft output signals solve solve_limits tiles %threads %parallel

test-asan: export SANITIZED := 1
test-asan: export ASAN_OPTIONS := exitcode=99:allocator_may_return_null=1:verify_asan_link_order=0
test-asan: export UBSAN_OPTIONS := exitcode=99:print_stacktrace=1
test-asan: | $(AFTER_DEPS)
	$(MAKE) $(IN_PARALLEL) test BUILD=$(BUILD)/asan CC=gcc CFLAGS='$(ASAN_FLAGS)'

test-tsan: export SANITIZED := 1
test-tsan: export TSAN_OPTIONS := exitcode=99:halt_on_error=1:allocator_may_return_null=1
test-tsan: | $(AFTER_DEPS)
	$(MAKE) $(IN_PARALLEL) test BUILD=$(BUILD)/tsan CC=clang CFLAGS='-O1 -g1 -fsanitize=thread' \
		ONLY='$(or $(ONLY),$(THREADED_TESTS))'

fuzz: | $(AFTER_DEPS)
	$(MAKE) $(IN_PARALLEL) run-fuzzers BUILD=$(BUILD)/fuzz CC=clang \
		CFLAGS='$(ASAN_FLAGS) -fsanitize=fuzzer-no-link'

$(BUILD)/tests/fuzz/%: private LDLIBS += -fsanitize=fuzzer
$(BUILD)/obj/tests/fuzz/%.o: private WARNINGS += -Wno-missing-prototypes

run-fuzzers: $(addsuffix .log,$(call chosen,$(call programs_in,fuzz)))

# What a target has learnt stays in NAME.corpus for the next run; a fault is saved as NAME-crash-*.
$(BUILD)/tests/fuzz/%.log: $(BUILD)/tests/fuzz/% FORCE
	@mkdir -p $<.corpus
	@$< -max_total_time=$(FUZZ_SECONDS) -timeout=20 -close_fd_mask=3 -artifact_prefix=$<- \
		$<.corpus $(wildcard tests/fuzz/seeds/$*) 2>$@ || { tail -n 60 $@; exit 1; }
	@echo "$*: $$(tail -n 1 $@)"

# ---- Benchmarks ----

# Variables given to make, such as BASELINE and the paths of peers, reach the scripts.
bench: all $(call programs_in,bench) $(call programs_in,helpers)
	@BUILD=$(abspath $(BUILD)) python3 tests/bench/run.py $(ONLY)

include tests/browser/browser.mk

# ---- Linters ----

files_named = $(sort $(shell find .ci libtrace tools tests examples format-spec \
	\( -name __pycache__ -o -name node_modules \) -prune -o \
	\( -false $(patsubst %,-o -name '%',$(1)) \) -print))
TIDY_STAMPS = $(patsubst %.c,$(BUILD)/lint/%.tidy,$(call files_named,*.c))

lint: | $(AFTER_DEPS)
	@$(MAKE) $(IN_PARALLEL) -k lint-layers lint-format lint-shell lint-python lint-man \
		lint-page $(TIDY_STAMPS)

lint-layers:
	@tests/check_layers.py .

lint-format:
	@clang-format --dry-run --Werror $(call files_named,*.c *.h *.cc *.cpp)

lint-shell:
	@shellcheck .ci/run $(call files_named,*.sh *.bash *.bats *.sbatch)

lint-python:
	@flake8 --max-line-length 100 $(call files_named,*.py)
	@for script in $(filter-out tests/%,$(call files_named,*.py)); do \
		mypy --strict --no-error-summary --cache-dir $(BUILD)/lint/mypy $$script || exit; done

lint-man:
	@mandoc -Tlint -Wwarning man/*.[0-9]

# With its default budget of paths, the analyser takes ten minutes over the tree.
ANALYSER_BUDGET ?= -Xclang -analyzer-config -Xclang max-nodes=30000
$(BUILD)/lint/%.tidy: %.c .clang-tidy $(wildcard libtrace/*.h libtrace/*/*.h tools/*/*.h tools/*/*/*.h)
	@mkdir -p $(@D)
	@clang-tidy --quiet $< -- $(LANGUAGE) $(FEATURES) $(INCLUDES) $(ANALYSER_BUDGET) >$@ 2>&1 || \
		{ cat $@; exit 1; }
