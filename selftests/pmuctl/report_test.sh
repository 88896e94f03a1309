#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# shellcheck disable=SC2317
#
# How reports are printed and merged, through pmuctl report on made-up counts.

cd "$(dirname "$0")/../.." || exit
. selftests/pmuctl/report_common.sh

units_and_digits() {
	save a.csv kind,name,value,unit,counted,node metric,ipc,1.23456,'instructions per cycle',100, \
		metric,misses,4.5678,%,50, metric,flops,12345678901,FLOP/s,100, \
		metric,tiny,0.000123456,,100, membw,dram,2500000,,100,1 event,cycles,1234567,,100,
	exits 0 pmuctl report a.csv
	has "$out" '^ +1,234,567  100.0% cycles$'
	has "$out" '^ +1.23  100.0% ipc \(instructions per cycle\)$'
	has "$out" '^ +4.57%   50.0% misses$'
	has "$out" '^ +12.3 GFLOP/s '
	has "$out" '^ +0.000123 '
	has "$out" '^ +2.50 MB/s  100.0% dram, node 1$'
}

marks() {
	save a.csv kind,name,state,value,flags,cause event,a,counted,5,partial,setuid \
		'metric,b,counted,2,mixed approximate,prefetches' metric,c,undefined,,, \
		'event,d,not counted,,,taken' metric,e,noise,120,, event,f,counted,6,partial,setuid
	exits 0 pmuctl report a.csv
	has "$out" ' 5 +a  partial \[1\]$'
	has "$out" ' 6 +f  partial \[1\]$'
	has "$out" '^\[1\] partial: setuid$'
	has "$out" 'not counted +d  \[2\]$'
	has "$out" '^\[2\] not counted: taken$'
	has "$out" ' b  mixed, approximate \[3\]$'
	has "$out" 'undefined +c$'
	has "$out" ' 120 +e  noise \[4\]$'
	same "$(pmuctl report --json a.csv | members flags cause | head -n 2)" "partial setuid
mixed approximate prefetches"
}

supporting_events() {
	save a.csv kind,name,value,supporting event,cycles,5,1 metric,ipc,2,
	lacks "$(pmuctl report a.csv)" cycles
	has "$(pmuctl report --all-rows a.csv)" cycles
	has "$(pmuctl report -x, a.csv)" cycles
}

tree_rows() {
	out=$(narrow "pmuctl report $old-tree.csv" | sed -n '/^CAUSE/,$p')
	fits "$out"
	# "Completing" is larger, and so are the parents.
	same "$(echo "$out" | grep -c '<- largest')" 1
	has "$out" '`-Local memory +5.0% +0.600 +30.0% ### <- largest$'
	has "$out" '^  pmuctl record @lsu_stall_dcache_miss_lmem_cpi -- COMMAND$'
	has "$out" '-0.064 +-3.2% noise'
	same "$(echo "$out" | grep -c '[|`]-')" 14
	has "$out" 'all-rows shows 45 more'
	same "$(pmuctl report --all-rows "$old-tree.csv" | grep -c '[|`]-')" 59
	out=$(pmuctl report --depth 1 "$old-tree.csv")
	same "$(echo "$out" | grep -c '[|`]-')" 3
	has "$out" 'Stalled .* <- largest$'
	same "$(pmuctl report --depth 1 -x, "$old-tree.csv" | wc -l)" "$(wc -l <"$old-tree.csv")"
}

odd_trees() {
	save a.csv kind,name,state,value,parent,percent,supporting event,PM_CYC:u,counted,9,,,1 \
		cpi,all,counted,2,,100, cpi,synonym,counted,2,,100, cpi,RUN_CPI,counted,2,all,100, \
		"cpi,it's \$(x),counted,0.4,RUN_CPI,20," 'cpi,unseen,not counted,,RUN_CPI,,' \
		cpi,above,counted,3,unseen,150, cpi,x,counted,1,y,1, cpi,y,counted,1,x,1,
	exits 0 pmuctl report a.csv
	has "$out" '^CAUSE:u '
	lacks "$out" synonym
	has "$out" 'unseen +not counted'
	has "$out" 'above .* 150.0% #+ noise'
	same "$(eval "set -- $(echo "$out" | grep 'pmuctl record')" && echo "$3")" "@it's \$(x):u"
}

