#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Pasted perf commands, by way of pmuctl encode.
# shellcheck disable=SC2016,SC2317
# shellcheck source=selftests/common/cli.sh
. "$(dirname "$0")/../../common/cli.sh"

# gives TEXT NAMES...
gives() {
	local wanted=("${@:2}")

	wanted=("${wanted[@]/#/power8/}")
	means power8 "$1" "${wanted[*]}"
}

check "a prompt, sudo, and a line that goes on" gives \
	"\$ sudo perf stat -a -C 0 -e '{PM_CYC,PM_FLOP}' \\\\\r\n  --event=PM_INST_CMPL -o out sleep 1\n" \
	PM_CYC/ PM_FLOP/ PM_INST_CMPL/
check "-- ends the options" gives 'perf stat -ae PM_CYC -- ls -e x\nPM_FLOP' PM_CYC/ PM_FLOP/
check "so does the workload" gives 'perf stat -e PM_CYC ./run -e 0x10' PM_CYC/
check "a value is no workload" gives 'perf stat -r 5 --output x -x, -e PM_CYC ./run' PM_CYC/
check "each command has its own letters" gives 'perf record -ge r1e -F 99 -e r2 ./a' \
	event=0x1e/ event=0x2/
check "two commands on a line" gives \
	'perf stat -e PM_CYC a; perf stat -ePM_FLOP -- b && perf record -e PM_INST_CMPL c | tee x' \
	PM_CYC/ PM_FLOP/ PM_INST_CMPL/
check "a path and wrappers" gives \
	'time taskset -c 0 env A=1 /usr/bin/perf_5.10 stat -e PM_CYC true' PM_CYC/
check "a command within quotes" gives "ssh host 'perf stat -e PM_CYC'" PM_CYC/
check "events before it" gives 'PM_FLOP:u perf stat -e PM_CYC' PM_FLOP/u PM_CYC/
check "spaces within a list" gives 'perf stat -e PM_CYC, PM_FLOP -e {PM_CYC, PM_FLOP}:u x' \
	PM_CYC/ PM_FLOP/ PM_CYC/u PM_FLOP/u
check "curly quotes" gives 'perf stat -e \xe2\x80\x9c{PM_CYC,PM_FLOP}\xe2\x80\x9d x' PM_CYC/ PM_FLOP/
check "an option alone" gives '-e PM_CYC --event PM_FLOP' PM_CYC/ PM_FLOP/
check "--all-user holds for its command" gives \
	'perf stat --all-user -e PM_CYC,PM_FLOP:k; perf stat -e PM_CYC' PM_CYC/u PM_FLOP/u PM_CYC/
check "a comment" gives 'PM_CYC # perf stat -e PM_FLOP' PM_CYC/
check "a comma missing after -e" refuses power8 'perf stat -e PM_CYC PM_FLOP' "'PM_FLOP' for a command"
check "a semicolon in its place" refuses power8 'perf stat -e PM_CYC;PM_FLOP' "'PM_FLOP' for a command"
check "-e without events" refuses power8 'perf stat -e' 'needs events'
check "the line of a fault" refuses power8 'perf stat \\\n -e PM_CYC \\\n -e PM_NOPE' "in:3: .*'PM_NOPE'"
check "a command's output as a value" gives \
	'perf stat -e PM_CYC -p $(pgrep $(id -un) | head -1) -t `pidof x` -e PM_FLOP' \
	PM_CYC/ PM_FLOP/
check "redirections among the options" gives \
	'perf stat -e PM_FLOP 2>err -e PM_CYC > out 2>&1 -e r2 &>>log <in 3>&- -e r4 a -e r6' \
	PM_FLOP/ PM_CYC/ event=0x2/ event=0x4/
check "a manual's placeholders" gives 'perf stat -p <pid> -e PM_CYC <my program> -e x' PM_CYC/
check "the prompt of a line that goes on" gives 'perf stat \\\n> -e PM_CYC a' PM_CYC/
check "short forms of long options" gives \
	'perf stat --rep 3 --out f --even=PM_FLOP --all-k --ev PM_CYC a' PM_FLOP/k PM_CYC/k
check "each command has its own" gives 'perf stat --sy -e r2 a; perf record --sy no -e r4 a' \
	event=0x2/ event=0x4/
check "a whole name is no short form" gives \
	'perf record --switch-output -e r2; perf top --group -e r4; perf stat --metric-only -e r6' \
	event=0x2/ event=0x4/ event=0x6/
check "options before the command" gives 'perf --debug verbose=1 stat -e PM_CYC a' PM_CYC/
check "an ambiguous option" refuses power8 'perf stat --all -e PM_CYC' "'--all' is short for"
for option in -d -dd -addd --detailed --det; do
	check "stat $option" refuses power8 "perf stat -e PM_CYC $option a" 'name the events'
done
check "record -d adds no event" gives 'perf mem -t load record -d -e PM_CYC a' PM_CYC/
finish
