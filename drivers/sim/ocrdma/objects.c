// SPDX-License-Identifier: GPL-2.0
/* Mailbox commands for PDs, CQs, MRs, SRQs and QPs. */

#include "model.h"

#define OCRDMASIM_KEY_SHIFT	8

static union ocrdmasim_object *ocrdmasim_new(struct ocrdmasim *sim, enum ocrdmasim_type type,
					     u32 first, u32 end, u32 *id)
{
	union ocrdmasim_object *object = kzalloc(sizeof(*object), GFP_KERNEL);

	if (object && !xa_alloc(&sim->objects[type], id, object, XA_LIMIT(first, end - 1),
				GFP_KERNEL))
		return object;

	kfree(object);
	return NULL;
}

static int ocrdmasim_delete(struct ocrdmasim *sim, enum ocrdmasim_type type, u32 id)
{
	union ocrdmasim_object *object = xa_erase(&sim->objects[type], id);

	if (!object)
		return OCRDMASIM_FAILED;

	kfree(object);
	return 0;
}

/* A driver that has given up on the firmware deletes nothing. */
void ocrdmasim_forget_objects(struct ocrdmasim *sim)
{
	union ocrdmasim_object *object;
	unsigned int type;
	unsigned long id;

	for (type = 0; type < OCRDMASIM_TYPES; type++) {
		xa_for_each(&sim->objects[type], id, object)
			kfree(object);
		xa_destroy(&sim->objects[type]);
	}
}

/* DPP PDs come first, since the driver finds a PD's push page by its ID. */
int ocrdmasim_alloc_pd_range(struct ocrdmasim *sim, const void *request, void *reply)
{
	const struct ocrdmasim_firmware *firmware = ocrdmasim_firmware(sim);
	const struct ocrdma_alloc_pd_range *req = request;
	struct ocrdma_alloc_pd_range_rsp *rsp = reply;
	bool dpp = req->enable_dpp_rsvd & OCRDMA_ALLOC_PD_ENABLE_DPP;

	if (!firmware->pd_ranges)
		return OCRDMASIM_FAILED;

	rsp->dpp_page_pdid = dpp ? OCRDMA_ALLOC_PD_RSP_DPP : firmware->dpp_pds;
	rsp->pd_count = req->pd_count;
	return 0;
}

int ocrdmasim_alloc_pd(struct ocrdmasim *sim, const void *request, void *reply)
{
	struct ocrdma_alloc_pd_rsp *rsp = reply;

	if (!ocrdmasim_new(sim, OCRDMASIM_PD, 0, OCRDMASIM_MAX_PDS, &rsp->dpp_page_pdid))
		return OCRDMASIM_NO_RESOURCES;
	return 0;
}

int ocrdmasim_dealloc_pd(struct ocrdmasim *sim, const void *request, void *reply)
{
	const struct ocrdma_dealloc_pd *req = request;

	return ocrdmasim_delete(sim, OCRDMASIM_PD, req->id);
}

int ocrdmasim_create_cq(struct ocrdmasim *sim, const void *request, void *reply)
{
	const struct ocrdma_create_cq *req = request;
	struct ocrdma_create_cq_rsp *rsp = reply;
	union ocrdmasim_object *object;

	object = ocrdmasim_new(sim, OCRDMASIM_CQ, OCRDMASIM_MAILBOX_CQ + 1, OCRDMA_MAX_CQ,
			       &rsp->rsp.cq_id);
	if (!object)
		return OCRDMASIM_NO_RESOURCES;

	object->cq = ocrdmasim_ring(req->cmd.pa,
				    OCRDMASIM_GET(CREATE_CQ_CQE_COUNT, req->cmd.pdid_cqecnt));
	return 0;
}

int ocrdmasim_delete_cq(struct ocrdmasim *sim, const void *request, void *reply)
{
	const struct ocrdma_destroy_cq *req = request;

	return ocrdmasim_delete(sim, OCRDMASIM_CQ,
				OCRDMASIM_GET(DESTROY_CQ_QID, req->bypass_flush_qid));
}

/* Registering an MR has a reply of the same form. */
int ocrdmasim_alloc_lkey(struct ocrdmasim *sim, const void *request, void *reply)
{
	struct ocrdma_alloc_lkey_rsp *rsp = reply;
	u32 index;

	if (!ocrdmasim_new(sim, OCRDMASIM_MR, 1, OCRDMA_MAX_STAG, &index))
		return OCRDMASIM_NO_RESOURCES;

	rsp->lrkey = index << OCRDMASIM_KEY_SHIFT;
	return 0;
}

int ocrdmasim_dealloc_lkey(struct ocrdmasim *sim, const void *request, void *reply)
{
	const struct ocrdma_dealloc_lkey *req = request;

	return ocrdmasim_delete(sim, OCRDMASIM_MR, req->lkey >> OCRDMASIM_KEY_SHIFT);
}

