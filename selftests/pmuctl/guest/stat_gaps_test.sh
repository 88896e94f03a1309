#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# shellcheck disable=SC2016,SC2317
#
# pmuctl stat when a part of the run is hard to see: the number is right, or marked.
# For a POWER8 guest whose time is its instructions (run -i).

# shellcheck source=selftests/common/tap.sh
. "$(dirname "$0")/tap.sh"
# shellcheck source=selftests/common/stat.sh
. "$(dirname "$0")/stat.sh"

# Each needs PMC1, and so a group of its own. The first counts instructions.
RIVALS="r10002 r100f4 r100f2"

cd "$tmp" || exit
chmod 777 .

# scales_rightly COMMAND...
scales_rightly() {
	truth=$(perf_counts -e instructions "$@")
	count "$RIVALS" -- "$@" >/dev/null
	near "$(field r10002 value)" "$truth" 6
	near "$(field '.*' counted | total)" 100 3
	same "$(field '.*' flags | xargs)" ""
}

one_group_is_whole() {
	count '{PM_INST_CMPL,PM_CYC}' -- sh -c 'for i in $(seq 100); do /bin/true; done'
	same "$(field '.*' counted | xargs)" "100.00 100.00"
	same "$(field '.*' flags | xargs)" ""
}

sees_a_pinned_event_throughout() {
	count "$RIVALS" instructions:D -- stat_load 1 0
	near "$(field 'instructions.*' counted)" 100 1
	near "$(field 'instructions.*' raw)" "$(perf_counts -e instructions stat_load 1 0)" 2
}

# beside EVENTS ARGUMENT...: counts while perf holds these on the whole machine
beside() {
	held=$1
	shift
	perf stat -a -o /dev/null -e "$held" pmuctl stat -x, -o csv "$@" 2>notes
}

fits_beside_others() {
	beside cycles,instructions @cpi -- stat_load 2 0
	holds "$(field '.*' name | wc -l) > 100"
	lacks "$(field '.*' state)" 'not counted'
	has "$(cat notes)" 'someone else is counting'
}

names_those_who_hold_a_counter() {
	beside r100f2:D r10002 r20002 -- stat_load 1 0
	same "$(field r10002 state)" "not counted"
	has "$(field r10002 cause)" 'someone else'
	near "$(field r20002 value)" "$(perf_counts -e instructions stat_load 1 0)" 6
}

# is_hidden COMMAND MOST_PERCENT [OPTIONS]: as nobody
is_hidden() {
	rm -f csv
	su nobody -c "pmuctl stat -x, -o csv ${3-} instructions -- $1"
	same "$(field 'instructions:u' flags)" partial
	has "$(field 'instructions:u' cause)" setuid
	holds "$(field 'instructions:u' counted) < $2"
}

marks_hidden_programs() {
	tee setuid <"$(command -v stat_load)" >unreadable
	chmod 4755 setuid
	chmod 711 unreadable
	is_hidden './setuid 1 0' 5
	is_hidden './unreadable 1 0' 5
	is_hidden './setuid 0 0' 101
	is_hidden "sh -c './setuid 2 0; stat_load 1 0; :'" 40
	is_hidden "sh -c './setuid 1 0; stat_load 9 0; :'" 92
	has "$(su nobody -c 'pmuctl stat instructions -- ./setuid 1 0' 2>&1)" partial
	has "$(su nobody -c 'pmuctl stat --json instructions -- ./setuid 1 0' 2>&1)" partial
}

marks_each_interval_of_a_hidden_program() {
	rm -f csv
	su nobody -c 'pmuctl stat -x, -o csv -I 20 instructions -- ./setuid 1 0'
	holds "$(field instructions:u cause | wc -l) > 3"
	same "$(field instructions:u cause | grep -vc setuid)" 0
}

marks_hidden_programs_of_a_part() {
	is_hidden "sh -c 'sleep 0.1; ./setuid 2 0; stat_load 1 0; :'" 45 '-D 50'
	cp "$(command -v model)" setuid_model
	chmod 4755 setuid_model
	is_hidden 'env ./setuid_model spin 0 100000000' 20 --no-inherit
	rm -f csv
	su nobody -c "pmuctl stat -x, -o csv -D 1000 instructions -- \
		sh -c './setuid 1 0; sleep 1; stat_load 1 0; :'"
	same "$(field instructions:u flags)" ""
}

marks_the_intervals_of_a_hidden_child() {
	rm -f csv
	su nobody -c "pmuctl stat -x, -o csv -I 100 instructions -- \
		sh -c 'stat_load 2 0; ./setuid 3 0; stat_load 3 0; :'"
	has "$(field instructions:u cause | sed 's/^$/-/; s/.*setuid.*/X/' | tr -d '\n')" \
		'^-{3,5}X{5,8}-{5,}$'
}

