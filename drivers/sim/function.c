// SPDX-License-Identifier: GPL-2.0
/* Models, and the life of their functions: add, plug, unplug, remove. */

#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/module.h>
#include <linux/string.h>

#include "internal.h"

/* PCI domains that no firmware hands out. */
#define RDMASIM_FIRST_DOMAIN	0x1000
#define RDMASIM_DOMAINS		64

#define RDMASIM_COMMAND_SIZE	64

/*
 * Covers both lists and the numbers in use. Taken outside rdmasim_plug_lock,
 * and by no file in a function's directory, whose removal waits for its users.
 */
static DEFINE_MUTEX(rdmasim_lock);
static LIST_HEAD(rdmasim_models);
static LIST_HEAD(rdmasim_functions);
static DEFINE_IDA(rdmasim_domains);
static unsigned int rdmasim_adapters;

/* Covers each function's plug_group, and all that is set only while plugged. */
static DEFINE_MUTEX(rdmasim_plug_lock);

static struct dentry *rdmasim_root;

static void rdmasim_unplug(struct rdmasim_fn *fn)
{
	lockdep_assert_held(&rdmasim_plug_lock);

	if (fn->plug_group)
		devres_release_group(&fn->dev, fn->plug_group);
	WRITE_ONCE(fn->plug_group, NULL);
}

static int rdmasim_plugged_set(void *data, u64 plugged)
{
	struct rdmasim_fn *fn = data;
	int err;

	guard(mutex)(&rdmasim_plug_lock);
	if (!plugged)
		rdmasim_unplug(fn);
	if (!plugged || fn->plug_group)
		return 0;

	WRITE_ONCE(fn->plug_group, devres_open_group(&fn->dev, NULL, GFP_KERNEL));
	if (!fn->plug_group)
		return -ENOMEM;

	err = rdmasim_pci_create(fn) ?: fn->model->plug(fn) ?: rdmasim_pci_publish(fn);
	devres_close_group(&fn->dev, fn->plug_group);
	if (err)
		rdmasim_unplug(fn);
	return err;
}

static u64 rdmasim_plugged_get(void *data)
{
	struct rdmasim_fn *fn = data;

	return !!READ_ONCE(fn->plug_group);
}

static int rdmasim_pci_show(struct seq_file *s, void *unused)
{
	const struct rdmasim_fn *fn = s->private;

	seq_printf(s, "%04x:00:00.0\n", fn->domain);
	return 0;
}
DEFINE_SHOW_ATTRIBUTE(rdmasim_pci);

static void rdmasim_release(struct device *dev)
{
	kvfree(container_of(dev, struct rdmasim_fn, dev));
}

static void rdmasim_destroy(struct rdmasim_fn *fn)
{
	debugfs_remove(fn->dir);
	rdmasim_plugged_set(fn, false);
	list_del(&fn->node);
	ida_free(&rdmasim_domains, fn->domain);
	put_device(&fn->dev);
}

static struct rdmasim_fn *rdmasim_find(const char *name)
{
	struct rdmasim_fn *fn;

	list_for_each_entry(fn, &rdmasim_functions, node)
		if (dev_name(&fn->dev) && !strcmp(dev_name(&fn->dev), name))
			return fn;
	return NULL;
}

static int rdmasim_name(struct rdmasim_fn *fn)
{
	char name[32];

	for (;; fn->number++) {
		snprintf(name, sizeof(name), "%s.%u", fn->model->name, fn->number);
		if (!rdmasim_find(name))
			return dev_set_name(&fn->dev, "%s", name);
	}
}

static int rdmasim_populate(struct rdmasim_fn *fn)
{
	const struct rdmasim_control plugged = {
		.get = rdmasim_plugged_get,
		.set = rdmasim_plugged_set,
		.data = fn,
		.max = 1,
	};

	fn->dir = debugfs_create_dir(dev_name(&fn->dev), rdmasim_root);
	debugfs_create_file("pci", 0400, fn->dir, fn, &rdmasim_pci_fops);

	return rdmasim_controls_init(fn) ?: rdmasim_traffic_init(fn) ?: fn->model->create(fn) ?:
	       rdmasim_control_create(fn, NULL, "plugged", &plugged);
}

/* On an error the function stays listed, for rdmasim_remove_adapter() to find. */
static int rdmasim_create(const struct rdmasim_model *model, const struct rdmasim_kind *kind,
			  unsigned int index)
{
	struct rdmasim_fn *fn;
	int domain;

	fn = kvzalloc(model->size, GFP_KERNEL);
	if (!fn)
		return -ENOMEM;

	domain = ida_alloc_range(&rdmasim_domains, RDMASIM_FIRST_DOMAIN,
				 RDMASIM_FIRST_DOMAIN + RDMASIM_DOMAINS - 1, GFP_KERNEL);
	if (domain < 0) {
		pr_err("there can be at most %d functions\n", RDMASIM_DOMAINS);
		kvfree(fn);
		return domain;
	}

	device_initialize(&fn->dev);
	fn->dev.release = rdmasim_release;
	fn->model = model;
	fn->kind = kind;
	fn->index = index;
	fn->adapter = rdmasim_adapters;
	fn->domain = domain;
	list_add(&fn->node, &rdmasim_functions);

	return rdmasim_name(fn) ?: rdmasim_populate(fn) ?: rdmasim_plugged_set(fn, true);
}

