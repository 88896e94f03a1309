#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Reading one event, and spelling it again, by way of pmuctl encode.
# shellcheck disable=SC2317
# shellcheck source=selftests/common/cli.sh
. "$(dirname "$0")/../../common/cli.sh"

# same_codes PMU EVENTS OTHER_EVENTS
same_codes() {
	exits 0 pmuctl encode -P "$1" "$2"
	same "$(cut -d' ' -f1 <<<"$out")" "$(pmuctl encode -P "$1" "$3" | cut -d' ' -f1)"
}

suggests() {
	exits 2 pmuctl info -P power8 PM_INST_CMLP
	has "$out" 'did you mean .*PM_INST_CMPL'
	refuses amd_fam10h INSTRUCTIONS_RETIRED 'did you mean RETIRED_INSTRUCTIONS\?'
	refuses power10 bus-cycles 'no code on this CPU'
	exits 2 pmuctl encode -P power8 PM_EXEC_STALL
	has "$out" 'an event of power10'
	exits 2 pmuctl encode -P power8 power9/PM_CYC/
	has "$out" 'add -P power9'
	exits 2 pmuctl list -P power7
	has "$out" 'the tables are .*power5p, power8'
	exits 2 pmuctl list -P power9:dd9
	has "$out" 'dd2.1, dd2.2'
}

takes_every_spelling() {
	same "$(pmuctl encode -P POWER8 pm_cyc power8/Pm_Cyc/ power8::PM_CYC r1e 0X1E cpu/event=30/ cycles |
		cut -d' ' -f1 | uniq -c | xargs)" "7 0x1e"
	same "$(pmuctl encode -P power8 '{PM_CYC,PM_FLOP:k}:u' PM_CYC:u:k | cut -d' ' -f2 | xargs)" \
		"power8/PM_CYC/u power8/PM_FLOP/uk power8/PM_CYC/uk"
	same "$(pmuctl encode -P power8 PM_L1MISS_LAT_EXC_32)" "0x67200201e6 power8/PM_L1MISS_LAT_EXC_32/"
	same "$(json '.events[0] | [.config, .config1, .raw]' \
		pmuctl encode -P power10 power10/PM_CYC,thresh_sel=1,thresh_cmp=9/)" \
		'["0x2000001e","0x9","cpu/config=0x2000001e,config1=0x9/"]'
}

# What pmuctl prints for perf, it reads back as the same code.
spellings_come_back() {
	{
		event_names "$1"
		awk 'BEGIN { srand(6); for (i = 0; i < 2000; i++)
			printf "r%x%06x\n", rand() * 2 ^ (i % 32), rand() * 2 ^ 24 }'
	} | pmuctl encode -P "$1" -f - >"$tmp/first"
	cut -d' ' -f2 "$tmp/first" | pmuctl encode -P "$1" -f - | cut -d' ' -f1 >"$tmp/second"
	(($(wc -l <"$tmp/second") > 2400))
	cut -d' ' -f1 "$tmp/first" | diff - "$tmp/second"
}

bears_the_typed_name() {
	same "$(json '[.events[].name] | join(" ")' pmuctl encode -P power10 cycles Branch-Misses:u \
		l1-dcache-load-misses cs pm_cyc_alt2 r0ead power10/PM_CYC,name=mine/)" \
		"cycles branch-misses:u L1-dcache-load-misses cs PM_CYC_ALT2 r0ead mine"
}

takes_the_names_of_cpus() {
	same "$(json '.events[0].pmu' pmuctl info -P Power11 PM_CYC)" power10
	same "$(json '.events[0].pmu' pmuctl info -P power5+ PM_CYC)" power5p
}

check "unknown names get suggestions" suggests
check "every spelling is taken" takes_every_spelling
for pmu in power5p power8 power9 power10; do
	check "$pmu: spellings come back" spellings_come_back $pmu
done
check "an event bears the name that was typed" bears_the_typed_name
check "-P takes power11 and power5+" takes_the_names_of_cpus

check "modes add up, also to all" means power8 '{PM_CYC:ukh}:u' power8/PM_CYC/ukh
check "k=0 leaves user mode" means amd_k8 'RETIRED_UOPS:k=0 RETIRED_UOPS:u=1:k=0' \
	'amd_k8/RETIRED_UOPS/u amd_k8/RETIRED_UOPS/u'
check "no mode is left" refuses amd_k8 RETIRED_UOPS:u=0:k=0 'no mode'
check "a mode is named and ruled out" refuses amd_k8 RETIRED_UOPS:u:u=0 'rules it out'
check "the TSC has no modes, in braces either" refuses amd_k8 '{tsc}:u' 'tsc takes no modifiers'
check "a word is no raw code" refuses amd_k8 READ "no event 'READ'.*r0ead"
check "in any letter case" refuses amd_k8 read "no event 'read'"
check "but two digits are" means amd_k8 'rab ref' 'amd_k8/event=0xab/ amd_k8/event=0xef/'
check "a name alone is no event" refuses power8 power8/name=x/ 'names no event'
check "the order of masks does not matter" means amd_fam10h \
	'L2_CACHE_MISS:umask=0xf:DATA L2_CACHE_MISS:DATA:umask=0xf' \
	'amd_fam10h/event=0x7e,umask=0xf/ amd_fam10h/event=0x7e,umask=0xf/'
check "a mask that contradicts another" refuses amd_k8 L2_CACHE_MISS:DATA:umask=1 'umask=0x2 already'
check "umask= replaces the mask of an alias" means amd_k8 amd_k8/L2_CACHE_MISS,umask=1/ \
	amd_k8/event=0x7e,umask=0x1/
check "the northbridge's PMU" means amd_k8 amd_k8_nb/PROBE.MISS/ amd_k8/PROBE.MISS/
check "nothing is dropped" means power8 'cycles:D PM_CYC:upp power8/PM_CYC,name=mine,period=9/' \
	'power8/PM_CYC/D power8/PM_CYC/upp power8/PM_CYC,period=9,name=mine/'
check "terms after a bare name" means power8 cycles/period=1000/u power8/PM_CYC,period=1000/u
check "software events" means power8 'task-clock faults:u cs' \
	'task-clock page-faults:u context-switches'
check "they have no fields" refuses power8 task-clock/pmc=1/ 'takes no fields'

check "perf's other spellings of cache events" same_codes power8 \
	'LLC-misses l1d-loads L1-data-miss-write iTLB-read-miss L2-prefetch' \
	'LLC-load-misses L1-dcache-loads L1-dcache-store-misses iTLB-load-misses LLC-prefetches'
check "bad: a cache alone" refuses power8 L2 "no event 'L2'"
check "bad: perf's :I, or libpfm's" refuses amd_k8 RETIRED_UOPS:I 'not the same to perf and libpfm'
check "bad: perf's :e, or libpfm's" refuses amd_k8 cycles:e "write ':e=1'"
check "bad: a modifier" refuses power8 'PM_CYC:z' "'z'"
check "bad: a field" refuses power8 'power8/PM_CYC,nope=1/' "no field 'nope'"
check "bad: a value" refuses power8 'power8/PM_CYC,pmc=16/' 'above its limit'
check "bad: a value that perf would OR" refuses power8 'power8/PM_FLOP,pmc=2/' 'perf would OR'
check "bad: no closing slash" refuses power8 'power8/PM_CYC' 'should be like'
check "bad: a code above 64 bits" refuses power8 'r10000000000000000' 'r10000000000000000'
check "limit: a word" refuses power8 "$(printf 'x%.0s' {1..500})" 'limit of 400 bytes'
finish
