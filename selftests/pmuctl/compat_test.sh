#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# A 32-bit pmuctl on a 64-bit POWER, as old systems have it.
set -euo pipefail

cd "$(dirname "$0")/../.."
vm=$PWD/selftests/vm
# shellcheck source=../vm/lib.sh
. "$vm/lib.sh"

"$vm/setup" gcc-powerpc-linux-gnu libc6-dev-powerpc-cross
use_arch ppc
libraries=$("$vm/path" libraries ppc)
build=build/vm/ppc
make -s -j"$(nproc)" pmuctl BUILD=$build CC="$triplet-gcc" CPPFLAGS="-I$libraries/include" \
	LDFLAGS="-static -L$libraries/lib"
readelf -h $build/pmuctl | grep -q ELF32
"$vm/run" -m -i -k 7.3 power5p 'cat >/bin/pmuctl && rows_test.sh' <$build/pmuctl
