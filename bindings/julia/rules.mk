.PHONY: julia demo-julia test-julia test-julia-package test-julia-install runner-julia package-julia

JULIA_BUILD := $(CURDIR)/target/hosts/julia
JULIA_PACKAGE := $(PACKAGES)/survroc-julia

# The julia on PATH; else conda-forge's under target/, if micromamba is there to install it.
JULIA_INSTALLED := $(CURDIR)/target/tools/julia/bin/julia
ifndef JULIA
JULIA := $(shell command -v julia)
ifeq ($(JULIA),)
JULIA := $(if $(wildcard $(JULIA_INSTALLED))$(shell command -v micromamba),$(JULIA_INSTALLED))
endif
endif

# A depot of its own keeps the tests out of ~/.julia; the empty entry adds the standard library.
JULIA_COMMAND = env JULIA_DEPOT_PATH="$(JULIA_BUILD)/depot$(if $(filter Windows,$(SYSTEM)),;,:)" \
    SURVROC_LIBRARY="$(abspath $(SHARED_LIBRARY))" "$(JULIA)" --startup-file=no --project="$(CURDIR)/bindings/julia"

$(JULIA_INSTALLED):
	micromamba create --yes --quiet --prefix "$(CURDIR)/target/tools/julia" --channel conda-forge julia

ifeq ($(PLATFORM),native)
julia: $(filter $(JULIA_INSTALLED),$(JULIA)) $(SHARED_LIBRARY)
	$(if $(JULIA),,$(error julia is not on PATH, and there is no micromamba to install it))
else
julia:
	$(error Julia runs only on this machine's own platform: leave out PLATFORM)
endif

runner-julia: julia
	@mkdir -p "$(JULIA_BUILD)"
	@printf '#!/bin/sh\nexec %s "%s" "$$@"\n' '$(JULIA_COMMAND)' "$(CURDIR)/tests/hosts/julia/runner.jl" >"$(JULIA_BUILD)/runner"
	@chmod +x "$(JULIA_BUILD)/runner"

demo-julia: julia
	$(JULIA_COMMAND) examples/tutorial.jl

test-julia-package: julia
	$(JULIA_COMMAND) --threads=2 bindings/julia/test/runtests.jl
	$(JULIA_COMMAND) tests/hosts/julia/manual.jl

# Installing from a git URL runs cargo, which PREBUILT rules out.
test-julia-install: julia package-julia
	$(JULIA_COMMAND) tests/hosts/julia/install.jl $(JULIA_PACKAGE) $(if $(PREBUILT),,"$(CARGO_TARGET_DIR)")

test-julia:
ifeq ($(JULIA),)
	@$(SKIP) "the Julia tests, because neither julia nor micromamba is on PATH"
else
	@$(MAKE) test-julia-package test-julia-install
	@$(MAKE) replay CASES=tests/reference HOST=julia
endif

package-julia: $(SHARED_LIBRARY)
	rm -rf $(JULIA_PACKAGE)
	mkdir -p $(JULIA_PACKAGE)/lib $(JULIA_PACKAGE)/examples
	cp -R $(addprefix bindings/julia/,Project.toml src ext test) LICENSE-* $(JULIA_PACKAGE)
	cp $< $(JULIA_PACKAGE)/lib
	cp $(addprefix tests/reference/data/,kidtran.csv rotterdam_5y.csv gbsg_5y.csv) $(JULIA_PACKAGE)/examples
	$(call manual,$(JULIA_PACKAGE),julia)
