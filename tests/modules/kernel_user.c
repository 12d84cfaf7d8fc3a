// SPDX-License-Identifier: GPL-2.0
/*
 * A user of verbs in the kernel, whose queue indices the driver keeps; a program's
 * are in its own memory. While loaded, it has an RC QP that is connected to itself,
 * on which it has posted work and polled some of the completions.
 */

#include <linux/iopoll.h>
#include <linux/module.h>
#include <rdma/ib_cache.h>
#include <rdma/ib_verbs.h>

#define USER_DEPTH	32

static char *device = "";
module_param(device, charp, 0);
static unsigned int sends, recvs, polled;
module_param(sends, uint, 0);
module_param(recvs, uint, 0);
module_param(polled, uint, 0);
static bool flush, two_cqs;
module_param(two_cqs, bool, 0);
module_param(flush, bool, 0);
MODULE_PARM_DESC(flush, "Complete the work by moving the QP to the error state");

static struct ib_pd *user_pd;
static struct ib_cq *user_send_cq, *user_recv_cq;
static struct ib_qp *user_qp;
static int user_error = -ENODEV;

static int user_connect(struct ib_qp *qp)
{
	struct ib_qp_attr attr = {
		.qp_state = IB_QPS_INIT,
		.port_num = 1,
		.path_mtu = IB_MTU_1024,
		.dest_qp_num = qp->qp_num,
		.timeout = 19,
		.ah_attr = { .type = RDMA_AH_ATTR_TYPE_ROCE, .port_num = 1 },
	};
	union ib_gid gid;
	int err;

	err = rdma_query_gid(qp->device, 1, 0, &gid) ?:
	      ib_modify_qp(qp, &attr,
			   IB_QP_STATE | IB_QP_PKEY_INDEX | IB_QP_PORT | IB_QP_ACCESS_FLAGS);
	if (err)
		return err;

	attr.qp_state = IB_QPS_RTR;
	rdma_ah_set_grh(&attr.ah_attr, &gid, 0, 0, 1, 0);
	err = ib_modify_qp(qp, &attr, IB_QP_STATE | IB_QP_AV | IB_QP_PATH_MTU | IB_QP_DEST_QPN |
			   IB_QP_RQ_PSN | IB_QP_MAX_DEST_RD_ATOMIC | IB_QP_MIN_RNR_TIMER);
	attr.qp_state = IB_QPS_RTS;
	return err ?: ib_modify_qp(qp, &attr, IB_QP_STATE | IB_QP_SQ_PSN | IB_QP_TIMEOUT |
				   IB_QP_RETRY_CNT | IB_QP_RNR_RETRY | IB_QP_MAX_QP_RD_ATOMIC);
}

static int user_poll(struct ib_cq *cq, unsigned int count)
{
	struct ib_wc wc;
	int got, err = 0;

	while (!err && count--)
		err = read_poll_timeout(ib_poll_cq, got, got > 0, USEC_PER_MSEC, 5 * USEC_PER_SEC,
					false, cq, 1, &wc);
	return err;
}

static int user_work(struct ib_qp *qp)
{
	struct ib_rdma_wr write = { .wr.opcode = IB_WR_RDMA_WRITE };
	struct ib_qp_attr attr = { .qp_state = IB_QPS_ERR };
	struct ib_recv_wr recv = {};
	int err = 0;

	while (!err && recvs--)
		err = ib_post_recv(qp, &recv, NULL);
	/* An emulator sees only the latest doorbell. */
	while (!err && sends--) {
		err = ib_post_send(qp, &write.wr, NULL);
		msleep(20);
	}
	if (!err && flush)
		err = ib_modify_qp(qp, &attr, IB_QP_STATE);
	return err ?: user_poll(qp->send_cq, polled);
}

static int user_start(struct ib_device *ibdev)
{
	struct ib_cq_init_attr cq_attr = { .cqe = USER_DEPTH };
	struct ib_qp_init_attr init = {
		.qp_type = IB_QPT_RC,
		.sq_sig_type = IB_SIGNAL_ALL_WR,
		.cap = { USER_DEPTH, USER_DEPTH, 1, 1 },
	};

	user_pd = ib_alloc_pd(ibdev, 0);
	user_send_cq = ib_create_cq(ibdev, NULL, NULL, NULL, &cq_attr);
	user_recv_cq = two_cqs ? ib_create_cq(ibdev, NULL, NULL, NULL, &cq_attr) : NULL;
	if (IS_ERR(user_pd) || IS_ERR(user_send_cq) || IS_ERR(user_recv_cq))
		return -EIO;

	init.send_cq = user_send_cq;
	init.recv_cq = user_recv_cq ?: user_send_cq;
	user_qp = ib_create_qp(user_pd, &init);
	return PTR_ERR_OR_ZERO(user_qp) ?: user_connect(user_qp) ?: user_work(user_qp);
}

static int user_add(struct ib_device *ibdev)
{
	if (strcmp(dev_name(&ibdev->dev), device))
		return -EOPNOTSUPP;

	user_error = user_start(ibdev);
	return 0;
}

static void user_remove(struct ib_device *ibdev, void *data)
{
	if (!IS_ERR_OR_NULL(user_qp))
		ib_destroy_qp(user_qp);
	if (!IS_ERR_OR_NULL(user_recv_cq))
		ib_destroy_cq(user_recv_cq);
	if (!IS_ERR(user_send_cq))
		ib_destroy_cq(user_send_cq);
	if (!IS_ERR(user_pd))
		ib_dealloc_pd(user_pd);
	user_qp = NULL;
}

static struct ib_client user_client = {
	.name = KBUILD_MODNAME,
	.add = user_add,
	.remove = user_remove,
};

static int __init user_init(void)
{
	int err = ib_register_client(&user_client);

	if (!err && user_error)
		ib_unregister_client(&user_client);
	return err ?: user_error;
}
module_init(user_init);

static void __exit user_exit(void)
{
	ib_unregister_client(&user_client);
}
module_exit(user_exit);

MODULE_DESCRIPTION("A QP in the kernel that has done some work, for testing driver attributes");
MODULE_LICENSE("GPL");
