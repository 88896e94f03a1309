#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# What all of pmuctl's commands share: usage, help, errors and terminals.
# shellcheck disable=SC2317
# shellcheck source=selftests/common/cli.sh
. "$(dirname "$0")/../common/cli.sh"

errors_are_json() {
	same "$(json '.error[0].message' pmuctl info -P power8 $'x\e\xff' | cut -d';' -f1)" \
		"power8 has no event 'x\\x1b\\xff'"
	has "$(json '.error[0].message' pmuctl check --no-such-option)" 'unknown option'
	has "$(json '.error[0].message' pmuctl frobnicate)" 'unknown command'
	same "$(json '.status | length' pmuctl)" 1
}

bad_usage() {
	local words

	for words in 'check -P power8' 'check -P' 'check -x' '-x list' 'status x' 'dump x' lis \
		'check -P power8 -f - PM_CYC' 'encode -f a -f b' 'encode -P power8 -f /no/such/file' \
		'encode -P power8 -f /' 'encode -P power8 {PM_CYC'; do
		# shellcheck disable=SC2086
		exits 2 pmuctl $words
		has "$out" '^pmuctl: '
	done
	exits 2 pmuctl frobnicate --help
	has "$out" "unknown command 'frobnicate'"
	exits 125 pmuctl stat --all-cpus=1
	has "$out" "'--all-cpus' takes no value"
	exits 2 sh -c 'pmuctl list -P power8 >/dev/full'
}

dump_says_how_to_load() {
	exits 2 pmuctl dump
	has "$out" 'sudo modprobe xpmu'
	exits 2 pmuctl dump -P power5p groups
	has "$out" 'sudo modprobe xpmu browse=power5p'
}

helps() {
	local command

	has "$(pmuctl --version)" '^pmuctl [0-9]+\.[0-9]+'
	for command in $(commands) ""; do
		exits 0 pmuctl ${command:+"$command"} --help
		has "$out" '^Examples:'
		lacks "$out" '.{81}'
		test -s "docs/man/pmuctl${command:+-$command}.1"
	done
	has "$(pmuctl --help)" '^  plan '
}

suits_a_terminal() {
	local command

	for command in status 'list -P power10' 'info -P power5p PM_RUN_CYC' 'list -P power5p @' \
		'check -P power9 r16080'; do
		out=$(on_terminal "pmuctl $command")
		has "$out" $'\e\\['
		out=$(NO_COLOR=1 on_terminal "pmuctl $command")
		lacks "$out" $'\e'
		# A command to copy stays in one piece.
		lacks "$(grep -v 'perf stat' <<<"$out")" '.{81}'
		# shellcheck disable=SC2086
		lacks "$(pmuctl $command)" $'\e'
	done
}

error_is_a_line() {
	exits 125 pmuctl stat -P power8 -j nosuch -- true
	same "$(wc -l <<<"$out")" 1
	has "$(jq -r '.error[0].message' <<<"$out")" nosuch
}

help_to_a_full_disk() {
	exits 2 sh -c 'pmuctl --help >/dev/full'
	has "$out" 'cannot write'
	exits 2 sh -c 'pmuctl --version >/dev/full'
	exits 125 sh -c 'pmuctl stat --help >/dev/full'
}

check "errors are JSON too" errors_are_json
check "bad usage exits with 2" bad_usage
check "dump says how to load the module" dump_says_how_to_load
check "each command has help with examples, and a manual page" helps
check "output suits a terminal and a pipe" suits_a_terminal
check "with -j, an error is one line of JSON" error_is_a_line
check "help that cannot be written is an error" help_to_a_full_disk
finish
