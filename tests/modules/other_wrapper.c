// SPDX-License-Identifier: GPL-2.0
/*
 * Somebody else's module, which wraps rxe's create_qp as the watch module does.
 * Writing 0 to its "wrapped" parameter unwraps, if it is on top; only then can it unload.
 */

#include <linux/module.h>
#include <rdma/ib_verbs.h>

static struct ib_device *other_device;
static typeof(other_device->ops.create_qp) other_below;
static bool other_wrapped;

static unsigned int calls;
module_param(calls, uint, 0444);

static int other_create_qp(struct ib_qp *qp, struct ib_qp_init_attr *init, struct ib_udata *udata)
{
	calls++;
	return other_below(qp, init, udata);
}

static int other_unwrap(const char *value, const struct kernel_param *param)
{
	if (!other_wrapped ||
	    cmpxchg(&other_device->ops.create_qp, other_create_qp, other_below) != other_create_qp)
		return -EBUSY;

	other_wrapped = false;
	module_put(THIS_MODULE);
	return 0;
}
module_param_call(wrapped, other_unwrap, param_get_bool, &other_wrapped, 0644);

static int other_add(struct ib_device *ibdev)
{
	if (other_device || ibdev->ops.driver_id != RDMA_DRIVER_RXE)
		return -EOPNOTSUPP;

	__module_get(THIS_MODULE);
	other_device = ibdev;
	other_wrapped = true;
	other_below = ibdev->ops.create_qp;
	xchg(&ibdev->ops.create_qp, other_create_qp);
	return 0;
}

static struct ib_client other_client = {
	.name = KBUILD_MODNAME,
	.add = other_add,
};

static int __init other_init(void)
{
	return ib_register_client(&other_client);
}
module_init(other_init);

static void __exit other_exit(void)
{
	ib_unregister_client(&other_client);
}
module_exit(other_exit);

MODULE_DESCRIPTION("A second wrapper of an op, for testing rdma_stats_watch");
MODULE_LICENSE("GPL");
