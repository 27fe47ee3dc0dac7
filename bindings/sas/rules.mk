.PHONY: test-sas test-sas-structure test-sas-host runner-sas package-sas

SAS_BUILD := $(BUILD)/hosts/sas
SAS_PROGRAMS := bindings/sas/survroc.sas bindings/sas/selftest.sas examples/kidney.sas examples/tutorial.sas

# One self-contained module. It holds a request from one DATA step to the next, so it stays loaded.
ifeq ($(SYSTEM),Windows)
SAS_MODULE := $(SAS_BUILD)/survroc_sas.dll
SAS_LINK := -shared -static-libgcc -s -Wl,--gc-sections
else ifeq ($(SYSTEM),Darwin)
SAS_MODULE := $(SAS_BUILD)/survroc_sas.so
SAS_LINK := -bundle -Wl,-exported_symbol,'_survroc_sas_*' -Wl,-dead_strip
else
SAS_MODULE := $(SAS_BUILD)/survroc_sas.so
SAS_LINK := -shared -fPIC -fvisibility=hidden -static-libgcc -s \
            -Wl,--exclude-libs,ALL,--gc-sections,--as-needed,-z,defs,-z,nodelete
SAS_HOST_LIBS := -ldl
endif

$(SAS_MODULE): $(wildcard bindings/sas/src/*) bindings/floating_point.h include/survroc.h $(STATIC_LIBRARY)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(SAS_LINK) $(filter %.c,$^) $(STATIC_LIBRARY) $(STATIC_LIBS) -o $@

$(SAS_BUILD)/interface.h: tests/hosts/sas/interface.awk bindings/sas/survroc.sas
	@mkdir -p $(@D)
	awk -f $^ >$@

SAS_HOST := tests/hosts/sas/host.c tests/hosts/sas/data_sets.c tests/hosts/sas/script.c tests/hosts/job.c \
            tests/hosts/sas/host.h tests/hosts/job.h bindings/sas/src/survroc_sas.h $(SAS_BUILD)/interface.h

$(SAS_BUILD)/runner $(SAS_BUILD)/tests: $(SAS_BUILD)/%: tests/hosts/sas/%.c $(SAS_HOST) | $(SAS_MODULE)
	$(CC) $(CFLAGS) -I$(SAS_BUILD) -Ibindings/sas/src -DMODULE_PATH='"$(SAS_MODULE)"' \
	    $(filter %.c,$^) $(SAS_HOST_LIBS) -lm $(AS_PROGRAM)

runner-sas: $(SAS_BUILD)/runner $(SAS_MODULE)

test-sas-structure:
	awk -f tests/hosts/sas/structure.awk $(SAS_PROGRAMS)

test-sas-host: $(SAS_BUILD)/tests $(SAS_MODULE)
	$< $(SAS_PROGRAMS) docs/sas.md

test-sas: test-sas-structure test-sas-host
	@$(MAKE) replay CASES=tests/reference HOST=sas

package-sas: $(SAS_MODULE)
	rm -rf $(PACKAGES)/survroc-sas
	mkdir -p $(PACKAGES)/survroc-sas
	cp $< $(SAS_PROGRAMS) tests/reference/data/kidtran.csv tests/reference/data/*_5y.csv LICENSE-* $(PACKAGES)/survroc-sas
	$(call manual,$(PACKAGES)/survroc-sas,sas)
