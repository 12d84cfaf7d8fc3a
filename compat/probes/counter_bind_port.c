// SPDX-License-Identifier: GPL-2.0
/* counter_bind_qp takes a port. */
#include <rdma/ib_verbs.h>

int probe(struct ib_device_ops *ops)
{
	return ops->counter_bind_qp(NULL, NULL, 1);
}
