# Other packages, and the bindings, beside the C API in one run. The peers need Python and micromamba.
PEERS ?= target/peers
PEER_JOBS := default_auc ipcw_auc harrell uno cox_10 brier validate internal_validation cd1_curve cd2_curve
.PHONY: bench-hosts bench-peers lint-peers

BENCH_HOSTS := c $(if $(filter native,$(PLATFORM)),$(BINDINGS),$(filter-out julia,$(BINDINGS)))
bench-hosts: $(addprefix runner-,$(BENCH_HOSTS))
	@mkdir -p target/bench
	$(CARGO) run --release --package survroc-bench -- $(or $(ARGS),default_auc harrell cox_10 validate ipcw_curve) \
	    --save target/bench --runners $(BUILD)/hosts --hosts $$(echo $(BENCH_HOSTS) | tr ' ' ,)

$(PEERS)/python/installed:
	python3 -m venv $(@D)
	$(@D)/bin/pip install -q survival fast-cindex numpy
	@touch $@

$(PEERS)/r/bin/Rscript:
	micromamba create -y -q -p "$(abspath $(PEERS)/r)" -c conda-forge r-base=4.5 r-survival r-riskregression r-survivalroc r-rms

bench-peers: $(PEERS)/python/installed $(PEERS)/r/bin/Rscript
	@mkdir -p $(PEERS)/data
	$(CARGO) run --release --package survroc-bench -- $(PEER_JOBS) --rows 1000,10000,1000000 --save "$(abspath $(PEERS)/data)" >$(PEERS)/ours.txt
	$(PEERS)/python/bin/python benches/peers/peers.py $(PEERS)/data >$(PEERS)/theirs.txt
	$(PEERS)/r/bin/Rscript benches/peers/peers.R $(PEERS)/data >>$(PEERS)/theirs.txt
	@sort -s -k1,1 -k2,2n $(PEERS)/theirs.txt | awk -f benches/peers/ratios.awk $(PEERS)/ours.txt FS='\t' -

target/tools/python/installed:
	python3 -m venv $(@D)
	$(@D)/bin/pip install -q mypy numpy ruff
	@touch $@

lint-peers: target/tools/python/installed
	$(<D)/bin/ruff check --no-cache benches/peers
	$(<D)/bin/ruff format --no-cache --check benches/peers
	$(<D)/bin/mypy --strict --ignore-missing-imports --cache-dir target/tools/mypy benches/peers
