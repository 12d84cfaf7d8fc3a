// SPDX-License-Identifier: GPL-2.0
/*
 * The functions that mana_ib imports from the mana Ethernet driver. The adapter
 * carries no packets: queues swallow work, and raw-packet QPs are refused.
 */

#include "model.h"

int mana_gd_send_request(struct gdma_context *gc, u32 req_len, const void *req, u32 resp_len,
			 void *resp)
{
	return manasim_execute(manasim_of_gc(gc), req, resp, resp_len);
}
EXPORT_SYMBOL(mana_gd_send_request);

struct net_device *mana_get_primary_netdev(struct mana_context *ac, u32 port_index,
					   netdevice_tracker *tracker)
{
	if (port_index >= ac->num_ports)
		return NULL;

	netdev_hold(ac->ports[port_index], tracker, GFP_ATOMIC);
	return ac->ports[port_index];
}
EXPORT_SYMBOL(mana_get_primary_netdev);

int mana_gd_create_mana_eq(struct gdma_dev *gd, const struct gdma_queue_spec *spec,
			   struct gdma_queue **queue_ptr)
{
	struct gdma_queue *queue = kzalloc(sizeof(*queue), GFP_KERNEL);

	if (!queue)
		return -ENOMEM;

	queue->gdma_dev = gd;
	queue->type = spec->type;
	queue->queue_size = spec->queue_size;
	queue->id = manasim_new_id(manasim_of_gc(gd->gdma_context));
	*queue_ptr = queue;
	return 0;
}
EXPORT_SYMBOL(mana_gd_create_mana_eq);

void mana_gd_destroy_queue(struct gdma_context *gc, struct gdma_queue *queue)
{
	if (queue->type == GDMA_CQ && queue->id < gc->max_num_cqs)
		gc->cq_table[queue->id] = NULL;
	kfree(queue);
}
EXPORT_SYMBOL(mana_gd_destroy_queue);

int mana_gd_destroy_dma_region(struct gdma_context *gc, u64 dma_region_handle)
{
	xa_erase(&manasim_of_gc(gc)->regions, dma_region_handle);
	return 0;
}
EXPORT_SYMBOL(mana_gd_destroy_dma_region);

int mana_create_wq_obj(struct mana_port_context *apc, mana_handle_t vport, u32 wq_type,
		       struct mana_obj_spec *wq_spec, struct mana_obj_spec *cq_spec,
		       mana_handle_t *wq_obj)
{
	return -EOPNOTSUPP;
}
EXPORT_SYMBOL(mana_create_wq_obj);

void mana_destroy_wq_obj(struct mana_port_context *apc, u32 wq_type, mana_handle_t wq_obj)
{
}
EXPORT_SYMBOL(mana_destroy_wq_obj);

void mana_uncfg_vport(struct mana_port_context *apc)
{
}
EXPORT_SYMBOL(mana_uncfg_vport);

int mana_disable_vport_rx(struct mana_port_context *apc)
{
	return 0;
}
EXPORT_SYMBOL(mana_disable_vport_rx);

#ifndef HAVE_MANA_COUNTERS

int mana_cfg_vport(struct mana_port_context *apc, u32 protection_dom_id, u32 doorbell_pg_id)
{
	return -EOPNOTSUPP;
}
EXPORT_SYMBOL(mana_cfg_vport);

int mana_gd_register_device(struct gdma_dev *gd)
{
	return 0;
}
EXPORT_SYMBOL(mana_gd_register_device);

int mana_gd_deregister_device(struct gdma_dev *gd)
{
	return 0;
}
EXPORT_SYMBOL(mana_gd_deregister_device);

#else /* The driver that has counters also has kernel QPs, and shares interrupts. */

int mana_cfg_vport(struct mana_port_context *apc, u32 protection_dom_id, u32 doorbell_pg_id,
		   bool check_channel_changing)
{
	return -EOPNOTSUPP;
}
EXPORT_SYMBOL(mana_cfg_vport);

int mana_create_eq(struct mana_port_context *apc)
{
	return -EOPNOTSUPP;
}
EXPORT_SYMBOL(mana_create_eq);

void mana_destroy_eq(struct mana_port_context *apc)
{
}
EXPORT_SYMBOL(mana_destroy_eq);

struct gdma_irq_context *mana_gd_get_gic(struct gdma_context *gc, bool use_msi_bitmap,
					 int *msi_requested)
{
	return &manasim_of_gc(gc)->gic;
}
EXPORT_SYMBOL(mana_gd_get_gic);

void mana_gd_put_gic(struct gdma_context *gc, bool use_msi_bitmap, int msi)
{
}
EXPORT_SYMBOL(mana_gd_put_gic);

int mana_gd_create_mana_wq_cq(struct gdma_dev *gd, const struct gdma_queue_spec *spec,
			      struct gdma_queue **queue_ptr)
{
	return mana_gd_create_mana_eq(gd, spec, queue_ptr);
}
EXPORT_SYMBOL(mana_gd_create_mana_wq_cq);

int mana_gd_post_work_request(struct gdma_queue *wq, const struct gdma_wqe_request *wqe_req,
			      struct gdma_posted_wqe_info *wqe_info)
{
	wqe_info->wqe_size_in_bu = 1;
	return 0;
}
EXPORT_SYMBOL(mana_gd_post_work_request);

void mana_gd_wq_ring_doorbell(struct gdma_context *gc, struct gdma_queue *queue)
{
}
EXPORT_SYMBOL(mana_gd_wq_ring_doorbell);

void mana_gd_ring_cq(struct gdma_queue *cq, u8 arm_bit)
{
}
EXPORT_SYMBOL(mana_gd_ring_cq);

int mana_gd_poll_cq(struct gdma_queue *cq, struct gdma_comp *comp, int num_cqe)
{
	return 0;
}
EXPORT_SYMBOL(mana_gd_poll_cq);

#endif
