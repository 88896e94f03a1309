#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# shellcheck disable=SC2317
#
# pmuctl diff on made-up reports. guest/diff_runs_test.sh has it on counted ones.

cd "$(dirname "$0")/../.." || exit
. selftests/pmuctl/report_common.sh

# changes FIELD...: from a.csv to b.csv
changes() {
	pmuctl diff --json a.csv b.csv | members "$@"
}

largest_first() {
	save a.csv kind,name,value,pmu event,up,1000,power9 event,down,1000,power9 event,gone,1,power9 \
		event,zero,0,power9 metric,ipc,2,power9 event,unseen,,power9 event,woken,0,power9
	save b.csv kind,name,value,pmu event,UP,1052,power9 event,down,500,power9 event,added,1,power9 \
		event,zero,0,power9 metric,ipc,2.5,power9 event,unseen,3,power9 event,woken,4,power9
	same "$(changes name change verdict)" "woken null unknown
down -50 unknown
ipc 25 unknown
UP 5.2 unknown
zero 0 unknown
unseen null no value
gone null only old
added null only new"
	exits 0 pmuctl diff a.csv b.csv
	has "$out" '^ *\+5.2% +unknown +1,000 +1,052 +UP$'
	has "$out" '^from 0 '
	has "$out" 'stat -r 5'
	lacks "$out" CPU
	has "$(pmuctl diff -x, a.csv b.csv)" '^event,down,1000,500,-50.0,,unknown,'
}

# noise RUNS RUNS STDDEV: in percent, for one row of 1000
noise() {
	save a.csv kind,name,value,runs,stddev "event,a,1000,$1,$3"
	save b.csv kind,name,value,runs,stddev "event,a,1000,$2,$3"
	changes noise
}

# In any table of Student's t, 1% of |t| lie above 63.657, 5.841, 3.355 and 3.250 for 1, 3, 8 and 9 degrees.
students_t() {
	same "$(noise 5 5 1000)" 212.2 # 3.355 * sqrt(2 / 5)
	same "$(noise 4 1 1000)" 653   # 5.841 * sqrt(1 + 1 / 4)
	same "$(noise 1 10 100)" 34.1  # 3.250 * sqrt(1 + 1 / 10)
	same "$(noise 2 1 10)" 78      # 63.657 * sqrt(1 + 1 / 2)
	same "$(noise 5 5 0)" 0.5
}

# runs SEED FACTOR: five appended runs of 20 rows that vary by 0.5%. FACTOR is for row 7.
runs() {
	awk -v seed="$1" -v factor="$2" 'BEGIN {
		srand(seed)
		print "time,clock,kind,name,value"
		for (run = 1; run <= 5; run++)
			for (row = 1; row <= 20; row++)
				printf "1.%d00000,180000000%d.000000,event,e%d,%.0f\n", run, 2 * run, row,
					1e6 * (row == 7 ? factor : 1) * (1 + 0.005 * \
					sqrt(-2 * log(1 - rand())) * cos(6.2832 * rand()))
	}'
}

seeded_runs() {
	for seed in $(seq 50); do
		runs "$seed" 1 >a.csv
		runs "10$seed" 1.05 >b.csv
		pmuctl diff -x, a.csv b.csv 2>/dev/null
	done >all.csv
	same "$(grep -c ',e7,.*,changed,' all.csv)" 50
	# One comparison in a hundred may have a false alarm.
	[ "$(grep -v ,e7, all.csv | grep -c ',within noise,')" -ge 948 ]
}

runs_and_intervals() {
	cp "$old-intervals.csv" a.csv
	cat a.csv a.csv >b.csv
	same "$(changes name old new verdict | head -n 1)" "PM_CYC 549773906 549773906 within noise"
	has "$(pmuctl diff a.csv b.csv)" '^NEW .* the mean of 2 runs'
	cat "$old-intervals.json" "$old-intervals.json" >b.csv
	has "$(changes name new)" '^PM_CYC 510995279$'

	save a.csv time,kind,name,value 3,metric,ipc,1 4,metric,ipc,5
	save b.csv time,kind,name,value 4,metric,ipc,2
	same "$(changes old change flags)" "2 0 approximate"
}

# Two series of runs, appended, are one: of 1, 2 and 3, and of 4, 5 and 6.
appended_series() {
	save a.csv time,clock,kind,name,value,runs,stddev 1.00,100.00,event,a,2,3,1 1.00,200.00,event,a,5,3,1
	for value in 1 2 3 4 5 6; do
		printf 'kind,name,value\nevent,a,%d\n' "$value"
	done >b.csv
	same "$(changes old new noise)" "3.5 3.5 97.8" # 3.169 * sqrt(3.5 * 2 / 6) / 3.5
}

trees() {
	cp "$old-tree.csv" a.csv
	sed '/,lsu_stall_dcache_miss_lmem_cpi,c/s/0\.600000/0.300000/; /,bru_stall_cpi,c/s/0\.001000/0.009000/' \
		a.csv >b.csv
	exits 0 narrow 'pmuctl diff a.csv b.csv'
	fits "$(echo "$out" | grep -v ^pmuctl:)"
	has "$(echo "$out" | sed -n 2p)" '^-50.0% .* 0.600 +0.300 +lsu_stall_dcache_miss_lmem_cpi$'
	has "$out" 'names no CPU'
	has "$(pmuctl diff --all-rows a.csv b.csv | sed -n 2p)" '^\+800.0% .* bru_stall_cpi$'
}

