// SPDX-License-Identifier: GPL-2.0
/* User CQs have an op of their own. */
#include <rdma/ib_verbs.h>

int probe = offsetof(struct ib_device_ops, create_user_cq);
