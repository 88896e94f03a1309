#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# pmuctl plan, as a user sees it.
# shellcheck disable=SC2317,SC2086
# shellcheck source=selftests/common/cli.sh
. "$(dirname "$0")/../common/cli.sh"

lists=$(dirname "$0")/../lists

# plan STATUS PMU ARGUMENT...: leaves stdout in $groups and stderr in $notes
plan() {
	local status=0

	groups=$(pmuctl plan -P "${@:2}" 2>"$tmp/notes") || status=$?
	notes=$(<"$tmp/notes")
	echo "$notes"
	same "$status" "$1"
}

names() {
	grep -v '^#' | tr -s '{}, ' '\n' | grep . | sort -u
}

# Those in the plan, and those that it counts under another name
planned_names() {
	names <<<"$groups $(sed -n 's/ is the same event as .*//p' <<<"$notes")"
}

tries_every_order() {
	plan 0 power5p --with PM_MRK_DATA_FROM_L3_CYC PM_RUN_INST_CMPL PM_RUN_CYC \
		PM_MRK_DATA_FROM_L35_MOD_CYC PM_MRK_DATA_FROM_L35_MOD PM_INST_CMPL
	same "$notes" "1 group, proven minimal"
}

# is_minimal PMU N
is_minimal() {
	same "$(wc -l <<<"$groups")" "$2"
	has "$notes" "^$2 groups?, proven minimal$"
	same "$(pmuctl check -P "$1" -f - <<<"$groups" | sort -u)" ok
}

# known_list PMU FILE N
known_list() {
	names <"$lists/$2" >"$tmp/flat"
	plan 0 "$1" -f "$tmp/flat"
	is_minimal "$1" "$3"
	same "$(planned_names)" "$(<"$tmp/flat")"
}

