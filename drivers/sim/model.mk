# SPDX-License-Identifier: GPL-2.0
# Included by each firmware model's Kbuild.

linux := $(RDMA_STATS_TOP)/linux

# A model exports the symbols of the Ethernet driver that it stands in for. They
# get that driver's version checksums, so the distribution's RDMA driver loads on
# top of the model, and ours is the same binary as for a host.
override genksyms = scripts/genksyms/genksyms | awk ' \
	FILENAME != "-" { crc[$$2] = $$1; next } \
	$$2 in crc { $$3 = crc[$$2] } { print }' $(objtree)/Module.symvers -
