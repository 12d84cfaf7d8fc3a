# SPDX-License-Identifier: GPL-2.0
# Link a driver's unpatched source, staged in stock/, with a vendor's files.
# The vendor's Kbuild sets these first:
#   module    the driver's module name
#   ours      our objects
#   wraps     functions that our objects define as __wrap_<name>
#   replaces  objects of the driver that ours stand in for

include $(src)/stock/Makefile

ccflags-y := $(subst $(srctree)/drivers,$(RDMA_STATS_TOP)/linux/drivers,$(ccflags-y))
ccflags-y += -I $(src)/stock -I $(src)/..

stock := $($(module)-y) $($(module)-m) $($(module)-objs)
$(module)-m :=
$(module)-objs :=
obj-m := $(module).o

ifdef STOCK
$(module)-y := $(addprefix stock/,$(stock))
else
ours += dropin.o
wraps += ib_register_device _dev_err _dev_warn ibdev_err _printk
$(module)-y := $(addprefix stock/,$(filter-out $(replaces),$(stock))) $(ours)
# Not KBUILD_LDFLAGS: the final link would wrap again, and a wrapper call itself.
ldflags-y += $(addprefix --wrap=,$(wraps))
$(foreach object,$(ours),$(eval GCOV_PROFILE_$(object) := $(COVERAGE)))
endif
