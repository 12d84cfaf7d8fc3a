# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# How every script on the host begins.

set -euo pipefail

# shellcheck disable=SC2034
top=$(realpath "$(dirname "${BASH_SOURCE[0]}")/..")
PATH=$PATH:/usr/sbin:/sbin

say() {
	echo "rdma_stats: $*" >&2
}

die() {
	say "error: $*"
	exit 1
}
