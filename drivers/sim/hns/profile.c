// SPDX-License-Identifier: GPL-2.0
/* What the adapter says about itself: versions, capabilities and resources. */

#include "model.h"

#define HNSSIM_HW_VERSION_HIP08	0x100
#define HNSSIM_HW_VERSION_HIP09	0x130
#define HNSSIM_FW_VERSION	0x00010014

#define HNSSIM_CAP_FLAGS \
	(HNS_ROCE_CAP_FLAG_REREG_MR | HNS_ROCE_CAP_FLAG_ROCE_V1_V2 | \
	 HNS_ROCE_CAP_FLAG_CQ_RECORD_DB | HNS_ROCE_CAP_FLAG_QP_RECORD_DB | \
	 HNS_ROCE_CAP_FLAG_SRQ | HNS_ROCE_CAP_FLAG_XRC | HNS_ROCE_CAP_FLAG_MW | \
	 HNS_ROCE_CAP_FLAG_FRMR | HNS_ROCE_CAP_FLAG_QP_FLOW_CTRL | HNS_ROCE_CAP_FLAG_ATOMIC)

#define HNSSIM_QUEUE_DEPTH	SZ_32K
#define HNSSIM_GIDS		16

static void hnssim_caps_work_requests(struct hns_roce_query_pf_caps_a *caps)
{
	caps->number_ports = 1;
	caps->max_sq_sg = cpu_to_le16(32);
	caps->max_sq_inline = cpu_to_le16(32);
	caps->max_rq_sg = cpu_to_le16(16);
	caps->max_srq_sges = cpu_to_le16(16);
	caps->num_aeq_vectors = HNS_ROCE_V2_AEQE_VEC_NUM;
	caps->num_other_vectors = HNS_ROCE_V2_ABNORMAL_VEC_NUM;
	caps->max_sq_desc_sz = 64;
	caps->max_rq_desc_sz = HNS_ROCE_SGE_SIZE;
	caps->cqe_sz = HNS_ROCE_V2_CQE_SIZE;
}

/* On HIP09 the driver overrides the sizes of QP contexts, congestion contexts and CQEs. */
static void hnssim_caps_sizes(const struct hnssim *sim, struct hns_roce_query_pf_caps_b *caps)
{
	caps->qpc_sz = cpu_to_le16(hnssim_context_size(sim, HNSSIM_QPC));
	caps->cqc_entry_sz = hnssim_context_size(sim, HNSSIM_CQC);
	caps->mtpt_entry_sz = hnssim_context_size(sim, HNSSIM_MPT);
	caps->srqc_entry_sz = hnssim_context_size(sim, HNSSIM_SRQC);
	caps->irrl_entry_sz = 64;
	caps->trrl_entry_sz = 48;
	caps->idx_entry_sz = HNS_ROCE_IDX_QUE_ENTRY_SZ;
	caps->sccc_sz = 32;
	caps->max_mtu = IB_MTU_4096;
	caps->min_cqes = HNS_ROCE_MIN_CQE_NUM;
	caps->min_wqes = 8;
	caps->page_size_cap = cpu_to_le32(HNS_ROCE_V2_PAGE_SIZE_SUPPORTED);
	caps->pkey_table_len = 1;
	caps->phy_num_uars = 1;
	caps->ctx_hop_num = HNS_ROCE_CONTEXT_HOP_NUM;
	caps->pbl_hop_num = HNS_ROCE_MTT_HOP_NUM;
}

static void hnssim_caps_objects(struct hns_roce_query_pf_caps_c *caps)
{
	hr_reg_write(caps, PF_CAPS_C_CAP_FLAGS, HNSSIM_CAP_FLAGS);
	hr_reg_write(caps, PF_CAPS_C_NUM_PDS, ilog2(HNSSIM_OBJECTS));
	hr_reg_write(caps, PF_CAPS_C_NUM_CQS, ilog2(HNSSIM_OBJECTS));
	hr_reg_write(caps, PF_CAPS_C_NUM_MRWS, ilog2(HNSSIM_OBJECTS));
	hr_reg_write(caps, PF_CAPS_C_NUM_QPS, ilog2(HNSSIM_OBJECTS));
	hr_reg_write(caps, PF_CAPS_C_NUM_XRCDS, ilog2(64));
	hr_reg_write(caps, PF_CAPS_C_MAX_GID, HNSSIM_GIDS);
	hr_reg_write(caps, PF_CAPS_C_MAX_ORD, 16);
	hr_reg_write(caps, PF_CAPS_C_CQ_DEPTH, ilog2(SZ_256K));
	caps->sq_depth = cpu_to_le16(ilog2(HNSSIM_QUEUE_DEPTH));
	caps->rq_depth = cpu_to_le16(ilog2(HNSSIM_QUEUE_DEPTH));
}

