// SPDX-License-Identifier: GPL-2.0
/* An emulated Emulex OneConnect (Skyhawk) adapter, for ocrdma to bind to. */

#include <linux/etherdevice.h>
#include <linux/module.h>
#include <linux/set_memory.h>

#include "model.h"

#define OCRDMASIM_PCI_VENDOR	0x10df
#define OCRDMASIM_SLI_FAMILY	0xf

/*
 * The driver takes a page at the very end of a BAR for part of it. The page
 * after an emulated BAR is ordinary RAM, so each length stops a byte short.
 */
static void ocrdmasim_describe(struct ocrdmasim *sim, struct net_device *netdev)
{
	struct pci_dev *pdev = sim->fn.pdev;

	sim->info = (struct be_dev_info){
		.db = (u8 __force __iomem *)sim->fn.bar[OCRDMASIM_DOORBELL_BAR],
		.unmapped_db = pci_resource_start(pdev, OCRDMASIM_DOORBELL_BAR),
		.db_page_size = PAGE_SIZE,
		.db_total_size = pci_resource_len(pdev, OCRDMASIM_DOORBELL_BAR) - 1,
		.dpp_unmapped_addr = pci_resource_start(pdev, OCRDMASIM_DPP_BAR),
		.dpp_unmapped_len = pci_resource_len(pdev, OCRDMASIM_DPP_BAR) - 1,
		.pdev = pdev,
		.netdev = netdev,
		.dev_family = OCRDMASIM_SLI_FAMILY,
		.intr_mode = BE_INTERRUPT_MODE_MSIX,
		.msix = { .num_vectors = 1, .vector_list = { sim->fn.irq[0] } },
	};
	ether_addr_copy(sim->info.mac_addr, netdev->dev_addr);
}

static int ocrdmasim_plug(struct rdmasim_fn *fn)
{
	struct ocrdmasim *sim = container_of(fn, struct ocrdmasim, fn);
	struct net_device *netdev;
	int err;

	/* Programs map these pages so, and PAT wants every mapping to agree. */
	err = set_memory_uc((unsigned long)fn->bar[OCRDMASIM_DOORBELL_BAR], OCRDMASIM_MAX_PDS) ?:
	      set_memory_wc((unsigned long)fn->bar[OCRDMASIM_DPP_BAR], OCRDMASIM_DPP_PDS);
	if (err)
		return err;

	netdev = rdmasim_add_netdev(fn, sizeof(sim));
	if (IS_ERR(netdev))
		return PTR_ERR(netdev);

	*(struct ocrdmasim **)netdev_priv(netdev) = sim;
	rdmasim_set_config(fn, OCRDMA_SLI_ASIC_ID_OFFSET + 1, OCRDMA_ASIC_GEN_SKH_R);
	ocrdmasim_describe(sim, netdev);
	return ocrdmasim_start(sim) ?: ocrdmasim_offer(sim);
}

static int ocrdmasim_create(struct rdmasim_fn *fn)
{
	struct ocrdmasim *sim = container_of(fn, struct ocrdmasim, fn);
	unsigned int type;

	mutex_init(&sim->lock);
	for (type = 0; type < OCRDMASIM_TYPES; type++)
		xa_init_flags(&sim->objects[type], XA_FLAGS_ALLOC);
	return ocrdmasim_add_counters(sim) ?: ocrdmasim_add_event_controls(sim);
}

#define OCRDMASIM_KIND(_name, ...) { \
	.name = _name, \
	.device = OC_SKH_DEVICE_PF, \
	.revision = OCRDMA_ASIC_REV_B0, \
	.data = &(const struct ocrdmasim_firmware){ __VA_ARGS__ }, \
}

static const struct rdmasim_kind ocrdmasim_kinds[] = {
	OCRDMASIM_KIND("skyhawk", .version = "11.0.0.0", .pd_ranges = true),
	OCRDMASIM_KIND("dpp", .version = "11.0.0.0", .pd_ranges = true,
		       .dpp_pds = OCRDMASIM_DPP_PDS),
	OCRDMASIM_KIND("older-firmware", .version = "10.0.0.0"),
	{}
};

static struct rdmasim_model ocrdmasim_model = {
	.name = "ocrdma",
	.size = sizeof(struct ocrdmasim),
	.kinds = ocrdmasim_kinds,
	.vendor = OCRDMASIM_PCI_VENDOR,
	.bar_size = {
		[OCRDMASIM_DPP_BAR] = OCRDMASIM_DPP_PDS * PAGE_SIZE,
		[OCRDMASIM_DOORBELL_BAR] = OCRDMASIM_MAX_PDS * PAGE_SIZE,
	},
	.vectors = 1,
	.create = ocrdmasim_create,
	.plug = ocrdmasim_plug,
};
module_rdmasim_model(ocrdmasim_model);

MODULE_DESCRIPTION("Emulated adapter for ocrdma");
MODULE_LICENSE("GPL");
