// SPDX-License-Identifier: GPL-2.0
/* What the hns3 Ethernet driver does for its RoCE client: instances and resets. */

#include "model.h"

/* Covers the two variables below, each adapter's parent state, and all calls to the client. */
static DEFINE_MUTEX(hnssim_parent_lock);
static LIST_HEAD(hnssim_plugged);
static struct hnae3_client *hnssim_client;

static struct hnssim *hnssim_of_handle(struct hnae3_handle *handle)
{
	return container_of(handle, struct hnssim, handle);
}

/* An emulated reset has always done its hardware part already. */
static bool hnssim_cmq_disabled(struct hnae3_handle *handle)
{
	return false;
}

/*
 * The driver asks this before each doorbell that it rings, and for a send queue
 * with interrupts off. So the work runs just after the write, which saves a
 * debug register.
 */
static bool hnssim_hardware_resetting(struct hnae3_handle *handle)
{
	struct hnssim *sim = hnssim_of_handle(handle);

	if (hnssim_is_hip08(sim))
		irq_work_queue(&sim->doorbell_work);
	return false;
}

static bool hnssim_resetting(struct hnae3_handle *handle)
{
	return READ_ONCE(hnssim_of_handle(handle)->resetting);
}

static unsigned long hnssim_resets(struct hnae3_handle *handle)
{
	return READ_ONCE(hnssim_of_handle(handle)->resets);
}

static const struct hnae3_ae_ops hnssim_ae_ops = {
	.get_cmdq_stat = hnssim_cmq_disabled,
	.get_hw_reset_stat = hnssim_hardware_resetting,
	.ae_dev_resetting = hnssim_resetting,
	.ae_dev_reset_cnt = hnssim_resets,
};

static struct hnae3_ae_algo hnssim_ae_algo = { .ops = &hnssim_ae_ops };

static void hnssim_bind(struct hnssim *sim)
{
	/* Like hns3, carry on without RoCE; the client has logged why. */
	if (hnssim_client && !hnssim_client->ops->init_instance(&sim->handle))
		sim->handle.client = hnssim_client;
}

static void hnssim_unbind(struct hnssim *sim)
{
	if (sim->handle.client)
		sim->handle.client->ops->uninit_instance(&sim->handle, false);
	sim->handle.client = NULL;
	sim->handle.rinfo.reset_state = HNS_ROCE_STATE_NON_RST;
	WRITE_ONCE(sim->resetting, false);
	hnssim_wipe(sim);
}

int hnae3_register_client(struct hnae3_client *client)
{
	struct hnssim *sim;

	guard(mutex)(&hnssim_parent_lock);
	if (client->type != HNAE3_CLIENT_ROCE || hnssim_client)
		return -EINVAL;

	hnssim_client = client;
	list_for_each_entry(sim, &hnssim_plugged, node)
		hnssim_bind(sim);
	return 0;
}
EXPORT_SYMBOL(hnae3_register_client);

void hnae3_unregister_client(struct hnae3_client *client)
{
	struct hnssim *sim;

	guard(mutex)(&hnssim_parent_lock);
	list_for_each_entry(sim, &hnssim_plugged, node)
		hnssim_unbind(sim);
	hnssim_client = NULL;
}
EXPORT_SYMBOL(hnae3_unregister_client);

static void hnssim_parent_stop(void *data)
{
	struct hnssim *sim = data;

	guard(mutex)(&hnssim_parent_lock);
	hnssim_unbind(sim);
	list_del_init(&sim->node);
}

int hnssim_parent_start(struct hnssim *sim)
{
	struct rdmasim_fn *fn = &sim->fn;
	struct net_device *netdev = rdmasim_add_netdev(fn, 0);

	if (IS_ERR(netdev))
		return PTR_ERR(netdev);

	scoped_guard(mutex, &hnssim_parent_lock) {
		sim->ae_dev.pdev = fn->pdev;
		sim->ae_dev.ops = &hnssim_ae_ops;
		pci_set_drvdata(fn->pdev, &sim->ae_dev);

		sim->handle.pdev = fn->pdev;
		sim->handle.ae_algo = &hnssim_ae_algo;
		sim->handle.rinfo.netdev = netdev;
		sim->handle.rinfo.roce_io_base = (void __iomem __force *)hnssim_register(sim, 0);
		sim->handle.rinfo.num_vectors = HNSSIM_VECTORS;
		list_add_tail(&sim->node, &hnssim_plugged);
		hnssim_bind(sim);
	}
	return devm_add_action_or_reset(&fn->dev, hnssim_parent_stop, sim);
}

static int hnssim_notify(struct hnssim *sim, enum hnae3_reset_notify_type stage)
{
	return sim->handle.client->ops->reset_notify(&sim->handle, stage);
}

/* From here on the driver sends no command, and tells its callers that each succeeded. */
static int hnssim_begin_reset(struct hnssim *sim)
{
	WRITE_ONCE(sim->resetting, true);
	WRITE_ONCE(sim->resets, sim->resets + 1);
	hnssim_wipe(sim);
	rdmasim_counters_zero(sim->counters);
	return hnssim_notify(sim, HNAE3_DOWN_CLIENT);
}

/* The driver replaces its IB device with a new one. */
static int hnssim_end_reset(struct hnssim *sim)
{
	int err = hnssim_notify(sim, HNAE3_UNINIT_CLIENT);

	WRITE_ONCE(sim->resetting, false);
	hnssim_wipe(sim);
	return err ?: hnssim_notify(sim, HNAE3_INIT_CLIENT);
}

static int hnssim_resetting_set(void *data, u64 resetting)
{
	struct hnssim *sim = data;

	guard(mutex)(&hnssim_parent_lock);
	if (resetting == sim->resetting)
		return 0;
	if (!sim->handle.client)
		return -ENODEV;
	return resetting ? hnssim_begin_reset(sim) : hnssim_end_reset(sim);
}

static u64 hnssim_resetting_get(void *data)
{
	struct hnssim *sim = data;

	return READ_ONCE(sim->resetting);
}

int hnssim_add_reset_control(struct hnssim *sim)
{
	const struct rdmasim_control resetting = {
		.get = hnssim_resetting_get,
		.set = hnssim_resetting_set,
		.data = sim,
		.max = 1,
	};

	return rdmasim_control_create(&sim->fn, NULL, "resetting", &resetting);
}