# cpus N: CPU 2 counts five times what the others do.
cpus() {
	echo kind,name,value,counted,scope,part
	echo "event,cycles,$((1000000000 * ($1 + 4))),100,,"
	seq 0 $(($1 - 1)) | awk '{ printf "event,cycles,%d000000000,100,cpu,%d\n", $1 == 2 ? 5 : 1, $1 }'
}

parts() {
	cpus 3 >a.csv
	cpus 8 >b.csv
	cpus 1920 >c.csv
	out=$(narrow 'pmuctl report a.csv; pmuctl report b.csv; pmuctl report c.csv')
	fits "$(echo "$out" | grep -v ^pmuctl:)"
	has "$out" '^NAME +ALL +cpu 0 +cpu 1 +cpu 2$'
	has "$out" '^cycles +7,000,000,000 +1,000,000,000 +1,000,000,000 +5,000,000,000$'
	has "$out" '^cycles +12.0G +1.00G +1.00G +5.00G( +1.00G){5}$'
	has "$out" '^NAME +ALL +LEAST +MEAN +MOST +STANDS OUT$'
	has "$out" '^cycles +1.92T +1.00G +1.00G +5.00G +cpu 2$'
	sed -i 's/,5000/,1001/' c.csv
	lacks "$(pmuctl report c.csv)" 'cpu [0-9]'
	sed -i 2d a.csv
	has "$(pmuctl report a.csv)" '^cycles +7,000,000,000 '
}

means() {
	save a.csv kind,name,value,counted,runs,stddev event,cycles,2000,100,5,30
	out=$(pmuctl report a.csv)
	has "$out" ' 2,000 +\+-1.5% +100.0% cycles$'
	has "$out" 'the mean of 5 runs'
}

intervals() {
	echo time,clock,kind,name,value,counted,parent,label,percent >a.csv
	for second in 1 2; do
		printf "$second.25,180000000$second.25,cpi,%s\\n" all,2,100,,All,100 stall,1,50,all,Stall,50 \
			mem,0.8,25,stall,Memory,40 >>a.csv
	done
	out=$(narrow 'TZ=UTC-1 pmuctl report a.csv')
	fits "$out"
	same "$(echo "$out" | wc -l)" 7
	has "$out" '^09:00:02.250 +2.250 +40.0% +25.0% +Stall: Memory$'
	out=$(TZ=UTC pmuctl report a.csv)
	has "$out" '^08:00:02.250, after 2.250 s$'
	same "$(echo "$out" | grep -c 'Memory .* largest')" 2
	same "$(pmuctl report --json a.csv | jq -s length)" 2
	same "$(pmuctl report -j a.csv | while read -r line; do echo "$line" | jq .value; done | xargs)" \
		"2 1 0.8 2 1 0.8"
}

region_tree() {
	regions 1 >a.csv
	echo ",note,,,,,,,,,a mismatched end" >>a.csv
	sed -i '1s/$/,cause/' a.csv
	out=$(narrow 'pmuctl report a.csv')
	fits "$out"
	has "$out" '^main +1 +1 +2.000 +9,000 +0.500$'
	has "$out" '^\|-solve +30 +3 +1.000 +3,003 +1.75$'
	has "$out" '^`-in/out +5 +1 +1.000 +70 *$'
	has "$out" '^cycles +3,003 +1,000 +1,001 +1,002$'
	has "$out" '^pmuctl: a mismatched end$'
	sed -i '/,all,/d; s/counted,1002/not counted,/' a.csv
	out=$(pmuctl report a.csv)
	has "$out" '^\|-solve .* \[1\] 2,001 +\[2\] 2$'
	has "$out" '^\[1\] partial'
	has "$out" '^\[2\] approximate'
}

