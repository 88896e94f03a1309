# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
#
# What the tests of installing need.

# dkms SUITE: unpacked, since installing it would hook into the host's kernels.
make_dkms() {
	use_archive "$1"
	unpack . dkms
}

# debian holds a Debian 12 for ppc64el:
#   disk	its root, with Linux 6.1. The packages of DKMS wait in /debs/dkms,
#		and those of Linux 6.12 in /debs/kernel
#   old/, new/	each kernel's release, and the drivers that reach the disk
make_debian() {
	local root=$scratch/root old new deb essential

	old=$(cat "$(item kernel ppc64le 6.1)/release")
	new=$(cat "$(item kernel ppc64le 6.12)/release")
	mkdir -p "$root"/{debs/{dkms,kernel},usr/{bin,lib,lib64,sbin}} \
		"$root"/var/lib/dpkg/{info,updates}
	ln -s usr/{bin,lib,lib64,sbin} "$root"

	use_archive bookworm ppc64el
	mapfile -t essential < <(apt-cache "${apt_options[@]}" dumpavail |
		awk '/^Package:/ { name = $2 } /^Essential: yes/ { print name }')
	apt-get "${apt_options[@]}" install -y --download-only --no-install-recommends \
		"${essential[@]}" usr-is-merged mawk systemd tiny-initramfs dkms openssl \
		libc6-dev pahole linux-perf "linux-"{image,headers}"-$old"
	mv "$apt_archives"/dkms_*.deb "$root/debs/dkms"
	for deb in "$apt_archives"/*.deb; do
		unpack_as_installed "$deb" "$root"
	done
	configure_root "$root"
	keep_disk_drivers "$root" "$old" old

	use_archive bookworm-backports ppc64el
	env -C "$root/debs/kernel" apt-get "${apt_options[@]}" download \
		"linux-"{image,headers}"-$new" "linux-headers-${new%-*}-common" "linux-kbuild-${new%-*}"
	dpkg-deb -x "$root/debs/kernel/linux-image-$new"_*.deb "$scratch/new"
	keep_disk_drivers "$scratch/new" "$new" new

	unshare -r mkfs.ext4 -q -O ^has_journal -d "$root" disk 2G
}

inputs_of_debian() {
	declare -f make_debian unpack_as_installed configure_root keep_disk_drivers
}

# An emulated CPU would take many minutes to install the base system. So the host
# unpacks it and fills in dpkg's database, and runs no maintainer script.
unpack_as_installed() {
	local deb=$1 root=$2 name

	name=$(dpkg-deb -f "$deb" Package)
	[[ $(dpkg-deb -f "$deb" Multi-Arch) != same ]] || name+=:ppc64el
	dpkg-deb --fsys-tarfile "$deb" |
		tar -C "$root" -xv --keep-directory-symlink \
			--exclude='./usr/share/'{doc,locale,man}'/*' |
		sed 's|^\./$|/.|; s|^\.||; s|/$||' >"$root/var/lib/dpkg/info/$name.list"
	printf '%s\nStatus: install ok installed\n\n' "$(dpkg-deb -f "$deb")" \
		>>"$root/var/lib/dpkg/status"
}

configure_root() {
	echo 1 >"$1/var/lib/dpkg/info/format"
	cp "$1/usr/share/base-passwd/passwd.master" "$1/etc/passwd"
	cp "$1/usr/share/base-passwd/group.master" "$1/etc/group"
	touch "$1/etc/machine-id"
	echo '/dev/vda / ext4 defaults 0 0' >"$1/etc/fstab"
	ln -s mawk "$1/usr/bin/awk"
	ln -s which.debianutils "$1/usr/bin/which"
	# Each depmod would read thousands of modules.
	printf '%s\n' force-unsafe-io 'path-exclude=/'{,usr/}'lib/modules/*/kernel/*' \
		>"$1/etc/dpkg/dpkg.cfg.d/guest"
}

# keep_disk_drivers ROOT RELEASE DIR: and delete that kernel's other modules.
keep_disk_drivers() {
	local root=$1 release=$2 dir=$3 modules=$1/lib/modules/$2 module

	mkdir -p "$dir/drivers"
	echo "$release" >"$dir/release"
	depmod -b "$root" "$release"
	modprobe -d "$root" -S "$release" -C /dev/null --show-depends -a \
		virtio_pci virtio_blk crc32c_generic ext4 |
		awk '/^insmod/ && !seen[$2]++ { print $2 }' | cat -n |
		while read -r n module; do
			xzcat -f "$module" >"$dir/drivers/$((n + 10)).ko"
		done
	rm -r "$modules/kernel"
	depmod -b "$root" "$release"
}

# uefi holds an x86-64 machine with Secure Boot:
#   firmware, variables	the latter with Microsoft's keys
#   esp/		Debian's signed shim, GRUB and Linux 6.1. It lacks "initramfs"
#   root.cpio		busybox, mokutil, and the driver that it needs
make_uefi() {
	local from=$scratch/packages root=$scratch/root boot=esp/EFI/BOOT release

	release=$(cat "$(item kernel x86_64 6.1)/release")
	use_archive bookworm amd64
	unpack_with_dependencies "$from" mokutil
	unpack "$from" ovmf shim-signed {shim-helpers,grub-efi}-amd64-signed "linux-image-$release"

	cp "$from/usr/share/OVMF/OVMF_CODE_4M.secboot.fd" firmware
	cp "$from/usr/share/OVMF/OVMF_VARS_4M.ms.fd" variables
	install -D "$from/usr/lib/shim/shimx64.efi.signed" "$boot/BOOTX64.EFI"
	cp "$from/usr/lib/shim/mmx64.efi.signed" "$boot/mmx64.efi"
	cp "$from/usr/lib/grub/x86_64-efi-signed/grubx64.efi.signed" "$boot/grubx64.efi"
	cp "$from/boot/vmlinuz-$release" esp/linux
	mkdir esp/EFI/debian
	printf '%s\n' "linux /linux console=ttyS0 $(kernel_arguments)" 'initrd /initramfs' boot \
		>esp/EFI/debian/grub.cfg

	install -Dt "$root/bin" "$(item busybox x86_64)/busybox" "$from/usr/bin/mokutil"
	ln -s busybox "$root/bin/sh"
	mkdir "$root/lib"
	ln -s lib "$root/lib64"
	copy_libraries "$root/bin/mokutil" "$from" "$root/lib"
	find "$from" -name efivarfs.ko -exec cp -t "$root" {} +
	archive "$root" >root.cpio
}
