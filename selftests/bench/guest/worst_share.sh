#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
#
# usage: worst_share.sh <LIST
#
# Prints the percentage of a run for which perf watches the worst-served event:
# when it is given the list as it is, and when it is given the plan. The first is
# measured before the module is loaded, which would change what bare names mean.
set -e

list=$(cat)

# perf rounds the share that it prints, so work it out from the times.
worst_share() {
	perf stat -v -e "$1" -- timeout 20 sh -c 'while :; do :; done' 2>&1 | awk -v events="$1" '
		NF == 4 && $1 ~ /:$/ && $2 $3 $4 ~ /^[0-9]+$/ {
			if (!seen++ || $4 / $3 < least) least = $4 / $3
		}
		END { if (seen != split(events, each, ",")) exit 1; printf "%.2f", 100 * least }'
}

own=$(worst_share "$(echo "$list" | paste -sd,)")
modprobe xpmu
planned=$(worst_share "$(echo "$list" | pmuctl plan --perf -f - 2>/dev/null)")
echo "$own $planned"
