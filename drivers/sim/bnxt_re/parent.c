// SPDX-License-Identifier: GPL-2.0
/*
 * The functions that bnxt_re imports from the bnxt_en Ethernet driver, and the
 * HWRM requests that it sends through them.
 */

#include "model.h"

#define BNXTSIM_CREQ_RING	BNXT_RE_AEQ_IDX

/* Below the driver's pacing threshold, so that no value of the register holds a program up. */
#define BNXTSIM_FIFO_DEPTH	0x7f

static void bnxtsim_ver_get(struct bnxtsim *sim, struct hwrm_ver_get_output *resp)
{
	resp->hwrm_intf_major = cpu_to_le16(1);
	resp->hwrm_intf_minor = cpu_to_le16(10);
	resp->hwrm_intf_build = cpu_to_le16(3);
	resp->hwrm_intf_patch = cpu_to_le16(sim->chip->hwrm_patch);
	resp->max_req_timeout = cpu_to_le16(RCFW_FW_STALL_MAX_TIMEOUT);
}

static void bnxtsim_func_qcaps(struct bnxtsim *sim, struct hwrm_func_qcaps_output *resp)
{
	if (sim->chip->pacing)
		resp->flags_ext2 = cpu_to_le32(FUNC_QCAPS_RESP_FLAGS_EXT2_DBR_PACING_EXT_SUPPORTED);
}

static void bnxtsim_func_qcfg(struct hwrm_func_qcfg_output *resp)
{
	resp->legacy_l2_db_size_kb = cpu_to_le16(BNXTSIM_KERNEL_DOORBELL / SZ_1K);
}

static void bnxtsim_pacing_qcfg(struct hwrm_func_dbr_pacing_qcfg_output *resp)
{
	resp->dbr_stat_db_fifo_reg =
		cpu_to_le32(FUNC_DBR_PACING_QCFG_RESP_DBR_STAT_DB_FIFO_REG_ADDR_SPACE_GRC);
	resp->dbr_stat_db_max_fifo_depth = cpu_to_le32(BNXTSIM_FIFO_DEPTH);
	resp->dbr_stat_db_fifo_reg_fifo_room_mask = cpu_to_le32(BNXTSIM_FIFO_DEPTH);
}

static void bnxtsim_ring_alloc(struct bnxtsim *sim, const struct hwrm_ring_alloc_input *req,
			       struct hwrm_ring_alloc_output *resp)
{
	resp->ring_id = req->logical_id;
	if (le16_to_cpu(req->logical_id) == BNXTSIM_CREQ_RING)
		bnxtsim_start(sim, rdmasim_dma(le64_to_cpu(req->page_tbl_addr)),
			      le32_to_cpu(req->length));
}

static void bnxtsim_ring_free(struct bnxtsim *sim, const struct hwrm_ring_free_input *req)
{
	if (le16_to_cpu(req->ring_id) == BNXTSIM_CREQ_RING)
		bnxtsim_stop(sim);
}

static void bnxtsim_stat_ctx_alloc(struct bnxtsim *sim, const struct hwrm_stat_ctx_alloc_input *req)
{
	bnxtsim_set_ring_stats(sim, rdmasim_dma(le64_to_cpu(req->stats_dma_addr)));
}

int bnxt_send_msg(struct bnxt_en_dev *edev, struct bnxt_fw_msg *msg)
{
	struct bnxtsim *sim = container_of(edev, struct bnxtsim, edev);
	const struct input *req = msg->msg;

	if (msg->resp)
		memset(msg->resp, 0, msg->resp_max_len);

	switch (le16_to_cpu(req->req_type)) {
	case HWRM_VER_GET:
		bnxtsim_ver_get(sim, msg->resp);
		return 0;
	case HWRM_FUNC_QCAPS:
		bnxtsim_func_qcaps(sim, msg->resp);
		return 0;
	case HWRM_FUNC_QCFG:
		bnxtsim_func_qcfg(msg->resp);
		return 0;
	case HWRM_FUNC_DBR_PACING_QCFG:
		bnxtsim_pacing_qcfg(msg->resp);
		return 0;
	case HWRM_RING_ALLOC:
		bnxtsim_ring_alloc(sim, msg->msg, msg->resp);
		return 0;
	case HWRM_RING_FREE:
		bnxtsim_ring_free(sim, msg->msg);
		return 0;
	case HWRM_STAT_CTX_ALLOC:
		bnxtsim_stat_ctx_alloc(sim, msg->msg);
		return 0;
	case HWRM_STAT_CTX_FREE:
		bnxtsim_set_ring_stats(sim, NULL);
		return 0;
	default:
		return -EOPNOTSUPP;
	}
}
EXPORT_SYMBOL(bnxt_send_msg);

int bnxt_register_dev(struct bnxt_en_dev *edev, struct bnxt_ulp_ops *ulp_ops, void *handle)
{
	return 0;
}
EXPORT_SYMBOL(bnxt_register_dev);

/* The driver never unmaps the kernel's doorbell. */
void bnxt_unregister_dev(struct bnxt_en_dev *edev)
{
	struct bnxtsim *sim = container_of(edev, struct bnxtsim, edev);

	rdmasim_bar_forget_mappings(&sim->fn, RCFW_DBR_PCI_BAR_REGION);
}
EXPORT_SYMBOL(bnxt_unregister_dev);

#ifdef HAVE_BNXT_RE_RESTRACK
void bnxt_register_async_events(struct bnxt_en_dev *edev, unsigned long *events_bmap, u16 max_id)
{
}
EXPORT_SYMBOL(bnxt_register_async_events);
#endif