# known_sets PMU N STATUS: braces lie within one group, unless check refuses them too.
known_sets() {
	local set name first holders

	plan "$3" "$1" -f "$lists/$1-cpi.txt"
	is_minimal "$1" "$2"
	same "$(planned_names)" "$(names <"$lists/$1-cpi.txt")"
	while read -r set; do
		if [[ $notes == *"conflict: split up $set: "* ]]; then
			exits 1 pmuctl check -P "$1" "$set"
			continue
		fi
		holders=$groups
		for name in ${set//[\{\},]/ }; do
			first=$(sed -n "s/^$name is the same event as //p" <<<"$notes")
			holders=$(grep -w "${first:-$name}" <<<"$holders")
		done
	done < <(grep -v '^#' "$lists/$1-cpi.txt")
}

whole_table() {
	local left_out

	event_names "$1" >"$tmp/all"
	left_out=$(pmuctl list -P "$1" --json | jq -r '.events[] | select(.opens | not).name')
	# What counts tags cannot run beside all that set them.
	[[ $1 != intel_p4 ]] || sed -i '/^FRONT_END_EVENT\|^EXECUTION_EVENT/d' "$tmp/all"
	plan $((${#left_out} > 0)) "$1" -f "$tmp/all"
	is_minimal "$1" "${2:-$(wc -l <<<"$groups")}"
	same "$(sed -n 's/^conflict: left out \([^:]*\): .*/\1/p' <<<"$notes")" "$left_out"
	same "$(names <<<"$(planned_names) $left_out" | grep -xFf "$tmp/all")" "$(names <"$tmp/all")"
	same "$(pmuctl plan -P "$1" -f "$tmp/all" 2>/dev/null)" "$groups"
}

# Prints the set cover of the events in $tmp/list, for glpsol.
cover_model() {
	pmuctl list -P power5p @ | awk '
		NR == FNR && /IBM group/ {
			for (i = 5; i <= NF; i++)
				if (!seen[$i, NR]++) holders[$i] = holders[$i] " + g" NR
			all = all " g" NR
		}
		NR != FNR { rules = rules " alone" FNR holders[$1] " >= 1\n"; all = all " alone" FNR }
		END {
			sum = all
			gsub(/ /, " + ", sum)
			print "Minimize\n groups:" sum "\nSubject To\n" rules "Binary\n" all "\nEnd"
		}' - "$tmp/list"
}

agrees_with_glpsol() {
	local size

	for size in $(seq 20 15 470); do
		event_names power5p | awk -v seed="$size" 'BEGIN { srand(seed) } { print rand(), $1 }' |
			sort | head -n "$size" | cut -d' ' -f2 >"$tmp/list"
		cover_model >"$tmp/model"
		glpsol --lp "$tmp/model" -o "$tmp/solution" >/dev/null
		grep 'INTEGER OPTIMAL' "$tmp/solution"
		plan 0 power5p -f "$tmp/list"
		is_minimal power5p "$(awk '/^Objective/ { print $4 }' "$tmp/solution")"
	done
}

# gives PMU 'GROUP; GROUP' ARGUMENT...
gives() {
	plan 0 "$1" "${@:3}"
	same "$groups" "${2//; /$'\n'}"
}

# These four can use any of PMC1 to 4.
a=PM_BANK_CONFLICT b=PM_BR_BC_8 c=PM_BR_PRED_BR0 d=PM_BR_PRED_BR1

beats_first_fit() {
	plan 0 power8 $a $b $c $d PM_FLOP PM_1PLUS_PPC_CMPL
	is_minimal power8 2
}

partner_is_added() {
	gives power9 'PM_L2_DISP_ALL_L2MISS PM_L2_LD' PM_L2_LD
	has "$notes" '^added PM_L2_DISP_ALL_L2MISS: .*partner.*PMC4'
	gives power9 'r460b6 PM_L3_WI0_BUSY_ALT' PM_L3_WI0_BUSY_ALT
	has "$notes" '^added r460b6: '
}

listed_partner_moves_up() {
	gives power9 'PM_L2_DISP_ALL_L2MISS PM_L2_LD' PM_L2_LD PM_L2_DISP_ALL_L2MISS
	lacks "$notes" added
}

second_name() {
	gives "$1" "$2" "$2" "$3"
	has "$notes" "^$3 is the same event as $2$"
	gives "$1" "$2" "{$2,$3}"
}

chooses_among_equal_codes() {
	gives power10 'PM_CYC PM_INST_CMPL PM_DISP_STALL_CYC' PM_CYC PM_INST_CMPL PM_DISP_STALL_CYC
	gives power10 'PM_RUN_CYC PM_INST_DISP' PM_RUN_CYC PM_INST_DISP
	gives power10 '{r300f2,r200f4}' --perf --raw PM_INST_DISP PM_RUN_CYC
	# The module cannot move the first once the second comes.
	gives power10 '{power10/event=0x300f2,name=PM_INST_DISP/,power10/PM_RUN_CYC/}' \
		--perf PM_INST_DISP PM_RUN_CYC
	gives power10 'r200f2; PM_RUN_CYC' r200f2 PM_RUN_CYC
}

keeps_tags_together() {
	gives intel_p4 'X87_FP_UOP:ALL:TAG0 EXECUTION_EVENT.NBOGUS0; UOPS_TYPE.TAGLOADS FRONT_END_EVENT.NBOGUS' \
		execution_event:NBOGUS0 x87_FP_uop:ALL:TAG0 front_end_event:NBOGUS uops_type:TAGLOADS
	conflicts intel_p4 'UOPS_TYPE.TAGLOADS; UOPS_TYPE.TAGSTORES' 'left out FRONT_END_EVENT.NBOGUS' \
		front_end_event:NBOGUS uops_type:TAGLOADS uops_type:TAGSTORES
}

keeps_other_tags_away() {
	plan 0 intel_p4 '{execution_event:NBOGUS0,x87_FP_uop:ALL:TAG0}' \
		'{execution_event:NBOGUS0,TC_MISC,packed_SP_uop:ALL:TAG0}'
	same "$(grep -c EXECUTION_EVENT <<<"$groups")" 2
}

relaxed() {
	gives power5p 'PM_FPU_FDIV; PM_L1_PREF' PM_FPU_FDIV PM_L1_PREF
	gives power5p 'PM_FPU_FDIV PM_L1_PREF' --relaxed PM_FPU_FDIV PM_L1_PREF
	gives power5p '{power5p/PM_FPU_FDIV,relaxed/,power5p/PM_L1_PREF/}' \
		--relaxed --perf PM_FPU_FDIV PM_L1_PREF
}

# One relaxed event lets all three share a group, so two would be no minimum.
no_false_proof_beside_relaxed() {
	exits 0 pmuctl check -P power5p power5p/PM_CYC,relaxed/ PM_FPU_FDIV PM_L1_PREF
	plan 0 power5p PM_FPU_FDIV PM_L1_PREF power5p/PM_CYC,relaxed/
	lacks "$notes" '^[^1].*proven'
}

per_task() {
	gives power8 "$a $b $c $d; PM_CYC" $a $b $c $d PM_CYC
	has "$notes" '^--per-task would need only 1 group$'
	gives power8 "$a $b $c $d PM_CYC" --per-task $a $b $c $d PM_CYC
	plan 1 power8 "{$a,$b,$c,$d,PM_CYC}"
	has "$notes" 'unless they count one task$'
}

# conflicts PMU 'GROUP; GROUP' NOTE ARGUMENT...
conflicts() {
	plan 1 "$1" "${@:4}"
	same "$groups" "${2//; /$'\n'}"
	has "$notes" "^conflict: $3"
}

hard_list_claims_no_proof() {
	event_names power5p >"$tmp/all"
	plan 0 power5p --reserve 2 -f "$tmp/all"
	has "$notes" "^$(wc -l <<<"$groups") groups, the best found; at least 2[0-9]{2} are needed$"
	same "$(names <<<"$groups")" "$(names <"$tmp/all")"
	pmuctl check -P power5p -f - <<<"$groups" >/dev/null
	same "$(pmuctl plan -P power5p --reserve 2 -f "$tmp/all" 2>/dev/null)" "$groups"
}

prints_json() {
	plan 1 power9 --json --raw PM_L2_LD '{PM_CYC,PM_1PLUS_PPC_CMPL,PM_CMPLU_STALL}' rffffffffff
	same "$notes" ''
	same "$(jq -c '.plan[0] | [.groups, .lower_bound, .proven, .partners]' <<<"$groups")" \
		'[3,3,true,["PM_L2_DISP_ALL_L2MISS"]]'
	has "$(jq -r '.plan[0].perf' <<<"$groups")" '^\{r46080,r16080'
	same "$(jq -c '[.groups[].events | length] | add' <<<"$groups")" 5
	same "$(jq -c '[.conflicts[].outcome]' <<<"$groups")" '["split","left out"]'
}

# bad_usage MESSAGE ARGUMENT...
bad_usage() {
	plan 2 power8 "${@:2}"
	same "$groups" ''
	has "$notes" "$1"
}

size_limit() {
	yes PM_CYC | head -n 4096 >"$tmp/long"
	gives power8 PM_CYC -f "$tmp/long"
	bad_usage '4097 events is above the limit of 4096' -f "$tmp/long" PM_FLOP
}

check "POWER8's CPI events take 19 groups" known_list power8 power8-cpi.txt 19
check "POWER9's take 20" known_list power9 power9-cpi.txt 20
check "POWER10's take 16" known_list power10 power10-cpi.txt 16
check "60 POWER5+ events take 45" known_list power5p power5p-60.txt 45
check "POWER8's CPI metrics, as sets" known_sets power8 19 1
check "POWER9's" known_sets power9 20 1
check "POWER10's" known_sets power10 16 0
check "all 483 POWER5+ events take 158" whole_table power5p 158
for pmu in $(pmuctl list -P none 2>&1 | sed 's/.* are //; s/,//g') power9:dd2.2; do
	check "the whole table of $pmu" whole_table "$pmu"
done
check "random POWER5+ lists are as short as glpsol's" agrees_with_glpsol
check "a hard list is only the best found, each time the same" hard_list_claims_no_proof

check "the user's order stays" gives power8 'PM_CYC PM_FLOP; PM_1PLUS_PPC_CMPL' \
	PM_CYC PM_FLOP PM_1PLUS_PPC_CMPL
check "but not at the price of a group" beats_first_fit
check "an event named twice is counted once" gives power8 "$a PM_FLOP" $a PM_FLOP $a pm_flop
check "but twice in two modes" gives power8 'PM_FLOP:u; PM_FLOP:k' PM_FLOP:u PM_FLOP:k
check "repeats within a set stay" gives power5p \
	'PM_RUN_CYC PM_INST_CMPL PM_INST_DISP PM_CYC PM_RUN_INST_CMPL PM_RUN_CYC' @0 PM_RUN_CYC
check "two names for one event take one counter" second_name amd_k8 DC_MISS DATA_CACHE_MISSES
check "also where their codes differ" second_name power10 PM_INST_DISP PM_INST_DISP_ALT
check "names take whichever code saves a group" chooses_among_equal_codes
check "a pinned event is in every group" gives power8 'PM_CYC:D PM_FLOP; PM_CYC:D PM_1PLUS_PPC_CMPL' \
	PM_FLOP PM_1PLUS_PPC_CMPL PM_CYC:D
check "weak braces part without complaint" gives power8 'PM_FLOP; PM_1PLUS_PPC_CMPL' \
	'{PM_FLOP,PM_1PLUS_PPC_CMPL}:W'
check "software events take no counter" gives intel_p6 'r1 r2 task-clock page-faults' \
	task-clock r1 r2 page-faults task-clock
check "an event stays with those whose tags it counts" keeps_tags_together
check "and away from other tags" keeps_other_tags_away
check "perf gets the northbridge's PMU in braces of its own" gives amd_k8 \
	'{amd_k8/RETIRED_UOPS/,amd_k8/DC_MISS/},amd_k8_nb/PROBE/' --perf RETIRED_UOPS PROBE DC_MISS
check "an event is in a group for each of its sets" gives power8 "PM_FLOP $a; PM_1PLUS_PPC_CMPL $a" \
	"{PM_FLOP,$a}" "{PM_1PLUS_PPC_CMPL,$a}"
check "sets in one group share an event" gives power8 "$a $b $c $d" "{$a,$b}" "{$a,$c}" "{$d,$a}"
check "--with" gives power8 "$a $b PM_FLOP; $a $b PM_1PLUS_PPC_CMPL" \
	--with $a --with $b PM_FLOP $a PM_1PLUS_PPC_CMPL
check "--with alone" gives power8 $a --with $a $a
check "--reserve" gives power8 "$a $b $c; $d" --reserve 1 $a $b $c $d
check "--reserve leaves PMC5 and PMC6 to use" gives power8 "$a PM_RUN_CYC PM_RUN_INST_CMPL; $b" \
	--reserve 3 $a PM_RUN_CYC PM_RUN_INST_CMPL $b
check "the TSC takes no counter" gives amd_k8 'r1 r2 r3 r4 tsc' tsc r1 r2 r3 r4
check "a POWER9 partner is added, and named" partner_is_added
check "a listed partner moves up" listed_partner_moves_up
check "--relaxed" relaxed
check "one relaxed event spoils no proof" no_false_proof_beside_relaxed
check "--per-task" per_task
check "--perf" gives power8 '{power8/PM_CYC/u,power8/PM_FLOP/},power8/PM_1PLUS_PPC_CMPL/' \
	--perf PM_CYC:u PM_FLOP PM_1PLUS_PPC_CMPL
check "--perf --raw" gives power8 '{r1e:u,r100f4},r100f2' \
	--perf --raw PM_CYC:u PM_FLOP PM_1PLUS_PPC_CMPL
check "raw groups that take turns keep POWER8's L1 qualifier to themselves" gives power8 \
	'r44c042,r64c042' --perf --raw PM_DATA_FROM_L3 PM_DATA_ALL_FROM_L3
check "and POWER5+'s PMC5 and PMC6" gives power5p '{r600005,rc70e7}:e,r1200a8' \
	--perf --raw '{r600005,rc70e7}' r1200a8
check "--json" prints_json

check "a set that cannot fit is explained, and split" conflicts power8 "$a PM_FLOP; PM_1PLUS_PPC_CMPL" \
	'split up .*: PM_FLOP and PM_1PLUS_PPC_CMPL can each count only on PMC1$' \
	"{$a,PM_FLOP,PM_1PLUS_PPC_CMPL}"
check "an event that cannot open is explained, and left out" conflicts power8 PM_CYC \
	'left out PM_CO_DISP_FAIL: .*hypervisor' PM_CO_DISP_FAIL PM_CYC
check "so is one that clashes with --with" conflicts power8 'PM_FLOP PM_CYC' \
	'left out PM_1PLUS_PPC_CMPL: .*PMC1$' --with PM_FLOP PM_1PLUS_PPC_CMPL PM_CYC
check "--with that cannot fit leaves no plan" conflicts power8 '' '.*PMC1$' \
	--with PM_FLOP,PM_1PLUS_PPC_CMPL PM_CYC
check "a set that needs a reserved counter" conflicts power8 "$a $b $c; $d" \
	'split up .*beside 1 reserved counter$' --reserve 1 "{$a,$b,$c,$d}"

check "no events" bad_usage 'no events'
check "only a later order opens for both a task and a CPU" tries_every_order
check "an unknown name" bad_usage PM_NOTHING PM_CYC PM_NOTHING
check "an unknown name after --with" bad_usage PM_NOTHING --with PM_NOTHING PM_CYC
check "--reserve without a number" bad_usage "not '-1'" --reserve -1 PM_CYC
check "--reserve of all counters" bad_usage 'power8 has 6' --reserve 6 PM_CYC
check "--raw without --perf" bad_usage 'goes with --perf' --raw PM_CYC
check "the limit on a list" size_limit
finish