ranks() {
	mkdir job
	for rank in 0 1 2 3; do
		regions $((rank == 1 ? 5 : 1)) >"job/$rank.csv"
	done
	has "$(pmuctl report job/*.csv)" '^cycles +3,003 +6,003 +15,003 +1.csv$'
	pmuctl report --json job/*.csv >merged.json
	has "$(members region name least value most runs stddev outlier calls <merged.json)" \
		'^main/solve cycles 3003 6003 15003 4 6000 1.csv 30$'
	same "$(pmuctl report merged.json)" "$(pmuctl report job/*.csv)"

	sed -i s/power9/power10/ job/3.csv
	exits 2 pmuctl report job/*.csv
	has "$out" 'cannot merge counts of power9 with those of power10 in 3.csv'
	exits 2 pmuctl report job/0.csv "$old-counts.csv"
	has "$out" 'cannot merge regions'
}

users_text() {
	jq -n '{ counts: [("=cmd|x", "'\''=a", " b,\"c\"\n ", "\u001b[2J", "Übung", "None") |
		{ kind: "event", name: "e", value: 1, region: ., thread: "0", calls: 1 }] }' >a.json
	for separator in ',' ';' '\t' ' ' '::'; do
		pmuctl report -x "$separator" a.json >a.csv
		same "$(pmuctl report --json a.csv | jq '.counts[].region')" "$(jq '.counts[].region' a.json)"
	done
	has "$(cat a.csv)" "::'=cmd"
	out=$(pmuctl report a.json)
	lacks "$out" "$(printf '\033')"
	has "$out" '^Übung '
	printf 'kind,name,value\nevent,a\377,1\n' | pmuctl report -j - | iconv -f utf-8 >/dev/null
}

usage() {
	exits 2 pmuctl report
	exits 2 pmuctl report -x, -j "$old-counts.csv"
	exits 2 pmuctl report -x '' "$old-counts.csv"
	exits 2 pmuctl report --depth 0 "$old-counts.csv"
	exits 2 sh -c "pmuctl report -x, $old-counts.csv >/dev/full"
	has "$out" 'cannot write'
}

idle_threads() {
	idle='not counted,,0,nothing ran while it was being counted'
	save a.csv scope,part,kind,name,state,value,enabled,cause \
		"thread,0,event,faults,$idle" "thread,0,metric,ipc,$idle"
	for thread in $(seq 29); do
		printf "thread,$thread,%s,9,\\n" event,faults,counted,30 metric,ipc,counted,2
	done >>a.csv
	out=$(narrow 'pmuctl report a.csv')
	has "$out" '^faults +870 +0 +29 +30 '
	has "$out" '^ipc .* 2 +2 +2 *$'
	lacks "$out" partial
}

intervals_of_parts() {
	echo "$(head -n 1 "$old-tree.csv"),scope,part" >a.csv
	for second in 1 2; do
		for part in ',' cpu,0 cpu,1; do
			sed -n "s/^[^,]*\\(,cpi,.*\\)/$second\\1,$part/p" "$old-tree.csv"
		done
	done >>a.csv
	out=$(narrow 'pmuctl report a.csv 2>/dev/null')
	fits "$out"
	same "$(echo "$out" | grep -c '^  [A-Z]')" 6
	has "$out" ': Local memory .*( +0.600){3}$'
	lacks "$out" '[|`]-'
	has "$(narrow 'pmuctl report --depth 2 a.csv')" '[|`]-'
}

check "values have units and three digits" units_and_digits
check "a flag or a state marks its number, with the cause" marks
check "text leaves out the events that only metrics need" supporting_events
check "a tree shows what matters, and its largest cause" tree_rows
check "a tree with gaps, a circle and an odd name" odd_trees
check "parts get columns while they fit, and then their range" parts
check "a mean has its spread" means
check "intervals have the time of day, and a terminal only the largest causes" intervals
check "regions are a tree, with their threads added up" region_tree
check "the files of ranks are merged" ranks
check "users' text stays text" users_text
check "bad usage and a full disk are errors" usage
check "idle threads count as 0, and mark nothing" idle_threads
check "a terminal gets only the largest causes of parts too" intervals_of_parts
finish
