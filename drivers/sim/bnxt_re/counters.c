// SPDX-License-Identifier: GPL-2.0
/* The adapter's counters, under the names that this kernel's driver gives them. */

#include "model.h"

#define COUNTER(type, name, field, rate) { name, offsetof(struct type, field), RDMASIM_LE64, rate }
#define RING(...)	COUNTER(ctx_hw_stats, __VA_ARGS__)
#define ROCE(...)	COUNTER(creq_query_roce_stats_resp_sb, __VA_ARGS__)
#define EXT(...)	COUNTER(creq_query_roce_stats_ext_resp_sb, __VA_ARGS__)

/* The adapter writes these to host memory unasked. */
static const struct rdmasim_counter bnxtsim_ring[] = {
	RING("rx_pkts", rx_ucast_pkts, 2400000),
	RING("rx_bytes", rx_ucast_bytes, 9600000000),
	RING("tx_pkts", tx_ucast_pkts, 2100000),
	RING("tx_bytes", tx_ucast_bytes, 8400000000),
	RING("recoverable_errors", tx_bcast_pkts, 0),
	RING("tx_roce_errors", tx_error_pkts, 0),
	RING("tx_roce_discards", tx_discard_pkts, 0),
	RING("rx_roce_errors", rx_error_pkts, 0),
	RING("rx_roce_discards", rx_discard_pkts, 0),
};

static const struct rdmasim_counter bnxtsim_roce[] = {
	ROCE(BNXT_RE_RENAMED("to_retransmits", "local_ack_timeout_err"), to_retransmits, 1),
	ROCE(BNXT_RE_RENAMED("seq_err_naks_rcvd", "packet_seq_err"), seq_err_naks_rcvd, 2),
	ROCE("max_retry_exceeded", max_retry_exceeded, 0),
	ROCE(BNXT_RE_RENAMED("rnr_naks_rcvd", "rnr_nak_retry_err"), rnr_naks_rcvd, 1),
	ROCE(BNXT_RE_RENAMED("missing_resp", "implied_nak_seq_err"), missing_resp, 0),
	ROCE("unrecoverable_err", unrecoverable_err, 0),
	ROCE("bad_resp_err", bad_resp_err, 0),
	ROCE("local_qp_op_err", local_qp_op_err, 0),
	ROCE("local_protection_err", local_protection_err, 0),
	ROCE("mem_mgmt_op_err", mem_mgmt_op_err, 0),
	ROCE(BNXT_RE_RENAMED("remote_invalid_req_err", "req_remote_invalid_request"),
	     remote_invalid_req_err, 0),
	ROCE(BNXT_RE_RENAMED("remote_access_err", "req_remote_access_errors"),
	     remote_access_err, 0),
	ROCE("remote_op_err", remote_op_err, 0),
	ROCE(BNXT_RE_RENAMED("dup_req", "duplicate_request"), dup_req, 2),
	ROCE("res_exceed_max", res_exceed_max, 0),
	ROCE(BNXT_RE_RENAMED("res_length_mismatch", "resp_local_length_error"),
	     res_length_mismatch, 0),
	ROCE("res_exceeds_wqe", res_exceeds_wqe, 0),
	ROCE("res_opcode_err", res_opcode_err, 0),
	ROCE("res_rx_invalid_rkey", res_rx_invalid_rkey, 0),
	ROCE("res_rx_domain_err", res_rx_domain_err, 0),
	ROCE("res_rx_no_perm", res_rx_no_perm, 0),
	ROCE("res_rx_range_err", res_rx_range_err, 0),
	ROCE("res_tx_invalid_rkey", res_tx_invalid_rkey, 0),
	ROCE("res_tx_domain_err", res_tx_domain_err, 0),
	ROCE("res_tx_no_perm", res_tx_no_perm, 0),
	ROCE("res_tx_range_err", res_tx_range_err, 0),
	ROCE("res_irrq_oflow", res_irrq_oflow, 0),
	ROCE("res_unsup_opcode", res_unsup_opcode, 0),
	ROCE("res_unaligned_atomic", res_unaligned_atomic, 0),
	ROCE("res_rem_inv_err", res_rem_inv_err, 0),
	ROCE("res_mem_err", res_mem_error, 0),
	ROCE("res_srq_err", res_srq_err, 0),
	ROCE("res_cmp_err", res_cmp_err, 0),
	ROCE("res_invalid_dup_rkey", res_invalid_dup_rkey, 0),
	ROCE("res_wqe_format_err", res_wqe_format_err, 0),
	ROCE("res_cq_load_err", res_cq_load_err, 0),
	ROCE("res_srq_load_err", res_srq_load_err, 0),
	ROCE("res_tx_pci_err", res_tx_pci_err, 0),
	ROCE("res_rx_pci_err", res_rx_pci_err, 0),
};

