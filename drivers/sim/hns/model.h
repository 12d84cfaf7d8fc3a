/* SPDX-License-Identifier: GPL-2.0 */
#ifndef RDMASIM_HNS_H
#define RDMASIM_HNS_H

#include <linux/bitfield.h>
#include <linux/hrtimer.h>
#include <linux/irq_work.h>

#include <hns_roce_common.h>
#include <hns_roce_device.h>
#include <hns_roce_cmd.h>
#include <hns_roce_hw_v2.h>

#include "rdmasim.h"

#define HNSSIM_REGISTER_BAR	0
#define HNSSIM_DOORBELL_BAR	2

/* Vectors: abnormal events, the asynchronous event queue, then completion event queues. */
#define HNSSIM_CEQS		2
#define HNSSIM_AEQ_VECTOR	1
#define HNSSIM_CEQ_VECTOR	2
#define HNSSIM_VECTORS		(HNSSIM_CEQ_VECTOR + HNSSIM_CEQS)
/* At most two pages, which is how many an event queue's context names. */
#define HNSSIM_EQ_DEPTH		128

/* Of each type. The driver gives one process the QP numbers of a quarter of its banks. */
#define HNSSIM_OBJECTS		SZ_64K
/* Tables of context pages, for each type: enough for the largest contexts. */
#define HNSSIM_TABLE_PAGES	(HNS_HW_PAGE_SIZE / BA_BYTE_LEN)
#define HNSSIM_TABLES \
	(HNSSIM_OBJECTS / (HNS_HW_PAGE_SIZE / HNS_ROCE_V3_QPC_SZ) / HNSSIM_TABLE_PAGES)

/* The driver has this many mailbox commands in flight, told apart by token modulo it. */
#define HNSSIM_TOKENS		32
/* The longest command, in descriptors: the query of the counters. */
#define HNSSIM_MAX_DESCS	8

enum hnssim_context_type {
	HNSSIM_QPC,
	HNSSIM_CQC,
	HNSSIM_MPT,
	HNSSIM_SRQC,
	HNSSIM_CONTEXT_TYPES
};

struct hnssim_eq {
	void *page[2];		/* NULL until the driver creates the queue */
	u32 entry_size;
	u32 produced;
};

/* The completion of a mailbox command that takes time. */
struct hnssim_late {
	struct hrtimer timer;
	struct hnssim *sim;
	u16 token;
	u8 status;
};

/* What a reset wipes. */
struct hnssim_firmware {
	struct hnssim_eq aeq;
	struct hnssim_eq ceq[HNSSIM_CEQS];
	__le64 *tables[HNSSIM_CONTEXT_TYPES][HNSSIM_TABLES];
	DECLARE_BITMAP(late, HNSSIM_TOKENS);
	u8 mailbox_status;
};

struct hnssim {
	struct rdmasim_fn fn;
	struct rdmasim_counters *counters;
	u64 fail_command;
	u64 fail_mailbox;

	/* What the Ethernet driver would own; written under parent.c's lock. */
	struct hnae3_handle handle;
	struct hnae3_ae_dev ae_dev;
	struct list_head node;
	unsigned long resets;
	bool resetting;

	struct perf_event * __percpu *watchpoint;
	struct irq_work cmq_work;
	struct irq_work doorbell_work;

	raw_spinlock_t lock;	/* covers the two fields below, and what they point to */
	struct hnssim_firmware fw;
	struct hnssim_late late[HNSSIM_TOKENS];
};

static inline struct hnssim *hnssim_of_fn(struct rdmasim_fn *fn)
{
	return container_of(fn, struct hnssim, fn);
}

static inline bool hnssim_is_hip08(const struct hnssim *sim)
{
	return sim->fn.kind->revision == PCI_REVISION_ID_HIP08;
}

static inline u32 *hnssim_register(const struct hnssim *sim, unsigned int offset)
{
	return sim->fn.bar[HNSSIM_REGISTER_BAR] + offset;
}

/* adapter.c */
void hnssim_wipe(struct hnssim *sim);

/* cmq.c */
int hnssim_cmq_start(struct hnssim *sim);

/* contexts.c */
size_t hnssim_context_size(const struct hnssim *sim, enum hnssim_context_type type);
void *hnssim_context(struct hnssim *sim, enum hnssim_context_type type, u32 number);
void hnssim_set_table(struct hnssim *sim, enum hnssim_context_type type, u32 number, void *table);
bool hnssim_store(struct hnssim *sim, enum hnssim_context_type type, u32 number, const void *from);
bool hnssim_modify(struct hnssim *sim, enum hnssim_context_type type, u32 number, const u8 *from);
bool hnssim_load(struct hnssim *sim, enum hnssim_context_type type, u32 number, void *to);

/* counters.c */
int hnssim_add_counters(struct hnssim *sim);
int hnssim_query_counters(struct hnssim *sim, struct hns_roce_cmq_desc *desc);

/* events.c */
bool hnssim_create_eq(struct hnssim_eq *eq, const struct hns_roce_eq_context *context,
		      u32 hip08_entry_size);
bool hnssim_post_aeqe(struct hnssim *sim, struct hns_roce_aeqe *aeqe);
int hnssim_add_event_controls(struct hnssim *sim);

/* loopback.c */
void hnssim_doorbell_work(struct irq_work *work);

/* mailbox.c */
void hnssim_mailbox_init(struct hnssim *sim);
void hnssim_mailbox_post(struct hnssim *sim, const struct hns_roce_post_mbox *post);

/* parent.c */
int hnssim_parent_start(struct hnssim *sim);
int hnssim_add_reset_control(struct hnssim *sim);

/* profile.c */
void hnssim_describe(const struct hnssim *sim, struct hns_roce_cmq_desc *desc);

#endif
