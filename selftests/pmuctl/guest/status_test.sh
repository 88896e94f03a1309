#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
#
# usage: status_test.sh CASE
#
# pmuctl status and dump, in guests that each have something in the way. This
# changes the machine, so it is for guests only, booted without the module.
# shellcheck disable=SC2317
# shellcheck source=selftests/common/tap.sh
. "$(dirname "$0")/tap.sh"

devices=/sys/bus/event_source/devices

# obstacles WANTED [USER]
obstacles() {
	same "$(su "${2-root}" -c 'pmuctl --json' | sed -n 's/.*"id": "\([^"]*\)".*/\1/p' | xargs)" "$1"
}

# Runs the fix that status gives. The guest has no sudo, and needs none.
mend() {
	pmuctl | grep -Eo '(echo|sudo) .*' | sed 's/sudo //' >"$tmp/fix"
	cat "$tmp/fix"
	sh -e "$tmp/fix"
}

not_built() {
	dependencies=/lib/modules/$(uname -r)/modules.dep
	mv "$dependencies" "$tmp"
	trap 'mv "$tmp/modules.dep" "$dependencies"' EXIT
	obstacles not-built
	has "$(pmuctl)" 'sudo make install'
	mkdir -p /var/lib/dkms/xpmu
	has "$(pmuctl)" 'sudo dkms autoinstall'
}

not_loaded() {
	obstacles not-loaded
	exits 2 pmuctl dump
	has "$out" "sudo modprobe xpmu'"
	mend
	has "$(pmuctl)" '^pmus: +power9:dd2.2 \(counting\)'
}

aliases() {
	obstacles ""
	has "$(pmuctl)" '^Nothing stands in the way'
	echo 0 >/sys/module/xpmu/parameters/aliases
	obstacles no-aliases
	mend
	obstacles ""
}

# perf_lines_work USER
perf_lines_work() {
	set -- "$1" PM_CYC PM_INST_DISP PM_RUN_CYC PM_FLOP_CMPL PM_BR_MPRED_CMPL PM_1PLUS_PPC_DISP
	su "$1" -c "pmuctl check $2 $3 $4 $5 $6 $7" | sed -n 's/^  \(perf stat.*\) \.\.\./\1 true/p' >"$tmp/lines"
	echo "perf stat -e '$(su "$1" -c "pmuctl plan --perf $2 $3 $4 $5 $6 $7")' true" >>"$tmp/lines"
	echo "perf stat -e $(su "$1" -c "pmuctl encode $2" | cut -d' ' -f2) true" >>"$tmp/lines"
	same "$(wc -l <"$tmp/lines")" 3
	while read -r line; do
		exits 0 su "$1" -c "$line"
		has "$out" PM_CYC
		lacks "$out" 'not supported'
	done <"$tmp/lines"
}

paranoid() {
	obstacles "not-a-reader paranoid" nobody
	exits 2 su nobody -c 'pmuctl check --kernel PM_CYC'
	has "$out" 'not allowed'
	exits 0 su nobody -c 'pmuctl check --kernel PM_CYC:u'
	su nobody -c pmuctl | sed -n 's/.*sudo \(sysctl .*\)/\1/p' | sh -e
	obstacles not-a-reader nobody
	exits 0 su nobody -c 'pmuctl check --kernel PM_CYC'
	su nobody -c pmuctl | sed -n 's/^fix: *\(.*\) | sudo \(.*\)/su nobody -c "\1" | \2/p' | sh -e
	obstacles "" nobody
}

# It has every capability there, and none that perf asks for.
root_of_a_namespace() {
	echo 2 >/proc/sys/kernel/perf_event_paranoid
	has "$(unshare -r pmuctl)" 'this user can count only user mode'
}

# Debian's own level
level_3() {
	echo 3 >/proc/sys/kernel/perf_event_paranoid
	trap 'echo 2 >/proc/sys/kernel/perf_event_paranoid' EXIT
	has "$(su nobody -c pmuctl)" 'this user can count nothing'
	has "$(with_perfmon pmuctl)" 'this user can count nothing'
	echo 2 >/proc/sys/kernel/perf_event_paranoid
	lacks "$(with_perfmon pmuctl)" paranoid
}

dump_matches_list() {
	su nobody -c 'pmuctl dump events' >"$tmp/dump"
	same "$(wc -l <"$tmp/dump")" 976
	# The kernel's aliases carry the codes that pmuctl gives.
	awk '$4 == "-" { print $1 }' "$tmp/dump" >"$tmp/names"
	pmuctl encode -f "$tmp/names" | sed 's/^/event=/; s/ .*//' >"$tmp/codes"
	(cd "$devices/power9/events" && xargs cat) <"$tmp/names" | cmp - "$tmp/codes"
	has "$(cat "$tmp/dump")" '^PM_DTLB_MISS_4K +0x2c056 +0x2 +blacklist'
	exits 2 pmuctl dump groups
	exits 2 pmuctl dump -P power9:dd2.1
	has "$out" 'the kernel has power9:dd2.2'
}

dump_has_ibm_tables() {
	modprobe xpmu
	obstacles ""
	exits 0 pmuctl dump events
	same "$(echo "$out" | wc -l)" 483
	has "$out" '^PM_FPU1_SINGLE +0x20e7 +0xf +- +82 +81 +81 +83 +-1 +-1 +0x0{16} +0x0{9}20{6} +0x0{16}$'
	exits 0 pmuctl dump groups
	same "$(echo "$out" | wc -l)" 188
	has "$out" '^0 +pm_utilization +PM_RUN_CYC +PM_INST_CMPL .* 0x0{16} +0x000000000a12121e +0x0{16}$'
	has "$out" '^17 +pm_lsu_reject3 '
	has "$(pmuctl dump --json | tr -d ' \n')" '^\{"events":\[.*"id_pmc1":82.*\],"groups":\[\{"index":0,.*\]\}$'
}

# POWER's own detector and the buddy detector show the same setting.
watchdog_without_a_counter() {
	echo 1 >"$tmp/on"
	mount --bind "$tmp/on" /proc/sys/kernel/nmi_watchdog
	echo "NMI: 0" >"$tmp/interrupts"
	mount --bind "$tmp/interrupts" /proc/interrupts
	trap 'umount /proc/sys/kernel/nmi_watchdog /proc/interrupts' EXIT
	lacks "$(pmuctl)" watchdog
	beside_another_user="perf stat -a -o /dev/null -e r100f2,r200f2,r300f2,r400f2,r500fa:u pmuctl"
	has "$($beside_another_user)" watchdog
	mkdir -p /boot
	printf '#\nCONFIG_HARDLOCKUP_DETECTOR_BUDDY=y\n' >"/boot/config-$(uname -r)"
	lacks "$($beside_another_user)" watchdog
}

watchdog() {
	modprobe xpmu
	obstacles watchdog
	same "$(pmuctl plan r1 r2 r3 r4 2>/dev/null | wc -l)" 2
	pmuctl dump events | awk '$4 == "-" { print $1 }' | pmuctl plan -f - >"$tmp/plan"
	exits 0 pmuctl check --kernel -f "$tmp/plan"
	mend
	obstacles ""
	same "$(pmuctl plan r1 r2 r3 r4 2>/dev/null | wc -l)" 1
}

hypervisor() {
	echo 0 >/proc/sys/kernel/nmi_watchdog
	obstacles hypervisor
	exits 125 pmuctl stat RETIRED_UOPS -- true
	has "$out" 'say so with -P amd_k8'
	exits 0 pmuctl stat tsc -- true
	exits 0 pmuctl stat -P amd_fam10h RETIRED_UOPS -- true
	exits 125 pmuctl stat -P intel_p6 cycles -- true
	pmuctl | sed -n 's/.*sudo \(modprobe .*\)/\1/p' | sh -e
	obstacles ""
	exits 0 pmuctl stat RETIRED_UOPS -- true
}

unsigned() {
	exits 1 modprobe xpmu
	obstacles unsigned
	has "$(pmuctl)" 'a key that the kernel trusts'
	mount -t tmpfs none /sys/firmware
	mkdir -p /sys/firmware/efi /var/lib/shim-signed/mok
	has "$(pmuctl)" 'import /var/lib/dkms/mok.pub'
	touch /var/lib/shim-signed/mok/MOK.der
	has "$(pmuctl)" 'import /var/lib/shim-signed/mok/MOK.der'
}

compat_mode() {
	modprobe xpmu
	lacks "$(ls "$devices")" '^power'
	obstacles compat-mode
	exits 2 pmuctl check PM_CYC
	has "$out" 'compatibility mode'
}

no_driver() {
	modprobe xpmu
	obstacles no-driver
	has "$(pmuctl)" 'only the generic driver'
	has "$(perf stat -e power10/PM_CYC/ true 2>&1)" 'not supported'
	exits 2 pmuctl check --kernel PM_CYC
	has "$out" 'cannot count'
}

case $1 in
power9)
	check "not built" not_built
	check "perf's lines work without the module" perf_lines_work root
	check "not loaded" not_loaded
	check "a healthy machine, and withdrawn aliases" aliases
	check "perf's lines work for root" perf_lines_work root
	check "and for a user who was not let in" perf_lines_work nobody
	check "perf_event_paranoid, and the way in" paranoid
	check "root in a user namespace" root_of_a_namespace
	check "Debian's level 3, and CAP_PERFMON" level_3
	check "a watchdog that needs no counter" watchdog_without_a_counter
	check "dump reads the kernel's table" dump_matches_list
	;;
watchdog) check "the NMI watchdog" watchdog ;;
hypervisor) check "under a hypervisor, the user names the table" hypervisor ;;
power5p) check "dump has IBM's tables" dump_has_ibm_tables ;;
unsigned) check "an unsigned module is rejected" unsigned ;;
compat) check "a compatibility mode gets no PMU" compat_mode ;;
no-driver) check "without its driver, a CPU counts nothing" no_driver ;;
*) check "a known case" false ;;
esac
finish
