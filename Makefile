# make demo      build the library and run the kidney-transplant example
# make test      run every test
# make replay    run reference cases: CASES=<folder> [HOST=c|julia|stata|sas] [PLATFORM=windows|old-linux|arm]
# make bench     time the main jobs: [ARGS=...]
# make fuzz      fuzz the C API and the option parser: [SECONDS_EACH=120] [SANITIZER=address]
# make dist      build the packages for this kind of machine, in target/dist
# make dist-all  build them for Linux, Windows and macOS
# make test-platforms  test on old Linux, and on emulated Windows and Arm
# make test-limits     run every estimator on large data: short of memory, and waiting to be cancelled
# make bench-peers  time other packages on the same data, installing them under target/
# make bench-hosts  time the main jobs through each binding: [ARGS=...] [PLATFORM=windows]
# make study     measure bias, coverage, size and power by simulation
# make generate  rewrite the header, the reference page, the list of names and the third-party notices
#
# PREBUILT=<folder> takes the libraries from that folder and builds none.

MAKEFLAGS += --no-print-directory --no-builtin-rules
.DEFAULT_GOAL := library
.DELETE_ON_ERROR:
.PHONY: demo test test-rust test-examples test-docs test-c runner-c replay replay-driver study bench generate clean

CARGO ?= cargo
export CARGO_TARGET_DIR := $(CURDIR)/target
VERSION := $(shell sed -n 's/^version = "\(.*\)"/\1/p' Cargo.toml)
BINDINGS := $(patsubst bindings/%/rules.mk,%,$(wildcard bindings/*/rules.mk))

WARNINGS := -pedantic -Wall -Wextra -Werror
CFLAGS ?= -O2 -g
CXXFLAGS ?= -O2 -g
override CFLAGS += -std=c99 $(WARNINGS) -Iinclude
override CXXFLAGS += -std=c++17 $(WARNINGS) -Iinclude

include platforms/toolchains.mk platforms/library.mk
PACKAGES := $(BUILD)/packages

# `$(SKIP) "why"` in a recipe: says that tests were skipped, which is a failure in CI.
SKIP = sh -c 'echo "SKIPPED: $$0" >&2; test -z "$$CI"'

EXAMPLES := $(patsubst examples/%.c,$(BUILD)/examples/%,$(wildcard examples/*.c)) \
            $(patsubst examples/%.cpp,$(BUILD)/examples/%-cpp,$(wildcard examples/*.cpp))
EXAMPLE_INPUTS := $(wildcard include/* examples/*.h) $(SHARED_LIBRARY)

$(BUILD)/examples/%: examples/%.c $(EXAMPLE_INPUTS)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $< $(LINK_SHARED) $(AS_PROGRAM)

$(BUILD)/examples/%-cpp: examples/%.cpp $(EXAMPLE_INPUTS)
	@mkdir -p $(@D)
	$(CXX) $(CXXFLAGS) $< $(LINK_SHARED) $(AS_PROGRAM)

demo: $(BUILD)/examples/kidney
	$< tests/reference/data/kidtran.csv

CASES ?= tests/reference
# Some shells export the machine's name as HOST.
ifeq ($(origin HOST)$(filter c $(BINDINGS),$(HOST)),environment)
HOST := c
endif
REPLAY_HOST := $(shell echo '$(or $(HOST),c)' | tr A-Z a-z)

replay-driver:
	$(CARGO) build --release --package survroc-replay

$(BUILD)/hosts/c/runner: $(wildcard tests/hosts/* include/*.h) $(SHARED_LIBRARY)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) tests/hosts/runner.c tests/hosts/job.c $(LINK_SHARED) $(AS_PROGRAM)

runner-c: $(BUILD)/hosts/c/runner

# The folder travels in the environment, so that the shell never reads its name as code.
replay: export REPLAY_CASES := $(value CASES)
replay:
	$(if $(filter c $(BINDINGS),$(REPLAY_HOST)),,$(error HOST=$(HOST) is not one of: c $(BINDINGS)))
	@$(MAKE) replay-driver runner-$(REPLAY_HOST) >&2
	@target/release/survroc-replay $(BUILD)/hosts/$(REPLAY_HOST)/runner "$$REPLAY_CASES"

test: test-rust test-examples test-docs test-c test-packaging $(addprefix test-,$(BINDINGS))

test-rust:
	$(CARGO) test --workspace
	$(CARGO) run --example generate -- --check

test-examples: $(EXAMPLES)
	@set -e; for example in $^; do echo $$example; $$example >$$example.txt; done

test-docs: $(SHARED_LIBRARY)
	@tests/docs.sh "$(CC) $(CFLAGS)" "$(CXX) $(CXXFLAGS)" $(LINK_SHARED)

test-c:
	@$(MAKE) replay CASES=tests/reference HOST=c

study:
	$(CARGO) run --release --package survroc-study -- $(ARGS)

bench:
	$(CARGO) run --release --package survroc-bench -- $(ARGS)

generate:
	$(CARGO) run --example generate
	CARGO="$(CARGO)" scripts/notices >LICENSE-THIRD-PARTY

clean:
	rm -rf target

-include $(wildcard bindings/*/rules.mk)
include cmake/rules.mk tests/c/rules.mk fuzz/rules.mk
include benches/rules.mk platforms/rules.mk
