#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# shellcheck disable=SC2016,SC2317
#
# pmuctl stat: whose numbers it gives. For a modelled POWER8 with two CPUs.

# shellcheck source=selftests/common/tap.sh
. "$(dirname "$0")/tap.sh"
# shellcheck source=selftests/common/stat.sh
. "$(dirname "$0")/stat.sh"

EVENT=instructions:u
CGROUPS=/sys/fs/cgroup
SECOND_CPU=/sys/devices/system/cpu/cpu1/online

cd "$tmp" || exit
mkfifo gate
work=$(unit_of_work)

# adds_up NAME
adds_up() {
	near "$(field "$1" value '.+' | total)" "$(field "$1" value)" 0.0001
}

# gated EARLY LATE: starts stat_load, which waits for $release
gated() {
	stat_load "$1" "$2" gate &
	await has_threads $! $(($1 + 1))
}

# For sh -c: lets process $0 work, and waits for its end
release=': >gate; while [ -e "/proc/$0/fd/1" ]; do sleep 0.2; done'

a_worker_of() {
	find "/proc/$1/task" -mindepth 1 -maxdepth 1 ! -name "$1" | sed 's,.*/,,;q'
}

counts_one_thread() {
	gated 2 0
	count -t "$(a_worker_of $!)" "$EVENT" -- sh -c "$release" $!
	near "$(field "$EVENT" value)" "$work" 1
}

ends_with_the_thread() {
	gated 1 0
	refuses "is a thread of process $!" -p "$(a_worker_of $!)" "$EVENT"
	rm -f csv
	count -t "$(a_worker_of $!)" -I 50 "$EVENT" &
	await test -s csv
	: >gate
	wait $!
	near "$(field "$EVENT" value | total)" "$work" 1
}

counts_each_thread() {
	gated 1 2
	worker=$(a_worker_of $!)
	count --per-thread -p $! "$EVENT" -- sh -c "$release" $!
	near "$(field "$EVENT" value "stat_load-$worker")" "$work" 1
	near "$(field "$EVENT" value "stat_load-$!")" "2 * $work" 1
	adds_up "$EVENT"
}

leaves_out_children() {
	count --no-inherit "$EVENT" -- stat_load 1 0
	holds "$(field "$EVENT" value) > 0 && $(field "$EVENT" value) < $work / 20"
	same "$(field "$EVENT" flags)" ""
}

counts_each_cpu() {
	count -a -A "$EVENT" -- sh -c 'taskset 1 stat_load 1 0; taskset 2 stat_load 2 0'
	near "$(field "$EVENT" value 0)" "$work" 1
	near "$(field "$EVENT" value 1)" "2 * $work" 1
	adds_up "$EVENT"
}

# splits OPTION SCOPE: with a metric, and groups that take turns
splits() {
	count -a "$1" r10002 r100f4 instructions:D @ipc -- sh -c "$busy" 0.3
	same "$(field r10002 scope '.+' | sort -u)" "$2"
	adds_up r10002
	adds_up 'instructions(:D)?'
	has "$(field ipc state '.+')" '^counted'
}

shows_a_tree_for_each_cpu() {
	count -a -A @cpi -- sh -c "$busy" 0.5
	same "$(field run_cpi part '.+' | xargs)" "0 1"
	exits 0 pmuctl stat -a -A @cpi -- sh -c "$busy" 0.5
	has "$out" '(cpu|CPU) ?1'
}

counts_cgroups() {
	mkdir -p "$CGROUPS"/web/inner "$CGROUPS"/batch
	echo +pids >"$CGROUPS"/cgroup.subtree_control
	count -G web,batch,web "$EVENT" -- sh -c '
		stat_load 1 0
		echo $$ >$0/web/inner/cgroup.procs; stat_load 1 0
		echo $$ >$0/batch/cgroup.procs; stat_load 2 0' "$CGROUPS"
	near "$(field "$EVENT" value web)" "$work" 1
	near "$(field "$EVENT" value batch)" "2 * $work" 1
	adds_up "$EVENT"
	count -G "$CGROUPS"/web "$EVENT" -- true
	same "$(field "$EVENT" state)" "not counted"
	refuses 'count twice' -G web,web/inner "$EVENT" -- true
	refuses "cannot open cgroup 'missing'" -G missing "$EVENT" -- true
}

follows_a_cpu_that_goes_and_comes_back() {
	count -a "{$EVENT,cycles:u}" -- sh -c 'taskset 2 stat_load 1 0
		echo 0 >$0; echo 1 >$0; sleep 0.2; taskset 2 stat_load 2 0' "$SECOND_CPU"
	near "$(field "$EVENT" value)" "3 * $work" 1
	same "$(field '.*' flags | xargs)" ""
}

follows_a_new_cpu() {
	echo 0 >"$SECOND_CPU"
	count -a -A "$EVENT" -- sh -c 'echo 1 >$0; sleep 0.2; taskset 2 stat_load 2 0' "$SECOND_CPU"
	near "$(field "$EVENT" value 1)" "2 * $work" 1
}

marks_a_cpu_that_came_behind_a_slow_reader() {
	echo 0 >"$SECOND_CPU"
	mkfifo slow
	pmuctl stat -a -I 1 -x, -o slow @cpi &
	exec 3<slow
	await grep -q pipe_write /proc/$!/wchan
	echo 1 >"$SECOND_CPU"
	sleep 0.1
	head -n 5000 <&3 >csv
	exec 3<&-
	# The closed pipe ends it. Until then it would hold the next test's counters.
	wait $! || true
	has "$(grep -m 1 'came online' csv)" partial
}

# Both count the same, so a read that left out a task's member would show.
reads_groups_while_threads_end() {
	count -I 2 '{r10002:u,r20002:u}' -- stat_churn 300 2000
	# A busy host that stops one CPU can cause this mark. stat_gaps_test.sh, on a steady clock, forbids it.
	same "$(grep -v 'is setuid' csv | grep -m 3 -E 'partial|mixed|approximate' || true)" ""
	holds "$(field r10002:u value | wc -l) > 10"
	near "$(field r10002:u value | total)" "$(field r20002:u value | total)" 0.1
	same "$(field '.*' raw | paste - - | awk '($1 - $2) ^ 2 > (0.05 * $1 + 1e5) ^ 2')" ""
}

chooses_modes() {
	count --all-user instructions -- stat_load 1 0
	near "$(field instructions:u value)" "$work" 1
	count --all-kernel instructions cycles:u -- true
	same "$(field '.*' name | xargs)" "instructions:k cycles:u"
}

check "-t counts one thread" counts_one_thread
check "-t ends with the thread" ends_with_the_thread
check "--per-thread counts each thread" counts_each_thread
check "--no-inherit leaves out new threads" leaves_out_children
check "-A counts each CPU" counts_each_cpu
check "--per-core adds up" splits --per-core core
check "--per-socket adds up" splits --per-socket socket
check "--per-node adds up" splits --per-node node
check "-A shows a tree" shows_a_tree_for_each_cpu
check "-G counts cgroups" counts_cgroups
check "-a follows a CPU that goes and comes back" follows_a_cpu_that_goes_and_comes_back
check "-a follows a CPU that is added" follows_a_new_cpu
check "a CPU that came behind a slow reader is marked" marks_a_cpu_that_came_behind_a_slow_reader
check "groups are read whole while threads end" reads_groups_while_threads_end
check "--all-user and --all-kernel choose the modes" chooses_modes
finish
