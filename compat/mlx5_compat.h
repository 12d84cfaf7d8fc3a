/* SPDX-License-Identifier: GPL-2.0 */
/* Optional counters that are bound to QPs, which only later drivers have. */
#ifndef MLX5_COMPAT_H
#define MLX5_COMPAT_H

#include <mlx5_ib.h>
#include <probed.h>

#ifdef HAVE_MLX5_BOUND_FLOWS

#define MLX5_COMPAT_BOUND_FLOWS	true

/* The driver keeps this structure to its counters.c, and publishes only its size. */
struct mlx5_compat_counter {
	struct rdma_counter counter;
	struct mlx5_fc *flows[MLX5_IB_OPCOUNTER_MAX];
	struct xarray rules;
};

static inline struct mlx5_fc *mlx5_compat_bound_flow(struct rdma_counter *counter, u32 type)
{
	struct mlx5_compat_counter *ours = container_of(counter, typeof(*ours), counter);

	if (counter->device->ops.size_rdma_counter != sizeof(*ours))
		return NULL;
	return ours->flows[MLX5_IB_OPCOUNTER_CC_RX_CE_PKTS_PER_QP + type];
}

#else

#define MLX5_COMPAT_BOUND_FLOWS	false

static inline struct mlx5_fc *mlx5_compat_bound_flow(struct rdma_counter *counter, u32 type)
{
	return NULL;
}

#endif
#endif
