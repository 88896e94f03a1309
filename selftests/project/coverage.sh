#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Report the line coverage of module/pmu/, lib/ and tools/, from the tests here and in
# a few guests. selftests/module/coverage.sh has the rest of module/.
# shellcheck disable=SC2317
# shellcheck source=selftests/common/tap.sh
. "$(dirname "$0")/../common/tap.sh"

root=$PWD/${BUILD:-build}/coverage
# Otherwise each command would start by writing out the counts, which stat -a would count.
cflags='-O0 --coverage -fno-builtin-execvp'

on_host() {
	local test

	# The harness ends each case with _exit(), which would drop its counts.
	make -s BUILD="$root/host" CFLAGS="$cflags -D_exit=exit" host-programs
	for test in "$root"/host/host/{solver,tables,x86_tables,tally,counters,csv,formula,evaluate}_test \
		selftests/{pmuctl,lib/event}/*_test.sh; do
		# This one builds a pmuctl of its own.
		[[ $test != */compat_test.sh ]] || continue
		BUILD=${root#"$PWD"/}/host "$test" | grep -A 20 '^not ok' && return 1
	done
	return 0
}

# in_guest ARCH TRIPLET COMMAND RUNNER_ARGUMENT...: with a pmuctl that counts lines
in_guest() {
	local dir=$root/$1 libraries

	libraries=$(selftests/vm/path libraries "$1")
	make -s pmuctl BUILD="$dir" CC="$2-gcc" CFLAGS="$cflags" CPPFLAGS="-I$libraries/include" \
		LDFLAGS="-static -L$libraries/lib"
	# The counts so far go in too, and come back added to.
	find "$dir" -name pmuctl -type f -o -name '*.gcda' | tar -cPT - >"$tmp/in.tar"
	selftests/vm/run -n "${@:4}" "umask 0; tar -xC / && cp $dir/pmuctl /bin && chmod -R a+rwX $dir &&
		{ $3; } >&2 && tar -cC $dir obj" <"$tmp/in.tar" >"$tmp/out.tar"
	tar -xmf "$tmp/out.tar" -C "$dir"
}

# gcov_lines DIRECTORY GCOV
gcov_lines() {
	find "$root/$1/obj" -name '*.gcno' -exec "$2" --stdout {} + 2>/dev/null
}

# A line counts if any build has it, and is covered if any has run it.
report() {
	{
		gcov_lines host gcov
		gcov_lines ppc64le powerpc64le-linux-gnu-gcov
		gcov_lines x86_64 gcov
		gcov_lines i386 i686-linux-gnu-gcov
	} | awk -F: '
		$3 == "Source" { file = $4; gsub(/[a-z]*\/\.\.\//, "", file) }
		$1 ~ /[0-9#]/ && $2 + 0 && file ~ /^(module|include\/xpmu\/|lib|tools)/ {
			ran[file ":" ($2 + 0)] += $1 ~ /[0-9]/
		}
		END {
			for (line in ran) {
				part = line ~ /^tools/ ? "tools/" : line ~ /^lib/ ? "lib/" : "module/pmu/"
				all[part]++
				if (ran[line]) covered[part]++
				else print "missed", line
			}
			for (part in all)
				printf "%s %d of %d lines, %.1f%%\n", part, covered[part], all[part],
					100 * covered[part] / all[part]
		}' | sort -V >"$root/report"
	grep -v ^missed "$root/report" | sed 's/^/# /'
}

rules_are_covered() {
	has "$(cat "$root/report")" '^module/pmu/ [1-9]'
	lacks "$(cat "$root/report")" '^missed (module|include)'
}

power=(in_guest ppc64le powerpc64le-linux-gnu)
x86=(in_guest x86_64 x86_64-linux-gnu)
rm -rf "$root"
check "on the host" on_host
check "status and dump" "${power[@]}" 'status_test.sh power9' power9
check "a compatibility mode" "${power[@]}" 'status_test.sh compat' power10-compat9
check "check --kernel" "${power[@]}" 'modprobe xpmu && perf_test.sh' power8
check "stat" "${power[@]}" stat_test.sh -c 2 power8
check "stat's parts" "${power[@]}" stat_parts_test.sh -m -c 2 power8
check "stat's gaps" "${power[@]}" stat_gaps_test.sh -m -i power8
check "why" "${power[@]}" why_test.sh -m -i power9
check "x86" "${x86[@]}" 'x86_test.sh amd_fam10h:c' -m fam10h-2p
check "stat on x86" "${x86[@]}" 'stat_cpus_test.sh amd' -m fam10h-2p
check "a faulty Pentium 4 driver" in_guest i386 i686-linux-gnu 'x86_p4_test.sh faulty' -m p4
report
check "every line of the solver and the rules has run" rules_are_covered
finish
