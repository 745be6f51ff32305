# The short way in. CMake does the work; docs/building.md has the details.

PREFIX ?= /usr/local
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
CMAKE_FLAGS ?=
ARGS ?=
PICTURE ?= scarp-view.png
FUZZ_SECONDS ?= 60

packages = scripts/install-packages
configure = cmake --preset $(1) $(CMAKE_FLAGS) >/dev/null
build = cmake --build --preset $(1) --parallel $(JOBS)

.PHONY: all run gallery test install deb windows format lint sanitize tsan fuzz soak race timings clean help configure
.NOTPARALLEL:

all: configure ## Build build/scarp
	@$(call build,release) --target scarp_program

run: all ## Open the viewer, or with no display render a picture; ARGS=FILE opens your terrain
	@if [ -n "$$DISPLAY$$WAYLAND_DISPLAY" ] || [ "$$(uname)" != Linux ]; then \
		build/scarp view $(ARGS); \
	else \
		build/scarp render $(ARGS) -o "$(PICTURE)" && \
		echo "There is no display, so here is a picture instead: $$(realpath "$(PICTURE)")"; \
	fi

test: configure ## Build and run the tests; they need no display
	@$(packages) test
	@$(call configure,release)
	@$(call build,release)
	@ctest --preset release --parallel $(JOBS)

install: configure ## Install under PREFIX
	@$(call build,release) --target scarp_installed
	@cmake --install build --prefix "$(PREFIX)"
	@if [ -z "$(DESTDIR)" ] && [ -w /etc/ld.so.cache ]; then PATH="$$PATH:/sbin" ldconfig; fi

deb: configure ## Make build/scarp_VERSION_ARCH.deb
	@$(packages) package
	@$(call build,release) --target scarp_installed
	@cd build && cpack

windows: ## Cross-build for Windows, make a zip in build/windows/, and run the tests under Wine
	@$(packages) build windows
	@JOBS=$(JOBS) scripts/windows/build $(CMAKE_FLAGS)

format: ## Format the C code
	@$(packages) lint
	@.ci/format --fix

lint: all ## Check formatting, C code, shaders and scripts
	@$(packages) lint race
	@$(call configure,release -DSCARP_BUILD_RACE=ON)
	@.ci/format && .ci/includes && .ci/symbols && .ci/shaders && .ci/scripts && .ci/tidy

sanitize tsan: ## Run the tests under ASan and UBSan, or the threaded ones under ThreadSanitizer
	@$(packages) build test sanitize
	@$(call configure,$@)
	@$(call build,$@)
	@ctest --preset $@ --parallel $(JOBS)

fuzz: ## Run each fuzzer for FUZZ_SECONDS; ARGS=NAME picks one
	@$(packages) build sanitize
	@$(call configure,fuzz)
	@scripts/fuzz $(FUZZ_SECONDS) $(ARGS)

soak: configure ## Fly, edit and resize at random for 100,000 frames
	@$(packages) test
	@$(call build,release) --target test_soak
	@build/tests/test_soak 100000

race: configure ## Race other renderers over TERRAIN=FILE; ARGS goes to race/race.py
	@test -n "$$TERRAIN" || { echo "Give a terrain, as in: make race TERRAIN=data/jacksboro.tif" >&2; exit 2; }
	@$(packages) race
	@$(call configure,release -DSCARP_BUILD_RACE=ON)
	@$(call build,release) --target scarp_race
	@race/race.py "$$TERRAIN" $(ARGS)

timings: all ## Time each command and library call beside GDAL's; ARGS goes to scripts/timings
	@$(packages) timings
	@$(call build,release) --target library_timings
	@scripts/timings build $(ARGS)

gallery: all ## Render the pictures in docs/gallery/ again
	@$(packages) gallery
	@$(call configure,release)
	@$(call build,release) --target village
	@scripts/gallery

clean: ## Delete build/
	rm -rf build

help: ## List these targets
	@awk -F ':.*## ' '/^[a-z ]+:.*## / { printf "%-14s %s\n", $$1, $$2 }' Makefile

configure:
	@$(packages) build
	@$(call configure,release)
