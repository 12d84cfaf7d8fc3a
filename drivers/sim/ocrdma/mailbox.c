// SPDX-License-Identifier: GPL-2.0
/*
 * The mailbox queue. The driver has one command out at a time and sleeps while
 * it waits, so a thread that polls the doorbell can serve it.
 */

#include <linux/kthread.h>

#include "model.h"

#define OCRDMASIM_POLL_MIN_NS	(50 * NSEC_PER_USEC)
#define OCRDMASIM_POLL_MAX_NS	(10 * NSEC_PER_MSEC)

static bool ocrdmasim_doorbell_rang(struct ocrdmasim *sim)
{
	u32 *doorbell = sim->fn.bar[OCRDMASIM_DOORBELL_BAR] + OCRDMA_DB_MQ_OFFSET;

	return xchg(doorbell, 0);
}

static void ocrdmasim_fetch(struct ocrdmasim *sim)
{
	struct ocrdma_mqe *entries = sim->mailbox.entries;
	struct ocrdma_mqe *mqe = &entries[sim->mailbox.next++ % sim->mailbox.count];
	u64 delay_us = 0;

	sim->answer = RDMASIM_ANSWER;
	if (ocrdmasim_receive(sim, mqe))
		sim->answer = rdmasim_stats_command(&sim->fn, &delay_us);
	if (sim->answer == RDMASIM_SILENT)
		sim->command = NULL;
	sim->due = ktime_add_us(ktime_get(), delay_us);
}

static void ocrdmasim_complete(struct ocrdmasim *sim)
{
	const struct ocrdma_mcqe mcqe = {
		.tag_lo = sim->command->hdr.tag_lo,
		.tag_hi = sim->command->hdr.tag_hi,
		.valid_ae_cmpl_cons = OCRDMA_MCQE_VALID_MASK | OCRDMA_MCQE_CMPL_MASK,
	};

	ocrdmasim_execute(sim);
	if (ocrdmasim_post(sim, &sim->mailbox_cq, OCRDMASIM_MAILBOX_CQ, &mcqe))
		dev_err(&sim->fn.dev, "the mailbox's completion queue has overflowed\n");
	sim->command = NULL;
	sim->last_busy = ktime_get();
}

/* Returns how long to sleep. Commands come in bursts, so that grows with the silence. */
static ktime_t ocrdmasim_poll(struct ocrdmasim *sim)
{
	guard(mutex)(&sim->lock);

	if (ocrdmasim_remind(sim))
		sim->last_busy = ktime_get();
	if (sim->mailbox.entries && !sim->command && ocrdmasim_doorbell_rang(sim))
		ocrdmasim_fetch(sim);
	if (sim->command && ktime_get() >= sim->due)
		ocrdmasim_complete(sim);

	if (sim->command)
		return clamp_t(ktime_t, sim->due - ktime_get(), 0, OCRDMASIM_POLL_MAX_NS);
	return clamp_t(ktime_t, (ktime_get() - sim->last_busy) / 4, OCRDMASIM_POLL_MIN_NS,
		       OCRDMASIM_POLL_MAX_NS);
}

static int ocrdmasim_run(void *sim)
{
	while (!kthread_should_stop()) {
		ktime_t pause = ocrdmasim_poll(sim);

		set_current_state(TASK_IDLE);
		schedule_hrtimeout(&pause, HRTIMER_MODE_REL);
	}
	return 0;
}

static void ocrdmasim_stop(void *thread)
{
	kthread_stop(thread);
}

/* Runs the firmware until the adapter is unplugged. */
int ocrdmasim_start(struct ocrdmasim *sim)
{
	sim->thread = kthread_run(ocrdmasim_run, sim, "%s", dev_name(&sim->fn.dev));
	if (IS_ERR(sim->thread))
		return PTR_ERR(sim->thread);
	return devm_add_action_or_reset(&sim->fn.dev, ocrdmasim_stop, sim->thread);
}

static void ocrdmasim_create_mailbox(struct ocrdmasim *sim, const struct ocrdma_create_mq_req *req)
{
	sim->mailbox = ocrdmasim_ring(req->pa, OCRDMA_MQ_LEN);
	sim->last_busy = ktime_get();
	wake_up_process(sim->thread);
}

/*
 * A delayed command that the driver gave up on is answered at the last moment
 * that firmware may, which catches a driver that has freed its buffer.
 */
static void ocrdmasim_delete_mailbox(struct ocrdmasim *sim)
{
	if (sim->command)
		ocrdmasim_execute(sim);
	sim->mailbox.entries = NULL;
	sim->command = NULL;
	ocrdmasim_doorbell_rang(sim);
	ocrdmasim_forget_objects(sim);
}

/*
 * Serves, in place, a command that sets the mailbox up or takes it down. There
 * is one queue of each type, so every reply is an ID of 0.
 */
int ocrdmasim_bootstrap(struct ocrdmasim *sim, void *command)
{
	const struct ocrdma_create_eq_req *eq = command;
	const struct ocrdma_create_cq_cmd *cq = command;
	struct ocrdma_create_mq_rsp *reply = command;

	guard(mutex)(&sim->lock);
	switch (reply->rsp.subsys_op) {
	case OCRDMASIM_OP(COMMON, CREATE_EQ):
		sim->eq = ocrdmasim_ring(eq->pa, OCRDMA_EQ_LEN);
		break;
	case OCRDMASIM_OP(COMMON, CREATE_CQ):
		sim->mailbox_cq = ocrdmasim_ring(cq->pa, cq->pdid_cqecnt);
		break;
	case OCRDMASIM_OP(COMMON, CREATE_MQ_EXT):
		ocrdmasim_create_mailbox(sim, command);
		break;
	case OCRDMASIM_OP(COMMON, DELETE_MQ):
		ocrdmasim_delete_mailbox(sim);
		break;
	case OCRDMASIM_OP(COMMON, DELETE_CQ):
		sim->mailbox_cq.entries = NULL;
		break;
	case OCRDMASIM_OP(COMMON, DELETE_EQ):
		sim->eq.entries = NULL;
		break;
	default:
		return -EOPNOTSUPP;
	}
	reply->rsp.status = 0;
	reply->id = 0;
	return 0;
}
