// SPDX-License-Identifier: GPL-2.0
/* Must compile everywhere: if it does not, no other probe's failure means anything. */
#include <rdma/ib_verbs.h>

struct ib_device_ops probe;
