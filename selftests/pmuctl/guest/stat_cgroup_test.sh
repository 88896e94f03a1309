#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# shellcheck disable=SC2016,SC2317
#
# A busy cgroup's groups take turns, and each has its planted rate. For run -m -i power9.

# shellcheck source=selftests/common/tap.sh
. "$(dirname "$0")/tap.sh"
# shellcheck source=selftests/common/stat.sh
. "$(dirname "$0")/stat.sh"

CGROUPS=/sys/fs/cgroup
# Each needs PMC4.
RIVALS="r400f8 r400f6 r400f2"

# has_planted_rates OPTION...
has_planted_rates() {
	# shellcheck disable=SC2086
	count -G busy $RIVALS "$@"
	cat "$tmp/csv"
	for event in $RIVALS; do
		near "$(field "$event" value)" "$(model get "$event") * $(field "$event" enabled)" 3
		near "$(field "$event" counted)" 33.3 10
	done
	same "$(field '.*' flags | xargs)" ""
}

echo +pids >$CGROUPS/cgroup.subtree_control
mkdir $CGROUPS/busy
sh -c 'echo $$ >$0/busy/cgroup.procs; exec model spin 0 4000000000' $CGROUPS &
await grep -q . $CGROUPS/busy/cgroup.procs

check "until a timeout" has_planted_rates -D 50 --timeout 300
check "beside a command" has_planted_rates -- sleep 0.3
kill $!
finish
