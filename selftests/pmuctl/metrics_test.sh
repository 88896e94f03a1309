#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# shellcheck disable=SC2317
#
# Metrics in list, info, check and plan, and the files that define them.

cd "$(dirname "$0")/../.." || exit
PATH=$PWD/${BUILD:-build}:$PATH
. selftests/common/tap.sh

knows_the_words_of_the_field() {
	has "$(pmuctl list -P power9 misprediction)" '^@mispredict_ratio '
	has "$(pmuctl list -P power9 misprediction)" '^PM_BR_MPRED_CMPL '
	has "$(pmuctl list -P power9 llc misses)" '^@l3_mpki '
	has "$(pmuctl list -P power9 LLC misses)" '^PM_DATA_FROM_L3MISS '
	has "$(pmuctl list -P amd_k8 llc)" '^@l2_mpki +\[approximate\]'
	has "$(pmuctl list -P power9 simd)" '^@vector_share '
	has "$(pmuctl list -P power9 flops)" '^@flops '
	has "$(pmuctl list -P power9 bandwidth)" '^@read_bandwidth '
}

keeps_events_and_metrics_apart() {
	same "$(pmuctl list -P power9 | cut -c1 | uniq)" P
	same "$(pmuctl list -P power9 @ | cut -c1 | uniq)" @
	same "$(pmuctl list -P power9 'l?d_mpki' | cut -d' ' -f1)" @l1d_mpki
	same "$(pmuctl list -P power5p --json @ cpi | jq -r '.sets[0].name, .metrics[0].origin' | xargs)" "@cpi xpmu"
	same "$(pmuctl list -P power5p --json @ | jq '.sets | map(select(.name | test("^@pm_"))) | length > 180')" true
}

explains_a_metric() {
	same "$(pmuctl info -P power9 --json mispredict_ratio:u |
		jq -c '.metrics[] | [.name, .unit, .formula, .events, .groups, .sets, .notes[0][:5]]')" \
		'["@mispredict_ratio","%","100 * PM_BR_MPRED_CMPL / PM_BR_CMPL",["PM_BR_MPRED_CMPL","PM_BR_CMPL"],2,["branch"],"mixed"]'
	has "$(pmuctl info -P amd_k8 l1d_mpki)" 'approximate: stores count too'
	has "$(pmuctl info -P power8 lsu_stall_lhs_cpi)" 'Stalled > Load/store unit > Rejected > Load hit store'
	same "$(pmuctl info -P power9 --json @tlb PM_CYC 'x = 2 * @ipc' |
		jq -c '[.events[].name, (.metrics[] | .name, .members)]')" \
		'["PM_CYC","@tlb",["dtlb_mpki","itlb_mpki"],"@x",[]]'
}

ours_win_over_perfs() {
	same "$(pmuctl info -P power9 --json @IPC perf:ipc @perf:cpi @memory @perf:memory -M papi_l1_dcm |
		jq -r '.metrics[] | "\(.name)=\(.origin)"' | sort | xargs)" \
		"@PAPI_L1_DCM=PAPI @ipc=xpmu @memory=xpmu @perf:cpi=perf @perf:ipc=perf @perf:memory=perf"
}

plans_and_checks_metrics() {
	has "$(pmuctl plan -P power9 --perf --raw @l1d_miss_ratio:u)" '^\{[^{}]*:u[^{}]*\}$|\}:u$'
	exits 0 pmuctl check -P power9 @l1d_mpki
	exits 1 pmuctl check -P power9 @mispredict_ratio
	same "$(pmuctl plan -P power9 -M tlb,ipc)" "$(pmuctl plan -P power9 @tlb @ipc)"
	same "$(pmuctl plan -P power9 'x = PM_LD_CMPL / 2' PM_ST_CMPL | xargs -n1 | grep -c '^PM_.._CMPL$')" 2
}

reads_files_as_they_are_saved() {
	printf 'a = b * 2\nb = PM_LD_CMPL / seconds\n' >"$tmp/clean"
	printf '\xef\xbb\xbf# mine\r\n\r\n  "a = b * \\\r\n  2",,\r\nb\t=\tPM_LD_CMPL\xc2\xa0/ seconds; # loads' >"$tmp/saved"
	echo 'c = A + 1' >"$tmp/more"
	set -- -P power9 --metrics "$tmp/more" @a @b @c
	exits 0 pmuctl info --metrics "$tmp/clean" "$@"
	same "$(pmuctl info --metrics "$tmp/saved" "$@")" "$out"
	same "$(pmuctl info --metrics - "$@" <"$tmp/clean")" "$out"
	has "$(pmuctl list -P power9 --metrics "$tmp/clean" @ seconds)" '^@b +PM_LD_CMPL / seconds$'
}

names_the_fault_in_a_file() {
	printf 'a = 1\n\nb = 2 * PM_LD_CMP\n' >"$tmp/bad"
	exits 2 pmuctl plan -P power9 --metrics "$tmp/bad" @a
	has "$out" "bad:3: .*'PM_LD_CMP'.*PM_LD_CMPL"
	printf 'a = b\nb = a\n' >"$tmp/bad"
	exits 2 pmuctl plan -P power9 --metrics "$tmp/bad" @a
	has "$out" 'bad:1: .*a -> b -> a$'
	printf 'a\0 = 1' >"$tmp/bad"
	exits 2 pmuctl plan -P power9 --metrics "$tmp/bad" @a
	has "$out" 'NUL bytes'
	exits 2 pmuctl plan -P power9 --metrics "$tmp/none" @a
	has "$out" 'none: No such file'
}

knows_short_names() {
	for name in m1 add x r read; do
		echo "$name = 2 * PM_CYC" >"$tmp/short"
		same "$(pmuctl plan -P power9 --metrics "$tmp/short" "$name")" \
			"$(pmuctl plan -P power9 --metrics "$tmp/short" "@$name")"
	done
}

takes_any_gap_before_a_formula() {
	exits 0 pmuctl plan -P intel_p6 'flops = 2*cycles'
	same "$(pmuctl plan -P intel_p6 'flops  = 2*cycles' 2>&1)" "$out"
	same "$(pmuctl plan -P intel_p6 $'flops\t= 2*cycles' 2>&1)" "$out"
}

# The last word is refused, so that only the reading takes time.
reads_a_long_line_at_once() {
	awk 'BEGIN { while (n++ < 40000) printf "cpu/event=0x1e/ " }' >"$tmp/long"
	echo PM_NOPE >>"$tmp/long"
	exits 2 prlimit --cpu=3 pmuctl plan -P power9 -f "$tmp/long"
	has "$out" PM_NOPE
}

check "list knows the words of the field" knows_the_words_of_the_field
check "list keeps events and metrics apart" keeps_events_and_metrics_apart
check "info explains a metric, and a set" explains_a_metric
check "our names win over perf's" ours_win_over_perfs
check "plan and check take metrics" plans_and_checks_metrics
check "files are read as users save them" reads_files_as_they_are_saved
check "a bad file gets its line and word" names_the_fault_in_a_file
check "a name that is nearly a raw code needs no @" knows_short_names
check "spaces and tabs may stand before a formula's =" takes_any_gap_before_a_formula
check "a long line of fields is not searched for formulas" reads_a_long_line_at_once
finish
