# SPDX-License-Identifier: GPL-2.0
# The top Makefile's targets for tests and benchmarks.

TEST_PACKAGES := hyperfine linux-perf clang libclang-rt-14-dev libsmartcols-dev libjson-c-dev \
	jq bash-completion libpfm4-dev glpk-utils
# For a model that came with the cache, from another machine
TEST_PACKAGES += libfdt1 libglib2.0-0

# Each C file in these folders becomes a program for this machine.
HOST_FOLDERS := $(addprefix selftests/,bench module/pmu pmuctl) \
	$(filter-out %/guest/,$(wildcard selftests/lib/ selftests/lib/*/))
HOST_PROGRAMS := $(patsubst %.c,$(BUILD)/host/%,$(notdir $(wildcard $(HOST_FOLDERS:=/*.c))))

vpath %.c $(HOST_FOLDERS)

$(HOST_PROGRAMS): $(BUILD)/host/%: %.c $(BUILD)/libxpmu.a
	@mkdir -p $(@D)
	$(CC) $(COMMON_FLAGS) -Wno-sign-compare -Wno-shadow -Wno-missing-prototypes \
		-Iinclude -Ilib -Iselftests/common -isystem "$$(selftests/vm/path kselftest)" \
		$(CPPFLAGS) $(CFLAGS) $(LDFLAGS) -MMD -MP -o $@ $< $(BUILD)/libxpmu.a \
		$(LDLIBS) -pthread -lm

$(BUILD)/host/x86_encode: LDLIBS += -lpfm

# These call into pmuctl, so they get all of it but main().
PMUCTL_PARTS := $(filter-out %/main.o,$(PMUCTL_OBJECTS))
$(filter $(BUILD)/host/why_%,$(HOST_PROGRAMS)): $(PMUCTL_PARTS)
$(BUILD)/host/why_%: private CPPFLAGS += -Itools/pmuctl
$(BUILD)/host/why_%: private LDLIBS += $(PMUCTL_PARTS) $(BUILD)/libxpmu.a $(PMUCTL_LIBRARIES)

-include $(HOST_PROGRAMS:=.d)

host-programs: lib pmuctl $(HOST_PROGRAMS)

test-tools:
	@selftests/vm/setup $(TEST_PACKAGES)
	@$(MAKE) -s -j$$(nproc) host-programs

demo:
	@selftests/vm/run power8 'set -x; perf stat -e power8/PM_CYC/ sha1sum /bin/perf' </dev/null

check: test-tools
	@selftests/run-suite quick "$$ONLY"

check-full: test-tools
	@selftests/run-suite full "$$ONLY"

bench: test-tools
	@selftests/bench/run "$$ONLY"

.PHONY: host-programs test-tools demo check check-full bench
