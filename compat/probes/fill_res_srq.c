// SPDX-License-Identifier: GPL-2.0
/* Drivers can add to SRQ dumps. */
#include <rdma/ib_verbs.h>

int probe = offsetof(struct ib_device_ops, fill_res_srq_entry_raw);
