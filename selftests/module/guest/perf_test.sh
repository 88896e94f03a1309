#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
#
# Stock perf with our POWER names.
# shellcheck disable=SC2317
# shellcheck source=selftests/common/tap.sh
. "$(dirname "$0")/tap.sh"
# shellcheck source=selftests/common/stat.sh
. "$(dirname "$0")/stat.sh"

devices=/sys/bus/event_source/devices
pmu=$(grep -lsx counting "$devices"/power*/caps/mode | cut -d/ -f6)
# shellcheck disable=SC2016
work='i=0; while [ $i -lt 2000 ]; do i=$((i + 1)); done'

# No shell gets through the loop in fewer than 100 instructions a turn.
plausible() {
	echo "counted: $1"
	[ "$1" -gt 200000 ]
}

counts_work() {
	event=$1
	shift
	plausible "$(perf_counts -e "$pmu/$event" "$@" sh -c "$work")"
}

counts_children() {
	plausible "$(perf_counts -e "$pmu/PM_INST_CMPL/" sh -c "sh -c '$work'; true")"
}

# By code, since the user may not be among the readers of the names
counts_unprivileged() {
	terms=$(cat "$devices/$pmu/events/PM_INST_CMPL")
	exits 0 su nobody -s /bin/sh -c "perf stat -x';' -e $pmu/$terms/ sh -c '$work'"
	plausible "${out%%;*}"
}

records_samples() {
	perf record -q -B -N -o "$tmp/data" -c 100000 -e "$pmu/PM_INST_CMPL/" sh -c "$work"
	exits 0 perf report -i "$tmp/data" --stdio --sort comm
	has "$out" "^# Samples: [1-9].*$pmu/PM_INST_CMPL/"
	has "$out" '% +sh *$'
}

# perf's own event, ours and the generic one each get a row, and all three agree.
bare_name_is_not_doubled() {
	perf_counts -e pm_inst_cmpl -e instructions sh -c "$work" >"$tmp/counts"
	cat "$tmp/stat"
	native=$(tail -n 1 "$tmp/counts")
	plausible "$native"
	# perf 5.10 has no names of its own for POWER10.
	case "$pmu $(perf version)" in
	power10*" 5.10"*) same "$(wc -l <"$tmp/counts")" 2 ;;
	*) same "$(wc -l <"$tmp/counts")" 3 ;;
	esac
	while read -r count; do
		near "$count" "$native" 10
	done <"$tmp/counts"
}

# all_open EVENTS_FILE: a line is one argument of -e; perf must report them all.
all_open() {
	# shellcheck disable=SC3045
	ulimit -n 4096
	# shellcheck disable=SC2016
	xargs -n 200 sh -c 'IFS=,; perf stat -x";" -e "$*" true' sh <"$1" >"$tmp/stat" 2>&1 ||
		{ tail "$tmp/stat" && false; }
	lacks "$(cat "$tmp/stat")" 'not supported'
	same "$(grep -c ";$pmu/" "$tmp/stat")" "$(grep -o "$pmu/" "$1" | wc -l)"
}

every_alias_opens() {
	(cd "$devices/$pmu/events" && grep -r ^event= .) | cut -c3- >"$tmp/names"
	[ "$(wc -l <"$tmp/names")" -ge 483 ]
	# POWER9's L2 and L3 events on PMC1 to 3 follow their like on PMC4.
	sed -E "
		s|^|$pmu/|
		s|^(power9/.*):event=0x(.*)[123]([6-9]...)\$|{power9/event=0x\\24\\3/,\\1/}|
		s|:event=.*|/|" "$tmp/names" >"$tmp/events"
	same "$(wc -l <"$tmp/events")" "$(wc -l <"$tmp/names")"
	all_open "$tmp/events"
}

every_ibm_group_opens() {
	sed '1,/^index/d' "$devices"/power5p/tables | awk '{
		group = ""
		for (i = 3; i <= 8; i++)
			if ($i != "-") group = group ",power5p/" $i "/"
		print "{" substr(group, 2) "}"
	}' >"$tmp/events"
	same "$(wc -l <"$tmp/events")" 188
	all_open "$tmp/events"
	tr -d '{}' <"$tmp/events" | pmuctl check --kernel -f - >"$tmp/verdicts"
}

only_relaxed_opens_other_pairs() {
	has "$(perf_counts -e '{power5p/PM_FPU0_FDIV/,power5p/PM_GRP_CMPL/}' true)" 'not supported'
	group_counts PM_FPU0_FDIV,relaxed PM_GRP_CMPL
	exits 1 pmuctl check --kernel --relaxed PM_FPU0_FDIV PM_BR_ISSUED
	has "$out" '^kernel: refused PM_BR_ISSUED'
}

kernel_gives_the_reason() {
	trace=/sys/kernel/tracing/instances/xpmu_test
	mkdir "$trace"
	trap 'rmdir "$trace"' EXIT
	echo 1 >"$trace/events/xpmu/xpmu_refuse/enable"
	exits 1 pmuctl check --kernel "$@"
	has "$out" '^kernel: refused'
	same "$(sed -n 's/.*xpmu_refuse: pmu=.* rule=[a-z_0-9]*: /conflict: /p' "$trace/trace")" \
		"$(echo "$out" | head -n 1)"
}

# group_counts NAME...: as one group, for a task and for all CPUs
group_counts() {
	group=$(printf "$pmu/%s/," "$@")
	for target in --scale --all-cpus; do
		perf_counts "$target" -e "{${group%,}}" true >"$tmp/counts"
		cat "$tmp/stat"
		same "$(grep -c '^[0-9]' "$tmp/counts")" $#
	done
}

