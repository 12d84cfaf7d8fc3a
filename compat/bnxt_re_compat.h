/* SPDX-License-Identifier: GPL-2.0 */
/* bnxt_re's private headers, in the order that they need, and what older ones lack. */
#ifndef BNXT_RE_COMPAT_H
#define BNXT_RE_COMPAT_H

#include <linux/interrupt.h>
#include <linux/netdevice.h>
#include <linux/pci.h>
#include <rdma/ib_pack.h>
#include <rdma/ib_umem.h>
#include <rdma/ib_verbs.h>
#include <probed.h>

#ifdef HAVE_BNXT_RE_RESTRACK
#include <linux/bnxt/ulp.h>
#else
#include <bnxt_ulp.h>
#endif

#include <roce_hsi.h>
#include <qplib_res.h>
#include <qplib_sp.h>
#include <qplib_fp.h>
#include <qplib_rcfw.h>
#include <bnxt_re.h>
#include <ib_verbs.h>

#ifdef HAVE_BNXT_RE_RESTRACK

#include <debugfs.h>

#define BNXT_RE_LATER_DRIVER		true

#else

#define BNXT_RE_LATER_DRIVER		false

#define HWRM_VERSION_READ_CTX		0x1000A00030012ULL

#define CMDQ_READ_CONTEXT_TYPE_QPC	0
#define CMDQ_READ_CONTEXT_TYPE_CQ	1
#define CMDQ_READ_CONTEXT_TYPE_MRW	2
#define CMDQ_READ_CONTEXT_TYPE_SRQ	3

struct cmdq_read_context {
	struct cmdq_base base;
	__le32 xid;
	u8 type;
	u8 unused[3];
};

#endif

#define BNXT_RE_RENAMED(before, after)	__builtin_choose_expr(BNXT_RE_LATER_DRIVER, after, before)

#endif
