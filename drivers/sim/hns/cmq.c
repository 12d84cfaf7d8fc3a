// SPDX-License-Identifier: GPL-2.0
/*
 * The command queue. The driver moves the producer index and then spins for
 * 30 ms with preemption off, so no thread could be sure to answer in time. A
 * watchpoint on that register has the driver's own CPU answer, in an interrupt.
 */

#include <linux/hw_breakpoint.h>
#include <linux/perf_event.h>

#include "model.h"

static void hnssim_function_clear(struct hnssim *sim, struct hns_roce_func_clear *reply)
{
	hnssim_wipe(sim);
	hr_reg_enable(reply, FUNC_CLEAR_RST_FUN_DONE);
}

/* @desc has HNSSIM_MAX_DESCS entries. Return: a status, or -ETIMEDOUT for no answer. */
static int hnssim_execute(struct hnssim *sim, struct hns_roce_cmq_desc *desc)
{
	u16 opcode = le16_to_cpu(desc->opcode);
	void *data = desc->data;

	if (opcode == READ_ONCE(sim->fail_command))
		return CMD_OTHER_ERR;

	switch (opcode) {
	case HNS_ROCE_OPC_QUERY_COUNTER:
		return hnssim_query_counters(sim, desc);
	case HNS_ROCE_OPC_POST_MB:
		hnssim_mailbox_post(sim, data);
		break;
	case HNS_ROCE_OPC_QUERY_MB_ST:
		((struct hns_roce_mbox_status *)data)->mb_status_hw_run =
			cpu_to_le32(READ_ONCE(sim->fw.mailbox_status));
		break;
	case HNS_ROCE_OPC_QUERY_SCCC:
		((struct hns_roce_sccc_clr_done *)data)->clr_done = cpu_to_le32(1);
		break;
	case HNS_ROCE_OPC_FUNC_CLEAR:
		hnssim_function_clear(sim, data);
		break;
	default:
		/* What is not a question configures a data path that does not exist. */
		hnssim_describe(sim, desc);
	}
	return CMD_EXEC_SUCCESS;
}

static u32 hnssim_read(const struct hnssim *sim, unsigned int offset)
{
	return READ_ONCE(*hnssim_register(sim, offset));
}

static struct hns_roce_cmq_desc *hnssim_ring(const struct hnssim *sim)
{
	return rdmasim_dma((u64)hnssim_read(sim, ROCEE_TX_CMQ_BASEADDR_H_REG) << 32 |
			   hnssim_read(sim, ROCEE_TX_CMQ_BASEADDR_L_REG));
}

/*
 * The driver sends one command at a time. When it gives up on one, it takes its
 * producer index back to the consumer index, and the next overwrites it.
 */
static void hnssim_cmq_work(struct irq_work *work)
{
	struct hnssim *sim = container_of(work, struct hnssim, cmq_work);
	u32 mask = (hnssim_read(sim, ROCEE_TX_CMQ_DEPTH_REG) << HNS_ROCE_CMQ_DESC_NUM_S) - 1;
	u32 first = hnssim_read(sim, ROCEE_TX_CMQ_CI_REG);
	u32 count = (hnssim_read(sim, ROCEE_TX_CMQ_PI_REG) - first) & mask;
	struct hns_roce_cmq_desc desc[HNSSIM_MAX_DESCS] = {}, *ring = hnssim_ring(sim);
	int status;
	u32 i;

	if (!count || count > HNSSIM_MAX_DESCS)
		return;

	for (i = 0; i < count; i++)
		desc[i] = ring[(first + i) & mask];

	status = hnssim_execute(sim, desc);
	if (status < 0)
		return;

	for (i = 0; i < count; i++) {
		desc[i].flag |= cpu_to_le16(HNS_ROCE_CMD_FLAG_OUT);
		desc[i].retval = cpu_to_le16(status);
		ring[(first + i) & mask] = desc[i];
	}
	/* The driver reads the reply as soon as it sees this. */
	smp_store_release(hnssim_register(sim, ROCEE_TX_CMQ_CI_REG), (first + count) & mask);
}

/* The debug exception is like an NMI: it can take no lock. */
static void hnssim_producer_moved(struct perf_event *event, struct perf_sample_data *data,
				  struct pt_regs *regs)
{
	struct hnssim *sim = event->overflow_handler_context;

	irq_work_queue(&sim->cmq_work);
}

static void hnssim_cmq_stop(void *data)
{
	struct hnssim *sim = data;

	unregister_wide_hw_breakpoint(sim->watchpoint);
}

int hnssim_cmq_start(struct hnssim *sim)
{
	struct perf_event_attr attr;

	hw_breakpoint_init(&attr);
	attr.bp_addr = (unsigned long)hnssim_register(sim, ROCEE_TX_CMQ_PI_REG);
	attr.bp_len = HW_BREAKPOINT_LEN_4;
	attr.bp_type = HW_BREAKPOINT_W;

	sim->cmq_work = IRQ_WORK_INIT_HARD(hnssim_cmq_work);
	sim->watchpoint = register_wide_hw_breakpoint(&attr, hnssim_producer_moved, sim);
	if (IS_ERR_PCPU(sim->watchpoint)) {
		dev_err(&sim->fn.dev, "each plugged hns adapter takes one of %d debug registers\n",
			HBP_NUM);
		return PTR_ERR_PCPU(sim->watchpoint);
	}
	return devm_add_action_or_reset(&sim->fn.dev, hnssim_cmq_stop, sim);
}