int ocrdmasim_create_srq(struct ocrdmasim *sim, const void *request, void *reply)
{
	const struct ocrdma_create_srq *req = request;
	struct ocrdma_create_srq_rsp *rsp = reply;
	union ocrdmasim_object *object;

	object = ocrdmasim_new(sim, OCRDMASIM_SRQ, 1, OCRDMASIM_MAX_SRQS, &rsp->id);
	if (!object)
		return OCRDMASIM_NO_RESOURCES;

	object->srq.pd = OCRDMASIM_GET(CREATE_SRQ_PD_ID, req->pgsz_pdid);
	object->srq.max_rqe = BIT(lower_16_bits(req->max_sge_rqe)) - 1;
	object->srq.max_sge = OCRDMASIM_GET(CREATE_SRQ_MAX_SGE_RECV, req->max_sge_rqe);
	rsp->max_sge_rqe_allocated = req->max_sge_rqe;
	return 0;
}

int ocrdmasim_modify_srq(struct ocrdmasim *sim, const void *request, void *reply)
{
	const struct ocrdma_modify_srq *req = request;
	union ocrdmasim_object *object = xa_load(&sim->objects[OCRDMASIM_SRQ], req->id);
	u16 limit = req->limit_max_rqe >> OCRDMA_MODIFY_SRQ_LIMIT_SHIFT;

	if (!object || limit > object->srq.max_rqe)
		return OCRDMASIM_FAILED;

	object->srq.limit = limit;
	return 0;
}

int ocrdmasim_query_srq(struct ocrdmasim *sim, const void *request, void *reply)
{
	const struct ocrdma_query_srq *req = request;
	union ocrdmasim_object *object = xa_load(&sim->objects[OCRDMASIM_SRQ], req->id);
	struct ocrdma_query_srq_rsp *rsp = reply;

	if (!object)
		return OCRDMASIM_FAILED;

	rsp->max_rqe_pdid = OCRDMASIM_PREP(QUERY_SRQ_RSP_MAX_RQE, object->srq.max_rqe) |
			    OCRDMASIM_PREP(QUERY_SRQ_RSP_PD_ID, object->srq.pd);
	rsp->srq_lmt_max_sge = OCRDMASIM_PREP(QUERY_SRQ_RSP_SRQ_LIMIT, object->srq.limit) |
			       OCRDMASIM_PREP(QUERY_SRQ_RSP_MAX_SGE_RECV, object->srq.max_sge);
	return 0;
}

int ocrdmasim_delete_srq(struct ocrdmasim *sim, const void *request, void *reply)
{
	const struct ocrdma_destroy_srq *req = request;

	return ocrdmasim_delete(sim, OCRDMASIM_SRQ, req->id);
}

static void ocrdmasim_init_qp(union ocrdmasim_object *object, u32 qpn,
			      const struct ocrdma_create_qp_req *req)
{
	/* A request has other flags where the parameters have the state. */
	const u32 kept = (u32)OCRDMA_QP_PARAMS_MAX_SGE_RECV_MASK |
			 GENMASK(OCRDMA_QP_PARAMS_STATE_SHIFT - 1, 0);

	object->qp.has_srq = req->max_sge_recv_flags & OCRDMA_CREATE_QP_REQ_USE_SRQ_MASK;
	object->qp.params = (struct ocrdma_qp_params){
		.id = qpn,
		.max_wqe_rqe = req->max_wqe_rqe,
		.max_sge_send_write = req->max_sge_send_write,
		.max_sge_recv_flags = req->max_sge_recv_flags & kept,
		.max_ord_ird = req->max_ord_ird,
		.wq_rq_cqid = req->wq_rq_cqid,
	};
}

int ocrdmasim_create_qp(struct ocrdmasim *sim, const void *request, void *reply)
{
	const struct ocrdma_create_qp_req *req = request;
	bool gsi = OCRDMASIM_GET(CREATE_QP_REQ_QPT, req->type_pgsz_pdn) == OCRDMA_QPT_GSI;
	struct ocrdma_create_qp_rsp *rsp = reply;
	union ocrdmasim_object *object;

	object = ocrdmasim_new(sim, OCRDMASIM_QP, OCRDMASIM_GSI_QP + !gsi,
			       gsi ? OCRDMASIM_GSI_QP + 1 : OCRDMA_MAX_QP, &rsp->qp_id);
	if (!object)
		return OCRDMASIM_NO_RESOURCES;

	ocrdmasim_init_qp(object, rsp->qp_id, req);
	rsp->max_wqe_rqe = req->max_wqe_rqe;
	rsp->max_sge_send_write = req->max_sge_send_write;
	rsp->max_sge_recv = req->max_sge_recv_flags & OCRDMA_CREATE_QP_RSP_MAX_SGE_RECV_MASK;
	rsp->max_ord_ird = req->max_ord_ird;
	rsp->sq_rq_id = OCRDMASIM_PREP(CREATE_QP_RSP_SQ_ID, rsp->qp_id) |
			OCRDMASIM_PREP(CREATE_QP_RSP_RQ_ID, rsp->qp_id);
	return 0;
}

