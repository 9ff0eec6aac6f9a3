// SPDX-License-Identifier: GPL-2.0-only
/*
 * The file operations of /dev/perfmon. A descriptor has no context when it is
 * opened, and few ioctls work until it has been given one. From then on, every
 * ioctl on it runs under that context's mutex.
 */
#include <linux/compat.h>
#include <linux/module.h>
#include <linux/poll.h>
#include <linux/slab.h>

#include "api/buffer.h"
#include "api/control.h"
#include "api/create.h"
#include "api/device.h"
#include "api/elements.h"
#include "api/fast.h"
#include "api/holders.h"
#include "api/messages.h"
#include "api/read.h"
#include "context/control.h"
#include "context/unload.h"
#include "cpu/available.h"

static int device_open(struct inode *inode, struct file *file)
{
	struct pfm_file *f = kzalloc(sizeof(*f), PFM_GFP_SLEEP);

	if (!f)
		return -ENOMEM;
	pfm_file_init(f, file);
	file->private_data = f;
	return stream_open(inode, file);
}

static int device_release(struct inode *inode, struct file *file)
{
	struct pfm_file *f = file->private_data;

	if (f->ctx)
		pfm_context_put(f->ctx);
	kfree(f);
	return 0;
}

static struct pfm_context *context_of(struct pfm_file *f)
{
	/*
	 * This pairs with the cmpxchg() in api/create.c. Once it is set, f->ctx
	 * never changes.
	 */
	return smp_load_acquire(&f->ctx);
}

static int no_context(struct pfm_file *f)
{
	return pfm_refuse(&f->reason, -EBADF,
			  "the descriptor is not a context yet");
}

static int get_registers(struct pfm_file *f, struct pfarg_sinfo __user *user)
{
	struct pfarg_sinfo info = {};

	pfm_available_registers(info.sif_avail_pmcs, info.sif_avail_pmds);
	return pfm_copy_out(f, user, &info, sizeof(info));
}

static int get_reason(struct pfm_file *f, struct pfarg_reason __user *user)
{
	struct pfarg_reason reason = pfm_last_reason(&f->reason);

	return pfm_copy_out(f, user, &reason, sizeof(reason));
}

/* Handle the ioctls that need no context, and refuse any other. */
static noinline int descriptor_ioctl(struct pfm_file *f, unsigned int cmd,
				     void __user *user)
{
	switch (cmd) {
	case PFM_IOC_CREATE:
		return pfm_ioctl_create(f, user);
	case PFM_IOC_FIND:
		return pfm_ioctl_find(f, user);
	case PFM_IOC_SETUP:
		return pfm_ioctl_setup(f, user);
	case PFM_IOC_GET_REGISTERS:
		return get_registers(f, user);
	case PFM_IOC_GET_REASON:
		return get_reason(f, user);
	case PFM_IOC_GET_HOLDER:
		return pfm_ioctl_get_holder(f, user);
	case PFM_IOC_GET_OTHERS:
		return pfm_ioctl_get_others(f, user);
	}
	if (!context_of(f) && _IOC_TYPE(cmd) == PFM_IOC_MAGIC &&
	    _IOC_NR(cmd) <= PFM_IOC_MAXNR)
		return no_context(f);
	return pfm_refuse(&f->reason, -ENOTTY, "there is no ioctl %#x", cmd);
}

/*
 * The kernel is built without jump tables, so each case in context_ioctl()
 * lengthens the search for the others. These do not need to be quick.
 */
static noinline int seldom_ioctl(struct pfm_file *f, unsigned int cmd,
				 void __user *user)
{
	switch (cmd) {
	case PFM_IOC_READ_SOFTWARE:
		return pfm_ioctl_read_software(f, user);
	case PFM_IOC_SET_CGROUP:
		return pfm_ioctl_set_cgroup(f, user);
	}
	return descriptor_ioctl(f, cmd, user);
}

