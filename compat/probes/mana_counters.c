// SPDX-License-Identifier: GPL-2.0
/* mana_ib has counters of its own, and with them kernel QPs and Ethernet-only devices. */
#include "hw/mana/mana_ib.h"

struct mana_rnic_query_vf_cntrs_resp probe;
