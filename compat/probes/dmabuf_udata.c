// SPDX-License-Identifier: GPL-2.0
/* reg_user_mr_dmabuf still takes udata. */
#include <rdma/ib_verbs.h>

void *probe(struct ib_device_ops *ops, struct ib_udata *udata)
{
	return ops->reg_user_mr_dmabuf(NULL, 0, 0, 0, 0, 0, udata);
}
