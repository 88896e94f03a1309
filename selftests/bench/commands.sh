#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# pmuctl's look-ups on the largest table beside perf list, and check -f.
set -euo pipefail

tmp=$(mktemp -d)
trap 'rm -rf "$tmp"' EXIT
commands=(status list 'list l3 miss' 'info PM_LD_MISS_L1' 'info PM_LD_MISS_L2' 'encode PM_CYC')

# milliseconds RUNS COMMAND: the median
milliseconds() {
	hyperfine -N -i -w 1 -r "$1" --output pipe --export-json "$tmp/times" "$2" >/dev/null 2>&1
	jq '.results[0].median * 1e5 | round / 100' "$tmp/times"
}

peer=$(milliseconds 10 'perf list')
for command in "${commands[@]}"; do
	printf 'pmuctl %s, POWER10 table\tms\t%s\tperf list, on the host\t%s\t5 ms, at most 0.1\n' \
		"$command" "$(milliseconds 50 "pmuctl -P power10 $command")" "$peer"
done

# Here perf lists the same CPU's events, and without ours.
printf '%s\n' "${commands[@]}" | run -n -k 6.12 power10 command_cost.sh

# shellcheck disable=SC2016
run -k 6.12 power10 '
	row() { printf "pmuctl %s, on POWER10\\tinstructions\\t%s\\t%s\\t%s\\t%s\\n" "$@"; }
	for command in "dump events" "check --kernel PM_CYC PM_FLUSH"; do
		row "$command" "$(instructions.sh pmuctl $command)" - - -
	done
	row "record, with the perf that it runs" "$(instructions.sh pmuctl record -o /tmp/data PM_CYC -- true)" \
		"perf record" "$(instructions.sh perf record -o /tmp/data -e r1e true)" -'

for pmu in power5p power8 power9 power10 amd_fam10h; do
	pmuctl list -P $pmu --json | jq -r '.events[] | select(.opens).name' | awk '
		{ name[++n] = $1 }
		END {
			srand(1)
			for (line = 0; line < 1000000; line++)
				for (left = 1 + int(rand() * 7); left--;)
					printf "%s%s", name[1 + int(rand() * n)], left ? " " : "\n"
		}' >"$tmp/groups"
	printf 'check -f, a million groups of 1 to 7, %s\tms\t%s\t-\t-\t1000 ms\n' $pmu \
		"$(milliseconds 3 "pmuctl check -P $pmu -f $tmp/groups")"
done
