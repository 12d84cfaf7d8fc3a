// SPDX-License-Identifier: GPL-2.0
/*
 * The contexts of QPs, CQs, MRs and SRQs. As on the real adapter they live in
 * pages that the driver allocates and lists in tables, so the model allocates
 * nothing. All of this runs under the model's lock.
 */

#include "model.h"

size_t hnssim_context_size(const struct hnssim *sim, enum hnssim_context_type type)
{
	switch (type) {
	case HNSSIM_QPC:
		return hnssim_is_hip08(sim) ? HNS_ROCE_V2_QPC_SZ : HNS_ROCE_V3_QPC_SZ;
	case HNSSIM_CQC:
		return sizeof(struct hns_roce_v2_cq_context);
	case HNSSIM_MPT:
		return sizeof(struct hns_roce_v2_mpt_entry);
	default:
		return sizeof(struct hns_roce_srq_context);
	}
}

/* Where a context would lie if all those of its type were in one array. */
static size_t hnssim_offset(const struct hnssim *sim, enum hnssim_context_type type, u32 number)
{
	return number % HNSSIM_OBJECTS * hnssim_context_size(sim, type);
}

static __le64 **hnssim_table(struct hnssim *sim, enum hnssim_context_type type, u32 number)
{
	size_t page = hnssim_offset(sim, type, number) / HNS_HW_PAGE_SIZE;

	lockdep_assert_held(&sim->lock);
	return &sim->fw.tables[type][page / HNSSIM_TABLE_PAGES];
}

void hnssim_set_table(struct hnssim *sim, enum hnssim_context_type type, u32 number, void *table)
{
	*hnssim_table(sim, type, number) = table;
}

/* Return: the context, or NULL if the driver has given it no memory. */
void *hnssim_context(struct hnssim *sim, enum hnssim_context_type type, u32 number)
{
	const __le64 *table = *hnssim_table(sim, type, number);
	size_t offset = hnssim_offset(sim, type, number);
	u64 page = table ? le64_to_cpu(table[offset / HNS_HW_PAGE_SIZE % HNSSIM_TABLE_PAGES]) : 0;

	return page ? rdmasim_dma(page) + offset % HNS_HW_PAGE_SIZE : NULL;
}

/* With a NULL @from, clear the context. */
bool hnssim_store(struct hnssim *sim, enum hnssim_context_type type, u32 number, const void *from)
{
	void *context = hnssim_context(sim, type, number);

	if (context && from)
		memcpy(context, from, hnssim_context_size(sim, type));
	else if (context)
		memset(context, 0, hnssim_context_size(sim, type));
	return context;
}

/* @from is a context and then a mask, whose ones mark the bits to keep. */
bool hnssim_modify(struct hnssim *sim, enum hnssim_context_type type, u32 number, const u8 *from)
{
	size_t i, size = hnssim_context_size(sim, type);
	u8 *context = hnssim_context(sim, type, number);
	const u8 *keep = from + size;

	for (i = 0; context && i < size; i++)
		context[i] = (context[i] & keep[i]) | (from[i] & ~keep[i]);
	return context;
}

bool hnssim_load(struct hnssim *sim, enum hnssim_context_type type, u32 number, void *to)
{
	const void *context = hnssim_context(sim, type, number);

	if (context)
		memcpy(to, context, hnssim_context_size(sim, type));
	return context;
}
