// SPDX-License-Identifier: GPL-2.0
/* rxe counts bytes. */
#include <rdma/ib_verbs.h>
#include "sw/rxe/rxe_hw_counters.h"

int probe = RXE_CNT_SENT_BYTES;