# Both codes name PMC1, and the driver knows no other for either.
equal_code_counts_the_same() {
	has "$(perf_counts -e '{r100f8,r100fe}' true)" 'not supported'
	perf_counts -e '{power10/event=0x100f8/,power10/event=0x100fe/,power10/event=0x40002/}' \
		sh -c "$work" >"$tmp/counts"
	plausible "$(sed -n 2p "$tmp/counts")"
	near "$(sed -n 2p "$tmp/counts")" "$(sed -n 3p "$tmp/counts")" 1
}

# The driver would run the three at once, with two on PMC6, and all would read 0.
groups_with_cycles_take_turns() {
	groups=$(printf '{power5p/PM_CYC/,power5p/%s/},' PM_GRP_CMPL PM_FPU_FIN PM_IOPS_CMPL)
	perf_counts -e "${groups%,}" sh -c "$busy" 0.5 >"$tmp/counts"
	cat "$tmp/stat"
	same "$(sed -n '1p; 3p; 5p' "$tmp/counts" | grep -c '^[1-9]')" 3
}

# all_count OPTION NAME...: each in a group of its own
all_count() {
	option=$1
	shift
	events=$(printf 'power5p/%s/,' "$@")
	perf_counts "$option" -e "${events%,}" sh -c "$busy" 0.5 >"$tmp/counts"
	cat "$tmp/stat"
	same "$(grep -c '^[1-9]' "$tmp/counts")" $#
}

lone_events_never_meet() {
	for target in --scale --all-cpus; do
		all_count "$target" PM_RUN_INST_CMPL PM_RUN_INST_CMPL
		all_count "$target" PM_RUN_CYC PM_RUN_CYC
		all_count "$target" PM_IOPS_CMPL PM_GRP_CMPL PM_FPU_FIN PM_FLUSH PM_CYC PM_RUN_CYC PM_RUN_CYC
	done
}

cycles_count_beside_instructions() {
	all_count --scale PM_RUN_CYC PM_RUN_INST_CMPL
	same "$(grep -c ';100.00;' "$tmp/stat")" 2
}

# Side by side, the first would count prefetches too.
demand_events_take_turns_with_others() {
	perf_counts -e power8/PM_DATA_FROM_L2/,power8/PM_DATA_ALL_FROM_DMEM/ sh -c "$busy" 0.5
	cat "$tmp/stat"
	same "$(grep -c ';power8/' "$tmp/stat")" 2
	holds "$(grep ';power8/' "$tmp/stat" | cut -d';' -f5 | total) < 110"
}

group_runs() {
	exits 0 pmuctl check --kernel PM_RUN_CYC PM_RUN_INST_CMPL
	has "$out" '^kernel: opened the group, and it ran'
}

# Another user's pinned event keeps the one counter that ours needs.
group_is_starved() {
	exits 0 perf stat -a -e "$pmu/PM_1PLUS_PPC_CMPL/D" \
		sh -c 'pmuctl check --kernel PM_1PLUS_PPC_CMPL; echo "status $?"'
	has "$out" 'it never ran'
	has "$out" '^status 1'
}

if [ -z "$pmu" ] || [ "$(id -u)" != 0 ]; then
	skip "perf" "needs root, and a POWER PMU of ours that counts"
	finish
fi

check "cycles of a task" counts_work PM_CYC/
check "all CPUs" counts_work PM_INST_CMPL/ -a
check "user mode" counts_work PM_INST_CMPL/u
check "children inherit" counts_children
if [ "$(cat /proc/sys/kernel/perf_event_paranoid)" -le 2 ]; then
	check "unprivileged" counts_unprivileged
else
	skip "unprivileged" "perf_event_paranoid forbids it"
fi
check "record and report" records_samples
[ "$pmu" = power5p ] || check "a bare name is not doubled" bare_name_is_not_doubled
check "every alias parses and opens" every_alias_opens
check "check --kernel sees a group run" group_runs
check "check --kernel sees a group starve" group_is_starved
[ "$pmu" != power8 ] || check "a demand event never runs beside one for prefetches" \
	demand_events_take_turns_with_others
if [ "$pmu" = power10 ]; then
	check "cycles and instructions share a group" group_counts PM_CYC PM_INST_CMPL
	check "also with an event that needs PMC1" group_counts PM_CYC PM_INST_CMPL PM_DISP_STALL_CYC
	check "a later member takes an equal code" group_counts PM_RUN_CYC PM_INST_DISP
	check "and counts the same under it" equal_code_counts_the_same
fi
if [ "$pmu" = power5p ]; then
	check "all of IBM's groups open" every_ibm_group_opens
	check "groups with cycles take turns" groups_with_cycles_take_turns
	check "lone events never meet on PMC5 or PMC6" lone_events_never_meet
	check "yet cycles count beside instructions" cycles_count_beside_instructions
	check "a group led by cycles gets all six counters" group_counts PM_RUN_CYC PM_RUN_INST_CMPL \
		PM_IOPS_CMPL PM_LSU_FLUSH_UST PM_FLUSH_IMBAL PM_DC_INV_L2
	check "other pairs need relaxed" only_relaxed_opens_other_pairs
	check "the tracepoint gives the reason" kernel_gives_the_reason PM_RUN_CYC PM_FPU0_FDIV PM_GRP_CMPL
else
	check "the tracepoint gives the reason" kernel_gives_the_reason \
		PM_1PLUS_PPC_DISP PM_RUN_CYC PM_BR_MPRED_CMPL
fi
finish
