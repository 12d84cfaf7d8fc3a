/* SPDX-License-Identifier: GPL-2.0 */
#ifndef RDMASIM_INTERNAL_H
#define RDMASIM_INTERNAL_H

#include "rdmasim.h"

int rdmasim_controls_init(struct rdmasim_fn *fn);
int rdmasim_traffic_init(struct rdmasim_fn *fn);

int rdmasim_pci_create(struct rdmasim_fn *fn);
int rdmasim_pci_publish(struct rdmasim_fn *fn);

#endif