#define OCRDMASIM_BITS(flag, word, mask) \
	{ OCRDMA_QP_PARA_##flag##_VALID, offsetof(struct ocrdma_qp_params, word), mask }
#define OCRDMASIM_FIELD(flag, word, field) \
	OCRDMASIM_BITS(flag, word, OCRDMA_QP_PARAMS_##field##_MASK)

/* What each flag of a modification takes from it. FLOW_LBL stands for the whole path. */
static const struct {
	u32 flag, offset, mask;
} ocrdmasim_qp_fields[] = {
	OCRDMASIM_FIELD(QPS, max_sge_recv_flags, STATE),
	OCRDMASIM_FIELD(PKEY, path_mtu_pkey_indx, PKEY_INDEX),
	OCRDMASIM_BITS(QKEY, qkey, U32_MAX),
	OCRDMASIM_FIELD(PMTU, path_mtu_pkey_indx, PATH_MTU),
	OCRDMASIM_FIELD(ACK_TO, ack_to_rnr_rtc_dest_qpn, ACK_TIMEOUT),
	OCRDMASIM_FIELD(RRC, ack_to_rnr_rtc_dest_qpn, RNR_RETRY_CNT),
	OCRDMASIM_FIELD(DST_QPN, ack_to_rnr_rtc_dest_qpn, DEST_QPN),
	OCRDMASIM_FIELD(RETRY_CNT, rnt_rc_sl_fl, RETRY_CNT),
	OCRDMASIM_FIELD(RNT, rnt_rc_sl_fl, RNR_NAK_TIMER),
	OCRDMASIM_FIELD(RQPSN, hop_lmt_rq_psn, RQ_PSN),
	OCRDMASIM_FIELD(SQPSN, tclass_sq_psn, SQ_PSN),
	OCRDMASIM_FIELD(MAX_IRD, max_ord_ird, MAX_IRD),
	OCRDMASIM_FIELD(MAX_ORD, max_ord_ird, MAX_ORD),
	OCRDMASIM_FIELD(FLOW_LBL, rnt_rc_sl_fl, FLOW_LABEL),
	OCRDMASIM_FIELD(FLOW_LBL, rnt_rc_sl_fl, SL),
	OCRDMASIM_FIELD(FLOW_LBL, hop_lmt_rq_psn, HOP_LMT),
	OCRDMASIM_FIELD(FLOW_LBL, tclass_sq_psn, TCLASS),
	OCRDMASIM_FIELD(FLOW_LBL, max_sge_recv_flags, FLAGS_L3_TYPE),
	OCRDMASIM_BITS(FLOW_LBL, dmac_b0_to_b3, U32_MAX),
	OCRDMASIM_BITS(FLOW_LBL, vlan_dmac_b4_to_b5, U32_MAX),
};

int ocrdmasim_modify_qp(struct ocrdmasim *sim, const void *request, void *reply)
{
	const struct ocrdma_modify_qp *req = request;
	union ocrdmasim_object *object = xa_load(&sim->objects[OCRDMASIM_QP], req->params.id);
	unsigned int i;

	if (!object)
		return OCRDMASIM_FAILED;

	for (i = 0; i < ARRAY_SIZE(ocrdmasim_qp_fields); i++) {
		const u32 *from = (const void *)&req->params + ocrdmasim_qp_fields[i].offset;
		u32 *to = (void *)&object->qp.params + ocrdmasim_qp_fields[i].offset;
		u32 mask = ocrdmasim_qp_fields[i].mask;

		if (req->flags & ocrdmasim_qp_fields[i].flag)
			*to = (*to & ~mask) | (*from & mask);
	}
	if (req->flags & OCRDMA_QP_PARA_FLOW_LBL_VALID) {
		memcpy(object->qp.params.sgid, req->params.sgid, sizeof(req->params.sgid));
		memcpy(object->qp.params.dgid, req->params.dgid, sizeof(req->params.dgid));
	}
	return 0;
}

int ocrdmasim_query_qp(struct ocrdmasim *sim, const void *request, void *reply)
{
	const struct ocrdma_query_qp *req = request;
	union ocrdmasim_object *object = xa_load(&sim->objects[OCRDMASIM_QP], req->qp_id);
	struct ocrdma_query_qp_rsp *rsp = reply;

	if (!object)
		return OCRDMASIM_FAILED;

	rsp->params = object->qp.params;
	return 0;
}

int ocrdmasim_delete_qp(struct ocrdmasim *sim, const void *request, void *reply)
{
	const struct ocrdma_destroy_qp *req = request;

	return ocrdmasim_delete(sim, OCRDMASIM_QP, req->qp_id);
}
