#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# A report of regions on the program's own standard output. It needs no counter.
# shellcheck disable=SC2317

. selftests/common/tap.sh
export XPMU_EVENTS=task-clock XPMU_OUTPUT=/dev/stdout

cc -Iinclude -o "$tmp/talker" -xc - -xnone "${BUILD:-build}/libxpmu.a" -pthread -lm <<'END'
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>
#include <xpmu.h>

static pthread_barrier_t locked;

static void *hold_stream(void *unused)
{
	flockfile(stdout);
	pthread_barrier_wait(&locked);
	for (;;)
		pause();
}

int main(int argc, char **argv)
{
	pthread_t thread;

	xpmu_region_begin("talk");
	for (int i = 0; i < 1000; i++)
		puts("a whole line");
	xpmu_region_end("talk");
	if (argc > 1) {
		pthread_barrier_init(&locked, NULL, 2);
		pthread_create(&thread, NULL, hold_stream, NULL);
		pthread_barrier_wait(&locked);
	}
	return 0;
}
END

follows_the_programs_lines() {
	XPMU_OUTPUT=$1 "$tmp/talker" >"$tmp/log" 2>&1
	same "$(head -n 1000 "$tmp/log" | uniq)" 'a whole line'
	has "$(sed -n 1001p "$tmp/log")" '^time,kind,'
}

waits_for_no_lock() {
	exits 0 timeout 20 "$tmp/talker" hold
	has "$out" ',talk,'
}

check "the report follows the program's buffered lines" follows_the_programs_lines /dev/stdout
check "so it does on standard error, in the same file" follows_the_programs_lines /dev/stderr
check "a thread that holds the stream does not hold up the exit" waits_for_no_lock
finish
