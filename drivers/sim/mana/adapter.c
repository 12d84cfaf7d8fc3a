// SPDX-License-Identifier: GPL-2.0
/* An emulated Microsoft Azure Network Adapter, for mana_ib to bind to. */

#include <linux/module.h>
#include <net/mana/mana_auxiliary.h>

#include "model.h"

static void manasim_forget_objects(void *data)
{
	struct manasim *sim = data;

	ida_destroy(&sim->cq_ids);
	xa_destroy(&sim->regions);
}

static int manasim_init_gdma(struct manasim *sim)
{
	struct rdmasim_fn *fn = &sim->fn;
	struct gdma_context *gc = &sim->gc;

	gc->cq_table = devm_kcalloc(&fn->dev, MANASIM_MAX_CQS, sizeof(*gc->cq_table), GFP_KERNEL);
	if (!gc->cq_table)
		return -ENOMEM;

	gc->dev = &fn->pdev->dev;
	gc->max_num_cqs = MANASIM_MAX_CQS;
	gc->max_num_queues = 2;
	gc->num_msix_usable = 3;
	gc->phys_db_page_base = pci_resource_start(fn->pdev, MANASIM_DOORBELL_BAR);
	gc->db_page_size = PAGE_SIZE;

	sim->hwc.max_req_msg_size = SZ_4K;
	gc->hwc.driver_data = &sim->hwc;
	gc->mana.gdma_context = gc;
	gc->mana.dev_id.type = GDMA_DEVICE_MANA;
	gc->mana.driver_data = &sim->mc;
	gc->mana_ib.gdma_context = gc;
	gc->mana_ib.dev_id.type = GDMA_DEVICE_MANA_IB;

	ida_init(&sim->cq_ids);
	xa_init(&sim->regions);
	return devm_add_action_or_reset(&fn->dev, manasim_forget_objects, sim);
}

static int manasim_plug(struct rdmasim_fn *fn)
{
	struct manasim *sim = container_of(fn, struct manasim, fn);
	struct mana_port_context *port;
	struct net_device *netdev;
	struct mana_adev *madev;
	int err;

	err = manasim_init_gdma(sim);
	if (err)
		return err;

	netdev = rdmasim_add_netdev(fn, sizeof(*port));
	if (IS_ERR(netdev))
		return PTR_ERR(netdev);

	port = netdev_priv(netdev);
	ether_addr_copy(port->mac_addr, netdev->dev_addr);
	sim->mc.num_ports = 1;
	sim->mc.ports[0] = netdev;

	madev = kzalloc(sizeof(*madev), GFP_KERNEL);
	if (!madev)
		return -ENOMEM;

	madev->mdev = __is_defined(HAVE_MANA_COUNTERS) ? &sim->gc.mana_ib : &sim->gc.mana;
	return rdmasim_add_auxiliary(fn, &madev->adev, "mana");
}

static int manasim_create(struct rdmasim_fn *fn)
{
	return manasim_add_counters(container_of(fn, struct manasim, fn));
}

static const struct rdmasim_kind manasim_kinds[] = {
	{ .name = "vf", .device = MANA_VF_DEVICE_ID },
	{}
};

static struct rdmasim_model manasim_model = {
	.name = "mana",
	.size = sizeof(struct manasim),
	.kinds = manasim_kinds,
	.vendor = PCI_VENDOR_ID_MICROSOFT,
	.bar_size = { [MANASIM_DOORBELL_BAR] = MANASIM_DOORBELLS * PAGE_SIZE },
	.create = manasim_create,
	.plug = manasim_plug,
};
module_rdmasim_model(manasim_model);

MODULE_DESCRIPTION("Emulated adapter for mana_ib");
MODULE_LICENSE("GPL");
