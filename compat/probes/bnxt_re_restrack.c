// SPDX-License-Identifier: GPL-2.0
/*
 * bnxt_re reads contexts itself. The driver that does also has attributes, QP
 * files and process_mad, and other names for some of its counters.
 */
#include <linux/types.h>

#include "hw/bnxt_re/roce_hsi.h"

struct cmdq_read_context probe;
