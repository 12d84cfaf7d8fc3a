// SPDX-License-Identifier: GPL-2.0
/* The functions that ocrdma imports from the be2net Ethernet driver. */

#include <linux/kmemleak.h>
#include <linux/moduleparam.h>

#include "model.h"

static bool show_driver_leak;
module_param(show_driver_leak, bool, 0644);
MODULE_PARM_DESC(show_driver_leak, "Let kmemleak report the EQ table, which ocrdma never frees");

/* Covers the two below, and each adapter's node, info and dev. */
static DEFINE_MUTEX(ocrdmasim_driver_lock);
static struct ocrdma_driver *ocrdmasim_driver;
static LIST_HEAD(ocrdmasim_adapters);

static void ocrdmasim_bind(struct ocrdmasim *sim)
{
	if (ocrdmasim_driver)
		sim->dev = ocrdmasim_driver->add(&sim->info);
}

static void ocrdmasim_unbind(struct ocrdmasim *sim)
{
	if (sim->dev && !show_driver_leak)
		kmemleak_ignore(sim->dev->eq_tbl);
	if (sim->dev)
		ocrdmasim_driver->remove(sim->dev);
	sim->dev = NULL;
}

static void ocrdmasim_withdraw(void *data)
{
	struct ocrdmasim *sim = data;

	guard(mutex)(&ocrdmasim_driver_lock);
	ocrdmasim_unbind(sim);
	list_del(&sim->node);
}

/* Gives the adapter to the driver, now or when that loads, until it is unplugged. */
int ocrdmasim_offer(struct ocrdmasim *sim)
{
	scoped_guard(mutex, &ocrdmasim_driver_lock) {
		list_add_tail(&sim->node, &ocrdmasim_adapters);
		ocrdmasim_bind(sim);
	}
	return devm_add_action_or_reset(&sim->fn.dev, ocrdmasim_withdraw, sim);
}

int be_roce_register_driver(struct ocrdma_driver *drv)
{
	struct ocrdmasim *sim;

	guard(mutex)(&ocrdmasim_driver_lock);
	if (ocrdmasim_driver || drv->be_abi_version != BE_ROCE_ABI_VERSION)
		return -EINVAL;

	ocrdmasim_driver = drv;
	list_for_each_entry(sim, &ocrdmasim_adapters, node)
		ocrdmasim_bind(sim);
	return 0;
}
EXPORT_SYMBOL(be_roce_register_driver);

void be_roce_unregister_driver(struct ocrdma_driver *drv)
{
	struct ocrdmasim *sim;

	guard(mutex)(&ocrdmasim_driver_lock);
	list_for_each_entry(sim, &ocrdmasim_adapters, node)
		ocrdmasim_unbind(sim);
	ocrdmasim_driver = NULL;
}
EXPORT_SYMBOL(be_roce_unregister_driver);

/* The driver never asks for the two statuses. */
int be_roce_mcc_cmd(void *netdev_handle, void *wrb_payload, int wrb_payload_size,
		    u16 *cmd_status, u16 *ext_status)
{
	struct ocrdmasim **sim = netdev_priv(netdev_handle);

	return ocrdmasim_bootstrap(*sim, wrb_payload);
}
EXPORT_SYMBOL(be_roce_mcc_cmd);
