# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Shared by the scripts that set up and run the lab.

# shellcheck source=scripts/common.sh
. "$(dirname "${BASH_SOURCE[0]}")/../common.sh"

# shellcheck disable=SC2034
lab=$top/scripts/lab
cache=${RDMA_STATS_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/rdma_stats}
mkdir -p "$cache"
cache=$(realpath "$cache")
root=$cache/root

as_root() {
	if ((EUID == 0)); then
		"$@"
	elif command -v sudo >/dev/null; then
		sudo --preserve-env=http_proxy,https_proxy,no_proxy "$@"
	else
		die "setting up the lab needs root or sudo"
	fi
}

# logged NAME COMMAND...: show a dot every few seconds in place of COMMAND's
# output, and the end of that output if it fails.
logged() {
	local log=$cache/$1.log status=0 dots

	shift
	while sleep 5; do printf . >&2; done >/dev/null 8>&- 9>&- &
	dots=$!
	"$@" >"$log" 2>&1 </dev/null || status=$?
	kill "$dots"
	echo >&2
	if ((status)); then
		tail -n 30 "$log" >&2
		die "that step failed; its whole output is in $log"
	fi
}

# once NAME FINGERPRINT COMMAND...: run COMMAND unless it last succeeded with
# the same fingerprint. The stamp is written last, so an interrupted step is
# taken again.
once() {
	local stamp=$cache/stamps/$1 fingerprint=$2

	shift 2
	[[ -f $stamp && $(<"$stamp") == "$fingerprint" ]] && return
	mkdir -p "$cache/stamps"
	{
		flock --nonblock 9 || { say "waiting for another set-up"; flock 9; }
		[[ -f $stamp && $(<"$stamp") == "$fingerprint" ]] && return
		rm -f "$stamp"
		"$@"
		echo "$fingerprint" >"$stamp"
	} 9>"$cache/lock"
}

digest() {
	cat "$@" | sha256sum | cut -c1-16
}

# The Debian root sees the cache at /lab and the checkout at /src, as the guest
# does, so build products hold no host path.
sandbox() {
	as_root bwrap --die-with-parent --unshare-pid --unshare-ipc \
		--bind "$root" / --dev /dev --proc /proc --perms 1777 --tmpfs /tmp \
		--ro-bind /etc/resolv.conf /etc/resolv.conf \
		--ro-bind /etc/hosts /etc/hosts \
		--bind "$cache" /lab --bind "$top" /src --chdir /src \
		--setenv PATH /usr/lib/ccache:/usr/sbin:/usr/bin \
		--setenv HOME /tmp --setenv TMPDIR /tmp --setenv LC_ALL C.UTF-8 \
		--setenv CCACHE_DIR /lab/ccache --setenv CCACHE_DEPEND 1 \
		--setenv DEBIAN_FRONTEND noninteractive \
		--unsetenv MAKEFLAGS --unsetenv MAKELEVEL --unsetenv MFLAGS \
		-- "$@"
}

sandbox_as_user() {
	sandbox setpriv --reuid "$EUID" --regid "$(id -g)" --clear-groups "$@"
}
