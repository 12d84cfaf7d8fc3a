// SPDX-License-Identifier: GPL-2.0
/* Registering memory takes a DMA handle. */
#include <rdma/ib_verbs.h>

void *probe(struct ib_device_ops *ops)
{
	return ops->reg_user_mr(NULL, 0, 0, 0, 0, NULL, NULL);
}