static const struct rdmasim_counter bnxtsim_ext[] = {
	EXT("tx_atomic_req", tx_atomic_req_pkts, 1000),
	EXT("tx_read_req", tx_read_req_pkts, 40000),
	EXT("tx_read_resp", tx_read_res_pkts, 500000),
	EXT("tx_write_req", tx_write_req_pkts, 1300000),
	EXT("tx_send_req", tx_send_req_pkts, 200000),
	EXT("tx_roce_only_pkts", tx_roce_pkts, 2099900),
	EXT("tx_roce_only_bytes", tx_roce_bytes, 8399992600),
	EXT(BNXT_RE_RENAMED("rx_atomic_req", "rx_atomic_requests"), rx_atomic_req_pkts, 1200),
	EXT(BNXT_RE_RENAMED("rx_read_req", "rx_read_requests"), rx_read_req_pkts, 35000),
	EXT("rx_read_resp", rx_read_res_pkts, 600000),
	EXT(BNXT_RE_RENAMED("rx_write_req", "rx_write_requests"), rx_write_req_pkts, 1500000),
	EXT("rx_send_req", rx_send_req_pkts, 210000),
	EXT("rx_roce_only_pkts", rx_roce_pkts, 2399920),
	EXT("rx_roce_only_bytes", rx_roce_bytes, 9599994080),
	EXT("rx_roce_good_pkts", rx_roce_good_pkts, 2399917),
	EXT("rx_roce_good_bytes", rx_roce_good_bytes, 9599982080),
	EXT(BNXT_RE_RENAMED("rx_out_of_buffer", "out_of_buffer"), rx_out_of_buffer_pkts, 1),
	EXT(BNXT_RE_RENAMED("oos_drop_count", "out_of_sequence"), rx_out_of_sequence_pkts, 2),
	EXT(BNXT_RE_RENAMED("tx_cnp_pkts", "np_cnp_pkts"), tx_cnp_pkts, 100),
	EXT(BNXT_RE_RENAMED("rx_cnp_pkts", "rp_cnp_handled"), rx_cnp_pkts, 80),
	EXT(BNXT_RE_RENAMED("rx_ecn_marked_pkts", "np_ecn_marked_roce_packets"),
	    rx_ecn_marked_pkts, 400),
};

/* The one counter that a chip without extended statistics reports in their place. */
static const struct rdmasim_counter bnxtsim_no_ext[] = {
	ROCE(BNXT_RE_RENAMED("oos_drop_count", "out_of_sequence"), res_oos_drop_count, 2),
};

static const struct rdmasim_counter bnxtsim_registers[] = {
	{ "db_fifo_register", BNXT_RE_GRC_FIFO_REG_BASE, RDMASIM_LE32 },
};

#define bnxtsim_add(sim, table) rdmasim_counters_add(&(sim)->fn, NULL, table, ARRAY_SIZE(table))

int bnxtsim_add_counters(struct bnxtsim *sim)
{
	spin_lock_init(&sim->ring_stats_lock);
	sim->ring_counters = bnxtsim_add(sim, bnxtsim_ring);
	sim->roce_counters = bnxtsim_add(sim, bnxtsim_roce);
	sim->ext_counters = sim->chip->ext_stats ? bnxtsim_add(sim, bnxtsim_ext) :
						   bnxtsim_add(sim, bnxtsim_no_ext);
	if (!sim->ring_counters || !sim->roce_counters || !sim->ext_counters)
		return -ENOMEM;

	/* Only the older driver shows this register. */
	if (!sim->chip->pacing || BNXT_RE_LATER_DRIVER)
		return 0;

	sim->registers = bnxtsim_add(sim, bnxtsim_registers);
	return sim->registers ? 0 : -ENOMEM;
}

/* Update the counters that the driver reads without a command. */
void bnxtsim_publish_counters(struct bnxtsim *sim)
{
	guard(spinlock_irqsave)(&sim->ring_stats_lock);
	if (!sim->ring_stats)
		return;

	rdmasim_counters_store(sim->ring_counters, sim->ring_stats);
	if (sim->registers)
		rdmasim_counters_store(sim->registers, sim->fn.bar[RCFW_COMM_PCI_BAR_REGION]);
}

void bnxtsim_set_ring_stats(struct bnxtsim *sim, struct ctx_hw_stats *block)
{
	scoped_guard(spinlock_irqsave, &sim->ring_stats_lock)
		sim->ring_stats = block;
	bnxtsim_publish_counters(sim);
}