static int context_ioctl(struct pfm_file *f, unsigned int cmd,
			 void __user *user)
{
	switch (cmd) {
	case PFM_IOC_START:
		if (unlikely(user))
			return pfm_ioctl_start_in_set(f, user);
		return pfm_start(f->ctx, NULL, &f->caller);
	case PFM_IOC_STOP:
		return pfm_stop(f->ctx, &f->reason);
	case PFM_IOC_RESTART:
		return pfm_restart(f->ctx, &f->reason);
	case PFM_IOC_LOAD:
		return pfm_ioctl_load(f, user);
	case PFM_IOC_ADD_TARGET:
		return pfm_ioctl_add_target(f, user);
	case PFM_IOC_UNLOAD:
		pfm_unload(f->ctx);
		return 0;

	case PFM_IOC_READ_PMD_VALUES:
		return pfm_ioctl_read_values(f, user);
	case PFM_IOC_READ_PMDS:
		return pfm_ioctl_read_v2(f, user);
	case PFM_IOC_READ_PMD_ATTRS:
		return pfm_ioctl_read_v3(f, user);
	case PFM_IOC_READ_TIMED:
		return pfm_ioctl_read_timed(f, user);
	case PFM_IOC_READ_BY_KIND:
		return pfm_ioctl_read_by_kind(f, user);
	case PFM_IOC_WRITE_PMC_VALUES:
		return pfm_array_apply(f, user, sizeof(struct pfarg_pmr),
				       pfm_apply_pmc);
	case PFM_IOC_WRITE_PMCS:
		return pfm_array_apply(f, user, sizeof(struct pfarg_pmc),
				       pfm_apply_pmc);
	case PFM_IOC_WRITE_PMD_VALUES:
		return pfm_array_apply(f, user, sizeof(struct pfarg_pmr),
				       pfm_apply_pmd_value);
	case PFM_IOC_WRITE_PMDS:
		return pfm_array_apply(f, user, sizeof(struct pfarg_pmd),
				       pfm_apply_pmd_v2);
	case PFM_IOC_WRITE_PMD_ATTRS:
		return pfm_array_apply(f, user, sizeof(struct pfarg_pmd_attr),
				       pfm_apply_pmd_v3);
	case PFM_IOC_SET_PERIODS:
		return pfm_array_apply(f, user, sizeof(struct pfarg_pmr),
				       pfm_apply_period);
	case PFM_IOC_ALLOW_COUNTERS:
		return pfm_array_apply(f, user, sizeof(struct pfarg_pmr),
				       pfm_apply_allowed);
	case PFM_IOC_PACE:
		return pfm_array_apply(f, user, sizeof(struct pfarg_pmr),
				       pfm_apply_pace);

	case PFM_IOC_CREATE_SETS:
		return pfm_array_apply(f, user, sizeof(struct pfarg_setdesc),
				       pfm_apply_create_set);
	case PFM_IOC_DELETE_SETS:
		return pfm_array_apply(f, user, sizeof(struct pfarg_setdesc),
				       pfm_apply_delete_set);
	case PFM_IOC_GETINFO_SETS:
		return pfm_array_fill(f, user, sizeof(struct pfarg_setinfo),
				      pfm_fill_set_info_v2);
	case PFM_IOC_GET_SET_STATS:
		return pfm_array_fill(f, user, sizeof(struct pfarg_set_info),
				      pfm_fill_set_info_v3);

	case PFM_IOC_GET_INFO:
		return pfm_ioctl_get_info(f, user);
	case PFM_IOC_SET_LABEL:
		return pfm_ioctl_set_label(f, user);
	case PFM_IOC_GET_MEMBER:
		return pfm_ioctl_get_member(f, user);
	case PFM_IOC_CONTROL:
		return pfm_ioctl_control(f, user);
	case PFM_IOC_REPORT_TASKS:
		return pfm_ioctl_report_tasks(f, user);
	case PFM_IOC_ARM_FAST:
		return pfm_ioctl_arm_fast(f, user);
	}
	return seldom_ioctl(f, cmd, user);
}

static long device_ioctl(struct file *file, unsigned int cmd, unsigned long arg)
{
	struct pfm_file *f = file->private_data;
	struct pfm_context *ctx = context_of(f);
	void __user *user = (void __user *)arg;
	int error;

	if (unlikely(!ctx))
		return descriptor_ioctl(f, cmd, user);
	if (mutex_lock_killable(&ctx->mutex))
		return -EINTR;
	error = context_ioctl(f, cmd, user);
	mutex_unlock(&ctx->mutex);
	return error;
}

static ssize_t device_read(struct file *file, char __user *user, size_t size,
			   loff_t *offset)
{
	struct pfm_file *f = file->private_data;

	return context_of(f) ? pfm_read_message(f, user, size) : no_context(f);
}

static __poll_t device_poll(struct file *file, poll_table *table)
{
	struct pfm_file *f = file->private_data;

	if (!context_of(f))
		return EPOLLERR;
	poll_wait(file, &f->ctx->common.messages.wait, table);
	return pfm_has_message(&f->ctx->common.messages) ?
		       EPOLLIN | EPOLLRDNORM :
		       0;
}

static int device_fasync(int fd, struct file *file, int on)
{
	struct pfm_file *f = file->private_data;

	if (!context_of(f))
		return no_context(f);
	return fasync_helper(fd, file, on, &f->ctx->common.messages.fasync);
}

/*
 * This must not take the mutex: the caller holds mmap_lock, which ioctls take
 * under the mutex.
 */
static int device_mmap(struct file *file, struct vm_area_struct *vma)
{
	struct pfm_file *f = file->private_data;

	if (!context_of(f))
		return no_context(f);
	if (vma->vm_pgoff == PFM_FAST_OFFSET >> PAGE_SHIFT)
		return pfm_map_fast_page(f, vma);
	return pfm_map_buffer(f, vma);
}

static const struct file_operations device_fops = {
	.owner = THIS_MODULE,
	.open = device_open,
	.release = device_release,
	.unlocked_ioctl = device_ioctl,
	.compat_ioctl = compat_ptr_ioctl,
	.read = device_read,
	.poll = device_poll,
	.fasync = device_fasync,
	.mmap = device_mmap,
};

struct miscdevice pfm_device = {
	.minor = MISC_DYNAMIC_MINOR,
	.name = "perfmon",
	.fops = &device_fops,
	.mode = 0660,
};
