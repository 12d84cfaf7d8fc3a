// SPDX-License-Identifier: GPL-2.0
/* create_cq takes an attribute bundle. */
#include <rdma/ib_verbs.h>

int probe(struct ib_device_ops *ops, struct uverbs_attr_bundle *attrs)
{
	return ops->create_cq(NULL, NULL, attrs);
}
