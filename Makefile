# Short names for the CMake presets. Each installs what is missing first.
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
BUILD = cmake --build --parallel $(JOBS) --preset

.PHONY: all configure demo test lint soak oracles peers bench asan tsan web web-quick web-bench cross aarch64 windows
.NOTPARALLEL:

all: configure
	$(BUILD) default

configure:
	@scripts/setup
	@cmake --preset default --log-level=WARNING

demo:
	@scripts/setup demo
	cmake --preset demo
	$(BUILD) demo

test: all
	ctest --preset default --parallel $(JOBS)

# Some sources include generated headers, so the build comes first.
lint: all
	@scripts/setup clang
	scripts/lint
	@scripts/setup web
	cmake --preset web --log-level=WARNING
	$(BUILD) web-headers
	scripts/lint build-web

# The seeded device tests at length, on each kind of device.
soak: all
	TENON_COUNT=10000 ctest --preset default --parallel $(JOBS) --tests-regex '^(sequences|gles_3)' --timeout 0

# Random buffers against Microsoft's compilers, under Wine, and random Metal structs against Clang.
oracles: all
	@scripts/setup oracles
	tests/oracles/d3d.py build/bin/tenon --compilers .deps/oracles/node_modules/webgpu/dist/win32-x64
	TENON_COUNT=10000 build/bin/tenon_metal_tests

peers:
	@scripts/setup peers

bench: configure peers
	$(BUILD) default --target bench

# The native build bakes the shaders, and draws the pictures that the browser's must match.
web web-quick web-bench: configure
	@scripts/setup web
	$(BUILD) default --target examples/all
	cmake --preset web
	$(BUILD) $@
	$(if $(filter %bench,$@),,ctest --preset $@ --parallel $(JOBS))

web-bench: peers

cross: aarch64 windows

asan tsan aarch64 windows:
	@scripts/setup $(if $(filter %san,$@),clang,cross)
	cmake --preset $@
	$(BUILD) $@
	ctest --preset $@ --parallel $(JOBS)
