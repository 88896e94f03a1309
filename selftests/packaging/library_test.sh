#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# shellcheck disable=SC2016,SC2046,SC2317
#
# The installed library, as a program outside the checkout sees it. The examples and those of
# its manual page are built against it, and run on a modelled Family 10h. The cases run in order.
cd "$(dirname "$0")/../.." || exit
top=$PWD
selftests/vm/setup g++ gfortran || exit
. selftests/common/tap.sh

prefix=$tmp/prefix
export PKG_CONFIG_PATH=$prefix/lib/pkgconfig LD_LIBRARY_PATH=$prefix/lib
strict=(-Wall -Wextra -Werror -Wno-missing-field-initializers)

# calls_in FILE...
calls_in() {
	cat "$@" | grep -Eo '\bxpmu_[a-z_]+ ?"?\(' | tr -d ' "(' | grep -vx xpmu_mark | sort -u
}

exports() {
	nm -D --defined-only "$prefix/lib/libxpmu.so.1" | awk '$2 == "T" { print $3 }' | sort
}

install_library() {
	make -sC "$top" install-lib DESTDIR="$tmp/stage" PREFIX="$prefix"
	mv "$tmp/stage$prefix" "$prefix"
	same "$(pkg-config --modversion xpmu)" "$(sed -n 's/^PACKAGE_VERSION="\(.*\)"/\1/p' "$top/dkms.conf")"
	same "$(readelf -d "$prefix/lib/libxpmu.so" | sed -n 's/.*\(SONAME\|NEEDED\).*\[\(.*\)]/\2/p' |
		grep -v '^ld-' | sort | xargs)" "libc.so.6 libm.so.6 libxpmu.so.1"
}

only_our_names() {
	same "$(exports)" "$(calls_in "$prefix/include/xpmu.h" | sed 's/$/@@XPMU_2.0/' | sort)"
	lacks "$(nm -D --defined-only "$prefix/lib/libxpmu.so.1")" ' [^A] ([^x]|x[^p])'
	same "$(nm -g --defined-only "$prefix/lib/libxpmu.a" | awk 'NF == 3 && $3 !~ /^xpmu_/')" ""
}

header_alone() {
	echo '#include <xpmu.h>
		int main(void) { xpmu_region_begin("a"); xpmu_region_end("a"); return !xpmu_version(); }' >alone.c
	for compiler in 'gcc -std=c99' 'clang -std=c99' 'g++ -xc++ -std=c++11' 'g++ -xc++ -std=c++20'; do
		$compiler -pedantic "${strict[@]}" alone.c $(pkg-config --cflags --libs xpmu)
		./a.out
	done
	gcc -static alone.c $(pkg-config --static --cflags --libs xpmu)
	./a.out
}

manual_is_whole() {
	same "$(calls_in "$prefix/share/man/man3/libxpmu.3")" "$(calls_in "$prefix/include/xpmu.h")"
	for call in $(calls_in "$prefix/include/xpmu.h"); do
		test -e "$prefix/share/man/man3/$call.3"
	done
}

build_examples() {
	local source

	mkdir guest
	cp "$top"/examples/* .
	awk '/^\.\\" [a-z]+\.(c|f90)$/ { file = "manual-" $2 }
		/^\.EE/ { file = "" }
		file && !/^\./ { gsub(/\\e/, "\\"); print >file }' "$prefix/share/man/man3/libxpmu.3"
	rm alone.c
	for source in *.c; do
		gcc -O2 -fopenmp "${strict[@]}" -o "guest/$source" "$source" $(pkg-config --cflags --libs xpmu)
	done
	for source in *.f90; do
		gfortran -O2 -std=f2008 -Wall -Werror -o "guest/$source" \
			"$(pkg-config --variable=fortran_module xpmu)" "$source" $(pkg-config --libs xpmu)
	done
	same "$(cd guest && echo manual-*)" "manual-check.c manual-count.c manual-region.c manual-region.f90"
	ldd guest/* | grep -Eo '/[^ ]*\.so[^ ]*' | sort -u | xargs cp -t guest
}

# Each line of the output starts with the name of its program.
run_examples() {
	tar -C guest -c . | "$top/selftests/vm/run" -m -n fam10h-c 'mkdir -m 777 /tmp/w && cd /tmp/w && tar -x &&
		chmod 777 . && su nobody -c '\''
		export XPMU_EVENTS=cycles,instructions OMP_NUM_THREADS=3
		for line in region.c region.f90 manual-region.c manual-region.f90 manual-check.c \
			manual-count.c read.c "check.c power8 PM_CYC,PM_INST_CMPL" "count.c instructions,@ipc"; do
			set -- $line
			{
				XPMU_OUTPUT=$1.csv ./ld-linux* --library-path . ./$line || echo failed
				[ ! -e $1.csv ] || grep ,event,instructions $1.csv
			} 2>&1 | sed "s/^/$1: /"
		done'\' >output
	lacks "$(<output)" 'failed$'
}

# shows PROGRAM REGEX...
shows() {
	local regex

	for regex in "${@:2}"; do
		has "$(sed -n "s/^$1: //p" output)" "$regex"
	done
}

regions() {
	local count='instructions:u,counted,[1-9][0-9]{3,},.*,solve'

	shows region.c '^14.392727$' "$count,0,1$" "$count,1,1$" "$count,2,1$"
	shows manual-region.c "$count,0,1$"
	shows region.f90 '^14.392727$' "$count,0,1$"
	shows manual-region.f90 "$count,0,1$"
}

other_calls() {
	shows check.c '^type 4, config 0x1e$' '^they fit$'
	shows manual-check.c '^0x100f4$' PMC1
	shows count.c '^instructions:u [1-9.]+[0-9]*e\+0[78]$' '^ipc[:u]* [0-9]'
	shows manual-count.c '^groups: 1$' '^instructions:u [1-9]'
	shows read.c '^that took [1-9][0-9]+ instructions$'
}

mkdir "$tmp/outside" && cd "$tmp/outside" || exit
check "make install-lib gives pkg-config a library that needs only libc" install_library
check "it exports the header's calls, with their version, and no foreign name" only_our_names
check "the header compiles alone as C99 and C++, and links statically too" header_alone
check "the manual page has every call, and no other" manual_is_whole
check "the examples build" build_examples
check "they run" run_examples
check "regions count in C, with OpenMP and in Fortran" regions
check "the others encode, check, plan and count" other_calls
finish
