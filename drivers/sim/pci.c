// SPDX-License-Identifier: GPL-2.0
/*
 * The virtual PCI function: a root bus in a domain of its own, 256 bytes of
 * configuration space, RAM behind the BARs, and real MSI-X interrupts.
 */

#include <linux/interrupt.h>
#include <linux/irq.h>
#include <linux/irqdomain.h>
#include <linux/set_memory.h>
#include <linux/unaligned.h>
#include <asm/irqdomain.h>

#include "internal.h"

#define RDMASIM_CONFIG_SIZE	256
#define RDMASIM_MSIX_CAP	0x40
#define RDMASIM_MSIX_BAR	RDMASIM_BARS
#define RDMASIM_MSIX_PBA	(PAGE_SIZE / 2)

struct rdmasim_pci {
	struct pci_sysdata sysdata;
	struct resource bus_numbers;
	struct rdmasim_fn *fn;
	struct pci_bus *bus;
	u8 config[RDMASIM_CONFIG_SIZE];
};

/* The BAR registers are not among these: they read 0, so nothing moves them. */
static bool rdmasim_config_writable(int where)
{
	return where == PCI_COMMAND || where == PCI_COMMAND + 1 ||
	       where == RDMASIM_MSIX_CAP + PCI_MSIX_FLAGS + 1;
}

static u8 *rdmasim_config(struct pci_bus *bus, unsigned int devfn, int where, int size)
{
	struct rdmasim_pci *pci = container_of(bus->sysdata, struct rdmasim_pci, sysdata);

	return devfn || where + size > RDMASIM_CONFIG_SIZE ? NULL : pci->config + where;
}

static int rdmasim_config_read(struct pci_bus *bus, unsigned int devfn, int where, int size,
			       u32 *value)
{
	u8 *config = rdmasim_config(bus, devfn, where, size);

	if (!config)
		return PCIBIOS_DEVICE_NOT_FOUND;

	*value = 0;
	memcpy(value, config, size);
	return PCIBIOS_SUCCESSFUL;
}

static int rdmasim_config_write(struct pci_bus *bus, unsigned int devfn, int where, int size,
				u32 value)
{
	u8 *config = rdmasim_config(bus, devfn, where, size);
	int i;

	if (!config)
		return PCIBIOS_DEVICE_NOT_FOUND;

	for (i = 0; i < size; i++)
		if (rdmasim_config_writable(where + i))
			config[i] = value >> (i * BITS_PER_BYTE);
	return PCIBIOS_SUCCESSFUL;
}

static struct pci_ops rdmasim_pci_ops = {
	.read = rdmasim_config_read,
	.write = rdmasim_config_write,
};

static void rdmasim_config_init(const struct rdmasim_fn *fn, u8 *config)
{
	u8 *msix = config + RDMASIM_MSIX_CAP;

	put_unaligned_le16(fn->model->vendor, config + PCI_VENDOR_ID);
	put_unaligned_le16(fn->kind->device, config + PCI_DEVICE_ID);
	put_unaligned_le16(PCI_CLASS_NETWORK_ETHERNET, config + PCI_CLASS_DEVICE);
	config[PCI_REVISION_ID] = fn->kind->revision;
	if (!fn->model->vectors)
		return;

	put_unaligned_le16(PCI_STATUS_CAP_LIST, config + PCI_STATUS);
	config[PCI_CAPABILITY_LIST] = RDMASIM_MSIX_CAP;
	msix[PCI_CAP_LIST_ID] = PCI_CAP_ID_MSIX;
	put_unaligned_le16(fn->model->vectors - 1, msix + PCI_MSIX_FLAGS);
	put_unaligned_le32(RDMASIM_MSIX_BAR, msix + PCI_MSIX_TABLE);
	put_unaligned_le32(RDMASIM_MSIX_PBA | RDMASIM_MSIX_BAR, msix + PCI_MSIX_PBA);
}

/**
 * rdmasim_set_config() - put a vendor's own byte in configuration space
 * @fn: a plugged function
 * @where: from 0x50 up
 * @value: what it reads as
 */
