// SPDX-License-Identifier: GPL-2.0
/*
 * The only work requests that the model completes. Before it frees an MR on
 * HIP08, the driver sends an empty write on QPs that are connected to
 * themselves, and spins for 4.5 s unless they complete.
 */

#include "model.h"

static bool hnssim_is_loopback(const struct hns_roce_v2_qp_context *qpc, u32 qpn)
{
	return qpc && hr_reg_read(qpc, QPC_DQPN) == qpn;
}

static void hnssim_complete_send(struct hns_roce_v2_cq_context *cqc, u32 qpn, u16 wqe)
{
	u32 produced = hr_reg_read(cqc, CQC_CQ_PRODUCER_IDX);
	u32 depth = BIT(hr_reg_read(cqc, CQC_SHIFT));
	u64 page = (u64)hr_reg_read(cqc, CQC_CQE_CUR_BLK_ADDR_H) << 32 |
		   hr_reg_read(cqc, CQC_CQE_CUR_BLK_ADDR_L);
	struct hns_roce_v2_cqe *cqe;

	if (!page || depth > HNS_HW_PAGE_SIZE / HNS_ROCE_V2_CQE_SIZE)
		return;

	cqe = rdmasim_dma(page << HNS_HW_PAGE_SHIFT) + produced % depth * HNS_ROCE_V2_CQE_SIZE;
	hr_reg_write(cqe, CQE_OPCODE, HNS_ROCE_V2_WQE_OP_RDMA_WRITE);
	hr_reg_write(cqe, CQE_WQE_IDX, wqe);
	hr_reg_write(cqe, CQE_LCL_QPN, qpn);
	dma_wmb();
	hr_reg_write_bool(cqe, CQE_OWNER, !(produced & depth));
	hr_reg_write(cqc, CQC_CQ_PRODUCER_IDX, produced + 1);
}

void hnssim_doorbell_work(struct irq_work *work)
{
	struct hnssim *sim = container_of(work, struct hnssim, doorbell_work);
	u64 rung = xchg((u64 *)hnssim_register(sim, ROCEE_DB_SQ_L_0_REG), 0);
	const struct hns_roce_v2_db *db = (void *)&rung;
	u32 qpn = hr_reg_read(db, DB_TAG);
	struct hns_roce_v2_qp_context *qpc;
	struct hns_roce_v2_cq_context *cqc;

	if (!rung || hr_reg_read(db, DB_CMD) != HNS_ROCE_V2_SQ_DB)
		return;

	guard(raw_spinlock_irqsave)(&sim->lock);
	qpc = hnssim_context(sim, HNSSIM_QPC, qpn);
	if (!hnssim_is_loopback(qpc, qpn))
		return;

	cqc = hnssim_context(sim, HNSSIM_CQC, hr_reg_read(qpc, QPC_TX_CQN));
	if (cqc)
		hnssim_complete_send(cqc, qpn, hr_reg_read(db, DB_PI) - 1);
}
