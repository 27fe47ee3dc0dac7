# The package for C and C++, which is what `cmake --install` gives, and the tests of packaging.
.PHONY: package-c test-packaging

# $(call manual,FOLDER,PAGE): the manual with the files that it links to, and docs/PAGE.md as the README.
# That is one folder up from the page, so its links change.
manual = cp -R docs examples CHANGELOG.md $(1) && \
    sed 's|](\([^\#)][^): ]*\))|](docs/\1)|g; s|](docs/\.\./|](|g' docs/$(2).md >$(1)/README.md

# Nothing is compiled, so for another platform CMake needs only the name of the system.
CMAKE_SYSTEM := $(if $(filter-out native,$(PLATFORM)),-DCMAKE_SYSTEM_NAME=$(SYSTEM) -DCMAKE_C_COMPILER="$(subst $() ,;,$(CC))")

package-c: library
	rm -rf $(BUILD)/cmake/package $(PACKAGES)/survroc-c
	cmake=$$(scripts/tool cmake) && \
	"$$cmake" -S . -B $(BUILD)/cmake/package --log-level=WARNING $(CMAKE_SYSTEM) \
	    -DSURVROC_PREBUILT="$(abspath $(LIBDIR))" -DCMAKE_INSTALL_LIBDIR=lib && \
	"$$cmake" --build $(BUILD)/cmake/package && \
	"$$cmake" --install $(BUILD)/cmake/package --prefix "$(CURDIR)/$(PACKAGES)/survroc-c"
	$(call manual,$(PACKAGES)/survroc-c/share/doc/survroc,c)

test-packaging: library
	@if cmake=$$(scripts/tool cmake); then \
	    $(MAKE) package-c && CC="$(CC)" tests/packaging/run.sh "$$cmake" $(PACKAGES)/survroc-c "$(abspath $(PREBUILT))"; \
	else $(SKIP) "the packaging tests need CMake"; fi
