#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Each call of the library. Those with a peer are in regions.sh and x86_encode.sh too, and
# xpmu_judgement_try(), which needs the module, is "check --kernel" in commands.sh.
set -euo pipefail

for call in $(nm -D --defined-only build/libxpmu.so | awk '$2 == "T" { sub(/@.*/, "", $3); print $3 }'); do
	[[ $call == xpmu_region_* || $call == xpmu_judgement_try ]] ||
		grep -qw "$call" selftests/bench/library_calls.c ||
		{ echo "library_calls.c does not time $call" >&2 && exit 1; }
done
library_calls