region_changes() {
	regions 1 >a.csv
	regions 2 | sed 's/,0,5$/,0,6/' >b.csv
	same "$(changes region name change | head -n 3)" 'main/solve cycles 99.9
main/in\/out calls 20
main cycles 0'
}

different_cpus() {
	save a.csv kind,name,value,pmu event,r100f4,1,power8 metric,ipc,1,power8
	sed s/power8/power9/ a.csv >b.csv
	same "$(changes name flags old_pmu new_pmu)" "r100f4 approximate power8 power9
ipc null power8 power9"
	exits 0 pmuctl diff a.csv b.csv
	has "$out" 'r100f4  approximate \[1\]'
	has "$out" '^pmuctl: the CPUs differ: a.csv is of power8, and b.csv of power9'
}

marks_and_modes() {
	save a.csv kind,name,value,flags,cause event,PM_CYC:u,1,, cpi,run_cpi,1,partial,setuid
	save b.csv kind,name,value event,PM_CYC,1 cpi,run_cpi,2
	has "$(changes name flags cause)" '^run_cpi partial setuid$'
	has "$(pmuctl diff a.csv b.csv 2>&1)" 'the modes differ: a.csv counts :u, and b.csv all'
}

usage() {
	exits 2 pmuctl diff "$old-counts.csv"
	regions 1 >a.csv
	exits 2 pmuctl diff a.csv "$old-counts.csv"
	has "$out" 'no row in common'
	same "$(pmuctl diff --json - "$old-counts.json" <"$old-counts.csv" | members change | xargs)" \
		"-37.5 -37.5 0"
}

idle_runs() {
	save a.csv kind,name,state,value,enabled,counted,cause event,a,counted,400,9,100,
	for _ in 1 2 3; do
		head -n 1 a.csv
		echo 'event,a,not counted,,0,0,nothing ran while it was being counted'
	done | cat - a.csv >b.csv
	same "$(changes new flags cause)" '100 null null'
	sed -i 's/nothing ran.*/its group had no run/' b.csv
	same "$(changes new flags)" '400 partial'
}

appended_regions() {
	regions 1 >a.csv
	for factor in 1 2 3; do
		regions "$factor" | pmuctl report -j -
	done >b.csv
	has "$(changes region name new)" '^main/solve cycles 6003$'
	lacks "$(changes verdict)" only
	save a.csv time,kind,name,value,region,thread,calls 2,event,a,10,r,0,1 1,event,a,30,r,0,1
	cp a.csv b.csv
	same "$(changes name new | grep -v calls)" 'a 20'
}

rising_runs() {
	for clock in ,1798913475 ,1.80E+09 ''; do
		save a.csv "time,kind,name,value,enabled${clock:+,clock}" \
			"0.107548,event,a,1050,2055578$clock" \
			"0.113922,event,a,1053,2021456$clock" "0.133847,event,a,1050,2111822$clock"
		pmuctl report --json a.csv >b.csv
		same "$(changes old)" 1051
	done
	same "$(changes new)" 1051
	has "$(pmuctl diff a.csv b.csv 2>&1)" 'by their enabled times'
}

runs_or_intervals() {
	save a.csv time,kind,name,value 1.0,event,a,5 1.1,event,a,5 1.2,event,a,5
	save b.csv time,kind,name,value,enabled 1,event,a,5,1000 2,event,a,5,2000 3,event,a,5,3000
	for file in a.csv b.csv; do
		exits 2 pmuctl diff "$file" "$file"
		has "$out" 'without an exact clock, .* may be runs or intervals'
		same "$(pmuctl report -j "$file" | grep -c '"event"')" 3
	done
}

repeated_regions() {
	regions 1 >saved.csv
	# shellcheck disable=SC2016
	pmuctl stat --regions -r 3 -x, -o a.csv page-faults -- sh -c 'cp saved.csv "$XPMU_OUTPUT"'
	pmuctl report -x, saved.csv saved.csv >b.csv
	exits 0 pmuctl diff a.csv b.csv
	has "$out" '^OLD .* the mean of 3 runs$'
	has "$out" '^NEW .* the mean of 2 files$'
}

check "the largest change comes first" largest_first
check "the noise is that of Student's t" students_t
check "of seeded runs, the one row that changed is found" seeded_runs
check "intervals add up, and joined files are runs" runs_and_intervals
check "appended series are pooled" appended_series
check "trees, without their small rows" trees
check "regions, and their calls" region_changes
check "different CPUs' events are marked" different_cpus
check "either side's marks carry over, and differing modes get a note" marks_and_modes
check "usage, and CSV beside JSON" usage
check "a run in which nothing ran counts as 0" idle_runs
check "runs of regions need no heading between them" appended_regions
check "runs of rising length are not added up" rising_runs
check "what may be runs or intervals is shown, but not compared" runs_or_intervals
check "the mean of repeated regions is of runs" repeated_regions
finish
