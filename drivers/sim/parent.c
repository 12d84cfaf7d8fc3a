// SPDX-License-Identifier: GPL-2.0
/* What RDMA drivers expect of any Ethernet parent: a netdev and an auxiliary device. */

#include <linux/etherdevice.h>
#include <linux/ethtool.h>

#include "internal.h"

static netdev_tx_t rdmasim_netdev_xmit(struct sk_buff *skb, struct net_device *netdev)
{
	dev_consume_skb_any(skb);
	return NETDEV_TX_OK;
}

static int rdmasim_netdev_link(struct net_device *netdev, struct ethtool_link_ksettings *link)
{
	link->base.speed = SPEED_100000;
	link->base.duplex = DUPLEX_FULL;
	return 0;
}

static const struct net_device_ops rdmasim_netdev_ops = {
	.ndo_start_xmit = rdmasim_netdev_xmit,
};

static const struct ethtool_ops rdmasim_ethtool_ops = {
	.get_link = ethtool_op_get_link,
	.get_link_ksettings = rdmasim_netdev_link,
};

static void rdmasim_netdev_unregister(void *netdev)
{
	unregister_netdev(netdev);
}

/**
 * rdmasim_add_netdev() - register the function's Ethernet port, which drops all it is given
 * @fn: the function, in its model's @plug
 * @priv_size: bytes of zeroed netdev_priv()
 *
 * Return: the netdev, which lasts until the function is unplugged, or an error pointer.
 */
struct net_device *rdmasim_add_netdev(struct rdmasim_fn *fn, size_t priv_size)
{
	const u8 mac[ETH_ALEN] = { 0x02, 0, 0, 0, fn->domain >> 8, fn->domain & 0xff };
	struct net_device *netdev;
	int err;

	netdev = devm_alloc_etherdev(&fn->dev, priv_size);
	if (!netdev)
		return ERR_PTR(-ENOMEM);

	SET_NETDEV_DEV(netdev, &fn->pdev->dev);
	eth_hw_addr_set(netdev, mac);
	netdev->netdev_ops = &rdmasim_netdev_ops;
	netdev->ethtool_ops = &rdmasim_ethtool_ops;
	netdev->priv_flags |= IFF_NO_QUEUE;
	netdev->max_mtu = ETH_MAX_MTU;

	/* devm_register_netdev() would tie it to the PCI device's life instead. */
	err = register_netdev(netdev) ?:
	      devm_add_action_or_reset(&fn->dev, rdmasim_netdev_unregister, netdev);
	if (err)
		return ERR_PTR(err);

	netif_carrier_on(netdev);
	return netdev;
}
EXPORT_SYMBOL_GPL(rdmasim_add_netdev);

static void rdmasim_auxiliary_release(struct device *dev)
{
	kfree(to_auxiliary_dev(dev));
}

static void rdmasim_auxiliary_remove(void *adev)
{
	auxiliary_device_delete(adev);
	auxiliary_device_uninit(adev);
}

/**
 * rdmasim_add_auxiliary() - offer the function to a driver as "<parent_module>.rdma"
 * @fn: the function, in its model's @plug
 * @adev: the first member of a block from kzalloc(), which this takes over even if it fails
 * @parent_module: the Ethernet driver that the model stands in for
 *
 * Return: 0 or a negative errno.
 */
int rdmasim_add_auxiliary(struct rdmasim_fn *fn, struct auxiliary_device *adev,
			  const char *parent_module)
{
	int err;

	adev->name = "rdma";
	adev->id = fn->number;
	adev->dev.parent = &fn->pdev->dev;
	adev->dev.release = rdmasim_auxiliary_release;
	err = auxiliary_device_init(adev);
	if (err) {
		kfree(adev);
		return err;
	}

	err = __auxiliary_device_add(adev, parent_module);
	if (err) {
		auxiliary_device_uninit(adev);
		return err;
	}
	return devm_add_action_or_reset(&fn->dev, rdmasim_auxiliary_remove, adev);
}
EXPORT_SYMBOL_GPL(rdmasim_add_auxiliary);