void rdmasim_set_config(struct rdmasim_fn *fn, u8 where, u8 value)
{
	*rdmasim_config(fn->pdev->bus, 0, where, 1) = value;
}
EXPORT_SYMBOL_GPL(rdmasim_set_config);

static size_t rdmasim_bar_size(const struct rdmasim_fn *fn, unsigned int bar)
{
	return bar == RDMASIM_MSIX_BAR ? PAGE_SIZE : PAGE_ALIGN(fn->model->bar_size[bar]);
}

/**
 * rdmasim_bar_forget_mappings() - make a BAR ordinary cached memory again
 * @fn: a plugged function
 * @bar: one of its BARs
 *
 * PAT allows one ioremap() of a page of RAM at a time. Call this when a driver
 * has gone without unmapping the BAR, so that the next one can map it.
 */
void rdmasim_bar_forget_mappings(struct rdmasim_fn *fn, unsigned int bar)
{
	set_memory_wb((unsigned long)fn->bar[bar], rdmasim_bar_size(fn, bar) / PAGE_SIZE);
}
EXPORT_SYMBOL_GPL(rdmasim_bar_forget_mappings);

static void rdmasim_bars_free(void *data)
{
	struct rdmasim_fn *fn = data;
	unsigned int bar;
	size_t at;

	for (bar = 0; bar < PCI_STD_NUM_BARS; bar++) {
		if (!fn->bar[bar])
			continue;

		rdmasim_bar_forget_mappings(fn, bar);
		for (at = 0; at < rdmasim_bar_size(fn, bar); at += PAGE_SIZE)
			ClearPageReserved(virt_to_page(fn->bar[bar] + at));
		free_pages_exact(fn->bar[bar], rdmasim_bar_size(fn, bar));
		fn->bar[bar] = NULL;
	}
}

static int rdmasim_bars_alloc(struct rdmasim_fn *fn)
{
	unsigned int bar;
	size_t at;
	int err;

	err = devm_add_action(&fn->dev, rdmasim_bars_free, fn);
	if (err)
		return err;

	for (bar = 0; bar < PCI_STD_NUM_BARS; bar++) {
		size_t size = rdmasim_bar_size(fn, bar);

		if (!size)
			continue;

		fn->bar[bar] = alloc_pages_exact(size, GFP_KERNEL | __GFP_ZERO | __GFP_NOWARN);
		if (!fn->bar[bar])
			return -ENOMEM;
		/* ioremap() refuses RAM unless it is reserved. */
		for (at = 0; at < size; at += PAGE_SIZE)
			SetPageReserved(virt_to_page(fn->bar[bar] + at));
	}
	return 0;
}

static void rdmasim_bars_assign(struct rdmasim_fn *fn)
{
	unsigned int bar;

	for (bar = 0; bar < PCI_STD_NUM_BARS; bar++) {
		struct resource *res = &fn->pdev->resource[bar];

		if (!fn->bar[bar])
			continue;

		res->flags = IORESOURCE_MEM | IORESOURCE_PCI_FIXED;
		res->parent = &iomem_resource;
		res->start = virt_to_phys(fn->bar[bar]);
		/*
		 * A PCI driver requests its regions, and RAM is taken. With no
		 * end a BAR has length 0, and the request has nothing to do.
		 */
		res->end = fn->model->pci_driver ? 0 : res->start + rdmasim_bar_size(fn, bar) - 1;
	}
}

static void rdmasim_bus_remove(void *data)
{
	struct rdmasim_pci *pci = data;
	struct pci_host_bridge *bridge = to_pci_host_bridge(pci->bus->bridge);
	struct pci_dev *pdev = pci->fn->pdev;

	pci_lock_rescan_remove();
	pci_stop_root_bus(pci->bus);
	if (pdev)
		memset(pdev->resource, 0, PCI_STD_NUM_BARS * sizeof(*pdev->resource));
	pci_remove_root_bus(pci->bus);
	pci_unlock_rescan_remove();

	pci_dev_put(pdev);
	pci_free_host_bridge(bridge);
	pci->fn->pdev = NULL;
}

