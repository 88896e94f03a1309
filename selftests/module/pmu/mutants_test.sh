#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Break each rule of module/pmu/ in turn, and see solver_test or tables_test fail.
# shellcheck disable=SC2317
# shellcheck source=selftests/common/tap.sh
. "$(dirname "$0")/../../common/tap.sh"

tests=(solver_test tables_test)
flags=(-std=gnu11 -O1 -w -D_GNU_SOURCE -Iinclude -Imodule/pmu -Iselftests/common)

# Each line that one of these changes makes a mutant.
rules=$(cat module/pmu/*.c | sed -nE 's/.*const struct xpmu_rule (\w+) = \{/\1/p' | paste -sd'|')
mutations=(
	"/^\t[^.]/s/&($rules)\b/NULL/"        # a refusal is dropped
	's/xpmu_claim\(/(void)(/'             # a selector is not claimed
	's/(need->(roles|claims)) [|]?= /(void)/'
	's/need->counters = /need->counters = 0x1f | /'
	's/^\t\.(alternatives|exclusive|pooled|unchecked_counters) = .*//'
	's/xpmu_(isa207_)?add_(equals|twins)\((codes[,)])/sizeof(\3/'
	's/^\t\{ 0x\w+, 0x\w+ \}, \/\* PM_.*//' # an alternative is forgotten
	's/(return|=) xpmu_model_flaw\(.*\)/\1 NULL/'
	's/^\tXPMU_ARRAY\(equals, .*//'
	's/(reach_pmc. \+=|matches\[.\] &=) /0 \&\& /' # the driver is trusted too far
	's/return !\(opening->/return true || !(opening->/'
	's/\? UNBEATEN : 0/? UNBEATEN : UNBEATEN/'
)

build_tests() {
	local source test

	for source in module/pmu/*.c; do
		cc "${flags[@]}" -c -o "$tmp/core.${source##*/}.o" "$source"
	done
	ar rc "$tmp/core.a" "$tmp"/core.*.o
	for test in "${tests[@]}"; do
		cc "${flags[@]}" -isystem "$(selftests/vm/path kselftest)" -c \
			-o "$tmp/$test.o" "selftests/module/pmu/$test.c"
	done
}

# survives FILE: with this in place of its namesake, the tests pass. If it does
# not build, the case fails.
survives() {
	local test

	cc "${flags[@]}" -c -o "$tmp/mutant.o" "$1" || exit
	for test in "${tests[@]}"; do
		cc -o "$tmp/test" "$tmp/mutant.o" "$tmp/$test.o" "$tmp/core.a" || exit
		"$tmp/test" 2>&1 | grep -m 1 -E '^not ok|^# PASSED' | grep '^# PASSED' || return
	done
}

# has_matched MUTATION: one that no longer finds its lines would test nothing
has_matched() {
	! cmp -s <(cat module/pmu/*.c) <(cat module/pmu/*.c | sed -E "$1")
}

# is_caught FILE LINE MUTATION
is_caught() {
	sed -E "$2{$3}" "$1" >"$tmp/mutant.c"
	diff "$1" "$tmp/mutant.c" || true
	! survives "$tmp/mutant.c"
}

check "the tests build" build_tests
check "they pass on the real rules" survives module/pmu/solver.c
for i in "${!mutations[@]}"; do
	check "mutation $((i + 1)) applies somewhere" has_matched "${mutations[i]}"
done
for file in module/pmu/*.c; do
	for mutation in "${mutations[@]}"; do
		for line in $(sed -E "$mutation" "$file" | diff --unchanged-line-format= \
			--new-line-format= --old-line-format='%dn ' "$file" -); do
			check "$file:$line" is_caught "$file" "$line" "$mutation"
		done
	done
done
finish
