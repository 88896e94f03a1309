#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# pmuctl record, and the usage of pmuctl why: all that needs no counter.
# shellcheck disable=SC2016,SC2317

. selftests/common/tap.sh
pmuctl=$(realpath "${BUILD:-build}/pmuctl")
export HOME=$tmp
mkdir "$tmp/work" && cd "$tmp/work" || exit

# line PMU ARGUMENT...
line() {
	"$pmuctl" record --dry-run -P "$@" 2>/dev/null
}

# refuses REGEX ARGUMENT...
refuses() {
	exits 125 "$pmuctl" "${@:2}"
	has "$out" "$1"
}

picks_events() {
	same "$(line power9 @dmiss_lmem_stall_cpi -- ./solver)" \
		"perf record --no-bpf-event -o perf.data -e cpu/config=0x30038,period=1000003,name=PM_CMPLU_STALL_DMISS_LMEM/ -- ./solver"
	has "$(line power9 @dmiss_lmem_stall_cpi:u -a)" '/u -a$'
	has "$(line power9 @l1d_miss_ratio -- x)" ' -F 1999 -e cpu/config=0x3e054,name=PM_LD_MISS_L1/ '
	has "$(line power9 'mine=PM_LD_MISS_L1/instructions' -- x)" ' -e [^ ,]*,name=PM_LD_MISS_L1/ '
	has "$(line power9 @emq_stall_cpi -- x)" 'ERAT_MISS/.*EMQ_FULL/'
	has "$(line power9 --lines @dmiss_lmem_stall_cpi -- x)" 'name=PM_MRK_DATA_FROM_LMEM/'
	exits 0 "$pmuctl" record --dry-run -P power9 @fxu_other_stall_cpi -- x
	has "$out" 'name=PM_CMPLU_STALL_FXU/'
	has "$out" 'remainder is sampled through its parent'
	same "$(ls)" ''
}

keeps_the_users_choices() {
	has "$(line power9 -c 5003 @dmiss_lmem_stall_cpi -- x)" period=5003,
	has "$(line power9 -F 50 @dmiss_lmem_stall_cpi -- x)" ' -F 50 -e [^ ,]*,name='
	has "$(line power9 PM_CYC/period=77,name=mine/ @l2_mpki -- x)" '0x1e,period=77,name=mine/'
	has "$(line power9 PM_CYC -p '1, 2' --timeout 1500)" ' -p 1,2 -- sleep 1.5$'
	has "$(line power9 PM_CYC PM_FLOP_CMPL -G a,b)" ' -e .* -e .* -G a,a,b,b -a$'
}

checks_the_events() {
	exits 0 "$pmuctl" record --dry-run -P power9 PM_DATA_FROM_L3MISS PM_ST_MISS_L1 -- x
	has "$out" '2 groups take turns'
	refuses PMC3 record --dry-run -P power9 '{PM_DATA_FROM_L3MISS,PM_ST_MISS_L1}' -- x
	refuses 'is marked and PM_CYC is not' record --dry-run -P power8 PM_MRK_LD_MISS_L1 PM_CYC -- x
	refuses 'is marked and' record --dry-run -P power5p PM_MRK_LD_MISS_L1 PM_CYC -- x
	refuses 'PMC5' record --dry-run -P power5p r500009 -a
	refuses 'no overflow interrupt' record --dry-run -P intel_p5 instructions -- x
	refuses 'whole node' record --dry-run -P amd_fam10h @dram_bandwidth -a
	refuses 'no marked event' record --dry-run -P amd_k8 --lines @ls_full_stall_cpi -- x
}

quotes_the_command() {
	eval "$("$pmuctl" record --dry-run -o 'a b' cpu-clock -- printf '%s|' "it's" '$(x);' '')" >../said
	same "$(cat ../said)" 'it'\''s|$(x);||'
	rm 'a b'
}