# attach -p|-t BEFORE AFTER: counts a shell of nobody's, from between two commands to its end
attach() {
	rm -f csv gate
	mkfifo -m 666 gate ready
	su nobody -c "$2 : >ready; : <gate; $3" &
	shell=$!
	: <ready
	rm ready
	su nobody -c "pmuctl stat -x, -o csv $1 $shell instructions -- \
		sh -c ': >gate; while [ -e /proc/$shell ]; do sleep 0.1; done'" &
	wait
}

marks_hidden_programs_of_a_running_task() {
	for option in -p -t; do
		attach "$option" '' './setuid 2 0; stat_load 1 0; :'
		has "$(field instructions:u cause)" setuid
		holds "$(field instructions:u counted) < 60"
	done
	attach -p '' 'sleep 0.1; sh -c "./setuid 3 0 & sleep 0.3"; sleep 1; :'
	has "$(field instructions:u cause)" setuid
	attach -p '' 'exec ./setuid 3 0'
	has "$(field instructions:u cause)" setuid
}

marks_no_other_work_of_a_running_task() {
	attach -p 'stat_load 3 0 &' 'stat_load 1 0; wait; sleep 0.3; stat_load 1 0; :'
	same "$(field instructions:u state) $(field instructions:u flags)" "counted "
	attach -p '' 'for i in $(seq 300); do /bin/true; done'
	same "$(field instructions:u state) $(field instructions:u flags)" "counted "
}

marks_no_interval_of_short_threads() {
	count -I 2 instructions:u -- stat_churn 300 200
	holds "$(field instructions:u value | wc -l) > 10"
	same "$(field '.*' flags | xargs)" ""
}

marks_runs_that_differ() {
	count --exact "$RIVALS" -- sh -c '[ -e made ] || { stat_load 1 0 && : >made; }'
	same "$(field '.*' flags | xargs)" "partial partial partial"
	has "$(field r10002 cause)" 'runs did different work'
}

times_one_exact_run() {
	count r10002 -- stat_load 1 0
	once=$(field r10002 time)
	count --exact "$RIVALS" -- stat_load 1 0
	near "$(field r10002 time)" "$once" 10
	same "$(field '.*' flags | xargs)" ""
}

marks_a_crash() {
	exits 139 count PM_CYC -- sh -c 'kill -SEGV $$'
	same "$(field PM_CYC flags)" partial
	has "$(field PM_CYC cause)" 'signal 11 .Segmentation fault'
	exits 1 count PM_CYC -- false
	same "$(field PM_CYC flags)" ""
}

marks_work_left_running() {
	count PM_CYC -- sh -c 'sleep 100 >/dev/null 2>&1 & echo $! >left'
	kill "$(cat left)"
	same "$(field PM_CYC flags)" partial
	has "$(field PM_CYC cause)" 'left processes running'
}

# The shell's own child is pmuctl's after the exec.
ignores_children_from_before() {
	sh -c 'sleep 100 & echo $! >left; exec pmuctl stat -x, -o csv PM_CYC -- true'
	kill "$(cat left)"
	same "$(field PM_CYC state) $(field PM_CYC flags)" "counted "
}

gives_no_false_zero() {
	rm -f csv
	su nobody -c 'pmuctl stat -x, -o csv context-switches page-faults -- sleep 0.01'
	same "$(field '.*' state | xargs)" "not counted counted"
	has "$(field 'context.*' cause)" 'only in the kernel'
}

gives_no_modes_to_a_clock() {
	rm -f csv
	su nobody -c 'pmuctl stat -x, -o csv task-clock cpu-clock:u -- sleep 0.01'
	same "$(field task-clock state) $(field task-clock flags)" "counted "
	same "$(field cpu-clock:u flags)" approximate
}

check "short processes are scaled rightly" \
	scales_rightly sh -c 'for i in $(seq 100); do seq 2000; done'
check "so are short threads" scales_rightly stat_churn 100 4000
check "one group sees all of short processes" one_group_is_whole
check "a pinned event is seen through all groups" sees_a_pinned_event_throughout
check "groups fit in what others leave" fits_beside_others
check "what cannot fit says why" names_those_who_hold_a_counter
check "a setuid or unreadable program is marked" marks_hidden_programs
check "so is each of its intervals" marks_each_interval_of_a_hidden_program
check "and each in which a child is one" marks_the_intervals_of_a_hidden_child
check "also with -D and --no-inherit" marks_hidden_programs_of_a_part
check "and with -p and -t" marks_hidden_programs_of_a_running_task
check "but not earlier children, or many short ones" marks_no_other_work_of_a_running_task
check "nor short threads" marks_no_interval_of_short_threads
check "--exact marks runs that differ" marks_runs_that_differ
check "--exact gives the time of one run" times_one_exact_run
check "a crash is marked" marks_a_crash
check "work left running is marked" marks_work_left_running
check "but not children that pmuctl had before" ignores_children_from_before
check "what only the kernel does is not counted without privilege" gives_no_false_zero
check "a clock has no modes, or is marked" gives_no_modes_to_a_clock
finish