static int rdmasim_bus_scan(struct rdmasim_fn *fn)
{
	struct rdmasim_pci *pci;
	LIST_HEAD(resources);

	pci = devm_kzalloc(&fn->dev, sizeof(*pci), GFP_KERNEL);
	if (!pci)
		return -ENOMEM;

	pci->fn = fn;
	pci->sysdata.domain = fn->domain;
	pci->sysdata.node = NUMA_NO_NODE;
	pci->bus_numbers.flags = IORESOURCE_BUS;
	rdmasim_config_init(fn, pci->config);
	pci_add_resource(&resources, &pci->bus_numbers);

	pci_lock_rescan_remove();
	pci->bus = pci_scan_root_bus(NULL, 0, &rdmasim_pci_ops, &pci->sysdata, &resources);
	pci_unlock_rescan_remove();
	if (!pci->bus) {
		pci_free_resource_list(&resources);
		return -ENOMEM;
	}

	fn->pdev = pci_get_slot(pci->bus, 0);
	return devm_add_action_or_reset(&fn->dev, rdmasim_bus_remove, pci) ?:
	       fn->pdev ? 0 : -ENODEV;
}

static void rdmasim_pci_disable(void *pdev)
{
	pci_free_irq_vectors(pdev);
	pci_disable_device(pdev);
}

/* What the Ethernet driver's probe would have done. */
static int rdmasim_pci_enable(struct rdmasim_fn *fn)
{
	unsigned int vectors = fn->model->vectors, i;
	int err;

	err = pci_enable_device(fn->pdev) ?:
	      devm_add_action_or_reset(&fn->dev, rdmasim_pci_disable, fn->pdev) ?:
	      dma_set_mask_and_coherent(&fn->pdev->dev, DMA_BIT_MASK(64));
	if (err || !vectors)
		return err;

	err = pci_alloc_irq_vectors(fn->pdev, vectors, vectors, PCI_IRQ_MSIX);
	if (err < 0)
		return err;

	for (i = 0; i < vectors; i++)
		fn->irq[i] = pci_irq_vector(fn->pdev, i);
	return 0;
}

int rdmasim_pci_create(struct rdmasim_fn *fn)
{
	int err;

	err = rdmasim_bars_alloc(fn) ?: rdmasim_bus_scan(fn);
	if (err)
		return err;

	if (device_iommu_mapped(&fn->pdev->dev)) {
		dev_err(&fn->dev, "an IOMMU has claimed the emulated function\n");
		return -EOPNOTSUPP;
	}

	/* Interrupt remapping knows nothing of this domain, and leaves it without MSI. */
	dev_set_msi_domain(&fn->pdev->dev, x86_vector_domain);
	rdmasim_bars_assign(fn);
	return fn->model->pci_driver ? 0 : rdmasim_pci_enable(fn);
}

static void rdmasim_pci_withdraw(void *pdev)
{
	device_release_driver(&((struct pci_dev *)pdev)->dev);
}

/* Comes after the model's @plug, so the driver leaves while firmware still answers. */
int rdmasim_pci_publish(struct rdmasim_fn *fn)
{
	if (!fn->model->pci_driver)
		return 0;

	pci_lock_rescan_remove();
	pci_bus_add_devices(fn->pdev->bus);
	pci_unlock_rescan_remove();
	return devm_add_action_or_reset(&fn->dev, rdmasim_pci_withdraw, fn->pdev);
}

/**
 * rdmasim_raise() - interrupt the driver
 * @fn: a plugged function
 * @vector: an MSI-X vector; ignored while no handler has it
 *
 * Context: any, except that it may sleep for a model with a PCI driver.
 */
void rdmasim_raise(struct rdmasim_fn *fn, unsigned int vector)
{
	int irq;

	if (vector >= fn->model->vectors)
		return;

	irq = fn->model->pci_driver ? pci_irq_vector(fn->pdev, vector) : fn->irq[vector];
	if (irq > 0 && irq_has_action(irq))
		irq_inject_interrupt(irq);
}
EXPORT_SYMBOL_GPL(rdmasim_raise);