overwrites_nothing() {
	echo mine | tee perf.data perf.data.old
	ln -s nowhere perf-2.data
	exits 3 "$pmuctl" record cpu-clock -- sh -c 'exit 3'
	has "$out" 'perf report -i perf-3.data'
	perf report --stats -i perf-3.data
	refuses 'perf.data exists' record -o perf.data cpu-clock -- touch ran
	same "$(cat perf.data perf.data.old | xargs)" 'mine mine'
	same "$(echo *)" 'perf-2.data perf-3.data perf.data perf.data.old'
	rm ./*
}

ends_in_time() {
	"$pmuctl" record --json --timeout 1000 cpu-clock -- sleep 1000 2>../json
	perf report --stats -i "$(jq -r '.record[0].data' ../json)"
	rm perf.data
}

follows_a_threads_children() {
	(while :; do sh -c 'for _ in $(seq 3000); do :; done'; done) &
	shell=$!
	trap 'kill $shell' EXIT
	"$pmuctl" record page-faults -c 1 -t "$shell" --timeout 2000
	has "$(perf script -i perf.data -F comm | sort -u)" seq
	rm perf.data
}

tells_what_is_missing() {
	exits 125 env PATH=/nowhere "$pmuctl" record cpu-clock -- /bin/true
	has "$out" 'install linux-perf'
	exits 127 "$pmuctl" record cpu-clock -- no-such-program
	refuses 'cannot create' record -o no/such/folder cpu-clock -- true
	same "$(ls)" ''
}

# This perf fails, and like the real one says why only if it is not told to be quiet.
passes_on_perfs_reason() {
	mkdir ../fake
	cat >../fake/perf <<-END
		#!/bin/sh
		[ "\$1" = record ] || exit 0
		[ "\$2" = -q ] || echo 'Permission error mapping pages.' >&2
		exit 255
	END
	chmod +x ../fake/perf
	PATH=$tmp/fake:$PATH
	refuses 'recorded nothing.*mapping pages' record --json cpu-clock -- true
	same "$(ls)" ''
}

refuses_bad_usage() {
	refuses 'no events given' record -- true
	refuses 'nothing to sample' record cpu-clock
	refuses "put '--' before it" record cpu-clock true
	refuses 'do not go together' record -c 1 -F 1 cpu-clock -- true
	refuses "not '0'" record -c 0 cpu-clock -- true
	refuses 'limit of 256' record --dry-run -P power9 "$(printf 'r%x ' $(seq 2 2 600))" -a
	refuses 'nothing to sample' why
	refuses "put '--' before it" why true
	refuses "use 'pmuctl record'" why cpu-clock -- true
	refuses 'no overflow interrupt' why -P intel_p5 -- true
	refuses '"error"' why --json --timeout soon -- true
}

keeps_each_metrics_modes() {
	has "$(line power9 @l1d_mpki @mispredict_mpki:u -a)" '=PM_LD_MISS_L1/,.*_CMPL_U/u'
	has "$(line power9 --all-kernel @l1d_mpki @mispredict_mpki:u -a)" '_L1_K/k,.*_CMPL_U/u'
	has "$(line power9 --lines @dmiss_lmem_stall_cpi @dmiss_l2l3_stall_cpi:u -a)" \
		'_FROM_LMEM/,.*_U/u'
	same "$(line amd_k8 @cpi:u -a)" "$(line amd_k8 --all-user @cpi -a)"
	has "$(line amd_k8 @cpi:u -a)" '_U/u'
	has "$(line amd_k8 @cpi @ipc:k -a | grep -o /k | xargs)" '^/k$'
}

keeps_events_beside_a_metric() {
	has "$(line power9 @l1d_mpki cpu/event=0x1e,name=my:cyc/ -a)" 'config=0x1e,'
	has "$(line power9 @l1d_mpki cpu/event=0x1e,name=PM_FLOP_CMPL:u/ -a)" 'config=0x1e,[^/]*/,'
	has "$(line power9 @l1d_mpki '{PM_CYC,PM_LD_MISS_L1/period=77/}' -a)" \
		" -e '[{][^/]*/[^/]*=PM_CYC/,[^/]*/[^/]*period=77,name=PM_LD_MISS_L1/[}]' "
	refuses PMC3 record --dry-run -P power9 @l2_mpki '{PM_DATA_FROM_L3MISS,PM_ST_MISS_L1}' -a
}

names_cgroups_as_perf_does() {
	has "$(line power9 PM_CYC -G a -C 0)" ' -G a -C 0 -a$'
	has "$(line power9 PM_CYC -C 0)" '/ -C 0$'
	has "$(line power9 PM_CYC -G /a/b)" ' -G /a/b -a$'
	for root in $(findmnt -nlt cgroup,cgroup2 -o TARGET | grep -v ,); do
		has "$(line power9 PM_CYC -G "$root/a/b,$root")" ' -G /a/b,/ -a$'
	done
}

check "a row or a metric gives its events" picks_events
check "periods, names and targets stay as given" keeps_the_users_choices
check "events that cannot be sampled together are refused, or take turns" checks_the_events
check "the printed line runs the very command" quotes_the_command
check "no file is overwritten" overwrites_nothing
check "--timeout ends the command, and leaves a whole file" ends_in_time
check "-t follows the children, as counting does" follows_a_threads_children
check "it tells what is missing, and leaves no file" tells_what_is_missing
check "when perf fails, its reason is passed on" passes_on_perfs_reason
check "bad usage is refused" refuses_bad_usage
check "a metric's modes go to its own events" keeps_each_metrics_modes
check "beside a metric, events keep their codes and braces" keeps_events_beside_a_metric
check "cgroups are named as perf wants them" names_cgroups_as_perf_does
finish
