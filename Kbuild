# SPDX-License-Identifier: GPL-2.0
# Read in the directory that scripts/stage prepares, where linux/ is the
# kernel's source and staged.mk names the vendors to build.

include $(src)/staged.mk
export RDMA_STATS_TOP := $(abspath $(src))

subdir-ccflags-y := -I $(RDMA_STATS_TOP)/include -I $(RDMA_STATS_TOP)/compat

obj-m += $(vendors:%=drivers/%/)

# NO_CORE is for DKMS, which builds each drop-in driver against the installed core.
ifeq ($(STOCK)$(NO_CORE),)
obj-m += drivers/core/ drivers/watch/
obj-m += $(if $(SIM),drivers/sim/)
obj-m += $(if $(CONFIG_KUNIT),$(if $(KUNIT),kunit/))
endif
