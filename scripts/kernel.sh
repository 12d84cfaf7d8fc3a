# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# What the build and install scripts ask about the vendors, and about the kernel
# whose headers are in $kdir.

# shellcheck source=scripts/common.sh
. "$(dirname "${BASH_SOURCE[0]}")/common.sh"

kdir=

all_vendors() {
	awk '!/^#/ { print $1 }' "$top/drivers/vendors"
}

# vendor_field VENDOR module|symbol|directory
vendor_field() {
	local -A column=([module]=2 [symbol]=3 [directory]=4)

	awk -v name="$1" -v n="${column[$2]}" '$1 == name { print $n }' "$top/drivers/vendors"
}

configured() {
	grep -q "^CONFIG_$1=$2" "$kdir/include/config/auto.conf"
}

kernel_release() {
	awk -F'"' '/UTS_RELEASE/ { print $2 }' "$kdir/include/generated/utsrelease.h"
}

# Where the kernel's modules are: around KDIR if that is a lib/modules/RELEASE/build,
# which need not be this host's.
module_dir() {
	local release

	release=$(kernel_release)
	if [[ ${kdir%/} == */modules/"$release"/build ]]; then
		dirname "$kdir"
	else
		echo "/lib/modules/$release"
	fi
}

# find_module DIR NAME: print every file under DIR that depmod would take for that module.
find_module() {
	[[ -d $1 ]] || return 0
	find "$1/" \( -path "$1/build" -o -path "$1/source" \) -prune -o -name "${2//[-_]/[-_]}.ko*" -print
}

module_field() {
	modinfo -F "$1" "$2" 2>/dev/null
}

# Print a copy of the module that comes neither from the kernel's own build nor from ours.
foreign_module() {
	local dir file intree

	dir=$(module_dir)
	while read -r file; do
		if [[ $file == "$dir"/kernel/* ]]; then
			intree=$(module_field intree "$file") || continue
			[[ $intree != Y ]] || continue
		fi
		[[ $(module_field rdma_stats "$file") != drop-in ]] || continue
		echo "$file"
		return 0
	done < <(find_module "$dir" "$1")
	return 1
}

# The kernel's headers describe its own ib_core and no other.
foreign_ib_core() {
	foreign_module ib_core && return
	[[ $(kernel_release) == "$(uname -r)" ]] && grep -qs O /sys/module/ib_core/taint &&
		echo "the one that is loaded"
}

# Print why no drop-in may take the place of this vendor's driver, if so.
obstacle() {
	local module file

	module=$(vendor_field "$1" module)
	if file=$(foreign_ib_core); then
		echo "Linux $(kernel_release) has a foreign ib_core, such as OFED's: $file"
	elif file=$(foreign_module "$module"); then
		echo "$module is not the kernel's own: $file"
	elif configured "$(vendor_field "$1" symbol)" y; then
		echo "$module is built into Linux $(kernel_release)"
	else
		return 1
	fi
}

# how_to_switch VENDOR: not "modprobe -r", which would take the Ethernet driver along.
how_to_switch() {
	local module

	module=$(vendor_field "$1" module)
	echo "rmmod $module; modprobe $module"
}
