#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# shellcheck disable=SC2317
#
# What pmuctl stat refuses before it counts.

cd "$(dirname "$0")/../.." || exit
PATH=$PWD/${BUILD:-build}:$PATH
. selftests/common/tap.sh
. selftests/common/stat.sh

refuses_bad_targets() {
	set -- -P power8 page-faults
	refuses 'nothing to count' "$@"
	refuses 'neither -a nor -C' "$@" -a -p 1
	refuses '-t goes with neither' "$@" -G a -t 1
	refuses 'do not go together' "$@" -p 1 -t 1
	refuses 'not a list of CPUs' "$@" -C 1-0
	refuses 'not a list of CPUs' "$@" -C 0,
	refuses 'not a list of process ids' "$@" -p 4294967297
	refuses 'per-thread needs -p or -t' "$@" --per-thread -- true
	refuses 'need -a, -C or -G' "$@" --per-core -- true
	refuses 'only one of' "$@" -a -A --per-socket
}

refuses_bad_times() {
	set -- -P power8 PM_CYC
	refuses 'exact needs a command' "$@" --exact -a
	refuses 'exact needs a command' "$@" --exact -I 10 -- true
	refuses 'milliseconds' "$@" -a -I 1s
	refuses 'milliseconds' "$@" -a -D -1
	refuses 'milliseconds' "$@" -a --timeout 0
	refuses 'needs -I' "$@" -a --interval-count 2
	refuses '-r needs a command' "$@" -a -r 2
	refuses 'does not go with -I' "$@" -r 2 -I 10 -- true
	refuses 'regions needs a command' "$@" --regions -a -- true
	refuses 'regions goes with no option' "$@" --regions -I 10 -- true
}

refuses_bad_output() {
	set -- -P power8 PM_CYC -a
	refuses 'without a quote' "$@" -x '"'
	refuses '"message": ?"-x and --json' "$@" -x, --json
	refuses 'append needs -o' "$@" --append
	refuses 'do not go together' "$@" --all-user --all-kernel
}

suggests_dashes() {
	refuses "'sleep' is no event; .* '--'" -P power8 -e cycles sleep 1
	refuses "'/bin/true' is no event; .* '--'" -P power8 -a cycles /bin/true
	refuses "after '--'" -P power8 -e cycles ls -l
}

points_to_perf() {
	for option in -d --topdown --per-die -B --pre=true; do
		refuses 'pmuctl plan --perf' -P power8 "$option" -- true
	done
}

check "bad targets are refused" refuses_bad_targets
check "bad times are refused" refuses_bad_times
check "bad options of the report are refused" refuses_bad_output
check "a command without '--' gets that hint" suggests_dashes
check "perf's other options get a pointer to perf" points_to_perf
finish
