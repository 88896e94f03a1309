# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
#
# kernel ARCH VERSION [debug] holds:
#   image	what QEMU boots
#   build	the directory to build modules against
#   release	what uname -r says
#   modules/	the drivers that the guest's init needs, unless built in

make_kernel() {
	local origins

	use_arch "$1"
	origins=$(lookup kernels "$1" "$2")
	mkdir modules
	if [[ ${3-} || $origins == source* ]]; then
		build_kernel "$2" "${3-}"
	else
		fetch_kernel "$2"
	fi
}

inputs_of_kernel() {
	use_arch "$1"
	declare -f make_kernel
	if [[ ${3-} || $(lookup kernels "$1" "$2") == source* ]]; then
		declare -f build_kernel
		wanted_config "$2" "${3-}" | grep -E '^(# )?CONFIG_'
	else
		declare -f fetch_kernel uncompress_image
	fi
}

# wanted_config VERSION VARIANT
wanted_config() {
	local name

	for name in common "${kernel_arch/@(i386|x86_64)/x86}" "$arch" "$arch-$1" "$2" "$2-$1"; do
		[[ ! -e $vm/config/$name.config ]] || cat "$vm/config/$name.config"
	done
}

build_kernel() {
	local source kbuild

	source=$(item source "$1")
	wanted_config "$@" >wanted.config

	kbuild=(nice make -C "$source" O="$PWD/build" "${cross[@]}" -j"$(nproc)")
	"${kbuild[@]}" KCONFIG_ALLCONFIG="$PWD/wanted.config" allnoconfig
	if [[ $kernel_arch == powerpc ]]; then
		"${kbuild[@]}" vmlinux modules
		cp build/vmlinux image
	else
		"${kbuild[@]}" bzImage modules
		cp build/arch/x86/boot/bzImage image
	fi
	cp build/include/config/kernel.release release
}

# patched VERSION holds the image of an i386 kernel with the project's patches/.
# Modules built for the plain kernel fit it.
make_patched() {
	local source kernel

	use_arch i386
	source=$(item source "$1")
	kernel=$(item kernel i386 "$1")
	cp -a "$kernel/build/." "$scratch"
	# Kbuild takes a file in the build tree before the one in the source tree.
	kernel_patches | sed -n 's|^--- a/||p' | sort -u |
		env -C "$source" xargs cp --parents -t "$scratch"
	kernel_patches | patch -d "$scratch" -p1 --forward
	nice make -C "$source" O="$scratch" "${cross[@]}" -j"$(nproc)" bzImage
	cp "$scratch/arch/x86/boot/bzImage" image
}

kernel_patches() {
	cat "$vm"/../../patches/*.patch
}

inputs_of_patched() {
	inputs_of_kernel i386 "$1"
	declare -f make_patched
	kernel_patches
}

fetch_kernel() {
	local version=$1 suite headers release kbuild module

	suite=$(lookup versions "$version")
	use_archive "$suite" "$debian_arch"
	headers=$(newest_package "linux-headers-$version." "[0-9]-$flavour\$")
	release=${headers#linux-headers-}
	kbuild=$(dependency "$headers" linux-kbuild)
	unpack "$scratch" "linux-image-$release"
	unpack . "$headers" "linux-headers-${release%-"$flavour"}-common"
	# Kbuild's tools run on the host, so they come from its architecture.
	use_archive "$suite"
	unpack . "$kbuild"

	ln -s "usr/src/$headers" build
	sed -i "s| /usr/src/| $PWD/usr/src/|" build/Makefile
	# Take the host's compiler, whichever version the suite had.
	sed -i 's/gcc-[0-9]*/gcc/' build/.kernelvariables
	# With this at hand, Kbuild would want pahole.
	rm -f build/vmlinux
	echo "$release" >release
	cp "$scratch"/boot/vmlinu[xz]-* image
	[[ $arch != x86_64 ]] || uncompress_image

	find "$scratch" -path '*/drivers/*' -regextype egrep \
		-regex '.*/virtio(_ring|_pci.*|_console)?\.ko.*' -exec cp -t modules {} +
	for module in modules/*.xz; do
		unxz "$module"
	done
}

# An emulated CPU takes seconds to do this, and QEMU can boot the result.
# The x86 boot protocol says where the compressed payload lies.
uncompress_image() {
	local sectors offset length

	sectors=$(od -An -tu1 -j $((0x1f1)) -N1 image)
	read -r offset length < <(od -An -tu4 -j $((0x248)) -N8 image)
	dd if=image of="$scratch/payload" iflag=skip_bytes,count_bytes \
		skip=$(((sectors + 1) * 512 + offset)) count=$((length - 4))
	zstd -dc "$scratch/payload" >image
}
