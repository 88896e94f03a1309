#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# How pmuctl why reads perf's output: with this machine's perf, which has addr2line, on
# samples of cpu-clock, which needs no counter.
# shellcheck disable=SC2317

. selftests/common/tap.sh
PATH=$(realpath "${BUILD:-build}"):$(realpath "${BUILD:-build}/host"):$PATH
build=$(realpath "${BUILD:-build}")
sources=$PWD/tools/pmuctl
export HOME=$tmp
cd "$tmp" || exit

cat >load.c <<'END'
#define SPIN for (volatile long i = 0; i < 30000000; i++)
void plain(void) { SPIN; }
void odd(void) { SPIN; }
void broken(void) { SPIN; }
int main(void) { plain(); odd(); broken(); }
END
odd=$'f(int) (a+0x1, "b") \033[2J\xff'
folder='my (old) files'
mkdir "$folder"
cc -g -o load load.c
objcopy --redefine-sym "odd=$odd" --redefine-sym $'broken=two\nlines' load "$folder/load"
strip -o stripped load
echo 'int other;' | cc -xc - load.c -o other

sample() {
	pmuctl record -c 1000000 --all-user -o "$1.data" cpu-clock -- "$2"
}

sample odd "$folder/load" 2>/dev/null

# samples_of FUNCTION
samples_of() {
	NAME=$1 awk -F'\t' '$2 == ENVIRON["NAME"] { print $1 }' places
}

agrees_with_perf() {
	why_read functions odd.data CPU_CLOCK_U 2>&1 | tee places
	lacks "$(cat places)" ^gap
	same "$(samples_of plain)" \
		"$(perf report -i odd.data -n --stdio --sort sym | awk '$NF == "plain" { print $2 }')"
	same "$(awk '{ sum += $1 } END { print sum }' places)" \
		"$(perf script -i odd.data -F time | wc -l)"
}

keeps_any_name() {
	why_read functions odd.data CPU_CLOCK_U | tee places
	[ "$(samples_of 'f(int) (a+0x1, "b") \x1b[2J\xff')" -gt 2 ]
	[ "$(samples_of 'two\x0alines')" -gt 2 ]
	same "$(awk -F'\t' '$2 == "plain" { print $3 }' places)" "$tmp/$folder/load"
}

finds_source_lines() {
	why_read lines odd.data CPU_CLOCK_U | tee places
	same "$(awk -F'\t' '$2 == "plain" { print $4 }' places | sort -u)" "$tmp/load.c:2"
	same "$(awk -F'\t' '$2 ~ /^two/ { print $4 }' places | sort -u)" "$tmp/load.c:4"
}

invents_no_line_or_name() {
	sample other ./other
	why_read lines other.data CPU_CLOCK_U | tee places
	same "$(awk -F'\t' '$2 == "plain" { print $4 }' places | sort -u)" -
	# With the same build id, perf would find the symbols in its cache.
	objcopy -R .note.gnu.build-id stripped
	sample stripped ./stripped
	why_read functions stripped.data CPU_CLOCK_U | sort -rn | tee places
	same "$(head -n 1 places | cut -f2,3)" "-	$tmp/stripped"
}

ignores_the_users_settings() {
	printf '[call-graph]\nrecord-mode = fp\n[report]\nsort_order = pid\n' >.perfconfig
	sample graph ./load
	why_read functions graph.data CPU_CLOCK_U 2>&1 | tee places
	rm .perfconfig
	lacks "$(cat places)" ^gap
	[ "$(samples_of plain)" -gt 2 ]
}

# with_edit SED_SCRIPT: reads through a perf whose output is changed so
with_edit() {
	mkdir -p fake
	printf '#!/bin/sh\n%s "$@" | sed "%s"\n' "$(command -v perf)" "$1" >fake/perf
	chmod +x fake/perf
	PATH=$tmp/fake:$PATH why_read functions odd.data CPU_CLOCK_U 2>&1
}

tells_of_missing_samples() {
	has "$(with_edit 's/+0x/ at /')" '^gap: .*form'
	has "$(with_edit 's/COMM events/LOST events/')" '^gap: .*lost'
	has "$(with_edit 's/COMM events/THROTTLE events/')" '^gap: .*max_sample_rate'
	echo rubbish >rubbish.data
	exits 2 why_read functions rubbish.data CPU_CLOCK_U
	has "$out" 'perf cannot read rubbish.data: .'
}

# with_main PROGRAM: pmuctl, with the __wrap_main() on standard input. The objects may count lines.
with_main() {
	cc -D_GNU_SOURCE -I"$build/public" -I"$sources" -o "$1" -xc - -xnone -Wl,--wrap=main \
		"$build"/obj/tools/pmuctl/{,*/}*.o "$build/libxpmu.a" -lsmartcols -ljson-c -lm -lgcov
}

keeps_the_lines_beside_the_data() {
	with_main names <<-'END'
		#include "record/file.h"
		/* Even for root */
		int access(const char *path, int mode) { return -1; }
		int __wrap_main(int argc, char **argv)
		{
			const char *data = data_file_create(argv[1], "why");

			return puts(data_file_create_beside(data, "lines")) < 0;
		}
	END
	same "$(TMPDIR=$tmp ./names)" "$tmp/why-lines.data"
	same "$(TMPDIR=$tmp ./names "$tmp/$folder/a.data")" "$tmp/$folder/a-lines.data"
}

tells_why_lines_are_missing() {
	with_main report <<-'END'
		#include "why/inquiry.h"
		int __wrap_main(int argc, char **argv)
		{
			struct xpmu_value row = { .flags = XPMU_PARTIAL | XPMU_MIXED };
			struct function function = { &(struct place){ "f", "load" }, 50, 1 };
			struct inquiry inquiry = { .wants_lines = true, .lines.path = argv[1] };

			inquiry.causes[inquiry.n_causes++] = (struct cause){
				&row, "Stalled", .flags = XPMU_APPROXIMATE, .functions = &function,
				.n_functions = 1, .marks = &(struct marks){},
			};
			options.out = stdout;
			inquiry_print(&inquiry);
			return 0;
		}
	END
	has "$(./report lines.data)" 'Too few marked samples'
	has "$(./report)" 'last run did not end well'
	has "$(./report)" 'Stalled  partial  mixed$'
	has "$(./report)" '[(]50 samples, approximate[)]$'
}

check "the samples are those of perf report" agrees_with_perf
check "a function and a file may have any name" keeps_any_name
check "instructions get their source lines" finds_source_lines
check "without debug information or symbols, none are invented" invents_no_line_or_name
check "call graphs in .perfconfig change nothing" ignores_the_users_settings
check "missing samples are told of" tells_of_missing_samples
check "from a read-only folder, both files go to one place" keeps_the_lines_beside_the_data
check "a failed third run is not taken for too few samples" tells_why_lines_are_missing
finish