static void rdmasim_remove_adapter(unsigned int adapter)
{
	struct rdmasim_fn *fn, *next;

	list_for_each_entry_safe(fn, next, &rdmasim_functions, node)
		if (fn->adapter == adapter)
			rdmasim_destroy(fn);
}

static int rdmasim_add_adapter(const struct rdmasim_model *model, const struct rdmasim_kind *kind)
{
	unsigned int i;
	int err = 0;

	rdmasim_adapters++;
	for (i = 0; !err && i < (kind->functions ?: 1); i++)
		err = rdmasim_create(model, kind, i);
	if (err)
		rdmasim_remove_adapter(rdmasim_adapters);
	return err;
}

/* "<vendor> [<kind>]" */
static int rdmasim_add(char *words)
{
	const char *vendor = strsep(&words, " \t");
	const struct rdmasim_model *model;
	const struct rdmasim_kind *kind;

	list_for_each_entry(model, &rdmasim_models, node) {
		if (strcasecmp(model->name, vendor))
			continue;

		for (kind = model->kinds; kind->name; kind++)
			if (!words || !strcasecmp(kind->name, skip_spaces(words)))
				return rdmasim_add_adapter(model, kind);

		pr_err("%s has no kind '%s'; the file 'add' lists them\n", vendor, words);
		return -EINVAL;
	}
	pr_err("no model '%s' is loaded\n", vendor);
	return -EINVAL;
}

/* "<vendor>.<n>", which takes the adapter's other functions with it */
static int rdmasim_remove(char *name)
{
	struct rdmasim_fn *fn = rdmasim_find(name);

	if (!fn) {
		pr_err("there is no function '%s'\n", name);
		return -EINVAL;
	}
	rdmasim_remove_adapter(fn->adapter);
	return 0;
}

static ssize_t rdmasim_command(const char __user *from, size_t len, int (*run)(char *words))
{
	char words[RDMASIM_COMMAND_SIZE] = {};

	if (len >= sizeof(words))
		return -EINVAL;
	if (copy_from_user(words, from, len))
		return -EFAULT;

	guard(mutex)(&rdmasim_lock);
	return run(strim(words)) ?: len;
}

static int rdmasim_add_show(struct seq_file *s, void *unused)
{
	const struct rdmasim_model *model;
	const struct rdmasim_kind *kind;

	guard(mutex)(&rdmasim_lock);
	list_for_each_entry(model, &rdmasim_models, node)
		for (kind = model->kinds; kind->name; kind++)
			seq_printf(s, "%s %s\n", model->name, kind->name);
	return 0;
}

static ssize_t rdmasim_add_write(struct file *file, const char __user *from, size_t len,
				 loff_t *pos)
{
	return rdmasim_command(from, len, rdmasim_add);
}
DEFINE_SHOW_STORE_ATTRIBUTE(rdmasim_add);

static int rdmasim_add_param(const char *value, const struct kernel_param *param)
{
	char words[RDMASIM_COMMAND_SIZE];

	if (strscpy(words, value, sizeof(words)) < 0)
		return -EINVAL;

	guard(mutex)(&rdmasim_lock);
	return rdmasim_add(strim(words));
}
module_param_call(add, rdmasim_add_param, NULL, NULL, 0200);
MODULE_PARM_DESC(add, "As the file rdmasim/add, for a kernel without debugfs");

static ssize_t rdmasim_remove_write(struct file *file, const char __user *from, size_t len,
				    loff_t *pos)
{
	return rdmasim_command(from, len, rdmasim_remove);
}

static const struct file_operations rdmasim_remove_fops = {
	.owner = THIS_MODULE,
	.write = rdmasim_remove_write,
};

/**
 * rdmasim_register() - make a model's adapters available to "add"
 * @model: the model
 *
 * Return: 0, or -EINVAL if it asks for too many vectors.
 */
int rdmasim_register(struct rdmasim_model *model)
{
	if (model->vectors > RDMASIM_MAX_VECTORS)
		return -EINVAL;

	guard(mutex)(&rdmasim_lock);
	list_add_tail(&model->node, &rdmasim_models);
	return 0;
}
EXPORT_SYMBOL_GPL(rdmasim_register);

/**
 * rdmasim_unregister() - remove a model and all of its functions
 * @model: the model
 */
void rdmasim_unregister(struct rdmasim_model *model)
{
	struct rdmasim_fn *fn, *next;

	guard(mutex)(&rdmasim_lock);
	list_del(&model->node);
	list_for_each_entry_safe(fn, next, &rdmasim_functions, node)
		if (fn->model == model)
			rdmasim_destroy(fn);
}
EXPORT_SYMBOL_GPL(rdmasim_unregister);

static int __init rdmasim_init(void)
{
	rdmasim_root = debugfs_create_dir("rdmasim", NULL);
	debugfs_create_file("add", 0600, rdmasim_root, NULL, &rdmasim_add_fops);
	debugfs_create_file("remove", 0200, rdmasim_root, NULL, &rdmasim_remove_fops);
	return 0;
}
module_init(rdmasim_init);

static void __exit rdmasim_exit(void)
{
	debugfs_remove(rdmasim_root);
	ida_destroy(&rdmasim_domains);
}
module_exit(rdmasim_exit);

MODULE_DESCRIPTION("Emulated RDMA adapters");
MODULE_LICENSE("GPL");
