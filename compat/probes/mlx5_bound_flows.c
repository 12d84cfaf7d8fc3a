// SPDX-License-Identifier: GPL-2.0
/* mlx5_ib can bind optional counters to QPs. */
#include "hw/mlx5/mlx5_ib.h"

int probe = MLX5_IB_OPCOUNTER_CC_RX_CE_PKTS_PER_QP;
