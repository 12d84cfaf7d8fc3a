// SPDX-License-Identifier: GPL-2.0
/*
 * Emulated adapters carry no packets. Loading this hands a device's process_mad a
 * request for port 1's counters, as ib_mad does with one from the network.
 */

#include <linux/module.h>
#include <rdma/ib_mad.h>
#include <rdma/ib_pma.h>

#define PACKET_ATTRIBUTE_AT	40

static char *device = "";
module_param(device, charp, 0);
static bool reset;
module_param(reset, bool, 0);
MODULE_PARM_DESC(reset, "Send a Set, and not a Get");
static bool extended;
module_param(extended, bool, 0);
static unsigned long long port_rcv_packets;
module_param(port_rcv_packets, ullong, 0444);
static bool answered;
module_param(answered, bool, 0444);

static int packet_send(struct ib_device *ibdev)
{
	struct ib_mad in = { .mad_hdr = {
		.base_version = IB_MGMT_BASE_VERSION,
		.mgmt_class = IB_MGMT_CLASS_PERF_MGMT,
		.class_version = 1,
		.method = reset ? IB_MGMT_METHOD_SET : IB_MGMT_METHOD_GET,
		.attr_id = extended ? IB_PMA_PORT_COUNTERS_EXT : IB_PMA_PORT_COUNTERS,
	} }, out = {};
	const struct ib_pma_portcounters *narrow = (void *)out.data + PACKET_ATTRIBUTE_AT;
	const struct ib_pma_portcounters_ext *wide = (void *)narrow;
	struct ib_wc wc = { .slid = 1 };
	size_t size = sizeof(out);
	u16 pkey_index = 0;
	int result;

	if (strcmp(dev_name(&ibdev->dev), device) || !ibdev->ops.process_mad)
		return -EOPNOTSUPP;

	result = ibdev->ops.process_mad(ibdev, 0, 1, &wc, NULL, &in, &out, &size, &pkey_index);
	answered = result == (IB_MAD_RESULT_SUCCESS | IB_MAD_RESULT_REPLY) && !out.mad_hdr.status;
	port_rcv_packets = extended ? be64_to_cpu(wide->port_rcv_packets) :
				      be32_to_cpu(narrow->port_rcv_packets);
	return 0;
}

static struct ib_client packet_client = {
	.name = KBUILD_MODNAME,
	.add = packet_send,
};

static int __init packet_init(void)
{
	return ib_register_client(&packet_client);
}
module_init(packet_init);

static void __exit packet_exit(void)
{
	ib_unregister_client(&packet_client);
}
module_exit(packet_exit);

MODULE_DESCRIPTION("A performance-management packet from the network, for testing rdma_stats");
MODULE_LICENSE("GPL");