static void hnssim_caps_queues(const struct hnssim *sim, struct hns_roce_query_pf_caps_d *caps)
{
	u32 congestion = hnssim_is_hip08(sim) ? BIT(CONG_TYPE_DCQCN) : GENMASK(CONG_TYPE_DIP, 0);

	caps->srq_depth = cpu_to_le16(ilog2(HNSSIM_QUEUE_DEPTH));
	hr_reg_write(caps, PF_CAPS_D_NUM_SRQS, ilog2(HNSSIM_OBJECTS));
	hr_reg_write(caps, PF_CAPS_D_SQWQE_HOP_NUM, HNS_ROCE_SQWQE_HOP_NUM);
	hr_reg_write(caps, PF_CAPS_D_EX_SGE_HOP_NUM, HNS_ROCE_EXT_SGE_HOP_NUM);
	hr_reg_write(caps, PF_CAPS_D_RQWQE_HOP_NUM, HNS_ROCE_RQWQE_HOP_NUM);
	hr_reg_write(caps, PF_CAPS_D_CONG_CAP, congestion);
	hr_reg_write(caps, PF_CAPS_D_NUM_CEQS, HNSSIM_CEQS);
	hr_reg_write(caps, PF_CAPS_D_CEQ_DEPTH, ilog2(HNSSIM_EQ_DEPTH));
	hr_reg_write(caps, PF_CAPS_D_AEQ_DEPTH, ilog2(HNSSIM_EQ_DEPTH));
	hr_reg_write(caps, PF_CAPS_D_NUM_UARS, ilog2(SZ_1K));
	hr_reg_write(caps, PF_CAPS_D_RSV_QPS, HNS_ROCE_V2_RSV_QPS);
}

static void hnssim_caps_reserved(struct hns_roce_query_pf_caps_e *caps)
{
	hr_reg_write(caps, PF_CAPS_E_RSV_MRWS, 1);
	hr_reg_write(caps, PF_CAPS_E_CHUNK_SIZE_SHIFT, ilog2(HNS_ROCE_V2_TABLE_CHUNK_SIZE));
}

static void hnssim_caps(const struct hnssim *sim, struct hns_roce_cmq_desc *desc)
{
	hnssim_caps_work_requests((void *)desc[0].data);
	hnssim_caps_sizes(sim, (void *)desc[1].data);
	hnssim_caps_objects((void *)desc[2].data);
	hnssim_caps_queues(sim, (void *)desc[3].data);
	hnssim_caps_reserved((void *)desc[4].data);
}

/* With this many tables the driver keeps context pages at 4 KiB, which contexts.c relies on. */
static void hnssim_resources(struct hns_roce_cmq_desc *desc, bool vf)
{
	struct hns_roce_cmq_req *a = (void *)desc[0].data, *b = (void *)desc[1].data;

	hr_reg_write(a, FUNC_RES_A_QPC_BT_NUM, HNSSIM_TABLES);
	hr_reg_write(a, FUNC_RES_A_SRQC_BT_NUM, HNSSIM_TABLES);
	hr_reg_write(a, FUNC_RES_A_CQC_BT_NUM, HNSSIM_TABLES);
	hr_reg_write(a, FUNC_RES_A_MPT_BT_NUM, HNSSIM_TABLES);
	hr_reg_write(a, FUNC_RES_A_EQC_BT_NUM, HNSSIM_CEQS + HNS_ROCE_V2_AEQE_VEC_NUM);
	hr_reg_write(b, FUNC_RES_B_SCCC_BT_NUM, HNSSIM_TABLES);
	hr_reg_write(b, FUNC_RES_B_SMAC_NUM, 1);
	hr_reg_write(b, FUNC_RES_B_SGID_NUM, HNSSIM_GIDS);
	hr_reg_write(b, FUNC_RES_B_QID_NUM, MAX_SERVICE_LEVEL + 1);
	if (vf)
		hr_reg_write(b, FUNC_RES_V_GMV_BT_NUM, 1);
	else
		hr_reg_write(b, FUNC_RES_B_GMV_BT_NUM, 1);
}

static void hnssim_timer_resources(struct hns_roce_cmq_req *reply)
{
	hr_reg_write(reply, PF_TIMER_RES_QPC_ITEM_NUM, 1);
	hr_reg_write(reply, PF_TIMER_RES_CQC_ITEM_NUM, 1);
}

static void hnssim_version(const struct hnssim *sim, struct hns_roce_query_version *reply)
{
	reply->rocee_vendor_id = cpu_to_le16(PCI_VENDOR_ID_HUAWEI);
	reply->rocee_hw_version = cpu_to_le16(hnssim_is_hip08(sim) ? HNSSIM_HW_VERSION_HIP08 :
								     HNSSIM_HW_VERSION_HIP09);
}

/* Answer in place if the command asks about the adapter; @desc has HNSSIM_MAX_DESCS entries. */
void hnssim_describe(const struct hnssim *sim, struct hns_roce_cmq_desc *desc)
{
	u16 opcode = le16_to_cpu(desc->opcode);
	void *data = desc->data;

	switch (opcode) {
	case HNS_QUERY_FW_VER:
		((struct hns_roce_query_fw_info *)data)->fw_ver = cpu_to_le32(HNSSIM_FW_VERSION);
		break;
	case HNS_ROCE_OPC_QUERY_HW_VER:
		hnssim_version(sim, data);
		break;
	case HNS_ROCE_OPC_QUERY_FUNC_INFO:
		desc->func_info.own_func_num = cpu_to_le32(1);
		break;
	case HNS_ROCE_OPC_QUERY_PF_CAPS_NUM:
	case HNS_ROCE_OPC_QUERY_VF_CAPS_NUM:
		hnssim_caps(sim, desc);
		break;
	case HNS_ROCE_OPC_QUERY_PF_RES:
	case HNS_ROCE_OPC_QUERY_VF_RES:
		hnssim_resources(desc, opcode == HNS_ROCE_OPC_QUERY_VF_RES);
		break;
	case HNS_ROCE_OPC_QUERY_PF_TIMER_RES:
		hnssim_timer_resources(data);
		break;
	}
}
