// SPDX-License-Identifier: GPL-2.0
/* An emulated HiSilicon RoCE engine, for hns-roce-hw-v2 to bind to. */

#include <linux/module.h>
#include <linux/set_memory.h>

#include "model.h"

/* Forget the driver, and above all the memory that it lent to the adapter. */
void hnssim_wipe(struct hnssim *sim)
{
	guard(raw_spinlock_irqsave)(&sim->lock);
	memset(&sim->fw, 0, sizeof(sim->fw));
}

static void hnssim_quiesce(void *data)
{
	struct hnssim *sim = data;
	unsigned int i;

	irq_work_sync(&sim->cmq_work);
	irq_work_sync(&sim->doorbell_work);
	/* An irq_work that was queued again may still be finishing on its former CPU. */
	synchronize_rcu();
	for (i = 0; i < HNSSIM_TOKENS; i++)
		hrtimer_cancel(&sim->late[i].timer);
}

static int hnssim_plug(struct rdmasim_fn *fn)
{
	struct hnssim *sim = hnssim_of_fn(fn);

	/* Programs map the doorbells uncached, and PAT wants all mappings of a page alike. */
	return set_memory_uc((unsigned long)fn->bar[HNSSIM_DOORBELL_BAR], 1) ?:
	       devm_add_action(&fn->dev, hnssim_quiesce, sim) ?:
	       hnssim_cmq_start(sim) ?:
	       hnssim_parent_start(sim);
}

static int hnssim_create(struct rdmasim_fn *fn)
{
	struct hnssim *sim = hnssim_of_fn(fn);

	raw_spin_lock_init(&sim->lock);
	INIT_LIST_HEAD(&sim->node);
	sim->doorbell_work = IRQ_WORK_INIT_HARD(hnssim_doorbell_work);
	hnssim_mailbox_init(sim);

	return hnssim_add_counters(sim) ?:
	       hnssim_add_event_controls(sim) ?:
	       hnssim_add_reset_control(sim) ?:
	       rdmasim_add_control(fn, NULL, "fail_command", &sim->fail_command, U16_MAX) ?:
	       rdmasim_add_control(fn, NULL, "fail_mailbox", &sim->fail_mailbox, U8_MAX);
}

static const struct rdmasim_kind hnssim_kinds[] = {
	{ "hip09", HNAE3_DEV_ID_200G_RDMA, PCI_REVISION_ID_HIP09 },
	{ "vf", HNAE3_DEV_ID_RDMA_DCB_PFC_VF, PCI_REVISION_ID_HIP09 },
	{ "hip08", HNAE3_DEV_ID_100G_RDMA_MACSEC, PCI_REVISION_ID_HIP08 },
	{}
};

static struct rdmasim_model hnssim_model = {
	.name = "hns",
	.size = sizeof(struct hnssim),
	.kinds = hnssim_kinds,
	.vendor = PCI_VENDOR_ID_HUAWEI,
	.bar_size = {
		[HNSSIM_REGISTER_BAR] = ROCEE_VF_EVENT_INT_EN_REG + HNSSIM_VECTORS * EQ_REG_OFFSET,
		[HNSSIM_DOORBELL_BAR] = PAGE_SIZE,
	},
	.vectors = HNSSIM_VECTORS,
	.create = hnssim_create,
	.plug = hnssim_plug,
};
module_rdmasim_model(hnssim_model);

MODULE_DESCRIPTION("Emulated adapter for hns-roce-hw-v2");
MODULE_LICENSE("GPL");
